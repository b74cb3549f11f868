//! Every lab draws, and gives the command line's bits with one worker and with several.

use anyhow::{Context, Result};
use driver::{Page, command_line};

use crate::support::{Case, Checks, same_bits};

/// Settings that keep a run short, yet give several workers something to do. A lab that is not
/// listed runs at its default.
const SMALL: &[(&str, &str)] = &[
    ("hessian", "n=40&samples=60"),
    ("landscape", "walkers=5"),
    ("saddles", "n=5&samples=4"),
    ("gap", "samples=4"),
    ("langevin", "xi=0.5x^3+0.5x^4&n=14&steps=1500&samples=3&histories=2"),
    ("escape", "n=5;6&beta=0.8;1.2&samples=8&steps=5000"),
    ("arrest", "n=12&temperature=0.6..1.4:4&samples=3&steps=1000"),
    ("sampling", "n=8&samples=12"),
    ("cascade", "samples=600&n=32"),
];

/// A sweep travels to the workers in bundles, and refines its boundaries in a second stage.
const SWEEP: &str = "lab=rates&xi=(1-w)x^4+w*x^24&w=0..0.3:13&boundaries=on";

pub fn cases() -> Result<Vec<Case>> {
    let case = |lab: String| {
        let settings = SMALL.iter().find(|small| small.0 == lab).map_or("", |small| small.1);
        let link = format!("lab={lab}&{settings}");
        Case::new(&lab, move |page| draws_and_agrees(page, &link))
    };
    let sweep = Case::new("a_sweep", |page| draws_and_agrees(page, SWEEP));
    Ok(command_line::lab_names()?.into_iter().map(case).chain([sweep]).collect())
}

fn draws_and_agrees(page: &Page, link: &str) -> Result<()> {
    page.visit(link)?;
    page.finishes()?;
    let native = command_line::compute(link, 2)?.result;
    for workers in [1, 3] {
        let result = page.compute(link, Some(workers))?.result;
        same_bits("result", &result, &native).with_context(|| format!("on {workers} workers"))?;
    }
    Ok(())
}
