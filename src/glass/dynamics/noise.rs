//! Gaussian noise, eight numbers at a time.
//!
//! At small N a scalar generator would cost as much as the gradient. This one is Box–Muller over
//! four xoshiro128+ generators, with its own series for the logarithm and the sine, because those
//! of `wide` use fused products on some targets and not on others.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4, LN_2};

use wide::bytemuck::cast;
use wide::{f32x4, i32x4, u32x4};

use crate::glass::hamiltonian::lanes::{FOUR_ZEROS, splat};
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

/// One step of xoshiro128+ in each lane.
#[inline(always)]
fn next_bits([a, b, c, d]: &mut [u32x4; 4]) -> u32x4 {
    let (result, shifted) = (*a + *d, *b << 9);
    *c ^= *a;
    *d ^= *b;
    *b ^= *c;
    *a ^= *d;
    *c ^= shifted;
    *d = (*d << 11) | (*d >> 21);
    result
}

/// log x = e log 2 + 2 artanh((m − 1)/(m + 1)), for x = 2^e m with m between 1/√2 and √2.
#[inline(always)]
fn log(x: f32x4) -> f32x4 {
    let lowest: i32x4 = cast(splat(FRAC_1_SQRT_2));
    let offset = cast::<f32x4, i32x4>(x) - lowest;
    let exponent: i32x4 = offset >> 23;
    let mantissa: f32x4 = cast(offset - (exponent << 23) + lowest);
    let s = (mantissa - f32x4::ONE) / (mantissa + f32x4::ONE);
    let series = cubic(s * s, [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0]);
    f32x4::from_i32x4(exponent) * splat(LN_2) + s * series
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

#[inline(always)]
fn cubic(z: f32x4, [a, b, c, d]: [f32; 4]) -> f32x4 {
    ((z * splat(d) + splat(c)) * z + splat(b)) * z + splat(a)
}
