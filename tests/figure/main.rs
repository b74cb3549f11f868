//! Figures: layout, ticks, clipping exports, and what pointers and keys do.

mod explorer;
mod export;
mod gallery;
mod layout;
