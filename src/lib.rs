//! Spherical spin glasses and the spherical random perceptron.

pub mod engine;
pub mod export;
pub mod figure;
pub mod glass;
pub mod lab;
pub mod labs;
pub mod link;
pub mod math;
pub mod perceptron;
#[cfg(target_arch = "wasm32")]
pub mod web;

/// This release. Within it, a link gives the same bits everywhere.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
