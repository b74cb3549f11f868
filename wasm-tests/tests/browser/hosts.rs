//! The site under the conditions that real hosts impose.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use driver::{Page, Reply, Server, paths};

use crate::support::{BRIEF, Case, Checks, Visits, case, node_module, open_host, run, scratch};

pub fn cases() -> Vec<Case> {
    vec![
        case!(the_single_file_works_alone_on_disk),
        case!(the_site_works_on_disk),
        case!(the_site_works_under_a_sub_path),
        case!(wasm_may_be_served_with_the_wrong_type),
        case!(a_strict_content_security_policy_is_enough),
        case!(a_sandbox_without_storage_or_clipboard_is_enough),
        case!(a_missing_module_is_explained),
        case!(the_npm_package_holds_the_working_site).chromium_only().needs(node_module("")),
    ]
}

/// The page at `address` computes on workers, draws, and takes an edit.
fn works_at(page: &Page, address: &str) -> Result<()> {
    page.go(&format!("{address}?{BRIEF}"))?;
    // A page on disk first forwards to the single file, and commands fail meanwhile.
    driver::wait_until("the page starts", || Ok(page.check("window.sphereglass").is_ok()))?;
    page.finishes()?;
    takes_an_edit(page)
}

fn takes_an_edit(page: &Page) -> Result<()> {
    let numbers = page.text("#values")?;
    // WebKit lets nothing in a frame from another site take the focus before a click.
    page.click("#field-beta")?;
    page.press("#slider-beta", driver::key::RIGHT)?;
    driver::wait_until("the numbers change", || Ok(page.text("#values")? != numbers))?;
    page.finishes()
}

/// Serves the site, with each reply changed by `change`.
fn serve_with(change: fn(Reply) -> Option<Reply>) -> Result<Server> {
    Server::start(0, move |path| Reply::file(&paths::dist(), path).and_then(change))
}

fn the_single_file_works_alone_on_disk(page: &Page) -> Result<()> {
    let file = scratch("alone")?.join("my lecture.html");
    fs::copy(paths::dist().join("sphereglass.html"), &file)?;
    works_at(page, &format!("file://{}", file.display()))
}

fn the_site_works_on_disk(page: &Page) -> Result<()> {
    works_at(page, &format!("file://{}", paths::dist().join("index.html").display()))?;
    // The browser refuses to preload the module from disk, and says so.
    page.take_console().map(drop)
}

fn the_site_works_under_a_sub_path(page: &Page) -> Result<()> {
    const FOLDER: &str = "~someone/course/glass/";
    let server = Server::start(0, |path| Reply::file(&paths::dist(), path.strip_prefix(FOLDER)?))?;
    works_at(page, &format!("{}{FOLDER}", server.url))?;
    page.check(&format!("location.pathname === '/{FOLDER}'"))
}

fn wasm_may_be_served_with_the_wrong_type(page: &Page) -> Result<()> {
    let server = serve_with(|reply| {
        let content_type = reply.content_type.strip_prefix("application/wasm");
        Some(Reply {
            content_type: content_type.map_or(reply.content_type, |_| "text/plain"),
            ..reply
        })
    })?;
    works_at(page, &server.url)
}

fn a_strict_content_security_policy_is_enough(page: &Page) -> Result<()> {
    const POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
    let server = serve_with(|reply| Some(Reply { policy: Some(POLICY), ..reply }))?;
    works_at(page, &server.url)?;
    page.click("#share")?;
    page.says("#share-link", "lab=langevin")
}

/// As a learning management system embeds it.
fn a_sandbox_without_storage_or_clipboard_is_enough(page: &Page) -> Result<()> {
    let address = format!("{}index.html?{BRIEF}", page.server.url);
    let frame =
        format!("<iframe sandbox=allow-scripts src='{address}' width=1000 height=700></iframe>");
    let _host = open_host(page, &frame)?;
    page.in_embed("iframe", || {
        page.check("(() => { try { localStorage; } catch { return true; } })()")?;
        takes_an_edit(page)?;
        page.click("#theme")?;
        page.check("document.documentElement.dataset.theme === 'dark'")?;
        page.click("#copy")?;
        page.wait("document.querySelector('#sharing[open], #toast span')")
    })?;
    // The browser reports what the sandbox refused.
    page.take_console().map(drop)
}

fn a_missing_module_is_explained(page: &Page) -> Result<()> {
    let server = serve_with(|reply| (reply.content_type != "application/wasm").then_some(reply))?;
    page.go(&server.url)?;
    ensure!(page.settle()? == "error");
    page.check("document.querySelector('#cannot-start').offsetHeight > 0")?;
    page.take_console().map(drop)
}

fn the_npm_package_holds_the_working_site(page: &Page) -> Result<()> {
    // Packing in the checkout would build the site again, so pack a copy of what it takes.
    let folder = scratch("npm")?;
    let mut manifest: serde_json::Value =
        serde_json::from_slice(&fs::read(paths::root().join("package.json"))?)?;
    manifest["scripts"] = serde_json::json!({});
    fs::write(folder.join("package.json"), manifest.to_string())?;
    run(&folder, Command::new("cp").arg("-R").arg(paths::dist()).arg("."))?;
    let archive = run(&folder, Command::new("npm").args(["pack", "--silent"]))?;
    let install =
        ["install", "--offline", "--no-audit", "--prefix", "user", &format!("./{archive}")];
    run(&folder, Command::new("npm").args(install))?;
    let server = Server::folder(folder.join("user/node_modules/sphereglass/dist"))?;
    works_at(page, &server.url)?;
    let version = manifest["version"].as_str().context("the package has no version")?;
    page.check(&format!("sphereglass.version === '{version}'"))
}
