//! The theory at N = ∞: rates, statics, bounds and the Hessian.

mod bounds;
mod hessian;
mod known;
mod labs;
mod rates;
mod statics;

use sphereglass::glass::mixture::Mixture;
use sphereglass::math::random::{Key, Stream};

fn mixture(terms: &[(u32, f64)]) -> Mixture {
    Mixture::new(terms).unwrap()
}

#[track_caller]
fn assert_close(got: f64, expected: f64, within: f64) {
    assert!((got - expected).abs() <= within, "{got} is not {expected} within {within:e}");
}

/// `quick` cases, or `thorough` ones under `SPHEREGLASS_THOROUGH=1`.
fn case_count(quick: u64, thorough: u64) -> u64 {
    if std::env::var_os("SPHEREGLASS_THOROUGH").is_some() { thorough } else { quick }
}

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
