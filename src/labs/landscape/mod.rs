//! Critical points and the spectral gap.

use crate::lab::Lab;

pub const LABS: &[&Lab] = &[];
