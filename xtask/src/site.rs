//! Assembles `dist/` from `www/` and the wasm module.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use driver::paths;
use flate2::{Compression, write::GzEncoder};

use crate::shrink::without_layout;
use crate::text;
use crate::wasm::{self, Profile};

/// All that the page loads to show a first plot.
const FIRST_PLOT: [&str; 5] =
    ["index.html", "sphereglass.css", "sphereglass.js", "sphereglass.wasm", "icon.svg"];

/// The most that those files may weigh gzipped, in bytes.
const SIZE_LIMIT: usize = 371_000;

const STYLE_TAG: &str = r#"<link rel="stylesheet" href="sphereglass.css">"#;
const SCRIPT_TAG: &str = r#"<script src="sphereglass.js"></script>"#;

/// Builds the site, but for the thumbnails.
pub fn build(profile: Profile) -> Result<()> {
    // The texts come first, so that a slip in a formula shows before the long compilation.
    let page = read("index.html")?;
    let page = fill(&page, "<!--labs-->", &templates("labs", "text")?)?;
    let page = fill(&page, "<!--tours-->", &templates("tours", "tour")?)?;
    let style = without_layout(&(read("page.css")? + &read("plot.css")?));
    let icon = read("icon.svg")?;
    let module = wasm::build(profile)?;
    let script = module.glue + &without_layout(&read("start.js")?);
    let whole = single_file(&page, &style, &script, &module.wasm, &icon)?;

    let dist = paths::dist();
    fs::create_dir_all(&dist)?;
    fs::write(dist.join("index.html"), page)?;
    fs::write(dist.join("sphereglass.css"), style)?;
    fs::write(dist.join("sphereglass.js"), script)?;
    fs::write(dist.join("sphereglass.wasm"), module.wasm)?;
    fs::write(dist.join("sphereglass.html"), whole)?;
    fs::write(dist.join("embed.js"), read("embed.js")?)?;
    fs::write(dist.join("icon.svg"), icon)?;
    Ok(())
}

fn source(name: impl AsRef<Path>) -> PathBuf {
    paths::root().join("www").join(name)
}

fn read(name: &str) -> Result<String> {
    fs::read_to_string(source(name)).with_context(|| format!("cannot read www/{name}"))
}

/// Replaces the one `slot` of the page.
fn fill(page: &str, slot: &str, content: &str) -> Result<String> {
    ensure!(page.matches(slot).count() == 1, "www/index.html must hold {slot} once");
    Ok(page.replace(slot, content))
}

/// A `<template id="PREFIX-NAME">` for each `www/FOLDER/NAME.md`, in the order of the names.
fn templates(folder: &str, prefix: &str) -> Result<String> {
    let entries = fs::read_dir(source(folder)).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries
        .filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".md")?.to_owned()))
        .collect();
    names.sort();
    let template = |name: &String| {
        let file = format!("{folder}/{name}.md");
        let html = text::typeset(&read(&file)?).with_context(|| format!("www/{file}"))?;
        Ok(format!("<template id=\"{prefix}-{name}\">{html}</template>\n"))
    };
    names.iter().map(template).collect()
}

/// The page with everything that it loads inside it.
fn single_file(page: &str, style: &str, script: &str, wasm: &[u8], icon: &str) -> Result<String> {
    // HTML ends a script at `</script`, and `<!--` changes how it looks for that end.
    let script = script.replace("</script", r"<\/script").replace("<!--", r"\x3C!--");
    let scripts = format!(
        "<script type=\"application/octet-stream\" id=\"wasm\">{}</script>\n\
         <script id=\"code\">{script}</script>",
        BASE64_STANDARD.encode(wasm)
    );
    let icon = format!("\"data:image/svg+xml;base64,{}\"", BASE64_STANDARD.encode(icon));
    // A hint to preload a file would only fail, with the file gone.
    let lines = page.split_inclusive('\n').filter(|line| !line.contains(r#"<link rel="preload""#));
    let page = lines.collect::<String>().replace("\"icon.svg\"", &icon);
    let page = fill(&page, STYLE_TAG, &format!("<style id=\"style\">{style}</style>"))?;
    fill(&page, SCRIPT_TAG, &scripts)
}

/// Prints the gzipped size of what a first plot loads. A full build must be within the limit.
pub fn check_size(profile: Profile) -> Result<()> {
    let kilobytes = |bytes: usize| bytes as f64 / 1000.0;
    let mut total = 0;
    for name in FIRST_PLOT {
        let size = gzipped_size(&paths::dist().join(name))?;
        println!("{name:<18}{:>7.1} kB", kilobytes(size));
        total += size;
    }
    let (size, limit) = (kilobytes(total), kilobytes(SIZE_LIMIT));
    println!("{:<18}{size:>7.1} kB gzipped, of at most {limit} kB", "a first plot");
    if profile == Profile::Full {
        let plain = kilobytes(gzipped_size(&wasm::unpacked(profile))?);
        println!("With gzip alone, and no packing, the module would take {plain:.1} kB.");
        ensure!(total <= SIZE_LIMIT, "the site is too large; see \"Size\" in docs/development.md");
    }
    Ok(())
}

fn gzipped_size(file: &Path) -> Result<usize> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(&fs::read(file)?)?;
    Ok(encoder.finish()?.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_single_file_refers_to_no_other() {
        let page = format!("<link rel=\"icon\" href=\"icon.svg\">{STYLE_TAG}{SCRIPT_TAG}");
        let whole = single_file(&page, "p{}", "'</script>'", b"\0asm", "<svg/>").unwrap();
        assert!(FIRST_PLOT.iter().all(|name| !whole.contains(name)));
        assert!(whole.contains(r#"id="wasm">AGFzbQ==</script>"#));
        assert_eq!(whole.matches("</script").count(), 2);
    }
}
