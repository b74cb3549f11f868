//! Functions along a circle on the sphere, where a polynomial is a short Fourier series.

use std::f64::consts::TAU;

/// The points `centre` + cos a `first` + sin a `second`.
#[derive(Clone, Copy)]
pub(super) struct Circle {
    pub centre: [f64; 3],
    pub first: [f64; 3],
    pub second: [f64; 3],
}

impl Circle {
    /// The point at the angle with this (sine, cosine).
    pub fn point(&self, (sine, cosine): (f64, f64)) -> [f64; 3] {
        let along = |i: usize| self.centre[i] + cosine * self.first[i] + sine * self.second[i];
        [along(0), along(1), along(2)]
    }

    /// `function` at these (sine, cosine) pairs. If it is a polynomial of known `degree`, it is
    /// called only 2 `degree` + 1 times.
    pub fn values(
        &self,
        angles: &[(f64, f64)],
        degree: Option<usize>,
        function: &dyn Fn([f64; 3]) -> f64,
    ) -> Vec<f64> {
        let Some(degree) = degree else {
            return angles.iter().map(|&angle| function(self.point(angle))).collect();
        };
        let count = 2 * degree + 1;
        let roots: Vec<_> =
            (0..count).map(|j| libm::sincos(TAU * j as f64 / count as f64)).collect();
        let mut series = vec![[0.0; 2]; degree + 1];
        for (j, &root) in roots.iter().enumerate() {
            let value = 2.0 * function(self.point(root)) / count as f64;
            for (m, [real, imaginary]) in series.iter_mut().enumerate() {
                let (sine, cosine) = roots[j * m % count];
                (*real, *imaginary) = (*real + value * cosine, *imaginary - value * sine);
            }
        }
        series[0][0] /= 2.0;
        let horner = |&(sine, cosine): &(f64, f64)| {
            let (mut x, mut y) = (0.0, 0.0);
            for &[real, imaginary] in series.iter().rev() {
                (x, y) = (x * cosine - y * sine + real, x * sine + y * cosine + imaginary);
            }
            x
        };
        angles.iter().map(horner).collect()
    }
}
