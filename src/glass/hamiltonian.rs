//! Hamiltonians.
