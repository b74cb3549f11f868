//! The theory of the spin glass.

use crate::Case;

pub const CASES: &[Case] = &[];
