//! Figures: layout, ticks, clipping and exports.

mod export;
mod gallery;
mod layout;
