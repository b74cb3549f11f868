//! Pictures of the sphere: how they are turned, painted and framed.

use serde::{Deserialize, Serialize};

use super::model::Model;
use crate::figure::{Colour, Gesture, Handle, Mark, Palette, Panel, Raster};
use crate::glass::critical::Census;
use crate::glass::gap::{Mode, TestFunctions};
use crate::glass::surface::{Chart, Picture, Projection};
use crate::lab::*;
use crate::math::digits::short;
use crate::math::grid::linear;
use crate::math::linear::{add_scaled, dot, scaled};
use crate::math::statistics::extent;

const fn automatic(name: &'static str, meaning: &'static str, end: f64) -> Parameter {
    Parameter::real(name, "", meaning, "auto").or(&["auto"]).slider(-end, end).view()
}

pub const LEVEL: Parameter = automatic("level", "Water level, as H/N", 2.0).range(-1e30, 1e30);
pub const LONGITUDE: Parameter =
    automatic("longitude", "Of the view", 180.0).range(-360.0, 360.0).advanced();
pub const LATITUDE: Parameter =
    automatic("latitude", "Of the view", 90.0).range(-90.0, 90.0).advanced();

/// The rows of the grid on which a function is tabulated before it is painted or integrated.
pub const CHART_ROWS: usize = 192;
const CONTOURS: usize = 14;

/// A knob that sets the water level, which runs along the axis whose coordinate is not NaN.
pub fn level_handle(x: f64, y: f64) -> Handle {
    Handle::point(x, y, "water level", move |gesture| match gesture {
        Gesture::Drag { to, .. } => vec![("level".into(), short(to[usize::from(x.is_nan())], 4))],
        _ => vec![("level".into(), "auto".into())],
    })
}

/// The globe as the link turns it. By default it shows the ground state and the way to its gate.
pub fn globe(run: &mut Run, params: &Params, census: &Census) -> Projection {
    let mut target = census.points.first().map_or(vec![1.0, 0.5, 0.5], |p| p.position.clone());
    if let Some(gate) = census.gate() {
        let gate = &census.points[gate].position;
        target = scaled(dot(&target, gate).signum(), &target);
        add_scaled(&mut target, 1.6, gate);
    }
    let [longitude, latitude] = Projection::angles(&target).map(f64::round);
    let mut read = |name: &str, automatic: f64| {
        run.report.chose(name, automatic);
        params.optional(name).unwrap_or(automatic)
    };
    Projection::Globe {
        longitude: read("longitude", longitude),
        latitude: read("latitude", latitude),
    }
}

/// What a picture shows.
#[derive(Serialize, Deserialize)]
pub enum Subject {
    /// H/N.
    Energy,
    /// The eigenfunction at this β, positive at this point.
    Mode(f64, Mode, Vec<f64>),
    /// The test function at this β and level, about this ground state.
    Test(f64, f64, Vec<f64>),
}

/// A picture, with the contours of H.
#[derive(Serialize, Deserialize)]
pub struct Paint {
    pub model: Model,
    pub subject: Subject,
    pub projection: Projection,
    pub rows: usize,
}

pub type Painting = (Picture, Vec<[f64; 4]>);

impl Job for Paint {
    const NAME: &'static str = "picture of the sphere";
    type Output = Painting;

    async fn run(self, pace: Pace<Painting>) -> Result<Painting, Refusal> {
        let n = self.model.n() as f64;
        let (field, mut picture) = (self.model.field(), Picture::new(self.projection, self.rows));
        while picture.paint_row(Some(field.degree()), &|point| field.on_section(point) / n) {
            pace.tick(0.5).await;
        }
        // The levels come from the whole sphere, so that they stay as the globe turns.
        let (lowest, highest) = extent(&Chart::of_field(&field, 40).values);
        let levels = linear(lowest / n, highest / n, CONTOURS + 2);
        let levels: Vec<f32> = levels[1..=CONTOURS].iter().map(|&level| level as f32).collect();
        let flat = levels[0] == levels[CONTOURS - 1];
        let contours = picture.contours(if flat { &[] } else { &levels }, 4);
        let chart = match self.subject {
            Subject::Energy => return Ok((picture, contours)),
            Subject::Mode(beta, mode, point) => {
                let chart = mode.chart(field.n(), beta, &Chart::of_field(&field, CHART_ROWS));
                let sign = if chart.at(&point) < 0.0 { -1.0 } else { 1.0 };
                Chart { values: scaled(sign, &chart.values), ..chart }
            }
            Subject::Test(beta, level, ground) => {
                TestFunctions::new(&field, &ground, CHART_ROWS).chart(beta, level)
            }
        };
        picture.values.clear();
        while picture.paint_row(None, &|point| chart.at(&point)) {
            pace.tick(0.9).await;
        }
        Ok((picture, contours))
    }

    fn seconds(&self) -> f64 {
        0.01
    }
}

/// A panel with the painting and its contours. `label` names the colour bar.
pub fn sphere_panel(painting: &Painting, label: &str, palette: Palette, range: [f64; 2]) -> Panel {
    let mut panel = framed(&painting.0, label, palette, Some(range));
    let contours = Mark::segments(painting.1.clone()).colour(Colour::Black);
    panel.marks.insert(1, contours.weight(0.35).opacity(0.2));
    panel
}

/// A panel with the picture and its outline. A globe turns when it is dragged.
pub fn framed(picture: &Picture, label: &str, palette: Palette, range: Option<[f64; 2]>) -> Panel {
    let (projection, [x, y]) = (picture.projection, picture.projection.outline());
    let width = projection.half_width();
    let raster =
        Raster::new(picture.values.clone(), picture.columns(), [-width, width], [-1.0, 1.0]);
    let raster = Raster { palette, range, ..raster.edges().smooth().shade(picture.lighting()) };
    let mut panel = Panel::bare().equal().x_range(-width - 0.04, width + 0.04).y_range(-1.04, 1.04);
    panel.add(Mark::raster(raster).label(label));
    panel.add(Mark::line(&x, &y).colour(Colour::Muted).weight(0.9));
    if projection == Projection::Map {
        return panel;
    }
    panel.handle(Handle::drag("turn the globe", move |gesture| match gesture {
        Gesture::Drag { from, to } => {
            match projection.dragged([to[0] - from[0], to[1] - from[1]]) {
                Projection::Globe { longitude, latitude } => {
                    vec![
                        ("longitude".into(), short(longitude, 4)),
                        ("latitude".into(), short(latitude, 3)),
                    ]
                }
                Projection::Map => Vec::new(),
            }
        }
        _ => Vec::new(),
    }))
}
