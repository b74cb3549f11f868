//! Rough use: the page recovers, and its memory does not creep.

use anyhow::{Result, ensure};
use driver::{Page, command_line};

use crate::support::{Case, Checks, Visits, case, same_bits};

pub fn cases() -> Vec<Case> {
    vec![
        case!(restless_use_leaves_nothing_behind).chromium_only(),
        case!(a_worker_out_of_memory_is_reported_and_replaced).chromium_only(),
    ]
}

/// Throws sliders about at every frame and changes labs mid-run, and then returns what the page
/// holds on one quiet link: bytes of wasm memory, elements, and listeners and other live objects.
fn after_restless_use(page: &Page, seconds: u32) -> Result<[f64; 3]> {
    for _ in 0..seconds.div_ceil(3) {
        page.run(
            "const labs = ['landscape', 'langevin', 'perceptron', 'statics', 'saddles', 'bounds'];
             window.turn ??= 0;
             for (const lab of labs) {
                 document.querySelector(`a[data-lab=${lab}]`).click();
                 for (const end = performance.now() + 500; performance.now() < end; ) {
                     const slider = document.querySelector('#slider-beta');
                     const share = (++turn * 0.618034) % 1;
                     slider.value = +slider.min + share * (slider.max - slider.min);
                     slider.dispatchEvent(new Event('input', { bubbles: true }));
                     await new Promise(requestAnimationFrame);
                 }
             }",
        )?;
    }
    page.click("a[data-lab=rates]")?;
    page.finishes()?;
    page.wait("sphereglass.workers().every((worker) => !worker.busy)")?;
    page.check("sphereglass.workers().length <= Math.max(4, navigator.hardwareConcurrency + 2)")?;
    page.devtools("HeapProfiler.collectGarbage", serde_json::json!({}))?;
    let counters = page.devtools("Memory.getDOMCounters", serde_json::json!({}))?;
    let memory = page.eval("wasm_bindgen.initSync().memory.buffer.byteLength")?;
    Ok([&memory, &counters["nodes"], &counters["jsEventListeners"]]
        .map(|count| count.as_f64().unwrap_or(f64::NAN)))
}

/// Lasts a minute with `SPHEREGLASS_THOROUGH=1`.
fn restless_use_leaves_nothing_behind(page: &Page) -> Result<()> {
    let seconds = if std::env::var_os("SPHEREGLASS_THOROUGH").is_some() { 57 } else { 9 };
    page.shows("lab=rates")?;
    let [_, first_nodes, first_listeners] = after_restless_use(page, 3)?;
    let [memory, nodes, listeners] = after_restless_use(page, seconds)?;
    // The outputs of earlier links are kept up to a budget, which this memory includes.
    ensure!(memory < 160e6, "the page's wasm memory is {memory} bytes");
    ensure!(nodes <= 1.2 * first_nodes, "{first_nodes} nodes became {nodes}");
    ensure!(listeners <= 1.2 * first_listeners, "{first_listeners} listeners became {listeners}");
    page.wait("new URLSearchParams(location.search).get('lab') === 'rates'")?;
    page.matches_its_address()
}

fn a_worker_out_of_memory_is_reported_and_replaced(page: &Page) -> Result<()> {
    let link = "lab=langevin&n=70&steps=20&samples=1&theory=off";
    // The first worker finds all of its address space taken. Untouched pages cost nothing.
    let starved = "
        const Real = Worker;
        window.Worker = function (url) {
            window.Worker = Real;
            const script = `importScripts('${url}');
                const start = onmessage;
                onmessage = (event) => {
                    start(event);
                    const { memory } = wasm_bindgen.initSync();
                    memory.grow(65536 - memory.buffer.byteLength / 65536);
                };`;
            return new Real(URL.createObjectURL(new Blob([script])));
        };";
    let script = page.devtools(
        "Page.addScriptToEvaluateOnNewDocument",
        serde_json::json!({ "source": starved }),
    )?;
    page.open_quiet()?;
    page.devtools("Page.removeScriptToEvaluateOnNewDocument", script)?;
    let result = page.compute(link, Some(1))?.result;
    page.says("#notice", "replaced")?;
    page.take_console()?;
    same_bits("result", &result, &command_line::compute(link, 1)?.result)
}
