//! One run of sequential Monte Carlo, from β = 0 to β.

use super::quartet::{Mover, Quartet};
use super::table::COST_UNIT;
use super::{CHECKPOINTS, Patterns, Replica, Sampler};
use crate::math::random::Stream;
use crate::math::statistics::{log_sum_exp, variance};

/// The population is resampled once its log weights have this variance.
const RESAMPLING_VARIANCE: f64 = 0.2;
const TARGET_ACCEPTANCE: f32 = 0.42;
/// With this stride, a typical move is a quarter turn.
const LONGEST_STRIDE: f32 = 1.0;
const STAGES_PER_REFRESH: usize = 32;
/// About a millisecond, in moves of a quartet times patterns.
const WORK_PER_ADVANCE: usize = 500_000;

/// Weighted particles on the sphere that follow the Gibbs measure as it cools.
pub struct Population<'a> {
    sampler: &'a Sampler<'a>,
    mover: Mover<'a>,
    quartets: Vec<Quartet>,
    /// Where resampling copies to.
    spare: Vec<Quartet>,
    /// The mean of the weights estimates Z, for the table's costs.
    log_weights: Vec<f64>,
    log_zs: Vec<f64>,
    stage: usize,
    next_quartet: usize,
    stride: f32,
    accepted: u32,
}

impl<'a> Population<'a> {
    pub(super) fn new(sampler: &'a Sampler<'a>, patterns: &Patterns, stream: Stream) -> Self {
        let mut mover = Mover::new(&sampler.table, sampler.size, patterns, stream);
        let quartets: Vec<_> = (0..sampler.plan.particles / 4).map(|_| mover.scatter()).collect();
        Self {
            sampler,
            mover,
            spare: quartets.clone(),
            quartets,
            log_weights: vec![0.0; sampler.plan.particles],
            log_zs: Vec::new(),
            stage: 0,
            next_quartet: 0,
            stride: LONGEST_STRIDE,
            accepted: 0,
        }
    }

    /// Works for about a millisecond, and returns the share of the cooling that is done.
    pub fn advance(&mut self) -> f64 {
        let Sampler { plan, size, route, .. } = self.sampler;
        for _ in 0..=WORK_PER_ADVANCE / (plan.moves * (size.patterns + 16)) {
            let Some(&fraction) = route.fractions.get(self.stage) else { break };
            if self.next_quartet == 0 {
                self.reweight(fraction);
            }
            let quartet = &mut self.quartets[self.next_quartet];
            if self.stage % STAGES_PER_REFRESH == STAGES_PER_REFRESH - 1 {
                self.mover.refresh(quartet);
            }
            self.accepted += self.mover.sweep(quartet, plan.moves, fraction, self.stride);
            self.next_quartet += 1;
            if self.next_quartet == self.quartets.len() {
                self.end_stage(fraction);
            }
        }
        self.stage as f64 / route.fractions.len() as f64
    }

    /// The estimates of log Z at those of the [`CHECKPOINTS`] that have been passed.
    pub fn log_zs(&self) -> &[f64] {
        &self.log_zs
    }

    /// The estimate of log Z at the latest checkpoint, which in the end is β.
    pub fn log_z(&self) -> f64 {
        self.log_zs.last().copied().unwrap_or(0.0)
    }

    /// Draws from the Gibbs measure, once the cooling is done. They are related to one another, but
    /// independent of those of another population.
    pub fn replicas(&mut self, count: usize) -> Vec<Replica> {
        let (model, picks) = (self.sampler.model, self.pick(count));
        let replica = |particle: usize| {
            let coordinates = self.quartets[particle / 4].coordinates.iter();
            let direction = coordinates.map(|x| f64::from(x.as_array()[particle % 4]));
            Replica::new(model, direction.collect(), self.margins(particle).collect())
        };
        picks.into_iter().map(replica).collect()
    }

    fn cost(&self, particle: usize) -> f64 {
        COST_UNIT * self.quartets[particle / 4].costs[particle % 4] as f64
    }

    fn margins(&self, particle: usize) -> impl Iterator<Item = f64> {
        let fields = self.quartets[particle / 4].fields.iter();
        fields.map(move |field| self.mover.margin(field.as_array()[particle % 4]))
    }

    fn reweight(&mut self, fraction: f64) {
        let earlier = self.stage.checked_sub(1).map_or(0.0, |s| self.sampler.route.fractions[s]);
        for particle in 0..self.log_weights.len() {
            self.log_weights[particle] -= (fraction - earlier) * self.cost(particle);
        }
        if variance(&self.log_weights) > RESAMPLING_VARIANCE {
            for (child, parent) in self.pick(self.log_weights.len()).into_iter().enumerate() {
                self.spare[child / 4].adopt(child % 4, &self.quartets[parent / 4], parent % 4);
            }
            std::mem::swap(&mut self.quartets, &mut self.spare);
            let log_mean = log_mean_exp(&self.log_weights);
            self.log_weights.fill(log_mean);
        }
    }

    /// Systematic resampling: `count` particles in proportion to their weights.
    fn pick(&mut self, count: usize) -> Vec<usize> {
        let (total, offset) = (log_sum_exp(&self.log_weights), self.mover.stream.uniform());
        let (mut picks, mut reached) = (Vec::with_capacity(count), 0.0);
        for (particle, log_weight) in self.log_weights.iter().enumerate() {
            reached += count as f64 * libm::exp(log_weight - total);
            picks.resize(((reached + offset) as usize).min(count), particle);
        }
        picks.resize(count, picks.last().copied().unwrap_or(0));
        picks
    }

    fn end_stage(&mut self, fraction: f64) {
        let Sampler { plan, model, .. } = self.sampler;
        let acceptance = self.accepted as f32 / (plan.particles * plan.moves) as f32;
        let stride = self.stride * (1.0 + acceptance - TARGET_ACCEPTANCE);
        self.stride = stride.clamp(1e-5, LONGEST_STRIDE);
        (self.stage, self.next_quartet, self.accepted) = (self.stage + 1, 0, 0);
        if fraction < (self.log_zs.len() + 1) as f64 / CHECKPOINTS as f64 {
            return;
        }
        let mut corrected = self.log_weights.clone();
        for (particle, log_weight) in corrected.iter_mut().enumerate() {
            let reward: f64 = self.margins(particle).map(|x| model.potential().eval(x)).sum();
            *log_weight += fraction * (self.cost(particle) + model.beta() * reward);
        }
        self.log_zs.push(log_mean_exp(&corrected));
        if self.log_zs.len() == CHECKPOINTS {
            self.log_weights = corrected;
        }
    }
}

fn log_mean_exp(values: &[f64]) -> f64 {
    log_sum_exp(values) - libm::log(values.len() as f64)
}
