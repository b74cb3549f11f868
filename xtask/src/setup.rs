//! Installs what is missing, or names the one command that will.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use driver::{Engine, paths};

use crate::process::Run;
use crate::wasm::TARGET;

/// conda-forge has the wasm target only from this version of Rust on.
const CONDA_RUST: &str = "1.96";

/// Makes sure of a Rust that targets wasm. Returns its `bin` folder unless it is the user's own.
pub fn wasm_toolchain() -> Result<Option<PathBuf>> {
    let bin = paths::tool("rust").join("bin");
    if targets_wasm(Path::new("rustc")) {
        return Ok(None);
    }
    if targets_wasm(&bin.join("rustc")) {
        return Ok(Some(bin));
    }
    eprintln!("Adding Rust's wasm target.");
    let added = Command::new("rustup").args(["target", "add", TARGET]).run();
    if added.is_ok() && targets_wasm(Path::new("rustc")) {
        return Ok(None);
    }
    eprintln!("rustup could not add it. Trying conda-forge.");
    let packages = [format!("rust={CONDA_RUST}"), format!("rust-std-{TARGET}={CONDA_RUST}")];
    conda_forge("rust", &packages).with_context(|| {
        format!("Rust's wasm target is missing. Install it with\n\n    rustup target add {TARGET}\n\nconda-forge was no way out")
    })?;
    Ok(Some(bin))
}

fn targets_wasm(rustc: &Path) -> bool {
    let output =
        Command::new(rustc).args(["--print", "target-libdir", "--target", TARGET]).output();
    output.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}

/// Installs packages into one folder of the cache.
fn conda_forge(folder: &str, packages: &[String]) -> Result<()> {
    let client = ["micromamba", "mamba", "conda"].into_iter().find(|name| answers(name));
    Command::new(client.context("none of micromamba, mamba and conda is installed")?)
        .args(["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"])
        .arg(paths::tool(folder))
        .args(packages)
        .run()
}

fn answers(program: &str) -> bool {
    succeeds(Command::new(program).arg("--version"))
}

fn succeeds(command: &mut Command) -> bool {
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    status.is_ok_and(|status| status.success())
}

/// Makes sure of Chromium and its driver.
pub fn chromium() -> Result<()> {
    if Engine::Chromium.driver().is_some() {
        return Ok(());
    }
    let install = if answers("apt-get") {
        "apt-get update && apt-get install -y --no-install-recommends chromium chromium-driver"
    } else if answers("dnf") {
        "dnf install -y chromium chromedriver"
    } else if answers("pacman") {
        "pacman -S --noconfirm chromium"
    } else if answers("brew") {
        bail!(
            "Chrome's driver is missing. Install it with\n\n    brew install --cask google-chrome chromedriver"
        );
    } else {
        bail!("install Chrome or Chromium, and put its chromedriver on the PATH");
    };
    ensure!(
        driver::is_root(),
        "Chromium or its driver is missing. Install both with\n\n    sudo sh -c '{install}'"
    );
    eprintln!("Installing Chromium and its driver.");
    Command::new("sh").args(["-c", install]).env("DEBIAN_FRONTEND", "noninteractive").run()
}

/// Makes sure of Chromium, and of a driver for an installed Firefox. Names what stays untested.
pub fn browsers() -> Result<()> {
    chromium()?;
    if Engine::Firefox.browser().is_some()
        && Engine::Firefox.driver().is_none()
        && let Err(error) = conda_forge("gecko", &["geckodriver".into()])
    {
        eprintln!("Firefox has no driver ({error}). Install it with: cargo install geckodriver");
    }
    for engine in Engine::ALL.into_iter().filter(|engine| engine.driver().is_none()) {
        ensure!(!driver::skips_nothing(), "{} is missing", engine.name());
        eprintln!("Not testing in {}, which is not installed.", engine.name());
    }
    Ok(())
}

/// Makes sure of a Python with the libraries of the baselines.
pub fn python() -> Result<()> {
    let probe =
        "import importlib.util as u; assert all(map(u.find_spec, ['numpy', 'scipy', 'numba']))";
    if succeeds(Command::new(paths::python()).args(["-c", probe])) {
        return Ok(());
    }
    eprintln!("Installing numpy, scipy and numba for the baselines.");
    Command::new("python3").args(["-m", "venv"]).arg(paths::tool("venv")).run().context(
        "the baselines need Python 3 with venv. On Debian, install it with\n\n    sudo apt-get install python3-venv\n\n",
    )?;
    Command::new(paths::python()).args(["-m", "pip", "install", "numpy", "scipy", "numba"]).run()
}
