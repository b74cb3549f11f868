//! Finds the places where a potential is not smooth, or has a feature narrow enough to be missed.

use crate::math::roots::minimum;

/// Where `f` crosses, touches or leaves zero between ascending `points`.
pub fn zeros(f: &dyn Fn(f64) -> f64, points: &[f64]) -> Vec<f64> {
    let values: Vec<f64> = points.iter().map(|&x| f(x)).collect();
    let mut found = Vec::new();
    for i in 1..points.len() {
        let (left, here) = (values[i - 1], values[i]);
        if sign(left) != sign(here) {
            found.push(change_of_sign(f, points[i - 1], points[i]));
        } else if let Some(&right) = values.get(i + 1)
            && sign(right) == sign(here)
            && here.abs() < left.abs()
            && here.abs() <= right.abs()
            && 3.0 * here.abs() < left.abs() + right.abs()
        {
            // A dip towards zero that may reach it between the points.
            let lowest = minimum(&mut |x| here.signum() * f(x), points[i - 1], points[i + 1]);
            if lowest.value < 0.0 {
                found.push(change_of_sign(f, points[i - 1], lowest.at));
                found.push(change_of_sign(f, lowest.at, points[i + 1]));
            } else {
                found.push(lowest.at);
            }
        }
    }
    found.dedup();
    found
}

/// Zero and undefined count as signs of their own, so that the end of a flat piece is found too.
fn sign(value: f64) -> Option<std::cmp::Ordering> {
    value.partial_cmp(&0.0)
}

fn change_of_sign(f: &dyn Fn(f64) -> f64, mut low: f64, mut high: f64) -> f64 {
    let low_sign = sign(f(low));
    for _ in 0..56 {
        let middle = 0.5 * (low + high);
        *(if sign(f(middle)) == low_sign { &mut low } else { &mut high }) = middle;
    }
    if f(low).abs() <= f(high).abs() { low } else { high }
}

/// The indices of evenly spaced `values` at which a feature only a few points wide is centred.
pub fn spikes(values: &[f64]) -> Vec<usize> {
    const NEIGHBOURS: usize = 8;
    let second_differences =
        |data: &[f64]| -> Vec<f64> { data.windows(3).map(|w| w[0] - 2.0 * w[1] + w[2]).collect() };
    let second = second_differences(values);
    let fourth = second_differences(&second);
    let largest =
        |data: &[f64]| data.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
    (NEIGHBOURS..fourth.len() - NEIGHBOURS)
        .filter(|&i| {
            let size = fourth[i].abs();
            size > 0.15 * second[i + 1].abs()
                && size > 1e-9 * (1.0 + values[i + 2].abs())
                && size > 0.15 * largest(&second[i - 2..=i + 4])
                && size > largest(&fourth[i - NEIGHBOURS..i])
                && size >= largest(&fourth[i..=i + NEIGHBOURS])
        })
        .map(|i| i + 2)
        .collect()
}
