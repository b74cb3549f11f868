//! Evenly spaced points, and tables of values on them.

/// `count` evenly spaced points from `first` to `last`, both exactly included.
pub fn linear(first: f64, last: f64, count: usize) -> Vec<f64> {
    let gaps = count.saturating_sub(1).max(1) as f64;
    let point = |i: usize| match i as f64 {
        i if i == gaps => last,
        i => first + (last - first) * i / gaps,
    };
    (0..count).map(point).collect()
}

/// `count` points of constant ratio from `first` to `last`, both positive and exactly included.
pub fn logarithmic(first: f64, last: f64, count: usize) -> Vec<f64> {
    let mut points = linear(libm::log10(first), libm::log10(last), count);
    points.iter_mut().for_each(|x| *x = libm::pow(10.0, *x));
    if let [start, .., end] = &mut points[..] {
        (*start, *end) = (first, last);
    }
    points
}

/// The broken line through `(xs, ys)` at `x`, level beyond its ends. `xs` ascends.
pub fn interpolate(xs: &[f64], ys: &[f64], x: f64) -> f64 {
    match xs.partition_point(|&knot| knot <= x) {
        0 => ys[0],
        i if i == xs.len() => ys[i - 1],
        i => ys[i - 1] + (ys[i] - ys[i - 1]) * (x - xs[i - 1]) / (xs[i] - xs[i - 1]),
    }
}
