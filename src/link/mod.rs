//! Links: the whole input of a run, as text.
//!
//! A [`Link`] is names and texts, with no meaning yet. A [`Request`] is a link that has been
//! checked against its lab.

mod field;
mod numbers;
mod presentation;
mod request;
mod setting;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

pub use field::{Field, fields};
pub use numbers::number;
pub use presentation::{Embed, Presentation, SWEPT_VALUE, view_edits};
pub use request::{Axis, MAX_CELLS, Request, value_text};
pub use setting::describe_range;

use crate::lab::{Lab, Refusal};
use crate::labs;
use crate::math::expression::aliases::clean;
use crate::math::spelling::{nearest, quoted};

/// The link format that this release writes.
pub const FORMAT: &str = "1";
/// The longest link, in bytes.
pub const MAX_BYTES: usize = 120_000;
/// Servers reject longer addresses, so past this the query goes after `#`, which is never sent.
const MAX_SERVED_CHARACTERS: usize = 2_000;

/// All but these are escaped, since Markdown, chat or LaTeX give the rest a meaning.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b';').remove(b':');

/// Names, in their clean spelling, with the text of each.
///
/// ```
/// use sphereglass::link::Link;
///
/// let link = Link::parse("https://example.org/?LAB=rates&amp;ξ=x^4+x^6&utm_source=mail")?;
/// assert_eq!(link.query(), "lab=rates&xi=x%5E4%2Bx%5E6");
/// # Ok::<(), sphereglass::lab::Refusal>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pairs: Vec<(String, String)>,
}

impl Link {
    /// Reads a whole address or its query alone.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        match Self::salvage(text) {
            (link, None) => Ok(link),
            (_, Some(refusal)) => Err(refusal),
        }
    }

    /// As much of a link as can be read, so that the page can show it beside the first fault.
    pub fn salvage(text: &str) -> (Self, Option<Refusal>) {
        const MOST_NAMES: usize = 200;
        let (mut link, mut fault) = (Self::default(), None);
        if text.trim().len() > MAX_BYTES {
            let message = format!("it has over {MAX_BYTES} bytes, the limit; shorten its formulas");
            return (link, Some(Refusal::new("link", message)));
        }
        let text = unwrapped(text);
        for pair in query_part(&text).split('&') {
            let pair = pair.trim_start_matches("amp;").trim_start_matches("AMP;");
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            let (name, value) = (clean_name(name), decode_value(value));
            let tracks = name.starts_with("utm_") || name.ends_with("clid");
            if tracks || (name.is_empty() && value.is_empty()) {
                continue;
            }
            match link.pairs.iter().find(|pair| pair.0 == name) {
                None if link.pairs.len() < MOST_NAMES => link.pairs.push((name, value)),
                Some((_, first)) if !same_value(first, &value) => {
                    let (first, second) = (quoted(first), quoted(&value));
                    let message = format!("it is given twice, as {first} and {second}; keep one");
                    fault.get_or_insert(Refusal::new(&name, message));
                }
                _ => {}
            }
        }
        (link, fault)
    }

    /// The text of `name`, unless it is absent or empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.pairs().find(|(other, text)| *other == name && !text.is_empty()).map(|pair| pair.1)
    }

    /// Gives `name` this text. An empty text removes it.
    pub fn set(&mut self, name: &str, text: &str) {
        match (self.pairs.iter().position(|pair| pair.0 == name), text.trim()) {
            (Some(place), "") => drop(self.pairs.remove(place)),
            (Some(place), text) => self.pairs[place].1 = text.into(),
            (None, "") => {}
            (None, text) => self.pairs.push((name.into(), text.into())),
        }
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pairs.iter().map(|(name, text)| (name.as_str(), text.as_str()))
    }

    /// The escaped query, without `?`.
    pub fn query(&self) -> String {
        let escaped = |text| utf8_percent_encode(text, ESCAPED);
        let pairs = self.pairs().map(|(name, text)| format!("{}={}", escaped(name), escaped(text)));
        pairs.collect::<Vec<_>>().join("&")
    }

    /// The address of this link on the page at `base`.
    pub fn address(&self, base: &str) -> String {
        let query = self.query();
        let fits = base.len() + 1 + query.len() <= MAX_SERVED_CHARACTERS;
        format!("{base}{}{query}", if fits { '?' } else { '#' })
    }

    /// The lab that it names.
    pub fn lab(&self) -> Result<&'static Lab, Refusal> {
        let names = || labs::all().map(|lab| lab.name);
        let listed = || format!("the labs are {}", names().collect::<Vec<_>>().join(", "));
        let Some(typed) = self.get("lab") else {
            let message = format!("the link names none; add lab=rates, say; {}", listed());
            return Err(Refusal::new("lab", message));
        };
        let name = typed.to_ascii_lowercase();
        labs::find(name.trim_end_matches(['.', ','])).ok_or_else(|| {
            let advice = nearest(&name, &mut names())
                .map_or_else(listed, |nearest| format!("did you mean {nearest}?"));
            Refusal::new("lab", format!("there is no lab {}; {advice}", quoted(typed)))
        })
    }
}

/// Undoes what mail, HTML and LaTeX do to a link.
fn unwrapped(text: &str) -> String {
    let text = text.trim().trim_start_matches('\u{feff}');
    let wrappers = [('<', '>'), ('"', '"'), ('\'', '\''), ('“', '”'), ('`', '`'), ('(', ')')];
    let inner = in_markup(text).or_else(|| {
        wrappers.iter().find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close))
    });
    let escapes =
        [("\r", ""), ("\n", ""), ("&#38;", "&"), ("&#x26;", "&"), ("\\&", "&"), ("\\%", "%")];
    escapes
        .iter()
        .fold(inner.unwrap_or(text).into(), |text: String, (from, to)| text.replace(from, to))
}

/// The address in an iframe, a Markdown link or LaTeX's `\url`.
fn in_markup(text: &str) -> Option<&str> {
    match text.as_bytes().first()? {
        b'<' => text.split_once(" src=\"")?.1.split('"').next(),
        b'[' => text.split_once("](")?.1.strip_suffix(')'),
        _ => text.strip_prefix("\\url{")?.strip_suffix('}'),
    }
}

fn query_part(text: &str) -> &str {
    let (address, fragment) = text.split_once('#').unwrap_or((text, ""));
    let names_lab = |part: &str| part.to_ascii_lowercase().contains("lab=");
    if names_lab(fragment) {
        return fragment.split('#').next().unwrap_or(fragment).trim_start_matches('?');
    }
    match address.split_once('?') {
        Some((page, query)) if !names_lab(page) => query,
        None if address.contains("://") || !address.contains('=') => "",
        _ => address,
    }
}

fn clean_name(escaped: &str) -> String {
    let name = percent_decode_str(escaped).decode_utf8_lossy();
    match name.trim().to_ascii_lowercase() {
        name if name == "normalize" => "normalise".into(),
        name if name.is_ascii() => name,
        name => clean(&name),
    }
}

/// `+` is plus, except where only `URLSearchParams` can have written it, for a space.
fn decode_value(escaped: &str) -> String {
    if escaped.contains("%2B") || escaped.contains("%2b") {
        return percent_decode_str(&escaped.replace('+', " ")).decode_utf8_lossy().trim().into();
    }
    let decoded = percent_decode_str(escaped).decode_utf8_lossy();
    let is_operator = |c: char| "-*/^=,;:−×·".contains(c);
    let mut value = String::new();
    for (place, character) in decoded.char_indices() {
        let is_space = character == '+' && {
            let (before, after) = (decoded[..place].chars().next_back(), &decoded[place + 1..]);
            // Of several in a row the last one counts, and x_+ is the positive part.
            before != Some('_')
                && (value.trim_end().ends_with(is_operator)
                    || after.starts_with(['+', ')'])
                    || after.chars().next().is_none_or(is_operator))
        };
        value.push(if is_space { ' ' } else { character });
    }
    value.trim().into()
}

fn same_value(first: &str, second: &str) -> bool {
    first.eq_ignore_ascii_case(second) || number(first).is_ok_and(|x| number(second) == Ok(x))
}
