//! A report as JSON, CSV, LaTeX and snippets. Figures export themselves.

mod json;
mod tables;

pub use json::Json;
pub use tables::{csv, latex_table};
