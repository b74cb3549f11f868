//! Spherical spin glasses and the spherical random perceptron.

pub mod figure;
pub mod glass;
pub mod math;
pub mod perceptron;
#[cfg(target_arch = "wasm32")]
pub mod web;
