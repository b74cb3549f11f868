//! Arrays of `f32` in groups of four, padded with zeros.

use serde::{Deserialize, Serialize};
use wide::{bytemuck, f32x4};

/// What the four lanes of a vector hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    /// Four neighbouring numbers of one system.
    Single,
    /// The same number of four systems, whose couplings may differ. At small N this shares the
    /// cost of the short loops, and wastes no lane on padding.
    Replicas,
}

impl Layout {
    /// The number of systems. Number i of system s is at `i * slots + s`.
    #[inline(always)]
    pub fn slots(self) -> usize {
        match self {
            Self::Single => 1,
            Self::Replicas => 4,
        }
    }

    /// Finishes a sum: every lane gets the total of its own system.
    #[inline(always)]
    pub(crate) fn reduce(self, parts: f32x4) -> f32x4 {
        match self {
            Self::Single => totals([parts, parts, parts, parts]),
            Self::Replicas => parts,
        }
    }
}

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
