//! The perceptron at finite N, and cascades.

use crate::Case;

pub const CASES: &[Case] = &[];
