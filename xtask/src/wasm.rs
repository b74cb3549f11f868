//! Compiles the crate to wasm and generates its bindings.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs, iter};

use anyhow::{Context, Result};
use driver::paths;
use wasm_bindgen_cli_support::Bindgen;

use crate::process::{self, Run, modified};
use crate::{setup, shrink};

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

/// The module as the site serves it, and the classic script that binds it as `wasm_bindgen`.
pub struct Module {
    pub wasm: Vec<u8>,
    pub glue: String,
}

fn folder(profile: &str) -> PathBuf {
    paths::target().join(TARGET).join(profile)
}

/// Where the last build left the module that runs, which a full build goes on to pack.
pub fn unpacked(profile: Profile) -> PathBuf {
    folder(profile.name()).join("bound.wasm")
}

/// Builds the module.
pub fn build(profile: Profile) -> Result<Module> {
    let mut cargo = cargo_in(profile, "rustc")?;
    cargo.args(["--lib", "--crate-type", "cdylib"]);
    if profile == Profile::Full {
        // LLVM's loop strength reduction keeps constant offsets from folding into wasm's loads.
        cargo.args(["--", "-Cllvm-args=-disable-lsr"]);
    }
    cargo.run()?;
    let compiled = folder(profile.name()).join("sphereglass.wasm");
    let (wasm, glue) = (unpacked(profile), folder(profile.name()).join("bound.js"));

    if modified(&glue) <= modified(&compiled).max(modified(&env::current_exe()?)) {
        let mut output = Bindgen::new()
            .input_path(&compiled)
            .no_modules(true)?
            .remove_producers_section(true)
            .generate_output()
            .context("wasm-bindgen failed")?;
        let script = output.js().to_owned();
        let module = match profile {
            Profile::Full => shrink::bound_module(output.wasm_mut(), &script)?,
            Profile::Quick => Module { wasm: output.wasm_mut().emit_wasm(), glue: script },
        };
        fs::write(&wasm, module.wasm)?;
        fs::write(&glue, module.glue)?;
    }
    let wasm = match profile {
        Profile::Full => shrink::self_extracting(unpacker()?, &fs::read(wasm)?)?,
        Profile::Quick => fs::read(wasm)?,
    };
    Ok(Module { wasm, glue: fs::read_to_string(glue)? })
}

/// Builds the crate `packing` as a module.
fn unpacker() -> Result<Vec<u8>> {
    let profile = "web-unpacker";
    let what = ["--package", "packing", "--lib", "--crate-type", "cdylib"];
    cargo()?.args(["rustc", "--profile", profile]).args(what).run()?;
    Ok(fs::read(folder(profile).join("packing.wasm"))?)
}
