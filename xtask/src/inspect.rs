//! Looks at links in Chromium: their picture and their speed.

use std::fs;

use anyhow::{Context, Result};
use driver::{Engine, Page, Screen};

use crate::wasm::Profile;
use crate::{Shot, Time, setup, site};

/// Runs `look` on the site in Chromium, and prints the console's errors whatever happens.
fn with_page(build: Option<Profile>, look: impl FnOnce(&Page) -> Result<()>) -> Result<()> {
    setup::chromium()?;
    if let Some(profile) = build {
        site::build(profile)?;
    }
    let page = Page::start(Engine::Chromium)?;
    let outcome = look(&page);
    for message in page.take_console()? {
        eprintln!("console: {message}");
    }
    outcome
}

/// Saves a picture of the whole page.
pub fn shot(flags: &Shot) -> Result<()> {
    with_page((!flags.no_build).then_some(Profile::Quick), |page| {
        let screen = if flags.phone { Screen::PHONE } else { Screen::WIDE };
        page.emulate(screen)?;
        page.prefer("prefers-color-scheme", if flags.dark { "dark" } else { "light" })?;
        page.visit(&flags.link)?;
        // A page that never settles is the one most worth a look.
        match page.settle() {
            Ok(state) => println!("state: {state}"),
            Err(error) => eprintln!("{error}"),
        }
        if let Some(script) = &flags.script {
            println!("script: {}", page.run(script)?);
        }
        let height = page.eval("document.documentElement.scrollHeight")?;
        page.emulate(Screen { height: height.as_u64().context("no height")?, ..screen })?;
        page.next_frames()?;
        fs::write(&flags.png, page.screenshot()?)
            .with_context(|| format!("cannot write {}", flags.png.display()))
    })
}

/// Prints how long each link takes.
pub fn time(flags: &Time) -> Result<()> {
    with_page((!flags.no_build).then_some(Profile::new(flags.quick)), |page| {
        page.open_quiet()?;
        for link in &flags.links {
            let times = driver::repeat(|| page.compute(link, flags.workers))?;
            let (first, best) = (times.first, times.best.seconds);
            println!(
                "{best:>8.3} s (best of {}; the first took {first:.3} s)  {link}",
                times.count
            );
        }
        Ok(())
    })
}
