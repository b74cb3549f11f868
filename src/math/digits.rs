//! Numbers as text.

use lexical_parse_float::FromLexical;

/// The number nearest to a decimal text, as `str::parse` gives it.
///
/// All reading of floats goes through here, because std's parser brings 10 kB of tables.
pub fn parse(text: &str) -> Option<f64> {
    f64::from_lexical(text.as_bytes()).ok()
}

/// The shortest text that reads back as exactly `x`: `0.25`, `30000`, `1e-9`, `inf`.
pub fn exact(x: f64) -> String {
    match x.abs() {
        0.0 => "0".into(),
        size if (1e-5..1e16).contains(&size) || !size.is_finite() => x.to_string(),
        _ => format!("{x:e}"),
    }
}

/// The number nearest to `x` that has at most this many significant digits.
pub fn rounded(x: f64, digits: usize) -> f64 {
    parse(&format!("{x:.*e}", digits.max(1) - 1)).unwrap_or(x)
}

/// `x` to at most this many significant digits, for messages and links.
pub fn short(x: f64, digits: usize) -> String {
    exact(rounded(x, digits))
}

/// A number written only to the digits that it has: (`value` ± `error`) × 10^`exponent`.
#[derive(Debug, PartialEq, Eq)]
pub struct Measured {
    pub value: String,
    /// Absent where it is unknown, or lies beyond the last digit shown.
    pub error: Option<String>,
    pub exponent: i32,
}

impl Measured {
    /// Rounds to two digits of `error`, and to at most `most` significant digits.
    ///
    /// With no error (NaN), a whole number is exact and any other keeps four digits.
    ///
    /// ```
    /// use sphereglass::math::digits::Measured;
    ///
    /// let energy = Measured::new(-1.23456, 0.0123, 8);
    /// assert_eq!((energy.value.as_str(), energy.error.as_deref()), ("-1.235", Some("0.012")));
    /// ```
    pub fn new(value: f64, error: f64, most: i32) -> Self {
        let known = error > 0.0 && error.is_finite();
        if !value.is_finite() || (!known && value.fract() == 0.0 && value.abs() < 1e9) {
            return Self { value: exact(value), error: None, exponent: 0 };
        }
        let lead = decade(if known { value.abs().max(error) } else { value });
        let finest = lead + 1 - if error.is_nan() { most.min(4) } else { most };
        let shows_error = known && decade(error) >= finest;
        let last = if shows_error { (decade(error) - 1).max(finest) } else { finest };
        if shows_error && value == 0.0 && error < 1e-9 {
            return Self { value: "0".into(), error: None, exponent: 0 };
        }
        let exponent = if (-4..7).contains(&lead) && last <= 0 { 0 } else { lead };
        let write = |x: f64| {
            let scaled = x / libm::pow(10.0, exponent.into());
            let text = format!("{scaled:.*}", (exponent - last) as usize);
            // What rounds to zero has no sign.
            let zero = text.bytes().all(|byte| b"-0.".contains(&byte));
            if zero { text.trim_start_matches('-').into() } else { text }
        };
        Self { value: write(value), error: shows_error.then(|| write(error)), exponent }
    }

    /// Rounds to one digit of a positive `error`, however many digits of `value` that takes.
    pub fn in_full(value: f64, error: f64) -> Self {
        let error = rounded(error, 1);
        let digits = decade(value.abs().max(error)).saturating_sub(decade(error));
        Self::new(value, error, digits.min(f64::DIGITS as i32) + 1)
    }
}

/// The power of ten of the leading digit.
fn decade(x: f64) -> i32 {
    libm::floor(libm::log10(x.abs())) as i32
}
