//! The samples of one size, cooled with more and more effort until their bias is small.

use serde::{Deserialize, Serialize};

use super::bundles;
use crate::lab::{Job, Pace, Refusal, Run};
use crate::labs::variational::problem::Problem;
use crate::math::random::Key;
use crate::perceptron::sampler::{
    CHECKPOINTS, Observations, Patterns, Plan, Readings, Sampler, Size, Summary,
};

pub const MOST_EFFORT: f64 = 65_536.0;
const FIRST_EFFORT: f64 = 4.0;
/// `auto` tries no effort that is expected to take longer than this on one core. The expectation
/// is a count of moves, so the choice is the same on every machine.
const MOST_SECONDS: f64 = 120.0;
/// A single sample is cooled this often, so that the scatter gives its error.
const REPEATS: usize = 16;
const REPLICAS: usize = 12;

/// Cools two populations for each of some consecutive samples.
#[derive(Clone, Serialize, Deserialize)]
pub struct Anneal {
    /// Its α is 0, since `size` counts the patterns.
    problem: Problem,
    size: Size,
    seed: u64,
    effort: f64,
    /// Whether every one of them has the patterns of sample 0.
    repeats: bool,
    first: u32,
    count: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    pub readings: Readings,
    pub observations: Observations,
    pub hidden_reward: Option<f64>,
    pub is_continuous: bool,
}

impl Job for Anneal {
    const NAME: &'static str = "sampling.anneal";
    type Output = Findings;

    async fn run(self, pace: Pace<Findings>) -> Result<Findings, Refusal> {
        let (model, size) = (self.problem.model()?, self.size);
        let sampler = Sampler::new(&model, size, self.effort);
        let (mut readings, mut observations) = (Readings::default(), sampler.observations());
        let key = Key::new(self.seed, "cooling").with(size.n as u64).with(size.patterns as u64);
        for done in 0..self.count {
            let sample = u64::from(self.first + done);
            let patterns = Patterns::draw(size, self.seed, if self.repeats { 0 } else { sample });
            let mut ends = Vec::new();
            for twin in 0..2 {
                let key = key.with(self.effort.to_bits()).with(sample).with(twin);
                let (mut population, mut share) =
                    (sampler.population(&patterns, key.stream()), 0.0);
                while share < 1.0 {
                    share = population.advance();
                    let samples = f64::from(done) + 0.5 * (twin as f64 + share);
                    pace.tick(samples / f64::from(self.count)).await;
                }
                ends.push((population.log_zs().to_vec(), population.replicas(REPLICAS)));
            }
            readings.record(&ends[0].0, &ends[1].0);
            observations.record(&ends[0].1, &ends[1].1);
        }
        let (hidden_reward, is_continuous) =
            (sampler.hidden_reward(), model.potential().is_continuous());
        Ok(Findings { readings, observations, hidden_reward, is_continuous })
    }

    fn seconds(&self) -> f64 {
        let (plan, patterns) = (Plan::new(self.size, self.effort), self.size.patterns as f64);
        let moving = plan.total_moves() * (6.0 + 0.45 * patterns);
        let reading = 40.0 * patterns * (CHECKPOINTS * plan.particles + 2 * REPLICAS) as f64;
        2e-9 * (moving + reading) * f64::from(self.count)
    }

    fn memory(&self) -> f64 {
        let (Size { n, patterns }, plan) = (self.size, Plan::new(self.size, self.effort));
        (12 * n * patterns + 8 * plan.particles * (n + patterns)) as f64
    }
}

/// What a link asks for, at any size.
pub struct Ensemble {
    pub problem: Problem,
    pub seed: u64,
    pub samples: usize,
    /// `None` for `auto`.
    pub effort: Option<f64>,
}

/// The best that is known of one size.
pub struct Measurement {
    pub size: Size,
    pub found: Findings,
    pub effort: f64,
    /// Whether no more effort is coming.
    pub is_final: bool,
    /// The readings at a quarter of the effort, and so on, lowest first.
    pub rougher: Vec<Readings>,
}

impl Ensemble {
    /// `None` until some samples have finished.
    pub fn measure(&self, run: &mut Run, size: Size) -> Option<Measurement> {
        let count = if self.samples == 1 { REPEATS } else { self.samples };
        let mut job = Anneal {
            problem: Problem { alpha: 0.0, ..self.problem.clone() },
            size,
            seed: self.seed,
            effort: 0.25 * self.effort.unwrap_or(FIRST_EFFORT),
            repeats: self.samples == 1,
            first: 0,
            count: count as u32,
        };
        let (found, effort) = (job.gather(run), job.effort);
        let mut best = Measurement { size, found, effort, is_final: false, rougher: Vec::new() };
        while !best.is_final {
            job.effort *= 4.0;
            let found = job.gather(run);
            if found.readings.count().min(best.found.readings.count()) < count {
                break;
            }
            best.rougher.push(std::mem::replace(&mut best.found, found).readings);
            best.effort = job.effort;
            let affordable = 4.0 * job.seconds() <= MOST_SECONDS && job.effort < MOST_EFFORT;
            best.is_final = self.effort.is_some() || !affordable || best.is_converged();
        }
        (best.found.readings.count() > 1).then_some(best)
    }
}

impl Anneal {
    /// The findings so far of all its samples, which are split into jobs.
    fn gather(&self, run: &mut Run) -> Findings {
        let parts = bundles(self.count as usize, self.seconds() / f64::from(self.count));
        let jobs: Vec<Self> =
            parts.into_iter().map(|(first, count)| Self { first, count, ..self.clone() }).collect();
        let mut all = Findings::default();
        for found in run.get_each(&jobs).into_iter().flatten() {
            all.readings.merge(&found.readings);
            all.observations.merge(&found.observations);
            (all.hidden_reward, all.is_continuous) = (found.hidden_reward, found.is_continuous);
        }
        all
    }
}

impl Measurement {
    /// The statistics of log Z at a checkpoint.
    pub fn summary_at(&self, checkpoint: usize) -> Summary {
        self.found.readings.summary(self.rougher.last().unwrap_or(&Readings::default()), checkpoint)
    }

    /// The statistics of log Z at β.
    pub fn summary(&self) -> Summary {
        self.summary_at(CHECKPOINTS - 1)
    }

    /// The efforts tried, lowest first.
    pub fn efforts(&self) -> impl Iterator<Item = f64> {
        (0..=self.rougher.len()).rev().map(|steps| self.effort / f64::from(1 << (2 * steps)))
    }

    /// The Metropolis moves of all populations.
    pub fn moves(&self) -> f64 {
        let each: f64 =
            self.efforts().map(|effort| Plan::new(self.size, effort).total_moves()).sum();
        2.0 * each * self.found.readings.count() as f64
    }

    fn is_converged(&self) -> bool {
        self.found.hidden_reward.is_none() && self.summary().is_converged()
    }

    /// Whether it has ended with a bias that its error does not cover.
    pub fn is_doubtful(&self) -> bool {
        self.is_final && !self.is_converged()
    }
}
