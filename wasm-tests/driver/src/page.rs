//! The built site, open in a browser.

use std::ops::Deref;

use anyhow::{Context, Result};
use serde_json::json;

use crate::{Browser, Engine, Server, Timed, paths};

/// A link that is done at once and then leaves the workers idle.
const QUIET_LINK: &str = "lab=rates";

/// The device that Chromium pretends to be.
#[derive(Clone, Copy)]
pub struct Screen {
    /// The width in CSS pixels.
    pub width: u64,
    /// The height in CSS pixels.
    pub height: u64,
    /// Device pixels per CSS pixel.
    pub density: f64,
    /// Whether it is a phone.
    pub mobile: bool,
}

impl Screen {
    /// A laptop.
    pub const WIDE: Self = Self { width: 1400, height: 900, density: 1.0, mobile: false };
    /// A phone, upright.
    pub const PHONE: Self = Self { width: 390, height: 844, density: 2.0, mobile: true };
}

/// The part of a link from its `?` or `#` on. A bare query gains the `?`.
pub fn query(link: &str) -> String {
    match link.find(['?', '#']) {
        Some(start) => link[start..].to_owned(),
        None if link.contains('=') => format!("?{link}"),
        None => String::new(),
    }
}

impl Browser {
    /// Lets the page lay itself out and draw.
    pub fn next_frames(&self) -> Result<()> {
        self.run("for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame);").map(drop)
    }

    /// Waits until the run of the current page or frame has ended, and returns its state.
    pub fn settle(&self) -> Result<String> {
        let state = "document.documentElement.dataset.state";
        self.wait(&format!("({state} ?? 'running') !== 'running'"))?;
        Ok(self.eval(state)?.as_str().context("the page has no state")?.to_owned())
    }
}

/// A browser beside a server of `dist/`.
pub struct Page {
    browser: Browser,
    /// The server.
    pub server: Server,
}

impl Deref for Page {
    type Target = Browser;

    fn deref(&self) -> &Browser {
        &self.browser
    }
}

impl Page {
    /// Starts both, with a laptop's window.
    pub fn start(engine: Engine) -> Result<Self> {
        let page =
            Self { server: Server::folder(paths::dist())?, browser: Browser::start(engine)? };
        let Screen { width, height, .. } = Screen::WIDE;
        page.post("/window/rect", json!({ "width": width, "height": height }))?;
        Ok(page)
    }

    /// Loads a link and returns at once.
    pub fn visit(&self, link: &str) -> Result<()> {
        self.go(&format!("{}index.html{}", self.server.url, query(link)))
    }

    /// Loads a link and waits for its state: `done` or `error`.
    pub fn open(&self, link: &str) -> Result<String> {
        self.visit(link)?;
        self.settle()
    }

    /// Loads a page on which nothing runs, ready for [`Page::compute`].
    pub fn open_quiet(&self) -> Result<()> {
        self.open(QUIET_LINK).map(drop)
    }

    /// Runs a link with `window.sphereglass.run`, timed inside the open page.
    pub fn compute(&self, link: &str, workers: Option<usize>) -> Result<Timed> {
        let options = workers.map_or(json!({}), |workers| json!({ "workers": workers }));
        let mut reply = self.run(&format!(
            "const start = performance.now();
             const result = await window.sphereglass.run({}, {options});
             return {{ result, seconds: (performance.now() - start) / 1000 }};",
            json!(link)
        ))?;
        let seconds = reply["seconds"].as_f64().context("no time")?;
        Ok(Timed { seconds, result: reply["result"].take() })
    }

    /// Makes Chromium pretend to have another screen.
    pub fn emulate(&self, screen: Screen) -> Result<()> {
        let Screen { width, height, density, mobile } = screen;
        let metrics = json!({
            "width": width, "height": height, "deviceScaleFactor": density, "mobile": mobile,
        });
        self.devtools("Emulation.setDeviceMetricsOverride", metrics).map(drop)
    }

    /// Makes Chromium report a media feature, such as `prefers-color-scheme`.
    pub fn prefer(&self, feature: &str, value: &str) -> Result<()> {
        let media = json!({ "features": [{ "name": feature, "value": value }] });
        self.devtools("Emulation.setEmulatedMedia", media).map(drop)
    }

    /// Undoes [`Page::emulate`] and [`Page::prefer`].
    pub fn stop_emulating(&self) -> Result<()> {
        if self.engine == Engine::Chromium {
            self.devtools("Emulation.clearDeviceMetricsOverride", json!({}))?;
            self.devtools("Emulation.setEmulatedMedia", json!({}))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_link_is_reduced_to_its_query() {
        assert_eq!(super::query("lab=rates"), "?lab=rates");
        assert_eq!(super::query("https://example.org/index.html?lab=gap"), "?lab=gap");
        assert_eq!(super::query("index.html#v=1&lab=gap"), "#v=1&lab=gap");
        assert_eq!(super::query("index.html"), "");
    }
}
