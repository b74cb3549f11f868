//! The network of minima of one sample: the handle graph and the disconnectivity tree.

use super::view::level_handle;
use crate::figure::{Anchor, Colour, Figure, Mark, Panel, Symbol, Ticks};
use crate::glass::critical::Census;
use crate::lab::*;
use crate::math::linear::dot;

/// The level H at which the ground state meets its antipode, or else at which the last wells merge.
pub fn merging_level(census: &Census) -> Option<f64> {
    let saddle = census.gate().or_else(|| Some(census.mergers().last()?.saddle))?;
    Some(census.points[saddle].energy)
}

/// Draws the figures that are shown, at the `level` of H/N or else where the wells merge.
pub fn report(run: &mut Run, census: &Census, level: Option<f64>) {
    let n = census.n as f64;
    let level = level.map(|level| level * n).or_else(|| merging_level(census)).unwrap_or(f64::NAN);
    if level.is_finite() {
        run.report.chose("level", level / n);
    }
    for name in ["graph", "tree"] {
        if !run.shows(name) {
            continue;
        }
        let panel = if census.minima().is_empty() {
            Panel::bare().mark(Mark::text(0.0, 0.0, "No minima are listed", Anchor::Centre))
        } else {
            let panel = if name == "graph" { graph(run, census, level) } else { tree(run, census) };
            panel
                .mark(Mark::horizontal(level / n, "level"))
                .handle(level_handle(f64::NAN, level / n))
        };
        run.report.figure(name, Figure::new("").panel(panel));
    }
}

/// Figure 1: each saddle as an arch between the minima that it joins, with the minimal cut.
fn graph(run: &mut Run, census: &Census, level: f64) -> Panel {
    let (n, points, minima) = (census.n as f64, &census.points, census.minima());
    let overlap = |place: usize| dot(&points[place].position, &points[minima[0]].position) / n;
    let cut = census.minimal_cut(level).unwrap_or_default();
    let merged = merging_level(census).unwrap_or(f64::MAX).max(level);
    let top = merged + 0.35 * (merged - points[0].energy);
    let edges = census.edges(top);

    let mut panel = Panel::new("overlap with the ground state", "u = H/N").x_range(-1.08, 1.08);
    let styles = [
        ("saddle above the level", Colour::Muted, 0.4),
        ("saddle below it", Colour::Series(0), 0.7),
        ("minimal cut", Colour::Series(1), 1.3),
    ];
    for (kind, (label, colour, weight)) in styles.into_iter().enumerate() {
        let (mut xs, mut ys, mut tops) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
        for &(saddle, ends) in &edges {
            let height = points[saddle].energy;
            if kind != if cut.contains(&saddle) { 2 } else { usize::from(height <= level) } {
                continue;
            }
            for end in ends {
                for step in 0..=12 {
                    let share = f64::from(step) / 12.0;
                    xs.push(overlap(saddle) + share * (overlap(end) - overlap(saddle)));
                    let drop = share * share * (3.0 - 2.0 * share);
                    ys.push((height + drop * (points[end].energy - height)) / n);
                }
                xs.push(f64::NAN);
                ys.push(f64::NAN);
            }
            tops[0].push(overlap(saddle));
            tops[1].push(height / n);
        }
        if !xs.is_empty() {
            let opacity = if kind == 0 { 0.5 } else { 1.0 };
            let styled = |mark: Mark| mark.colour(colour).opacity(opacity).label(label);
            panel.add(styled(Mark::line(&xs, &ys)).weight(weight));
            panel.add(
                styled(Mark::points(&tops[0], &tops[1]))
                    .symbol(Symbol::Diamond)
                    .weight(0.5 + weight / 2.0),
            );
        }
    }
    let low = minima.iter().filter(|&&m| points[m].energy <= top);
    let (xs, ys): (Vec<f64>, Vec<f64>) = low.map(|&m| (overlap(m), points[m].energy / n)).unzip();
    panel.add(Mark::points(&xs, &ys).colour(Colour::Ink).label("minimum"));

    let column =
        |entry: &dyn Fn(usize) -> f64| edges.iter().map(|e| entry(e.0)).collect::<Vec<_>>();
    let table = run.report.table("graph", &[("point", &column(&|saddle| saddle as f64))]);
    table
        .numbers("h", &column(&|saddle| points[saddle].energy))
        .numbers("overlap", &column(&overlap));
    table.values("cut", edges.iter().map(|edge| cut.contains(&edge.0).into()).collect());
    panel
}

/// Each minimum as a stem that rises until its well merges into a deeper one.
fn tree(run: &mut Run, census: &Census) -> Panel {
    let (minima, mergers) = (census.minima(), census.mergers());
    let energy = |place: usize| census.points[place].energy / census.n as f64;
    let mut leaves = vec![Vec::new(); census.points.len()];
    minima.iter().for_each(|&minimum| leaves[minimum].push(minimum));
    for merger in &mergers {
        let joining = std::mem::take(&mut leaves[merger.shallower]);
        let row = &mut leaves[merger.deeper];
        // The newcomers go on the emptier side of the stem.
        let left = row.iter().take_while(|&&leaf| leaf != merger.deeper).count();
        let at = if 2 * left + 1 < row.len() { 0 } else { row.len() };
        joining.into_iter().rev().for_each(|leaf| row.insert(at, leaf));
    }
    let mut x = vec![0.0; census.points.len()];
    leaves.iter().flatten().enumerate().for_each(|(slot, &leaf)| x[leaf] = slot as f64);

    let (mut segments, mut heights) = (Vec::new(), vec![f64::NAN; census.points.len()]);
    for merger in &mergers {
        let height = energy(merger.saddle);
        heights[merger.shallower] = height;
        segments.push([x[merger.shallower], height, x[merger.deeper], height]);
    }
    let highest = minima.iter().map(|&m| energy(m).max(heights[m])).fold(f64::MIN, f64::max);
    let crown = highest + 0.08 * (highest - energy(0));
    segments.extend(minima.iter().map(|&m| [x[m], energy(m), x[m], heights[m].min(crown)]));

    let column =
        |entry: &dyn Fn(usize) -> f64| minima.iter().map(|&m| entry(m)).collect::<Vec<_>>();
    let (xs, ys) = (column(&|m| x[m]), column(&energy));
    let columns = [
        ("point", &column(&|m| m as f64)[..]),
        ("u", &ys),
        ("merges_at", &column(&|m| heights[m])),
    ];
    run.report.table("tree", &columns);
    let grounds = if census.even { 2 } else { 1 };
    Panel::new("minima", "u = H/N")
        .x_ticks(Ticks::Named(Vec::new()))
        .x_range(-1.0, minima.len() as f64)
        .mark(Mark::segments(segments).weight(0.7))
        .mark(Mark::points(&xs, &ys).weight(0.7).label("minimum"))
        .mark(
            Mark::points(&xs[..grounds], &ys[..grounds])
                .symbol(Symbol::Star)
                .weight(1.7)
                .series(1)
                .label("ground state"),
        )
}
