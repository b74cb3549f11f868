//! `saddles`: every critical point, against the theory.

use super::expectation::{Expect, Tabulate};
use super::model::{BETA, Enumerate, Model, N, STARTS, Samples};
use super::summary::{self, VALUES, WINDOW};
use super::view::LEVEL;
use super::{network_figures, saddle_figures};
use crate::lab::*;

pub static SADDLES: Lab = Lab {
    name: "saddles",
    title: "Saddles",
    group: Group::SmallGlass,
    summary: "Every critical point of a small glass, against the exact Kac–Rice expectation.",
    parameters: &[
        Parameter::XI,
        N.default("8").range(2.0, 64.0).slider(3.0, 14.0),
        Parameter::integer("samples", "", "Disorders; 0 for theory alone", "8")
            .range(0.0, 10_000.0)
            .slider(0.0, 40.0),
        BETA.default("1"),
        Parameter::SEED,
        LEVEL,
        Parameter::H,
        WINDOW,
        STARTS,
        Parameter::NORMALISE,
    ],
    values: VALUES,
    figures: &[
        FigureName::opening("weights", "Saddles by energy"),
        FigureName::opening("graph", "Handle graph"),
        FigureName::opening("counts", "Counts and discovery"),
        FigureName::extra("conductance", "Conductance"),
        FigureName::extra("tree", "Disconnectivity tree"),
    ],
    presets: &[
        Preset {
            title: "Figure 5: eight samples at N = 8, 10, 12",
            link: "n=8;10;12&samples=8&figure=weights",
        },
        Preset {
            title: "Figure 1: the handle graph and its cut",
            link: "n=8&samples=1&seed=2&figure=graph",
        },
        Preset { title: "Every point at N = 12", link: "n=12&samples=1&figure=counts" },
        Preset { title: "Kac–Rice on 400 samples", link: "n=6&samples=400&figure=weights" },
        Preset {
            title: "Conductance in a window",
            link: "n=10&window=-1.8..-1.2&figure=conductance",
        },
        Preset {
            title: "A mixture with an odd degree",
            link: "xi=0.5x^3+0.5x^4&n=10&samples=4&figure=tree",
        },
        Preset { title: "Low-lying points at N = 20", link: "n=20&samples=1&figure=tree" },
        Preset {
            title: "The theory alone, up to N = 32",
            link: "n=8;16;32&samples=0&figure=weights",
        },
    ],
    jobs: &[JobKind::of::<Enumerate>(), JobKind::of::<Tabulate>(), JobKind::of::<Expect>()],
    run,
};

fn run(params: &Params, run: &mut Run) -> Flow {
    let count = params.count("samples");
    let samples = match params.hamiltonian() {
        Some(_) if count == 0 => {
            let why = "an explicit h has no theory to show alone; use samples=1";
            return Err(Refusal::new("samples", why).into());
        }
        None if count == 0 => Samples::none(),
        _ => Samples::search(run, params, &Model::read(params)?, count, usize::MAX)?,
    };
    summary::report(run, params, &samples);
    let lists = samples.lists();
    if run.wants_tables() {
        saddle_figures::counts(run, params, &lists);
    }
    if run.shows("weights") {
        saddle_figures::weights(run, params, &lists);
    }
    if run.shows("conductance") {
        saddle_figures::conductance(run, params, &lists);
    }
    if let Some(census) = lists.first().copied().or((count == 0).then_some(&Default::default())) {
        network_figures::report(run, census, params.optional("level"));
    }
    Ok(())
}
