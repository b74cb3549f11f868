//! Critical points and the spectral gap.

mod expectation;
mod gap;
mod gap_figures;
mod globe;
mod model;
mod network_figures;
mod saddle_figures;
mod saddles;
mod summary;
pub(super) mod view;
mod walkers;

use crate::lab::Lab;

pub const LABS: &[&Lab] = &[&globe::LANDSCAPE, &saddles::SADDLES, &gap::GAP];
