//! The built site in each installed browser. Run it with `cargo xtask test browser [FILTER]`.
//!
//! A test is named `engine::topic::case`. The tests of one engine share a browser, and each fails
//! on any warning in the console.

mod access;
mod embeds;
mod endurance;
mod hosts;
mod labs;
mod notes;
mod playground;
mod plots;
mod runs;
mod sharing;
mod start;
mod support;

use std::fs;
use std::process::ExitCode;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use driver::{Engine, Page, paths};
use libtest_mimic::{Arguments, Trial};

use crate::support::Case;

/// The browser of the last test, unless that failed.
static SPARE: Mutex<Option<Page>> = Mutex::new(None);

fn main() -> Result<ExitCode> {
    let mut trials = Vec::new();
    for engine in Engine::ALL.into_iter().filter(|engine| engine.driver().is_some()) {
        let topics = [
            ("playground", playground::cases()),
            ("plots", plots::cases()),
            ("start", start::cases()),
            ("runs", runs::cases()),
            ("endurance", endurance::cases()),
            ("labs", labs::cases()?),
            ("sharing", sharing::cases()),
            ("access", access::cases()),
            ("hosts", hosts::cases()),
            ("embeds", embeds::cases()),
            ("notes", notes::cases()),
        ];
        for (topic, cases) in topics {
            let cases = cases.into_iter().filter(|case| case.runs_in(engine));
            trials.extend(cases.map(|case| trial(engine, topic, case)));
        }
    }
    ensure!(!trials.is_empty(), "no browser is installed");
    let arguments = Arguments { test_threads: Some(1), ..Arguments::from_args() };
    let conclusion = libtest_mimic::run(&arguments, trials);
    drop(take_spare());
    Ok(conclusion.exit_code())
}

fn take_spare() -> Option<Page> {
    SPARE.lock().expect("no holder panics").take()
}

fn trial(engine: Engine, topic: &str, case: Case) -> Trial {
    let name = format!("{}::{topic}::{}", engine.name(), case.name);
    let picture = paths::target().join("browser-failures").join(name.replace("::", "-") + ".png");
    let ignored = case.lacks_a_tool();
    let attempt = move || -> Result<()> {
        let spare = take_spare().filter(|page| page.engine == engine);
        let page = spare.map_or_else(|| Page::start(engine), Ok)?;
        if let Err(error) = run(&page, &case) {
            fs::create_dir_all(picture.parent().expect("joined above"))?;
            fs::write(&picture, page.screenshot().unwrap_or_default())?;
            let console = page.take_console().unwrap_or_default().join("\n");
            anyhow::bail!("{error:#}\n{console}\nThe page is pictured in {}", picture.display());
        }
        *SPARE.lock().expect("no holder panics") = Some(page);
        Ok(())
    };
    // Drivers have races of their own, so a test gets a second try in a new browser, and says so.
    let test = move || {
        attempt().or_else(|error| {
            eprintln!("FLAKY, if the second try passes: {error:#}");
            attempt()
        })
    };
    Trial::test(name, move || Ok(test().map_err(|error| format!("{error:#}"))?))
        .with_ignored_flag(ignored)
}

fn run(page: &Page, case: &Case) -> Result<()> {
    (case.test)(page)?;
    let mut console = page.take_console()?;
    // A filtered run draws no thumbnails. One test checks that they are all there.
    console.retain(|message| !message.contains("/thumbnails/"));
    ensure!(console.is_empty(), "the console says: {:.2000}", console.join("\n"));
    page.stop_emulating()?;
    page.go("about:blank")
}
