//! The finished search as a solution, with errors from the difference between two resolutions.

use super::Solver;
use super::starts::law_at;
use crate::math::linear::add_scaled;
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
            overlap_errors: vec![f64::NAN; top.law.atoms()],
            weight_errors: vec![f64::NAN; top.law.atoms()],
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
            reward.error += (10.0 * pressure.error + 3.0 * rounding.sqrt()) / scale;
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
        let [overlap_errors, weight_errors] = self.law_errors(&best.law, &top.law)?;
        let ends = [
            overlap_errors[0],
            overlap_errors[best.law.atoms() - 1],
            weight_errors[best.law.atoms() - 1],
        ];
        let pieces = self.pieces(&top.law);
        Some(Solution {
            overlap_errors,
            weight_errors,
            end_errors: self.end_errors(&best.law, ends, pieces.as_deref()),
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

    /// The errors of the atoms and of the weights: how far they are from the `coarse` ones, and how
    /// far the last descent leaves them in doubt.
    fn law_errors(&self, law: &OverlapLaw, coarse: &OverlapLaw) -> Option<[Vec<f64>; 2]> {
        let descent = self.winner.as_ref()?;
        let mut others = vec![coarse.clone()];
        for mut point in descent.uncertainties(100.0 * self.model.rounding()) {
            add_scaled(&mut point, 1.0, &descent.point);
            others.push(law_at(&point));
        }
        let entries: [fn(&OverlapLaw) -> Vec<f64>; 2] =
            [|law| law.overlaps().to_vec(), OverlapLaw::weights];
        Some(entries.map(|entries| {
            let (own, mut squares) = (entries(law), vec![1e-18; law.atoms()]);
            for other in &others {
                for ((square, own), other) in squares.iter_mut().zip(&own).zip(entries(other)) {
                    *square += (own - other) * (own - other);
                }
            }
            squares.iter().map(|square| (3.0 * square.sqrt()).min(1.0)).collect()
        }))
    }

    /// An atom at the end of an interval is only within its share of the interval from that end.
    fn end_errors(
        &self,
        law: &OverlapLaw,
        mut errors: [f64; 3],
        pieces: Option<&[Piece]>,
    ) -> [f64; 3] {
        let last = law.atoms() - 1;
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
