//! The cases, by topic.

mod dynamics;
mod landscape;
mod page;
mod perceptron;
mod sampling;
mod scaling;
mod theory;

use crate::Case;

/// Each topic's name and cases.
pub const TOPICS: &[(&str, &[Case])] = &[
    ("page", page::CASES),
    ("theory", theory::CASES),
    ("dynamics", dynamics::CASES),
    ("landscape", landscape::CASES),
    ("perceptron", perceptron::CASES),
    ("sampling", sampling::CASES),
    ("scaling", scaling::CASES),
];
