//! Gaussian noise, eight numbers at a time.
//!
//! At small N a scalar generator would cost as much as the gradient. This one is Box–Muller over
//! four xoshiro128+ generators.

use std::f32::consts::FRAC_PI_4;

use wide::bytemuck::cast;
use wide::{f32x4, u32x4};

use crate::math::lanes::{FOUR_ZEROS, cubic, log, next_bits, splat};
use crate::math::random::Stream;

const TWO_TO_THE_31: f32 = 2_147_483_648.0;

/// Vectors of independent standard normal numbers, each right to about 10⁻⁶.
#[derive(Clone)]
pub(super) struct Noise {
    state: [u32x4; 4],
    pairs: Vec<[f32x4; 2]>,
}

impl Noise {
    /// A source of vectors of at least `groups` groups of four, whose lanes await their seeds.
    pub fn new(groups: usize) -> Self {
        Self { state: cast(FOUR_ZEROS), pairs: vec![[f32x4::ZERO; 2]; groups.div_ceil(2)] }
    }

    /// Restarts one lane. The others go on as they would have.
    pub fn seed(&mut self, lane: usize, stream: &mut Stream) {
        for word in &mut self.state {
            word.as_mut_array()[lane] = stream.bits() as u32;
        }
    }

    #[inline(always)]
    pub fn draw(&mut self) -> &[f32x4] {
        let mut state = self.state;
        for pair in &mut self.pairs {
            let uniform = f32x4::from_i32x4(cast(next_bits(&mut state) >> 1)) + f32x4::ONE;
            let radius = (log(uniform * splat(1.0 / TWO_TO_THE_31)) * splat(-2.0)).sqrt();
            let turn = f32x4::from_i32x4(cast(next_bits(&mut state)));
            let (cos, sin) = quadruple_angle(turn * splat(FRAC_PI_4 / TWO_TO_THE_31));
            *pair = [radius * cos, radius * sin];
        }
        self.state = state;
        self.pairs.as_flattened()
    }
}

/// The cosine and sine of 4x, from Taylor series at |x| ≤ π/4.
#[inline(always)]
fn quadruple_angle(x: f32x4) -> (f32x4, f32x4) {
    let z = x * x;
    let sin = x * cubic(z, [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0]);
    let cos = f32x4::ONE + z * cubic(z, [-0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0]);
    let (cos, sin) = (cos * cos - sin * sin, (sin + sin) * cos);
    (cos * cos - sin * sin, (sin + sin) * cos)
}
