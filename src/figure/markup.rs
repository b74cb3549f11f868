//! Sub- and superscripts in labels: `t_{w}`, `Ξ^{EK}`.

/// Invisible, and dropped when a label is read.
const WORD_JOINER: char = '\u{2060}';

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
