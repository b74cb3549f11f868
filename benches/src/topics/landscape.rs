//! Critical points and the spectral gap.

use anyhow::{Context, Result, ensure};

use crate::{Bench, Case, number};

pub const CASES: &[Case] = &[("search", search), ("sizes", sizes), ("globe", globe)];

/// Every critical point of the baseline's own instance at p = 4, N = 12.
fn search(bench: &Bench) -> Result<()> {
    let baseline = &bench.baseline("saddles.py --n 12 --starts 100000 --polynomial")?[0];
    let h = baseline["h"].as_str().context("the baseline printed no polynomial")?;
    let link = format!("lab=saddles&samples=1&h={h}");
    let page = bench.in_chromium(&link, 1)?;
    ensure!(page.result["values"]["complete"] == true, "the list is not complete");
    let (theirs, ours) =
        (2.0 * number(baseline, "/pairs")?, number(&page.result, "/values/count")?);
    ensure!(ours >= theirs, "the baseline found {theirs} points, and the search only {ours}");
    let seconds = number(baseline, "/seconds")?;
    bench.ratio("N = 12, Chromium against 100,000 starts", seconds, page.seconds, "s", 1.0);
    bench.report("share of the points that the baseline finds", 100.0 * theirs / ours, "%");
    bench.report("N = 12, command line", bench.on_command_line(&link, 1)?.seconds, "s");
    Ok(())
}

/// Other sizes and kinds, in Chromium on one worker.
fn sizes(bench: &Bench) -> Result<()> {
    for (what, link) in [
        ("100 samples at N = 6", "lab=saddles&n=6&samples=100"),
        ("p = 3 at N = 15", "lab=saddles&xi=x^3&n=15&samples=1"),
        ("low-lying points at N = 24", "lab=saddles&n=24&samples=1"),
        ("Kac–Rice at N = 32", "lab=saddles&n=32&samples=0"),
        ("gap at N = 3, β = 8", "lab=gap&n=3&beta=8"),
        ("gap at N = 4, β = 4", "lab=gap&n=4&beta=4"),
    ] {
        bench.report(what, bench.in_chromium(link, 1)?.seconds, "s");
    }
    Ok(())
}

/// Drags for three seconds, with a move at every frame, and counts the new pictures of the globe.
const DRAG: &str = "
    const canvas = document.querySelector('#figures canvas');
    const context = canvas.getContext('2d');
    let pictures = 0;
    context.fillRect = (...area) => {
        pictures++;
        CanvasRenderingContext2D.prototype.fillRect.apply(context, area);
    };
    const { x, y } = canvas.getBoundingClientRect();
    canvas.setPointerCapture = () => {};
    const point = (type, share) => canvas.dispatchEvent(new PointerEvent(type, {
        clientX: x + 150 + 200 * share, clientY: y + 250, pointerType: 'mouse', buttons: 1,
    }));
    const slider = document.querySelector('#slider-level');
    const slide = (share) => {
        slider.value = Number(slider.min) + (0.2 + 0.5 * share) * (slider.max - slider.min);
        slider.dispatchEvent(new Event('input', { bubbles: true }));
    };
    if (turns) point('pointerdown', 0);
    const start = performance.now();
    for (let share = 0; share < 1; share = (performance.now() - start) / 3000) {
        turns ? point('pointermove', share) : slide(share);
        await new Promise(requestAnimationFrame);
    }
    return 3000 / pictures;";

/// Turning the globe of 500 × 500 pixels and moving its water, while the walkers walk.
fn globe(bench: &Bench) -> Result<()> {
    let page = bench.page()?;
    for (what, turns) in [("turning the globe", true), ("moving the water", false)] {
        page.open("lab=landscape")?;
        let interval = number(&page.run(&format!("const turns = {turns}; {DRAG}"))?, "")?;
        bench.at_most(&format!("{what}: time between pictures"), interval, "ms", 50.0);
    }
    Ok(())
}
