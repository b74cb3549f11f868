//! One cascade with its replicas, and the averages over many.

use super::{split, tabulate};
use crate::figure::{Anchor, Colour, Figure, Mark, Panel, Raster, Symbol, Ticks};
use crate::lab::Report;
use crate::math::digits::{Measured, short};
use crate::math::grid::linear;
use crate::math::linear::scaled;
use crate::math::overlap::OverlapLaw;
use crate::math::random::Key;
use crate::math::statistics::order;
use crate::perceptron::cascade::{Cascade, Check};

const VERTICES_DRAWN: usize = 1200;
/// Lighter clusters are narrower than a pixel.
const LEAST_DRAWN: f64 = 0.0015;
const HUES: usize = 6;
/// The checks that come before the level shares.
const IDENTITIES: usize = 4;

/// Each cluster is a box as wide as its weight, standing on its parent and reaching its overlap.
pub fn tree(report: &mut Report, law: &OverlapLaw, seed: u64, replicas: usize) {
    let mut cascade = Cascade::new(law, None, Key::new(seed, "pictured cascade").stream());
    cascade.grow(VERTICES_DRAWN);
    let leaves = cascade.replicas(replicas);
    let (vertices, weights) = (cascade.vertices(), cascade.weights(&cascade.tails().0));

    // Siblings stand side by side from the heaviest, and dust is strewn over the room that is left.
    let mut spread = Key::new(seed, "pictured replicas").stream();
    let (mut offsets, mut filled) = (vec![0.0; vertices.len()], vec![0.0; vertices.len()]);
    let mut hues = vec![HUES; vertices.len()];
    let mut clusters = 0;
    for index in order(&scaled(-1.0, &weights)).into_iter().filter(|&index| index > 0) {
        let parent = vertices[index].parent;
        offsets[index] = filled[parent];
        if weights[index] < LEAST_DRAWN && weights[parent] >= LEAST_DRAWN {
            offsets[index] +=
                spread.uniform() * (weights[parent] - filled[parent] - weights[index]);
        } else {
            filled[parent] += weights[index];
        }
        if parent == 0 {
            (hues[index], clusters) = (clusters % HUES, clusters + 1);
        }
    }
    let mut boxes = vec![[Vec::new(), Vec::new(), Vec::new()]; HUES + 1];
    let (mut edges, mut branches, mut rows) = (Vec::new(), Vec::new(), Vec::new());
    for (index, vertex) in vertices.iter().enumerate() {
        let (parent, top) = (vertex.parent, law.overlaps()[vertex.level]);
        offsets[index] += offsets[parent];
        hues[index] = hues[index].min(hues[parent]);
        let (left, weight, bottom) = (offsets[index], weights[index], top - law.gap(vertex.level));
        if weight < LEAST_DRAWN {
            continue;
        }
        rows.extend([index as f64, parent as f64, top, weight]);
        let [x, low, high] = &mut boxes[hues[index]];
        x.extend([left, left + weight, f64::NAN]);
        low.extend([bottom; 3]);
        high.extend([top; 3]);
        if weight > 2.0 * LEAST_DRAWN {
            edges.extend([[left, bottom, left, top], [left, top, left + weight, top]]);
        }
        if weight > 0.01 {
            branches.push([
                offsets[parent] + 0.5 * weights[parent],
                bottom,
                left + 0.5 * weight,
                top,
            ]);
        }
    }
    tabulate(report, "tree", "vertex parent q weight", &rows);

    let top = law.q_max();
    let room = 0.15 * (top - law.overlaps()[0]).max(0.05);
    let mut panel = Panel::new("weight", "overlap")
        .x_range(0.0, 1.0)
        .y_range((law.overlaps()[0] - room).max(0.0), top + 0.7 * room);
    let dust = Mark::band(&[0.0, 1.0], &[0.0; 2], &[top; 2]).colour(Colour::Muted).hatched();
    panel.add(dust.opacity(0.3).label("dust: lighter states"));
    for (hue, [x, low, high]) in boxes.iter().enumerate() {
        let colour = if hue == HUES { Colour::Muted } else { Colour::Series(hue) };
        panel.add(Mark::band(x, low, high).colour(Colour::Surface).opacity(1.0));
        panel.add(Mark::band(x, low, high).colour(colour).opacity(0.55));
    }
    panel.add(Mark::segments(edges).colour(Colour::Surface).weight(0.5));
    panel.add(Mark::segments(branches).colour(Colour::Ink).weight(0.5).label("tree"));

    // Replicas of one leaf spread over its width; in that order, clusters are blocks of the matrix.
    let places: Vec<f64> =
        leaves.iter().map(|&leaf| offsets[leaf] + weights[leaf] * spread.uniform()).collect();
    let dots = Mark::points(&places, &vec![top + 0.35 * room; replicas]).symbol(Symbol::Down);
    panel.add(dots.colour(Colour::Ink).weight(0.6).opacity(0.7).label("replicas"));
    let (ranked, mut overlaps) = (order(&places), Vec::new());
    for &one in &ranked {
        overlaps.extend(ranked.iter().map(|&other| match one == other {
            true => f32::NAN,
            false => law.overlaps()[cascade.common_level(leaves[one], leaves[other])] as f32,
        }));
    }
    let ends = [1.0, replicas as f64];
    let raster = Raster::new(overlaps, replicas, ends, ends).range(law.overlaps()[0], top);
    let matrix =
        Panel::new("replica", "replica").mark(Mark::raster(raster).label("overlap R")).equal();
    report.figure("tree", Figure::new("").panel(panel.aspect(1.3)).panel(matrix.aspect(1.0)));
}

/// How far each identity is from its exact value, and the share of each level.
pub fn checks(report: &mut Report, law: &OverlapLaw, rows: &[(String, Check)]) {
    let mut identities = Panel::new("(sampled − exact) / standard error", "")
        .x_range(-4.5, 4.5)
        .y_range(0.5 - IDENTITIES as f64, 0.9)
        .y_ticks(Ticks::Named(Vec::new()))
        .mark(Mark::x_span(-2.0, 2.0).opacity(0.12));
    for (row, (name, Check { sampled, exact })) in rows[..IDENTITIES].iter().enumerate() {
        let (y, shown) = (-(row as f64), Measured::new(sampled.value, sampled.error, 6));
        let (error, power) = (shown.error.unwrap_or("0".into()), shown.exponent);
        let power = if power == 0 { String::new() } else { format!(" ×10^{{{power}}}") };
        let numbers = format!("{} ± {error}{power}, exact {}", shown.value, short(*exact, 5));
        identities.add(Mark::text(0.0, y + 0.58, name, Anchor::Centre));
        identities.add(Mark::text(0.0, y + 0.3, &numbers, Anchor::Centre).colour(Colour::Muted));
        let deviations = (sampled.value - exact) / (sampled.error + 1e-9);
        identities.add(Mark::point(deviations.clamp(-4.4, 4.4), y));
    }

    let levels = linear(0.0, law.atoms() as f64 - 1.0, law.atoms());
    let mut shares =
        Panel::new("level i", "share of pairs").x_ticks(Ticks::Integers).y_range(0.0, f64::NAN);
    shares.add(
        Mark::bars(&levels, &law.weights(), 0.8).colour(Colour::Muted).opacity(0.3).label("w_{i}"),
    );
    for (kind, rows) in rows[IDENTITIES..].chunks(law.atoms()).enumerate() {
        let [values, errors] = split(&rows.iter().map(|row| row.1.sampled).collect::<Vec<_>>());
        let x: Vec<f64> = levels.iter().map(|level| level + 0.36 * kind as f64 - 0.18).collect();
        let points = Mark::points(&x, &values).errors(&scaled(1.96, &errors)).series(kind);
        shares.add(points.label(["sampled, with 95% interval", "after marking"][kind]));
    }
    report
        .figure("checks", Figure::new("").panel(identities.aspect(1.2)).panel(shares.aspect(1.2)));
}

/// From the columns n, l_n, its error and the limit.
pub fn field(report: &mut Report, columns: &[Vec<f64>]) {
    let (n, limit) = (&columns[0], columns[3][0]);
    let values = Panel::new("n", "l_{n}(h)")
        .mark(Mark::horizontal(limit, "S − ∫hq").fit(true))
        .mark(Mark::points(n, &columns[1]));
    let gaps: Vec<f64> = columns[1].iter().map(|value| (value - limit).abs()).collect();
    let last = n.len() - 1;
    let guide = Mark::line(&[n[0], n[last]], &[gaps[last] * n[last] / n[0], gaps[last]]);
    let distance = Panel::new("n", "distance from the limit")
        .log_y()
        .mark(guide.colour(Colour::Muted).dashed().label("slope of 1/n"))
        .mark(Mark::points(n, &gaps));
    let figure = Figure::new("").panel(values.log_x().aspect(1.2));
    report.figure("field", figure.panel(distance.log_x().aspect(1.2)));
}
