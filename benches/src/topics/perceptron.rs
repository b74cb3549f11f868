//! The perceptron's variational formula.

use crate::Case;

pub const CASES: &[Case] = &[];
