//! The factor that one more pattern gives a leaf.

use crate::math::overlap::OverlapLaw;
use crate::perceptron::Model;

/// For each level i, the function log E exp f(z + √(1 − qᵢ) G) of a vertex's mark z.
///
/// At the last level that is a leaf's log factor X, and above it the logarithm of the mean factor
/// of the leaves below. No ζ enters, so nothing here presumes the recursion that is to be checked.
#[derive(Default)]
pub struct Factors {
    levels: Vec<Curve>,
}

/// Values and slopes at the multiples of `step`, as many on either side of 0.
struct Curve {
    step: f64,
    values: Vec<f64>,
    slopes: Vec<f64>,
}

impl Factors {
    /// Appends the level of the next atom. `None` if that is too close to 1 to be resolved.
    pub fn push(&mut self, model: &Model, overlap: f64) -> Option<()> {
        let slice = model.chain(&OverlapLaw::symmetric(overlap))?.slices.pop()?;
        let values = slice.values.iter().map(|value| value + model.ceiling()).collect();
        self.levels.push(Curve { step: slice.grid.step, values, slopes: slice.slopes });
        Some(())
    }

    /// By cubic Hermite interpolation. The grid reaches beyond six standard deviations of the mark.
    pub(super) fn log_mean(&self, level: usize, mark: f64) -> f64 {
        let Curve { step, values, slopes } = &self.levels[level];
        let last = values.len() - 1;
        let place = (mark / step + 0.5 * last as f64).clamp(0.0, last as f64);
        let (low, t) = (place as usize, place.fract());
        let high = (low + 1).min(last);
        let rise = values[high] - values[low];
        let bend = (1.0 - t) * (slopes[low] * step - rise) - t * (slopes[high] * step - rise);
        values[low] + t * rise + t * (1.0 - t) * bend
    }
}
