//! Local minimisation of a smooth function of non-negative variables, one evaluation at a time.

use super::linear::{add_scaled, dot, eigen, scaled, solve};

/// The value and gradient at a point, or `None` where the function cannot be evaluated.
pub type Objective<'a> = &'a dyn Fn(&[f64]) -> Option<(f64, Vec<f64>)>;

const DIFFERENCE_STEP: f64 = 1e-6;
/// Curvatures are raised by this much, so that a flat direction gives a finite step.
const LEAST_CURVATURE: f64 = 1e-9;
const LONGEST_MOVE: f64 = 1.0;
const BACKTRACKS: usize = 6;
const MOVES_PER_HESSIAN: usize = 30;
const LAST_MOVES: usize = 5;
const MOST_HESSIANS: usize = 12;

/// A quasi-Newton descent on x ≥ 0, for variables of order one.
///
/// The Hessian is differenced from the gradient, made positive, and kept up by BFGS updates. It is
/// differenced again whenever progress stalls, which badly conditioned valleys need.
///
/// ```
/// use sphereglass::math::minimise::Descent;
///
/// let bowl = |x: &[f64]| {
///     let (a, b) = (x[0] - 2.0, x[1] + 1.0);
///     Some((a * a + b * b, vec![2.0 * a, 2.0 * b]))
/// };
/// let mut descent = Descent::new(&bowl, vec![1.0, 1.0], 1e-12).unwrap();
/// while descent.step(&bowl) {}
/// assert!((descent.point[0] - 2.0).abs() < 1e-6 && descent.point[1] == 0.0);
/// ```
pub struct Descent {
    /// The lowest point so far.
    pub point: Vec<f64>,
    /// The value there.
    pub value: f64,
    /// How much lower the quadratic model expects the minimum to be.
    pub expected_gain: f64,
    /// The descent ends when it expects to gain less than this.
    pub tolerance: f64,
    /// It then makes a few last moves while any slope is steeper than this.
    pub slope_tolerance: f64,
    gradient: Vec<f64>,
    /// Row by row; shorter than the square of the dimension while it is being differenced.
    hessian: Vec<f64>,
    hessians: usize,
    moves: usize,
    last_moves: usize,
    value_at_hessian: f64,
}

impl Descent {
    /// A descent from `point`, unless the function cannot be evaluated there.
    pub fn new(objective: Objective, point: Vec<f64>, tolerance: f64) -> Option<Self> {
        let (value, gradient) = objective(&point)?;
        Some(Self {
            point,
            value,
            expected_gain: f64::INFINITY,
            tolerance,
            slope_tolerance: f64::INFINITY,
            last_moves: 0,
            gradient,
            hessian: Vec::new(),
            hessians: 0,
            moves: 0,
            value_at_hessian: value,
        })
    }

    /// Takes over the Hessian of a descent that ended here on a very similar function.
    pub fn adopt_hessian(&mut self, other: Self) {
        if other.hessian.len() == self.point.len() * self.point.len() {
            self.hessian = other.hessian;
        }
    }

    /// Moves that show how far off the minimum may be: the next Newton step, and the effect of an
    /// error of `noise` in the gradient along each axis of the Hessian.
    pub fn uncertainties(&self, noise: f64) -> Vec<Vec<f64>> {
        let size = self.point.len();
        if self.hessian.len() < size * size {
            return vec![vec![0.01 * LONGEST_MOVE; size]];
        }
        let spectrum = eigen(self.hessian.clone(), size);
        let along = |(curvature, axis): (&f64, &Vec<f64>)| {
            scaled(noise / curvature.max(noise / LONGEST_MOVE), axis)
        };
        spectrum.values.iter().zip(&spectrum.vectors).map(along).chain([self.direction()]).collect()
    }

    /// Differences one row of the Hessian or makes one move. Returns false once the descent is over.
    pub fn step(&mut self, objective: Objective) -> bool {
        let size = self.point.len();
        if self.hessian.len() < size * size {
            return self.difference_row(objective).is_some();
        }
        let direction = self.direction();
        self.expected_gain = -0.5 * dot(&self.gradient, &direction);
        if self.expected_gain < self.tolerance {
            let is_level =
                |i: usize| direction[i] == 0.0 || self.gradient[i].abs() < self.slope_tolerance;
            self.last_moves += 1;
            return self.last_moves <= LAST_MOVES
                && !(0..size).all(is_level)
                && self.search(objective, &direction);
        }
        if self.moves < MOVES_PER_HESSIAN && self.search(objective, &direction) {
            return true;
        }
        self.hessian.clear();
        self.value_at_hessian - self.value > self.tolerance && self.hessians < MOST_HESSIANS
    }

    fn difference_row(&mut self, objective: Objective) -> Option<()> {
        let size = self.point.len();
        let mut nearby = self.point.clone();
        nearby[self.hessian.len() / size] += DIFFERENCE_STEP;
        let (_, gradient) = objective(&nearby)?;
        let changes = gradient.iter().zip(&self.gradient);
        self.hessian.extend(changes.map(|(new, old)| (new - old) / DIFFERENCE_STEP));
        if self.hessian.len() == size * size {
            self.make_hessian_positive();
            self.hessians += 1;
            (self.moves, self.value_at_hessian) = (0, self.value);
        }
        Some(())
    }

    fn is_held(&self, i: usize) -> bool {
        self.point[i] == 0.0 && self.gradient[i] > 0.0
    }

    /// Flips negative curvatures. Held variables are uncoupled first, since curvature across a
    /// bound says nothing about the minimum on it.
    fn make_hessian_positive(&mut self) {
        let size = self.point.len();
        let mut symmetric = vec![0.0; size * size];
        for (index, entry) in symmetric.iter_mut().enumerate() {
            let (i, j) = (index / size, index % size);
            if i == j || !(self.is_held(i) || self.is_held(j)) {
                *entry = 0.5 * (self.hessian[index] + self.hessian[j * size + i]);
            }
        }
        let spectrum = eigen(symmetric, size);
        self.hessian.fill(0.0);
        for (curvature, vector) in spectrum.values.iter().zip(&spectrum.vectors) {
            self.add_outer_product(curvature.abs() + LEAST_CURVATURE, vector);
        }
    }

    fn add_outer_product(&mut self, factor: f64, vector: &[f64]) {
        for (row, entry) in self.hessian.chunks_mut(vector.len()).zip(vector) {
            add_scaled(row, factor * entry, vector);
        }
    }

    /// The Newton step in the variables that are free to move.
    fn direction(&self) -> Vec<f64> {
        let size = self.point.len();
        let mut free: Vec<usize> = (0..size).filter(|&i| !self.is_held(i)).collect();
        while !free.is_empty() {
            let mut system = Vec::with_capacity(size * (size + 1));
            for &i in &free {
                system.extend(free.iter().map(|&j| self.hessian[i * size + j]));
                system.push(-self.gradient[i]);
            }
            solve(&mut system, free.len());
            let mut direction = vec![0.0; size];
            for (&i, row) in free.iter().zip(system.chunks(free.len() + 1)) {
                direction[i] = row[free.len()];
            }
            match free.iter().position(|&i| self.point[i] == 0.0 && direction[i] < 0.0) {
                Some(blocked) => free.remove(blocked),
                None => return direction,
            };
        }
        vec![0.0; size]
    }

    /// Moves along `direction` to a lower point, if there is one, and updates the Hessian.
    fn search(&mut self, objective: Objective, direction: &[f64]) -> bool {
        let mut length: f64 = 1.0;
        for (x, change) in self.point.iter().zip(direction) {
            let room = if *change < 0.0 { x.min(LONGEST_MOVE) } else { LONGEST_MOVE };
            length = length.min(room / change.abs());
        }
        for _ in 0..BACKTRACKS {
            let moved = self.point.iter().zip(direction).map(|(x, change)| x + length * change);
            let point: Vec<f64> = moved.map(|x| if x < 1e-12 { 0.0 } else { x }).collect();
            match objective(&point) {
                // Rounding may hide the gain of a short move, which the gradient still shows.
                Some((value, gradient))
                    if value < self.value
                        || (value < self.value + 1e-9
                            && dot(&gradient, direction).abs() < self.expected_gain) =>
                {
                    self.update_hessian(&point, &gradient);
                    (self.point, self.value, self.gradient) = (point, value, gradient);
                    self.moves += 1;
                    return true;
                }
                _ => length *= 0.3,
            }
        }
        false
    }

    /// The BFGS update, with Powell's damping to keep the Hessian positive.
    fn update_hessian(&mut self, point: &[f64], gradient: &[f64]) {
        let (mut moved, mut seen) = (point.to_vec(), gradient.to_vec());
        add_scaled(&mut moved, -1.0, &self.point);
        add_scaled(&mut seen, -1.0, &self.gradient);
        let expected: Vec<f64> =
            self.hessian.chunks(moved.len()).map(|row| dot(row, &moved)).collect();
        let (modelled, measured) = (dot(&moved, &expected), dot(&moved, &seen));
        if modelled <= 0.0 {
            return;
        }
        if measured < 0.2 * modelled {
            add_scaled(&mut seen, (0.2 * modelled - measured) / (0.8 * modelled), &expected);
            let scale = 0.2 * modelled / dot(&moved, &seen);
            seen.iter_mut().for_each(|entry| *entry *= scale);
        }
        self.add_outer_product(1.0 / dot(&moved, &seen), &seen);
        self.add_outer_product(-1.0 / modelled, &expected);
    }
}
