//! Sub- and superscripts in labels: `t_{w}`, `Ξ^{EK}`.

/// Invisible, and dropped when a label is read.
const WORD_JOINER: char = '\u{2060}';
/// The size of a script relative to its base.
const SCRIPT_SIZE: f64 = 0.76;

/// Protects text that a user typed, so that a label shows it as typed.
pub fn literal(text: &str) -> String {
    let mut protected = String::new();
    for character in text.chars() {
        if matches!(character, '{' | '}') {
            protected.push(WORD_JOINER);
        }
        protected.push(character);
    }
    protected
}

/// A label without its markup, for places that cannot show scripts: `t_w`, `10^−3`, `e^(−β E)`.
pub fn plain(label: &str) -> String {
    let mut text = String::new();
    let mut starts = Vec::new();
    for token in tokens(label) {
        match token {
            Token::Character(character) => text.push(character),
            Token::Subscript | Token::Superscript => {
                text.push(if token == Token::Subscript { '_' } else { '^' });
                starts.push(text.len());
            }
            Token::End => {
                let start = starts.pop().unwrap_or(0);
                if text[start..]
                    .chars()
                    .skip(1)
                    .any(|c| matches!(c, ' ' | '+' | '−' | '/' | '_' | '^'))
                {
                    text.insert(start, '(');
                    text.push(')');
                }
            }
        }
    }
    text
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Character(char),
    Subscript,
    Superscript,
    End,
}

/// Reads a label. Every script that is opened is ended, and control characters become spaces.
pub(super) fn tokens(label: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut depth = 0;
    let mut characters = label.chars().peekable();
    let mut previous = ' ';
    while let Some(character) = characters.next() {
        match character {
            WORD_JOINER => {}
            '_' | '^' if depth < 3 && characters.next_if_eq(&'{').is_some() => {
                depth += 1;
                tokens.push(if character == '_' { Token::Subscript } else { Token::Superscript });
            }
            '}' if depth > 0 && previous != WORD_JOINER => {
                depth -= 1;
                tokens.push(Token::End);
            }
            ..' ' | '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => {
                tokens.push(Token::Character(' '));
            }
            _ => tokens.push(Token::Character(character)),
        }
        previous = character;
    }
    tokens.resize(tokens.len() + depth, Token::End);
    tokens
}

/// A stretch of a label on one baseline.
pub struct Run {
    /// Its characters.
    pub text: String,
    /// Its font size, as a share of the label's.
    pub size: f64,
    /// The height of its baseline above the label's, as a share of the label's font size.
    pub rise: f64,
}

/// Splits a label where its baseline changes.
pub fn runs(label: &str) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    let mut outer = Vec::new();
    let (mut size, mut rise) = (1.0, 0.0);
    for token in tokens(label) {
        match token {
            Token::Character(character) => match runs.last_mut() {
                Some(run) if (run.size, run.rise) == (size, rise) => run.text.push(character),
                _ => runs.push(Run { text: character.into(), size, rise }),
            },
            Token::End => (size, rise) = outer.pop().unwrap_or((1.0, 0.0)),
            script => {
                outer.push((size, rise));
                rise += size * if script == Token::Subscript { -0.22 } else { 0.38 };
                size *= SCRIPT_SIZE;
            }
        }
    }
    runs
}

/// Breaks a label into at most `limit` lines that `fit`, at spaces where it can and never inside
/// a script. An ellipsis stands for what is left over.
pub(super) fn wrap(label: &str, limit: usize, fit: &dyn Fn(&str) -> bool) -> Vec<String> {
    /// No line is longer, which bounds the work on a huge label.
    const LONGEST_LINE: usize = 400;
    let mut lines = Vec::new();
    let mut rest = label;
    while !rest.is_empty() && lines.len() < limit {
        if rest.len() <= LONGEST_LINE && fit(rest) {
            lines.push(rest.into());
            break;
        }
        let ending = if lines.len() + 1 == limit { "…" } else { "" };
        let line = |end: usize| [&rest[..end], ending].concat();
        let breaks = breaks(rest, LONGEST_LINE);
        let fitting = breaks.partition_point(|&end| fit(&line(end))).max(1);
        let candidates = &breaks[..fitting];
        let at_space = candidates.iter().rfind(|&&end| rest[end..].starts_with(' '));
        let end = *at_space.filter(|_| ending.is_empty()).unwrap_or(&candidates[fitting - 1]);
        lines.push(line(end));
        rest = rest[end..].trim_start_matches(' ');
    }
    lines
}

/// The byte offsets up to about `longest` at which a line may end; there is at least one.
fn breaks(label: &str, longest: usize) -> Vec<usize> {
    let mut breaks = Vec::new();
    let (mut depth, mut previous) = (0, ' ');
    for (offset, character) in label.char_indices() {
        if offset > longest {
            breaks.push(offset);
            return breaks;
        }
        let opens = |text: &str| text.starts_with("_{") || text.starts_with("^{");
        if opens(&label[offset..]) {
            depth += 1;
        } else if offset > 0 && depth == 0 {
            breaks.push(offset);
        } else if character == '}' && depth > 0 && previous != WORD_JOINER {
            depth -= 1;
        }
        previous = character;
    }
    breaks.push(label.len());
    breaks
}
