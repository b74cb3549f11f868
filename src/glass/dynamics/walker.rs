//! One trajectory.

use wide::f32x4;

use super::noise::Noise;
use super::step::{Step, force_and_noise};
use crate::glass::hamiltonian::lanes::{dot, occupied, pack, scalars, totals, zeros};
use crate::glass::hamiltonian::{Kernel, Workspace};
use crate::math::random::Stream;

/// A point on the sphere of radius √N, in single precision.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    n: usize,
    lanes: Vec<f32x4>,
}

impl Point {
    /// The point with these coordinates, whose squares must sum to their number.
    pub fn new(coordinates: &[f64]) -> Self {
        Self { n: coordinates.len(), lanes: pack(coordinates) }
    }

    /// The N coordinates.
    pub fn coordinates(&self) -> Vec<f64> {
        scalars(&self.lanes)[..self.n].iter().map(|&x| f64::from(x)).collect()
    }

    /// The overlap R = σ·τ/N.
    #[inline]
    pub fn overlap(&self, other: &Self) -> f64 {
        f64::from(dot(&self.lanes, &other.lanes)) / self.n as f64
    }
}

/// A point that moves by the Euler scheme of the paper's Appendix D: drift and noise are projected
/// onto the tangent space, and the result is scaled back to the sphere.
///
/// A walker must always be given the kernel that it was made for.
#[derive(Clone)]
pub struct Walker {
    /// Where the walker is.
    pub position: Point,
    noise: Noise,
    workspace: Workspace,
    displacement: Vec<f32x4>,
}

impl Walker {
    /// A walker at `position`, with noise from `stream`.
    pub fn at(kernel: &Kernel, position: Point, mut stream: Stream) -> Self {
        assert!(position.n == kernel.n(), "a point needs one coordinate per spin");
        Self {
            noise: Noise::new(&mut stream, position.lanes.len()),
            workspace: kernel.workspace(),
            displacement: zeros(position.n),
            position,
        }
    }

    /// A walker at a uniform point.
    pub fn uniform(kernel: &Kernel, mut stream: Stream) -> Self {
        Self::at(kernel, Point::new(&stream.on_sphere(kernel.n())), stream)
    }

    /// H/N here.
    pub fn energy(&mut self, kernel: &Kernel) -> f64 {
        kernel.evaluate(&self.position.lanes, &mut self.workspace) / self.position.n as f64
    }

    /// Takes `count` steps, and returns the mean of H/N over the points that they leave.
    pub fn advance(&mut self, kernel: &Kernel, step: Step, count: usize) -> f64 {
        let mut sum = 0.0;
        self.advance_while(kernel, step, count, &mut |energy, _| {
            sum += energy;
            true
        });
        sum / count as f64
    }

    /// Takes up to `count` steps. After each, `watch` gets H/N at the point left and the point
    /// reached, and says whether to go on.
    pub fn advance_while(
        &mut self,
        kernel: &Kernel,
        step: Step,
        count: usize,
        watch: &mut dyn FnMut(f64, &Point) -> bool,
    ) {
        let (force, noise) = force_and_noise(step.beta);
        let drift = f32x4::splat((-force * step.dt * kernel.gradient_unit()) as f32);
        let spread = f32x4::splat((2.0 * noise * step.dt).sqrt() as f32);
        let per_spin = 1.0 / self.position.n as f64;
        for _ in 0..count {
            let energy = kernel.evaluate(&self.position.lanes, &mut self.workspace);
            self.displace(drift, spread);
            if !watch(energy * per_spin, &self.position) {
                return;
            }
        }
    }

    /// Moves by the tangent part of `drift` × gradient + `spread` × noise, and back to the sphere.
    #[inline(always)]
    fn displace(&mut self, drift: f32x4, spread: f32x4) {
        let Point { n, lanes } = &mut self.position;
        let groups = lanes.len();
        let (noise, gradient) = (&self.noise.draw()[..groups], &self.workspace.gradient[..groups]);
        let displacement = &mut self.displacement[..groups];
        let mut sums = [f32x4::ZERO; 4];
        for group in 0..groups {
            let spread = if group + 1 == groups { spread * occupied(*n) } else { spread };
            let (x, moved) = (lanes[group], gradient[group] * drift + noise[group] * spread);
            displacement[group] = moved;
            sums[0] += x * x;
            sums[1] += x * moved;
            sums[2] += moved * moved;
        }
        let [square, along, moved_square, _] = totals(sums).to_array();
        let radial = along / square;
        let rescale = (*n as f32 / (square + (moved_square - along * radial))).sqrt();
        let (radial, rescale) = (f32x4::splat(radial), f32x4::splat(rescale));
        for (x, &moved) in lanes.iter_mut().zip(&*displacement) {
            *x = (*x + (moved - *x * radial)) * rescale;
        }
    }
}
