//! The infimum of Theorem 1 over trials with a bounded number of atoms.
//!
//! The search climbs a ladder. Each rung starts from the one below, with atoms added where g is
//! negative, and the low rungs also from scattered trials. The top is then polished on finer grids.

mod growth;
mod starts;
mod summary;

use super::optimality::{ENOUGH_TO_NAME, Optimality, TOLERANCE};
use super::{Error, Model, Rung, Solution};
use crate::math::minimise::Descent;
use crate::math::overlap::OverlapLaw;
use growth::{Growth, dips, growths};
use starts::{coordinates, law_at, objective};

/// The most steps of symmetry breaking, one fewer than the most atoms.
pub const MAX_RSB: usize = 32;
/// With no depth given, every depth up to this is a rung, and then atoms come several at a time.
const SINGLE_RUNGS: usize = 8;
/// How many scattered starts the rungs 1, 2 and 3 get, if g of the rung below is negative somewhere
/// and if it is not.
const SCOUTS: [[usize; 2]; 3] = [[2, 1], [1, 0], [1, 0]];
/// A descent that may become the best is taken until it expects this gain, and has this slope.
const POLISHED_GAIN: f64 = 2e-11;
const POLISHED_SLOPE: f64 = 1e-8;
/// The result is checked on grids this much finer. If it moves by more than `GRID_ERROR`, the whole
/// search is repeated on them.
const REFINEMENT: f64 = 1.3;
const GRID_ERROR: f64 = 2e-7;
const FINEST: f64 = 2.0;

impl Model {
    /// Minimises over trials with at most `rsb` + 1 atoms or, for `None`, as many as it takes.
    ///
    /// ```
    /// use sphereglass::perceptron::{Model, Potential};
    ///
    /// let solution = Model::new(Potential::parse("cos(3x)")?, 2.0, 4.0)?.solve(None)?;
    /// assert_eq!(solution.phase(), "1RSB");
    /// assert!((solution.pressure.value - 4.876_478_24).abs() < 1e-7);
    /// # Ok::<(), sphereglass::perceptron::Error>(())
    /// ```
    pub fn solve(self, rsb: Option<usize>) -> Result<Solution, Error> {
        let mut solver = Solver::new(self, rsb);
        loop {
            if let Some(solution) = solver.advance()? {
                return Ok(solution);
            }
        }
    }
}

/// Why a descent is made.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// To find the symmetric trial, or to polish the last one.
    Settle,
    /// To add atoms where g asks for them.
    Guided,
    /// The same in another way, if the first gained nothing.
    Fallback,
    /// To look for a better trial elsewhere.
    Scout,
}

impl Purpose {
    /// What the descent must gain to be kept. Less could be the error of the grids.
    fn least_gain(self, model: &Model) -> f64 {
        match self {
            Self::Settle => 0.0,
            Self::Guided | Self::Fallback => 1e-9 + 10.0 * model.rounding(),
            Self::Scout => 1e-7 + 10.0 * model.rounding(),
        }
    }
}

/// [`Model::solve`] in small steps, for a caller that shows progress or may stop.
pub struct Solver {
    model: Model,
    limit: Option<usize>,
    ladder: Vec<Rung>,
    /// g of the last rung.
    optimality: Optimality,
    /// The depth being searched, and the best trial at it so far.
    rsb: usize,
    best: Option<Rung>,
    /// The starts that remain and the running descent.
    starts: Vec<(OverlapLaw, Purpose)>,
    descent: Option<(Descent, Purpose)>,
    /// Once the ladder is finished: the model that found it, while `model` is the finer one.
    coarse: Option<Model>,
    /// The descent that found the best trial.
    winner: Option<Descent>,
    /// The solution on coarser grids, which stands if the finer ones would be too large.
    rough: Option<Solution>,
}

impl Solver {
    /// A search to the depth `rsb`, which is cut to [`MAX_RSB`].
    pub fn new(model: Model, rsb: Option<usize>) -> Self {
        Self {
            starts: starts::symmetric(&model)
                .into_iter()
                .map(|law| (law, Purpose::Settle))
                .collect(),
            model,
            limit: rsb.map(|rsb| rsb.min(MAX_RSB)),
            ladder: Vec::new(),
            optimality: Optimality::default(),
            rsb: 0,
            best: None,
            descent: None,
            coarse: None,
            winner: None,
            rough: None,
        }
    }

    /// The rungs that are finished.
    pub fn ladder(&self) -> &[Rung] {
        &self.ladder
    }

    /// Evaluates the functional once or a few times. Returns the solution when there is one.
    pub fn advance(&mut self) -> Result<Option<Solution>, Error> {
        if self.descent.is_some() {
            self.descend();
        } else if let Some((start, purpose)) = self.starts.pop() {
            let objective = |point: &[f64]| objective(&self.model, point);
            let descent =
                Descent::new(&objective, coordinates(&start), purpose.least_gain(&self.model));
            self.descent = descent.map(|descent| (descent, purpose));
            if let (Some(_), Some((descent, _))) = (&self.coarse, &mut self.descent)
                && let Some(winner) = self.winner.take()
            {
                descent.adopt_hessian(winner);
            }
        } else {
            match (self.best.clone(), self.coarse.take()) {
                (None, _) => return self.give_up(),
                (Some(best), None) => self.close_rung(best),
                (Some(best), Some(coarse)) => return self.conclude(&coarse, best),
            }
        }
        Ok(None)
    }

    fn give_up(&mut self) -> Result<Option<Solution>, Error> {
        self.rough.take().map(Some).ok_or_else(Error::unresolved)
    }

    fn descend(&mut self) {
        let Some((descent, purpose)) = &mut self.descent else { return };
        let to_beat = self.best.as_ref().map_or(f64::INFINITY, |best| best.value)
            - purpose.least_gain(&self.model);
        if *purpose != Purpose::Scout {
            descent.tolerance = POLISHED_GAIN;
        }
        if descent.value < to_beat {
            (descent.tolerance, descent.slope_tolerance) = (POLISHED_GAIN, POLISHED_SLOPE);
        }
        // A descent that is closing in on the best trial has nothing new to find.
        let repeats = self.best.as_ref().is_some_and(|best| {
            let known = coordinates(&best.law);
            let near = |(a, b): (&f64, &f64)| (a - b).abs() < 0.03 + 0.2 * a.min(*b);
            let same_place =
                known.len() == descent.point.len() && known.iter().zip(&descent.point).all(near);
            same_place && descent.value >= to_beat
        });
        if !repeats && descent.step(&|point| objective(&self.model, point)) {
            return;
        }
        if descent.value < to_beat {
            let law = law_at(&descent.point);
            let law = law.merged(1e-7 * (1.0 - law.q_max()), 1e-10);
            self.best = Some(Rung { rsb: self.rsb, law, value: descent.value });
            self.starts.retain(|start| start.1 != Purpose::Fallback);
            self.winner = self.descent.take().map(|(descent, _)| descent);
        }
        self.descent = None;
    }

    /// Records the finished rung, and plans the next one or else the check.
    fn close_rung(&mut self, best: Rung) {
        let improved = best.rsb == self.rsb;
        if improved {
            let found = self.model.optimality(&best.law);
            self.optimality = found.map(|found| found.levelled(&best.law)).unwrap_or_default();
        }
        self.ladder.push(Rung { rsb: self.rsb, ..best.clone() });
        let limit = self.limit.unwrap_or(MAX_RSB);
        if improved && self.rsb < limit {
            self.rsb = limit.min(self.next_depth(&best.law));
            self.plan_starts(&best.law);
        }
        if self.starts.is_empty() {
            let finer = self.model.finer(REFINEMENT);
            self.coarse = Some(std::mem::replace(&mut self.model, finer));
            (self.best, self.starts) = (None, vec![(best.law, Purpose::Settle)]);
        }
    }

    /// Depths are skipped once they gain little each, unless that would mean guessing which part
    /// of the support the atoms belong to.
    fn next_depth(&self, law: &OverlapLaw) -> usize {
        let is_plain = || growths(law, &self.optimality).len() == 1;
        match self.limit {
            Some(_) if self.is_settled(law) && is_plain() => 2 * self.rsb,
            None if self.rsb >= SINGLE_RUNGS && !self.is_settled(law) => {
                self.rsb + self.rsb / SINGLE_RUNGS * 4
            }
            _ => self.rsb + 1,
        }
    }

    /// Whether more atoms would change neither the value nor the look of the last rung's `law`.
    fn is_settled(&self, law: &OverlapLaw) -> bool {
        law.atoms() >= ENOUGH_TO_NAME && self.remainder() <= 0.1 * TOLERANCE
    }

    /// The last start pushed is the first to run.
    fn plan_starts(&mut self, law: &OverlapLaw) {
        let (optimality, room) = (&self.optimality, self.rsb + 1 - law.atoms());
        let settled = self.limit.is_none() && self.is_settled(law);
        let scale = 4.0 / self.model.excess();
        let mut add =
            |growth: Growth, purpose| self.starts.push((growth.apply(law, room, scale), purpose));
        if optimality.g.is_empty() {
            return;
        }
        if settled {
            // The value is good enough, but the phase has no name yet.
            for atom in optimality.loose_atoms(&optimality.gaps(law)) {
                add(Growth::Split(atom), Purpose::Guided);
            }
            return;
        }
        // A light enough atom in a dip is sure to descend.
        for dip in dips(law, optimality, -0.1 * TOLERANCE).into_iter().take(2) {
            add(Growth::At(optimality.t[dip], 0.005), Purpose::Fallback);
        }
        // A heavy atom can pay where a light one does not.
        for dip in
            dips(law, optimality, f64::MAX).into_iter().filter(|&dip| optimality.g[dip] > TOLERANCE)
        {
            add(Growth::At(optimality.t[dip], 0.6), Purpose::Scout);
        }
        for growth in growths(law, optimality).into_iter().rev() {
            add(growth, Purpose::Guided);
        }
        if let Some(counts) = SCOUTS.get(self.rsb - 1) {
            let count = counts[usize::from(optimality.violation() <= TOLERANCE)];
            let scouts = starts::scattered(&self.model, law, self.rsb + 1, count);
            self.starts.splice(..0, scouts.into_iter().map(|start| (start, Purpose::Scout)));
        }
    }

    /// A generous estimate of what more atoms than the last rung's would gain.
    fn remainder(&self) -> f64 {
        let violation = self.optimality.violation();
        let [.., earlier, last] = &self.ladder[..] else { return violation };
        if violation <= TOLERANCE && last.value == earlier.value {
            // Descents from these shallow dips gained nothing that can be measured.
            return 0.1 * violation;
        }
        if last.law.atoms() < ENOUGH_TO_NAME {
            return violation;
        }
        // Along an interval, k steps miss the infimum by a multiple of 1/k⁴.
        let ratio = (last.rsb as f64 + 0.5) / (earlier.rsb as f64 + 0.5);
        let extrapolated = (earlier.value - last.value) / (ratio * ratio * ratio * ratio - 1.0);
        (0.1 * violation).max(2.0 * extrapolated).min(violation)
    }

    /// Reports `best`, the top rung polished on the finer grids, with errors from the `coarse` ones.
    fn conclude(&mut self, coarse: &Model, best: Rung) -> Result<Option<Solution>, Error> {
        let Some(solution) = self.summarise(coarse, best) else { return self.give_up() };
        let top = &self.ladder[self.ladder.len() - 1];
        let moved =
            (solution.pressure.value - top.value).abs().max(0.5 * solution.pressure_rs.error);
        if moved > GRID_ERROR + 2.0 * self.model.rounding() && self.model.resolution() < FINEST {
            *self = Self { rough: Some(solution), ..Self::new(self.model.finer(1.0), self.limit) };
            return Ok(None);
        }
        Ok(Some(solution))
    }
}
