//! Splits a formula into tokens.

use super::aliases::{clean, is_letter, leading};
use super::operation::{FUNCTIONS, Function};
use crate::math::digits;
use crate::math::spelling::{nearest, quoted};

/// Names that others use for functions, and what to write. Some would pass for a free letter.
const NOTATIONS: &[(&str, &str)] = &[
    ("theta h", "step(…) for Heaviside's function"),
    ("sigma", "sigmoid(…)"),
    ("phi", "erfc(-x/sqrt(2))/2 for the normal distribution function"),
    ("clip clamp", "min(max(x, a), b)"),
    ("where if piecewise boole mathbf mathbb", "a condition such as x > 0 as step(x)"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(f64),
    Constant(f64),
    Name(String),
    Function(&'static str, Function),
    /// LaTeX's `\frac`.
    Fraction,
    /// One of `+ - * / ^ ( ) , | ₊`.
    Symbol(char),
}

pub fn tokenise(text: &str) -> Result<Vec<Token>, String> {
    let cleaned = clean(text);
    let mut rest = right_hand_side(&cleaned).trim_end_matches(['.', ',', ' ']);
    let mut tokens = Vec::new();
    // For each open bracket, whether it lies among a function's arguments.
    let mut in_arguments: Vec<bool> = Vec::new();
    while let Some(first) = rest.chars().next() {
        let commas_separate = in_arguments.last() == Some(&true);
        let (token, length) = match first {
            ' ' => {
                rest = &rest[1..];
                continue;
            }
            // LaTeX reads `\frac12` as one half.
            '0'..='9' if takes_one_digit(&tokens) => {
                (Token::Number(f64::from(first as u8 - b'0')), 1)
            }
            '0'..='9' | '.' => number(rest, commas_separate)?,
            'a'..='z' => word(rest)?,
            '+' | '-' | '*' | '/' | '^' | '(' | ')' | ',' | '|' | '₊' => {
                (Token::Symbol(first), first.len_utf8())
            }
            '<' | '>' | '≤' | '≥' => {
                return Err("comparisons are not understood; write x > 0 as step(x)".into());
            }
            _ => {
                let symbol = quoted(&rest[..first.len_utf8()]);
                return Err(format!("{symbol} is not understood; write, say, 2x^3 - tanh(x)/4"));
            }
        };
        if first == '(' {
            in_arguments
                .push(commas_separate || matches!(tokens.last(), Some(Token::Function(..))));
        } else if first == ')' {
            in_arguments.pop();
        }
        tokens.push(token);
        rest = &rest[length..];
    }
    Ok(tokens)
}

fn takes_one_digit(tokens: &[Token]) -> bool {
    matches!(tokens, [.., Token::Fraction] | [.., Token::Fraction, Token::Number(_)])
}

/// Drops a copied `ξ(x) =` or `lambda x:`.
fn right_hand_side(text: &str) -> &str {
    let is_head = |head: &str| {
        head.starts_with(|c: char| c.is_ascii_lowercase())
            && head.chars().all(|c| c.is_ascii_alphanumeric() || " _(),".contains(c))
    };
    match text.split_once([':', '=']) {
        Some((head, body)) if is_head(head) => body.trim_start_matches('='),
        _ => text,
    }
}

fn number(text: &str, commas_separate: bool) -> Result<(Token, usize), String> {
    let digits_at = |start: usize| leading(&text[start..], |c| c.is_ascii_digit()).len();
    let mut end = digits_at(0);
    let decimal_comma = !commas_separate && text[end..].starts_with(',') && digits_at(end + 1) > 0;
    if decimal_comma || text[end..].starts_with('.') {
        end += 1 + digits_at(end + 1);
    }
    if let Some(exponent) = text[end..].strip_prefix('e') {
        let start = end + 1 + usize::from(exponent.starts_with(['+', '-']));
        if digits_at(start) > 0 {
            end = start + digits_at(start);
        }
    }
    match digits::parse(&text[..end].replace(',', ".")) {
        Some(value) if value.is_finite() => Ok((Token::Number(value), end)),
        Some(_) => Err(format!("{} is too large; numbers end at 1e308", quoted(&text[..end]))),
        None => Err("a point stands alone; write a number as 0.5".into()),
    }
}

fn word(text: &str) -> Result<(Token, usize), String> {
    let letters = leading(text, |c| c.is_ascii_lowercase());
    let after = &text[letters.len()..];
    if letters == "x"
        && let Some((index, length)) = subscript(after)
    {
        return Ok((Token::Name(format!("x{index}")), 1 + length));
    }
    let digits = leading(after, |c| c.is_ascii_digit());
    let function = FUNCTIONS.iter().find(|(name, _)| *name == letters);
    let called = after.trim_start().starts_with('(');
    let usual_meaning =
        NOTATIONS.iter().find(|(names, _)| names.split(' ').any(|name| name == letters));
    let token = match (letters, function) {
        _ if let Some((_, meaning)) = usual_meaning.filter(|_| called) => {
            let or_product = if is_letter(letters) {
                format!(", or {letters}*(…) for a product")
            } else {
                String::new()
            };
            return Err(format!("{letters}(…) is no function here; write {meaning}{or_product}"));
        }
        ("frac", _) => Token::Fraction,
        ("log", _) if !digits.is_empty() => {
            return Err(format!("log is the natural logarithm; write log(x)/log({digits})"));
        }
        (_, Some(&(name, function))) => Token::Function(name, function),
        ("pi", _) => Token::Constant(std::f64::consts::PI),
        ("e", _) => Token::Constant(std::f64::consts::E),
        _ if is_letter(letters) => Token::Name(letters.into()),
        _ => return Err(unknown_word(letters, called)),
    };
    Ok((token, letters.len()))
}

/// The index in `1`, `_1` or `_(1)`, and the length of the whole.
fn subscript(text: &str) -> Option<(u32, usize)> {
    let opener = ["_(", "_", ""].into_iter().find(|opener| text.starts_with(opener))?;
    let digits = leading(&text[opener.len()..], |c| c.is_ascii_digit());
    let end = opener.len() + digits.len();
    let bracketed = opener == "_(";
    let closed = !bracketed || text[end..].starts_with(')');
    closed.then_some((digits.parse().ok()?, end + usize::from(bracketed)))
}

fn unknown_word(word: &str, called: bool) -> String {
    let names = || FUNCTIONS.iter().map(|(name, _)| *name);
    let glued = names().find_map(|name| Some((name, word.strip_prefix(name)?)));
    let advice = match (glued, nearest(word, &mut names())) {
        (Some((name, letter)), _) if !called && is_letter(letter) => {
            format!("write {name}({letter})")
        }
        (_, Some(name)) if called || word.len() > 3 => format!("did you mean {name}?"),
        _ if word.len() <= 3 && !called && !matches!(word, "inf" | "nan") => {
            let letters: Vec<&str> = (0..word.len()).map(|i| &word[i..=i]).collect();
            format!("write a product as {}", letters.join("*"))
        }
        _ => format!("the functions are {}", names().collect::<Vec<_>>().join(", ")),
    };
    format!("{} is not a known word; {advice}", quoted(word))
}
