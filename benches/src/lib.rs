//! The benchmarks of `cargo xtask bench`: one file of cases per topic, on one harness.

mod harness;
mod topics;

pub use harness::{Bench, Case, number};
pub use topics::TOPICS;
