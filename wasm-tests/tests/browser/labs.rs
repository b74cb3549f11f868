//! Every lab draws, and gives the command line's bits with one worker and with several.

use anyhow::{Context, Result};
use driver::{Page, command_line};

use crate::support::{Case, Checks, same_bits};

/// Settings that keep a run short, yet give several workers something to do. A lab that is not
/// listed runs at its default.
const SMALL: &[(&str, &str)] = &[];

pub fn cases() -> Result<Vec<Case>> {
    let case = |lab: String| {
        let settings = SMALL.iter().find(|small| small.0 == lab).map_or("", |small| small.1);
        let link = format!("lab={lab}&{settings}");
        Case::new(&lab, move |page| draws_and_agrees(page, &link))
    };
    Ok(command_line::lab_names()?.into_iter().map(case).collect())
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
