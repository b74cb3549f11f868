//! Drives the built site in real browsers, and the built command line.
//!
//! The browser tests, the benchmarks and `cargo xtask shot | time` all go through this crate.
//! It builds nothing: `cargo xtask` does that first.

mod browser;
pub mod command_line;
mod engine;
mod page;
pub mod paths;
mod server;
mod timing;

pub use browser::{Browser, key, wait_until};
pub use engine::{Engine, is_root};
pub use page::{Page, Screen, query};
pub use server::{Reply, Server};
pub use timing::{Repeats, Timed, repeat};

/// Whether a missing browser or tool is a failure, as in CI, rather than a reason to skip tests.
pub fn skips_nothing() -> bool {
    std::env::var_os("SPHEREGLASS_SKIP_NOTHING").is_some()
}
