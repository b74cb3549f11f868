//! Numbers, lists and ranges as people type them.

use super::MAX_CELLS;
use crate::lab::Value;
use crate::math::digits::{self, rounded};
use crate::math::expression::Expression;
use crate::math::expression::aliases::clean;
use crate::math::grid;
use crate::math::spelling::quoted;

/// One number: `2.5`, `5/2`, `3e3`, `30 000`, `pi/2`, `inf`.
pub fn number(text: &str) -> Result<f64, String> {
    if let Some(value) = digits::parse(text)
        && value.is_finite()
    {
        return Ok(value);
    }
    let cleaned = clean(text).replace("- ", "-");
    match cleaned.trim_start_matches('+') {
        "inf" => return Ok(f64::INFINITY),
        "-inf" => return Ok(f64::NEG_INFINITY),
        _ => {}
    }
    let not_a_number =
        || format!("{} is not a number; write one such as 2.5 or 1e-3", quoted(text));
    let expression = Expression::parse(&ungrouped(&cleaned)).map_err(|_| not_a_number())?;
    let value = expression.eval(f64::NAN);
    if expression.names().is_empty() && value.is_finite() { Ok(value) } else { Err(not_a_number()) }
}

/// Whether `text` is digits in groups of three, as in `30 000`.
fn is_grouped(text: &str, separator: char) -> bool {
    let mut groups = text.split(separator);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let first = groups.next().unwrap_or_default();
    (1..=3).contains(&first.len())
        && is_digits(first)
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

fn ungrouped(text: &str) -> String {
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    // Nobody adds 000, so that plus was a space.
    let separators =
        [' ', '_', '\'', '’', '+'].into_iter().filter(|&c| c != '+' || text.contains("+0"));
    let separator = separators.into_iter().find(|&c| is_grouped(whole, c));
    separator.map_or_else(|| text.into(), |separator| whole.replace(separator, "") + fraction)
}

/// The items of `1;2;auto`, `0.5..4:8` or `1..1e4:40:log`. Any of `words` may be an item.
pub fn list(text: &str, integer: bool, words: &[&str]) -> Result<Vec<Value>, String> {
    let bare = text.strip_prefix(['[', '{']).and_then(|inner| inner.strip_suffix([']', '}']));
    let separated = with_semicolons(bare.unwrap_or(text).trim(), integer)?.replace('…', "..");
    let mut items = Vec::new();
    for item in separated.split(';').map(str::trim).filter(|item| !item.is_empty()) {
        if let Some(word) = words.iter().find(|word| word.eq_ignore_ascii_case(item)) {
            items.push(Value::from(*word));
        } else if item.contains("..") {
            items.extend(range(item, integer)?.into_iter().map(Value::Number));
        } else if item.contains(':') {
            return Err("write a range as first..last:count, such as 0.5..4:8".into());
        } else {
            items.push(Value::Number(number(item)?));
        }
        if items.len() > MAX_CELLS {
            return Err(too_many());
        }
    }
    if items.is_empty() { Err("it holds no number; write one such as 2".into()) } else { Ok(items) }
}

/// Decides whether commas separate items, group thousands or mark decimals.
fn with_semicolons(text: &str, integer: bool) -> Result<String, String> {
    let pieces: Vec<&str> = text.split(',').collect();
    // Beside `;` or `..` a comma is a decimal comma, unless it could group thousands.
    if pieces.len() == 1 || text.contains([';', '(', '…']) || text.contains("..") {
        let grouped = |item: &&str| item.contains(',') && is_grouped(item.trim(), ',');
        return match text.split([';', '.', ':']).find(grouped) {
            Some(item) if !text.contains('(') => Err(ambiguous(item, "", ".")),
            _ => Ok(text.into()),
        };
    }
    let zero_led = pieces[1..].iter().any(|piece| {
        piece.starts_with('0') && piece[1..].starts_with(|c: char| c.is_ascii_digit())
    });
    let spaced = pieces[1..].iter().all(|piece| piece.starts_with(' ') || piece.is_empty());
    let grouped = is_grouped(text.split('.').next().unwrap_or(text), ',');
    let whole = integer || pieces.len() > 2 || text.contains('.');
    match (grouped, zero_led, whole) {
        _ if spaced => Ok(pieces.join(";")),
        (true, true, true) => Ok(pieces.concat()),
        (true, _, false) => Err(ambiguous(text, "", ".")),
        (true, false, true) => Err(ambiguous(text, "", ";")),
        (false, true, false) => Ok(pieces.join(".")),
        (false, false, true) if !text.contains(' ') => Ok(pieces.join(";")),
        _ => Err(ambiguous(text, ".", ";")),
    }
}

fn ambiguous(text: &str, one: &str, other: &str) -> String {
    let (one, other) = (quoted(&text.replace(',', one)), quoted(&text.replace(',', other)));
    format!("the comma in {} can be read in two ways; write {one} or {other}", quoted(text))
}

/// The two ends of `a..b`, which may be infinite.
pub fn ends(text: &str) -> Result<(f64, f64), String> {
    match text.replace('…', "..").split_once("..") {
        // In 0...5 the last point may belong to the number.
        Some((first, last)) if !last.starts_with('.') || last.contains(':') => {
            Ok((number(first.trim())?, number(last.trim())?))
        }
        _ => Err(format!("{} is no range; write its ends as 0..0.5", quoted(text))),
    }
}

fn range(text: &str, integer: bool) -> Result<Vec<f64>, String> {
    let mut parts = text.split(':').map(str::trim);
    let (first, last) = ends(parts.next().unwrap_or_default())?;
    let count = match parts.next() {
        Some(count) => number(count)?,
        None if integer => (last - first).abs() + 1.0,
        None => return Err("a range needs a count, as in 0.5..4:8".into()),
    };
    let log = match (parts.next().map(str::to_ascii_lowercase).as_deref(), parts.next()) {
        (None, _) => false,
        (Some("log"), None) => true,
        _ => return Err("only :log may follow the count, as in 1..1e4:40:log".into()),
    };
    if !(last - first).is_finite() || (log && first.min(last) <= 0.0) {
        return Err("the ends of a range must be finite, and above 0 with :log".into());
    }
    if count > MAX_CELLS as f64 {
        return Err(too_many());
    }
    if count.fract() != 0.0 || (count < 2.0 && !(count == 1.0 && first == last)) {
        return Err("a range ends in a count of 2 or more, not a step, as in 0..1:11".into());
    }
    let mut points =
        if log { grid::logarithmic } else { grid::linear }(first, last, count as usize);
    // Steps of 0.1 should be the numbers that someone would type, and pass through 0 itself.
    let noise = if log { 0.0 } else { 4.0 * f64::EPSILON * first.abs().max(last.abs()) };
    if let [_, inner @ .., _] = &mut points[..] {
        for x in inner {
            *x = match x.abs() {
                _ if integer => x.round(),
                size if size <= noise => 0.0,
                _ => rounded(*x, 14),
            };
        }
    }
    points.dedup();
    Ok(points)
}

pub fn too_many() -> String {
    format!("a sweep has at most {MAX_CELLS} cells, such as 200 by 200; lower the counts")
}
