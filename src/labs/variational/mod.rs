//! The perceptron at infinite N.

use crate::lab::Lab;

pub const LABS: &[&Lab] = &[];
