//! Langevin dynamics.

use anyhow::Result;

use crate::{Bench, Case, number};

pub const CASES: &[Case] = &[("step", step)];

/// One Euler step at p = 4, N = 60. Our time includes drawing the couplings; the baselines' does not.
fn step(bench: &Bench) -> Result<()> {
    const STEPS: u32 = 20_000;
    let link = format!(
        "lab=langevin&xi=x^4&n=60&beta=2.5&dt=0.005&steps={STEPS}&samples=1&histories=1&theory=off"
    );
    let microseconds = |seconds: f64| 1e6 * seconds / f64::from(STEPS);
    let page = microseconds(bench.in_chromium(&link, 1)?.seconds);
    for (method, target) in [("dense", 45.0), ("packed", 2.5)] {
        let baseline = number(&bench.baseline(&format!("langevin.py {method}"))?[0], "/step_us")?;
        bench.ratio(&format!("N = 60, Chromium against {method}"), baseline, page, "µs", target);
    }
    let native = microseconds(bench.on_command_line(&link, 1)?.seconds);
    bench.ratio("N = 60, command line against Chromium", page, native, "µs", 1.0);
    Ok(())
}
