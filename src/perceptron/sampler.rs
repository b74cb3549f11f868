//! Finite-N sampling.
