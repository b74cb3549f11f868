//! Minimisers in several variables.
