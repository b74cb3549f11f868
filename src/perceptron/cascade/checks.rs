//! Averages over cascades whose exact values the paper gives.

use serde::{Deserialize, Serialize};

use super::Cascade;
use crate::math::linear::dot;
use crate::math::overlap::OverlapLaw;
use crate::math::quadrature::Estimate;
use crate::perceptron::tally::Tally;

/// The replicas drawn from each cascade.
const REPLICAS: usize = 12;

/// A sampled average and its exact value.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    pub sampled: Estimate,
    pub exact: f64,
}

/// Sums over independent cascades.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Checks {
    /// From replicas: the share of each level, then R₁₂R₁₃ and R₁₂R₃₄.
    plain: Tally,
    /// From weights with factors: see [`Checks::reading`].
    marked: Tally,
    /// What the last three quarters of the growth changed in those.
    changes: Tally,
}

impl Checks {
    /// Adds the replicas of a cascade without factors.
    pub fn record_replicas(&mut self, law: &OverlapLaw, cascade: &mut Cascade) {
        let leaves = cascade.replicas(REPLICAS);
        let (count, mut row) = (REPLICAS as f64, vec![0.0; law.atoms()]);
        let pairs = count * (count - 1.0);
        // Sums over ordered tuples of distinct replicas, by inclusion and exclusion.
        let (mut total, mut squares, mut row_squares) = (0.0, 0.0, 0.0);
        for (i, &one) in leaves.iter().enumerate() {
            let mut sum = 0.0;
            for (_, &other) in leaves.iter().enumerate().filter(|&(j, _)| j != i) {
                let level = cascade.common_level(one, other);
                let overlap = law.overlaps()[level];
                row[level] += 1.0 / pairs;
                (sum, squares) = (sum + overlap, squares + overlap * overlap);
            }
            (total, row_squares) = (total + sum, row_squares + sum * sum);
        }
        let (joined, triples) = (row_squares - squares, pairs * (count - 2.0));
        let apart = total * total - 4.0 * joined - 2.0 * squares;
        row.extend([joined / triples, apart / (triples * (count - 3.0))]);
        self.plain.add(&row);
    }

    /// What [`Checks::record_marked`] needs of a cascade with factors: the share of each level, the
    /// mean overlap, log Σ v e^X, and the share of the tails in that sum.
    pub fn reading(law: &OverlapLaw, cascade: &Cascade) -> Vec<f64> {
        let (tails, log_total) = cascade.tails();
        let mut reading = cascade.level_shares(&tails);
        let inner =
            cascade.vertices().iter().zip(tails).filter(|(vertex, _)| !cascade.is_leaf(vertex));
        let hidden = inner.fold(0.0, |sum, (_, tail)| sum + tail);
        reading.extend([dot(&reading, law.overlaps()), log_total, hidden]);
        reading
    }

    /// Adds the readings of one cascade with factors, at a quarter of its size and in the end.
    pub fn record_marked(&mut self, early: &[f64], last: &[f64]) {
        self.marked.add(last);
        self.changes
            .add(&last.iter().zip(early).map(|(now, before)| now - before).collect::<Vec<_>>());
    }

    /// Adds the cascades of `other`.
    pub fn merge(&mut self, other: &Self) {
        self.plain.merge(&other.plain);
        self.marked.merge(&other.marked);
        self.changes.merge(&other.changes);
    }

    /// How often two replicas part at each level, beside wᵢ.
    pub fn level_shares(&self, law: &OverlapLaw) -> Vec<Check> {
        shares(&self.plain, law)
    }

    /// The same once the weights are multiplied by their factors: the marked cascade lemma.
    pub fn marked_shares(&self, law: &OverlapLaw) -> Vec<Check> {
        shares(&self.marked, law)
    }

    /// E⟨R₁₂⟩ once the weights are multiplied by their factors, beside Σ wᵢqᵢ.
    pub fn marked_overlap(&self, law: &OverlapLaw) -> Check {
        check(&self.marked, law.atoms(), law, moments(law)[0])
    }

    /// E⟨R₁₂R₁₃⟩ and E⟨R₁₂R₃₄⟩, beside what the Ghirlanda–Guerra identities make of the law of R₁₂.
    pub fn ghirlanda_guerra(&self, law: &OverlapLaw) -> [Check; 2] {
        let [mean, square] = moments(law);
        [(0, 1.0 / 2.0), (1, 1.0 / 3.0)].map(|(index, share)| {
            check(
                &self.plain,
                law.atoms() + index,
                law,
                share * square + (1.0 - share) * mean * mean,
            )
        })
    }

    /// The cascade integral E log Σ v e^X, which is V.
    pub fn integral(&self, law: &OverlapLaw) -> Estimate {
        self.marked.mean(law.atoms() + 1)
    }

    /// The mean share of Σ v e^X that lies in tails, where it is known only by its mean.
    pub fn tail_share(&self, law: &OverlapLaw) -> Estimate {
        self.marked.mean(law.atoms() + 2)
    }

    /// How much the integral changed as the cascades grew fourfold. Its bias is smaller as a rule.
    pub fn truncation(&self, law: &OverlapLaw) -> Estimate {
        self.changes.mean(law.atoms() + 1)
    }

    /// Whether growing fourfold moved the integral and the marked overlap by less than half their
    /// errors, as far as the noise of that change lets one tell.
    pub fn is_converged(&self, law: &OverlapLaw) -> bool {
        (law.atoms()..law.atoms() + 2).all(|index| {
            let change = self.changes.mean(index);
            change.value.abs() <= change.error + 0.5 * self.marked.mean(index).error + 1e-12
        })
    }
}

fn shares(tally: &Tally, law: &OverlapLaw) -> Vec<Check> {
    let weights = law.weights().into_iter().enumerate();
    weights.map(|(level, exact)| check(tally, level, law, exact)).collect()
}

/// The mean of a quantity between 0 and 1. A light level shows in few cascades, and one that showed
/// in none may still weigh as much as one cascade, so the error is at least that.
fn check(tally: &Tally, index: usize, law: &OverlapLaw, exact: f64) -> Check {
    let Estimate { value, error } = tally.mean(index);
    let unseen = if law.atoms() > 1 { 1.0 / tally.count } else { 0.0 };
    Check { sampled: Estimate { value, error: libm::hypot(error, unseen) }, exact }
}

/// The mean of the overlap and of its square.
fn moments(law: &OverlapLaw) -> [f64; 2] {
    let atoms = law.overlaps().iter().zip(law.weights());
    atoms.fold([0.0; 2], |[mean, square], (q, weight)| [mean + weight * q, square + weight * q * q])
}
