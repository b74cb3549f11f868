//! Why an input is not computed.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A message that names the parameter, the cause and the way out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// The field at which the page shows the message; `link` for the link as a whole.
    pub parameter: String,
    /// The cause and the way out, starting in lower case, with no full stop.
    pub message: String,
}

impl Refusal {
    pub fn new(parameter: &str, message: impl Into<String>) -> Self {
        Self { parameter: parameter.into(), message: message.into() }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.parameter, self.message)
    }
}

impl std::error::Error for Refusal {}
