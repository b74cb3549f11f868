//! The patterns and the Gibbs density of sample 0, on the circle N = 2 and the globe N = 3.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::tabulate;
use crate::figure::{Colour, Figure, Mark, Palette, Panel};
use crate::glass::surface::{Picture, Projection};
use crate::lab::{Job, Pace, Parameter, Params, Refusal, Run};
use crate::labs::landscape::view;
use crate::labs::variational::problem::Problem;
use crate::math::grid::linear;
use crate::math::statistics::extent;
use crate::perceptron::sampler::{Patterns, Size};

const MOST_ADDED: usize = 100;
pub const ADDED: Parameter =
    Parameter::integer("added", "", "Patterns on the circle and globe", "auto")
        .range(0.0, MOST_ADDED as f64)
        .slider(0.0, 30.0)
        .or(&["auto"])
        .view();

const ANGLES: usize = 1440;
const ROWS: usize = 220;
/// The densest point of the globe is sought on a map of this many rows.
const SEARCH_ROWS: usize = 64;
/// On the globe, this many of the latest patterns have their great circle drawn.
const GREAT_CIRCLES: usize = 12;
const DENSITY: &str = "Gibbs density / its peak";

/// Paints the Gibbs density over its peak.
#[derive(Serialize, Deserialize)]
pub struct Paint {
    problem: Problem,
    seed: u64,
    added: usize,
    /// The longitude and latitude of the view; by default beside the densest point.
    view: [Option<f64>; 2],
}

impl Paint {
    fn patterns(&self, n: usize) -> Patterns {
        Patterns::draw(Size { n, patterns: self.added }, self.seed, 0)
    }
}

impl Job for Paint {
    const NAME: &'static str = "sampling.paint";
    /// Around the circle, and on the globe.
    type Output = (Vec<f64>, Picture);

    async fn run(self, pace: Pace<Self::Output>) -> Result<Self::Output, Refusal> {
        let (flat, round, model) = (self.patterns(2), self.patterns(3), self.problem.model()?);
        let exponent =
            |patterns: &Patterns, x: &[f64]| model.beta() * patterns.reward(model.potential(), x);
        let around = |angle: f64| exponent(&flat, &[libm::cos(angle), libm::sin(angle)]);
        let mut circle: Vec<f64> = linear(0.0, TAU, ANGLES + 1).into_iter().map(around).collect();
        let top = extent(&circle).1;
        circle.iter_mut().for_each(|value| *value = libm::exp(*value - top));

        let (peak, mut search) = (
            std::cell::Cell::new((f64::MIN, [1.0, 0.0, 0.0])),
            Picture::new(Projection::Map, SEARCH_ROWS),
        );
        let visit = |point: [f64; 3]| {
            let value = exponent(&round, &point);
            if value > peak.get().0 {
                peak.set((value, point));
            }
            value
        };
        while search.paint_row(None, &visit) {
            pace.tick(0.1).await;
        }
        let (found, mut facing) = (peak.get().0, Projection::angles(&peak.get().1));
        // Head on, a single pattern would light the whole disc and hide its great circle.
        facing[1] -= 30f64.copysign(facing[1]);
        let [longitude, latitude] = [0, 1].map(|i| self.view[i].unwrap_or(facing[i].round()));
        let mut globe = Picture::new(Projection::Globe { longitude, latitude }, ROWS);
        while globe.paint_row(None, &|point| visit(point) - found) {
            pace.tick(0.5).await;
        }
        for value in &mut globe.values {
            *value = libm::exp(f64::from(*value) + found - peak.get().0) as f32;
        }
        Ok((circle, globe))
    }

    fn seconds(&self) -> f64 {
        0.002 * self.added as f64
    }
}

pub fn draw(params: &Params, run: &mut Run) {
    let problem = Problem::read(params);
    let automatic = Size::at_density(problem.alpha, params.count("n").min(3)).patterns;
    let added = params.optional("added").map_or(automatic.min(MOST_ADDED), |added| added as usize);
    run.report.chose("added", added as f64);
    run.report.action("Add a pattern", &[("added", &(added + 1).min(MOST_ADDED).to_string())]);
    run.report.action("Remove one", &[("added", &added.saturating_sub(1).to_string())]);
    let view = [params.optional("longitude"), params.optional("latitude")];
    let job =
        Paint { problem: Problem { alpha: 0.0, ..problem }, seed: params.seed(), added, view };
    let Ok(painted) = run.get(&job) else { return };
    if let Projection::Globe { longitude, latitude } = painted.1.projection {
        run.report.chose("longitude", longitude);
        run.report.chose("latitude", latitude);
    }
    let angles = linear(0.0, TAU, ANGLES + 1);
    let rows: Vec<f64> = angles.iter().zip(&painted.0).flat_map(|(&a, &d)| [a, d]).collect();
    tabulate(&mut run.report, "circle", "angle density", &rows);
    let circle =
        circle(&angles, &painted.0, &job.patterns(2)).title(&format!("N = 2, M = {added}"));
    let globe = globe(&painted.1, &job.patterns(3)).title(&format!("N = 3, M = {added}"));
    run.report.figure("sphere", Figure::new("").panel(circle).panel(globe));
}

/// The style of a pattern's marks, which sets the latest apart.
fn styled(mark: Mark, is_latest: bool, colour: Colour) -> Mark {
    if is_latest { mark.series(1).label("latest pattern") } else { mark.colour(colour) }
}

/// The density stands outward on the circle, and the patterns point from its centre.
fn circle(angles: &[f64], density: &[f64], patterns: &Patterns) -> Panel {
    const RADIUS: f64 = 0.62;
    let mut panel = Panel::bare().equal().x_range(-1.04, 1.04).y_range(-1.04, 1.04);
    let (mut x, mut y, mut spokes) = (Vec::new(), Vec::new(), Vec::new());
    for (&angle, density) in angles.iter().zip(density) {
        let ((sine, cosine), radius) = (libm::sincos(angle), RADIUS + (1.0 - RADIUS) * density);
        x.push(radius * cosine);
        y.push(radius * sine);
        spokes.push([RADIUS * cosine, RADIUS * sine, radius * cosine, radius * sine]);
    }
    let [ring_x, ring_y] = [0, 1].map(|i| spokes.iter().map(|spoke| spoke[i]).collect::<Vec<_>>());
    panel.add(Mark::segments(spokes.into_iter().step_by(8).collect()).weight(0.6).opacity(0.4));
    panel.add(Mark::line(&ring_x, &ring_y).colour(Colour::Muted).weight(0.6));
    panel.add(Mark::line(&x, &y).label("Gibbs density"));
    for (later, pattern) in patterns.rows().rev().enumerate().rev() {
        let [x, y] = [0, 1].map(|i| pattern[i] * RADIUS / 3.0);
        let edge = RADIUS / libm::hypot(x, y);
        let boundary = Mark::line(&[-y * edge, y * edge], &[x * edge, -x * edge]);
        if later == 0 {
            panel.add(boundary.series(1).dashed().weight(0.6).label("zero margin"));
        }
        panel.add(styled(Mark::line(&[0.0, x], &[0.0, y]), later == 0, Colour::Ink).weight(0.7));
        panel.add(styled(Mark::point(x, y), later == 0, Colour::Ink).weight(0.8));
    }
    panel
}

/// A pattern is a dot in its direction, and the great circle on which its margin is 0.
fn globe(picture: &Picture, patterns: &Patterns) -> Panel {
    let mut panel = view::framed(picture, DENSITY, Palette::Sequential, Some([0.0, 1.0]));
    for (later, g) in patterns.rows().rev().enumerate().rev() {
        if later < GREAT_CIRCLES {
            let mut points = Vec::new();
            for angle in linear(0.0, TAU, 181) {
                // The cross product of g with the plane of the two axes that it is furthest from.
                let (axis, mut point) =
                    ((0..3).fold(0, |a, i| if g[i].abs() > g[a].abs() { i } else { a }), [0.0; 3]);
                let ((sine, cosine), i, j) = (libm::sincos(angle), (axis + 1) % 3, (axis + 2) % 3);
                (point[i], point[j]) = (cosine, sine);
                point[axis] = -(g[i] * cosine + g[j] * sine) / g[axis];
                points.extend(point);
            }
            let [x, y] = picture.projection.trace(&points, true);
            let line = Mark::line(&x, &y).dashed().weight(0.6);
            panel.add(match later {
                0 => line.series(1).label("zero margin"),
                _ => line.colour(Colour::White).opacity(0.45),
            });
        }
        if let Some([x, y]) = picture.projection.project(g) {
            panel.add(styled(Mark::point(x, y), later == 0, Colour::White));
        }
    }
    panel
}
