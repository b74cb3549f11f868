//! The slow preparations that the jobs share, cut into slices.

use std::cell::RefCell;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::glass::dynamics::{DeepMinimum, Stiffness, StiffnessSurvey};
use crate::glass::hamiltonian::{Hamiltonian, Kernel, Layout};
use crate::lab::{GiveWay, Job, Pace, Refusal};
use crate::math::random::Key;

/// Gives way without reporting progress.
pub type Breathe<'a> = &'a dyn Fn() -> GiveWay;

thread_local! {
    static LAST: RefCell<Option<(Hamiltonian, Rc<Kernel>)>> = const { RefCell::new(None) };
}

/// Roughly the seconds of one step of all the systems of a kernel.
pub fn step_seconds(hamiltonian: &Hamiltonian, layout: Layout) -> f64 {
    let (n, couplings) = (hamiltonian.n() as f64, hamiltonian.couplings() as f64);
    // With high degrees and few spins, the monomials are nearly as many as the couplings.
    let degree = hamiltonian.degrees().last().map_or(0.0, |&degree| degree as f64);
    let per_coupling = 9e-11 * (1.0 + 0.02 * (degree / n) * (degree / n)).min(30.0);
    4e-8 * n + per_coupling * couplings * layout.slots() as f64
}

/// The steps to take between two pauses.
pub fn steps_per_slice(hamiltonian: &Hamiltonian, layout: Layout) -> usize {
    1 + (0.002 / step_seconds(hamiltonian, layout)) as usize
}

/// Roughly the bytes of a kernel.
pub fn memory(hamiltonian: &Hamiltonian) -> f64 {
    4.4 * hamiltonian.couplings() as f64
}

/// Draws the couplings into a slot.
pub async fn load(kernel: &mut Kernel, slot: usize, of: &Hamiltonian, breathe: Breathe<'_>) {
    let mut monomials = of.monomials();
    while !kernel.load(slot, &mut monomials, 10_000) {
        breathe().await;
    }
}

/// Drops the kernel that this worker keeps for its next job.
pub fn forget() {
    LAST.take();
}

/// An empty kernel. The one kept by [`single`] goes first, so that a worker never holds both.
pub fn empty(hamiltonian: &Hamiltonian, layout: Layout) -> Kernel {
    forget();
    hamiltonian.empty_kernel(layout)
}

/// The kernel of one Hamiltonian, which this worker keeps for its next job.
pub async fn single(hamiltonian: &Hamiltonian, breathe: Breathe<'_>) -> Rc<Kernel> {
    if let Some((_, kernel)) = LAST.with_borrow(Clone::clone).filter(|last| last.0 == *hamiltonian)
    {
        return kernel;
    }
    let mut kernel = empty(hamiltonian, Layout::Single);
    load(&mut kernel, 0, hamiltonian, breathe).await;
    let kernel = Rc::new(kernel);
    LAST.set(Some((hamiltonian.clone(), kernel.clone())));
    kernel
}

/// The deepest of ten minima of a sample, whose kernel has the single layout.
pub async fn deep_minimum(
    kernel: &Kernel,
    stiffness: Stiffness,
    (seed, sample): (u64, u64),
    breathe: Breathe<'_>,
) -> Vec<f64> {
    let mut search = DeepMinimum::new(kernel, stiffness, Key::new(seed, "descents").with(sample));
    while !search.advance(kernel) {
        breathe().await;
    }
    search.point
}

/// Measures the stiffness of a typed Hamiltonian.
#[derive(Serialize, Deserialize)]
pub struct Survey(pub Hamiltonian);

impl Job for Survey {
    const NAME: &'static str = "stiffness";
    type Output = Stiffness;

    async fn run(self, pace: Pace<Stiffness>) -> Result<Stiffness, Refusal> {
        let kernel = single(&self.0, &|| pace.tick(0.0)).await;
        let mut survey = StiffnessSurvey::new(&kernel);
        while !survey.advance(&kernel) {
            pace.tick(0.5).await;
        }
        Ok(survey.stiffness)
    }

    fn seconds(&self) -> f64 {
        6000.0 * step_seconds(&self.0, Layout::Single)
    }

    fn memory(&self) -> f64 {
        memory(&self.0)
    }
}
