//! Gaussian noise, eight numbers at a time.
//!
//! At small N a scalar generator would cost as much as the gradient. This one is Box–Muller over
//! four xoshiro128+ generators, with its own series for the logarithm and the sine, because those
//! of `wide` use fused products on some targets and not on others.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, LN_2};

use wide::bytemuck::cast;
use wide::{f32x4, i32x4, u32x4};

use crate::math::random::Stream;

const TWO_TO_THE_31: f32 = 2_147_483_648.0;

/// Vectors of independent standard normal numbers, each right to about 10⁻⁶.
#[derive(Clone)]
pub(super) struct Noise {
    state: [u32x4; 4],
    groups: usize,
    batch: Vec<f32x4>,
    used: usize,
}

impl Noise {
    /// A source of vectors of `groups` groups of four.
    pub fn new(stream: &mut Stream, groups: usize) -> Self {
        let mut words = [0; 8];
        words.fill_with(|| stream.bits());
        let used = 2 * groups * 32_usize.div_ceil(groups);
        Self { state: cast(words), groups, batch: vec![f32x4::ZERO; used], used }
    }

    #[inline(always)]
    pub fn draw(&mut self) -> &[f32x4] {
        if self.used == self.batch.len() {
            self.refill();
        }
        self.used += self.groups;
        &self.batch[self.used - self.groups..self.used]
    }

    #[inline(never)]
    fn refill(&mut self) {
        let mut state = self.state;
        for pair in self.batch.as_chunks_mut::<2>().0 {
            let uniform = f32x4::from_i32x4(cast(next_bits(&mut state) >> 1)) + 1.0;
            let radius = (log(uniform * (1.0 / TWO_TO_THE_31)) * -2.0).sqrt();
            let half_angle = f32x4::from_i32x4(cast(next_bits(&mut state)));
            let (sin, cos) = sin_cos(half_angle * (FRAC_PI_2 / TWO_TO_THE_31));
            *pair = [radius * (cos * cos - sin * sin), radius * ((sin + sin) * cos)];
        }
        self.state = state;
        self.used = 0;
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
    let lowest = i32x4::splat(FRAC_1_SQRT_2.to_bits() as i32);
    let offset = cast::<f32x4, i32x4>(x) - lowest;
    let mantissa: f32x4 = cast((offset & i32x4::splat(0x7f_ffff)) + lowest);
    let s = (mantissa - 1.0) / (mantissa + 1.0);
    let z = s * s;
    let series = ((z * (2.0 / 7.0) + 2.0 / 5.0) * z + 2.0 / 3.0) * z + 2.0;
    f32x4::from_i32x4(offset >> 23) * LN_2 + s * series
}

/// Taylor series, for |x| ≤ π/2.
#[inline(always)]
fn sin_cos(x: f32x4) -> (f32x4, f32x4) {
    let z = x * x;
    let sin = (z * (-1.0 / 39_916_800.0) + 1.0 / 362_880.0) * z - 1.0 / 5040.0;
    let sin = ((sin * z + 1.0 / 120.0) * z - 1.0 / 6.0) * z + 1.0;
    let cos = (z * (-1.0 / 3_628_800.0) + 1.0 / 40_320.0) * z - 1.0 / 720.0;
    (sin * x, ((cos * z + 1.0 / 24.0) * z - 0.5) * z + 1.0)
}
