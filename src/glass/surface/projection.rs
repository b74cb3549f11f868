//! From the sphere to a picture, and back.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use serde::{Deserialize, Serialize};

use super::circle::{Angle, point};
use crate::math::linear::{dot, norm};
use crate::math::roots::root;

/// A view of the sphere, with the third axis to the north. Angles are in degrees.
///
/// ```
/// use sphereglass::glass::surface::Projection;
///
/// let globe = Projection::Globe { longitude: 90.0, latitude: 0.0 };
/// let [x, y] = globe.project(&[0.0, 2.0, 0.0]).unwrap();
/// assert!(x.abs() + y.abs() < 1e-12 && globe.project(&[0.0, -2.0, 0.0]).is_none());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Projection {
    /// The unit disc, seen from far above this place.
    Globe { longitude: f64, latitude: f64 },
    /// Mollweide's equal-area map: an ellipse with half-axes 2 and 1.
    Map,
}

impl Projection {
    /// The longitude and latitude of `point`.
    pub fn angles(point: &[f64]) -> [f64; 2] {
        let latitude = libm::atan2(point[2], norm(&point[..2]));
        [libm::atan2(point[1], point[0]).to_degrees(), latitude.to_degrees()]
    }

    /// The picture spans ± this horizontally, and ±1 vertically.
    pub fn half_width(self) -> f64 {
        if self == Self::Map { 2.0 } else { 1.0 }
    }

    /// Where the direction of `point` appears, unless it is hidden.
    pub fn project(self, point: &[f64]) -> Option<[f64; 2]> {
        let [x, y, depth] = self.axes().map(|axis| dot(&axis, point) / norm(point));
        if self != Self::Map {
            return (depth >= 0.0).then_some([x, y]);
        }
        let mut excess = |angle: f64| 2.0 * angle + libm::sin(2.0 * angle) - PI * y;
        let angle = root(&mut excess, -FRAC_PI_2, FRAC_PI_2).unwrap_or(FRAC_PI_2 * y);
        Some([libm::atan2(x, depth) / FRAC_PI_2 * libm::cos(angle), libm::sin(angle)])
    }

    /// The unit vector that appears at (x, y), if any does.
    pub fn unproject(self, [x, y]: [f64; 2]) -> Option<[f64; 3]> {
        let share = x / self.reach(y);
        (share.abs() <= 1.0).then(|| point(&self.axes(), self.polar(y), self.angle(share)))
    }

    /// The x and y of a run of points, three coordinates each; NaN for the hidden ones. If they are
    /// `joined` as a path, a NaN also breaks it where it crosses the edge of the map.
    pub fn trace(self, points: &[f64], joined: bool) -> [Vec<f64>; 2] {
        let (mut xs, mut ys) = (Vec::new(), Vec::new());
        let mut previous = [1.0, 0.0, 0.0].as_slice();
        for point in points.chunks_exact(3) {
            let crossing = point[1] * previous[1] < 0.0 && point[0] + previous[0] < 0.0;
            if joined && crossing && self == Self::Map {
                xs.push(f64::NAN);
                ys.push(f64::NAN);
            }
            let [x, y] = self.project(point).unwrap_or([f64::NAN; 2]);
            xs.push(x);
            ys.push(y);
            previous = point;
        }
        [xs, ys]
    }

    /// The x and y of the picture's edge.
    pub fn outline(self) -> [Vec<f64>; 2] {
        let angles = (0..=180).map(|step| libm::sincos(TAU * f64::from(step) / 180.0));
        let (xs, ys) = angles.map(|(sine, cosine)| (self.half_width() * cosine, sine)).unzip();
        [xs, ys]
    }

    /// The view after a drag by `shift`, in the picture's units.
    #[must_use]
    pub fn dragged(self, shift: [f64; 2]) -> Self {
        let Self::Globe { longitude, latitude } = self else { return self };
        Self::Globe {
            longitude: libm::remainder(longitude - shift[0].to_degrees(), 360.0),
            latitude: (latitude - shift[1].to_degrees()).clamp(-90.0, 90.0),
        }
    }

    /// The directions to the right, up, and towards the viewer.
    pub(super) fn axes(self) -> [[f64; 3]; 3] {
        let (longitude, latitude) = match self {
            Self::Globe { longitude, latitude } => (longitude, latitude),
            Self::Map => (0.0, 0.0),
        };
        let (east, front) = libm::sincos(longitude.to_radians());
        let (north, level) = libm::sincos(latitude.to_radians());
        [
            [-east, front, 0.0],
            [-north * front, -north * east, level],
            [level * front, level * east, north],
        ]
    }

    /// Half the width of the picture at height `y`.
    pub(super) fn reach(self, y: f64) -> f64 {
        self.half_width() * (1.0 - y * y).sqrt()
    }

    /// The angle from the top of the sphere to the parallel that the picture shows at height `y`.
    pub(super) fn polar(self, y: f64) -> Angle {
        let height = match self {
            Self::Globe { .. } => y,
            Self::Map => (libm::asin(y) + y * (1.0 - y * y).sqrt()) / FRAC_PI_2,
        };
        ((1.0 - height * height).max(0.0).sqrt(), height)
    }

    /// The angle along a parallel, at a `share` of the way to the edge.
    pub(super) fn angle(self, share: f64) -> Angle {
        match self {
            Self::Globe { .. } => (share, (1.0 - share * share).sqrt()),
            Self::Map => libm::sincos(PI * share),
        }
    }
}
