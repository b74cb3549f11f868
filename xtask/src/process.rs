//! Runs other programs, and tells when their products are stale.

use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use driver::paths;

/// Runs a command with its output shown.
pub trait Run {
    /// Fails unless the command succeeds.
    fn run(&mut self) -> Result<()>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let words = std::iter::once(self.get_program()).chain(self.get_args());
        let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let status = self.status().with_context(|| format!("cannot start `{line}`"))?;
        ensure!(status.success(), "`{line}` ended with {status}");
        Ok(())
    }
}

/// The cargo that started us, in the root of the checkout.
pub fn cargo() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(paths::root());
    cargo
}

/// When a file last changed. A missing file is older than any other.
pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

/// Builds `target/release/sphereglass`.
pub fn build_command_line() -> Result<()> {
    cargo().args(["build", "--release"]).run()
}
