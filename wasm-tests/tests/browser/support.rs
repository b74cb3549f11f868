//! What the topics share: the form of a case, and checks of a page.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use driver::{Browser, Engine, Page};
use serde_json::Value;

type Test = Box<dyn Fn(&Page) -> Result<()> + Send>;

/// One test, before it is given an engine.
pub struct Case {
    pub name: String,
    pub test: Test,
    chromium_only: bool,
    tool: Option<PathBuf>,
}

/// A case named after its function.
macro_rules! case {
    ($test:ident) => {
        $crate::support::Case::new(stringify!($test), $test)
    };
}
pub(crate) use case;

impl Case {
    pub fn new(name: &str, test: impl Fn(&Page) -> Result<()> + Send + 'static) -> Self {
        Self { name: name.to_owned(), test: Box::new(test), chromium_only: false, tool: None }
    }

    /// For a case that needs the DevTools protocol, or whose outcome no engine can change.
    pub fn chromium_only(self) -> Self {
        Self { chromium_only: true, ..self }
    }

    /// Ignores the case where this file is missing. `.ci/run` installs them all.
    pub fn needs(self, tool: PathBuf) -> Self {
        Self { tool: Some(tool), ..self }
    }

    pub fn runs_in(&self, engine: Engine) -> bool {
        !self.chromium_only || engine == Engine::Chromium
    }

    pub fn lacks_a_tool(&self) -> bool {
        self.tool.as_ref().is_some_and(|tool| !tool.exists()) && !driver::skips_nothing()
    }
}

/// A JavaScript expression: whether there are figures, and each shows more than a blank.
pub const FIGURES_ARE_DRAWN: &str = "(() => {
    const shown = [...document.querySelectorAll('canvas')].filter((canvas) => canvas.offsetWidth);
    return shown.length > 0 && shown.every((canvas) => {
        const image = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        return new Set(new Uint32Array(image.data.buffer)).size > 20;
    });
})()";

/// Checks made inside the browser.
pub trait Checks {
    /// Fails unless a JavaScript expression is truthy now.
    fn check(&self, condition: &str) -> Result<()>;
    /// Waits for the run to end well and its figures to be drawn.
    fn finishes(&self) -> Result<()>;
}

impl Checks for Browser {
    fn check(&self, condition: &str) -> Result<()> {
        ensure!(self.eval(&format!("Boolean({condition})"))? == true, "false: {condition}");
        Ok(())
    }

    fn finishes(&self) -> Result<()> {
        let state = self.settle()?;
        ensure!(state == "done", "the state is {state}: {}", self.eval("document.body.innerText")?);
        self.wait(FIGURES_ARE_DRAWN)
    }
}

/// Fails at the first place where two results differ in any bit.
pub fn same_bits(place: &str, page: &Value, native: &Value) -> Result<()> {
    match (page, native) {
        (Value::Object(page), Value::Object(native)) if page.keys().eq(native.keys()) => page
            .iter()
            .try_for_each(|(key, value)| same_bits(&format!("{place}.{key}"), value, &native[key])),
        (Value::Array(page), Value::Array(native)) if page.len() == native.len() => {
            let mut pairs = page.iter().zip(native).enumerate();
            pairs.try_for_each(|(i, (page, native))| {
                same_bits(&format!("{place}[{i}]"), page, native)
            })
        }
        // JavaScript writes 2.0 as 2.
        (Value::Number(page), Value::Number(native)) if page.as_f64() == native.as_f64() => Ok(()),
        _ if page == native => Ok(()),
        _ => bail!(
            "{place} is {:.200} in the browser and {:.200} on the command line",
            page.to_string(),
            native.to_string()
        ),
    }
}
