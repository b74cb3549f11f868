//! Use without a mouse, without sight and without motion.

use std::fs;

use anyhow::{Result, ensure};
use driver::{Page, command_line, key};

use crate::support::{Case, Checks, INSTANT, Visits, case, node_module};

const AXE: &str = "axe-core/axe.min.js";

pub fn cases() -> Vec<Case> {
    vec![
        case!(the_keyboard_reaches_and_works_the_page),
        case!(a_figure_has_a_description_and_a_table),
        case!(reduced_motion_keeps_the_start_view_still).chromium_only(),
        case!(axe_finds_nothing_serious).chromium_only().needs(node_module(AXE)),
    ]
}

fn tab_to(page: &Page, selector: &str) -> Result<()> {
    for _ in 0..80 {
        page.type_keys(key::TAB)?;
        if page.eval(&format!("document.activeElement.matches('{selector}')"))? == true {
            return Ok(());
        }
    }
    anyhow::bail!("the Tab key never reaches {selector}")
}

fn the_keyboard_reaches_and_works_the_page(page: &Page) -> Result<()> {
    page.shows(INSTANT)?;
    tab_to(page, "#share")?;
    page.type_keys(key::ENTER)?;
    page.wait("document.querySelector('#sharing').open")?;
    page.type_keys(key::ESCAPE)?;
    page.wait("document.activeElement.id === 'share'")?;
    tab_to(page, "#slider-u")?;
    page.type_keys(key::RIGHT)?;
    page.wait_for_link("Number(link.get('u')) > -1.75")?;
    tab_to(page, "#figures canvas")?;
    page.type_keys("+")?;
    page.wait_for_link("link.has('xrange')")
}

fn a_figure_has_a_description_and_a_table(page: &Page) -> Result<()> {
    page.shows(INSTANT)?;
    page.wait(
        "[...document.querySelectorAll('#figures canvas')].every((canvas) => canvas.ariaLabel)",
    )?;
    page.click("#figures [data-do=export]")?;
    page.says("#description", "against")?;
    page.check("document.querySelectorAll('#table-preview tr').length > 10")
}

fn reduced_motion_keeps_the_start_view_still(page: &Page) -> Result<()> {
    page.prefer("prefers-reduced-motion", "reduce")?;
    page.shows("")?;
    page.wait("sphereglass.workers().every((worker) => !worker.busy)")?;
    ensure!(page.picture()? == page.picture()?, "the figure moves");
    page.check("document.getAnimations().length === 0")
}

fn axe_finds_nothing_serious(page: &Page) -> Result<()> {
    let axe = fs::read_to_string(node_module(AXE))?;
    // Each view is a link, and a button to click there.
    let mut views: Vec<(String, Option<&str>)> = Vec::new();
    for theme in ["light", "dark"] {
        for button in ["#share", "#open-gallery", "#figures [data-do=export]"] {
            views.push((format!("{INSTANT}&theme={theme}"), Some(button)));
        }
        for link in [INSTANT, "lab=rates&xi=(", "lab=rates&embed=figure&controls=u"] {
            views.push((format!("{link}&theme={theme}"), None));
        }
    }
    views.extend(command_line::lab_names()?.iter().map(|lab| (format!("lab={lab}"), None)));
    let mut findings = Vec::new();
    for (link, button) in views {
        page.visit(&link)?;
        page.wait("document.documentElement.dataset.status")?;
        button.map_or(Ok(()), |button| page.click(button))?;
        let found = page.run(&format!(
            "{axe};
             const {{ violations }} = await window.axe.run({{ resultTypes: ['violations'] }});
             return violations
                 .filter(({{ impact }}) => impact === 'serious' || impact === 'critical')
                 .map(({{ help, nodes }}) => `${{help}}: ${{nodes.map((node) => node.target).slice(0, 5)}}`);"
        ))?;
        findings
            .extend(found.as_array().into_iter().flatten().map(|rule| format!("{link}: {rule}")));
    }
    ensure!(findings.is_empty(), "{}", findings.join("\n"));
    Ok(())
}
