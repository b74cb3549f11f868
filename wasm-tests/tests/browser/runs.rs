//! Runs on the worker pool: stopping, overtaking and surviving.

use anyhow::Result;
use driver::{Page, command_line, key};

use crate::support::{BRIEF, Case, Checks, ENDLESS, FIGURES_ARE_DRAWN, Visits, case, same_bits};

/// WebKit's driver can run a script in the middle of a drawing, when there is no census.
const ALL_IDLE: &str = "sphereglass.workers()?.every((worker) => !worker.busy)";

pub fn cases() -> Vec<Case> {
    vec![
        case!(a_long_run_asks_fills_in_pauses_and_stops),
        case!(an_edit_cancels_stale_work),
        case!(another_lab_takes_over_mid_run),
        case!(wild_dragging_ends_on_the_final_link),
        case!(a_killed_worker_is_reported_and_replaced),
    ]
}

fn start_endless_run(page: &Page) -> Result<()> {
    page.visit(ENDLESS)?;
    page.wait_for_status("asking")?;
    page.wait(ALL_IDLE)?;
    page.click("#resume")?;
    page.wait(&format!("{ALL_IDLE} === false"))?;
    page.wait(FIGURES_ARE_DRAWN)
}

fn a_long_run_asks_fills_in_pauses_and_stops(page: &Page) -> Result<()> {
    start_endless_run(page)?;
    page.check("document.documentElement.dataset.state === 'running'")?;
    for (button, status) in [("#pause", "paused"), ("#resume", "running"), ("#stop", "stopped")] {
        page.click(button)?;
        page.wait_for_status(status)?;
    }
    page.wait(ALL_IDLE)?;
    page.says("#status", "Stopped")?;
    page.check(FIGURES_ARE_DRAWN)
}

fn an_edit_cancels_stale_work(page: &Page) -> Result<()> {
    start_endless_run(page)?;
    page.retype("#field-steps", &format!("500{}", key::ENTER))?;
    page.wait_for_link("link.get('steps') === '500'")?;
    page.finishes()?;
    page.wait(ALL_IDLE)?;
    page.matches_its_address()
}

fn another_lab_takes_over_mid_run(page: &Page) -> Result<()> {
    start_endless_run(page)?;
    page.click("a[data-lab=rates]")?;
    page.wait_for_link("link.get('lab') === 'rates'")?;
    page.finishes()?;
    page.wait(ALL_IDLE)?;
    page.matches_its_address()
}

fn wild_dragging_ends_on_the_final_link(page: &Page) -> Result<()> {
    page.shows(BRIEF)?;
    let path: Vec<(i32, i32)> = (0..40).map(|step| (step * 37 % 120 - 60, 0)).collect();
    page.drag("#slider-beta", &path)?;
    page.wait_for_link("link.get('beta') === document.querySelector('#field-beta').value")?;
    page.finishes()?;
    page.check("sphereglass.workers().length <= navigator.hardwareConcurrency + 2")?;
    page.matches_its_address()
}

fn a_killed_worker_is_reported_and_replaced(page: &Page) -> Result<()> {
    page.open_quiet()?;
    // The first worker to be given a job ends without a word, as when the system kills it.
    page.run(
        "const post = Worker.prototype.postMessage;
         Worker.prototype.postMessage = function (message) {
             post.call(this, message);
             if (message instanceof WebAssembly.Module) return;
             Worker.prototype.postMessage = post;
             this.terminate();
         };",
    )?;
    let result = page.compute(BRIEF, Some(2))?.result;
    page.says("#notice", "replaced")?;
    same_bits("result", &result, &command_line::compute(BRIEF, 1)?.result)
}
