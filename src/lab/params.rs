//! The validated input of one run of a lab.

use crate::glass::mixture::Mixture;
use crate::math::expression::Expression;
use crate::math::polynomial::Polynomial;

/// The value of one parameter. Free letters are already bound in formulas.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Absent,
    Number(f64),
    Word(&'static str),
    List(Vec<f64>),
    Pairs(Vec<(f64, f64)>),
    /// The normalised mixture, and ξ(1) as typed.
    Mixture(Mixture, f64),
    Function(Expression),
    Polynomial(Polynomial),
}

/// A setting for every parameter of a lab, each within its declared range.
///
/// Asking for a name or a kind that the lab did not declare is a bug, and panics.
#[derive(Clone, Debug, Default)]
pub struct Params {
    pub(crate) settings: Vec<(&'static str, Setting)>,
}

impl Params {
    fn find(&self, name: &str) -> Option<&Setting> {
        self.settings.iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }

    pub fn setting(&self, name: &str) -> &Setting {
        self.find(name).unwrap_or_else(|| undeclared(name))
    }

    pub fn real(&self, name: &str) -> f64 {
        self.optional(name).unwrap_or_else(|| undeclared(name))
    }

    /// A whole number. Declare a range that fits 32 bits, which is all that wasm's `usize` has.
    pub fn count(&self, name: &str) -> usize {
        self.real(name) as usize
    }

    pub fn seed(&self) -> u64 {
        self.real("seed") as u64
    }

    /// The number, or `None` for a word such as `auto` or an absent parameter.
    pub fn optional(&self, name: &str) -> Option<f64> {
        if let Setting::Number(value) = self.setting(name) { Some(*value) } else { None }
    }

    /// The word, or "" for anything else.
    pub fn word(&self, name: &str) -> &'static str {
        if let Setting::Word(word) = self.setting(name) { word } else { "" }
    }

    /// The numbers in the order typed; none for a word or an absent parameter.
    pub fn list(&self, name: &str) -> &[f64] {
        if let Setting::List(values) = self.setting(name) { values } else { &[] }
    }

    /// The pairs in the order typed; none for an absent parameter.
    pub fn pairs(&self, name: &str) -> &[(f64, f64)] {
        if let Setting::Pairs(pairs) = self.setting(name) { pairs } else { &[] }
    }

    /// The ascending ends, which may be infinite, unless the parameter is absent.
    pub fn interval(&self, name: &str) -> Option<(f64, f64)> {
        self.pairs(name).first().copied()
    }

    /// `xi`, always normalised. Where `h` is given, it is the default and means nothing.
    pub fn mixture(&self) -> &Mixture {
        if let Setting::Mixture(mixture, _) = self.setting("xi") {
            return mixture;
        }
        undeclared("xi")
    }

    /// √ξ(1) of the typed mixture under `normalise=off`, and otherwise 1.
    ///
    /// The user's H is `scale` times that of [`Params::mixture`]: multiply a typed β by it and
    /// divide a typed energy, then convert results back.
    pub fn scale(&self) -> f64 {
        match (self.find("xi"), self.find("normalise")) {
            (Some(Setting::Mixture(_, total)), Some(Setting::Word("off"))) => total.sqrt(),
            _ => 1.0,
        }
    }

    /// A function of x.
    pub fn function(&self, name: &str) -> &Expression {
        if let Setting::Function(function) = self.setting(name) {
            return function;
        }
        undeclared(name)
    }

    /// `h`, if the lab takes it and it is given. It has no variable beyond the lab's `n`.
    pub fn hamiltonian(&self) -> Option<&Polynomial> {
        if let Some(Setting::Polynomial(h)) = self.find("h") { Some(h) } else { None }
    }
}

fn undeclared(name: &str) -> ! {
    panic!("the lab reads {name} otherwise than it declares it")
}
