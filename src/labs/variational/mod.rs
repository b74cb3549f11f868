//! The perceptron at infinite N.

mod capacity;
mod figures;
pub(super) mod jobs;
mod perceptron;
pub mod problem;
mod trial;

use crate::lab::Lab;

pub const LABS: &[&Lab] = &[&perceptron::LAB, &capacity::LAB];
