//! Round numbers along an axis, as many as have room.

use super::Span;
use crate::figure::number::{decade, fixed, is_extreme, scientific, short};
use crate::figure::{Scale, Ticks};

/// A value with its label.
pub type Tick = (f64, String);

/// Ticks for an axis `length` pixels long, about `spacing` apart or more. `room` gives the pixels
/// that a label takes up along the axis.
pub(super) fn choose(
    span: &Span,
    kind: &Ticks,
    length: f64,
    spacing: f64,
    room: &dyn Fn(&str) -> f64,
) -> Vec<Tick> {
    if let Ticks::Named(ticks) = kind {
        return ticks.iter().filter(|tick| is_inside(span, tick.0)).cloned().collect();
    }
    let whole = *kind == Ticks::Integers;
    let by_decades = span.scale == Scale::Log && span.length() >= 0.99;
    let spacing = if span.scale == Scale::Log || whole { 0.8 * spacing } else { spacing };
    let [low, high] = span.range();
    let finest = decade(if by_decades { span.length() / 10.0 } else { (high - low) / 20.0 });
    let finest = if whole || by_decades { finest.max(0.0) } else { finest };

    let mut chosen = Vec::new();
    // From dense to sparse. On a log axis, two sets that divide the decade come first.
    for level in if by_decades && span.length() < 3.5 { -2 } else { 0 }..9_i32 {
        let exponent = finest + f64::from(level / 3);
        let step = [1.0, 2.0, 5.0][level.rem_euclid(3) as usize] * libm::exp10(exponent);
        let mut ticks = match level {
            -2 => powers(span, 1.0, &[1.0, 2.0, 5.0]),
            -1 => powers(span, 1.0, &[1.0, 3.0]),
            _ if by_decades => powers(span, step.round(), &[1.0]),
            _ => multiples(span, step, exponent),
        };
        ticks.retain(|tick| !whole || tick.0 > 0.99 || !by_decades);
        if ticks.len() < 2 && !chosen.is_empty() {
            break;
        }
        // An axis is hard to read from two ticks, so a sparse set need only fit its labels.
        let least = if ticks.len() <= 4 { 0.0 } else { spacing };
        let roomy = ticks.windows(2).all(|pair| {
            let gap = length * (span.fraction(pair[1].0) - span.fraction(pair[0].0));
            gap >= least && gap >= (room(&pair[0].1) + room(&pair[1].1)) / 2.0
        });
        chosen = ticks;
        if roomy {
            break;
        }
    }
    chosen
}

/// The unlabelled ticks that show an axis to be logarithmic, where they can be told apart.
pub(super) fn minor(span: &Span, length: f64) -> Vec<Tick> {
    match length / span.length() {
        _ if span.scale == Scale::Linear || span.length() < 0.99 => Vec::new(),
        45.0.. => powers(span, 1.0, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]),
        6.0.. => powers(span, 1.0, &[1.0]),
        _ => Vec::new(),
    }
}

fn is_inside(span: &Span, value: f64) -> bool {
    (-1e-6..=1.0 + 1e-6).contains(&span.fraction(value))
}

/// The multiples of `step`, whose one digit is at 10^`exponent`.
fn multiples(span: &Span, step: f64, exponent: f64) -> Vec<Tick> {
    let [low, high] = span.range();
    let label = if is_extreme(low.abs().max(high.abs())) { scientific } else { fixed };
    let first = (low / step).floor();
    let values =
        (0..=((high - low) / step) as u32 + 1).map(|index| (first + f64::from(index)) * step);
    values
        .filter(|&value| is_inside(span, value))
        .map(|value| (value, label(value, exponent)))
        .collect()
}

/// Each of `mantissas` times every `stride`th power of ten.
fn powers(span: &Span, stride: f64, mantissas: &[f64]) -> Vec<Tick> {
    let plain = span.ends[0] > -3.7 && span.ends[1] < 4.3;
    let label = if plain { short } else { scientific };
    let mut ticks = Vec::new();
    let mut exponent = (span.ends[0] / stride).floor() * stride;
    while exponent <= span.ends[1] + 1e-6 {
        for value in mantissas.iter().map(|mantissa| mantissa * libm::exp10(exponent)) {
            if is_inside(span, value) {
                ticks.push((value, label(value, exponent)));
            }
        }
        exponent += stride;
    }
    ticks
}
