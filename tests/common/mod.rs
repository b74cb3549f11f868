//! What several test programs share. Each uses only some of it.

#![allow(dead_code)]

use sphereglass::glass::mixture::Mixture;
use sphereglass::lab::Report;

/// `quick` cases, or `thorough` ones under `SPHEREGLASS_THOROUGH=1`.
pub fn case_count(quick: u64, thorough: u64) -> u64 {
    if std::env::var_os("SPHEREGLASS_THOROUGH").is_some() { thorough } else { quick }
}

#[track_caller]
pub fn assert_close(got: f64, expected: f64, within: f64) {
    assert!((got - expected).abs() <= within, "{got} is not {expected} within {within:e}");
}

pub fn mixture(terms: &[(u32, f64)]) -> Mixture {
    Mixture::new(terms).unwrap()
}

pub fn value(report: &Report, name: &str) -> f64 {
    report.find_value(name).unwrap_or_else(|| panic!("no {name}")).number()
}

pub fn error(report: &Report, name: &str) -> f64 {
    report.find_error(name).unwrap_or_else(|| panic!("no error of {name}")).number()
}

pub fn column(report: &Report, table: &str, name: &str) -> Vec<f64> {
    report.find_table(table).unwrap().column(name).unwrap().numbers()
}
