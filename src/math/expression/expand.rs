//! Expands a formula into a polynomial.

use super::operation::{Binary, Unary};
use super::{Expression, Step};
use crate::math::polynomial::{MAX_DEGREE, Monomial, Polynomial};

/// How many factors all the products of one expansion may write; a term counts for 40 more.
const MAX_WORK: usize = 20_000_000;

type Terms = Vec<Monomial>;

impl Expression {
    /// The expanded polynomial. `index` gives the variable, from 0, that each name stands for.
    pub fn polynomial(&self, index: &dyn Fn(&str) -> u32) -> Result<Polynomial, String> {
        let mut expansion = Expansion { work: 0 };
        // Sums are only concatenated here, so that a long one takes linear time.
        let mut stack: Vec<Terms> = Vec::new();
        for step in &self.steps {
            let mut pop = || stack.pop().unwrap_or_default();
            let terms = match step {
                Step::Number(value) => constant(*value),
                Step::Name(name) => vec![Monomial { indices: vec![index(name)], coefficient: 1.0 }],
                Step::Unary(Unary::Negate) => negated(pop()),
                Step::Unary(function) => constant(function.apply(as_constant(pop())?)),
                Step::Binary(operator) => {
                    let right = pop();
                    expansion.combine(pop(), *operator, right)?
                }
            };
            stack.push(terms);
        }
        let polynomial = Polynomial::new(stack.pop().unwrap_or_default());
        if polynomial.terms().iter().any(|term| !term.coefficient.is_finite()) {
            return Err("a coefficient is infinite or undefined; look for a division by 0".into());
        }
        Ok(polynomial)
    }
}

struct Expansion {
    work: usize,
}

impl Expansion {
    fn combine(
        &mut self,
        mut left: Terms,
        operator: Binary,
        right: Terms,
    ) -> Result<Terms, String> {
        match operator {
            Binary::Add => left.extend(right),
            Binary::Subtract => left.extend(negated(right)),
            Binary::Multiply => {
                left = self.times(&Polynomial::new(left), &Polynomial::new(right))?.into_terms();
            }
            Binary::Divide => {
                let divisor = as_constant(right)?;
                self.charge(left.len())?;
                left.iter_mut().for_each(|term| term.coefficient /= divisor);
            }
            Binary::Power if left.iter().any(|term| !term.indices.is_empty()) => {
                left = self.power(&Polynomial::new(left), as_constant(right)?)?.into_terms();
            }
            _ => left = constant(operator.apply(as_constant(left)?, as_constant(right)?)),
        }
        Ok(left)
    }

    fn power(&mut self, base: &Polynomial, exponent: f64) -> Result<Polynomial, String> {
        if exponent < 0.0 || exponent.fract() != 0.0 {
            return Err(format!(
                "the power {exponent} makes it no polynomial; use whole powers, as in x^4"
            ));
        }
        if exponent * base.degree().max(1) as f64 > MAX_DEGREE as f64 {
            return Err(degree_too_high());
        }
        (0..exponent as usize)
            .try_fold(Polynomial::new(constant(1.0)), |product, _| self.times(&product, base))
    }

    fn times(&mut self, left: &Polynomial, right: &Polynomial) -> Result<Polynomial, String> {
        let degree = left.degree() + right.degree();
        if degree > MAX_DEGREE {
            return Err(degree_too_high());
        }
        let products = left.terms().len().saturating_mul(right.terms().len());
        self.charge(products.saturating_mul(degree + 40))?;
        Ok(left.times(right))
    }

    fn charge(&mut self, work: usize) -> Result<(), String> {
        self.work = self.work.saturating_add(work);
        if self.work > MAX_WORK {
            return Err("expanding it takes over 20 million factors; lower its powers".into());
        }
        Ok(())
    }
}

fn degree_too_high() -> String {
    format!("its degree is above the limit of {MAX_DEGREE}; lower its powers")
}

fn constant(coefficient: f64) -> Terms {
    vec![Monomial { indices: Vec::new(), coefficient }]
}

fn negated(mut terms: Terms) -> Terms {
    terms.iter_mut().for_each(|term| term.coefficient = -term.coefficient);
    terms
}

fn as_constant(terms: Terms) -> Result<f64, String> {
    let polynomial = Polynomial::new(terms);
    if polynomial.degree() > 0 {
        return Err("it must be a polynomial: a sum of whole powers times numbers".into());
    }
    Ok(polynomial.eval(&[]))
}
