//! The theory at N = ∞: rates, statics, bounds and the Hessian.

mod bounds;
#[path = "../common/mod.rs"]
mod common;
mod hessian;
mod known;
mod labs;
mod rates;
mod statics;

use sphereglass::glass::mixture::Mixture;
use sphereglass::math::random::{Key, Stream};

use crate::common::mixture;

fn log_uniform(stream: &mut Stream, low: f64, high: f64) -> f64 {
    low * libm::pow(high / low, stream.uniform())
}

/// Two to four terms. Degrees are even in their logarithm, which favours the rarer phases.
fn random_mixture(seed: u64, top_degree: f64, least_weight: f64) -> (Mixture, Stream) {
    let mut stream = Key::new(seed, "mixture").stream();
    let count = 2 + stream.index(3);
    let term = |_| {
        let degree = log_uniform(&mut stream, 2.0, top_degree).round() as u32;
        (degree, log_uniform(&mut stream, least_weight, 1.0))
    };
    let terms: Vec<(u32, f64)> = (0..count).map(term).collect();
    (mixture(&terms), stream)
}
