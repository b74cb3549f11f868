//! Langevin dynamics: aging, escape and arrest.

mod arrest;
mod escape;
mod escape_figures;
mod kernels;
mod langevin;
mod langevin_figures;
pub mod model;
mod passages;
mod prediction;
mod schedule;
mod stepping;
mod summary;
mod trajectories;

pub use kernels::forget as forget_kernel;

use crate::lab::Lab;

pub const LABS: &[&Lab] = &[&langevin::LAB, &escape::LAB, &arrest::LAB];
