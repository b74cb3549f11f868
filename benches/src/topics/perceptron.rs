//! The perceptron's variational formula.

use anyhow::Result;

use crate::{Bench, Case, number};

pub const CASES: &[Case] = &[("solve", solve), ("sweep", sweep), ("drag", drag)];

/// A smooth, a kinked and a sharp potential, each in a phase with full symmetry breaking.
const PROBLEMS: [(&str, f64, f64); 3] =
    [("-tanh(x)^2", 2.0, 8.0), ("-min(1,max(0,-0.5-x))", 8.0, 6.0), ("erf(2*x)", 1.0, 30.0)];

/// The baseline's milliseconds for each cell, without its start-up.
fn baseline(bench: &Bench, phi: &str, alphas: &[f64], betas: &[f64], rsb: u32) -> Result<Vec<f64>> {
    let list = |numbers: &[f64]| numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(" ");
    let command = format!(
        "perceptron.py --phi={phi} --rsb {rsb} --alpha {} --beta {}",
        list(alphas),
        list(betas)
    );
    bench.baseline(&command)?.iter().map(|cell| Ok(1e3 * number(cell, "/seconds")?)).collect()
}

/// One link from the call to its result, against the best of five solves by the baseline.
fn solve(bench: &Bench) -> Result<()> {
    for (phi, alpha, beta) in PROBLEMS {
        for rsb in [0, 2, 8] {
            let theirs = baseline(bench, phi, &[alpha; 5], &[beta], rsb)?
                .into_iter()
                .fold(f64::MAX, f64::min);
            let link = format!("lab=perceptron&phi={phi}&alpha={alpha}&beta={beta}&rsb={rsb}");
            let ours = 1e3 * bench.in_chromium(&link, 1)?.seconds;
            bench.ratio(&format!("{phi}, rsb = {rsb}"), theirs, ours, "ms", 2.0);
        }
    }
    Ok(())
}

/// 12 × 12 cells at rsb = 2, across a continuous and a discontinuous transition.
fn sweep(bench: &Bench) -> Result<()> {
    let twelve = |[low, high]: [f64; 2]| {
        (0..12).map(move |i| low + (high - low) * f64::from(i) / 11.0).collect::<Vec<_>>()
    };
    for (phi, alphas, betas) in [
        ("-tanh(x)^2", [1.0, 4.0], [2.0, 12.0]),
        ("-min(1,max(0,-0.5-x))", [3.0, 10.0], [2.0, 12.0]),
        ("cos(3*x)", [1.0, 4.0], [1.0, 6.0]),
    ] {
        let theirs = baseline(bench, phi, &twelve(alphas), &twelve(betas), 2)?.iter().sum();
        let [alpha, beta] = [alphas, betas].map(|[low, high]| format!("{low}..{high}:12"));
        let link = format!("lab=perceptron&phi={phi}&alpha={alpha}&beta={beta}&rsb=2");
        let ours = 1e3 * bench.in_chromium(&link, 1)?.seconds;
        bench.ratio(&format!("{phi}, 12 × 12"), theirs, ours, "ms", 4.0);
    }
    Ok(())
}

/// What one move of a slider computes. A delay of a tenth of a second begins to show.
fn drag(bench: &Bench) -> Result<()> {
    for link in [
        "lab=perceptron",
        "lab=perceptron&phi=tanh(x)&alpha=2&beta=2",
        "lab=perceptron&phi=-step(-x)&alpha=4&beta=8",
        "lab=perceptron&phi=-max(0,-1-x)^2&alpha=14&beta=100",
        "lab=capacity",
    ] {
        bench.at_most(link, 1e3 * bench.in_chromium(link, 1)?.seconds, "ms", 100.0);
    }
    Ok(())
}
