//! The landscape at N = 3.
