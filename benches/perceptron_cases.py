"""Draw 200 seeded perceptron problems and solve each with the baseline's thorough search.

The output is the table that the tests compare the solver with. From the project's root:

    PYTHONPATH=benches/baselines python benches/perceptron_cases.py > tests/perceptron/baseline.tsv

Each row holds phi, alpha, beta and the pressures at rsb = 0, 1, ..., which are what
`perceptron.py --starts 10 --res 2` prints for those depths.
"""

from __future__ import annotations

import random

from perceptron import Model, ladder

CASES = 200
# Smooth, kinked, even, oscillating and penalty shapes, with a scale a, a shift b and a weight c.
SHAPES = [
    "tanh({a}*x+{b})",
    "-tanh({a}*x+{b})^2",
    "erf({a}*(x+{b}))",
    "exp(-({a}*x+{b})^2)",
    "-exp(-({a}*x)^2)",
    "cos({a}*1.5*x+{b})",
    "cos({a}*1.5*x)",
    "sin({a}*x)+{c}*cos(3*x)",
    "min(abs({a}*x+{b}),1)",
    "-min(1,max(0,{a}*({b}-x)))",
    "-min(4,max(0,{b}-x)^2)",
    "-min(2,abs(x+{b}))",
    "tanh({a}*x)+{c}*exp(-4*(x+{b})^2)",
    "max(cos({a}*x),{c}*tanh(x+{b}))",
]


def main() -> None:
    draw = random.Random(1)
    for case in range(CASES):
        a, b, c = draw.uniform(0.5, 2.2), draw.uniform(-1.2, 1.2), draw.uniform(0.2, 1)
        phi = SHAPES[case % len(SHAPES)].format(a=f"{a:.2f}", b=f"{b:.2f}", c=f"{c:.2f}")
        phi = phi.replace("+-", "-")
        alpha = round(0.4 * 25 ** draw.random(), 2)
        beta = round(0.8 * 20 ** draw.random(), 2)
        rsb = draw.choice([1, 1, 2, 2, 2, 3])
        trials = ladder(Model(alpha, beta, phi, res=2), rsb, starts=10, tol=1e-12)
        print(phi, alpha, beta, *(f"{trial.value:.10f}" for trial in trials), sep="\t", flush=True)


if __name__ == "__main__":
    main()
