//! The control problem that defines V: its value U(t, x), and the paths of its optimal control.

use super::Model;
use crate::math::grid::{interpolate, linear};
use crate::math::overlap::OverlapLaw;
use crate::math::random::Stream;

/// U and its slope at evenly spaced times. The optimal path follows dX = m Uₓ dt + dB.
pub struct Control {
    /// At the middle of each time step: m, and the points x with U and Uₓ there.
    steps: Vec<(f64, [Vec<f64>; 3])>,
}

impl Model {
    /// Solves the control problem of `trial` on `steps` time steps, for |x| up to `reach` at least.
    /// `None` as for [`Model::chain`].
    pub fn control(&self, trial: &OverlapLaw, steps: usize, reach: f64) -> Option<Control> {
        let half_step = 0.5 / steps as f64;
        let times = linear(half_step, 1.0 - half_step, steps);
        let refined = trial.refined(&times);
        let chain = self.chain_covering(&refined, reach)?;
        let at = |&t: &f64| {
            let slice = &chain.slices[refined.overlaps().partition_point(|&q| q <= t)];
            let values = slice.values.iter().map(|value| value + self.ceiling()).collect();
            (trial.cumulative(t), [slice.grid.points(), values, slice.slopes.clone()])
        };
        Some(Control { steps: times.iter().map(at).collect() })
    }
}

impl Control {
    /// U at the middle of this time step, interpolated well enough for a picture.
    pub fn value(&self, step: usize, x: f64) -> f64 {
        let [points, values, _] = &self.steps[step].1;
        interpolate(points, values, x)
    }

    /// One optimally controlled path at the ends of the time steps, by Euler's method.
    pub fn path(&self, stream: &mut Stream) -> Vec<f64> {
        let duration = 1.0 / self.steps.len() as f64;
        let (mut x, mut path) = (0.0, vec![0.0]);
        for (level, [points, _, slopes]) in &self.steps {
            x += level * interpolate(points, slopes, x) * duration
                + duration.sqrt() * stream.normal();
            path.push(x);
        }
        path
    }
}
