//! Where the checkout, its build products and the downloaded tools are.

use std::env;
use std::path::PathBuf;

/// The checkout that holds the current folder.
pub fn root() -> PathBuf {
    let here = env::current_dir().expect("the current folder exists");
    let root = here.ancestors().find(|folder| folder.join("xtask/Cargo.toml").is_file());
    root.expect("the current folder is inside a checkout of sphereglass").to_owned()
}

/// Cargo's build folder.
pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// The built site.
pub fn dist() -> PathBuf {
    root().join("dist")
}

/// The folder of one downloaded tool. It is in the user's cache, so that checkouts share it.
pub fn tool(name: &str) -> PathBuf {
    let home = || env::home_dir().expect("the user has a home folder").join(".cache");
    let cache = env::var_os("XDG_CACHE_HOME").map_or_else(home, PathBuf::from);
    cache.join("sphereglass").join(name)
}

/// The Python that runs the baselines.
pub fn python() -> PathBuf {
    tool("venv").join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" })
}
