//! Determinants of a shifted GOE matrix, averaged over one index by de Bruijn's Pfaffian.
//!
//! The matrix M has size n and off-diagonal variance 1, so its eigenvalues have the density
//! Π|λᵢ − λⱼ| exp(−Σλᵢ²/4). The mean of a product Π w(λᵢ) is then a Pfaffian of double integrals
//! of w against any basis of polynomials. A factor z on the part of w below the shift t counts the
//! index of M − t.

use std::f64::consts::{LN_2, TAU};

use nalgebra::Complex;

use crate::math::linear::{add_scaled, dot, entrywise, norm, scaled};
use crate::math::quadrature::gauss_legendre;

const NODES: usize = 16;
/// The radius of the circle of z. Below 1, it lifts the rare low indices out of rounding error.
const RADIUS: f64 = 0.4;

/// Averages over GOE matrices of one size.
pub(super) struct Goe {
    size: usize,
    rule: Vec<(f64, f64)>,
    /// Row j holds the share of each node's weight that lies before node j.
    before: Vec<f64>,
    /// The logarithm of the integral of the density over ordered eigenvalues (Mehta's integral).
    log_volume: f64,
}

/// A quadrature of one side of the shift, with nodes that lead away from it.
struct Side {
    nodes: Vec<f64>,
    widths: Vec<f64>,
    /// w at the nodes, over exp(`log_scale`).
    density: Vec<f64>,
    log_scale: f64,
}

/// The single and the ordered double integrals of the basis over one side.
struct Integrals {
    single: Vec<f64>,
    double: Vec<f64>,
}

impl Goe {
    pub fn new(size: usize) -> Self {
        let rule = gauss_legendre(NODES);
        let lagrange = |node: f64, x: f64| -> f64 {
            let others = rule.iter().filter(|other| other.0 != node);
            others.map(|other| (x - other.0) / (node - other.0)).product()
        };
        let mut before = Vec::new();
        for &(end, _) in &rule {
            let half = (end + 1.0) / 2.0;
            for &(node, weight) in &rule {
                let parts = rule.iter().map(|&(x, w)| w * lagrange(node, half * (x + 1.0) - 1.0));
                before.push(half * parts.sum::<f64>() / weight);
            }
        }
        let n = size as f64;
        let mut log_volume = n / 2.0 * libm::log(TAU) + n * (n + 1.0) / 4.0 * LN_2;
        for j in 1..=size {
            log_volume += libm::lgamma(1.0 + j as f64 / 2.0) - libm::lgamma(1.5);
        }
        Self { size, rule, before, log_volume: log_volume - libm::lgamma(n + 1.0) }
    }

    /// log E[|det(M − t)|; index k] for each k, at t ≤ 0; −∞ where rounding would drown it.
    pub fn log_determinant_by_index(&self, shift: f64) -> Vec<f64> {
        let (below, above) = (self.side(shift, -1.0, 1.0), self.side(shift, 1.0, 1.0));
        let ratio = libm::exp(below.log_scale - above.log_scale);
        let (integrals, log_factor) = self.integrals(&below, &above, ratio, ratio);
        // The coefficients of a real polynomial in z, from its values on half a circle.
        let count = self.size + 1;
        let root = |turns: usize| {
            let (sine, cosine) = libm::sincos(TAU * turns as f64 / count as f64);
            Complex::new(cosine, sine)
        };
        let mut coefficients = vec![0.0; count];
        for turns in 0..=count / 2 {
            let copies = if 2 * turns % count == 0 { 1.0 } else { 2.0 };
            let value = self.generating(&integrals, root(turns) * RADIUS) * (copies / count as f64);
            for (index, coefficient) in coefficients.iter_mut().enumerate() {
                *coefficient += (value * root(turns * index).conj()).re;
            }
        }
        let noise = 1e-13 * coefficients.iter().sum::<f64>();
        let log = |(index, &value): (usize, &f64)| {
            let value = if value > noise { value } else { 0.0 };
            log_factor + libm::log(value) - index as f64 * libm::log(RADIUS)
        };
        coefficients.iter().enumerate().map(log).collect()
    }

    /// log E[(t − λ₁)^a Π_{i>1} (λᵢ − t)^b; index one] for `powers` [a, b], to full relative accuracy.
    pub fn log_index_one(&self, shift: f64, powers: [f64; 2]) -> f64 {
        let (below, above) = (self.side(shift, -1.0, powers[0]), self.side(shift, 1.0, powers[1]));
        // Far from the bulk the polynomials are huge below the shift.
        let log_excess = (self.size - 1) as f64 * libm::log(1.0 + shift.abs() / 3.0);
        let log_excess = if shift > 0.0 { 2.0 * log_excess } else { log_excess };
        let (integrals, log_factor) = self.integrals(&below, &above, libm::exp(-log_excess), 0.0);
        // The term linear in z, by a complex step.
        let step = 1e-20 / norm(&integrals[0].single);
        let linear = self.generating(&integrals, Complex::new(0.0, step)).im / step;
        libm::log(linear) + log_factor + log_excess + below.log_scale - above.log_scale
    }

    /// The side in `direction` ±1 from the shift, with w = |x − t|^power exp(−x²/4).
    fn side(&self, shift: f64, direction: f64, power: f64) -> Side {
        let (n, start) = (self.size as f64, direction * shift);
        let (reach_squared, nearest) = (8.0 * n + 30.0 * n.sqrt() + 160.0, start.max(0.0));
        // Panels are even in √|x − t|, which smooths the half-integer powers.
        let first = (-reach_squared.sqrt() - start).max(0.0).sqrt();
        let last = ((nearest * nearest + reach_squared).sqrt() - start).sqrt();
        let panels = 7 + self.size / 2;
        let half = (last - first) / (2 * panels) as f64;
        let log_scale = -nearest * nearest / 4.0;
        let mut side = Side { nodes: vec![], widths: vec![], density: vec![], log_scale };
        for panel in 0..panels {
            for &(node, weight) in &self.rule {
                let root = first + half * ((2 * panel + 1) as f64 + node);
                let x = start + root * root;
                side.nodes.push(direction * x);
                side.widths.push(2.0 * root * half * weight);
                let exponent = 2.0 * power * libm::log(root) - (x - nearest) * (x + nearest) / 4.0;
                side.density.push(libm::exp(exponent));
            }
        }
        side
    }

    /// The integrals below and above the shift, and the logarithm of the factor on their Pfaffian.
    ///
    /// The density below is multiplied by `ratio`. The polynomials are orthonormal against w², by
    /// Stieltjes's recurrence, with the density below multiplied by `basis_ratio` instead.
    fn integrals(
        &self,
        below: &Side,
        above: &Side,
        ratio: f64,
        basis_ratio: f64,
    ) -> ([Integrals; 2], f64) {
        let split = below.nodes.len();
        let nodes = [&below.nodes[..], &above.nodes].concat();
        let mut measure = [&below.widths[..], &above.widths].concat();
        let share = basis_ratio / ratio;
        measure[..split].iter_mut().for_each(|width| *width *= share * share);

        let mut basis: Vec<Vec<f64>> = Vec::new();
        let mut next = [&scaled(ratio, &below.density)[..], &above.density].concat();
        let (mut log_leading, mut log_factor) = (0.0, -self.log_volume);
        for _ in 0..self.size {
            for earlier in basis.iter().rev().take(2) {
                let overlap = dot(&entrywise(&measure, earlier), &next);
                add_scaled(&mut next, -overlap, earlier);
            }
            let length = dot(&entrywise(&measure, &next), &next).sqrt();
            log_leading += libm::log(length);
            log_factor += log_leading + above.log_scale;
            let unit = scaled(1.0 / length, &next);
            next = entrywise(&nodes, &unit);
            basis.push(unit);
        }

        let over = |side: &Side, offset: usize| {
            let (mut single, mut double) = (Vec::new(), Vec::new());
            let masses: Vec<_> =
                basis.iter().map(|f| entrywise(&side.widths, &f[offset..])).collect();
            for mass in &masses {
                let (mut total, mut running) = (0.0, Vec::new());
                for panel in mass.chunks(NODES) {
                    running.extend(self.before.chunks(NODES).map(|row| total + dot(row, panel)));
                    total += panel.iter().sum::<f64>();
                }
                single.push(total);
                double.extend(masses.iter().map(|other| dot(&running, other)));
            }
            Integrals { single, double }
        };
        ([over(below, 0), over(above, split)], log_factor)
    }

    /// De Bruijn's Pfaffian with a factor `z` on each eigenvalue below the shift.
    fn generating(&self, [below, above]: &[Integrals; 2], z: Complex<f64>) -> Complex<f64> {
        let n = self.size;
        let size = n + n % 2;
        let ordered = |i: usize, j: usize| {
            // The nodes below the shift descend, which swaps the two integrals.
            z * (z * below.double[j * n + i] + below.single[i] * above.single[j])
                + above.double[i * n + j]
        };
        let mut matrix = vec![Complex::new(0.0, 0.0); size * size];
        for j in 0..size {
            for i in 0..j {
                let entry = match j < n {
                    true => ordered(i, j) - ordered(j, i),
                    false => z * below.single[i] + above.single[i],
                };
                (matrix[i * size + j], matrix[j * size + i]) = (entry, -entry);
            }
        }
        pfaffian(matrix, size)
    }
}

/// The Pfaffian of an antisymmetric matrix of even size, by elimination with pivoting.
fn pfaffian(mut matrix: Vec<Complex<f64>>, size: usize) -> Complex<f64> {
    let mut product = Complex::new(1.0, 0.0);
    for first in (0..size).step_by(2) {
        let second = first + 1;
        let magnitude = |column: usize| matrix[first * size + column].norm_sqr();
        let best =
            (second..size).fold(second, |a, b| if magnitude(b) > magnitude(a) { b } else { a });
        if best != second {
            (0..size).for_each(|k| matrix.swap(second * size + k, best * size + k));
            (0..size).for_each(|k| matrix.swap(k * size + second, k * size + best));
            product = -product;
        }
        let pivot = matrix[first * size + second];
        product *= pivot;
        if pivot.norm_sqr() == 0.0 {
            break;
        }
        for i in second + 1..size {
            let (a, b) = (matrix[first * size + i] / pivot, matrix[second * size + i] / pivot);
            for j in second + 1..size {
                let change = b * matrix[first * size + j] - a * matrix[second * size + j];
                matrix[i * size + j] += change;
            }
        }
    }
    product
}
