//! Taking things away: snippets, downloads and saved pages. Also pins, tours and the gallery.

use std::fs;

use anyhow::{Context, Result, ensure};
use driver::{Page, command_line, key, paths};
use serde_json::Value;

use crate::support::{BRIEF, Case, Checks, INSTANT, Visits, case, open_host, same_bits, scratch};

pub fn cases() -> Vec<Case> {
    vec![
        case!(the_snippets_work_when_pasted),
        case!(a_blocked_clipboard_offers_the_link_as_text),
        case!(downloads_hold_what_the_command_line_writes),
        case!(a_saved_page_shows_its_result_without_computing),
        case!(a_pin_travels_in_the_link),
        case!(the_presenter_view_fills_the_window),
        case!(every_preset_has_a_thumbnail).chromium_only().needs(paths::dist().join("thumbnails")),
        case!(every_step_of_every_tour_opens).chromium_only(),
    ]
}

fn the_snippets_work_when_pasted(page: &Page) -> Result<()> {
    page.shows("lab=rates&xi=0.9x^4+0.1x^12")?;
    page.click("#share")?;
    page.says("#share-link", "xi=0.9x%5E4%2B0.1x%5E12")?;
    page.check("document.querySelector('#qr path').getBBox().width >= 21")?;
    for snippet in [page.text("#share-iframe")?, page.text("#share-element")?] {
        let _host = open_host(page, &snippet)?;
        page.in_embed("iframe", || page.says("#field-xi", "0.9x^4+0.1x^12"))?;
    }
    Ok(())
}

fn a_blocked_clipboard_offers_the_link_as_text(page: &Page) -> Result<()> {
    page.shows(INSTANT)?;
    page.run("navigator.clipboard.writeText = () => Promise.reject(new Error('blocked'));")?;
    page.click("#copy")?;
    page.wait("document.querySelector('#sharing').open")?;
    page.says("#share-link", "lab=rates")?;
    page.says("#share-note", "blocked")
}

/// Clicks a button, and returns the text that it would have saved.
fn download(page: &Page, button: &str) -> Result<String> {
    page.run(
        "window.offered = null;
         document.querySelector('#download').onclick = (event) => {
             event.preventDefault();
             window.offered = fetch(event.target.href).then((file) => file.text());
         };",
    )?;
    page.click(button)?;
    page.wait("window.offered")?;
    page.string("await window.offered")
}

fn downloads_hold_what_the_command_line_writes(page: &Page) -> Result<()> {
    page.shows(INSTANT)?;
    page.click("#figures [data-do=export]")?;
    let file = |format: &str| download(page, &format!("#export [data-for={format}]"));
    let table = page.text("#table-name")?;
    let csv = command_line::output(&["run", INSTANT, "--format", "csv", "--table", &table], "")?;
    ensure!(file("csv")? == csv, "the CSV differs");
    let json: Value = serde_json::from_str(&file("json")?)?;
    same_bits("values", &json["values"], &command_line::compute(INSTANT, 1)?.result["values"])?;
    for (format, mark) in
        [("svg", "<svg"), ("png", "PNG"), ("tikz", "addplot"), ("latex", "toprule")]
    {
        let text = file(format)?;
        ensure!(text.contains(mark), "the {format} file has no {mark}");
        ensure!(text.contains("lab=rates"), "the {format} file lacks its link");
    }
    Ok(())
}

fn a_saved_page_shows_its_result_without_computing(page: &Page) -> Result<()> {
    page.shows(BRIEF)?;
    let numbers = page.text("#values")?;
    let folder = scratch("saved")?;
    // The second time, it is a saved page that saves.
    for name in ["first.html", "second.html"] {
        page.click("#share")?;
        let saved = download(page, "#save")?;
        let no_workers = "<head><script>delete window.Worker;</script>";
        fs::write(folder.join(name), saved.replacen("<head>", no_workers, 1))?;
        page.go(&format!("file://{}", folder.join(name).display()))?;
        page.finishes()?;
        ensure!(page.text("#values")? == numbers, "{name} shows other numbers");
    }
    Ok(())
}

fn a_pin_travels_in_the_link(page: &Page) -> Result<()> {
    page.shows("lab=rates&xi=x^6&u=-1.75")?;
    let unpinned = page.picture()?;
    page.shows(INSTANT)?;
    page.click("#figures [data-do=pin]")?;
    page.retype("#field-xi", &format!("x^6{}", key::ENTER))?;
    page.wait_for_link("link.get('xi') === 'x^6' && link.has('pin')")?;
    page.finishes()?;
    ensure!(page.picture()? != unpinned, "the pinned curves are not drawn");
    page.matches_its_address()
}

fn the_presenter_view_fills_the_window(page: &Page) -> Result<()> {
    page.shows(INSTANT)?;
    // A real full screen would resize the window for the tests that follow.
    page.run("Element.prototype.requestFullscreen = async () => {};")?;
    page.click("#figures [data-do=present]")?;
    page.wait(
        "(({ width, height, bottom }) =>
            width > 0.85 * innerWidth && height > 0.7 * innerHeight && bottom <= innerHeight
         )(document.querySelector('#figures canvas').getBoundingClientRect())",
    )?;
    page.type_keys(key::ESCAPE)?;
    page.wait("document.querySelectorAll('#figures canvas').length > 1")
}

fn every_preset_has_a_thumbnail(page: &Page) -> Result<()> {
    page.shows(INSTANT)?;
    page.server.take_requests();
    page.click("#open-gallery")?;
    page.wait("document.querySelector('#gallery img').naturalWidth")?;
    let labs = command_line::labs()?;
    let presets = labs.iter().filter_map(|lab| lab["presets"].as_array()).flatten().count();
    ensure!(page.server.take_requests().len() < presets, "the thumbnails are not lazy");
    let decoded = page.run(
        "const images = [...document.querySelectorAll('#gallery img')];
         await Promise.all(images.map((image) => ((image.loading = 'eager'), image.decode())));
         return images.length;",
    )?;
    ensure!(decoded == presets, "{decoded} thumbnails for {presets} presets");
    page.click("#gallery-presets a")?;
    page.wait("!document.querySelector('#gallery').open && location.search.includes('v=1')")?;
    page.finishes()
}

fn every_step_of_every_tour_opens(page: &Page) -> Result<()> {
    page.shows(INSTANT)?;
    page.click("#open-gallery")?;
    let tours =
        page.eval("[...document.querySelectorAll('#gallery-tours a')].map((a) => a.href)")?;
    let tours: Vec<String> = serde_json::from_value(tours)?;
    ensure!(tours.len() >= 5, "there are only {} tours", tours.len());
    for tour in tours {
        page.go(&tour)?;
        for step in 1.. {
            page.wait(&format!(
                "document.querySelector('#tour-place').innerText.includes('step {step} ')"
            ))?;
            page.check("document.documentElement.dataset.status !== 'refused'")
                .with_context(|| format!("step {step} of {tour}"))?;
            if page.eval("document.querySelector('#tour-next').hidden")? == true {
                break;
            }
            page.click("#tour-next")?;
        }
    }
    Ok(())
}
