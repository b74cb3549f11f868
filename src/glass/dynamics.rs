//! Langevin dynamics.
