//! Critical points and the spectral gap.

use anyhow::{Context, Result, ensure};
use serde_json::json;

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

/// The time from a move of the view or of the water to the end of the run that draws it, and one
/// frame more. The globe has 500 × 500 pixels, and the map is drawn too.
fn globe(bench: &Bench) -> Result<()> {
    let page = bench.page()?;
    for (control, first, step) in [("longitude", 0.0, 3.0), ("level", -0.9, 0.02)] {
        page.open("lab=landscape")?;
        page.devtools("Performance.enable", json!({ "timeDomain": "threadTicks" }))?;
        let median = page.run(&format!(
            "const field = document.getElementById('field-{control}');
             const frame = () => new Promise(requestAnimationFrame);
             const times = [];
             for (let move = 0; move < 41; move++) {{
                 const start = performance.now();
                 field.value = ({first} + {step} * move).toFixed(2);
                 field.dispatchEvent(new Event('change', {{ bubbles: true }}));
                 do await frame(); while (document.documentElement.dataset.state !== 'done');
                 times.push(performance.now() - start);
             }}
             return times.sort((a, b) => a - b)[20];"
        ))?;
        let metrics = page.devtools("Performance.getMetrics", json!({}))?;
        page.devtools("Performance.disable", json!({}))?;
        let mut metrics = metrics["metrics"].as_array().into_iter().flatten();
        let busy = metrics.find(|metric| metric["name"] == "TaskDuration").context("no metrics")?;
        let each = 1000.0 * number(busy, "/value")? / 41.0;
        bench.report(&format!("main thread's CPU time per move of {control}"), each, "ms");
        bench.at_most(&format!("one move of {control}, median"), number(&median, "")?, "ms", 50.0);
    }
    Ok(())
}
