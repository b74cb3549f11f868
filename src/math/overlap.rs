//! The law of the overlap between two replicas, and its spherical entropy S(m).
//!
//! Both the Crisanti–Sommers formula and the perceptron's are an energy term plus this S(m), where
//! m is the distribution function of the law.

use serde::{Deserialize, Serialize};

/// How far typed weights may miss a total of one, so that `0.333` three times is accepted.
const WEIGHT_SLACK: f64 = 2e-3;

/// A probability law on [0, 1) with finitely many atoms q₀ ≤ q₁ ≤ …
///
/// Its distribution function m equals the level ζᵢ between qᵢ₋₁ and qᵢ, with q₋₁ = 0 and ζ₀ = 0,
/// and 1 above the last atom.
///
/// ```
/// use sphereglass::math::overlap::OverlapLaw;
///
/// let law = OverlapLaw::from_atoms(&[(0.6, 0.75), (0.2, 0.25)]).unwrap();
/// assert_eq!(law.overlaps(), [0.2, 0.6]);
/// assert_eq!(law.cumulative(0.4), 0.25);
/// assert!((law.entropy().value - 0.188142).abs() < 1e-6);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OverlapLaw {
    overlaps: Vec<f64>,
    levels: Vec<f64>,
}

/// S(m) and what its gradient needs: ∂S/∂qᵢ = ½wᵢ·`field[i]` and ∂S/∂ζᵢ = −½·`field_area[i]`.
#[derive(Clone, Debug)]
pub struct Entropy {
    /// S(m) = ½∫₀¹ (1/D − 1/(1 − t)) dt.
    pub value: f64,
    /// A(qᵢ) at each atom.
    pub field: Vec<f64>,
    /// The integral of A from qᵢ₋₁ to qᵢ.
    pub field_area: Vec<f64>,
}

impl OverlapLaw {
    /// The replica-symmetric law: all the mass at one `overlap` in [0, 1).
    pub fn symmetric(overlap: f64) -> Self {
        Self::from_levels(vec![overlap], vec![0.0])
    }

    /// The law with these atoms and levels, for a caller that keeps both non-decreasing, the atoms
    /// in [0, 1) and the levels in [0, 1], starting from 0. Atoms may coincide or weigh nothing.
    pub fn from_levels(overlaps: Vec<f64>, levels: Vec<f64>) -> Self {
        debug_assert!(overlaps.len() == levels.len() && levels.first() == Some(&0.0));
        Self { overlaps, levels }
    }

    /// The law with these (overlap, weight) pairs, in any order. The error is a message for users.
    pub fn from_atoms(atoms: &[(f64, f64)]) -> Result<Self, String> {
        let mut sorted: Vec<(f64, f64)> = Vec::with_capacity(atoms.len());
        for &(overlap, weight) in atoms {
            if !(0.0..1.0).contains(&overlap) {
                return Err(format!("the overlap {overlap} must be at least 0 and below 1"));
            }
            if weight.is_nan() || weight <= 0.0 {
                return Err(format!("the weight {weight} must be above 0"));
            }
            sorted.insert(sorted.partition_point(|atom| atom.0 <= overlap), (overlap, weight));
        }
        let total: f64 = sorted.iter().map(|atom| atom.1).sum();
        if (total - 1.0).abs() > WEIGHT_SLACK {
            let shown = (total * 1e6).round() / 1e6 + 0.0;
            return Err(format!("the weights add up to {shown}, but must add up to 1"));
        }
        let (mut overlaps, mut levels, mut below) = (Vec::new(), Vec::new(), 0.0);
        for (overlap, weight) in sorted {
            overlaps.push(overlap);
            levels.push(below / total);
            below += weight;
        }
        Ok(Self { overlaps, levels })
    }

    /// The atoms qᵢ, in ascending order.
    pub fn overlaps(&self) -> &[f64] {
        &self.overlaps
    }

    /// The levels ζᵢ: the mass of the atoms before each one.
    pub fn levels(&self) -> &[f64] {
        &self.levels
    }

    /// The level ζᵢ, which is 1 beyond the last atom.
    pub fn level(&self, index: usize) -> f64 {
        self.levels.get(index).copied().unwrap_or(1.0)
    }

    /// The mass wᵢ of each atom.
    pub fn weights(&self) -> Vec<f64> {
        (0..self.atoms()).map(|i| self.level(i + 1) - self.levels[i]).collect()
    }

    /// The number of atoms, one more than the steps of symmetry breaking.
    pub fn atoms(&self) -> usize {
        self.overlaps.len()
    }

    /// The largest atom.
    pub fn q_max(&self) -> f64 {
        self.overlaps[self.atoms() - 1]
    }

    /// The mass below the largest atom, where m jumps to 1.
    pub fn breakpoint(&self) -> f64 {
        self.levels[self.atoms() - 1]
    }

    /// The length qᵢ − qᵢ₋₁ of the interval on which m is ζᵢ.
    pub fn gap(&self, index: usize) -> f64 {
        self.overlaps[index] - if index == 0 { 0.0 } else { self.overlaps[index - 1] }
    }

    /// m(t), the mass at or below `t`.
    pub fn cumulative(&self, t: f64) -> f64 {
        self.level(self.overlaps.partition_point(|&q| q <= t))
    }

    /// The quantile q(u), the inverse of m, for `u` in [0, 1].
    pub fn quantile(&self, u: f64) -> f64 {
        self.overlaps[self.levels.partition_point(|&level| level <= u).max(1) - 1]
    }

    /// D(t) = ∫ₜ¹ m.
    pub fn tail(&self, t: f64) -> f64 {
        self.overlaps.iter().zip(self.weights()).map(|(q, weight)| weight * (1.0 - q.max(t))).sum()
    }

    /// D at each atom.
    pub fn tails(&self) -> Vec<f64> {
        let mut tails = vec![1.0 - self.q_max(); self.atoms()];
        for i in (1..self.atoms()).rev() {
            tails[i - 1] = tails[i] + self.levels[i] * self.gap(i);
        }
        tails
    }

    /// A(t) = ∫₀ᵗ D⁻², for `t` below 1.
    pub fn field(&self, t: f64) -> f64 {
        self.refined(&[t]).entropy().field[self.overlaps.partition_point(|&q| q <= t)]
    }

    /// The same law with a weightless atom at each of `points`, so that whatever is computed atom
    /// by atom is computed there too. A point goes after the atoms that equal it.
    pub fn refined(&self, points: &[f64]) -> Self {
        let mut law = self.clone();
        for &t in points {
            let index = law.overlaps.partition_point(|&q| q <= t);
            law.levels.insert(index, law.level(index));
            law.overlaps.insert(index, t);
        }
        law
    }

    /// The law without atoms of at most `min_weight`, and with atoms at most `min_gap` apart joined
    /// at their centre of mass. A dropped atom's mass goes to the next one, or else to the last.
    pub fn merged(&self, min_gap: f64, min_weight: f64) -> Self {
        let (mut overlaps, mut levels) = (Vec::<f64>::new(), Vec::<f64>::new());
        let mut below = 0.0;
        for (i, &q) in self.overlaps.iter().enumerate() {
            let above = self.level(i + 1);
            if above - below <= min_weight {
                continue;
            }
            match overlaps.last_mut().zip(levels.last()) {
                Some((last, level)) if q - *last <= min_gap => {
                    *last += (q - *last) * (above - below) / (above - level);
                }
                _ => {
                    overlaps.push(q);
                    levels.push(below);
                }
            }
            below = above;
        }
        Self { overlaps, levels }
    }

    /// The corners (t, m) of the graph of m from t = 0 to 1. Swapped, they draw the quantile.
    pub fn staircase(&self) -> (Vec<f64>, Vec<f64>) {
        let (mut t, mut m) = (vec![0.0], vec![0.0]);
        for (i, &q) in self.overlaps.iter().enumerate() {
            t.extend([q, q]);
            m.extend([self.levels[i], self.level(i + 1)]);
        }
        t.push(1.0);
        m.push(1.0);
        (t, m)
    }

    /// S(m) with its gradient, in closed form: D is linear between atoms.
    pub fn entropy(&self) -> Entropy {
        let count = self.atoms();
        let tails = self.tails();
        let mut twice_value = libm::log1p(-self.q_max());
        let (mut field, mut field_area) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut field_so_far = 0.0;
        for i in 0..count {
            let (left, right) = (tails[i.saturating_sub(1)], tails[i]);
            let scaled_gap = self.gap(i) / left;
            let drop = self.levels[i] * scaled_gap;
            let remainder = log_remainder(drop, left / right);
            twice_value += scaled_gap * (1.0 + drop * remainder);
            field_area.push(field_so_far * self.gap(i) + scaled_gap * scaled_gap * remainder);
            field_so_far += scaled_gap / right;
            field.push(field_so_far);
        }
        Entropy { value: twice_value / 2.0, field, field_area }
    }
}

/// (−log(1 − v) − v)/v², given also `ratio` = 1/(1 − v), without cancellation at either end.
fn log_remainder(v: f64, ratio: f64) -> f64 {
    if v < 0.05 {
        (2..15).rev().fold(0.0, |sum, order| sum * v + 1.0 / f64::from(order))
    } else {
        (libm::log(ratio) - v) / (v * v)
    }
}

/// What lies between one point of a law's support and the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Piece {
    /// A gap in the support: one step of symmetry breaking.
    Step,
    /// An interval of the support: continuous breaking.
    Full,
}

/// The name of the phase whose support has these pieces, from its lowest point upward.
///
/// ```
/// use sphereglass::math::overlap::{Piece::*, phase_name};
///
/// assert_eq!(phase_name(&[]), "RS");
/// assert_eq!(phase_name(&[Step, Step]), "2RSB");
/// assert_eq!(phase_name(&[Step, Full, Full, Step]), "1RSB+full+1RSB");
/// ```
pub fn phase_name(pieces: &[Piece]) -> String {
    let names: Vec<String> = pieces
        .chunk_by(|a, b| a == b)
        .map(|run| match run[0] {
            Piece::Step => format!("{}RSB", run.len()),
            Piece::Full => "full".to_owned(),
        })
        .collect();
    if names.is_empty() { "RS".to_owned() } else { names.join("+") }
}
