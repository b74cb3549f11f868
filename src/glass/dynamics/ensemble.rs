//! The Euler scheme, for all the systems of a kernel at once.

use wide::f32x4;

use super::noise::Noise;
use super::step::{Step, force_and_noise};
use crate::glass::hamiltonian::{Kernel, Layout, Workspace};
use crate::math::lanes::{occupied, splat};
use crate::math::random::Stream;

/// Where all the systems of an [`Ensemble`] were at some time.
#[derive(Clone)]
pub struct Snapshot(Vec<f32x4>);

/// A point for each slot of a kernel, moved as in the paper's Appendix D: drift and noise are
/// projected onto the tangent space, and the result is scaled back to the sphere.
///
/// No trajectory depends on its slot or on its neighbours, and one can be replaced while the others
/// go on. An ensemble must always be given the kernel that it was made for. Arrays of four hold one
/// number per slot, and the rest of such an array means nothing.
#[derive(Clone)]
pub struct Ensemble {
    position: Snapshot,
    start: Snapshot,
    /// What multiplies the gradient and the noise in each lane.
    drift: f32x4,
    spread: f32x4,
    noise: Noise,
    workspace: Workspace,
    displacement: Vec<f32x4>,
    energy_sums: [f64; 4],
    steps_summed: f64,
}

impl Ensemble {
    /// An ensemble whose points all rest until they are placed.
    pub fn new(kernel: &Kernel) -> Self {
        let mut position = kernel.vector();
        for slot in 0..kernel.layout().slots() {
            kernel.write(&mut position, slot, &vec![1.0; kernel.n()]);
        }
        Self {
            noise: Noise::new(position.len()),
            start: Snapshot(position.clone()),
            position: Snapshot(position),
            drift: f32x4::ZERO,
            spread: f32x4::ZERO,
            workspace: kernel.workspace(),
            displacement: kernel.vector(),
            energy_sums: [0.0; 4],
            steps_summed: 0.0,
        }
    }

    /// Starts a trajectory at a point of the sphere, with noise from `stream`.
    pub fn place(&mut self, kernel: &Kernel, slot: usize, point: &[f64], mut stream: Stream) {
        kernel.write(&mut self.position.0, slot, point);
        kernel.write(&mut self.start.0, slot, point);
        for lane in (slot..4).step_by(kernel.layout().slots()) {
            self.noise.seed(lane, &mut stream);
        }
    }

    /// Sets the temperature and the length of a slot's steps.
    pub fn set_step(&mut self, kernel: &Kernel, slot: usize, step: Step) {
        let (force, noise) = force_and_noise(step.beta);
        for lane in (slot..4).step_by(kernel.layout().slots()) {
            self.drift.as_mut_array()[lane] = (-force * step.dt * kernel.gradient_unit()) as f32;
            self.spread.as_mut_array()[lane] = (2.0 * noise * step.dt).sqrt() as f32;
        }
    }

    /// Takes `count` steps.
    pub fn advance(&mut self, kernel: &Kernel, count: usize) {
        for _ in 0..count {
            self.step(kernel);
        }
    }

    /// Steps until some slot's overlap with its start is below its floor, but at most `count`
    /// times. Returns the number of steps, and the overlaps.
    pub fn advance_above(
        &mut self,
        kernel: &Kernel,
        floors: [f32; 4],
        count: usize,
    ) -> (usize, [f32; 4]) {
        let (mut taken, mut overlaps) = (0, f32x4::ONE);
        let floors = match kernel.layout() {
            Layout::Single => splat(floors[0]),
            Layout::Replicas => f32x4::from_array(floors),
        };
        while taken < count && !overlaps.simd_lt(floors).any() {
            self.step(kernel);
            overlaps = f32x4::from_array(self.overlaps(kernel, &self.start));
            taken += 1;
        }
        (taken, overlaps.to_array())
    }

    /// H/N here.
    pub fn energies(&mut self, kernel: &Kernel) -> [f64; 4] {
        let reduced = kernel.evaluate(&self.position.0, &mut self.workspace).to_array();
        reduced.map(|reduced| kernel.energy(reduced.into()) / kernel.n() as f64)
    }

    /// The sum of H/N over every point that a step has left.
    pub fn energy_totals(&self, kernel: &Kernel) -> [f64; 4] {
        let per_spin = self.steps_summed / kernel.n() as f64;
        self.energy_sums.map(|sum| kernel.energy(sum / self.steps_summed.max(1.0)) * per_spin)
    }

    /// Where the systems are.
    pub fn snapshot(&self) -> Snapshot {
        self.position.clone()
    }

    /// One system's coordinates.
    pub fn coordinates(&self, kernel: &Kernel, slot: usize) -> Vec<f64> {
        kernel.read(&self.position.0, slot, 1.0)
    }

    /// Each system's overlap σ·τ/N with its earlier self, (38).
    #[inline(always)]
    pub fn overlaps(&self, kernel: &Kernel, earlier: &Snapshot) -> [f32; 4] {
        let mut sum = f32x4::ZERO;
        for (&now, &then) in self.position.0.iter().zip(&earlier.0) {
            sum += now * then;
        }
        (kernel.layout().reduce(sum) / splat(kernel.n() as f32)).to_array()
    }

    #[inline(never)]
    fn step(&mut self, kernel: &Kernel) {
        let [a, b, c, d] = kernel.evaluate(&self.position.0, &mut self.workspace).to_array();
        let [w, x, y, z] = self.energy_sums;
        self.energy_sums = [w + a as f64, x + b as f64, y + c as f64, z + d as f64];
        self.steps_summed += 1.0;

        let (layout, position) = (kernel.layout(), self.position.0.as_mut_slice());
        let groups = position.len();
        let (noise, gradient) = (&self.noise.draw()[..groups], &self.workspace.gradient[..groups]);
        let displacement = &mut self.displacement[..groups];
        let last_spread = self.spread * occupied(kernel.n() * layout.slots());
        let (mut square, mut along, mut length) = (f32x4::ZERO, f32x4::ZERO, f32x4::ZERO);
        for group in 0..groups {
            let spread = if group + 1 == groups { last_spread } else { self.spread };
            let (x, shift) =
                (position[group], gradient[group] * self.drift + noise[group] * spread);
            displacement[group] = shift;
            square += x * x;
            along += x * shift;
            length += shift * shift;
        }
        let (square, along) = (layout.reduce(square), layout.reduce(along));
        let radial = along / square;
        let new_square = square + (layout.reduce(length) - along * radial);
        let rescale = (splat(kernel.n() as f32) / new_square).sqrt();
        for (x, &shift) in position.iter_mut().zip(&*displacement) {
            *x = (*x + (shift - *x * radial)) * rescale;
        }
    }
}
