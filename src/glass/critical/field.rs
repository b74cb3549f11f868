//! A Hamiltonian in double precision, with its gradient and Hessian along the sphere.
//!
//! Points are unit vectors here: the field at y is H(√N y), so its Hessian is N times the paper's.

use crate::glass::hamiltonian::{Hamiltonian, Source};
use crate::math::linear::{Rows, add_scaled, dot, normalise, solve};
use crate::math::polynomial::power;

/// How H changes under σ → −σ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    Even,
    Odd,
    Neither,
}

/// H with its second derivatives as tables over monomials.
pub struct Field {
    n: usize,
    degree: usize,
    symmetry: Symmetry,
    constant: f64,
    linear: Vec<f64>,
    parts: Vec<Part>,
    /// A bound on the terms that add up to a derivative, which sets the size of rounding errors.
    magnitude: f64,
}

/// The terms of one degree, 2 or more. Euler's identity gives their gradient and value.
struct Part {
    degree: usize,
    /// The monomials of the second derivatives, each as places in the table of powers.
    monomials: Vec<Vec<u32>>,
    /// For each monomial, its coefficients in the lower triangle of second derivatives.
    table: Rows,
}

/// The field to second order at a point, in an orthonormal frame of the tangent space.
#[derive(Clone, Default)]
pub struct Jet {
    pub point: Vec<f64>,
    pub value: f64,
    pub gradient: Vec<f64>,
    pub hessian: Vec<f64>,
    /// The reflection I − vvᵀ takes the point to the last axis, and its tangents to the others.
    mirror: Vec<f64>,
    powers: Vec<f64>,
    monomials: Vec<f64>,
    ambient: Vec<f64>,
    /// The lower triangle of one part's second derivatives.
    triangle: Vec<f64>,
    work: Vec<f64>,
}

impl Field {
    /// The most table entries, which bounds memory and the time of one evaluation.
    pub const MAX_ENTRIES: f64 = 1.5e6;

    /// A bound on the table entries for `hamiltonian`, found without building anything.
    pub fn entries(hamiltonian: &Hamiltonian) -> f64 {
        let n = hamiltonian.n();
        let dense =
            |p: usize| (1..p.max(1) - 1).fold(1.0, |c, k| c * (n + k - 1) as f64 / k as f64);
        let mut monomials: f64 = hamiltonian.degrees().into_iter().map(dense).sum();
        if let Source::Explicit(polynomial) = hamiltonian.source() {
            let pairs = |indices: &[u32]| triangular(indices.chunk_by(|a, b| a == b).count());
            let sparse: usize = polynomial.terms().iter().map(|term| pairs(&term.indices)).sum();
            monomials = monomials.min(sparse as f64);
        }
        monomials * triangular(n) as f64
    }

    /// Tabulates `hamiltonian`. Compare [`Self::entries`] with [`Self::MAX_ENTRIES`] first.
    pub fn new(hamiltonian: &Hamiltonian) -> Self {
        Self::scaled(hamiltonian, 1.0)
    }

    /// As [`Self::new`], for `factor` times H.
    pub fn scaled(hamiltonian: &Hamiltonian, factor: f64) -> Self {
        let (n, polynomial) = (hamiltonian.n(), hamiltonian.polynomial());
        let symmetry = match hamiltonian.degrees() {
            _ if hamiltonian.is_even() => Symmetry::Even,
            degrees if degrees.iter().all(|degree| degree % 2 == 1) => Symmetry::Odd,
            _ => Symmetry::Neither,
        };
        let (degree, linear) = (polynomial.degree(), vec![0.0; n]);
        let mut field =
            Self { n, degree, symmetry, constant: 0.0, linear, parts: vec![], magnitude: 0.0 };
        for terms in polynomial.terms().chunk_by(|a, b| a.indices.len() == b.indices.len()) {
            let p = terms[0].indices.len();
            let scale = factor * power((n as f64).sqrt(), p as u32);
            let mut rows: Vec<(Vec<u32>, Vec<f64>)> = Vec::new();
            for term in terms {
                let coefficient = scale * term.coefficient;
                let runs = term.indices.chunk_by(|a, b| a == b);
                let factors: Vec<_> = runs.map(|run| (run[0] as usize, run.len())).collect();
                let peak = |&(_, k): &(usize, usize)| power(k as f64 / p as f64, k as u32).sqrt();
                let largest: f64 = factors.iter().map(peak).product();
                field.magnitude += p as f64 * coefficient.abs() * largest;
                match p {
                    0 => field.constant = coefficient,
                    1 => field.linear[factors[0].0] = coefficient,
                    _ => add_second_derivatives(&mut rows, n, &factors, coefficient),
                }
            }
            if p >= 2 {
                let table = Rows::new(rows.len(), triangular(n), &|row, pair| rows[row].1[pair]);
                let monomials = rows.into_iter().map(|row| row.0).collect();
                field.parts.push(Part { degree: p, monomials, table });
            }
        }
        field
    }

    /// The number of spins.
    pub fn n(&self) -> usize {
        self.n
    }

    /// The highest degree.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// How H changes under σ → −σ.
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// The size below which a gradient is rounding error.
    pub fn noise(&self) -> f64 {
        f64::EPSILON * self.magnitude
    }

    /// The multiplications in one evaluation and one solve, roughly.
    pub fn cost(&self) -> usize {
        let monomials: usize = self.parts.iter().map(|part| part.table.count()).sum();
        Self::cost_of(self.n, (monomials * triangular(self.n)) as f64) as usize
    }

    /// [`Self::cost`] for `n` spins and this many table `entries`.
    pub fn cost_of(n: usize, entries: f64) -> f64 {
        entries * (1.0 + 10.0 / triangular(n) as f64) + (n * n * (n + 12) + 500) as f64
    }

    /// The expansion at the direction of `point`.
    pub fn jet(&self, point: &[f64]) -> Jet {
        let mut jet = Jet::default();
        self.expand(point, &mut jet);
        jet
    }

    /// The value at a point of the sphere through the first three axes.
    pub fn on_section(&self, point: [f64; 3]) -> f64 {
        let mut point = point.to_vec();
        point.resize(self.n, 0.0);
        self.jet(&point).value
    }

    /// As [`Self::jet`], in the memory of an earlier one.
    pub fn expand(&self, point: &[f64], jet: &mut Jet) {
        let n = self.n;
        point.clone_into(&mut jet.point);
        normalise(&mut jet.point);
        jet.powers.clone_from(&jet.point);
        for place in n..n * self.degree.saturating_sub(2) {
            jet.powers.push(jet.powers[place - n] * jet.point[place % n]);
        }
        jet.value = self.constant + dot(&self.linear, &jet.point);
        jet.gradient.clone_from(&self.linear);
        zero(&mut jet.ambient, n * n);
        self.parts.iter().for_each(|part| part.add_to(jet));
        jet.restrict();
    }
}

fn triangular(n: usize) -> usize {
    n * (n + 1) / 2
}

fn zero(vector: &mut Vec<f64>, length: usize) {
    vector.clear();
    vector.resize(length, 0.0);
}

/// Adds the second derivatives of a term with these (variable, exponent) factors to sorted `rows`.
fn add_second_derivatives(
    rows: &mut Vec<(Vec<u32>, Vec<f64>)>,
    n: usize,
    factors: &[(usize, usize)],
    coefficient: f64,
) {
    for (place, &(i, i_exponent)) in factors.iter().enumerate() {
        for &(j, j_exponent) in &factors[..=place] {
            let times = i_exponent * (j_exponent - usize::from(i == j));
            if times == 0 {
                continue;
            }
            let lowered = |&(variable, exponent): &(usize, usize)| {
                let left = exponent - usize::from(variable == i) - usize::from(variable == j);
                (left > 0).then(|| ((left - 1) * n + variable) as u32)
            };
            let monomial: Vec<u32> = factors.iter().filter_map(lowered).collect();
            let row = rows.partition_point(|row| row.0 < monomial);
            if rows.get(row).is_none_or(|row| row.0 != monomial) {
                rows.insert(row, (monomial, vec![0.0; triangular(n)]));
            }
            rows[row].1[triangular(i) + j] += times as f64 * coefficient;
        }
    }
}

impl Part {
    fn add_to(&self, jet: &mut Jet) {
        let Jet { point, powers, monomials, triangle, ambient, work, .. } = jet;
        zero(monomials, self.monomials.len());
        for (value, places) in monomials.iter_mut().zip(&self.monomials) {
            *value = 1.0;
            for &place in places {
                *value *= powers[place as usize];
            }
        }
        triangle.clear();
        self.table.combine(monomials, triangle);
        let n = point.len();
        zero(work, n);
        for i in 0..n {
            let row = &triangle[triangular(i)..][..=i];
            add_scaled(&mut ambient[i * n..], 1.0, row);
            add_scaled(work, point[i], &row[..i]);
            work[i] += dot(row, point);
        }
        let p = self.degree as f64;
        add_scaled(&mut jet.gradient, 1.0 / (p - 1.0), work);
        jet.value += dot(work, point) / (p * (p - 1.0));
    }
}

impl Jet {
    /// Turns the ambient gradient and the lower triangle of the ambient Hessian into tangent ones.
    fn restrict(&mut self) {
        let Self { point, gradient, hessian, mirror, ambient, work, .. } = self;
        let (n, size) = (point.len(), point.len() - 1);
        let multiplier = dot(gradient, point);
        mirror.clone_from(point);
        mirror[size] += point[size].signum();
        let scale = 1.0 / (1.0 + point[size].abs()).sqrt();
        mirror.iter_mut().for_each(|entry| *entry *= scale);
        let along = dot(gradient, mirror);
        add_scaled(gradient, -along, mirror);
        gradient.pop();

        // The reflected Hessian is A − vwᵀ − wvᵀ, with w = Av − (vᵀAv/2)v.
        zero(work, n);
        for (i, row) in ambient.chunks_exact(n).enumerate() {
            add_scaled(work, mirror[i], &row[..i]);
            work[i] += dot(&row[..=i], mirror);
        }
        let half = dot(work, mirror) / 2.0;
        add_scaled(work, -half, mirror);
        hessian.resize(size * size, 0.0);
        for i in 0..size {
            for j in 0..=i {
                let entry = ambient[i * n + j] - mirror[i] * work[j] - work[i] * mirror[j];
                (hessian[i * size + j], hessian[j * size + i]) = (entry, entry);
            }
            hessian[i * size + i] -= multiplier;
        }
    }

    /// The tangent components of an ambient vector.
    pub fn tangent(&self, vector: &[f64]) -> Vec<f64> {
        let mut components = vector[..vector.len() - 1].to_vec();
        add_scaled(&mut components, -dot(vector, &self.mirror), &self.mirror);
        components
    }

    /// The ambient vector with these tangent components.
    pub fn ambient(&self, components: &[f64]) -> Vec<f64> {
        let mut vector = vec![0.0; self.point.len()];
        vector[..components.len()].copy_from_slice(components);
        add_scaled(&mut vector, -dot(components, &self.mirror), &self.mirror);
        vector
    }

    /// The point plus `factor` times a tangent vector, not yet normalised.
    pub fn moved(&self, factor: f64, components: &[f64]) -> Vec<f64> {
        let mut point = self.point.clone();
        add_scaled(&mut point, factor, &self.ambient(components));
        point
    }

    /// The solution x of (Hessian + `shift`) x = `right`.
    pub fn solve(&self, shift: f64, right: &[f64]) -> Vec<f64> {
        let size = right.len();
        let mut system = Vec::with_capacity(size * (size + 1));
        for (i, row) in self.hessian.chunks_exact(size).enumerate() {
            system.extend_from_slice(row);
            system.push(right[i]);
            system[i * (size + 2)] += shift;
        }
        solve(&mut system, size);
        system.chunks_exact(size + 1).map(|row| row[size]).collect()
    }
}
