//! A blocking WebDriver session. It knows nothing of sphereglass.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::{Value, json};

use crate::engine::{Driver, Engine};

/// How long [`wait_until`] waits. It only turns a hang into a failure, so it is generous.
const PATIENCE: Duration = Duration::from_secs(60);

/// Enough for the longest benchmark.
const LONGEST_SCRIPT: Duration = Duration::from_secs(600);

/// WebDriver's codes for keys that type nothing.
pub mod key {
    pub const TAB: &str = "\u{e004}";
    pub const ENTER: &str = "\u{e007}";
    pub const ESCAPE: &str = "\u{e00c}";
    pub const RIGHT: &str = "\u{e014}";
}

/// An open browser. It closes when dropped.
pub struct Browser {
    /// Its engine.
    pub engine: Engine,
    agent: ureq::Agent,
    url: String,
    _driver: Driver,
}

impl Browser {
    /// Starts a headless browser with an empty profile.
    pub fn start(engine: Engine) -> Result<Self> {
        let driver = Driver::start(engine)?;
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        // WebKit's driver leaks a socket for each connection, so one is reused. It is not kept for
        // long, because the other drivers close idle ones without notice.
        let config = config.max_idle_age(Duration::from_secs(2));
        let agent = config.timeout_global(Some(LONGEST_SCRIPT + PATIENCE)).build().into();
        let url = format!("http://127.0.0.1:{}/session", driver.port);
        let mut browser = Self { engine, agent, url, _driver: driver };
        let wanted = json!({ "capabilities": { "alwaysMatch": engine.capabilities() } });
        let session =
            browser.post("", wanted).with_context(|| format!("starting {}", engine.name()))?;
        browser.url += &format!("/{}", session["sessionId"].as_str().context("no session")?);
        browser.post("/timeouts", json!({ "script": LONGEST_SCRIPT.as_millis() }))?;
        Ok(browser)
    }

    /// Sends a WebDriver command, such as `/back`, and returns its value.
    pub fn post(&self, command: &str, body: Value) -> Result<Value> {
        let request = self.agent.post(format!("{}{command}", self.url));
        value(request.content_type("application/json").send(body.to_string())?)
    }

    /// Sends a command of the Chrome DevTools protocol. Chromium only.
    pub fn devtools(&self, command: &str, params: Value) -> Result<Value> {
        self.post("/goog/cdp/execute", json!({ "cmd": command, "params": params }))
    }

    /// Loads an address.
    pub fn go(&self, url: &str) -> Result<()> {
        self.post("/url", json!({ "url": url })).map(drop)
    }

    /// Runs the body of an async JavaScript function, and returns what it returns.
    pub fn run(&self, body: &str) -> Result<Value> {
        // The value travels as text, because drivers round numbers in their own ways.
        let script = format!(
            "const done = arguments[0];
             (async () => {{ {body} }})().then(
                 (value) => done({{ json: JSON.stringify(value ?? null) }}),
                 (error) => done({{ thrown: String(error?.message ?? error) }}));"
        );
        let reply = self.post("/execute/async", json!({ "script": script, "args": [] }))?;
        match reply["json"].as_str() {
            Some(json) => Ok(serde_json::from_str(json)?),
            None => bail!("{}", reply["thrown"].as_str().unwrap_or("the page went away")),
        }
    }

    /// The value of a JavaScript expression, awaited.
    pub fn eval(&self, expression: &str) -> Result<Value> {
        self.run(&format!("return ({expression});"))
    }

    /// Waits until a JavaScript expression is truthy.
    pub fn wait(&self, condition: &str) -> Result<()> {
        wait_until(condition, || Ok(self.eval(&format!("Boolean({condition})"))? == true))
    }

    /// WebDriver's reference to the first element that matches a CSS selector.
    pub fn element(&self, selector: &str) -> Result<Value> {
        self.post("/element", json!({ "using": "css selector", "value": selector }))
    }

    fn on_element(&self, selector: &str, command: &str, body: Value) -> Result<()> {
        let element = self.element(selector)?;
        let id = element["element-6066-11e4-a52e-4f735466cecf"].as_str().context("no element")?;
        self.post(&format!("/element/{id}/{command}"), body).context(selector.to_owned()).map(drop)
    }

    /// Clicks an element.
    pub fn click(&self, selector: &str) -> Result<()> {
        self.on_element(selector, "click", json!({}))
    }

    /// Focuses an element and presses keys.
    pub fn press(&self, selector: &str, keys: &str) -> Result<()> {
        self.on_element(selector, "value", json!({ "text": keys }))
    }

    /// Types over the text of a field.
    pub fn retype(&self, selector: &str, text: &str) -> Result<()> {
        self.run(&format!(
            "const field = document.querySelector({}); field.focus(); field.select();",
            json!(selector)
        ))?;
        self.type_keys(text)
    }

    /// Presses keys, wherever the focus is.
    pub fn type_keys(&self, keys: &str) -> Result<()> {
        let strokes = keys.chars().flat_map(|key| {
            ["keyDown", "keyUp"].map(|stroke| json!({ "type": stroke, "value": key }))
        });
        self.act(json!({ "type": "key", "id": "keys", "actions": strokes.collect::<Vec<_>>() }))
    }

    /// Drags the mouse through points given in pixels from an element's centre.
    pub fn drag(&self, selector: &str, path: &[(i32, i32)]) -> Result<()> {
        let origin = self.element(selector)?;
        let to = |&(x, y): &(i32, i32)| json!({ "type": "pointerMove", "origin": origin, "x": x, "y": y, "duration": 10 });
        let mut actions: Vec<Value> = path.iter().map(to).collect();
        actions.insert(1, json!({ "type": "pointerDown", "button": 0 }));
        actions.push(json!({ "type": "pointerUp", "button": 0 }));
        self.act(json!({ "type": "pointer", "id": "mouse", "actions": actions }))
    }

    /// Performs the actions of one WebDriver input source.
    pub fn act(&self, source: Value) -> Result<()> {
        self.post("/actions", json!({ "actions": [source] })).map(drop)
    }

    /// Sends the commands of `inside` to an iframe.
    pub fn in_frame<T>(&self, selector: &str, inside: impl FnOnce() -> Result<T>) -> Result<T> {
        self.post("/frame", json!({ "id": self.element(selector)? }))?;
        let outcome = inside();
        self.post("/frame/parent", json!({}))?;
        outcome
    }

    /// The viewport as PNG.
    pub fn screenshot(&self) -> Result<Vec<u8>> {
        decode(&value(self.agent.get(format!("{}/screenshot", self.url)).call()?)?)
    }

    /// The page as PDF.
    pub fn print(&self) -> Result<Vec<u8>> {
        decode(&self.post("/print", json!({}))?)
    }

    /// The console's warnings and errors since the last call. Only Chromium's driver has them.
    pub fn take_console(&self) -> Result<Vec<String>> {
        if self.engine != Engine::Chromium {
            return Ok(Vec::new());
        }
        let log = self.post("/se/log", json!({ "type": "browser" }))?;
        let entries = log.as_array().into_iter().flatten();
        Ok(entries.filter_map(|entry| entry["message"].as_str()).map(str::to_owned).collect())
    }
}

/// Polls until something holds, and names it if it never does.
pub fn wait_until(what: &str, mut holds: impl FnMut() -> Result<bool>) -> Result<()> {
    let start = Instant::now();
    while !holds()? {
        ensure!(start.elapsed() < PATIENCE, "this never came true: {what}");
        std::thread::sleep(Duration::from_millis(40));
    }
    Ok(())
}

fn decode(file: &Value) -> Result<Vec<u8>> {
    Ok(BASE64_STANDARD.decode(file.as_str().context("the driver sent no file")?)?)
}

fn value(mut response: ureq::http::Response<ureq::Body>) -> Result<Value> {
    let mut reply: Value =
        serde_json::from_slice(&response.body_mut().with_config().read_to_vec()?)?;
    let value = reply["value"].take();
    ensure!(response.status().is_success(), "{}: {}", value["error"], value["message"]);
    Ok(value)
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.agent.delete(&self.url).call();
    }
}
