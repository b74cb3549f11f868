//! Small dense linear algebra on slices. Matrices are stored row by row.

use wide::f64x2;

use super::statistics::order;

/// Σ aᵢbᵢ, as far as the shorter slice goes.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a_pairs, a_rest), (b_pairs, b_rest)) = (a[..length].as_chunks(), b[..length].as_chunks());
    let mut sum = f64x2::ZERO;
    for (&a, &b) in a_pairs.iter().zip(b_pairs) {
        sum += f64x2::from_array(a) * f64x2::from_array(b);
    }
    let [even, odd] = sum.to_array();
    match (a_rest, b_rest) {
        ([a], [b]) => even + odd + a * b,
        _ => even + odd,
    }
}

/// The Euclidean length.
pub fn norm(vector: &[f64]) -> f64 {
    dot(vector, vector).sqrt()
}

/// Adds `factor` times `source` to `target`, as far as the shorter slice goes.
#[inline]
pub fn add_scaled(target: &mut [f64], factor: f64, source: &[f64]) {
    let length = target.len().min(source.len());
    let (target_pairs, target_rest) = target[..length].as_chunks_mut();
    let (source_pairs, source_rest) = source[..length].as_chunks();
    let factors = f64x2::from_array([factor, factor]);
    for (target, &source) in target_pairs.iter_mut().zip(source_pairs) {
        *target = (f64x2::from_array(*target) + factors * f64x2::from_array(source)).to_array();
    }
    if let ([target], [source]) = (target_rest, source_rest) {
        *target += factor * source;
    }
}

/// `factor` times `vector`.
pub fn scaled(factor: f64, vector: &[f64]) -> Vec<f64> {
    vector.iter().map(|entry| factor * entry).collect()
}

/// The products aᵢbᵢ, as far as the shorter slice goes.
pub fn entrywise(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}

/// Scales `vector` to length 1, and returns the length that it had.
pub fn normalise(vector: &mut [f64]) -> f64 {
    let length = norm(vector);
    let inverse = 1.0 / length;
    vector.iter_mut().for_each(|entry| *entry *= inverse);
    length
}

/// Σ weightᵢ vectorᵢ, of at least one vector.
pub fn combination(weights: &[f64], vectors: &[Vec<f64>]) -> Vec<f64> {
    let mut sum = vec![0.0; vectors[0].len()];
    for (&weight, vector) in weights.iter().zip(vectors) {
        add_scaled(&mut sum, weight, vector);
    }
    sum
}

/// Appends the direction of `vector` to an orthonormal `basis`, unless it lies in its span.
pub fn extend_basis(basis: &mut Vec<Vec<f64>>, mut vector: Vec<f64>) -> bool {
    let mut independent = normalise(&mut vector) > 0.0;
    // The second pass removes what rounding left of the first.
    for _ in 0..2 {
        for known in basis.iter() {
            let overlap = dot(known, &vector);
            add_scaled(&mut vector, -overlap, known);
        }
        independent &= normalise(&mut vector) > 1e-10;
    }
    if independent {
        basis.push(vector);
    }
    independent
}

/// Rows of equal length, laid out so that their linear combinations are fast.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    count: usize,
    length: usize,
    /// By block of columns, and then by row.
    blocks: Vec<[[f64; 2]; 4]>,
}

impl Rows {
    /// `count` rows of `length` entries, from a function of row and column.
    pub fn new(count: usize, length: usize, entry: &dyn Fn(usize, usize) -> f64) -> Self {
        let mut blocks = vec![[[0.0; 2]; 4]; count * length.div_ceil(8)];
        for row in 0..count {
            for column in 0..length {
                blocks[column / 8 * count + row][column % 8 / 2][column % 2] = entry(row, column);
            }
        }
        Self { count, length, blocks }
    }

    /// The number of rows.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Appends Σ weightᵢ rowᵢ to `out`.
    pub fn combine(&self, weights: &[f64], out: &mut Vec<f64>) {
        let end = out.len() + self.length;
        for block in self.blocks.chunks_exact(self.count.max(1)) {
            let (mut a, mut b, mut c, mut d) = (f64x2::ZERO, f64x2::ZERO, f64x2::ZERO, f64x2::ZERO);
            for (entries, &weight) in block.iter().zip(weights) {
                let weight = f64x2::from_array([weight, weight]);
                a += weight * f64x2::from_array(entries[0]);
                b += weight * f64x2::from_array(entries[1]);
                c += weight * f64x2::from_array(entries[2]);
                d += weight * f64x2::from_array(entries[3]);
            }
            let sums = [a.to_array(), b.to_array(), c.to_array(), d.to_array()];
            out.extend_from_slice(sums.as_flattened());
        }
        out.resize(end, 0.0);
    }
}

/// Solves `size` equations by Gaussian elimination with row pivoting.
///
/// Each row of `system` holds `size` coefficients and then its right-hand sides, which are replaced
/// by the solutions. A singular system gives entries that are huge or not finite.
pub fn solve(system: &mut [f64], size: usize) {
    let width = system.len() / size;
    for column in 0..size {
        let (mut pivot, mut largest) = (column, 0.0);
        for row in column..size {
            let magnitude = system[row * width + column].abs();
            if magnitude > largest {
                (pivot, largest) = (row, magnitude);
            }
        }
        let (top, below) = system[column * width..].split_at_mut(width);
        if pivot != column {
            top.swap_with_slice(&mut below[(pivot - column - 1) * width..][..width]);
        }
        top[column] = 1.0 / top[column];
        for row in below.chunks_exact_mut(width) {
            let factor = -row[column] * top[column];
            add_scaled(&mut row[column + 1..], factor, &top[column + 1..]);
        }
    }
    for side in size..width {
        for row in (0..size).rev() {
            let mut sum = system[row * width + side];
            for later in row + 1..size {
                sum -= system[row * width + later] * system[later * width + side];
            }
            system[row * width + side] = sum * system[row * width + row];
        }
    }
}

/// The eigenvalues of a symmetric matrix in ascending order, with orthonormal eigenvectors.
#[derive(Clone, Debug)]
pub struct Eigen {
    pub values: Vec<f64>,
    pub vectors: Vec<Vec<f64>>,
}

/// Diagonalises a symmetric `size` × `size` matrix by Jacobi rotations, which keep the digits of
/// the small eigenvalues of a graded matrix.
///
/// ```
/// let eigen = sphereglass::math::linear::eigen(vec![2.0, 1.0, 1.0, 2.0], 2);
/// assert_eq!(eigen.values, [1.0, 3.0]);
/// ```
pub fn eigen(mut matrix: Vec<f64>, size: usize) -> Eigen {
    let mut vectors = vec![0.0; size * size];
    vectors.iter_mut().step_by(size + 1).for_each(|entry| *entry = 1.0);
    for _ in 0..50 {
        let mut diagonal = true;
        for q in 1..size {
            for p in 0..q {
                let (pp, qq, pq) =
                    (matrix[p * size + p], matrix[q * size + q], matrix[p * size + q]);
                if pq * pq <= 1e-32 * (pp * qq).abs() {
                    continue;
                }
                diagonal = false;
                let cotangent = (qq - pp) / (2.0 * pq);
                let tangent =
                    cotangent.signum() / (cotangent.abs() + (cotangent * cotangent + 1.0).sqrt());
                let cosine = 1.0 / (tangent * tangent + 1.0).sqrt();
                rotate_rows(&mut matrix, size, [p, q], cosine, tangent * cosine);
                rotate_rows(&mut vectors, size, [p, q], cosine, tangent * cosine);
                for row in 0..size {
                    matrix[row * size + p] = matrix[p * size + row];
                    matrix[row * size + q] = matrix[q * size + row];
                }
                (matrix[p * size + q], matrix[q * size + p]) = (0.0, 0.0);
                (matrix[p * size + p], matrix[q * size + q]) =
                    (pp - tangent * pq, qq + tangent * pq);
            }
        }
        if diagonal {
            break;
        }
    }
    let values: Vec<f64> = matrix.into_iter().step_by(size + 1).collect();
    let mut sorted = Eigen { values: Vec::new(), vectors: Vec::new() };
    for index in order(&values) {
        sorted.values.push(values[index]);
        sorted.vectors.push(vectors[index * size..][..size].to_vec());
    }
    sorted
}

fn rotate_rows(matrix: &mut [f64], size: usize, [p, q]: [usize; 2], cosine: f64, sine: f64) {
    let (above, below) = matrix.split_at_mut(q * size);
    for (first, second) in above[p * size..][..size].iter_mut().zip(below) {
        (*first, *second) = (cosine * *first - sine * *second, sine * *first + cosine * *second);
    }
}

/// The symmetric matrix of the products leftᵢ · rightⱼ, read from its lower triangle.
pub fn products(left: &[Vec<f64>], right: &[Vec<f64>]) -> Vec<f64> {
    let size = left.len();
    let mut matrix = vec![0.0; size * size];
    for (row, left) in left.iter().enumerate() {
        for (column, right) in right[..=row].iter().enumerate() {
            let product = dot(left, right);
            (matrix[row * size + column], matrix[column * size + row]) = (product, product);
        }
    }
    matrix
}
