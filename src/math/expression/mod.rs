//! Typed formulas: one grammar, behind one table of aliases.
//!
//! ```
//! use sphereglass::math::expression::Expression;
//!
//! let phi = Expression::parse("−max(0, k − x)²")?.bind("k", 0.5);
//! assert_eq!(phi.eval(-1.0), -2.25);
//! # Ok::<(), String>(())
//! ```

pub mod aliases;
mod expand;
mod operation;
mod parser;
mod tokens;

use serde::{Deserialize, Serialize};

use operation::{Binary, Unary};

/// How deep brackets, signs and powers may nest.
pub const MAX_DEPTH: usize = 200;

/// A formula in postfix order, so that a sum of thousands of terms needs no recursion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expression {
    steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Step {
    Number(f64),
    /// A letter, a Greek letter's name, or `x1`, `x2`…, in lower case.
    Name(String),
    Unary(Unary),
    Binary(Binary),
}

impl Expression {
    /// Reads `text`, or says what is wrong with it and how to write it.
    pub fn parse(text: &str) -> Result<Self, String> {
        Ok(Self { steps: parser::parse(&tokens::tokenise(text)?)? })
    }

    /// The letters and variables in use, in order of first appearance.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for step in &self.steps {
            if let Step::Name(name) = step
                && !names.contains(&name.as_str())
            {
                names.push(name.as_str());
            }
        }
        names
    }

    /// Whether `name` stands in an exponent.
    pub fn has_in_exponent(&self, name: &str) -> bool {
        let is_name = |step: &Step| matches!(step, Step::Name(other) if other == name);
        self.operands().any(|(step, _, right)| {
            *step == Step::Binary(Binary::Power) && right.iter().any(is_name)
        })
    }

    /// The formula with `value` in place of `name`.
    #[must_use]
    pub fn bind(mut self, name: &str, value: f64) -> Self {
        for step in &mut self.steps {
            if matches!(step, Step::Name(other) if other == name) {
                *step = Step::Number(value);
            }
        }
        self
    }

    /// The value with `x` for every name that is not bound; NaN where it is undefined.
    pub fn eval(&self, x: f64) -> f64 {
        const SHORT: usize = 32;
        // A stack holds at most one number per operand, and half the steps or more are operations.
        if self.steps.len() < 2 * SHORT {
            run(&self.steps, x, &mut [0.0; SHORT])
        } else {
            run(&self.steps, x, &mut vec![0.0; self.steps.len().min(8 * MAX_DEPTH)])
        }
    }

    /// Formulas whose zeros include every kink, jump, pole and edge of the domain of this one.
    pub fn switches(&self) -> Vec<Self> {
        let mut found: Vec<Self> = Vec::new();
        for (step, left, right) in self.operands() {
            let steps = match step {
                Step::Unary(Unary::Tan) => [right, &[Step::Unary(Unary::Cos)]].concat(),
                Step::Unary(function) if function.breaks_at_zero() => right.to_vec(),
                Step::Binary(Binary::Divide) => right.to_vec(),
                Step::Binary(Binary::Min | Binary::Max) => {
                    [left, right, &[Step::Binary(Binary::Subtract)]].concat()
                }
                Step::Binary(Binary::Power) => match right {
                    [Step::Number(exponent)] if exponent.fract() == 0.0 && *exponent >= 0.0 => {
                        continue;
                    }
                    _ => left.to_vec(),
                },
                _ => continue,
            };
            let switch = Self { steps };
            if !switch.names().is_empty() && !found.contains(&switch) {
                found.push(switch);
            }
        }
        found
    }

    /// Each operation with the steps of its left and right operand. A function's left is empty.
    fn operands(&self) -> impl Iterator<Item = (&Step, &[Step], &[Step])> {
        let mut starts: Vec<usize> = Vec::new();
        self.steps.iter().enumerate().filter_map(move |(i, step)| {
            let right = match step {
                Step::Number(_) | Step::Name(_) => {
                    starts.push(i);
                    return None;
                }
                Step::Unary(_) => *starts.last()?,
                Step::Binary(_) => starts.pop()?,
            };
            Some((step, &self.steps[*starts.last()?..right], &self.steps[right..i]))
        })
    }
}

fn run(steps: &[Step], x: f64, stack: &mut [f64]) -> f64 {
    // The top of the stack stays in a register.
    let (mut top, mut height) = (0.0, 0);
    for step in steps {
        match *step {
            Step::Number(_) | Step::Name(_) => {
                stack[height] = top;
                height += 1;
                top = if let Step::Number(value) = *step { value } else { x };
            }
            Step::Unary(function) => top = function.apply(top),
            Step::Binary(operator) => {
                height -= 1;
                top = operator.apply(stack[height], top);
            }
        }
    }
    top
}
