//! Langevin dynamics.

use anyhow::Result;

use crate::{Bench, Case, number};

pub const CASES: &[Case] = &[
    ("step", step),
    ("sizes", sizes),
    ("degrees", degrees),
    ("theory", theory),
    ("presets", presets),
];

const FIGURE_3: &str = "lab=langevin&xi=x^4&n=60&beta=2.5&dt=0.005&steps=30000&samples=1";

/// A run of one sample that lasts about a second. Its time includes drawing the couplings, which
/// the baselines' does not.
struct Steps {
    link: String,
    total: f64,
    couplings: f64,
}

impl Steps {
    fn new(degrees: &[u32], n: u32, histories: u32) -> Self {
        let count =
            |&p: &u32| (1..=p).map(|k| f64::from(n + k - 1) / f64::from(k)).product::<f64>();
        let couplings: f64 = degrees.iter().map(count).sum();
        let steps = (1.2e10 / (couplings + 1000.0) / f64::from(histories))
            .max(10_000.0 / f64::from(histories))
            .round();
        let xi: Vec<_> = degrees.iter().map(|degree| format!("x^{degree}")).collect();
        let link = format!(
            "lab=langevin&xi={}&n={n}&beta=2.5&dt=0.005&steps={steps}&samples=1\
             &histories={histories}&theory=off",
            xi.join("+")
        );
        Self { link, total: steps * f64::from(histories), couplings }
    }

    /// Microseconds per step and history, in Chromium on one worker.
    fn on_page(&self, bench: &Bench) -> Result<f64> {
        Ok(1e6 * bench.in_chromium(&self.link, 1)?.seconds / self.total)
    }
}

/// Holds a step at p = 4 against some baselines, and the command line against the page.
fn compare(bench: &Bench, n: u32, histories: u32, targets: &[(&str, f64)]) -> Result<()> {
    let steps = Steps::new(&[4], n, histories);
    let page = steps.on_page(bench)?;
    let name = format!("N = {n}, histories = {histories}");
    for &(method, target) in targets {
        let command = format!("langevin.py {method} --n {n} --histories {histories}");
        let baseline = number(&bench.baseline(&command)?[0], "/step_us")?;
        bench.ratio(&format!("{name}: Chromium against {method}"), baseline, page, "µs", target);
    }
    let native = 1e6 * bench.on_command_line(&steps.link, 1)?.seconds / steps.total;
    bench.ratio(&format!("{name}: command line against Chromium"), page, native, "µs", 1.0);
    Ok(())
}

/// One Euler step at the size of Figure 3.
fn step(bench: &Bench) -> Result<()> {
    compare(bench, 60, 1, &[("dense", 45.0), ("packed", 3.0)])
}

/// One Euler step against the best baseline at each size.
fn sizes(bench: &Bench) -> Result<()> {
    for (n, histories, method, target) in [
        (8, 16, "numba", 1.25),
        (12, 16, "numba", 1.25),
        (20, 1, "numba", 1.0),
        (30, 1, "numba", 1.0),
        (40, 1, "packed", 3.0),
        (53, 1, "packed", 3.0),
        (60, 16, "packed", 1.0),
        (100, 1, "packed", 3.0),
    ] {
        compare(bench, n, histories, &[(method, target)])?;
    }
    Ok(())
}

/// The time per coupling of other degrees, against that of p = 4 at N = 60.
fn degrees(bench: &Bench) -> Result<()> {
    let per_coupling = |degrees: &[u32], n| -> Result<f64> {
        let steps = Steps::new(degrees, n, 1);
        Ok(1e6 * steps.on_page(bench)? / steps.couplings)
    };
    let quartic = per_coupling(&[4], 60)?;
    bench.report("p = 4, N = 60, per coupling", quartic, "ps");
    for (name, degrees, n) in [
        ("p = 3", &[3][..], 64),
        ("x⁴ + x⁶", &[4, 6], 12),
        ("x⁴ + x⁶", &[4, 6], 20),
        ("x³ + x⁵", &[3, 5], 27),
    ] {
        let what = format!("{name}, N = {n}, per coupling");
        bench.at_most(&what, per_coupling(degrees, n)?, "ps", 2.0 * quartic);
    }
    Ok(())
}

/// The N = ∞ solution to t = 150, against one history of Figure 3.
fn theory(bench: &Bench) -> Result<()> {
    let history = bench.in_chromium(&format!("{FIGURE_3}&histories=1&theory=off"), 1)?.seconds;
    let theory = bench.in_chromium(&format!("{FIGURE_3}&theory=only"), 1)?.seconds;
    bench.at_most("N = ∞ to t = 150, Chromium", theory, "s", 2.0 * history);
    Ok(())
}

/// The paper's figures, whole.
fn presets(bench: &Bench) -> Result<()> {
    for (name, link) in [
        (
            "Figure 3, relaxation",
            "lab=langevin&xi=x^4&n=60&beta=0.5;1;2.5;4&dt=0.005&steps=30000&samples=3",
        ),
        ("Figure 3, aging", &format!("{FIGURE_3}&histories=3&waits=0.5;2;10;50")),
        (
            "Figure 4",
            "lab=escape&xi=x^4&n=8;12;16&beta=1..3:5&dt=0.01&steps=300000&samples=15&antipode=on",
        ),
        (
            "Figure 6",
            "lab=arrest&xi=x^3&n=64&temperature=0.3..1.6:14&dt=0.005&steps=20000&samples=3",
        ),
    ] {
        for workers in [1, 2] {
            let seconds = bench.in_chromium(link, workers)?.seconds;
            bench.report(&format!("{name}, Chromium, workers = {workers}"), seconds, "s");
        }
    }
    Ok(())
}
