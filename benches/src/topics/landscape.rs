//! Critical points and the spectral gap.

use crate::Case;

pub const CASES: &[Case] = &[];
