//! Arrays of `f32` in groups of four, padded with zeros.

use wide::{bytemuck, f32x4};

/// Packs coordinates into lanes.
pub(crate) fn pack(values: &[f64]) -> Vec<f32x4> {
    let mut packed = zeros(values.len());
    for (slot, &value) in scalars_mut(&mut packed).iter_mut().zip(values) {
        *slot = value as f32;
    }
    packed
}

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

/// The sum over the lanes, in an order that is the same on every target.
#[inline(always)]
pub(crate) fn total(lanes: f32x4) -> f32 {
    let [a, b, c, d] = lanes.to_array();
    (a + c) + (b + d)
}

/// [`total`] of four groups at once.
#[inline(always)]
pub(crate) fn totals([a, b, c, d]: [f32x4; 4]) -> f32x4 {
    let first = a.interleave_low(c) + a.interleave_high(c);
    let second = b.interleave_low(d) + b.interleave_high(d);
    first.interleave_low(second) + first.interleave_high(second)
}

#[inline(always)]
pub(crate) fn dot(left: &[f32x4], right: &[f32x4]) -> f32 {
    let mut sum = f32x4::ZERO;
    for (&a, &b) in left.iter().zip(right) {
        sum += a * b;
    }
    total(sum)
}
