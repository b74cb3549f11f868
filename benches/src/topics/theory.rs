//! The theory of the spin glass.

use anyhow::Result;

use crate::{Bench, Case, number};

pub const CASES: &[Case] = &[("drag", drag), ("map", map), ("hessian", hessian)];

/// Moves the slider of `w` in steps, and times each from the input to the frame after the result.
const DRAG: &str = "
    const slider = document.querySelector('#slider-w');
    const [low, high] = [Number(slider.min), Number(slider.max)];
    const frame = () => new Promise(requestAnimationFrame);
    const times = [];
    for (let step = 1; step <= 40; step++) {
        await frame();
        const start = performance.now();
        slider.value = low + ((high - low) * step) / 100;
        slider.dispatchEvent(new Event('input', { bubbles: true }));
        do await frame();
        while (document.documentElement.dataset.state === 'running');
        times.push(performance.now() - start);
    }
    times.sort((a, b) => a - b);
    return { median: times[20], worst: times[39] };";

/// Dragging a weight through the 2RSB and mixed phases, with the opening figures on the page.
fn drag(bench: &Bench) -> Result<()> {
    let page = bench.page()?;
    for lab in ["rates", "statics&beta=20", "bounds"] {
        let link = format!("lab={lab}&xi=(1-w)x^4+w*x^38&w=0.02");
        page.open(&link)?;
        let times = page.run(DRAG)?;
        bench.at_most(
            &format!("{lab}: a drag step, median"),
            number(&times, "/median")?,
            "ms",
            50.0,
        );
        bench.at_most(
            &format!("{lab}: a drag step, worst"),
            number(&times, "/worst")?,
            "ms",
            100.0,
        );
        let computed = 1e3 * bench.in_chromium(&link, 1)?.seconds;
        bench.report(&format!("{lab}: the result alone"), computed, "ms");
    }
    Ok(())
}

/// Maps of 50 × 50 cells, on one worker and on one thread.
fn map(bench: &Bench) -> Result<()> {
    let maps = [
        ("(A2)", "lab=rates&xi=(1-w)x^4+w*x^s&w=0..0.5:50&s=4..102:50"),
        ("phases", "lab=statics&xi=(1-w)x^3+w*x^16&w=0..0.5:50&beta=1..1000:50:log"),
        ("bounds", "lab=bounds&xi=(1-w)x^4+w*x^12&w=0..1:50&beta=1..1e5:50:log"),
    ];
    for (name, link) in maps {
        let (page, native) = (bench.in_chromium(link, 1)?, bench.on_command_line(link, 1)?);
        bench.at_most(&format!("{name}, Chromium"), page.seconds, "s", 2.0);
        bench.at_most(&format!("{name}, command line"), native.seconds, "s", 2.0);
    }
    Ok(())
}

/// The time per row of a sample, which does not grow with N.
fn hessian(bench: &Bench) -> Result<()> {
    for (n, samples) in [(100, 10_000), (1000, 1000), (10_000, 100)] {
        let seconds =
            bench.in_chromium(&format!("lab=hessian&n={n}&samples={samples}"), 1)?.seconds;
        bench.report(
            &format!("N = {n}, Chromium"),
            1e9 * seconds / f64::from(n * samples),
            "ns per row",
        );
    }
    Ok(())
}
