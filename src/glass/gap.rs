//! The spectral gap.
