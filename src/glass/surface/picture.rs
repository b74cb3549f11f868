//! A function on the sphere as square pixels, with its contours and lighting.

use serde::{Deserialize, Serialize};

use super::Projection;
use super::circle::{Meridians, point};

/// Pixels that fill a projection's rectangle.
#[derive(Clone, Serialize, Deserialize)]
pub struct Picture {
    pub projection: Projection,
    pub rows: usize,
    /// Row by row from the bottom left; NaN off the sphere.
    pub values: Vec<f32>,
    #[serde(skip)]
    meridians: Option<Meridians>,
}

impl Picture {
    /// A picture that is `rows` pixels high, with no row painted yet.
    pub fn new(projection: Projection, rows: usize) -> Self {
        Self { projection, rows, values: Vec::new(), meridians: None }
    }

    /// The length of a row.
    pub fn columns(&self) -> usize {
        self.rows * self.projection.half_width() as usize
    }

    /// Paints the next row with a `function` of unit vectors, and says whether there was one left.
    /// Knowing that the function is a polynomial of some `degree` saves most calls.
    pub fn paint_row(&mut self, degree: Option<usize>, function: &dyn Fn([f64; 3]) -> f64) -> bool {
        let (columns, start) = (self.columns(), self.values.len());
        if start == columns * self.rows {
            return false;
        }
        let (y, projection) = (self.position(0.0, (start / columns) as f64)[1], self.projection);
        let (axes, polar, reach) = (projection.axes(), projection.polar(y), projection.reach(y));
        let series = degree.map(|degree| {
            let meridians =
                self.meridians.get_or_insert_with(|| Meridians::new(&axes, degree, function));
            meridians.parallel(polar)
        });
        let margin = ((projection.half_width() - reach) * self.rows as f64 / 2.0).round() as usize;
        self.values.resize(start + columns, f32::NAN);
        let (first, step) = (self.position(0.0, 0.0)[0] / reach, 2.0 / (self.rows as f64 * reach));
        let around = |column| projection.angle((first + step * column as f64).clamp(-1.0, 1.0));
        let angles: Vec<_> = (margin..columns - margin).map(around).collect();
        let values = &mut self.values[start + margin..];
        match series {
            Some(series) => series.at_each(&angles, &mut values[..angles.len()]),
            None => {
                for (value, &around) in values.iter_mut().zip(&angles) {
                    *value = function(point(&axes, polar, around)) as f32;
                }
            }
        }
        true
    }

    /// The contours at ascending `levels` as segments [x0, y0, x1, y1], by marching squares on
    /// every `stride`-th pixel.
    pub fn contours(&self, levels: &[f32], stride: usize) -> Vec<[f64; 4]> {
        let (columns, mut segments) = (self.columns(), Vec::new());
        let corners = [(0, 0), (stride, 0), (stride, stride), (0, stride)];
        for row in (0..self.rows - stride).step_by(stride) {
            let (below, above) = self.values[row * columns..].split_at(stride * columns);
            for column in (0..columns - stride).step_by(stride) {
                let values =
                    [below[column], below[column + stride], above[column + stride], above[column]];
                let [a, b, c, d] = values;
                if (a + b + c + d).is_nan() {
                    continue;
                }
                for &level in levels {
                    if (a < level) == (b < level)
                        && (b < level) == (c < level)
                        && (c < level) == (d < level)
                    {
                        continue;
                    }
                    let mut start: Option<[f64; 2]> = None;
                    for from in 0..4 {
                        let to = (from + 1) % 4;
                        if (values[from] < level) == (values[to] < level) {
                            continue;
                        }
                        let share = f64::from((level - values[from]) / (values[to] - values[from]));
                        let mix = |from: usize, to: usize| {
                            from as f64 + share * (to as f64 - from as f64)
                        };
                        let [x, y] = self.position(
                            mix(column + corners[from].0, column + corners[to].0),
                            mix(row + corners[from].1, row + corners[to].1),
                        );
                        match start.take() {
                            Some([x0, y0]) => segments.push([x0, y0, x, y]),
                            None => start = Some([x, y]),
                        }
                    }
                }
            }
        }
        segments
    }

    /// The brightness of each pixel of a globe that is lit from the upper left; none for a map.
    pub fn lighting(&self) -> Vec<f32> {
        let mut brightness = Vec::new();
        if self.projection != Projection::Map {
            let place = |pixel: usize| (2 * pixel + 1) as f32 / self.rows as f32 - 1.0;
            let places: Vec<f32> = (0..self.rows).map(place).collect();
            for &y in &places {
                brightness.extend(places.iter().map(|&x| {
                    let depth = (1.0 - x * x - y * y).max(0.0).sqrt();
                    (0.76 + 0.3 * (0.86 * depth - 0.33 * x + 0.39 * y)).min(1.0)
                }));
            }
        }
        brightness
    }

    /// The centre of a pixel, in the projection's units.
    fn position(&self, column: f64, row: f64) -> [f64; 2] {
        let pixel = 2.0 / self.rows as f64;
        [pixel * (column + 0.5) - self.projection.half_width(), pixel * (row + 0.5) - 1.0]
    }
}
