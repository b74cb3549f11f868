//! The page as a visitor uses it: links, controls, mistakes and the history.

use anyhow::{Result, ensure};
use driver::{Page, Screen, command_line, key};
use serde_json::json;

use crate::support::{BRIEF, Case, Checks, FIGURES_ARE_DRAWN, INSTANT, Visits, case};

pub fn cases() -> Vec<Case> {
    vec![
        case!(the_start_view_moves),
        case!(walkers_move_over_a_globe_that_is_drawn_once),
        case!(a_figure_off_screen_catches_up_when_a_drag_ends),
        case!(the_figure_that_a_link_names_stands_first),
        case!(a_link_fills_the_controls_and_numbers),
        case!(a_slider_moves_the_figure_and_the_address),
        case!(a_bad_expression_keeps_its_text_and_the_last_figure),
        case!(a_bad_link_gets_the_command_lines_message),
        case!(markup_in_a_link_stays_text),
        case!(a_reload_keeps_the_state),
        case!(back_and_forward_undo_and_redo),
        case!(a_long_drag_stays_within_safaris_limit_on_history_updates),
        case!(a_long_link_travels_in_the_fragment),
        case!(no_other_host_is_asked_for_anything),
        case!(a_phone_gets_sharp_figures_that_fit).chromium_only(),
    ]
}

fn the_start_view_moves(page: &Page) -> Result<()> {
    page.visit("")?;
    page.finishes()?;
    page.run("window.first = document.querySelector('#figures canvas').toDataURL();")?;
    page.wait("document.querySelector('#figures canvas').toDataURL() !== window.first")
}

fn walkers_move_over_a_globe_that_is_drawn_once(page: &Page) -> Result<()> {
    page.shows("lab=landscape&xi=x^4")?;
    page.run(
        "const context = document.querySelector('#figures canvas').getContext('2d');
         window.calls = { fillText: 0, arc: 0 };
         for (const name in window.calls) {
             const draw = context[name].bind(context);
             context[name] = (...values) => (window.calls[name]++, draw(...values));
         }",
    )?;
    page.wait("window.calls.arc > 1000")?;
    page.check("window.calls.fillText === 0")
}

fn a_figure_off_screen_catches_up_when_a_drag_ends(page: &Page) -> Result<()> {
    page.shows("lab=statics&xi=x^3&beta=2")?;
    page.run(
        "const canvas = document.querySelector('[data-figure=parisi] canvas');
         canvas.closest('.card').style.marginTop = '5000px';
         const slider = document.querySelector('#slider-beta');
         window.picture = () => canvas.toDataURL();
         window.before = window.picture();
         slider.value = slider.max;
         for (const name of ['input', 'change']) {
             slider.dispatchEvent(new Event(name, { bubbles: true }));
         }",
    )?;
    page.wait("window.picture() !== window.before")
}

fn the_figure_that_a_link_names_stands_first(page: &Page) -> Result<()> {
    page.shows("lab=rates&figure=shift")?;
    page.check("document.querySelector('#figures .card').dataset.figure === 'shift'")?;
    page.check("document.querySelectorAll('#figures .card').length === 3")
}

fn a_link_fills_the_controls_and_numbers(page: &Page) -> Result<()> {
    page.shows(INSTANT)?;
    page.says("#field-xi", "x^4")?;
    page.says("#field-u", "-1.75")?;
    // E₁ of the pure 4-spin model.
    page.says("#numbers", "1.7833003012540")?;
    page.check("document.querySelector('#text math')")
}

fn a_slider_moves_the_figure_and_the_address(page: &Page) -> Result<()> {
    page.shows(INSTANT)?;
    let before = page.picture()?;
    page.drag("#slider-u", &[(-20, 0), (0, 0), (20, 0), (40, 0)])?;
    page.wait_for_link("link.get('u') === document.querySelector('#field-u').value")?;
    page.finishes()?;
    ensure!(page.text("#field-u")? != "-1.75", "the field did not follow");
    ensure!(page.picture()? != before, "the figure did not follow");
    page.matches_its_address()
}

fn a_bad_expression_keeps_its_text_and_the_last_figure(page: &Page) -> Result<()> {
    page.shows(INSTANT)?;
    page.retype("#field-xi", &format!("(x^3+{}", key::ENTER))?;
    page.wait_for_status("refused")?;
    ensure!(page.settle()? == "error");
    ensure!(page.text("#field-xi")? == "(x^3+", "the text was changed");
    page.says("#message-xi", "xi")?;
    page.check("document.querySelector('#message-xi').offsetHeight > 0")?;
    page.check(FIGURES_ARE_DRAWN)?;

    page.retype("#field-xi", &format!("x^3{}", key::ENTER))?;
    page.wait_for_status("done")?;
    ensure!(page.text("#message-xi")?.is_empty(), "the message stayed");
    // E₀ of the pure 3-spin model is 1.6569984.
    page.says("#all-values", "1.65699")
}

fn a_bad_link_gets_the_command_lines_message(page: &Page) -> Result<()> {
    for link in ["lab=ratse", "lab=rates&betta=2", "lab=langevin&n=5000", "lab=rates&u=%E2%"] {
        ensure!(page.open(link)? == "error", "{link} was accepted");
        let shown = page.text("#message")?;
        let rejection = page.compute(link, None).err().map(|error| error.to_string());
        ensure!(rejection.as_ref() == Some(&shown), "`{shown}`, but run() gave {rejection:?}");
        let native = command_line::compute(link, 1).err().map(|error| error.to_string());
        ensure!(
            native.is_some_and(|native| !shown.is_empty() && native.contains(&shown)),
            "{shown}"
        );
    }
    Ok(())
}

fn markup_in_a_link_stays_text(page: &Page) -> Result<()> {
    let markup = "%22%3E%3Cb%20id%3Dstray%3Ebold%3C%2Fb%3E";
    for name in ["lab", "xi", "u", "figure", "hide", "controls", "tour", "pin", markup] {
        let lab = if name == "lab" { "" } else { "lab=rates&" };
        page.open(&format!("{lab}{name}={markup}"))?;
        page.click("#share")?;
        page.check("!document.getElementById('stray')")?;
        page.check(
            "![...document.querySelectorAll('textarea')].some((t) => t.value.includes('<b '))",
        )?;
    }
    Ok(())
}

fn a_reload_keeps_the_state(page: &Page) -> Result<()> {
    page.shows(BRIEF)?;
    page.retype("#field-beta", &format!("1.25{}", key::ENTER))?;
    page.wait_for_link("link.get('beta') === '1.25' && link.has('seed')")?;
    page.finishes()?;
    page.matches_its_address()?;
    page.says("#field-beta", "1.25")
}

fn back_and_forward_undo_and_redo(page: &Page) -> Result<()> {
    page.shows(INSTANT)?;
    // A whole drag is one step of the history.
    page.drag("#slider-u", &[(-20, 0), (0, 0), (20, 0), (40, 0)])?;
    let dragged = page.text("#field-u")?;
    page.click("a[data-lab=statics]")?;
    page.wait_for_link("link.get('lab') === 'statics'")?;
    let steps = [("back", dragged.as_str()), ("back", "-1.75"), ("forward", dragged.as_str())];
    for (direction, u) in steps {
        page.run(&format!("history.{direction}();"))?;
        page.wait(&format!("document.querySelector('#field-u')?.value === {}", json!(u)))?;
        page.finishes()?;
    }
    Ok(())
}

/// Safari throws once a page has written to the history 100 times in 30 seconds.
fn a_long_drag_stays_within_safaris_limit_on_history_updates(page: &Page) -> Result<()> {
    page.shows(INSTANT)?;
    page.run(
        "window.writes = [];
         for (const name of ['pushState', 'replaceState']) {
             const write = history[name].bind(history);
             history[name] = (...args) => (writes.push(performance.now()), write(...args));
         }
         const slider = document.querySelector('#slider-u');
         for (let move = 0; move < 150; move++) {
             slider.value = +slider.min + (slider.max - slider.min) * ((move * 0.37) % 1);
             slider.dispatchEvent(new Event('input', { bubbles: true }));
             await new Promise((resume) => setTimeout(resume));
         }
         slider.dispatchEvent(new Event('change', { bubbles: true }));",
    )?;
    page.wait_for_link("link.get('u') === document.querySelector('#field-u').value")?;
    page.check("writes.every((time, i) => i < 99 || time - writes[i - 99] > 30000)")
}

fn a_long_link_travels_in_the_fragment(page: &Page) -> Result<()> {
    let terms: Vec<String> = (3..150).map(|degree| format!("0.00123456x^{degree}")).collect();
    page.shows(&format!("#v=1&lab=rates&xi={}", terms.join("%2B")))?;
    page.retype("#field-u", &format!("-1.5{}", key::ENTER))?;
    page.wait("location.search === '' && location.hash.includes('u=-1.5')")?;
    page.finishes()?;
    page.matches_its_address()
}

fn no_other_host_is_asked_for_anything(page: &Page) -> Result<()> {
    page.server.take_requests();
    page.shows(BRIEF)?;
    // The size check counts no thumbnail and not the one-file page, so a first plot may load none.
    let requests = page.server.take_requests();
    let uncounted = |path: &String| path.contains('/') || path == "sphereglass.html";
    ensure!(!requests.iter().any(uncounted), "a first plot loaded {requests:?}");
    page.click("#open-gallery")?;
    page.wait("document.querySelector('#gallery img')?.complete ?? true")?;
    page.check(
        "performance.getEntriesByType('resource').every(({ name }) => new URL(name).origin === origin)",
    )?;
    page.check("[...document.querySelectorAll('[src], link')].every((e) => new URL(e.src ?? e.href).origin === origin)")
}

fn a_phone_gets_sharp_figures_that_fit(page: &Page) -> Result<()> {
    page.emulate(Screen::PHONE)?;
    page.shows(INSTANT)?;
    page.check(&format!("document.documentElement.scrollWidth <= {}", Screen::PHONE.width))?;
    page.check(
        "[...document.querySelectorAll('#figures canvas')].every((canvas) =>
            Math.abs(canvas.width - 2 * canvas.getBoundingClientRect().width) <= 2)",
    )
}
