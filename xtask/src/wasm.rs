//! Compiles the crate to wasm and generates its bindings.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, iter};

use anyhow::{Context, Result};
use driver::paths;
use wasm_bindgen_cli_support::Bindgen;

use crate::process::{self, Run, modified};
use crate::setup;

/// Rust's name for the target.
pub const TARGET: &str = "wasm32-unknown-unknown";

/// How hard the compiler works.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    /// As the site is published.
    Full,
    /// Incremental, without link-time optimisation, and with function names for stack traces.
    Quick,
}

impl Profile {
    /// The profile that the `--quick` flag chooses.
    pub fn new(quick: bool) -> Self {
        if quick { Self::Quick } else { Self::Full }
    }

    /// Its name in `Cargo.toml`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Full => "web",
            Self::Quick => "web-quick",
        }
    }
}

/// A cargo that builds for wasm.
pub fn cargo() -> Result<Command> {
    let mut cargo = process::cargo();
    if let Some(bin) = setup::wasm_toolchain()? {
        cargo = Command::new(bin.join("cargo"));
        // Cargo finds rustc and clippy on the PATH.
        let path = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(iter::once(bin).chain(env::split_paths(&path)))?;
        cargo.env("PATH", path).env_remove("CARGO").current_dir(paths::root());
    }
    // Either variable would replace the flags of .cargo/config.toml, and so turn SIMD off.
    cargo.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
    cargo.env("CARGO_BUILD_TARGET", TARGET);
    Ok(cargo)
}

/// `cargo SUBCOMMAND` in a profile, with no path of this machine in panic messages.
pub fn cargo_in(profile: Profile, subcommand: &str) -> Result<Command> {
    let default_home = || env::home_dir().unwrap_or_default().join(".cargo");
    let home = env::var_os("CARGO_HOME").map_or_else(default_home, PathBuf::from);
    let registries = fs::read_dir(home.join("registry/src")).into_iter().flatten().flatten();
    let remap =
        |registry: fs::DirEntry| format!("--remap-path-prefix={}=", registry.path().display());
    let flags = serde_json::to_string(&registries.map(remap).collect::<Vec<_>>())?;

    let mut cargo = cargo()?;
    cargo.args([subcommand, "--profile", profile.name()]).env_remove("CARGO_INCREMENTAL");
    cargo.arg("--config").arg(format!("target.{TARGET}.rustflags={flags}"));
    Ok(cargo)
}

/// The module, and the classic script that binds it as `wasm_bindgen`.
pub struct Module {
    pub wasm: Vec<u8>,
    pub glue: String,
}

/// Builds the module.
pub fn build(profile: Profile) -> Result<Module> {
    cargo_in(profile, "rustc")?.args(["--lib", "--crate-type", "cdylib"]).run()?;
    let folder = paths::target().join(TARGET).join(profile.name());
    let compiled = folder.join("sphereglass.wasm");
    let (wasm, glue) = (folder.join("bound.wasm"), folder.join("bound.js"));

    if modified(&glue) <= modified(&compiled).max(modified(&env::current_exe()?)) {
        let mut output = Bindgen::new()
            .input_path(&compiled)
            .no_modules(true)?
            .remove_name_section(profile == Profile::Full)
            .remove_producers_section(true)
            .generate_output()
            .context("wasm-bindgen failed")?;
        fs::write(&wasm, output.wasm_mut().emit_wasm())?;
        fs::write(&glue, output.js())?;
    }
    Ok(Module { wasm: fs::read(wasm)?, glue: fs::read_to_string(glue)? })
}
