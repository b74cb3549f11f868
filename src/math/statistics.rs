//! Summaries of samples.

use super::quadrature::Estimate;

/// The indices `0..count`, sorted by `compare`, ties in their first order.
///
/// All sorting goes through here, because each instance of std's sort costs kilobytes of wasm.
#[inline(never)]
pub fn order_by(count: usize, compare: &dyn Fn(usize, usize) -> std::cmp::Ordering) -> Vec<usize> {
    let mut indices: Vec<usize> = (0..count).collect();
    indices.sort_unstable_by(|&i, &j| compare(i, j).then(i.cmp(&j)));
    indices
}

/// The indices that put `keys` in ascending order, ties in their first order.
pub fn order(keys: &[f64]) -> Vec<usize> {
    order_by(keys.len(), &|i, j| keys[i].total_cmp(&keys[j]))
}

/// Sorts in ascending order.
pub fn sort(values: &mut [f64]) {
    let sorted: Vec<f64> = order(values).into_iter().map(|i| values[i]).collect();
    values.copy_from_slice(&sorted);
}

/// The mean; NaN for no values.
pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The unbiased variance; NaN for fewer than two values.
pub fn variance(values: &[f64]) -> f64 {
    let centre = mean(values);
    let squares: f64 = values.iter().map(|x| (x - centre) * (x - centre)).sum();
    squares / values.len().saturating_sub(1) as f64
}

/// The mean of independent values with its standard error, which is NaN for a single value.
pub fn mean_with_error(values: &[f64]) -> Estimate {
    Estimate { value: mean(values), error: (variance(values) / values.len() as f64).sqrt() }
}

/// The `share` quantile of ascending values, interpolated as numpy does; NaN for no values.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * sorted.len().saturating_sub(1) as f64;
    let (below, above) = (place as usize, place.ceil() as usize);
    match (sorted.get(below), sorted.get(above)) {
        (Some(&low), Some(&high)) if low == high => low,
        (Some(&low), Some(&high)) => low + (high - low) * (place - below as f64),
        _ => f64::NAN,
    }
}

/// The least and the greatest value, NaN skipped; (∞, −∞) for no values.
pub fn extent(values: &[f64]) -> (f64, f64) {
    let empty = (f64::INFINITY, f64::NEG_INFINITY);
    values.iter().fold(empty, |(low, high), &x| (low.min(x), high.max(x)))
}

/// log Σ exp(x), without overflow; −∞ for no values.
pub fn log_sum_exp(values: &[f64]) -> f64 {
    let top = extent(values).1;
    if !top.is_finite() {
        return top;
    }
    top + libm::log(values.iter().map(|x| libm::exp(x - top)).sum())
}

/// The least-squares line through `(xs, ys)`, as `(intercept, slope)`.
pub fn fit_line(xs: &[f64], ys: &[f64]) -> (f64, f64) {
    let (x_mean, y_mean) = (mean(xs), mean(ys));
    let (mut together, mut alone) = (0.0, 0.0);
    for (x, y) in xs.iter().zip(ys) {
        together += (x - x_mean) * (y - y_mean);
        alone += (x - x_mean) * (x - x_mean);
    }
    let slope = together / alone;
    (y_mean - slope * x_mean, slope)
}
