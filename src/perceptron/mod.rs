//! The spherical random perceptron.

pub mod cascade;
pub mod sampler;
