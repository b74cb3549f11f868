//! A function on a grid of latitudes and longitudes.

use std::f64::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use super::circle::Meridians;
use crate::glass::critical::Field;
use crate::math::linear::norm;
use crate::math::statistics::extent;

/// Values at the centres of `rows` × 2 `rows` cells, row by row from the third axis. Longitude runs
/// from the second axis towards the first.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub rows: usize,
    pub values: Vec<f64>,
}

impl Chart {
    /// A polynomial `function` of unit vectors, of at most this `degree`.
    pub fn of_polynomial(rows: usize, degree: usize, function: &dyn Fn([f64; 3]) -> f64) -> Self {
        let angle = |j: usize| libm::sincos(PI * (j as f64 + 0.5) / rows as f64);
        let (angles, mut values) = ((0..2 * rows).map(angle).collect::<Vec<_>>(), Vec::new());
        let meridians =
            Meridians::new(&[[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]], degree, function);
        for &polar in &angles[..rows] {
            let series = meridians.parallel(polar);
            values.extend(angles.iter().map(|&around| series.at(around)));
        }
        Self { rows, values }
    }

    /// H at N = 3, or its section through the first three axes.
    pub fn of_field(field: &Field, rows: usize) -> Self {
        Self::of_polynomial(rows, field.degree(), &|point| field.on_section(point))
    }

    /// The value in the direction of `point`, by bilinear interpolation.
    pub fn at(&self, point: &[f64]) -> f64 {
        let (columns, [row, column]) = (2 * self.rows, self.coordinates(point));
        let (row, column) = ((row - 0.5).max(0.0), column - 0.5 + columns as f64);
        let along = |row: usize| {
            let values = &self.values[row.min(self.rows - 1) * columns..];
            let (left, right) =
                (values[column as usize % columns], values[(column as usize + 1) % columns]);
            left + column.fract() * (right - left)
        };
        let (upper, lower) = (along(row as usize), along(row as usize + 1));
        upper + row.fract() * (lower - upper)
    }

    /// The cell in the direction of `point`.
    pub fn cell(&self, point: &[f64]) -> usize {
        let [row, column] = self.coordinates(point);
        (row as usize).min(self.rows - 1) * 2 * self.rows + column as usize % (2 * self.rows)
    }

    /// The cell opposite `cell`.
    pub fn antipode(&self, cell: usize) -> usize {
        let columns = 2 * self.rows;
        (self.rows - 1 - cell / columns) * columns + (cell + self.rows) % columns
    }

    /// The share of the sphere in one cell of each row, to second order.
    pub fn areas(&self) -> Vec<f64> {
        let step = PI / self.rows as f64;
        (0..self.rows)
            .map(|row| libm::sin(step * (row as f64 + 0.5)) * step * step / (2.0 * TAU))
            .collect()
    }

    /// The cells below `level` that are connected to `start`.
    pub fn flood(&self, start: usize, level: f64) -> Vec<usize> {
        let (columns, mut seen) = (2 * self.rows, vec![false; self.values.len()]);
        let (mut waiting, mut cells) = (vec![start], Vec::new());
        while let Some(cell) = waiting.pop() {
            if self.values.get(cell).is_some_and(|&value| value < level) && !seen[cell] {
                seen[cell] = true;
                cells.push(cell);
                let beside = |step: usize| cell - cell % columns + (cell + step) % columns;
                waiting.extend([
                    cell.wrapping_sub(columns),
                    cell + columns,
                    beside(1),
                    beside(columns - 1),
                ]);
            }
        }
        cells
    }

    /// How the sphere's area is spread over the values.
    pub fn levels(&self) -> Levels {
        let (lowest, highest) = extent(&self.values);
        let mut levels = Levels { lowest, highest, areas: vec![0.0; Levels::BINS] };
        for (row, area) in self.values.chunks(2 * self.rows).zip(self.areas()) {
            for &value in row {
                let bin = levels.place(value) as usize;
                levels.areas[bin.min(Levels::BINS - 1)] += area;
            }
        }
        levels
    }

    /// The row and the column, in cells from the grid's corner.
    fn coordinates(&self, point: &[f64]) -> [f64; 2] {
        let longitude = libm::atan2(-point[0], -point[1]) + PI;
        [libm::atan2(norm(&point[..2]), point[2]), longitude].map(|a| a * self.rows as f64 / PI)
    }
}

/// The density of states of a function on the sphere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Levels {
    /// The range of the values on the grid.
    pub lowest: f64,
    pub highest: f64,
    areas: Vec<f64>,
}

impl Levels {
    const BINS: usize = 2048;

    /// The Gibbs mass (10) below each of `levels`.
    pub fn mass_below(&self, beta: f64, levels: &[f64]) -> Vec<f64> {
        let decay = libm::exp(beta * (self.lowest - self.highest) / Self::BINS as f64);
        let (mut masses, mut factor) = (vec![0.0], 1.0);
        for (bin, area) in self.areas.iter().enumerate() {
            masses.push(masses[bin] + factor * area);
            factor *= decay;
        }
        let below = |&level: &f64| {
            let place = self.place(level).clamp(0.0, Self::BINS as f64);
            let bin = (place as usize).min(Self::BINS - 1);
            (masses[bin] + (place - bin as f64) * (masses[bin + 1] - masses[bin]))
                / masses[Self::BINS]
        };
        levels.iter().map(below).collect()
    }

    fn place(&self, value: f64) -> f64 {
        (value - self.lowest) / (self.highest - self.lowest).max(1e-300) * Self::BINS as f64
    }
}
