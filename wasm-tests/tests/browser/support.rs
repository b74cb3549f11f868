//! What the topics share: the form of a case, and checks of a page.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use driver::{Browser, Engine, Page, Reply, Server, paths};
use serde_json::{Value, json};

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

/// A link that is done at once, with no worker.
pub const INSTANT: &str = "lab=rates&xi=x^4&u=-1.75";
/// A link that keeps workers busy for a moment.
pub const BRIEF: &str = "lab=langevin&n=12&steps=2000&samples=3&theory=off";
/// A link that no test waits for.
pub const ENDLESS: &str = "lab=langevin&n=60&steps=5000000&samples=2&theory=off";

/// A JavaScript expression: whether there are figures, and each shows more than a blank.
pub const FIGURES_ARE_DRAWN: &str = "(() => {
    const shown = [...document.querySelectorAll('canvas')].filter((canvas) => canvas.offsetWidth && canvas.height);
    return shown.length > 0 && shown.every((canvas) => {
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
        copy.drawImage(canvas, 0, 0);
        const image = copy.getImageData(0, 0, canvas.width, canvas.height);
        return new Set(new Uint32Array(image.data.buffer)).size > 20;
    });
})()";

/// Checks made inside the browser.
pub trait Checks {
    /// Fails unless a JavaScript expression is truthy now.
    fn check(&self, condition: &str) -> Result<()>;
    /// Waits for the run to end well and its figures to be drawn.
    fn finishes(&self) -> Result<()>;
    /// The string that a JavaScript expression gives.
    fn string(&self, expression: &str) -> Result<String>;
    /// The text of a field, or of any other element.
    fn text(&self, selector: &str) -> Result<String>;
    /// Fails unless an element's text holds `part`.
    fn says(&self, selector: &str, part: &str) -> Result<()>;
    /// A digest of the first figure's pixels.
    fn picture(&self) -> Result<Value>;
    /// Waits for a condition on the parameters of the address, which it sees as `link`.
    fn wait_for_link(&self, condition: &str) -> Result<()>;
    /// Waits for a status, such as `stopped`.
    fn wait_for_status(&self, status: &str) -> Result<()>;
}

impl Checks for Browser {
    fn check(&self, condition: &str) -> Result<()> {
        ensure!(self.eval(&format!("Boolean({condition})"))? == true, "false: {condition}");
        Ok(())
    }

    fn finishes(&self) -> Result<()> {
        let state = self.settle()?;
        ensure!(state == "done", "the state is {state}: {}", self.eval("document.body.innerText")?);
        self.wait_for_status("done")?;
        self.wait(FIGURES_ARE_DRAWN)
    }

    fn string(&self, expression: &str) -> Result<String> {
        let value = self.eval(expression)?;
        Ok(value.as_str().with_context(|| format!("{expression} is {value}"))?.to_owned())
    }

    fn text(&self, selector: &str) -> Result<String> {
        let element = format!("document.querySelector({})", json!(selector));
        self.string(&format!("{element}.value ?? {element}.textContent"))
    }

    fn says(&self, selector: &str, part: &str) -> Result<()> {
        let text = self.text(selector)?;
        ensure!(text.contains(part), "{selector} says `{text}`, without `{part}`");
        Ok(())
    }

    fn picture(&self) -> Result<Value> {
        self.next_frames()?;
        self.run(
            "const pixels = document.querySelector('#figures canvas').toDataURL();
             return [...pixels].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) | 0, 0);",
        )
    }

    fn wait_for_link(&self, condition: &str) -> Result<()> {
        self.wait(&format!("((link) => {condition})(new URLSearchParams(location.search))"))
    }

    fn wait_for_status(&self, status: &str) -> Result<()> {
        self.wait(&format!("document.documentElement.dataset.status === '{status}'"))
    }
}

/// Opens a page with this body on a server of its own, as a lecturer's notes would be.
pub fn open_host(page: &Page, body: &str) -> Result<Server> {
    let html = format!(
        "<!doctype html><html lang=en><meta charset=utf-8><title>Notes</title>
         <meta name=viewport content='width=device-width'><link rel=icon href=data:,>
         <body style='max-width: 760px; margin: auto'>{body}"
    );
    let host = Server::start(0, move |_| Some(Reply::html(&html)))?;
    // Under another name it is another site, so the browser isolates the frames as in real use.
    page.go(&host.url.replace("127.0.0.1", "localhost"))?;
    Ok(host)
}

/// An empty folder for one test's files.
pub fn scratch(name: &str) -> Result<PathBuf> {
    let folder = paths::target().join("browser-scratch").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// A file of a package that `npm install` puts in the checkout.
pub fn node_module(path: &str) -> PathBuf {
    paths::root().join("node_modules").join(path)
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

/// Steps on the playground itself.
pub trait Visits {
    /// Opens a link, and waits for its figures.
    fn shows(&self, link: &str) -> Result<()>;
    /// Reloads, and fails if the address gives other numbers or another figure than were shown.
    fn matches_its_address(&self) -> Result<()>;
    /// Waits for the embed in an iframe to start.
    fn wait_for_embed(&self, frame: &str) -> Result<()>;
    /// Waits for the embed in an iframe to draw, and then runs `inside` there.
    fn in_embed<T>(&self, frame: &str, inside: impl FnOnce() -> Result<T>) -> Result<T>;
}

impl Visits for Page {
    fn shows(&self, link: &str) -> Result<()> {
        self.visit(link)?;
        self.finishes()
    }

    fn wait_for_embed(&self, frame: &str) -> Result<()> {
        self.wait(&format!("document.querySelector({})?.src", json!(frame)))?;
        // While a frame loads or forwards, commands to it fail or reach the document before.
        let loaded = || self.eval("'sphereglass' in window").is_ok_and(|loaded| loaded == true);
        driver::wait_until("the embed loads", || {
            Ok(self.in_frame(frame, || Ok(loaded())).unwrap_or(false))
        })
    }

    fn in_embed<T>(&self, frame: &str, inside: impl FnOnce() -> Result<T>) -> Result<T> {
        self.wait_for_embed(frame)?;
        self.in_frame(frame, || self.finishes().and_then(|()| inside()))
    }

    fn matches_its_address(&self) -> Result<()> {
        let (numbers, picture) = (self.text("#values")?, self.picture()?);
        self.post("/refresh", json!({}))?;
        self.finishes()?;
        ensure!(self.text("#values")? == numbers, "the numbers belonged to another link");
        ensure!(self.picture()? == picture, "the figure belonged to another link");
        Ok(())
    }
}

/// Runs a program in a folder, and returns what it prints.
pub fn run(folder: &Path, command: &mut Command) -> Result<String> {
    let output = command.current_dir(folder).output()?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}
