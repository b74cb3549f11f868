//! Numbers as labels.

/// The exponent of the leading digit of a number that is not zero.
pub(super) fn decade(value: f64) -> f64 {
    (libm::log10(value.abs()) + 1e-9).floor()
}

/// Whether numbers of this size are easier to read with a power of ten.
pub(super) fn is_extreme(value: f64) -> bool {
    value != 0.0 && !(0.999e-3..1e6).contains(&value.abs())
}

/// `value` down to the digit 10^`last`, with a true minus sign.
pub(super) fn fixed(value: f64, last: f64) -> String {
    let digits = format!("{:.*}", (-last).clamp(0.0, 18.0) as usize, value.abs());
    let negative = value < 0.0 && digits.bytes().any(|digit| digit > b'0');
    [if negative { "−" } else { "" }, &digits].concat()
}

/// `value` down to the digit 10^`last` as `2.5×10^{−7}`, without trailing zeros.
pub(super) fn scientific(value: f64, last: f64) -> String {
    if value == 0.0 {
        return "0".into();
    }
    let exponent = decade(value).max(-307.0);
    let power = ["10^{", &fixed(exponent, 0.0), "}"].concat();
    match trimmed(&fixed(value / libm::exp10(exponent), last - exponent)) {
        "1" => power,
        "−1" => ["−", &power].concat(),
        mantissa => [mantissa, "×", &power].concat(),
    }
}

/// `value` down to the digit 10^`last`, in whichever form is easier to read.
pub(super) fn short(value: f64, last: f64) -> String {
    if !value.is_finite() {
        let name = [(value > 0.0, "∞"), (value < 0.0, "−∞")].into_iter().find(|name| name.0);
        name.map_or("undefined", |name| name.1).into()
    } else if is_extreme(value) && decade(value) >= last {
        scientific(value, last)
    } else {
        trimmed(&fixed(value, last)).into()
    }
}

/// `value` to four significant digits.
pub(super) fn rounded(value: f64) -> String {
    short(value, decade(value) - 3.0)
}

fn trimmed(digits: &str) -> &str {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
}
