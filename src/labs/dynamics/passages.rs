//! The jobs of the `escape` lab.

use serde::{Deserialize, Serialize};

use super::kernels::{self, Breathe};
use crate::glass::dynamics::{Arrhenius, Ensemble, PassageTimes, Step, Stiffness};
use crate::glass::hamiltonian::{Hamiltonian, Kernel, Layout};
use crate::lab::{Job, Pace, Refusal};
use crate::math::random::Key;
use crate::math::statistics::order;

/// The overlaps with the start that mark an escape, and an arrival near the antipode.
pub const LEVELS: [f32; 2] = [0.3, -0.5];

/// No overlap falls below this.
const NO_FLOOR: f32 = -2.0;

const RESAMPLES: usize = 1000;

/// The runs from the deep minimum of a few samples, at every temperature.
#[derive(Clone, Serialize, Deserialize)]
pub struct Passages {
    pub hamiltonian: Hamiltonian,
    pub seed: u64,
    pub stiffness: Stiffness,
    pub temperatures: Vec<Step>,
    pub horizon: usize,
    /// How many of the [`LEVELS`] a run waits for.
    pub levels: usize,
    pub first_sample: usize,
    pub samples: usize,
}

/// A run in a slot.
#[derive(Clone, Copy)]
struct Attempt {
    /// Its place in the job's output.
    run: usize,
    level: usize,
    steps: usize,
}

/// The slots of a kernel, each taking the next run when its own has ended.
struct Slots {
    kernel: Kernel,
    ensemble: Ensemble,
    attempts: [Option<Attempt>; 4],
    loaded: [Option<usize>; 4],
    /// The latest sample and its deep minimum.
    well: Option<(usize, Vec<f64>)>,
}

impl Passages {
    fn layout(&self) -> Layout {
        self.hamiltonian.layout_for(usize::MAX)
    }

    /// Cuts the job into bundles of samples, each with enough runs to keep its slots busy.
    pub fn divide(&self) -> Vec<Self> {
        let runs: usize = match self.layout() {
            Layout::Single => 1,
            Layout::Replicas if self.samples < 200 => 20,
            Layout::Replicas => 80,
        };
        let size = runs.div_ceil(self.temperatures.len());
        let bundle = |first_sample| Self {
            first_sample,
            samples: size.min(self.samples - first_sample),
            ..self.clone()
        };
        (0..self.samples).step_by(size).map(bundle).collect()
    }

    async fn begin(&self, slots: &mut Slots, slot: usize, run: usize, breathe: Breathe<'_>) {
        let sample = self.first_sample + run / self.temperatures.len();
        let hamiltonian = self.hamiltonian.with_sample(sample as u64);
        if slots.loaded[slot].replace(sample) != Some(sample) {
            kernels::load(&mut slots.kernel, slot, &hamiltonian, breathe).await;
        }
        let well = match slots.well.take().filter(|well| well.0 == sample) {
            Some((_, well)) => well,
            None => {
                let alone = (self.layout() != Layout::Single).then(|| hamiltonian.kernel());
                let (kernel, name) = (alone.as_ref().unwrap_or(&slots.kernel), sample as u64);
                kernels::deep_minimum(kernel, self.stiffness, (self.seed, name), breathe).await
            }
        };
        let step = self.temperatures[run % self.temperatures.len()];
        let key = Key::new(self.seed, "escape").with(self.hamiltonian.n() as u64);
        let key = key.with(sample as u64).with(step.beta.to_bits());
        slots.ensemble.place(&slots.kernel, slot, &well, key.stream());
        slots.ensemble.set_step(&slots.kernel, slot, step);
        slots.attempts[slot] = Some(Attempt { run, level: 0, steps: 0 });
        slots.well = Some((sample, well));
    }

    /// Moves all slots by up to `slice` steps, and notes their passages.
    fn advance(&self, slots: &mut Slots, slice: usize, passages: &mut [[f64; 2]]) {
        let floors = slots.attempts.map(|attempt| attempt.map_or(NO_FLOOR, |it| LEVELS[it.level]));
        let left = slots.attempts.iter().flatten().map(|attempt| self.horizon - attempt.steps);
        let count = left.fold(slice, usize::min);
        let (taken, overlaps) = slots.ensemble.advance_above(&slots.kernel, floors, count);
        for (slot, overlap) in slots.attempts.iter_mut().zip(overlaps) {
            let Some(attempt) = slot else { continue };
            attempt.steps += taken;
            while attempt.level < self.levels && overlap < LEVELS[attempt.level] {
                passages[attempt.run][attempt.level] = attempt.steps as f64;
                attempt.level += 1;
            }
            if attempt.level == self.levels || attempt.steps == self.horizon {
                *slot = None;
            }
        }
    }
}

impl Job for Passages {
    const NAME: &'static str = "passages";
    /// By sample and then by temperature, the steps to each level; infinite if it was not reached.
    type Output = Vec<[f64; 2]>;

    async fn run(self, pace: Pace<Self::Output>) -> Result<Self::Output, Refusal> {
        let (layout, count) = (self.layout(), self.temperatures.len());
        let kernel = kernels::empty(&self.hamiltonian, layout);
        let ensemble = Ensemble::new(&kernel);
        let mut slots =
            Slots { kernel, ensemble, attempts: [None; 4], loaded: [None; 4], well: None };
        let slice = kernels::steps_per_slice(&self.hamiltonian, layout);
        // The coldest run of a sample is the longest, so it starts first.
        let coldest_first = order(&self.temperatures.iter().map(|it| -it.beta).collect::<Vec<_>>());
        let runs = self.samples * count;
        let mut passages = vec![[f64::INFINITY; 2]; runs];
        let mut begun = 0;
        loop {
            let busy = slots.attempts.iter().flatten();
            let pending: f64 = busy.map(|it| 1.0 - it.steps as f64 / self.horizon as f64).sum();
            let fraction = (begun as f64 - pending) / runs as f64;
            let breathe = || pace.tick(fraction);
            for slot in 0..layout.slots() {
                if slots.attempts[slot].is_none() && begun < runs {
                    let run = begun / count * count + coldest_first[begun % count];
                    self.begin(&mut slots, slot, run, &breathe).await;
                    begun += 1;
                }
            }
            if slots.attempts.iter().all(Option::is_none) {
                return Ok(passages);
            }
            self.advance(&mut slots, slice, &mut passages);
            breathe().await;
        }
    }

    fn seconds(&self) -> f64 {
        let (layout, n) = (self.layout(), self.hamiltonian.n() as f64);
        // A rough Arrhenius law, with the heavy tail of the deepest wells.
        let expected = |step: &Step| {
            let time = self.levels as f64 * libm::exp(step.beta * (1.0 + 0.12 * n));
            (time / step.dt).min(self.horizon as f64)
        };
        let steps = self.temperatures.iter().map(expected).sum::<f64>() / layout.slots() as f64;
        self.samples as f64 * (2000.0 + steps) * kernels::step_seconds(&self.hamiltonian, layout)
    }

    fn memory(&self) -> f64 {
        kernels::memory(&self.hamiltonian)
    }
}

/// The 95% interval of an Arrhenius slope.
#[derive(Serialize, Deserialize)]
pub struct Bootstrap {
    pub betas: Vec<f64>,
    /// By temperature and then by sample.
    pub times: Vec<Vec<f64>>,
    pub horizon: f64,
    pub seed: u64,
}

impl Job for Bootstrap {
    const NAME: &'static str = "bootstrap";
    type Output = (f64, f64);

    async fn run(self, pace: Pace<(f64, f64)>) -> Result<(f64, f64), Refusal> {
        let times: Vec<_> = self.times.iter().map(|times| PassageTimes::new(times)).collect();
        let mut stream = Key::new(self.seed, "bootstrap").stream();
        let mut slopes = Vec::new();
        for resample in 0..RESAMPLES {
            slopes.extend(Arrhenius::resampled_slope(
                &self.betas,
                &times,
                self.horizon,
                &mut stream,
            ));
            pace.tick(resample as f64 / RESAMPLES as f64).await;
        }
        Ok(Arrhenius::interval(slopes))
    }
}
