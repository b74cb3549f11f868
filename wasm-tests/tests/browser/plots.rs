//! Figures under a real mouse, keyboard and finger.

use anyhow::{Result, bail};
use driver::{Page, Screen, key};
use serde_json::{Value, json};

use crate::support::{Case, Checks, case};

/// One figure, with u from −2.5 to 0, a legend, and a knob in the middle of its axis.
const RATES: &str = "lab=rates&u=-1.25&figure=curves";
const CANVAS: &str = "#figures canvas";
const THE_CANVAS: &str = "document.querySelector('#figures canvas')";
const STATUS: &str = "document.querySelector('.plot-status').textContent";
const DELETE: &str = "\u{e017}";

pub fn cases() -> Vec<Case> {
    vec![
        case!(a_box_zooms_into_the_link_and_the_button_resets),
        case!(a_legend_entry_hides_its_curve),
        case!(a_knob_follows_the_mouse_in_a_scaled_page),
        case!(keys_read_move_and_zoom),
        case!(keys_add_and_delete_an_atom),
        case!(the_globe_turns),
        case!(the_wheel_is_the_pages_until_the_figure_has_the_focus),
        case!(a_hidden_figure_is_drawn_once_it_is_shown),
        case!(the_canvas_follows_the_screen).chromium_only(),
        case!(a_finger_scrolls_until_a_tap_and_then_pinches).chromium_only(),
    ]
}

/// A JavaScript expression: a parameter of the address, or null.
fn parameter(name: &str) -> String {
    format!("new URLSearchParams(location.search).get('{name}')")
}

fn open(page: &Page, link: &str) -> Result<()> {
    page.visit(link)?;
    page.finishes()?;
    page.run(&format!("{THE_CANVAS}.scrollIntoView({{ block: 'center' }})"))?;
    page.next_frames()
}

fn mouse(page: &Page, actions: Value) -> Result<()> {
    page.act(json!({ "type": "pointer", "id": "mouse", "actions": actions }))
}

fn move_to(page: &Page, (x, y): (i32, i32)) -> Result<Value> {
    Ok(json!({ "type": "pointerMove", "origin": page.element(CANVAS)?, "x": x, "y": y }))
}

/// Moves the mouse up from the canvas's lower edge, at `x`, until it gets this CSS cursor.
fn find(page: &Page, x: i32, cursor: &str) -> Result<(i32, i32)> {
    let half = page.eval(&format!("{THE_CANVAS}.getBoundingClientRect().height >> 1"))?;
    let half = half.as_i64().unwrap_or(0) as i32;
    for y in (half - 110..half - 6).rev().step_by(6) {
        mouse(page, json!([move_to(page, (x, y))?]))?;
        page.next_frames()?;
        if page.eval(&format!("{THE_CANVAS}.style.cursor"))? == cursor {
            return Ok((x, y));
        }
    }
    bail!("the cursor never became {cursor}")
}

fn a_box_zooms_into_the_link_and_the_button_resets(page: &Page) -> Result<()> {
    open(page, RATES)?;
    page.drag(CANVAS, &[(-100, -60), (0, 0), (120, 40)])?;
    page.wait(&format!("{} && {}", parameter("xrange"), parameter("yrange")))?;
    let ends = format!("{}.split('..').map(Number)", parameter("xrange"));
    page.check(&format!("(([a, b]) => -2 < a && a < -1.3 && -1.2 < b && b < -0.5)({ends})"))?;
    page.wait("!document.querySelector('.plot-reset').hidden")?;
    page.click(".plot-reset")?;
    page.wait(&format!("!{} && document.querySelector('.plot-reset').hidden", parameter("xrange")))
}

fn a_legend_entry_hides_its_curve(page: &Page) -> Result<()> {
    open(page, RATES)?;
    let entry = find(page, 0, "pointer").or_else(|_| find(page, 20, "pointer"))?;
    for hidden in [true, false] {
        page.drag(CANVAS, &[entry])?;
        page.wait(&format!("Boolean({}) == {hidden}", parameter("hide")))?;
    }
    Ok(())
}

fn a_knob_follows_the_mouse_in_a_scaled_page(page: &Page) -> Result<()> {
    open(page, RATES)?;
    page.run("document.querySelector('#figures').style.transform = 'scale(0.6)'")?;
    // The axis's labels put the middle of the frame a little to the right.
    let (x, y) = find(page, 13, "grab")?;
    page.drag(CANVAS, &[(x, y), (x + 20, y), (x + 60, y - 30)])?;
    page.wait(&format!("{} > -1.1", parameter("u")))?;
    page.settle()?;
    find(page, x + 60, "grab").map(drop)
}

fn keys_read_move_and_zoom(page: &Page) -> Result<()> {
    open(page, RATES)?;
    page.check(&format!("{THE_CANVAS}.getAttribute('aria-label').includes('a curve from')"))?;
    page.press(CANVAS, key::RIGHT)?;
    page.wait(&format!("{STATUS}.includes('= −1.')"))?;
    page.press(CANVAS, &[" ", key::RIGHT].concat())?;
    page.wait(&format!("{} == -1.225", parameter("u")))?;
    page.press(CANVAS, "=")?;
    page.wait(&parameter("xrange"))?;
    page.press(CANVAS, "0")?;
    page.wait(&format!("!{}", parameter("xrange")))
}

fn keys_add_and_delete_an_atom(page: &Page) -> Result<()> {
    open(page, "lab=perceptron&rsb=0&trial=0.2:1&figure=trial")?;
    for (keys, atoms) in [(key::ENTER.to_owned(), 2), ([" ", DELETE].concat(), 1)] {
        page.press(CANVAS, &keys)?;
        page.wait(&format!("{}.split(';').length == {atoms}", parameter("trial")))?;
        page.settle()?;
        page.next_frames()?;
    }
    Ok(())
}

fn the_globe_turns(page: &Page) -> Result<()> {
    open(page, "lab=landscape&figure=globe&longitude=10&latitude=0")?;
    // The globe is the left one of two panels.
    page.drag(CANVAS, &[(-250, -30), (-220, -30), (-170, -30)])?;
    page.wait(&format!("{} < -5", parameter("longitude")))?;
    page.check(&format!("{} == 0 && !{}", parameter("latitude"), parameter("xrange")))
}

fn the_wheel_is_the_pages_until_the_figure_has_the_focus(page: &Page) -> Result<()> {
    open(page, RATES)?;
    let is_taken = |control: bool| {
        format!(
            "((canvas, box = canvas.getBoundingClientRect()) => !canvas.dispatchEvent(
                new WheelEvent('wheel', {{ cancelable: true, ctrlKey: {control}, deltaY: -100,
                    clientX: box.x + 200, clientY: box.y + 100 }})))({THE_CANVAS})"
        )
    };
    page.check(&format!("!{}", is_taken(false)))?;
    page.check(&is_taken(true))?;
    page.wait(&parameter("xrange"))?;
    page.drag(CANVAS, &[(100, -50)])?;
    page.check(&is_taken(false))
}

fn a_hidden_figure_is_drawn_once_it_is_shown(page: &Page) -> Result<()> {
    open(page, RATES)?;
    let style = "document.querySelector('#figures').style";
    page.run(&format!("{style}.display = 'none'; {style}.width = '802px'"))?;
    page.next_frames()?;
    page.run(&format!("{style}.display = ''"))?;
    page.wait(&format!("{THE_CANVAS}.width == {THE_CANVAS}.offsetWidth * devicePixelRatio"))?;
    page.check(&format!("{THE_CANVAS}.offsetWidth <= 400 && {THE_CANVAS}.offsetHeight > 200"))
}

fn the_canvas_follows_the_screen(page: &Page) -> Result<()> {
    open(page, RATES)?;
    // Chromium announces an emulated density only along with a new size.
    for (density, height) in [(3.0, 900), (1.0, 950)] {
        page.emulate(Screen { density, height, ..Screen::WIDE })?;
        page.wait(&format!("{THE_CANVAS}.width == {density} * {THE_CANVAS}.offsetWidth"))?;
    }
    page.devtools("Emulation.clearDeviceMetricsOverride", json!({})).map(drop)
}

/// Moves fingers from their first to their second offset from the middle of the canvas.
fn touch(page: &Page, fingers: &[[(f64, f64); 2]]) -> Result<()> {
    let middle = "((box) => [box.x + box.width / 2, box.y + box.height / 2])";
    let middle = page.eval(&format!("{middle}({THE_CANVAS}.getBoundingClientRect())"))?;
    let [x, y] = [0, 1].map(|axis| middle[axis].as_f64().unwrap_or(0.0));
    for step in 0..=8 {
        let share = f64::from(step) / 8.0;
        let point = |[from, to]: &[(f64, f64); 2]| json!({ "x": x + from.0 + share * (to.0 - from.0), "y": y + from.1 + share * (to.1 - from.1) });
        let kind = if step == 0 { "touchStart" } else { "touchMove" };
        let points: Vec<Value> = fingers.iter().map(point).collect();
        page.devtools("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": points }))?;
    }
    // Resting before lifting leaves no fling behind.
    page.run("await new Promise((done) => setTimeout(done, 120))")?;
    page.devtools("Input.dispatchTouchEvent", json!({ "type": "touchEnd", "touchPoints": [] }))?;
    page.next_frames()
}

fn a_finger_scrolls_until_a_tap_and_then_pinches(page: &Page) -> Result<()> {
    page.emulate(Screen::PHONE)?;
    page.visit(RATES)?;
    page.finishes()?;
    touch(page, &[[(30.0, 0.0), (30.0, -50.0)]])?;
    page.wait(&format!("scrollY > 10 && !{}", parameter("xrange")))?;
    touch(page, &[[(30.0, -30.0); 2]])?;
    page.wait(&format!("document.activeElement == {THE_CANVAS}"))?;
    touch(page, &[[(-10.0, -30.0), (-50.0, -30.0)], [(50.0, -30.0), (90.0, -30.0)]])?;
    page.wait(&format!("{} && visualViewport.scale == 1", parameter("xrange")))?;
    page.devtools("Emulation.clearDeviceMetricsOverride", json!({})).map(drop)
}
