//! The ways to fail that a full build changes: it is packed, and its panics are merged.

use anyhow::Result;
use driver::{Page, Reply, Server, paths};

use crate::support::{Case, Checks, case};

pub fn cases() -> Vec<Case> {
    vec![case!(a_panic_is_owned_up_to), case!(a_module_cut_short_gives_a_message)]
}

fn a_panic_is_owned_up_to(page: &Page) -> Result<()> {
    page.open_quiet()?;
    // Firefox runs our scripts apart from the page, whose `let` variables only its own `eval` sees.
    page.run(
        "window.eval('console.error = () => {}; try { wasm_bindgen.report_bug() } catch {}')",
    )?;
    page.check("document.getElementById('message').textContent.includes('met a bug')")
}

fn a_module_cut_short_gives_a_message(page: &Page) -> Result<()> {
    let server = Server::start(0, |path| {
        let mut reply = Reply::file(&paths::dist(), path)?;
        if path.ends_with(".wasm") {
            reply.body.truncate(reply.body.len() - 1000);
        }
        Some(reply)
    })?;
    page.go(&server.url)?;
    page.wait("!document.getElementById('cannot-start').hidden")?;
    page.take_console().map(drop)
}
