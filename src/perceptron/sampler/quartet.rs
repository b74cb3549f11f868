//! Four particles in the lanes of a vector, and their Metropolis moves.
//!
//! A move turns a particle in the plane of two coordinates. That keeps it on the sphere and changes
//! each margin by two products, so it costs O(M). The four share the plane, and so each load of a
//! pattern, but have their own angles and verdicts.

use wide::bytemuck::cast;
use wide::{f32x4, i32x4, u32x4};

use super::table::{CELLS, COST_UNIT, Table};
use super::{Patterns, Size};
use crate::math::lanes::{log, next_bits, splat};
use crate::math::random::Stream;

/// Adding this rounds a field to the index of its cell, in the low 16 bits of the sum.
const ROUNDER: f32 = (1 << 23) as f32 + (CELLS / 2) as f32;
/// Fields are kept lower by this, so that rounding them rounds the margin down.
const HALF_CELL: f32 = 0.5;
const TWO_TO_THE_31: f32 = 2_147_483_648.0;

/// Four points of the unit sphere.
#[derive(Clone)]
pub(super) struct Quartet {
    pub coordinates: Vec<f32x4>,
    /// The margins, in cells of the table.
    pub fields: Vec<f32x4>,
    /// The sum of the table's costs over the patterns.
    pub costs: [i64; 4],
}

impl Quartet {
    /// Overwrites the particle in `lane`.
    pub fn adopt(&mut self, lane: usize, source: &Self, source_lane: usize) {
        let copy = |targets: &mut [f32x4], sources: &[f32x4]| {
            for (target, source) in targets.iter_mut().zip(sources) {
                target.as_mut_array()[lane % 4] = source.as_array()[source_lane % 4];
            }
        };
        copy(&mut self.coordinates, &source.coordinates);
        copy(&mut self.fields, &source.fields);
        self.costs[lane] = source.costs[source_lane];
    }
}

/// Moves quartets among one sample's patterns.
pub(super) struct Mover<'a> {
    table: &'a Table,
    size: Size,
    /// The patterns in cells of the table, one coordinate after another.
    columns: Vec<f32>,
    /// What the latest proposal would add to the fields.
    shifts: Vec<f32x4>,
    bits: [u32x4; 4],
    pub stream: Stream,
}

impl<'a> Mover<'a> {
    pub fn new(table: &'a Table, size: Size, patterns: &Patterns, mut stream: Stream) -> Self {
        let mut columns = vec![0.0; size.n * size.patterns];
        for (index, pattern) in patterns.rows().take(size.patterns).enumerate() {
            for (i, entry) in pattern.iter().enumerate() {
                columns[i * size.patterns + index] = (entry * table.cells_per_unit) as f32;
            }
        }
        let mut words = [0; 8];
        words.fill_with(|| stream.bits());
        let shifts = vec![f32x4::ZERO; size.patterns];
        Self { table, size, columns, shifts, bits: cast(words), stream }
    }

    /// Four uniform points.
    pub fn scatter(&mut self) -> Quartet {
        let mut coordinates = vec![f32x4::ZERO; self.size.n];
        for coordinate in wide::bytemuck::cast_slice_mut::<_, f32>(&mut coordinates) {
            *coordinate = self.stream.normal() as f32;
        }
        let mut quartet = Quartet { coordinates, fields: self.shifts.clone(), costs: [0; 4] };
        self.refresh(&mut quartet);
        quartet
    }

    /// Normalises the points and computes their fields anew, before rounding errors add up.
    pub fn refresh(&self, quartet: &mut Quartet) {
        let length = quartet.coordinates.iter().fold(f32x4::ZERO, |sum, &x| sum + x * x).sqrt();
        quartet.fields.fill(splat(-HALF_CELL));
        for (i, coordinate) in quartet.coordinates.iter_mut().enumerate() {
            let x = *coordinate / length;
            *coordinate = x;
            for (field, &entry) in
                quartet.fields.iter_mut().zip(column(&self.columns, self.size, i))
            {
                *field += splat(entry) * x;
            }
        }
        quartet.costs = [0; 4];
        for &field in &quartet.fields {
            add_costs(&mut quartet.costs, &self.table.costs, field);
        }
    }

    /// The margin of a field.
    pub fn margin(&self, field: f32) -> f64 {
        (f64::from(field) + f64::from(HALF_CELL)) / self.table.cells_per_unit
    }

    /// Tries `moves` rotations of each particle at this `fraction` of β, and counts those that are
    /// accepted. The tangent of half the angle is typically `stride`.
    pub fn sweep(
        &mut self,
        quartet: &mut Quartet,
        moves: usize,
        fraction: f64,
        stride: f32,
    ) -> u32 {
        let (n, mut bits) = (self.size.n, self.bits);
        let (coldness, stride) = (splat((fraction * COST_UNIT) as f32), splat(stride));
        let (mut accepted, mut tally) = (f32x4::ZERO, f32x4::ZERO);
        let (mut i, mut held) = (0, quartet.costs);
        for _ in 0..moves {
            i = if i + 1 == n { 0 } else { i + 1 };
            let j = (((self.stream.bits() >> 32) * (n as u64 - 1)) >> 32) as usize;
            let j = j + usize::from(j >= i);
            let (versine, sine) = rotation(next_bits(&mut bits), stride);
            let (x, y) = (quartet.coordinates[i], quartet.coordinates[j]);
            let steps = [-(versine * x) - sine * y, sine * x - versine * y];
            let uniform = f32x4::from_i32x4(cast(next_bits(&mut bits) >> 1)) + f32x4::ONE;
            let allowance = -log(uniform * splat(1.0 / TWO_TO_THE_31));

            let columns =
                [column(&self.columns, self.size, i), column(&self.columns, self.size, j)];
            let (fields, shifts) = (&mut quartet.fields, &mut self.shifts);
            let costs = propose(&self.table.costs, fields, shifts, accepted, columns, steps);

            // The lanes are spelt out, since a build for size would loop over them in memory.
            let [a, b, c, d] =
                [costs[0] - held[0], costs[1] - held[1], costs[2] - held[2], costs[3] - held[3]];
            let rises = f32x4::from_array([a as f32, b as f32, c as f32, d as f32]);
            accepted = (rises * coldness).simd_le(allowance);
            quartet.coordinates[i] = x + (steps[0] & accepted);
            quartet.coordinates[j] = y + (steps[1] & accepted);
            tally += f32x4::ONE & accepted;
            let masks: [i32; 4] = cast(accepted);
            held[0] += a & i64::from(masks[0]);
            held[1] += b & i64::from(masks[1]);
            held[2] += c & i64::from(masks[2]);
            held[3] += d & i64::from(masks[3]);
        }
        for (field, &shift) in quartet.fields.iter_mut().zip(&self.shifts) {
            *field += shift & accepted;
        }
        (self.bits, quartet.costs) = (bits, held);
        tally.as_array().iter().sum::<f32>() as u32
    }
}

#[inline(always)]
fn column(columns: &[f32], size: Size, i: usize) -> &[f32] {
    &columns[i * size.patterns..][..size.patterns]
}

/// 1 − cos and sin of a symmetric random angle, by Cayley's formula. Tiny turns are wasted and so
/// are avoided; a few are long, to cross barriers.
#[inline(always)]
fn rotation(bits: u32x4, stride: f32x4) -> (f32x4, f32x4) {
    let u = f32x4::from_i32x4(cast::<u32x4, i32x4>(bits)) * splat(1.0 / TWO_TO_THE_31);
    let square = u * u;
    let tangent =
        stride * u / (square + splat(0.01)).sqrt() * (splat(0.5) / (splat(1.02) - square)).sqrt();
    let sine = (tangent + tangent) / (f32x4::ONE + tangent * tangent);
    (sine * tangent, sine)
}

/// Applies the last proposal where it was `accepted`, and returns the costs of the next one.
#[inline(always)]
fn propose(
    table: &[u32; CELLS],
    fields: &mut [f32x4],
    shifts: &mut [f32x4],
    accepted: f32x4,
    [first, second]: [&[f32]; 2],
    steps: [f32x4; 2],
) -> [i64; 4] {
    let count = fields.len();
    let (shifts, first, second) = (&mut shifts[..count], &first[..count], &second[..count]);
    let mut costs = [0, 0, 0, 0];
    for index in 0..count {
        let field = fields[index] + (shifts[index] & accepted);
        let shift = splat(first[index]) * steps[0] + splat(second[index]) * steps[1];
        (fields[index], shifts[index]) = (field, shift);
        add_costs(&mut costs, table, field + shift);
    }
    costs
}

#[inline(always)]
fn add_costs(costs: &mut [i64; 4], table: &[u32; CELLS], field: f32x4) {
    let cells: [u16; 8] = cast(field + splat(ROUNDER));
    costs[0] += i64::from(table[usize::from(cells[0])]);
    costs[1] += i64::from(table[usize::from(cells[2])]);
    costs[2] += i64::from(table[usize::from(cells[4])]);
    costs[3] += i64::from(table[usize::from(cells[6])]);
}
