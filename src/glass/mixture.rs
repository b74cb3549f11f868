//! The mixture.
