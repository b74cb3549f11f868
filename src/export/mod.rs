//! A report as JSON, CSV, LaTeX and snippets. Figures export themselves.

mod json;
mod snippets;
mod tables;

pub use json::Json;
pub use snippets::Snippets;
pub use tables::{csv, latex_table};
