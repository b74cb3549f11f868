//! The job that simulates trajectories and records their energy and overlaps.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::kernels::{self, Breathe};
use super::schedule::{Agenda, Schedule};
use crate::glass::dynamics::{Ensemble, Step, Stiffness};
use crate::glass::hamiltonian::{Hamiltonian, Kernel, Layout};
use crate::lab::{Job, Pace, Refusal};
use crate::math::random::Key;

/// The most trajectories of one run.
pub const MAX_TRAJECTORIES: usize = 5000;

/// The series of a [`Trace`]: H/N in the window around each row.
pub const ENERGY: usize = 0;
/// H/N before the last quarter, then in each of its parts.
pub const LATE: usize = 1;
/// From here on, the overlaps after each wait.
pub const OVERLAP: usize = 2;

/// What one trajectory has recorded so far.
pub type Trace = Vec<Vec<f64>>;

/// As many trajectories as the layout has slots, or fewer.
#[derive(Clone, Serialize, Deserialize)]
pub struct Trajectories {
    pub hamiltonian: Hamiltonian,
    pub seed: u64,
    pub step: Step,
    pub schedule: Schedule,
    /// The stiffness for the descents to a deep minimum, if that is the start.
    pub descent: Option<Stiffness>,
    pub layout: Layout,
    /// The sample and the history of each.
    pub members: Vec<(u64, u64)>,
}

impl Trajectories {
    /// A job without members, from uniform starts.
    pub fn plan(hamiltonian: Hamiltonian, seed: u64, step: Step, schedule: Schedule) -> Self {
        let (descent, layout, members) = (None, Layout::Single, Vec::new());
        Self { hamiltonian, seed, step, schedule, descent, layout, members }
    }

    /// The jobs of every history of every sample, in that order.
    pub fn divide(&self, samples: usize, histories: usize) -> Vec<Self> {
        let layout = self.hamiltonian.layout_for(samples * histories);
        let member = |k: usize| ((k / histories) as u64, (k % histories) as u64);
        let members: Vec<_> = (0..samples * histories).map(member).collect();
        let job = |members: &[_]| Self { layout, members: members.to_vec(), ..self.clone() };
        members.chunks(layout.slots()).map(job).collect()
    }

    async fn prepare(&self, breathe: Breathe<'_>) -> (Rc<Kernel>, Ensemble) {
        let of_slot = |slot: usize| self.hamiltonian.with_sample(self.members[slot].0);
        let kernel = if self.layout == Layout::Single {
            kernels::single(&of_slot(0), breathe).await
        } else {
            let mut kernel = kernels::empty(&self.hamiltonian, self.layout);
            for slot in 0..self.members.len() {
                kernels::load(&mut kernel, slot, &of_slot(slot), breathe).await;
            }
            Rc::new(kernel)
        };
        let mut ensemble = Ensemble::new(&kernel);
        for (slot, &(sample, history)) in self.members.iter().enumerate() {
            let mut stream = Key::new(self.seed, "history").with(sample).with(history).stream();
            let mut start = stream.on_sphere(kernel.n());
            if let Some(stiffness) = self.descent {
                let alone = kernels::single(&of_slot(slot), breathe).await;
                start =
                    kernels::deep_minimum(&alone, stiffness, (self.seed, sample), breathe).await;
            }
            ensemble.place(&kernel, slot, &start, stream);
            ensemble.set_step(&kernel, slot, self.step);
        }
        (kernel, ensemble)
    }
}

impl Job for Trajectories {
    const NAME: &'static str = "trajectories";
    type Output = Vec<Trace>;

    async fn run(self, pace: Pace<Vec<Trace>>) -> Result<Vec<Trace>, Refusal> {
        let (kernel, mut ensemble) = self.prepare(&|| pace.tick(0.0)).await;
        let schedule = &self.schedule;
        let slice = kernels::steps_per_slice(&self.hamiltonian, self.layout);
        let mut agenda = Agenda::new(vec![schedule.window_ends(), schedule.late_ends()], schedule);
        let mut traces = vec![vec![Vec::new(); OVERLAP + schedule.waits.len()]; self.members.len()];
        let mut snapshots = vec![None; schedule.waits.len()];
        // For each energy series, the step and the running totals at its last entry.
        let mut marks = [(0, [0.0; 4]); OVERLAP];
        let mut now = 0;
        while let Some((due, series)) = agenda.pop() {
            while now < due {
                let count = slice.min(due - now);
                ensemble.advance(&kernel, count);
                now += count;
                pace.show(now as f64 / schedule.steps as f64, || traces.clone()).await;
            }
            let readings = match series.checked_sub(OVERLAP) {
                Some(wait) => {
                    let earlier = snapshots[wait].get_or_insert_with(|| ensemble.snapshot());
                    ensemble.overlaps(&kernel, earlier).map(f64::from)
                }
                None => {
                    let totals = ensemble.energy_totals(&kernel);
                    let (then, before) = std::mem::replace(&mut marks[series], (now, totals));
                    if then == now {
                        ensemble.energies(&kernel)
                    } else {
                        std::array::from_fn(|k| (totals[k] - before[k]) / (now - then) as f64)
                    }
                }
            };
            for (trace, reading) in traces.iter_mut().zip(readings) {
                trace[series].push(reading);
            }
        }
        Ok(traces)
    }

    fn seconds(&self) -> f64 {
        let descents = if self.descent.is_some() { 5000.0 } else { 0.0 };
        let steps = self.schedule.steps as f64 + descents + 500.0;
        steps * kernels::step_seconds(&self.hamiltonian, self.layout)
    }

    fn memory(&self) -> f64 {
        kernels::memory(&self.hamiltonian)
    }
}
