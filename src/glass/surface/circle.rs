//! Polynomials along circles of the sphere, where they are short Fourier series.

use std::f64::consts::TAU;

use wide::f64x4;

/// An angle as (sine, cosine).
pub(super) type Angle = (f64, f64);

/// The point at an angle `polar` from the second of `axes`, turned by `around` from the third
/// towards the first.
pub(super) fn point(axes: &[[f64; 3]; 3], (radius, height): Angle, around: Angle) -> [f64; 3] {
    let along =
        |i: usize| height * axes[1][i] + radius * (around.0 * axes[0][i] + around.1 * axes[2][i]);
    [along(0), along(1), along(2)]
}

/// A real Fourier series.
#[derive(Clone)]
pub(super) struct Series(Vec<[f64; 2]>);

impl Series {
    /// The series through `values` at an even number of evenly spaced `angles`.
    fn through(angles: &[Angle], values: &[f64]) -> Self {
        let count = angles.len();
        let mut terms = vec![[0.0; 2]; count / 2];
        for (order, [real, imaginary]) in terms.iter_mut().enumerate() {
            let (weight, mut place) = (if order == 0 { 1.0 } else { 2.0 } / count as f64, 0);
            for value in values {
                *real += weight * value * angles[place].1;
                *imaginary -= weight * value * angles[place].0;
                place += order;
                place -= if place < count { 0 } else { count };
            }
        }
        Self(terms)
    }

    pub fn at(&self, (sine, cosine): Angle) -> f64 {
        let (mut x, mut y) = (0.0, 0.0);
        for &[real, imaginary] in self.0.iter().rev() {
            (x, y) = (x * cosine - y * sine + real, x * sine + y * cosine + imaginary);
        }
        x
    }

    /// [`Series::at`] for many angles, four at a time so that no product waits for the one before.
    pub fn at_each(&self, angles: &[Angle], values: &mut [f32]) {
        for (angles, values) in angles.chunks(4).zip(values.chunks_mut(4)) {
            let angle = |place: usize| angles[place.min(angles.len() - 1)];
            let [a, b, c, d] = [angle(0), angle(1), angle(2), angle(3)];
            let (sine, cosine) =
                (f64x4::from_array([a.0, b.0, c.0, d.0]), f64x4::from_array([a.1, b.1, c.1, d.1]));
            let (mut x, mut y) = (f64x4::ZERO, f64x4::ZERO);
            for &[real, imaginary] in self.0.iter().rev() {
                let real = f64x4::from_array([real, real, real, real]);
                let imaginary = f64x4::from_array([imaginary, imaginary, imaginary, imaginary]);
                (x, y) = (x * cosine - y * sine + real, x * sine + y * cosine + imaginary);
            }
            values.iter_mut().zip(x.as_array()).for_each(|(value, &x)| *value = x as f32);
        }
    }
}

/// A polynomial of degree p, known exactly from its values on p + 1 great circles through a pole.
/// A pixel then costs p operations, where the polynomial itself costs p².
#[derive(Clone)]
pub(super) struct Meridians {
    angles: Vec<Angle>,
    circles: Vec<Series>,
}

impl Meridians {
    pub fn new(axes: &[[f64; 3]; 3], degree: usize, function: &dyn Fn([f64; 3]) -> f64) -> Self {
        let count = 2 * degree + 2;
        let angles: Vec<_> =
            (0..count).map(|j| libm::sincos(TAU * j as f64 / count as f64)).collect();
        let mut circles = Vec::new();
        for &around in &angles[..=degree] {
            let values: Vec<_> =
                angles.iter().map(|&polar| function(point(axes, polar, around))).collect();
            circles.push(Series::through(&angles, &values));
        }
        Self { angles, circles }
    }

    /// The polynomial along the parallel at this angle from the pole.
    pub fn parallel(&self, (radius, height): Angle) -> Series {
        let mut values = Vec::new();
        for side in [radius, -radius] {
            values.extend(self.circles.iter().map(|circle| circle.at((side, height))));
        }
        Series::through(&self.angles, &values)
    }
}
