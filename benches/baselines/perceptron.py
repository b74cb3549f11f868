"""Speed baseline and reference: a k-RSB solver for the spherical random perceptron.

The pressure is P = inf_m {alpha V_f(m) + S(m)}.
A trial has atoms q[0] <= ... <= q[k] < 1, and m = zeta[i] on (q[i-1], q[i]) with zeta[0] = 0.
`rsb = k` allows at most k + 1 atoms. Prints one JSON line per (alpha, beta).
"""

from __future__ import annotations

import argparse
import ast
import json
import math
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre, polynomial
from scipy import fft, integrate, interpolate, optimize, special

Vec = np.ndarray
Fn = Callable[[Vec], Vec]
Objective = Callable[[Vec], tuple[float, Vec]]

FUNCTIONS = {
    "tanh": np.tanh,
    "exp": np.exp,
    "cos": np.cos,
    "sin": np.sin,
    "erf": special.erf,
    "abs": np.abs,
    "min": np.minimum,
    "max": np.maximum,
    "sqrt": np.sqrt,
    "log": np.log,
}
SYNTAX = (
    ast.Expression,
    ast.BinOp,
    ast.UnaryOp,
    ast.Call,
    ast.Name,
    ast.Load,
    ast.Constant,
    ast.Add,
    ast.Sub,
    ast.Mult,
    ast.Div,
    ast.Pow,
    ast.USub,
    ast.UAdd,
)
TAIL = 32.0  # Gaussian tails are cut where the tilted mass is below exp(-TAIL).
MAX_TAU = 12.0  # Search only 1 - q >= exp(-MAX_TAU).


def parse(expr: str) -> Fn:
    """Compile an arithmetic expression in x to a vectorised function."""
    tree = ast.parse(expr.strip().replace("^", "**"), mode="eval")
    for node in ast.walk(tree):
        unknown = isinstance(node, ast.Name) and node.id not in {"x", *FUNCTIONS}
        if unknown or not isinstance(node, SYNTAX):
            raise ValueError(f"unsupported expression: {expr}")
    code = compile(tree, "phi", "eval")
    return lambda x: eval(code, {"__builtins__": {}, "x": x, **FUNCTIONS}) + np.zeros_like(x)


def lagrange(nodes: Vec) -> Vec:
    """Row j holds the monomial coefficients of the j-th Lagrange basis polynomial."""
    rows = [(t, np.delete(nodes, j)) for j, t in enumerate(nodes)]
    return np.array([polynomial.polyfromroots(r) / np.prod(t - r) for t, r in rows])


CELL_BASIS = lagrange(np.arange(16) - 7.5)
STENCIL = lagrange(np.arange(-12.0, 13))[:, ::2] * np.cumprod([1.0, *range(1, 24, 2)])
LOBATTO = np.r_[-1, legendre.Legendre.basis(11).deriv().roots(), 1] / 2
LOBATTO_W = 1 / (132 * legendre.Legendre.basis(11)(2 * LOBATTO) ** 2)


def project(g: Fn, h: float, half: int) -> Vec:
    """Weights w with sum_j w[j] K(h (j - half)) = int g K for smooth K; g > 0 may have kinks."""
    cell, mid, width = np.arange(2 * half + 16), np.zeros(2 * half + 16), 1.0
    moments, powers = np.zeros((cell.size, 16)), np.arange(16)

    def sample(at: Vec, size: float) -> Vec:
        return g(h * ((cell - half - 7.5 + at)[:, None] + size * LOBATTO)) * (size * LOBATTO_W)

    coarse = scale = sample(mid, 1.0).sum(1)
    while cell.size:  # Lobatto nodes include the ends, so no kink hides at a panel's edge.
        width /= 2
        cell, mid = np.repeat(cell, 2), (mid[:, None] + [-width / 2, width / 2]).ravel()
        y = sample(mid, width)
        fine = y.sum(1)
        miss = np.repeat(abs(fine[::2] + fine[1::2] - coarse), 2)
        done = (miss <= 1e-12 * scale[cell]) | (width < 1e-9)
        for at in np.unique(mid[done]):
            rows = done & (mid == at)
            moments[cell[rows]] += y[rows] @ (at + width * LOBATTO)[:, None] ** powers
        cell, mid, coarse = cell[~done], mid[~done], fine[~done]
    parts = moments @ CELL_BASIS.T
    return h * sum((parts[15 - j : 2 * half + 16 - j, j] for j in range(16)), np.zeros(1))


def smoother(var: float, n: int, span: float) -> Fn:
    """Gaussian averaging of variance `var` (in cells) for data of dynamic range exp(span)."""
    reach = math.ceil(math.sqrt(2 * var * (span + TAIL)))
    if var < 1.6:  # Narrower than the grid: match 24 moments instead of sampling.
        kernel = STENCIL @ var ** np.arange(13)
    elif span < 8 and reach > 40:
        symbol = np.exp(-2 * var * (np.pi / n * np.arange(n // 2 + 1)) ** 2)
        return lambda a: fft.irfft(fft.rfft(a) * symbol, n)
    else:
        kernel = np.exp(np.arange(-reach, reach + 1) ** 2 / (-2 * var))
    kernel /= kernel.sum()
    padded = np.arange(-(kernel.size // 2), n + kernel.size // 2)
    return lambda a: np.array([np.correlate(r.take(padded, mode="clip"), kernel) for r in a])


def entropy(q: Vec, zeta: Vec) -> tuple[float, Vec, Vec]:
    """S, A(q[i]) with A(t) = int_0^t D^-2, and the integral of A over each (q[i-1], q[i])."""
    dq = np.diff(q, prepend=0.0)
    left = 1 - q[-1] + np.cumsum((zeta * dq)[::-1])[::-1]
    r = dq / left
    v = zeta * r
    big = np.maximum(v, 1e-3)
    psi = np.where(
        v < 1e-3,
        1 / 2 + v * (1 / 3 + v * (1 / 4 + v * (1 / 5 + v / 6))),
        (-np.log1p(-big) - big) / big**2,
    )
    a = np.cumsum(r / (left * (1 - v)))
    return (r @ (1 + v * psi) + math.log1p(-q[-1])) / 2, a, np.r_[0, a[:-1]] * dq + r * r * psi


class Trial(NamedTuple):
    value: float
    q: Vec
    zeta: Vec

    @property
    def weights(self) -> Vec:
        return np.diff(self.zeta, append=1.0)


class Model:
    """The functional for one (alpha, beta, phi); `res` multiplies the grid density."""

    def __init__(self, alpha: float, beta: float, phi: str, res: float = 1.0) -> None:
        shape = parse(phi)
        y = beta * shape(np.linspace(-40, 40, 16001))
        self.alpha, self.res, self.osc = alpha, res, float(np.ptp(y))
        if not (alpha > 0 and beta > 0 and self.osc <= 600):
            raise ValueError("need alpha > 0, beta > 0 and max f - min f <= 600")
        self.shift, self.lip = (y.max() + y.min()) / 2, abs(np.diff(y)).max() * 200 + 1e-9
        self.f: Fn = lambda x: beta * shape(x) - self.shift
        self.horizon = min(math.log1p(alpha * self.lip**2), 7.0)  # Starts have 1 - q >= e^-horizon.
        self.grids: dict[float, Vec] = {}

    def top(self, q: float, zeta: float, order: int) -> tuple[float, list[Vec]]:
        """Grid step, and Z = E exp f(x + sqrt(1 - q) G) with its first `order` derivatives."""
        s = 1 - q
        density = max(4 / math.sqrt(s), min(self.lip, math.sqrt(2 * self.osc / s)))
        h = 2 ** (-math.ceil(2 * math.log2(density * self.res)) / 2)
        if h not in self.grids:
            half = math.ceil(math.sqrt(2 * (self.osc + TAIL)) / h)
            self.grids[h] = project(lambda x: np.exp(self.f(x)), h, half)
        w = self.grids[h]
        n = fft.next_fast_len(int(math.sqrt(8 * q * (zeta * self.osc + TAIL)) / h) + 50, True)
        reach = math.ceil(math.sqrt(2 * s * (self.osc + TAIL)) / h)
        d = h * np.arange(-reach, reach + 1)
        kernel = np.exp(d * d / (-2 * s)) / math.sqrt(2 * math.pi * s)
        w = w.take(np.arange(-reach, n + reach) + w.size // 2 - n // 2, mode="clip")
        factors = (1, d / s, (d * d - s) / s**2)[: order + 1]
        return h, [np.correlate(w, kernel * c) for c in factors]

    def evaluate(self, q: Vec, zeta: Vec) -> tuple[float, Vec, Vec]:
        """F, Gamma(q[i]) with Gamma = alpha E U_x^2 - A, and dF/dzeta[i] = int Gamma / 2."""
        h, (z, dz) = self.top(q[-1], zeta[-1], 1)
        n, u, du = z.size, np.log(z), dz / z
        levels = []
        for s, m in zip(np.diff(q, prepend=0.0)[::-1], zeta[::-1]):
            smooth = smoother(s / h**2, n, m * self.osc)
            e = np.exp(m * u)
            if m * self.osc > 1:
                z, dz = smooth(np.array([e, e * du]))
                below = np.log(z) / m
            else:
                y, dz = smooth(np.array([np.expm1(m * u) / m if m else u, e * du]))
                z, below = 1 + m * y, np.log1p(m * y) / m if m else y
            levels.append((m, smooth, e, z, u, du, below))
            u, du = below, dz / z
        p = np.zeros(n)
        p[n // 2] = 1
        c, area = [], []
        for m, smooth, e, z, above, du, below in reversed(levels):
            old, p = p, e * smooth((p / z)[None])[0]
            c.append(p @ du**2)
            area.append(
                2 * (p @ above - old @ below) / m
                if m * self.osc > 1e-7
                else p @ above**2 - old @ below**2
            )
        s, a, a_area = entropy(q, zeta)
        return (
            float(self.alpha * (u[n // 2] + self.shift) + s),
            self.alpha * np.array(c) - a,
            (self.alpha * np.array(area) - a_area) / 2,
        )

    def objective(self, x: Vec) -> tuple[float, Vec]:
        q, zeta = unpack(x)
        value, gamma, dzeta = self.evaluate(q, zeta)
        dtau = -0.5 * np.diff(zeta, append=1.0) * gamma * (1 - q)
        return value, np.r_[np.cumsum(dtau[::-1])[::-1], -np.cumsum((dzeta * zeta)[1:])]

    def jensen(self) -> tuple[float, float]:
        """alpha E f(G) and alpha log E exp f(G)."""
        x, lift = np.arange(-640, 641) / 64, self.osc + 1
        mean = project(lambda y: self.f(y) + lift, 1 / 64, 640) @ np.exp(-x * x / 2)
        z = self.top(0.0, 0.0, 0)[1][0]
        return (
            self.alpha * (mean / math.sqrt(2 * math.pi) - lift + self.shift),
            self.alpha * (math.log(z[z.size // 2]) + self.shift),
        )

    def replicon(self, q: float) -> float:
        """alpha (1 - q)^2 E U''^2 at the RS overlap q; RS is locally stable when below 1."""
        h, (z, dz, ddz) = self.top(q, 0.0, 2)
        mean = smoother(q / h**2, z.size, 0.0)(((ddz / z - (dz / z) ** 2) ** 2)[None])
        return self.alpha * (1 - q) ** 2 * mean[0, z.size // 2]

    def optimality(self, trial: Trial, per_gap: int = 6, depth: float = 4.0) -> tuple[Vec, Vec]:
        """t and g(t) = d/de F((1 - e) mu + e delta_t); a minimiser has g >= 0 everywhere."""
        tau = -np.log1p(-trial.q)
        end = min(
            max(
                tau[-1] + math.log(depth),
                min(math.log(30 * depth), math.log1p(self.alpha * self.lip**2)),
            ),
            MAX_TAU + 2,
        )
        knots = np.r_[0, tau, end]
        fill = [
            np.linspace(a, b, per_gap + int(per_gap * (b - a)), endpoint=False)[1:]
            for a, b in zip(knots, knots[1:])
            if b > a + 1e-9
        ]
        t = np.sort(np.r_[0, trial.q, -np.expm1(-np.r_[np.concatenate(fill), end])])
        zeta = np.r_[trial.zeta, 1][np.searchsorted(trial.q, t)]
        inner = t <= trial.q[-1]  # The part below the top atom needs no finer grid.
        first = inner.sum()
        above = self.evaluate(np.r_[trial.q, t[first:]], np.r_[trial.zeta, zeta[first:]])[2]
        g = -np.cumsum(np.r_[self.evaluate(t[inner], zeta[inner])[2], above[trial.q.size :]])
        return t, g - trial.weights @ g[np.searchsorted(t, trial.q)]


def unpack(x: Vec) -> tuple[Vec, Vec]:
    """x >= 0 holds the increments of -log(1 - q), then those of log zeta."""
    k = x.size // 2
    tau = np.minimum(np.cumsum(x[: k + 1]), MAX_TAU)
    return -np.expm1(-tau), np.r_[0, np.exp(-np.cumsum(x[:k:-1])[::-1])]


def pack(q: Vec, zeta: Vec) -> Vec:
    return np.r_[np.diff(-np.log1p(-q), prepend=0.0), np.diff(np.log(zeta[1:]), append=0.0)]


def newton(fun: Objective, x: Vec, tol: float) -> Vec:
    """Projected quasi-Newton polish, restarted from a differenced Hessian made positive."""
    value, g = fun(x)
    for _ in range(12):
        free, start = np.flatnonzero((x > 1e-9) | (g < 0)), value
        if not free.size:
            break
        hess = np.array([(fun(x + 1e-6 * e)[1] - g)[free] * 1e6 for e in np.eye(x.size)[free]])
        lam, vec = np.linalg.eigh((hess + hess.T) / 2)
        inv = vec / (abs(lam) + 1e-10) @ vec.T
        for _ in range(40):
            step = np.zeros_like(x)
            step[free] = -inv @ g[free]
            step /= max(1, 2 * abs(step).max())
            for shrink in 0.3 ** np.arange(8):
                y = np.maximum(x + shrink * step, 0)
                new, gy = fun(y)
                if new < value + 1e-14:
                    break
            else:
                break
            s, d, gain = (y - x)[free], (gy - g)[free], value - new
            x, value, g = y, new, gy
            if gain < tol / 100:
                break
            if s @ d > 0:
                turn = np.eye(free.size) - np.outer(s, d) / (s @ d)
                inv = turn @ inv @ turn.T + np.outer(s, s) / (s @ d)
        if start - value < tol:
            break
    return x


def descend(model: Model, q: Vec, zeta: Vec, tol: float, polish: bool = False) -> Trial:
    """Local minimum from one start, with coincident and weightless atoms merged."""
    x = pack(q, zeta)
    if polish:
        x = newton(model.objective, x, tol)
    else:
        x = optimize.minimize(
            model.objective,
            x,
            jac=True,
            method="L-BFGS-B",
            bounds=[(0, MAX_TAU)] * x.size,
            options={"maxcor": 30, "ftol": tol / 100, "gtol": tol, "maxfun": 400},
        ).x
    q, zeta = unpack(x)
    keep = np.diff(zeta, append=1.0) > 1e-12
    q, zeta = q[keep], np.r_[0, zeta[keep][1:]]
    keep = np.diff(q, prepend=-1.0) > 1e-9
    return Trial(model.evaluate(q[keep], zeta[keep])[0], q[keep], zeta[keep])


def insertions(model: Model, trial: Trial, tol: float) -> Iterator[tuple[Vec, Vec]]:
    """Starts with one more atom, at the negative local minima of g, deepest first."""
    t, g = model.optimality(trial, 4)
    wall = np.r_[np.inf, g, np.inf]
    dips = np.flatnonzero((g <= wall[:-2]) & (g < wall[2:]) & (g < -tol))
    edge = np.r_[trial.zeta, 1, 1]
    for j in dips[np.argsort(g[dips])]:
        i = np.searchsorted(trial.q, t[j])
        low = edge[i] - (edge[i] - edge[i - 1]) / 4 if i else 0.0
        high = edge[i] ** 0.75 * edge[i + 1] ** 0.25 if i else min(edge[1], 4 / model.osc) / 4
        yield (
            np.insert(trial.q, i, t[j]),
            np.r_[edge[:i], low, high, edge[i + 1 : -1]][: trial.q.size + 1],
        )


def resample(trial: Trial, k: int) -> tuple[Vec, Vec]:
    """Spread k + 1 atoms along the curve of a trial that has at least three."""
    old = trial.q.size - 1
    tau = np.interp(np.linspace(0, old, k + 1), np.arange(old + 1), -np.log1p(-trial.q))
    level = np.interp(
        (np.arange(k) + 0.5) * old / k,
        np.r_[0, np.arange(old) + 0.5, old],
        np.r_[
            trial.zeta[1] ** 1.5 / trial.zeta[2] ** 0.5,
            trial.zeta[1:],
            min(trial.zeta[-1] ** 1.5 / trial.zeta[-2] ** 0.5, (1 + trial.zeta[-1]) / 2),
        ],
    )
    return -np.expm1(-tau), np.r_[0, level]


def symmetric(model: Model, points: int, tol: float) -> Trial:
    """The best RS trial: scan q, then descend from every dip of the scan."""
    zero = np.zeros(1)
    # q = 0 is stationary for even potentials, even when it is a maximum: never start on it.
    scan = -np.expm1(-model.horizon * np.linspace(0.05, 1, points) ** 1.5)[:, None]
    values = np.array([np.inf, *(model.evaluate(q, zero)[0] for q in scan), np.inf])
    dips = (values[1:-1] <= values[:-2]) & (values[1:-1] <= values[2:])
    return min((descend(model, q, zero, tol) for q in scan[dips]), key=lambda r: r.value)


def ladder(model: Model, rsb: int, starts: int, tol: float) -> Iterator[Trial]:
    """Thorough search: the best trial for each k = 0..rsb, from many starts, Newton-polished."""
    rng = np.random.default_rng(0)
    best = symmetric(model, 40, tol)
    best = descend(model, best.q, best.zeta, tol, polish=True)
    yield best
    for k in range(1, rsb + 1):
        tries = list(insertions(model, best, tol))[: starts if k <= 8 else 2]
        tries += [resample(best, k)] if best.q.size > 2 else []
        for _ in range(starts if k <= 3 else 0):
            tau = np.sort(rng.uniform(0, max(model.horizon, 1 - math.log1p(-best.q[-1])), k + 1))
            log_zeta = np.sort(rng.uniform(-math.log(4 + 4 * model.osc), 0, k))
            tries.append((-np.expm1(-tau), np.r_[0, np.exp(log_zeta)]))
        found = [descend(model, *x, 1e-7) if k <= 3 else Trial(0.0, *x) for x in tries]
        for trial in sorted(found, key=lambda r: r.value)[: 3 if k <= 3 else None]:
            trial = descend(model, trial.q, trial.zeta, tol, polish=True)
            best = trial if trial.value < best.value - tol else best
        yield best


def solve(model: Model, rsb: int, tol: float = 1e-9) -> Trial:
    """Fast search: insert atoms where g < 0 up to k = 2, then double k along the curve."""
    best = symmetric(model, 10, tol)
    for _ in range(rsb):
        k = best.q.size - 1
        if k == rsb:
            break
        tries = [resample(best, min(2 * k, rsb))] if k > 1 else insertions(model, best, tol)
        new = min(
            (descend(model, *x, tol, polish=True) for x in tries),
            key=lambda r: r.value,
            default=best,
        )
        if new.value > best.value - tol / 10:
            break
        best = new
    return best


def nested(alpha: float, beta: float, phi: str, q: Vec, zeta: Vec, fine: int = 1) -> float:
    """F by a second method: log-domain Gauss-Legendre rules, splines, and quadrature for S.

    Exact panel edges sit at multiples of 1/20, so kinks of phi must be placed there.
    """

    def rule(edges: Vec) -> tuple[Vec, Vec]:
        t, w = legendre.leggauss(12)
        half = np.diff(edges)[:, None] / 2
        return (edges[:-1, None] + half * (1 + t)).ravel(), (half * w).ravel()

    y, w = rule(np.linspace(-30, 30, 1200 * fine + 1))
    fy, s = beta * parse(phi)(y), 1 - q[-1]
    x, reach = np.linspace(-14, 14, 2800 * fine + 1), math.sqrt(2 * s * (np.ptp(fy) + 45))
    bands = map(slice, np.searchsorted(y, x - reach), np.searchsorted(y, x + reach))
    u = (
        np.array(
            [
                np.logaddexp.reduce(fy[b] + np.log(w[b]) - (y[b] - at) ** 2 / (2 * s))
                for at, b in zip(x, bands)
            ]
        )
        - math.log(2 * math.pi * s) / 2
    )
    for s, m in zip(np.diff(q, prepend=0.0)[::-1], zeta[::-1]):
        reach = math.sqrt(2 * (m * np.ptp(fy) + 45))
        g, w = rule(np.linspace(-reach, reach, int(fine * reach * (1 + 20 * math.sqrt(s)))))
        w = w * np.exp(-g * g / 2) / math.sqrt(2 * math.pi)
        spline = interpolate.make_interp_spline(x, u, k=7)
        rows = (spline(np.clip(at + math.sqrt(s) * g, -14, 14)) for at in (x if m else [0.0]))
        u = np.array(
            [math.log(w @ np.exp(m * (v - v.max()))) / m + v.max() if m else w @ v for v in rows]
        )
    mass = np.diff(zeta, append=1.0)
    s = sum(
        integrate.quad(
            lambda t: 1 / (mass @ (1 - np.maximum(q, t))) - 1 / (1 - t),
            a,
            b,
            epsabs=1e-13,
            epsrel=1e-13,
        )[0]
        for a, b in zip(np.r_[0, q], q)
    )
    return float(alpha * u[0] + s / 2)


def report(alpha: float, beta: float, args: argparse.Namespace) -> dict[str, object]:
    start = time.process_time()
    model = Model(alpha, beta, args.phi, args.res)
    best = (
        [*ladder(model, args.rsb, args.starts, 1e-12)][-1]
        if args.starts
        else solve(model, args.rsb)
    )
    out = {
        "alpha": alpha,
        "beta": beta,
        "pressure": best.value,
        "q": best.q.tolist(),
        "weights": best.weights.tolist(),
        "seconds": time.process_time() - start,
    }
    if args.check:
        rs, (lower, upper) = symmetric(model, 40, 1e-12), model.jensen()
        out |= {
            "jensen_lower": lower,
            "jensen_upper": upper,
            "pressure_rs": rs.value,
            "replicon": model.replicon(rs.q[0]),
            "instability": -model.optimality(best, 24, 16)[1].min(),
            "second_method": nested(alpha, beta, args.phi, best.q, best.zeta, 2),
        }
    return out


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--alpha", type=float, nargs="+", required=True)
    parser.add_argument("--beta", type=float, nargs="+", required=True)
    parser.add_argument("--phi", required=True, help="write --phi=EXPR if it starts with a minus")
    parser.add_argument("--rsb", type=int, default=0)
    parser.add_argument("--starts", type=int, default=0, help="use the thorough multi-start search")
    parser.add_argument("--res", type=float, default=0.7, help="grid density factor")
    parser.add_argument("--check", action="store_true", help="add bounds and cross-checks")
    args = parser.parse_args()
    for alpha in args.alpha:
        for beta in args.beta:
            print(json.dumps(report(alpha, beta, args)))


if __name__ == "__main__":
    main()
