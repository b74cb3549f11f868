//! Real lecture notes and slides, built from `wasm-tests/notes/` with the Share dialog's snippets.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use driver::{Page, Reply, Server, key, paths};

use crate::support::{Case, Checks, INSTANT, Visits, case, node_module, run, scratch};

const PLAIN: &str = ":not(sphere-glass) > iframe";
const ELEMENT: &str = "sphere-glass > iframe";

pub fn cases() -> Vec<Case> {
    vec![
        case!(quarto_notes_and_slides).chromium_only().needs(quarto()),
        case!(sphinx_notes_in_myst).chromium_only().needs(sphinx()),
        case!(reveal_slides).needs(node_module("reveal.js")),
    ]
}

fn quarto() -> PathBuf {
    paths::tool("quarto").join("bin/quarto")
}

fn sphinx() -> PathBuf {
    paths::tool("venv").join("bin/sphinx-build")
}

/// Copies a source to a scratch folder, with the snippets pasted over `IFRAME` and `ELEMENT`.
fn paste_snippets(page: &Page, source: &str) -> Result<PathBuf> {
    page.shows(INSTANT)?;
    page.click("#share")?;
    let source = paths::root().join("wasm-tests/notes").join(source);
    let text = fs::read_to_string(&source)?
        .replace("IFRAME", &page.text("#share-iframe")?)
        .replace("ELEMENT", &page.text("#share-element")?);
    let folder = scratch("notes")?;
    fs::write(folder.join(source.file_name().unwrap_or_default()), text)?;
    Ok(folder)
}

fn serve(folder: &Path) -> Result<Server> {
    let folder = folder.to_owned();
    Server::start(0, move |path| match path.strip_prefix("reveal/") {
        Some(path) => Reply::file(&node_module("reveal.js/dist"), path),
        None if path == "favicon.ico" => Some(Reply::html("")),
        None => Reply::file(&folder, path),
    })
}

/// The embed draws, and its slider works under the pointer.
fn drive(page: &Page, frame: &str) -> Result<()> {
    page.in_embed(frame, || {
        let before = page.picture()?;
        page.click("#slider-u")?;
        page.wait("document.querySelector('#field-u').value !== '-1.75'")?;
        page.finishes()?;
        ensure!(page.picture()? != before, "the figure in {frame} did not follow its slider");
        Ok(())
    })
}

fn drive_notes(page: &Page, address: &str) -> Result<()> {
    page.go(address)?;
    [PLAIN, ELEMENT].into_iter().try_for_each(|frame| {
        page.run(&format!(
            "document.querySelector('{frame}').scrollIntoView({{ behavior: 'instant' }});"
        ))?;
        drive(page, frame)
    })
}

/// The slides are a title, an iframe and an element. The arrow key turns them past a live figure.
fn drive_slides(page: &Page, address: &str) -> Result<()> {
    page.go(address)?;
    page.wait("window.Reveal?.isReady()")?;
    page.check("Reveal.getScale() !== 1")?;
    for (slide, frame) in [(1, PLAIN), (2, ELEMENT)] {
        page.type_keys(key::RIGHT)?;
        page.wait(&format!("Reveal.getIndices().h === {slide}"))?;
        page.in_embed(frame, || Ok(()))?;
        // The figure fills its slide, as scaled, and stays on it.
        page.wait(&format!(
            "((box) => box.width > 0.6 * Reveal.getConfig().width * Reveal.getScale() && box.bottom <= innerHeight
             )(document.querySelector('{frame}').getBoundingClientRect())"
        ))?;
    }
    // WebKit lets nothing in a frame from another site take the focus before a click.
    page.click(ELEMENT)?;
    page.in_embed(ELEMENT, || page.press("#slider-u", key::RIGHT))?;
    page.in_embed(ELEMENT, || page.wait("document.querySelector('#field-u').value > -1.75"))?;
    page.check("Reveal.getIndices().h === 2")
}

fn quarto_notes_and_slides(page: &Page) -> Result<()> {
    let folder = paste_snippets(page, "notes.qmd")?;
    // Quarto from conda-forge finds its parts only in an activated environment.
    let mut render = Command::new("micromamba");
    render.args(["run", "--prefix"]).arg(paths::tool("quarto")).args([
        "quarto",
        "render",
        "notes.qmd",
    ]);
    run(&folder, &mut render)?;
    let server = serve(&folder)?;
    drive_notes(page, &format!("{}notes.html", server.url))?;
    drive_slides(page, &format!("{}slides.html", server.url))?;
    // Chromium warns of a tag in Quarto's own template.
    page.take_console().map(drop)
}

fn sphinx_notes_in_myst(page: &Page) -> Result<()> {
    let folder = paste_snippets(page, "myst/index.md")?;
    run(
        &folder,
        Command::new(sphinx()).args(["-W", "-C", "-D", "extensions=myst_parser", ".", "html"]),
    )?;
    let server = serve(&folder.join("html"))?;
    drive_notes(page, &server.url)
}

fn reveal_slides(page: &Page) -> Result<()> {
    let server = serve(&paste_snippets(page, "reveal.html")?)?;
    drive_slides(page, &format!("{}reveal.html", server.url))
}
