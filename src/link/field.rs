//! The parameters that a link has: its lab's, and the free letters of its formulas.

use super::Link;
use crate::lab::{Kind, Lab, Parameter};
use crate::math::expression::Expression;
use crate::math::expression::aliases::{is_letter, symbol};

/// A parameter with its text, typed or default.
#[derive(Clone)]
pub struct Field {
    pub name: String,
    /// For a free letter, a stand-in with an empty name.
    pub parameter: Parameter,
    pub text: String,
}

impl Field {
    pub fn is_letter(&self) -> bool {
        self.parameter.name.is_empty()
    }

    /// Its name on figures and controls.
    pub fn symbol(&self) -> String {
        match self.parameter.symbol {
            "" => symbol(&self.name),
            symbol => symbol.into(),
        }
    }
}

impl Kind {
    pub(super) fn is_formula(self) -> bool {
        matches!(self, Self::Mixture | Self::Function | Self::Hamiltonian)
    }

    /// Whether `name` is a variable in a formula of this kind.
    pub(super) fn has_variable(self, name: &str) -> bool {
        match self {
            Self::Hamiltonian => spin_index(name).is_some(),
            Self::Mixture => name == "x" || name == "q",
            _ => name == "x",
        }
    }
}

/// The 3 of `x3`.
pub(super) fn spin_index(name: &str) -> Option<u32> {
    name.strip_prefix('x')?.parse().ok()
}

/// Whether `name` is free to be a parameter of a formula in `lab`.
pub(super) fn is_free_letter(lab: &Lab, name: &str) -> bool {
    is_letter(name) && !matches!(name, "x" | "v" | "e" | "pi") && lab.parameter(name).is_none()
}

/// The formulas of a field: a list such as `x^3;x^4` has several.
pub(super) fn formulas(text: &str) -> Vec<&str> {
    let mut items = Vec::new();
    let mut start = 0;
    // LaTeX's space `\;` separates nothing.
    for (end, _) in text.match_indices(';').filter(|&(end, _)| !text[..end].ends_with('\\')) {
        items.push(text[start..end].trim());
        start = end + 1;
    }
    items.push(text[start..].trim());
    items.retain(|item| !item.is_empty());
    items
}

/// Every field of `link`, each letter after the formula that brings it.
///
/// This never fails, since the page needs its controls most when something is wrong. While a
/// formula cannot be read, the letters that the link gives stay.
pub fn fields(lab: &Lab, link: &Link) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    let explicit = lab.parameter("h").and(link.get("h"));
    for parameter in lab.parameters {
        let text = match (link.get(parameter.name), parameter.name, explicit) {
            (Some(text), ..) => text.into(),
            (None, "xi", Some(_)) => String::new(),
            (None, "n", Some(h)) => {
                highest_spin(h).max(parameter.numeric.min).min(parameter.numeric.max).to_string()
            }
            (None, ..) => parameter.default.to_string(),
        };
        let letters = letters(lab, link, parameter.kind, &text);
        fields.push(Field { name: parameter.name.into(), parameter: *parameter, text });
        for letter in letters {
            if fields.iter().all(|field| field.name != letter.name) {
                fields.push(letter);
            }
        }
    }
    fields
}

fn highest_spin(h: &str) -> f64 {
    let highest = |h: Expression| h.names().into_iter().filter_map(spin_index).max();
    Expression::parse(h).ok().and_then(highest).unwrap_or(0).into()
}

fn letters(lab: &Lab, link: &Link, kind: Kind, text: &str) -> Vec<Field> {
    let mut letters = Vec::new();
    let mut add = |name: &str, in_exponent: bool| {
        if is_free_letter(lab, name) && !kind.has_variable(name) {
            let parameter = letter_parameter(kind, in_exponent);
            let text = link.get(name).unwrap_or(parameter.default).into();
            letters.push(Field { name: name.into(), parameter, text });
        }
    };
    for formula in if kind.is_formula() { formulas(text) } else { Vec::new() } {
        match Expression::parse(formula) {
            Ok(formula) => {
                let names = formula.names().into_iter().filter(|name| is_letter(name));
                names.for_each(|name| add(name, formula.has_in_exponent(name)));
            }
            Err(_) => link.pairs().for_each(|(name, _)| add(name, false)),
        }
    }
    letters
}

fn letter_parameter(kind: Kind, in_exponent: bool) -> Parameter {
    match (kind, in_exponent) {
        (Kind::Mixture | Kind::Hamiltonian, true) => {
            Parameter::integer("", "", "A power in the formula", "4").slider(2.0, 40.0)
        }
        (Kind::Mixture, false) => {
            Parameter::real("", "", "A letter in the formula", "0.5").slider(0.0, 1.0)
        }
        _ => Parameter::real("", "", "A letter in the formula", "1").slider(-2.0, 2.0),
    }
}

impl Link {
    /// Sets a field as a control does, and drops what the change leaves without a meaning.
    pub fn edit(&mut self, name: &str, text: &str) {
        self.set(name, text);
        let Ok(lab) = self.lab() else { return };
        match lab.parameter(name).map(|parameter| parameter.kind) {
            Some(Kind::Hamiltonian) => ["xi", "n"].iter().for_each(|other| self.set(other, "")),
            Some(Kind::Mixture) if lab.parameter("h").is_some() => self.set("h", ""),
            Some(Kind::Mixture | Kind::Function) => {}
            _ => return,
        }
        let fields = fields(lab, self);
        self.pairs.retain(|(name, _)| {
            !is_free_letter(lab, name) || fields.iter().any(|field| field.name == *name)
        });
    }
}
