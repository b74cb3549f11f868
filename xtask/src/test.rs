//! Runs the test suites.

use std::fs;
use std::str::FromStr;

use anyhow::{Context, Result};
use driver::{Engine, command_line, paths};

use crate::process::{self, Run, cargo};
use crate::wasm::{self, Profile};
use crate::{gallery, setup, site};

/// A group of tests with one kind of set-up.
#[derive(Clone, Copy, Debug)]
pub enum Suite {
    Native,
    Wasm,
    Browser,
}

const SUITES: [(&str, Suite); 3] =
    [("native", Suite::Native), ("wasm", Suite::Wasm), ("browser", Suite::Browser)];

impl FromStr for Suite {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let suite = SUITES.iter().find(|suite| suite.0 == name).map(|suite| suite.1);
        suite.ok_or_else(|| format!("choose from {}", SUITES.map(|suite| suite.0).join(", ")))
    }
}

/// Runs one suite, or all of them.
pub fn run(only: Option<Suite>, filter: Option<String>, profile: Profile) -> Result<()> {
    let filter = filter.as_deref();
    let suites = only.map_or(SUITES.map(|suite| suite.1).to_vec(), |suite| vec![suite]);
    suites.into_iter().try_for_each(|suite| match suite {
        Suite::Native => native(filter),
        Suite::Wasm => in_wasm(filter, profile),
        Suite::Browser => in_browsers(filter, profile),
    })
}

fn native(filter: Option<&str>) -> Result<()> {
    // The release profile, which the command line of the other suites needs anyway.
    cargo().args(["test", "--release", "--no-fail-fast"]).args(filter).run()?;
    let tools = ["--package", "xtask", "--package", "driver", "--package", "packing"];
    cargo().args(["test", "--profile", "dev"]).args(tools).args(filter).run()
}

fn in_wasm(filter: Option<&str>, profile: Profile) -> Result<()> {
    setup::chromium()?;
    cargo().args(["build", "--package", "runner"]).run()?;
    process::build_command_line()?;
    let native =
        |link: &str| Ok((link.to_owned(), command_line::compute(link, 1)?.result["values"].take()));
    let links = fs::read_to_string(paths::root().join("wasm-tests/tests/links.txt"))?;
    let values = links.lines().map(native).collect::<Result<serde_json::Value>>()?;
    let capabilities = paths::target().join("webdriver.json");
    fs::write(&capabilities, Engine::Chromium.capabilities().to_string())?;
    wasm::cargo_in(profile, "test")?
        .args(["--package", "wasm-tests", "--test", "bits"])
        .args(filter)
        .env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER", paths::target().join("debug/runner"))
        .env("SPHEREGLASS_NATIVE_VALUES", values.to_string())
        .env("CHROMEDRIVER", Engine::Chromium.driver().context("chromedriver is missing")?)
        .env("WASM_BINDGEN_TEST_WEBDRIVER_JSON", capabilities)
        .env("WASM_BINDGEN_TEST_TIMEOUT", "300")
        .run()
}

fn in_browsers(filter: Option<&str>, profile: Profile) -> Result<()> {
    setup::browsers()?;
    site::build(profile)?;
    process::build_command_line()?;
    if filter.is_none() {
        gallery::draw()?;
    }
    let tests = ["--package", "wasm-tests", "--test", "browser"];
    cargo().args(["test", "--profile", "dev"]).args(tests).args(filter).run()
}
