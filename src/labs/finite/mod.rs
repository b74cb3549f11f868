//! The perceptron at finite N.

use crate::lab::Lab;

pub const LABS: &[&Lab] = &[];
