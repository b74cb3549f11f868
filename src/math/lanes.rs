//! Single-precision numbers in groups of four, with the same bits on every target.
//!
//! The logarithm is written here because that of `wide` uses fused products on some targets only.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2};

use wide::bytemuck::{self, cast};
use wide::{f32x4, i32x4, u32x4};

/// `x` in every lane. When optimising for size, `wide`'s own `splat` becomes a loop over memory.
#[inline(always)]
pub(crate) const fn splat(x: f32) -> f32x4 {
    f32x4::from_array([x, x, x, x])
}

/// Four groups of zeros, spelt out for the same reason.
pub(crate) const FOUR_ZEROS: [f32x4; 4] = [f32x4::ZERO, f32x4::ZERO, f32x4::ZERO, f32x4::ZERO];

/// Room for `count` numbers.
pub(crate) fn zeros(count: usize) -> Vec<f32x4> {
    vec![f32x4::ZERO; count.div_ceil(4)]
}

#[inline(always)]
pub(crate) fn scalars(lanes: &[f32x4]) -> &[f32] {
    bytemuck::cast_slice(lanes)
}

#[inline(always)]
pub(crate) fn scalars_mut(lanes: &mut [f32x4]) -> &mut [f32] {
    bytemuck::cast_slice_mut(lanes)
}

/// One in the lanes of the last group that `count` numbers occupy, zero in its padding.
#[inline(always)]
pub(crate) fn occupied(count: usize) -> f32x4 {
    static PATTERNS: [f32x4; 4] = [
        f32x4::from_array([1.0, 1.0, 1.0, 1.0]),
        f32x4::from_array([1.0, 0.0, 0.0, 0.0]),
        f32x4::from_array([1.0, 1.0, 0.0, 0.0]),
        f32x4::from_array([1.0, 1.0, 1.0, 0.0]),
    ];
    PATTERNS[count % 4]
}

/// The sum over the lanes of each of four groups, in an order that is the same on every target.
#[inline(always)]
pub(crate) fn totals([a, b, c, d]: [f32x4; 4]) -> f32x4 {
    let first = a.interleave_low(c) + a.interleave_high(c);
    let second = b.interleave_low(d) + b.interleave_high(d);
    first.interleave_low(second) + first.interleave_high(second)
}

/// One step of xoshiro128+ in each lane.
#[inline(always)]
pub(crate) fn next_bits([a, b, c, d]: &mut [u32x4; 4]) -> u32x4 {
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
pub(crate) fn log(x: f32x4) -> f32x4 {
    let lowest: i32x4 = cast(splat(FRAC_1_SQRT_2));
    let offset = cast::<f32x4, i32x4>(x) - lowest;
    let exponent: i32x4 = offset >> 23;
    let mantissa: f32x4 = cast(offset - (exponent << 23) + lowest);
    let s = (mantissa - f32x4::ONE) / (mantissa + f32x4::ONE);
    let series = cubic(s * s, [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0]);
    f32x4::from_i32x4(exponent) * splat(LN_2) + s * series
}

/// a + bz + cz² + dz³.
#[inline(always)]
pub(crate) fn cubic(z: f32x4, [a, b, c, d]: [f32; 4]) -> f32x4 {
    ((z * splat(d) + splat(c)) * z + splat(b)) * z + splat(a)
}
