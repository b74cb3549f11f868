//! The finished search as a solution, with errors from the difference between two resolutions.

use super::Solver;
use crate::math::overlap::{OverlapLaw, Piece};
use crate::math::quadrature::Estimate;
use crate::perceptron::{Model, Rung, Solution};

impl Solver {
    /// The ladder so far, for a picture of the search, with NaN for what is only computed at the
    /// end. It needs one finished rung, and leaves no trace on the result.
    pub fn so_far(&self) -> Solution {
        let top = &self.ladder[self.ladder.len() - 1];
        let rough = |value: f64| Estimate { value, error: f64::NAN };
        let annealed = self.model.finer(1.0).value(&OverlapLaw::symmetric(0.0));
        Solution {
            ladder: self.ladder.clone(),
            law: top.law.clone(),
            law_error: f64::NAN,
            end_errors: [f64::NAN; 3],
            is_stable: self.optimality.is_stable(),
            pressure: Estimate { value: top.value, error: self.remainder() },
            grid_error: f64::NAN,
            pressure_rs: rough(self.ladder[0].value),
            jensen_lower: rough(self.model.jensen_lower()),
            jensen_upper: rough(annealed.unwrap_or(f64::NAN)),
            replicon: rough(f64::NAN),
            reward: rough(f64::NAN),
            entropy: rough(f64::NAN),
            optimality: self.optimality.clone(),
            pieces: self.pieces(&top.law),
        }
    }

    /// The solution with `best`, the top rung polished on finer grids than the `coarse` model's.
    pub(super) fn summarise(&self, coarse: &Model, best: Rung) -> Option<Solution> {
        let (model, top) = (&self.model, &self.ladder[self.ladder.len() - 1]);
        let rounding = model.rounding();
        // The two resolutions can agree by chance, so no error is put below a floor.
        let compared = |value: f64, other: f64| Estimate {
            value,
            error: 2.0 * (value - other).abs() + 1e-9 + rounding,
        };
        let origin = OverlapLaw::symmetric(0.0);
        let jensen_upper = compared(model.value(&origin)?, coarse.value(&origin)?);
        let lower = model.jensen_lower().min(jensen_upper.value);
        // Rounding must not put a bound on the wrong side of another.
        let ordered = |value: f64, above: f64| value.min(above).max(lower);

        let symmetric = if best.law.atoms() == 1 { &best.law } else { &self.ladder[0].law };
        let rs_value = ordered(model.value(symmetric)?, jensen_upper.value);
        let replicon = model.chain(symmetric)?.replicons()[0];
        let mut replicon = compared(replicon, coarse.chain(&self.ladder[0].law)?.replicons()[0]);
        replicon.error += 1e-7 * replicon.value;

        let mut pressure = compared(ordered(best.value, rs_value), top.value);
        pressure.error += 2.0 * self.winner.as_ref()?.expected_gain;
        let grid_error = pressure.error;
        if self.limit.is_none() {
            pressure.error += self.remainder();
        }
        let mut reward =
            compared(model.chain(&best.law)?.reward(), coarse.chain(&top.law)?.reward());
        let scale = model.alpha() * model.beta();
        if best.law.atoms() > 1 {
            // The reward is a derivative of the pressure, and not stationary in the trial.
            reward.error += (10.0 * pressure.error + 0.1 * rounding.sqrt()) / scale;
        }
        let entropy = Estimate {
            value: pressure.value - scale * reward.value,
            error: pressure.error + scale * reward.error,
        };

        let mut ladder = self.ladder.clone();
        let mut above = rs_value;
        for rung in &mut ladder {
            let polished = if rung.value == top.value { pressure.value } else { rung.value };
            above = if rung.rsb == 0 { above } else { polished.min(above).max(pressure.value) };
            rung.value = above;
        }
        let (law_error, pieces) = (distance(&best.law, &top.law), self.pieces(&top.law));
        Some(Solution {
            law_error,
            end_errors: self.end_errors(&best.law, law_error, pieces.as_deref()),
            is_stable: self.optimality.is_stable(),
            grid_error,
            law: best.law,
            pressure,
            pressure_rs: compared(rs_value, self.ladder[0].value),
            jensen_lower: compared(lower, lower),
            jensen_upper,
            replicon,
            reward,
            entropy,
            pieces,
            optimality: self.optimality.clone(),
            ladder,
        })
    }

    /// An atom at the end of an interval is only within its share of the interval from that end.
    fn end_errors(&self, law: &OverlapLaw, error: f64, pieces: Option<&[Piece]>) -> [f64; 3] {
        let (mut errors, last) = ([error; 3], law.atoms() - 1);
        if self.limit.is_some() || last == 0 || self.optimality.is_stable() {
            return errors;
        }
        let is_step = |piece: Option<&Piece>| piece == Some(&Piece::Step);
        if !is_step(pieces.and_then(<[Piece]>::first)) {
            errors[0] += 0.6 * law.gap(1);
        }
        if !is_step(pieces.and_then(<[Piece]>::last)) {
            let rise = law.level(last) - law.level(last - 1);
            errors[1] += law.gap(last) * (0.02 + rise / (1.0 - law.breakpoint())).min(0.6);
            errors[2] += rise;
        }
        errors
    }

    fn pieces(&self, law: &OverlapLaw) -> Option<Vec<Piece>> {
        match self.limit {
            None if self.optimality.g.is_empty() => None,
            None => self.optimality.pieces(law),
            // Just past its instability, breaking the symmetry gains too little to be measured.
            Some(1..) if law.atoms() == 1 && !self.optimality.is_stable() => None,
            Some(_) => Some(vec![Piece::Step; law.atoms() - 1]),
        }
    }
}

/// The most that an atom or a weight differs between two polishings of one trial.
fn distance(law: &OverlapLaw, other: &OverlapLaw) -> f64 {
    let pairs =
        law.overlaps().iter().zip(other.overlaps()).chain(law.levels().iter().zip(other.levels()));
    pairs.fold(1e-8, |most, (a, b)| most.max(2.0 * (a - b).abs()))
}
