//! The built command line, `target/release/sphereglass`.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::{Timed, paths};

/// The program.
pub fn program() -> PathBuf {
    paths::target().join("release/sphereglass")
}

/// What the program prints for these arguments and this standard input.
pub fn output(args: &[&str], input: &str) -> Result<String> {
    let mut command = Command::new(program());
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().context("build the command line: cargo build --release")?;
    child.stdin.take().expect("piped above").write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8(output.stdout)?)
}

/// Runs a link, timed from the start of the process to its end.
pub fn compute(link: &str, threads: usize) -> Result<Timed> {
    let start = Instant::now();
    let json = output(&["run", "-", "--threads", &threads.to_string()], link)?;
    Ok(Timed { seconds: start.elapsed().as_secs_f64(), result: serde_json::from_str(&json)? })
}

/// The declaration of every lab, from `sphereglass labs`.
pub fn labs() -> Result<Vec<Value>> {
    Ok(serde_json::from_str(&output(&["labs", "--format", "json"], "")?)?)
}

/// The name of every lab.
pub fn lab_names() -> Result<Vec<String>> {
    let name = |lab: &Value| Ok(lab["name"].as_str().context("a lab has no name")?.to_owned());
    labs()?.iter().map(name).collect()
}
