//! One step of the recursion: the Gaussian average of e^a, and means under the law that it tilts.
//!
//! The exponent a can span thousands of units, so outputs are computed in short runs, each with its
//! own scale and slope taken out. No small value is lost beside a large one, as it is with an FFT.

mod narrow;
mod wide_gaussian;

use wide::f64x2;

pub use narrow::Narrow;
pub use wide_gaussian::Wide;

/// The points k·`step` for k from −`half` to `half`.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub step: f64,
    pub half: usize,
}

impl Grid {
    pub fn len(self) -> usize {
        2 * self.half + 1
    }

    pub fn point(self, index: usize) -> f64 {
        (index as f64 - self.half as f64) * self.step
    }

    pub fn points(self) -> Vec<f64> {
        (0..self.len()).map(|index| self.point(index)).collect()
    }
}

/// The kernel from each output x to the inputs y: a Gaussian around x, times e^a(y).
pub trait Kernel {
    /// At each output, the kernel's sum and its sum against `payload`, both up to one scale.
    fn sums(&self, payload: &[f64]) -> (Vec<f64>, Vec<f64>);

    /// The logarithm of that scale at each output.
    fn log_scales(&self) -> &[f64];

    /// The transpose: at each input, the sum over outputs of the kernel times `factors`.
    fn spread(&self, factors: &[f64]) -> Vec<f64>;
}

const ZEROS: (f64x2, f64x2, f64x2, f64x2) = (f64x2::ZERO, f64x2::ZERO, f64x2::ZERO, f64x2::ZERO);

/// `value` in both lanes. Optimised for size, `f64x2::splat` is a loop through memory.
#[inline(always)]
fn lanes(value: f64) -> f64x2 {
    f64x2::from_array([value, value])
}

/// e^x in both lanes, to rounding for |x| ≤ 700 and level beyond.
#[inline(always)]
fn exp(x: f64x2) -> f64x2 {
    /// Adding this rounds to a whole number, and leaves it, biased, in the lowest bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0 + 1023.0;
    const LN_2_HIGH: f64 = 6.931_471_803_691_238e-1;
    const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
    let x = x.fast_max(lanes(-700.0)).fast_min(lanes(700.0));
    let shifted = x * lanes(std::f64::consts::LOG2_E) + lanes(ROUNDER);
    let twos = shifted - lanes(ROUNDER);
    let r = x - twos * lanes(LN_2_HIGH) - twos * lanes(LN_2_LOW);
    // The (6, 6) Padé approximant is (even + odd)/(even − odd).
    let r2 = r * r;
    let even = ((r2 + lanes(840.0)) * r2 + lanes(75_600.0)) * r2 + lanes(665_280.0);
    let odd = ((r2 * lanes(42.0) + lanes(10_080.0)) * r2 + lanes(332_640.0)) * r;
    (even + odd) / (even - odd) * f64x2::from_bits(shifted.to_bits() << 52)
}

/// The two values from `index` on.
#[inline(always)]
fn pair(values: &[f64], index: usize) -> f64x2 {
    let two = &values[index..index + 2];
    f64x2::from_array([two[0], two[1]])
}
