//! Free energy.
