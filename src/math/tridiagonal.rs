//! Tridiagonal matrices: linear systems, and the spectrum of symmetric ones in O(n) per question.

use wide::f64x2;

use super::grid;

/// Solves the system whose rows are `[below, on, above]` the diagonal, by elimination without
/// pivoting. A zero pivot gives values that are not finite.
pub fn solve(rows: &[[f64; 3]], right: &[f64]) -> Vec<f64> {
    let (mut ratios, mut solution) = (Vec::new(), Vec::new());
    let (mut ratio, mut value) = (0.0, 0.0);
    for (&[below, on, above], right) in rows.iter().zip(right) {
        let pivot = on - below * ratio;
        (ratio, value) = (above / pivot, (right - below * value) / pivot);
        ratios.push(ratio);
        solution.push(value);
    }
    for i in (1..solution.len()).rev() {
        solution[i - 1] -= ratios[i - 1] * solution[i];
    }
    solution
}

/// A symmetric tridiagonal matrix with no zero beside its diagonal.
///
/// ```
/// use sphereglass::math::tridiagonal::Symmetric;
///
/// // The eigenvalues are 1 and 3.
/// let matrix = Symmetric { diagonal: vec![2.0, 2.0], squares: vec![0.0, 1.0] };
/// assert_eq!(matrix.counts_below(&[0.0, 1.5, 4.0]), [0, 1, 2]);
/// assert!((matrix.log_determinant(0.0) - 3f64.ln()).abs() < 1e-15);
/// ```
#[derive(Clone, Debug)]
pub struct Symmetric {
    /// The entries on the diagonal.
    pub diagonal: Vec<f64>,
    /// The square of the entry to the left of each; 0 for the first row.
    pub squares: Vec<f64>,
}

impl Symmetric {
    fn rows(&self) -> impl Iterator<Item = (f64, f64)> {
        self.diagonal.iter().copied().zip(self.squares.iter().copied())
    }

    /// How many eigenvalues lie below each level: the negative pivots of an LDLᵀ factorisation.
    pub fn counts_below(&self, levels: &[f64]) -> Vec<u32> {
        // Each pivot waits for a division, so many levels advance together, row by row.
        let start = |pair: &[f64]| {
            [f64x2::from_array([pair[0], pair[pair.len() - 1]]), f64x2::ONE, f64x2::ZERO]
        };
        let mut lanes: Vec<[f64x2; 3]> = levels.chunks(2).map(start).collect();
        for (entry, square) in self.rows() {
            let (entry, square) =
                (f64x2::from_array([entry, entry]), f64x2::from_array([square, square]));
            for [level, pivot, count] in &mut lanes {
                *pivot = entry - *level - square / *pivot;
                *count += pivot.simd_lt(f64x2::ZERO) & f64x2::ONE;
            }
        }
        let counts = lanes.iter().flat_map(|lane| lane[2].to_array());
        counts.take(levels.len()).map(|count| count as u32).collect()
    }

    /// log |det(self − level)|, for entries and a level of moderate size.
    pub fn log_determinant(&self, level: f64) -> f64 {
        let (mut minor, mut previous, mut logarithm) = (1.0, 0.0, 0.0);
        for (entry, square) in self.rows() {
            (minor, previous) = ((entry - level) * minor - square * previous, minor);
            let size = minor.abs() + previous.abs();
            if !(1e-100..1e100).contains(&size) {
                (minor, previous) = (minor / size, previous / size);
                logarithm += libm::log(size);
            }
        }
        logarithm + libm::log(minor.abs())
    }

    /// The lowest eigenvalue, to within `tolerance`.
    pub fn lowest(&self, tolerance: f64) -> f64 {
        const SECTIONS: usize = 9;
        let mut high = self.diagonal.iter().fold(f64::INFINITY, |least, &entry| least.min(entry));
        let widest = self.squares.iter().fold(0.0_f64, |most, &square| most.max(square));
        let mut low = high - 2.0 * widest.sqrt();
        while high - low > 2.0 * tolerance.max(8.0 * f64::EPSILON * high.abs()) {
            let levels = grid::linear(low, high, SECTIONS + 1);
            let counts = self.counts_below(&levels[1..SECTIONS]);
            let empty = counts.iter().take_while(|&&count| count == 0).count();
            (low, high) = (levels[empty], levels[empty + 1]);
        }
        0.5 * (low + high)
    }
}
