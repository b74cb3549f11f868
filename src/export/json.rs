//! The result object.

use serde::{Serialize, Serializer};

use crate::VERSION;
use crate::lab::{Column, Kind, Report, Value};
use crate::link::{Request, number};

/// A JSON tree that keeps its keys in order, for `serde_json` and for JavaScript alike.
pub enum Json {
    Value(Value),
    Column(Column),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    /// The result of `request`, as the command line and the page both give it.
    pub fn result(request: &Request, report: &Report) -> Self {
        let entries = |entries: &[(String, Value)]| {
            Self::Object(
                entries
                    .iter()
                    .map(|(name, value)| (name.clone(), Self::Value(value.clone())))
                    .collect(),
            )
        };
        let fields = request.fields.iter().filter(|field| !field.parameter.view);
        let params = fields.filter(|field| !field.text.is_empty()).map(|field| {
            let number = number(&field.text).ok().filter(|_| field.parameter.kind == Kind::Number);
            (field.name.clone(), number.map_or_else(|| field.text.as_str().into(), Value::Number))
        });
        let tables = report.tables.iter().map(|table| {
            let columns = table
                .columns
                .iter()
                .map(|(name, column)| (name.clone(), Self::Column(column.clone())));
            (table.name.clone(), Self::Object(columns.collect()))
        });
        Self::object(vec![
            ("lab", Self::text(request.lab.name)),
            ("version", Self::text(VERSION)),
            ("link", Self::text(&request.link().query())),
            ("params", entries(&params.collect::<Vec<_>>())),
            ("values", entries(&report.values)),
            ("errors", entries(&report.errors)),
            ("tables", Self::Object(tables.collect())),
            ("notes", Self::List(report.notes.iter().map(|note| Self::text(note)).collect())),
        ])
    }

    pub fn text(text: &str) -> Self {
        Self::Value(text.into())
    }

    pub fn object(entries: Vec<(&str, Self)>) -> Self {
        Self::Object(entries.into_iter().map(|(name, entry)| (name.into(), entry)).collect())
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Value(value) => Plain(value).serialize(serializer),
            Self::Column(Column::Numbers(numbers)) => {
                serializer.collect_seq(numbers.iter().copied().map(Number))
            }
            Self::Column(Column::Values(values)) => {
                serializer.collect_seq(values.iter().map(Plain))
            }
            Self::List(items) => serializer.collect_seq(items),
            Self::Object(entries) => {
                serializer.collect_map(entries.iter().map(|(name, entry)| (name, entry)))
            }
        }
    }
}

/// A value without the name of its variant.
struct Plain<'a>(&'a Value);

impl Serialize for Plain<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Null => serializer.serialize_unit(),
            Value::Bool(truth) => serializer.serialize_bool(*truth),
            Value::Number(number) => Number(*number).serialize(serializer),
            Value::Text(text) => serializer.serialize_str(text),
            Value::List(numbers) => serializer.collect_seq(numbers.iter().copied().map(Number)),
        }
    }
}

/// Written as JavaScript would: whole numbers have no point, and −0 is 0.
struct Number(f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const LARGEST_SAFE: f64 = 9_007_199_254_740_991.0;
        match self.0 {
            x if x.is_nan() => serializer.serialize_unit(),
            x if x.is_infinite() => serializer.serialize_str(if x > 0.0 { "inf" } else { "-inf" }),
            x if x.fract() == 0.0 && x.abs() <= LARGEST_SAFE => serializer.serialize_i64(x as i64),
            x => serializer.serialize_f64(x),
        }
    }
}
