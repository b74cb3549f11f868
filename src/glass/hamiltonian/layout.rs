//! The two ways to fill the lanes of a vector.

use serde::{Deserialize, Serialize};
use wide::f32x4;

use crate::math::lanes::totals;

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
