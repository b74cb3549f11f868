//! Smoothing by a Gaussian that the input nodes resolve: a plain quadrature at each output.
//!
//! From one output to the next, each node's term changes by a ratio that is constant, apart from a
//! factor common to all nodes. So a run of outputs needs two exponentials per node in all.

use wide::f64x2;

use super::{Grid, Kernel, ZEROS, exp, lanes};

/// A run of outputs spans about this many deviations of the Gaussian.
const RUN_SPAN: f64 = 9.0;
/// The logarithm of the largest range of terms that a run may hold.
const LARGEST_RANGE: f64 = 600.0;

pub struct Wide {
    inputs: usize,
    runs: Vec<Run>,
    /// Each pair of nodes' terms at its run's first output, and their ratios.
    terms: Vec<[f64x2; 2]>,
    log_scales: Vec<f64>,
}

struct Run {
    outputs: std::ops::Range<usize>,
    /// The pairs of nodes that matter, and where their terms start.
    pairs: std::ops::Range<usize>,
    first_term: usize,
}

/// The nodes that matter to one output, and the largest exponent among them.
#[derive(Clone, Copy)]
struct Window {
    first: usize,
    last: usize,
    highest: f64,
}

impl Wide {
    /// The kernel N(y − x; `variance`) e^a(y) from `grid` to ascending `nodes`, whose `exponents`
    /// hold a and the logarithm of the quadrature weight. Terms below e^−`cutoff` are dropped.
    pub fn new(nodes: &[f64], exponents: &[f64], variance: f64, grid: Grid, cutoff: f64) -> Self {
        let precision = 1.0 / variance;
        let top = exponents.iter().fold(f64::MIN, |top, &a| if a > top { a } else { top });
        // The window never moves left as x moves right, so the search starts from the last one.
        let window = |x: f64, mut first: usize| {
            let mut found = Window { first, last: first, highest: f64::MIN };
            for (index, (y, a)) in nodes[first..].iter().zip(&exponents[first..]).enumerate() {
                let cost = 0.5 * precision * (y - x) * (y - x);
                if a - cost > found.highest - cutoff {
                    found.last = first + index;
                    found.highest = if a - cost > found.highest { a - cost } else { found.highest };
                } else if *y > x && top - cost < found.highest - cutoff {
                    break;
                }
            }
            let exponent =
                |i: usize| exponents[i] - 0.5 * precision * (nodes[i] - x) * (nodes[i] - x);
            while exponent(first) < found.highest - cutoff {
                first += 1;
            }
            Window { first, ..found }
        };

        let longest = 4 * (0.25 * RUN_SPAN * variance.sqrt() / grid.step).ceil() as usize;
        let log_norm = -0.5 * libm::log(std::f64::consts::TAU * variance);
        let mut kernel = Self {
            inputs: nodes.len(),
            runs: Vec::new(),
            terms: Vec::with_capacity(2 * nodes.len()),
            log_scales: Vec::with_capacity(grid.len()),
        };
        let (mut start, mut left) = (0, window(grid.point(0), 0));
        while start < grid.len() {
            let x = grid.point(start);
            let mut count = longest.min(grid.len() - start);
            let right = loop {
                let right = window(grid.point(start + count), left.first);
                let breadth = nodes[right.last] - nodes[left.first];
                if count == 1 || breadth * count as f64 * grid.step * precision < LARGEST_RANGE {
                    break right;
                }
                count /= 2;
            };
            let last = if count == 1 { left.last } else { right.last.max(left.last) };
            let middle = 0.5 * (nodes[left.first] + nodes[last]);
            let pairs = left.first / 2..last / 2 + 1;
            let first_term = kernel.terms.len();
            for index in pairs.clone() {
                let y = padded_pair(nodes, index, middle);
                let distance = y - lanes(x);
                let exponent = padded_pair(exponents, index, f64::MIN) - lanes(left.highest);
                kernel.terms.push([
                    exp(exponent - lanes(0.5 * precision) * distance * distance),
                    exp((y - lanes(middle)) * lanes(grid.step * precision)),
                ]);
            }
            kernel.log_scales.extend((0..count).map(|index| {
                let shift = index as f64 * grid.step;
                left.highest + log_norm + shift * (middle - x - 0.5 * shift) * precision
            }));
            kernel.runs.push(Run { outputs: start..start + count, pairs, first_term });
            (start, left) = (start + count, right);
        }
        kernel
    }

    fn terms(&self, run: &Run) -> &[[f64x2; 2]] {
        &self.terms[run.first_term..][..run.pairs.len()]
    }
}

/// The values 2·`index` and 2·`index` + 1, of which the second may be missing.
#[inline(always)]
fn padded_pair(values: &[f64], index: usize, padding: f64) -> f64x2 {
    f64x2::from_array([values[2 * index], *values.get(2 * index + 1).unwrap_or(&padding)])
}

#[inline(always)]
fn total(sums: f64x2) -> f64 {
    let [first, second] = sums.to_array();
    first + second
}

impl Kernel for Wide {
    fn sums(&self, payload: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let outputs = self.log_scales.len();
        let (mut plain, mut weighted) = (vec![0.0; outputs + 3], vec![0.0; outputs + 3]);
        let mut current: Vec<[f64x2; 3]> = Vec::new();
        for run in &self.runs {
            current.clear();
            current.extend(
                self.terms(run)
                    .iter()
                    .zip(run.pairs.clone())
                    .map(|(&[term, ratio], index)| [term, ratio, padded_pair(payload, index, 0.0)]),
            );
            // Four outputs at a time. What spills past a run is overwritten by the next.
            for output in run.outputs.clone().step_by(4) {
                let (mut p0, mut p1, mut p2, mut p3) = ZEROS;
                let (mut w0, mut w1, mut w2, mut w3) = ZEROS;
                for [term, ratio, load] in &mut current {
                    let (t0, t1) = (*term, *term * *ratio);
                    let t2 = t1 * *ratio;
                    let t3 = t2 * *ratio;
                    *term = t3 * *ratio;
                    (p0, p1, p2, p3) = (p0 + t0, p1 + t1, p2 + t2, p3 + t3);
                    (w0, w1) = (w0 + t0 * *load, w1 + t1 * *load);
                    (w2, w3) = (w2 + t2 * *load, w3 + t3 * *load);
                }
                plain[output..][..4].copy_from_slice(&[total(p0), total(p1), total(p2), total(p3)]);
                weighted[output..][..4].copy_from_slice(&[
                    total(w0),
                    total(w1),
                    total(w2),
                    total(w3),
                ]);
            }
        }
        plain.truncate(outputs);
        weighted.truncate(outputs);
        (plain, weighted)
    }

    fn log_scales(&self) -> &[f64] {
        &self.log_scales
    }

    fn spread(&self, factors: &[f64]) -> Vec<f64> {
        let mut spread = vec![[0.0; 2]; self.inputs / 2 + 1];
        for run in &self.runs {
            let factors = &factors[run.outputs.clone()];
            // A polynomial in each node's ratio, by Horner's rule on four pairs at once.
            for (terms, targets) in
                self.terms(run).chunks(4).zip(spread[run.pairs.clone()].chunks_mut(4))
            {
                let ratio = |index: usize| terms[index.min(terms.len() - 1)][1];
                let (r0, r1, r2, r3) = (ratio(0), ratio(1), ratio(2), ratio(3));
                let (mut s0, mut s1, mut s2, mut s3) = ZEROS;
                for &factor in factors.iter().rev() {
                    let factor = lanes(factor);
                    (s0, s1) = (s0 * r0 + factor, s1 * r1 + factor);
                    (s2, s3) = (s2 * r2 + factor, s3 * r3 + factor);
                }
                for ((target, term), sum) in targets.iter_mut().zip(terms).zip(&[s0, s1, s2, s3]) {
                    *target = (f64x2::from_array(*target) + term[0] * *sum).to_array();
                }
            }
        }
        let mut spread = spread.into_flattened();
        spread.truncate(self.inputs);
        spread
    }
}
