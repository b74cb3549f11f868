//! What a run finds.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Store;
use crate::figure::{Edits, Figure, Mark};

/// An entry of a result. NaN is written as `null`, and infinity as the string `inf`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<f64>),
}

impl Value {
    /// The number, or NaN for anything else.
    pub fn number(&self) -> f64 {
        if let Self::Number(number) = self { *number } else { f64::NAN }
    }

    /// Whether it names a class, as a phase or a verdict does.
    pub fn is_class(&self) -> bool {
        matches!(self, Self::Bool(_) | Self::Text(_))
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        if number.is_nan() { Self::Null } else { Self::Number(number) }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<&[f64]> for Value {
    fn from(numbers: &[f64]) -> Self {
        Self::List(numbers.to_vec())
    }
}

/// The cells under one heading.
#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    Numbers(Vec<f64>),
    Values(Vec<Value>),
}

impl Column {
    pub fn rows(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Values(values) => values.len(),
        }
    }

    pub fn get(&self, row: usize) -> Value {
        match self {
            Self::Numbers(numbers) => numbers.get(row).map_or(Value::Null, |&x| x.into()),
            Self::Values(values) => values.get(row).cloned().unwrap_or_default(),
        }
    }

    /// Every cell as a number, NaN where it is none.
    pub fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Numbers(numbers) => numbers.clone(),
            Self::Values(values) => values.iter().map(Value::number).collect(),
        }
    }
}

/// Columns of equal length. A column `NAME_error` holds the errors of the column `NAME`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub name: String,
    pub columns: Vec<(String, Column)>,
}

impl Table {
    /// Appends a column of numbers, in which NaN stands for none.
    pub fn numbers(&mut self, name: &str, numbers: &[f64]) -> &mut Self {
        self.push(name, Column::Numbers(numbers.to_vec()))
    }

    /// Appends a column of texts, booleans or anything else.
    pub fn values(&mut self, name: &str, values: Vec<Value>) -> &mut Self {
        self.push(name, Column::Values(values))
    }

    fn push(&mut self, name: &str, column: Column) -> &mut Self {
        debug_assert!(self.columns.is_empty() || self.rows() == column.rows(), "length of {name}");
        self.columns.push((name.into(), column));
        self
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        named(&self.columns, name)
    }

    /// Each column that holds no errors, with the column of its errors if it has one.
    pub fn measured_columns(&self) -> impl Iterator<Item = (&str, &Column, Option<&Column>)> {
        let is_error =
            |name: &str| name.strip_suffix("_error").is_some_and(|of| self.column(of).is_some());
        let measured = self.columns.iter().filter(move |(name, _)| !is_error(name));
        measured
            .map(|(name, column)| (name.as_str(), column, self.column(&format!("{name}_error"))))
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.1.rows())
    }
}

/// A button that edits the link.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub label: String,
    pub edits: Edits,
}

/// The marks that move over a figure's first panel, from the latest frames of endless jobs.
pub type Motion = Rc<dyn Fn(&Store) -> Vec<Mark>>;

/// Values, tables, notes and figures, as far as they are known.
#[derive(Clone, Default)]
pub struct Report {
    pub values: Vec<(String, Value)>,
    pub errors: Vec<(String, Value)>,
    /// The first is the default for export.
    pub tables: Vec<Table>,
    pub notes: Vec<String>,
    /// Why the result is not to be trusted in full; each is a note too.
    pub doubts: Vec<String>,
    pub figures: Vec<(String, Rc<Figure>)>,
    /// By the name of their figure.
    pub motions: Vec<(String, Motion)>,
    pub actions: Vec<Action>,
    /// What `auto` came to, by parameter.
    pub choices: Vec<(String, Value)>,
}

impl Report {
    /// An exact value: a count, a verdict, a phase.
    pub fn value(&mut self, name: &str, value: impl Into<Value>) {
        self.values.push((name.into(), value.into()));
    }

    /// A number with its numerical or standard error. An unknown error is NaN.
    pub fn estimate(&mut self, name: &str, value: f64, error: f64) {
        self.value(name, value);
        if value.is_finite() && !error.is_nan() {
            self.errors.push((name.into(), error.into()));
        }
    }

    /// A list of numbers with an error for each.
    pub fn estimates(&mut self, name: &str, values: &[f64], errors: &[f64]) {
        self.value(name, values);
        self.errors.push((name.into(), errors.into()));
    }

    /// Values that do not exist, and the sentence that says why.
    pub fn missing(&mut self, names: &[&str], why: &str) {
        for name in names {
            self.value(name, Value::Null);
        }
        self.note(why);
    }

    /// Appends a table of numbers, to which more columns may be added.
    pub fn table(&mut self, name: &str, columns: &[(&str, &[f64])]) -> &mut Table {
        let table = self.tables.push_mut(Table { name: name.into(), columns: Vec::new() });
        for (name, numbers) in columns {
            table.numbers(name, numbers);
        }
        table
    }

    /// A sentence in plain text. Repeats are dropped.
    pub fn note(&mut self, note: &str) {
        if !self.notes.iter().any(|other| other == note) {
            self.notes.push(note.into());
        }
    }

    /// A short sentence that is a note, a warning on every figure, and a sweep cell's status.
    pub fn unconverged(&mut self, why: &str) {
        self.note(why);
        self.doubts.push(why.into());
    }

    /// One of the lab's declared figures. An empty title takes the declared one.
    pub fn figure(&mut self, name: &str, figure: Figure) {
        self.figures.push((name.into(), Rc::new(figure)));
    }

    /// Offers a button that edits the link. An empty text removes a parameter.
    pub fn action(&mut self, label: &str, edits: &[(&str, &str)]) {
        let edits = edits.iter().map(|&(name, text)| (name.into(), text.into())).collect();
        self.actions.push(Action { label: label.into(), edits });
    }

    /// Tells the page which number `auto` came to, so that the slider can stand there.
    pub fn chose(&mut self, parameter: &str, value: f64) {
        self.choices.push((parameter.into(), value.into()));
    }

    pub fn find_value(&self, name: &str) -> Option<&Value> {
        named(&self.values, name)
    }

    pub fn find_error(&self, name: &str) -> Option<&Value> {
        named(&self.errors, name)
    }

    pub fn find_table(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.name == name)
    }

    pub fn find_figure(&self, name: &str) -> Option<&Rc<Figure>> {
        named(&self.figures, name)
    }

    pub fn find_motion(&self, figure: &str) -> Option<&Motion> {
        named(&self.motions, figure)
    }
}

fn named<'a, T>(entries: &'a [(String, T)], name: &str) -> Option<&'a T> {
    entries.iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
}
