//! The grammar, by recursive descent.
//!
//! ```text
//! sum     = product {("+" | "-") product}
//! product = signed {("*" | "/") signed | power}
//! signed  = ("+" | "-") signed | power
//! power   = atom ["₊"] ["^" signed]
//! atom    = number | name | "(" sum ")" | "|" sum "|" | frac atom atom | call
//! call    = function ["^" atom] ("(" sum {"," sum} ")" | signed {power})
//! ```

use super::operation::{Binary, Function, Unary};
use super::tokens::Token;
use super::{MAX_DEPTH, Step};

type Parsed = Result<(), String>;

pub(super) fn parse(tokens: &[Token]) -> Result<Vec<Step>, String> {
    if tokens.is_empty() {
        return Err("it is empty; type a formula or a number".into());
    }
    let mut parser = Parser { rest: tokens, steps: Vec::new(), depth: 0, in_bars: false };
    parser.sum()?;
    match parser.rest.first() {
        None => Ok(parser.steps),
        Some(Token::Symbol(')')) => Err("a bracket closes that never opened; remove it".into()),
        Some(token) => Err(misplaced(token)),
    }
}

struct Parser<'a> {
    rest: &'a [Token],
    steps: Vec<Step>,
    depth: usize,
    /// Whether the next `|` after an operand closes an absolute value.
    in_bars: bool,
}

impl Parser<'_> {
    fn eat(&mut self, symbol: char) -> bool {
        let found = self.rest.first() == Some(&Token::Symbol(symbol));
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    /// Parses a right operand with `rule`, and applies `operator`.
    fn operand(&mut self, rule: fn(&mut Self) -> Parsed, operator: Binary) -> Parsed {
        rule(self)?;
        self.steps.push(Step::Binary(operator));
        Ok(())
    }

    fn sum(&mut self) -> Parsed {
        self.product()?;
        loop {
            if self.eat('+') {
                self.operand(Self::product, Binary::Add)?;
            } else if self.eat('-') {
                self.operand(Self::product, Binary::Subtract)?;
            } else {
                return Ok(());
            }
        }
    }

    fn product(&mut self) -> Parsed {
        self.signed()?;
        loop {
            if self.eat('/') {
                self.operand(Self::signed, Binary::Divide)?;
            } else if self.eat('*') || self.at_implicit_factor() {
                self.operand(Self::signed, Binary::Multiply)?;
            } else {
                return Ok(());
            }
        }
    }

    /// A number is no implicit factor: in `x^4 0.1x^6` a sign was lost.
    fn at_implicit_factor(&self) -> bool {
        match self.rest.first() {
            None | Some(Token::Number(_)) => false,
            Some(Token::Symbol(symbol)) => *symbol == '(' || (*symbol == '|' && !self.in_bars),
            Some(_) => true,
        }
    }

    fn nested(&mut self, rule: fn(&mut Self) -> Parsed) -> Parsed {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("it nests more than {MAX_DEPTH} deep; remove some brackets"));
        }
        rule(self)?;
        self.depth -= 1;
        Ok(())
    }

    fn signed(&mut self) -> Parsed {
        let mut negative = false;
        loop {
            if self.eat('-') {
                negative = !negative;
            } else if !self.eat('+') {
                break;
            }
        }
        self.power()?;
        self.steps.extend(negative.then_some(Step::Unary(Unary::Negate)));
        Ok(())
    }

    fn power(&mut self) -> Parsed {
        self.atom()?;
        if self.eat('₊') {
            self.steps.push(Step::Unary(Unary::Relu));
        }
        if self.eat('^') {
            self.operand(|parser| parser.nested(Self::signed), Binary::Power)?;
        }
        Ok(())
    }

    fn atom(&mut self) -> Parsed {
        let Some((token, rest)) = self.rest.split_first() else {
            return Err("it ends too early; finish or remove the last operation".into());
        };
        self.rest = rest;
        match token {
            Token::Number(value) | Token::Constant(value) => self.steps.push(Step::Number(*value)),
            Token::Name(name) => self.steps.push(Step::Name(name.clone())),
            Token::Symbol('(') => {
                self.enclosed(false)?;
                self.close(')')?;
            }
            Token::Symbol('|') => {
                self.enclosed(true)?;
                self.close('|')?;
                self.steps.push(Step::Unary(Unary::Abs));
            }
            Token::Fraction => {
                self.nested(Self::atom)?;
                self.operand(|parser| parser.nested(Self::atom), Binary::Divide)?;
            }
            Token::Function(name, function) => self.call(name, *function)?,
            Token::Symbol(_) => return Err(misplaced(token)),
        }
        Ok(())
    }

    fn enclosed(&mut self, in_bars: bool) -> Parsed {
        let outer = std::mem::replace(&mut self.in_bars, in_bars);
        self.nested(Self::sum)?;
        self.in_bars = outer;
        Ok(())
    }

    fn close(&mut self, symbol: char) -> Parsed {
        match self.rest.first() {
            _ if self.eat(symbol) => Ok(()),
            None => Err(format!("a bracket is still open; close it with {symbol}")),
            Some(token) => Err(misplaced(token)),
        }
    }

    fn call(&mut self, name: &str, function: Function) -> Parsed {
        let mut exponent = Vec::new();
        if self.eat('^') {
            let start = self.steps.len();
            let read = self.nested(Self::atom);
            exponent = self.steps.split_off(start);
            // A negative power may mean the inverse function.
            if read.is_err() || !matches!(exponent[..], [Step::Number(_) | Step::Name(_)]) {
                return Err(format!("this power of {name} is ambiguous; write {name}(x)^2"));
            }
            exponent.push(Step::Binary(Binary::Power));
        }
        let arguments = if self.eat('(') { self.arguments()? } else { self.bare_argument(name)? };
        match function {
            Function::Unary(function) if arguments == 1 => self.steps.push(Step::Unary(function)),
            Function::Unary(_) => {
                return Err(format!("{name} takes one argument; inside it write decimals as 0.5"));
            }
            Function::Binary(operator) if arguments == 2 => self.steps.push(Step::Binary(operator)),
            // A third argument may be the end of a number with a decimal comma.
            Function::Binary(_) => {
                return Err(format!(
                    "{name} takes two arguments, as in {name}(x, 0.5); nest it for more"
                ));
            }
        }
        self.steps.append(&mut exponent);
        Ok(())
    }

    fn arguments(&mut self) -> Result<usize, String> {
        let mut count = 0;
        while count == 0 || self.eat(',') {
            self.enclosed(false)?;
            count += 1;
        }
        self.close(')')?;
        Ok(count)
    }

    /// The argument in `sin 2x`, which ends at the next operator or function.
    fn bare_argument(&mut self, name: &str) -> Result<usize, String> {
        let starts_with_number = matches!(self.rest.first(), Some(Token::Number(_)));
        self.nested(Self::signed)?;
        let mut ambiguous = false;
        while self.at_implicit_factor() && !matches!(self.rest[0], Token::Function(..)) {
            // √2x and sin x (1 − x) are read both ways.
            ambiguous |= name == "sqrt" || self.rest[0] == Token::Symbol('(');
            self.operand(|parser| parser.nested(Self::power), Binary::Multiply)?;
        }
        let continues = match self.rest {
            [Token::Symbol('*' | '/'), Token::Function(..), ..] => false,
            [Token::Symbol('*' | '/'), ..] => !(name == "sqrt" && starts_with_number),
            _ => false,
        };
        if ambiguous || continues {
            return Err(format!(
                "it is unclear where {name} ends; use brackets, as in {name}(x/2)"
            ));
        }
        Ok(1)
    }
}

fn misplaced(token: &Token) -> String {
    match token {
        Token::Symbol(',') => "a comma is out of place; write decimals as 0.5, lists as 1;2".into(),
        Token::Symbol(symbol) => format!("a number or letter is missing next to “{symbol}”"),
        Token::Number(value) => format!("an operator is missing before {value}; add +, * or ^"),
        _ => "an operator is missing; add +, * or ^".into(),
    }
}
