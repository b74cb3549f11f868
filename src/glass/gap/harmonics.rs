//! Transforms between spherical harmonics and values on a grid, on S² and S³.
//!
//! A harmonic is a product of one function per angle, so a transform goes one angle at a time.
//! Angle 0 is the longitude; each later one is measured from one more axis. The tables carry the
//! square roots of the quadrature weights, which makes analysis the transpose of synthesis.

use std::f64::consts::{PI, SQRT_2, TAU};

use serde::{Deserialize, Serialize};

use crate::math::linear::Rows;
use crate::math::quadrature::gauss_legendre;

/// A class of functions by their change under σ → −σ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sector {
    Even,
    Odd,
    /// All functions, for an H that is not even.
    Whole,
}

/// A node of one angle, with the square root of its weight.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub sine: f64,
    pub cosine: f64,
    pub root_weight: f64,
}

impl Node {
    pub fn new(angle: f64, weight: f64) -> Self {
        let (sine, cosine) = libm::sincos(angle);
        Self { sine, cosine, root_weight: weight.sqrt() }
    }
}

/// The nodes of each angle for means over the sphere in `n` = 3 or 4 dimensions, exact for the
/// product of two polynomials of `degree` in `sector`. Within a parity, one hemisphere is enough.
pub(super) fn quadrature(n: usize, degree: usize, sector: Sector) -> Vec<Vec<Node>> {
    let (around, across) = (2 * degree + 1, (degree + 1).next_multiple_of(2));
    let longitude = |j| Node::new(TAU * j as f64 / around as f64, 1.0 / around as f64);
    let legendre = |&(x, weight): &(f64, f64)| Node::new(libm::acos(x), weight / 2.0);
    let chebyshev = |j| {
        let node = Node::new(PI * j as f64 / (across + 1) as f64, 2.0 / (across + 1) as f64);
        Node { root_weight: node.root_weight * node.sine, ..node }
    };
    let mut nodes: Vec<Vec<Node>> = vec![
        (0..around).map(longitude).collect(),
        gauss_legendre(across).iter().map(legendre).collect(),
        (1..=across).map(chebyshev).collect(),
    ];
    nodes.truncate(n - 1);
    if sector != Sector::Whole {
        nodes[n - 2].truncate(across / 2);
        nodes[n - 2].iter_mut().for_each(|node| node.root_weight *= SQRT_2);
    }
    nodes
}

/// The orthonormal harmonics of one sector up to a cut-off, on a grid.
///
/// Raising the cut-off keeps the order of the harmonics. On the grid, angle 0 runs fastest.
pub(super) struct Harmonics {
    /// The degree of each harmonic.
    pub degrees: Vec<usize>,
    stages: Vec<Stage>,
}

/// The functions of one angle.
struct Stage {
    nodes: usize,
    /// The degree of each harmonic of the earlier angles, which selects a table.
    orders: Vec<usize>,
    /// For each order, its functions at the nodes, and the transpose.
    tables: Vec<[Rows; 2]>,
}

impl Harmonics {
    /// With `derivative`, synthesis gives the derivative by that angle.
    pub fn new(
        grid: &[Vec<Node>],
        cutoff: usize,
        sector: Sector,
        derivative: Option<usize>,
    ) -> Self {
        let (mut degrees, mut stages) = (vec![0], Vec::new());
        for (angle, nodes) in grid.iter().enumerate() {
            let last = angle + 1 == grid.len();
            let wanted = |degree: &usize| match sector {
                Sector::Even | Sector::Odd if last => degree % 2 == sector as usize,
                _ => true,
            };
            let (mut tables, mut degrees_by_order) = (Vec::new(), Vec::new());
            for order in 0..=if angle == 0 { 0 } else { cutoff } {
                let at_node = |node: &Node| match angle {
                    0 => fourier(node, cutoff),
                    _ => gegenbauer(node, angle + 1, order, cutoff),
                };
                let values: Vec<_> = nodes.iter().map(at_node).collect();
                let degree = |row: usize| if angle == 0 { row.div_ceil(2) } else { order + row };
                let rows: Vec<_> = (0..values[0].len()).filter(|&r| wanted(&degree(r))).collect();
                let which = usize::from(derivative == Some(angle));
                let entry = |row: usize, node: usize| values[node][rows[row]][which];
                tables.push([
                    Rows::new(rows.len(), nodes.len(), &entry),
                    Rows::new(nodes.len(), rows.len(), &|node, row| entry(row, node)),
                ]);
                degrees_by_order.push(rows.into_iter().map(degree).collect::<Vec<_>>());
            }
            let orders = std::mem::take(&mut degrees);
            orders.iter().for_each(|&order| degrees.extend_from_slice(&degrees_by_order[order]));
            stages.push(Stage { nodes: nodes.len(), orders, tables });
        }
        Self { degrees, stages }
    }

    /// The values on the grid, each times the root of its weight.
    pub fn synthesise(&self, coefficients: &[f64]) -> Vec<f64> {
        let mut data = coefficients.to_vec();
        for stage in self.stages.iter().rev() {
            let (mut rest, mut out) = (&data[..], Vec::new());
            while !rest.is_empty() {
                for &order in &stage.orders {
                    let table = &stage.tables[order][0];
                    table.combine(rest, &mut out);
                    rest = &rest[table.count()..];
                }
            }
            data = transposed(out, stage.orders.len(), stage.nodes);
        }
        data
    }

    /// The coefficients of weighted values on the grid.
    pub fn analyse(&self, mut data: Vec<f64>) -> Vec<f64> {
        for stage in &self.stages {
            let by_order = transposed(std::mem::take(&mut data), stage.nodes, stage.orders.len());
            for (values, &order) in by_order.chunks(stage.nodes).zip(stage.orders.iter().cycle()) {
                stage.tables[order][1].combine(values, &mut data);
            }
        }
        data
    }
}

/// Transposes each of the `rows` × `columns` matrices in `data`.
fn transposed(data: Vec<f64>, rows: usize, columns: usize) -> Vec<f64> {
    if rows == 1 || columns == 1 {
        return data;
    }
    let mut out = Vec::with_capacity(data.len());
    for matrix in data.chunks_exact(rows * columns) {
        for column in 0..columns {
            out.extend((0..rows).map(|row| matrix[row * columns + column]));
        }
    }
    out
}

/// 1, √2 cos φ, √2 sin φ, √2 cos 2φ…, each with its derivative.
fn fourier(node: &Node, cutoff: usize) -> Vec<[f64; 2]> {
    let mut values = vec![[node.root_weight, 0.0]];
    let (mut cosine, mut sine) = (SQRT_2 * node.root_weight, 0.0);
    for m in 1..=cutoff {
        (cosine, sine) =
            (cosine * node.cosine - sine * node.sine, sine * node.cosine + cosine * node.sine);
        values.extend([[cosine, -(m as f64) * sine], [sine, m as f64 * cosine]]);
    }
    values
}

/// sin^order θ times the Gegenbauer polynomials of cos θ, orthonormal on the sphere of this
/// `dimension`, for the degrees from `order` to `cutoff`, each with its derivative.
fn gegenbauer(node: &Node, dimension: usize, order: usize, cutoff: usize) -> Vec<[f64; 2]> {
    let mut value = node.root_weight;
    for twice in (dimension..dimension + 2 * order).step_by(2) {
        value *= node.sine * (1.0 + 1.0 / twice as f64).sqrt();
        // Subnormal numbers are slow, and these values never grow to matter.
        if value < 1e-150 {
            value = 0.0;
        }
    }
    let lambda = order as f64 + (dimension - 1) as f64 / 2.0;
    let mut values = vec![[value, value * order as f64 * node.cosine / node.sine]];
    let (mut before, mut link_before) = ([0.0; 2], 0.0);
    for step in 1..=cutoff - order {
        let (j, [value, slope]) = (step as f64, values[step - 1]);
        let link =
            (j * (j + 2.0 * lambda - 1.0) / (4.0 * (j + lambda) * (j + lambda - 1.0))).sqrt();
        values.push([
            (node.cosine * value - link_before * before[0]) / link,
            (node.cosine * slope - node.sine * value - link_before * before[1]) / link,
        ]);
        (before, link_before) = ([value, slope], link);
    }
    values
}
