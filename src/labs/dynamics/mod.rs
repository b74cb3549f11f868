//! Langevin dynamics.

use crate::lab::Lab;

pub const LABS: &[&Lab] = &[];
