//! Finds and starts the WebDriver of each browser engine.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::paths;

/// A browser engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// Chromium or Chrome, through chromedriver.
    Chromium,
    /// Firefox, through geckodriver.
    Firefox,
    /// WebKitGTK, through WebKitWebDriver on a virtual screen.
    WebKit,
}

impl Engine {
    /// Every engine.
    pub const ALL: [Self; 3] = [Self::Chromium, Self::Firefox, Self::WebKit];

    /// The name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Chromium => "chromium",
            Self::Firefox => "firefox",
            Self::WebKit => "webkit",
        }
    }

    /// The browser's program, if it is on the `PATH`. WebKit's driver brings its own.
    pub fn browser(self) -> Option<PathBuf> {
        let names: &[&str] = match self {
            Self::Chromium => &["chromium", "chromium-browser", "google-chrome"],
            Self::Firefox => &["firefox-esr", "firefox"],
            Self::WebKit => &[],
        };
        names.iter().find_map(|name| which::which(name).ok())
    }

    /// The driver's program, if all that it needs is installed.
    pub fn driver(self) -> Option<PathBuf> {
        match self {
            Self::Chromium => which::which("chromedriver").ok(),
            Self::Firefox => self.browser().and_then(|_| {
                let cached = || which::which(paths::tool("gecko").join("bin/geckodriver"));
                which::which("geckodriver").or_else(|_| cached()).ok()
            }),
            Self::WebKit => which::which("Xvfb").and(which::which("WebKitWebDriver")).ok(),
        }
    }

    /// WebDriver capabilities for a headless browser that stays off the network.
    pub fn capabilities(self) -> Value {
        match self {
            Self::Chromium => {
                let mut args = vec![
                    "--headless",
                    "--disable-gpu",
                    "--disable-quic",
                    "--no-first-run",
                    "--disable-background-networking",
                    "--disable-component-update",
                    "--disable-sync",
                    "--disable-dev-shm-usage",
                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
                ];
                if is_root() {
                    args.push("--no-sandbox");
                }
                let mut options = json!({ "args": args });
                if let Some(binary) = self.browser() {
                    options["binary"] = json!(binary);
                }
                json!({ "goog:chromeOptions": options, "goog:loggingPrefs": { "browser": "WARNING" } })
            }
            Self::Firefox => json!({ "moz:firefoxOptions": {
                "binary": self.browser(),
                "args": ["-headless"],
                "prefs": {
                    "network.dns.disabled": true,
                    "network.captive-portal-service.enabled": false,
                    "network.connectivity-service.enabled": false,
                    "toolkit.telemetry.enabled": false,
                    "datareporting.policy.dataSubmissionEnabled": false,
                    "datareporting.healthreport.uploadEnabled": false,
                    "app.update.auto": false,
                    "app.normandy.enabled": false,
                    "extensions.update.enabled": false,
                },
            }}),
            Self::WebKit => json!({}),
        }
    }
}

/// Whether this process runs as the superuser.
pub fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout.trim_ascii() == b"0")
}

/// A child process that ends when dropped. It stays in our process group, so Ctrl-C reaches it.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A running WebDriver server.
pub(crate) struct Driver {
    pub port: u16,
    _process: Process,
    _screen: Option<Process>,
}

impl Driver {
    pub fn start(engine: Engine) -> Result<Self> {
        let name = engine.name();
        let program =
            engine.driver().with_context(|| format!("no driver for {name} is installed"))?;
        let port = TcpListener::bind(("127.0.0.1", 0))?.local_addr()?.port();
        let mut command = Command::new(program);
        command.arg(format!("--port={port}")).stdout(Stdio::null()).stderr(Stdio::null());
        let mut screen = None;
        match engine {
            Engine::Chromium => {}
            Engine::Firefox => _ = command.arg("--websocket-port=0"),
            Engine::WebKit => {
                let (process, display) = virtual_screen()?;
                command.env("DISPLAY", display).env("GDK_BACKEND", "x11");
                screen = Some(process);
            }
        }
        let mut process = Process(command.spawn()?);
        let start = Instant::now();
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            if let Some(status) = process.0.try_wait()? {
                bail!("the driver for {name} ended at once, with {status}");
            }
            ensure!(start.elapsed().as_secs() < 60, "the driver for {name} does not answer");
            std::thread::sleep(Duration::from_millis(25));
        }
        Ok(Self { port, _process: process, _screen: screen })
    }
}

/// Starts Xvfb on a free display, and returns that display's name.
fn virtual_screen() -> Result<(Process, String)> {
    let mut command = Command::new("Xvfb");
    command.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1200x24"]);
    let mut process = Process(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
    let mut number = String::new();
    BufReader::new(process.0.stdout.as_mut().expect("piped above")).read_line(&mut number)?;
    ensure!(!number.is_empty(), "Xvfb did not start");
    Ok((process, format!(":{}", number.trim())))
}
