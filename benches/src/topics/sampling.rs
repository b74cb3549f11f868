//! The perceptron at finite N, and cascades.

use anyhow::Result;

use crate::{Bench, Case, number};

pub const CASES: &[Case] = &[("move", moves), ("default", defaults)];

/// The whole time of a link, over its Metropolis moves times its patterns.
fn moves(bench: &Bench) -> Result<()> {
    for (n, samples, effort) in [(16, 40, 64.0), (128, 2, 8.0)] {
        let link = format!(
            "lab=sampling&phi=tanh(x)&alpha=2&beta=2&n={n}&samples={samples}&effort={effort}"
        );
        for (place, timed) in [
            ("Chromium", bench.in_chromium(&link, 1)?),
            ("command line", bench.on_command_line(&link, 1)?),
        ] {
            let work = number(&timed.result, "/values/moves")?
                * number(&timed.result, "/values/patterns")?;
            bench.report(
                &format!("N = {n}, per move and pattern, {place}"),
                1e9 * timed.seconds / work,
                "ns",
            );
        }
    }
    Ok(())
}

fn defaults(bench: &Bench) -> Result<()> {
    for (what, link) in [
        ("sampling, default", "lab=sampling"),
        ("cascade, default", "lab=cascade"),
        (
            "300 samples at N = 16, β = 8",
            "lab=sampling&phi=-tanh(x)^2&alpha=2&beta=8&n=16&samples=300",
        ),
    ] {
        bench.at_most(
            &format!("{what}, two workers"),
            bench.in_chromium(link, 2)?.seconds,
            "s",
            4.0,
        );
    }
    Ok(())
}
