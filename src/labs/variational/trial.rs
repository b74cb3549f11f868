//! Try to beat the bound: a trial whose atoms are dragged, added and removed on the figure.

use std::rc::Rc;

use super::figures::{Shown, optimality_marks};
use super::jobs::{Evaluate, Subject};
use super::problem::MOST_ATOMS;
use crate::figure::{Colour, Edits, Figure, Gesture, Handle, Mark, Panel};
use crate::lab::{Flow, Run};
use crate::math::digits::short;
use crate::math::overlap::OverlapLaw;

/// A gesture sets numbers to this many parts of 1, and keeps atoms that far from 1 and weightless.
const GRAIN: f64 = 1e3;

pub fn figure(run: &mut Run, shown: &Shown) -> Flow<Figure> {
    let solution = &shown.optimum.solution;
    let opening = OverlapLaw::from_levels(vec![0.3, 0.7], vec![0.0, 0.5]);
    let law = Rc::new(shown.typed.cloned().unwrap_or(opening));
    let value = run.get(&Evaluate(shown.solve.problem.clone(), OverlapLaw::clone(&law)));
    let (curve, value) = (shown.picture(run, Subject::Optimality, &law)?, value?.value);

    let (t, m) = law.staircase();
    let (best_t, best_m) = solution.law.staircase();
    let mut figure = Figure::new("");
    for (swapped, labels) in [(false, ["overlap t", "m(t)"]), (true, ["mass u", "quantile q(u)"])] {
        let line = |t: &[f64], m: &[f64]| if swapped { Mark::line(m, t) } else { Mark::line(t, m) };
        let mut panel =
            Panel::new(labels[0], labels[1]).x_range(-0.04, 1.04).y_range(-0.04, 1.04).aspect(1.0);
        panel.add(line(&best_t, &best_m).colour(Colour::Muted).dashed().label("minimiser"));
        panel.add(line(&t, &m).series(1).weight(1.3).label("your trial"));
        add_handles(&mut panel, &law, swapped);
        figure = figure.panel(panel);
    }
    let excess = value - solution.pressure.value;
    figure.panels[0].title = format!("αV + S = {}", short(value, 7).replace('-', "−"));
    figure.panels[1].title = match excess {
        _ if excess.abs() < 1e-6 => "Level with the best bound".to_owned(),
        ..0.0 => format!("{} below the bound at this rsb", short(-excess, 3)),
        _ => format!("{} above the best bound", short(excess, 3)),
    };
    if let [t, g] = &curve[..] {
        let hint = Panel::new("overlap t", "g(t) of your trial").x_range(-0.04, 1.04).aspect(1.0);
        figure = figure.panel(optimality_marks(
            hint.title("Move mass to where g is low"),
            [t, g],
            &law,
            1,
        ));
    }
    run.report.table("trial", &[("q", law.overlaps()), ("weight", &law.weights())]);
    run.report.action("Start from the minimiser", &[("trial", &written(&solution.law))]);
    Ok(figure)
}

/// A knob at the top of each jump of m, and a click that adds a jump.
fn add_handles(panel: &mut Panel, law: &Rc<OverlapLaw>, swapped: bool) {
    let oriented = move |[x, y]: [f64; 2]| if swapped { [y, x] } else { [x, y] };
    for atom in 0..law.atoms() {
        let ([x, y], law) = (oriented([law.overlaps()[atom], law.level(atom + 1)]), Rc::clone(law));
        panel.handles.push(Handle::point(x, y, &format!("atom {}", atom + 1), move |gesture| {
            match gesture {
                Gesture::Drag { to, .. } => edits(moved(&law, atom, oriented(to))),
                Gesture::Delete => edits(removed(&law, atom)),
                Gesture::Click { .. } => Vec::new(),
            }
        }));
    }
    let law = Rc::clone(law);
    panel.handles.push(Handle::click("add an atom", move |gesture| match gesture {
        Gesture::Click { at } => edits(added(&law, oriented(at))),
        _ => Vec::new(),
    }));
}

fn edits(law: Option<OverlapLaw>) -> Edits {
    law.iter().map(|law| ("trial".to_owned(), written(law))).collect()
}

/// The trial as a link has it.
fn written(law: &OverlapLaw) -> String {
    let atoms = law.overlaps().iter().zip(law.weights()).filter(|atom| atom.1 > 1e-12);
    let tidy = |x: f64| short((x * 1e9).round() / 1e9, 7);
    atoms
        .map(|(&q, weight)| format!("{}:{}", tidy(q), tidy(weight.max(1e-9))))
        .collect::<Vec<_>>()
        .join(";")
}

/// `x` on the grain, between `low` and `high`, or midway if there is no room.
fn snapped(x: f64, low: f64, high: f64) -> f64 {
    if low > high { 0.5 * (low + high) } else { ((x * GRAIN).round() / GRAIN).clamp(low, high) }
}

/// A level strictly between its neighbours, so that no atom loses all its weight.
fn level_between(level: f64, below: f64, above: f64) -> f64 {
    snapped(level, below + 1.0 / GRAIN, above - 1.0 / GRAIN)
}

/// Puts the top of one jump at (t, m), as far as its neighbours allow. The last one ends at m = 1.
fn moved(law: &OverlapLaw, atom: usize, [t, m]: [f64; 2]) -> Option<OverlapLaw> {
    let (mut overlaps, mut levels) = (law.overlaps().to_vec(), law.levels().to_vec());
    let low = if atom == 0 { 0.0 } else { overlaps[atom - 1] };
    let high = overlaps.get(atom + 1).copied().unwrap_or(law.q_max().max(1.0 - 1.0 / GRAIN));
    overlaps[atom] = snapped(t, low, high);
    if let Some(level) = levels.get_mut(atom + 1) {
        *level = level_between(m, law.level(atom), law.level(atom + 2));
    }
    Some(OverlapLaw::from_levels(overlaps, levels))
}

/// Gives an atom's weight to the next one, or to the one before if it is the last.
fn removed(law: &OverlapLaw, atom: usize) -> Option<OverlapLaw> {
    let (mut overlaps, mut levels) = (law.overlaps().to_vec(), law.levels().to_vec());
    overlaps.remove(atom);
    levels.remove((atom + 1).min(law.atoms() - 1));
    (law.atoms() > 1).then(|| OverlapLaw::from_levels(overlaps, levels))
}

/// Adds a jump at t that reaches m, with weight from the neighbour on the side of the click.
fn added(law: &OverlapLaw, [t, m]: [f64; 2]) -> Option<OverlapLaw> {
    let (mut overlaps, mut levels) = (law.overlaps().to_vec(), law.levels().to_vec());
    let t = snapped(t, 0.0, 1.0 - 1.0 / GRAIN);
    let index = overlaps.partition_point(|&q| q <= t);
    let from_above = index == 0 || (index < law.atoms() && m > law.level(index));
    let donor = if from_above { index } else { index - 1 };
    overlaps.insert(index, t);
    levels.insert(donor + 1, level_between(m, law.level(donor), law.level(donor + 1)));
    (law.atoms() < MOST_ATOMS).then(|| OverlapLaw::from_levels(overlaps, levels))
}
