//! The couplings of one degree, each stored once and read once per gradient.
//!
//! A monomial's sorted indices split into a head (the lower half) and a tail (the upper half), so
//! each degree is a bilinear form, heads × couplings × tails. Only tails that start at or after a
//! head's end exist; with the tails ordered from the last variable backwards they are a prefix, and
//! the matrix is a staircase. One pass over it, four rows at a time, gives the derivatives with
//! respect to all heads and all tails, for two products and two sums per coupling.

use wide::f32x4;

use super::Layout;
use super::products::Level;
use crate::math::lanes::{FOUR_ZEROS, splat, totals};

/// Four rows by one group of lanes.
type Tile = [f32x4; 4];

pub(super) struct Staircase {
    pub degree: usize,
    /// Converts a coefficient to the kernel's units.
    scale: f64,
    /// For each band of four rows, where its tiles start; then where the last band ends.
    starts: Vec<usize>,
    tiles: Vec<Tile>,
}

impl Staircase {
    pub fn zero(degree: usize, sizes: &[Vec<usize>], scale: f64) -> Self {
        let (heads, tails) = (&sizes[degree / 2], &sizes[degree.div_ceil(2)]);
        let (last, slots) = (heads.len() - 1, heads[0]);
        let (mut starts, mut end, mut head_end) = (vec![0], 0, 0);
        for row in (0..heads[last]).step_by(4 * slots) {
            while heads[head_end] <= row {
                head_end += 1;
            }
            end += tails[last - head_end].div_ceil(4);
            starts.push(end);
        }
        Self { degree, scale, starts, tiles: vec![FOUR_ZEROS; end] }
    }

    /// Sets the coefficient of the monomial with these sorted indices, in one system.
    pub fn set(&mut self, sizes: &[Vec<usize>], slot: usize, indices: &[u32], coefficient: f64) {
        let (last, slots) = (sizes[0].len() - 1, sizes[0][0]);
        let (head, tail) = indices.split_at(indices.len() / 2);
        let preceding = |place: usize, variable: usize| {
            variable.checked_sub(1).map_or(0, |below| sizes[place + 1][below])
        };
        let (mut row, mut column) = (0, slot);
        for (place, &index) in head.iter().enumerate() {
            row += preceding(place, index as usize);
        }
        for (place, &index) in tail.iter().rev().enumerate() {
            column += preceding(place, last - index as usize);
        }
        let row = row / slots;
        let tile = &mut self.tiles[self.starts[row / 4] + column / 4];
        tile[row % 4].as_mut_array()[column % 4] = (coefficient * self.scale) as f32;
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.tiles.as_slice())
    }

    /// Adds this degree's slopes to its heads and tails, and returns each lane's part of its energy.
    #[inline(never)]
    pub fn sweep(&self, layout: Layout, heads: &mut Level, tails: &mut Level) -> f32x4 {
        let mut energy = f32x4::ZERO;
        let (values, slopes) = (tails.values.as_slice(), tails.slopes.as_mut_slice());
        let bands = self.starts.windows(2).map(|span| &self.tiles[span[0]..span[1]]);
        match layout {
            Layout::Single => {
                for ((head, slope), band) in heads.values.iter().zip(&mut heads.slopes).zip(bands) {
                    let [a, b, c, d] = *head.as_array();
                    let rows = [splat(a), splat(b), splat(c), splat(d)];
                    let sums = totals(sweep_band(band, rows, values, slopes));
                    *slope += sums;
                    energy += sums * *head;
                }
            }
            Layout::Replicas => {
                let rows = heads.values.as_chunks().0.iter().zip(heads.slopes.as_chunks_mut().0);
                for ((&rows, [first, second, third, fourth]), band) in rows.zip(bands) {
                    let [a, b, c, d] = sweep_band(band, rows, values, slopes);
                    (*first, *second, *third, *fourth) =
                        (*first + a, *second + b, *third + c, *fourth + d);
                    energy += (a * rows[0] + b * rows[1]) + (c * rows[2] + d * rows[3]);
                }
            }
        }
        energy
    }
}

/// Adds rows × band to the tails' slopes, and returns each lane's part of band × tails.
#[inline(always)]
fn sweep_band(band: &[Tile], rows: Tile, tails: &[f32x4], slopes: &mut [f32x4]) -> [f32x4; 4] {
    let (tails, slopes) = (&tails[..band.len()], &mut slopes[..band.len()]);
    let mut sums = FOUR_ZEROS;
    for column in 0..band.len() {
        let ([a, b, c, d], tail) = (band[column], tails[column]);
        sums = [sums[0] + a * tail, sums[1] + b * tail, sums[2] + c * tail, sums[3] + d * tail];
        slopes[column] += (a * rows[0] + b * rows[1]) + (c * rows[2] + d * rows[3]);
    }
    sums
}
