//! Rate functions.
