//! `<sphere-glass>` and plain iframes as guests in someone else's page.

use anyhow::{Context, Result, ensure};
use driver::{Page, Screen, Server, command_line, key};
use serde_json::json;

use crate::support::{BRIEF, Case, Checks, ENDLESS, INSTANT, Visits, case, open_host, same_bits};

const TALL_GAP: &str = "<div style='height: 3000px'></div>";
const NO_WORKERS: &str = "sphereglass.workers()?.length === 0";
const NO_SCROLL_BARS: &str = "((root) =>
    root.scrollHeight <= root.clientHeight && root.scrollWidth <= root.clientWidth
)(document.documentElement)";

pub fn cases() -> Vec<Case> {
    vec![
        case!(the_element_follows_its_link_and_announces_results),
        case!(each_level_shows_what_it_should_without_scroll_bars),
        case!(a_plain_iframe_fits_its_figure_to_its_height),
        case!(twenty_embeds_load_lazily_and_hold_no_idle_workers),
        case!(a_long_run_waits_for_a_click_and_rests_off_screen),
        case!(an_embed_in_a_folded_section_draws_when_opened),
        case!(an_embed_follows_a_dark_or_light_host),
        case!(an_embed_obeys_only_its_parent),
        case!(the_wheel_and_keys_are_the_hosts_until_the_figure_is_focused),
        case!(a_swipe_scrolls_the_host).chromium_only(),
        case!(a_printed_page_has_the_figures_that_were_seen).chromium_only(),
    ]
}

fn element(link: &str) -> String {
    format!("<sphere-glass link='{link}'></sphere-glass>")
}

/// Opens notes that load `embed.js`, and keep what it announces in `heard`.
fn open_notes(page: &Page, body: &str) -> Result<Server> {
    let scripts = format!(
        "<script>
             var heard = [];
             for (const type of ['result', 'error']) {{
                 addEventListener(type, ({{ detail }}) => heard.push(detail), true);
             }}
         </script>
         <script src='{}embed.js' defer></script>",
        page.server.url
    );
    open_host(page, &format!("{scripts}{body}"))
}

fn set_link(page: &Page, link: &str) -> Result<()> {
    page.run(&format!("document.querySelector('sphere-glass').setAttribute('link', '{link}');"))
        .map(drop)
}

fn the_element_follows_its_link_and_announces_results(page: &Page) -> Result<()> {
    let _host = open_notes(page, &element(INSTANT))?;
    let entries = page.eval("history.length")?;
    page.wait("heard.at(-1)?.lab === 'rates'")?;
    set_link(page, BRIEF)?;
    page.wait("heard.at(-1).lab === 'langevin'")?;
    let native = command_line::compute(BRIEF, 1)?.result;
    same_bits("values", &page.eval("heard.at(-1).values")?, &native["values"])?;
    set_link(page, "lab=rates&xi=(")?;
    page.wait("heard.at(-1).includes?.('xi')")?;
    ensure!(page.eval("history.length")? == entries, "the embed wrote to the host's history");
    Ok(())
}

fn each_level_shows_what_it_should_without_scroll_bars(page: &Page) -> Result<()> {
    // The level, and how many figures and fields it shows.
    let levels = [("figure", "=== 1", 0), ("figure&controls=u", "=== 1", 1), ("page", "> 1", 2)];
    for (level, figures, fields) in levels {
        let _host = open_notes(page, &element(&format!("{INSTANT}&embed={level}")))?;
        page.in_embed("iframe", || {
            page.check(&format!("document.querySelectorAll('#figures canvas').length {figures}"))?;
            page.check(&format!(
                "[...document.querySelectorAll('.field')].filter((f) => f.checkVisibility()).length === {fields}"
            ))?;
            page.wait("Math.abs(document.querySelector('#page').offsetHeight - innerHeight) <= 1")?;
            page.wait(NO_SCROLL_BARS)
        })
        .context(level)?;
    }
    Ok(())
}

fn a_plain_iframe_fits_its_figure_to_its_height(page: &Page) -> Result<()> {
    for (width, height, controls) in [(760, 460, ""), (340, 530, "xi;u"), (760, 300, "u")] {
        let address = format!("{}?{INSTANT}&embed=figure&controls={controls}", page.server.url);
        let frame = format!("<iframe src='{address}' width={width} height={height}></iframe>");
        let _host = open_host(page, &frame)?;
        page.in_embed("iframe", || {
            page.wait(
                "document.querySelector('canvas').getBoundingClientRect().bottom <= innerHeight",
            )?;
            page.wait(NO_SCROLL_BARS)
        })
        .with_context(|| format!("{width} × {height}"))?;
    }
    Ok(())
}

fn twenty_embeds_load_lazily_and_hold_no_idle_workers(page: &Page) -> Result<()> {
    let section = |seed| {
        format!("<section id=s{seed}>{}</section>", element(&format!("{BRIEF}&seed={seed}")))
    };
    let _host = open_notes(page, &(1..=20).map(section).collect::<String>())?;
    let few_are_loaded = "document.querySelectorAll('iframe[src]').length <= 8";
    page.in_embed("#s1 iframe", || page.wait(NO_WORKERS))?;
    page.check(few_are_loaded)?;
    page.run("document.querySelector('#s20').scrollIntoView();")?;
    page.in_embed("#s20 iframe", || {
        page.says("#field-seed", "20")?;
        page.wait(NO_WORKERS)
    })?;
    page.check(few_are_loaded)
}

fn a_long_run_waits_for_a_click_and_rests_off_screen(page: &Page) -> Result<()> {
    let _host = open_notes(page, &(element(ENDLESS) + TALL_GAP))?;
    let wait_inside = |condition| page.in_frame("iframe", || page.wait(condition));
    page.wait_for_embed("iframe")?;
    page.in_frame("iframe", || {
        page.wait_for_status("asking")?;
        page.check(NO_WORKERS)?;
        page.click("#resume")
    })?;
    let working = "sphereglass.workers()?.some((worker) => worker.busy)";
    wait_inside(working)?;
    page.run("scrollTo(0, 3000);")?;
    wait_inside(NO_WORKERS)?;
    page.run("scrollTo(0, 0);")?;
    wait_inside(working)
}

fn an_embed_in_a_folded_section_draws_when_opened(page: &Page) -> Result<()> {
    let plain = format!(
        "<iframe src='{}?{BRIEF}&embed=figure' width=100% height=460></iframe>",
        page.server.url
    );
    for embed in [element(BRIEF), plain] {
        let _host =
            open_notes(page, &format!("<details><summary>Figure</summary>{embed}</details>"))?;
        page.next_frames()?;
        page.click("summary")?;
        page.in_embed("iframe", || {
            page.wait("document.querySelector('canvas').offsetWidth > 0.9 * innerWidth")?;
            page.wait(NO_SCROLL_BARS)
        })?;
    }
    Ok(())
}

fn an_embed_follows_a_dark_or_light_host(page: &Page) -> Result<()> {
    let style = "<style>.night { background: #111; color: #eee }</style>";
    let _host = open_notes(page, &format!("{style}{}", element(INSTANT)))?;
    for (class, theme) in [("night", "dark"), ("", "light")] {
        page.run(&format!("document.body.className = '{class}';"))?;
        let themed = format!("document.documentElement.dataset.theme === '{theme}'");
        page.in_embed("iframe", || page.wait(&themed))?;
    }
    Ok(())
}

fn an_embed_obeys_only_its_parent(page: &Page) -> Result<()> {
    let _host =
        open_notes(page, &(element(INSTANT) + "<iframe id=sibling srcdoc=sibling></iframe>"))?;
    page.in_embed("iframe", || {
        page.run("addEventListener('message', ({ data }) => (window.last = data));")
    })?;
    let order = "document.querySelector('iframe').contentWindow.postMessage({ sphereglass: 'set', link: 'lab=rates&xi=x^6' }, '*')";
    page.in_frame("#sibling", || page.run(&format!("parent.{order};")))?;
    page.in_embed("iframe", || {
        page.wait("window.last?.link")?;
        page.says("#field-xi", "x^4")
    })?;
    page.run(order)?;
    page.in_embed("iframe", || page.wait("document.querySelector('#field-xi').value === 'x^6'"))
}

fn the_wheel_and_keys_are_the_hosts_until_the_figure_is_focused(page: &Page) -> Result<()> {
    let _host = open_notes(page, &(element(INSTANT) + TALL_GAP))?;
    // WebKit's driver sends the difference from the last turn, so no two are alike.
    let turn_wheel = |over, pixels: i32| {
        let origin = page.element(over)?;
        let turn = json!({ "type": "scroll", "origin": origin, "x": 0, "y": 0, "deltaX": 0, "deltaY": pixels });
        page.act(json!({ "type": "wheel", "id": "wheel", "actions": [turn] }))
    };
    page.in_embed("iframe", || Ok(()))?;
    page.run("addEventListener('keydown', ({ key }) => heard.push(key));")?;
    page.type_keys(key::RIGHT)?;
    page.wait("heard.includes('ArrowRight')")?;
    turn_wheel("iframe", 60)?;
    page.wait("scrollY >= 30")?;

    let zoomed = "document.querySelector('.plot button:not([hidden])')";
    page.in_embed("iframe", || {
        page.check(&format!("!{zoomed}"))?;
        page.click("canvas")?;
        // Firefox keeps a run of turns with the page that took the first, until the wheel rests.
        page.run("await new Promise((resume) => setTimeout(resume, 1600));")?;
        turn_wheel("canvas", 150)?;
        page.wait(zoomed)
    })
}

fn a_swipe_scrolls_the_host(page: &Page) -> Result<()> {
    page.emulate(Screen::PHONE)?;
    let _host = open_notes(page, &(element(INSTANT) + TALL_GAP))?;
    page.in_embed("iframe", || Ok(()))?;
    let to = |y| json!({ "type": "pointerMove", "x": 120, "y": y, "duration": 50 });
    let touch = |kind| json!({ "type": kind, "button": 0 });
    let swipe = [to(220), touch("pointerDown"), to(190), to(140), to(60), touch("pointerUp")];
    let finger = json!({ "pointerType": "touch" });
    page.act(json!({ "type": "pointer", "id": "finger", "parameters": finger, "actions": swipe }))?;
    page.wait("scrollY > 50")
}

/// Printing cannot wait for a run, so a figure that was never on screen is not tested.
fn a_printed_page_has_the_figures_that_were_seen(page: &Page) -> Result<()> {
    let body = format!("{}{TALL_GAP}<section>{}</section>", element(BRIEF), element(INSTANT));
    let _host = open_notes(page, &body)?;
    page.in_embed("iframe", || Ok(()))?;
    page.run("document.querySelector('section').scrollIntoView();")?;
    page.in_embed("section iframe", || Ok(()))?;
    let pictures = String::from_utf8_lossy(&page.print()?).matches("/Subtype /Image").count();
    ensure!(pictures == 2, "the PDF has {pictures} pictures");
    Ok(())
}
