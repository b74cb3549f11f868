//! The Hessian at a critical point of given energy: the randomly shifted GOE matrix of (66).
//!
//! A GOE matrix has the eigenvalues of a tridiagonal one with independent entries (Trotter;
//! Dumitriu and Edelman), so a sample takes O(N) to draw, and as long to give its index or its
//! determinant at any energy.

use std::f64::consts::PI;

use super::mixture::Mixture;
use crate::math::random::Key;
use crate::math::tridiagonal::Symmetric;

/// The law (66) for one mixture and one N.
///
/// ```
/// use sphereglass::glass::{hessian::HessianLaw, mixture::Mixture, rates::Rates};
///
/// let xi = Mixture::pure(4)?;
/// let sample = HessianLaw::new(&xi, 1000).sample(1, 0);
/// assert_eq!(sample.index(-1.85), 0);
/// assert!((sample.log_det(-1.85) - Rates::new(&xi).determinant(-1.85, 0.0)).abs() < 0.01);
/// # Ok::<(), sphereglass::glass::mixture::MixtureError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct HessianLaw {
    n: usize,
    /// ξ′(1).
    slope: f64,
    /// ξ″(1).
    curvature: f64,
    /// v_ξ².
    variance: f64,
}

/// One draw of the GOE matrix and of the shift, which serves every energy u = H/N.
#[derive(Clone, Debug)]
pub struct Hessian {
    /// c_N G, of order N − 1.
    matrix: Symmetric,
    slope: f64,
    /// ω_N, which is 0 for a pure model.
    pub omega: f64,
}

impl HessianLaw {
    /// The law on the sphere in `n` dimensions.
    ///
    /// # Panics
    /// If `n` is below 2.
    pub fn new(mixture: &Mixture, n: usize) -> Self {
        assert!(n >= 2, "a sphere in {n} dimensions has no tangent directions");
        let (slope, curvature) = (mixture.derivative(1, 1.0), mixture.derivative(2, 1.0));
        Self { n, slope, curvature, variance: mixture.radial_variance() }
    }

    /// The draw that `seed` and `sample` name. It deforms continuously with the mixture.
    pub fn sample(&self, seed: u64, sample: u64) -> Hessian {
        let mut stream = Key::new(seed, "hessian").with(sample).stream();
        let omega = self.shift_deviation() * stream.normal() + 0.0;
        // c_N²/(N − 1), by (63) and (66).
        let unit = self.curvature / self.n as f64;
        let deviation = (2.0 * unit).sqrt();
        let order = self.n - 1;
        let mut matrix =
            Symmetric { diagonal: Vec::with_capacity(order), squares: Vec::with_capacity(order) };
        for row in 0..order {
            matrix.diagonal.push(deviation * stream.normal());
            let chi_square = if row == 0 { 0.0 } else { 2.0 * stream.gamma(0.5 * row as f64) };
            matrix.squares.push(unit * chi_square);
        }
        Hessian { matrix, slope: self.slope, omega }
    }

    /// The standard deviation v_ξ/√N of the shift.
    pub fn shift_deviation(&self) -> f64 {
        (self.variance / self.n as f64).sqrt()
    }

    /// The centre −ξ′(1)u and the radius 2√ξ″(1) of the semicircle that the spectrum approaches.
    pub fn semicircle(&self, u: f64) -> (f64, f64) {
        (0.0 - self.slope * u, 2.0 * self.curvature.sqrt())
    }

    /// The density (64) of that semicircle at `eigenvalue`.
    pub fn density(&self, u: f64, eigenvalue: f64) -> f64 {
        let (centre, radius) = self.semicircle(u);
        let x = (eigenvalue - centre) / radius;
        2.0 * (1.0 - x * x).max(0.0).sqrt() / (PI * radius)
    }

    /// The mass of that semicircle below `eigenvalue`. At 0, it is the limit of index/N.
    pub fn mass_below(&self, u: f64, eigenvalue: f64) -> f64 {
        let (centre, radius) = self.semicircle(u);
        let angle = 2.0 * libm::acos(((centre - eigenvalue) / radius).clamp(-1.0, 1.0));
        ((angle - libm::sin(angle)) / (2.0 * PI)).min(1.0)
    }
}

impl Hessian {
    /// ξ′(1)u + ω_N, which (66) subtracts from the GOE matrix.
    fn shift(&self, u: f64) -> f64 {
        self.slope * u + self.omega
    }

    /// How many eigenvalues lie below each level, at energy `u`.
    pub fn counts_below(&self, u: f64, levels: &[f64]) -> Vec<u32> {
        let shifted: Vec<f64> = levels.iter().map(|level| level + self.shift(u)).collect();
        self.matrix.counts_below(&shifted)
    }

    /// The number of negative eigenvalues at energy `u`.
    pub fn index(&self, u: f64) -> u32 {
        self.counts_below(u, &[0.0])[0]
    }

    /// (1/N) log |det| at energy `u`, the left side of (70).
    pub fn log_det(&self, u: f64) -> f64 {
        self.matrix.log_determinant(self.shift(u)) / (self.matrix.diagonal.len() + 1) as f64
    }

    /// The lowest eigenvalue at energy `u`, to within `tolerance`.
    pub fn lowest(&self, u: f64, tolerance: f64) -> f64 {
        self.matrix.lowest(tolerance) - self.shift(u)
    }
}
