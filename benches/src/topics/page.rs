//! What every lab owes its user: a quick default, a page that never freezes, and lean workers.

use anyhow::Result;
use driver::command_line;
use serde_json::json;

use crate::{Bench, Case, number};

pub const CASES: &[Case] = &[("load", load), ("defaults", defaults), ("memory", memory)];

/// Runs before the page's own script. It notes when the first curve is drawn, when the run ends,
/// and every long task.
const OBSERVER: &str = "
    const seen = (window.observed = { tasks: [] });
    new PerformanceObserver((list) => seen.tasks.push(...list.getEntries()))
        .observe({ type: 'longtask' });
    const context = CanvasRenderingContext2D.prototype;
    const stroke = context.stroke;
    context.stroke = function (...args) {
        seen.figure ??= performance.now();
        return stroke.apply(this, args);
    };
    new MutationObserver(() => {
        if (document.documentElement.dataset.state === 'done') seen.done ??= performance.now();
    }).observe(document, { subtree: true, attributeFilter: ['data-state'] });";

/// Opens each lab as a visitor does. Times count from the start of navigation.
fn load(bench: &Bench) -> Result<()> {
    let page = bench.page()?;
    let observer =
        page.devtools("Page.addScriptToEvaluateOnNewDocument", json!({ "source": OBSERVER }))?;
    for lab in command_line::lab_names()? {
        page.open(&format!("lab={lab}"))?;
        page.next_frames()?;
        let seen = page.run(
            "const { tasks, figure, done } = window.observed;
             const later = tasks.filter((task) => task.startTime > figure);
             return { figure, done, task: Math.max(0, ...later.map((task) => task.duration)) };",
        )?;
        let seconds = |event| number(&seen, event).map(|milliseconds| milliseconds / 1000.0);
        bench.at_most(&format!("{lab}: first figure"), seconds("/figure")?, "s", 1.0);
        bench.at_most(&format!("{lab}: done"), seconds("/done")?, "s", 10.0);
        // The browser reports only tasks of over 50 ms, so 0 stands for anything shorter.
        let task = number(&seen, "/task")?;
        bench.at_most(&format!("{lab}: longest long task after that figure"), task, "ms", 50.0);
    }
    page.devtools("Page.removeScriptToEvaluateOnNewDocument", observer).map(drop)
}

/// Each lab's default result, on two cores.
fn defaults(bench: &Bench) -> Result<()> {
    for lab in command_line::lab_names()? {
        let link = format!("lab={lab}");
        let (page, native) = (bench.in_chromium(&link, 2)?, bench.on_command_line(&link, 2)?);
        bench.at_most(&format!("{lab}: Chromium, two workers"), page.seconds, "s", 10.0);
        bench.at_most(&format!("{lab}: command line, two threads"), native.seconds, "s", 10.0);
    }
    Ok(())
}

/// The wasm memory of a worker that holds a 4-spin Hamiltonian.
fn memory(bench: &Bench) -> Result<()> {
    let page = bench.page()?;
    for n in [60_u32, 128] {
        page.open_quiet()?;
        let link = format!("lab=langevin&xi=x^4&n={n}&steps=200&samples=2&histories=1&theory=off");
        // A worker that has grown large is retired after its run, so look while it works.
        let peak = page.run(&format!(
            "let peak = 0;
             const look = () => (peak = Math.max(peak, ...sphereglass.workers().map((w) => w.memory)));
             const timer = setInterval(look, 5);
             await sphereglass.run({}, {{ workers: 1 }});
             clearInterval(timer);
             return look();",
            json!(link)
        ))?;
        let couplings = f64::from(n * (n + 1) * (n + 2) * (n + 3) / 24);
        let limit = 1.5 * 4.0 * couplings / 1e6 + 16.0;
        bench.at_most(
            &format!("a worker at p = 4, N = {n}"),
            number(&peak, "")? / 1e6,
            "MB",
            limit,
        );
    }
    Ok(())
}
