//! The width of text where there is no font to ask.

/// The advances of Helvetica and Arial from space to tilde, in hundredths of the font size.
const ASCII: [u8; 95] = [
    28, 28, 36, 56, 56, 89, 67, 19, 33, 33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
    56, 56, 28, 28, 58, 58, 58, 56, 102, 67, 67, 72, 72, 67, 61, 78, 72, 28, 50, 67, 56, 83, 72,
    78, 67, 78, 72, 67, 61, 72, 67, 94, 67, 67, 61, 28, 28, 28, 47, 56, 33, 56, 56, 50, 56, 56, 28,
    56, 56, 22, 22, 50, 22, 83, 56, 56, 56, 56, 33, 50, 28, 56, 50, 72, 50, 50, 50, 33, 26, 33, 58,
];

/// Where neither is installed, the reader usually gets DejaVu Sans, which is this much wider.
const FALLBACK: f64 = 1.13;

/// The room for a text, in units of its font size.
pub(super) fn width(text: &str) -> f64 {
    let advance = |character: char| match character {
        ' '..='~' => ASCII[character as usize - 32],
        '\u{300}'..='\u{36f}' => 0,
        '−' | '×' | '±' | '–' | '≤' | '≥' | '≈' => 58,
        '′' | '″' | '·' | '²' | '³' | '⁰'..='ₜ' => 40,
        'α'..='ω' => 62,
        ..'\u{2000}' => 78,
        _ => 100,
    };
    FALLBACK * text.chars().map(|character| f64::from(advance(character))).sum::<f64>() / 100.0
}
