//! Turns the text of one field into a checked setting.

use super::field::{is_free_letter, spin_index};
use super::numbers::{ends, list, number};
use crate::glass::mixture::Mixture;
use crate::lab::{Kind, Lab, Numeric, Parameter, Setting, Value};
use crate::math::digits::exact;
use crate::math::expression::Expression;
use crate::math::spelling::quoted;

/// The setting for `text`, which is one item of any sweep. `letters` are bound in formulas.
pub fn read(
    lab: &Lab,
    parameter: &Parameter,
    text: &str,
    letters: &[(&str, f64)],
) -> Result<Setting, String> {
    let Parameter { kind, numeric, words, .. } = parameter;
    if text.is_empty() {
        return Ok(Setting::Absent);
    }
    if let Some(word) = word(text, words) {
        return Ok(Setting::Word(word));
    }
    match *kind {
        Kind::Number => checked(number(text)?, numeric).map(Setting::Number),
        Kind::Choice => Err(not_among(text, words)),
        Kind::List(most) => {
            let items = list(text, numeric.integer, &[])?;
            if items.len() > most {
                return Err(format!("it has {} values; give at most {most}", items.len()));
            }
            let check = |item: &Value| checked(item.number(), numeric);
            items.iter().map(check).collect::<Result<_, _>>().map(Setting::List)
        }
        Kind::Pairs => pairs(text).map(Setting::Pairs),
        Kind::Interval => interval(text).map(|ends| Setting::Pairs(vec![ends])),
        Kind::Function => formula(lab, *kind, text, letters).map(Setting::Function),
        Kind::Mixture => mixture(&formula(lab, *kind, text, letters)?),
        Kind::Hamiltonian => {
            let index = |name: &str| spin_index(name).map_or(0, |index| index - 1);
            formula(lab, *kind, text, letters)?.polynomial(&index).map(Setting::Polynomial)
        }
    }
}

/// The one of `words` that `text` means.
pub fn word(text: &str, words: &[&'static str]) -> Option<&'static str> {
    let lower = text.to_ascii_lowercase();
    let meant = match lower.as_str() {
        "true" | "yes" | "1" => "on",
        "false" | "no" | "0" => "off",
        other => other,
    };
    words.iter().copied().find(|word| *word == lower || *word == meant)
}

pub fn not_among(text: &str, words: &[&str]) -> String {
    format!("{} is not an option; choose from {}", quoted(text), words.join(", "))
}

fn checked(value: f64, numeric: &Numeric) -> Result<f64, String> {
    let within = (numeric.min..=numeric.max).contains(&value)
        && !(numeric.above_min && value == numeric.min)
        && !(numeric.integer && value.fract() != 0.0);
    if within || (numeric.infinite && value == f64::INFINITY) {
        return Ok(value);
    }
    Err(format!("it is {}, but must be {}", exact(value), describe_range(numeric)))
}

/// The accepted numbers in words, such as "a whole number from 2 to 400".
pub fn describe_range(numeric: &Numeric) -> String {
    let (min, max) = (exact(numeric.min), exact(numeric.max));
    if min == max {
        return min;
    }
    let noun = if numeric.integer { "a whole number" } else { "a number" };
    let limits = match (numeric.min > f64::MIN, numeric.above_min) {
        (false, _) => String::new(),
        (true, true) => format!(" above {min}, up to {max}"),
        (true, false) => format!(" from {min} to {max}"),
    };
    format!("{noun}{limits}{}", if numeric.infinite { ", or inf" } else { "" })
}

pub fn interval(text: &str) -> Result<(f64, f64), String> {
    let (low, high) = ends(text)?;
    if low < high { Ok((low, high)) } else { Err("write the lower end first, as in -2..-1".into()) }
}

fn pairs(text: &str) -> Result<Vec<(f64, f64)>, String> {
    let pair = |item: &str| {
        let (first, second) = item.split_once(':')?;
        let pair = (number(first.trim()).ok()?, number(second.trim()).ok()?);
        (pair.0.is_finite() && pair.1.is_finite()).then_some(pair)
    };
    // With points in the numbers, commas can only separate the pairs.
    let separator = if text.contains('.') && !text.contains(';') { ',' } else { ';' };
    let items = text.split(separator).filter(|item| !item.trim().is_empty());
    let advice = |item| format!("{} is not a pair; write pairs as 0.2:0.3;0.6:0.7", quoted(item));
    items.map(|item| pair(item).ok_or_else(|| advice(item))).collect()
}

/// The formula with its letters bound, so that only variables are left.
fn formula(
    lab: &Lab,
    kind: Kind,
    text: &str,
    letters: &[(&str, f64)],
) -> Result<Expression, String> {
    let mut formula = Expression::parse(text)?;
    for &(name, value) in letters.iter().filter(|(name, _)| !kind.has_variable(name)) {
        formula = formula.bind(name, value);
    }
    let names = formula.names();
    let Some(name) = names.iter().find(|name| !kind.has_variable(name) || **name == "x0") else {
        if kind == Kind::Mixture && names.len() > 1 {
            return Err("it uses both x and q; write it in one of them".into());
        }
        return Ok(formula);
    };
    Err(match (spin_index(name), kind) {
        _ if *name != "x" && spin_index(name).is_none() && !is_free_letter(lab, name) => {
            format!("{name} already has a meaning in this link; use another letter, such as c")
        }
        (_, Kind::Hamiltonian) => format!("{name} is no variable; they are x1, x2 and so on"),
        (index, _) => format!("{name} is no variable; write a power as x^{}", index.unwrap_or(2)),
    })
}

fn mixture(formula: &Expression) -> Result<Setting, String> {
    let polynomial = formula.polynomial(&|_| 0)?;
    let terms = polynomial.terms().iter().map(|term| (term.indices.len() as u32, term.coefficient));
    let mixture = Mixture::new(&terms.collect::<Vec<_>>()).map_err(|error| error.to_string())?;
    Ok(Setting::Mixture(mixture, polynomial.eval(&[1.0])))
}
