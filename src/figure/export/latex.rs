//! Labels as LaTeX that plain pdflatex compiles, with no package.

use crate::figure::markup::{Token, tokens};

/// Each word is a character followed by what stands for it in math mode.
const MATH: &str = "α\\alpha β\\beta γ\\gamma δ\\delta ε\\varepsilon ϵ\\epsilon ζ\\zeta η\\eta \
    θ\\theta ϑ\\vartheta ι\\iota κ\\kappa λ\\lambda μ\\mu µ\\mu ν\\nu ξ\\xi οo π\\pi ρ\\rho σ\\sigma \
    ς\\varsigma τ\\tau υ\\upsilon φ\\varphi ϕ\\phi χ\\chi ψ\\psi ω\\omega Γ\\Gamma Δ\\Delta Θ\\Theta \
    Λ\\Lambda Ξ\\Xi Π\\Pi Σ\\Sigma Υ\\Upsilon Φ\\Phi Ψ\\Psi Ω\\Omega −- ±\\pm ∓\\mp ×\\times ÷\\div \
    ·\\cdot ⋅\\cdot ∗* ⋆\\star ★\\star ∞\\infty ≤\\leq ≥\\geq ≠\\neq ≈\\approx ≃\\simeq ∼\\sim ≡\\equiv \
    ∝\\propto ≪\\ll ≫\\gg →\\to ←\\leftarrow ↔\\leftrightarrow ↑\\uparrow ↓\\downarrow ⇒\\Rightarrow \
    ∈\\in ∑\\sum ∏\\prod ∫\\int √\\surd ∂\\partial ∇\\nabla ⟨\\langle ⟩\\rangle ‖\\| ⊥\\perp ℓ\\ell \
    ′{}' ″{}'' ‴{}''' °^\\circ ½\\frac12 ¼\\frac14 ¾\\frac34 𝔼\\mathrm{E} ℝ\\mathrm{R} ℙ\\mathrm{P} \
    †\\dagger ‡\\ddagger ⌊\\lfloor ⌋\\rfloor ⌈\\lceil ⌉\\rceil << >> || \\\\backslash {\\{ }\\} ~\\sim";
/// The same for text mode.
const TEXT: &str = "#\\# $\\char36{} %\\% &\\& _\\_ ^\\^{} \"\\texttt{\\char34} `{}`{} [{[} ]{]} --{} \
    –-- —--- ‘` ’' “`` ”'' …\\dots{} §\\S{} \u{a0}~ \u{2009}\\, \u{202f}\\,";
/// The same for combining accents.
const ACCENTS: &str = "\u{302}\\hat \u{303}\\tilde \u{304}\\bar \u{305}\\bar \u{307}\\dot";
/// The same for characters that are scripts by themselves.
const SCRIPTS: &str = "⁰^0 ¹^1 ²^2 ³^3 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ⁺^+ ⁻^- ⁿ^n ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 \
    ₆_6 ₇_7 ₈_8 ₉_9 ₊_+ ₋_- ᵢ_i ₖ_k ₙ_n ₛ_s";

fn look_up(table: &'static str, character: char) -> Option<&'static str> {
    table.split(' ').find_map(|entry| entry.strip_prefix(character))
}

/// A label as LaTeX for text mode. Nothing in it can act as a command, and letters that stand
/// alone are set as mathematics.
///
/// ```
/// use sphereglass::figure::latex;
///
/// assert_eq!(latex("50% at β_{d}"), r"50\% at ${\beta}$\textsubscript{${d}$}");
/// ```
pub fn latex(label: &str) -> String {
    let tokens = tokens(label);
    let character_at = |index: usize| match tokens.get(index) {
        Some(&Token::Character(character)) => character,
        _ => '\n',
    };
    let mut source = String::new();
    for (index, &token) in tokens.iter().enumerate() {
        let character = match token {
            Token::Character(character) => character,
            script => {
                source += match script {
                    Token::Subscript => "\\textsubscript{",
                    Token::Superscript => "\\textsuperscript{",
                    _ => "}",
                };
                continue;
            }
        };
        let [before, after, next] = [index.wrapping_sub(1), index + 1, index + 2].map(character_at);
        let in_word = |neighbour: char| {
            neighbour.is_ascii_alphanumeric()
                || matches!(neighbour, '\'' | '’' | '_')
                || is_accented(neighbour)
        };
        let article = matches!(character, 'a' | 'A') && after == ' ' && next.is_alphanumeric();
        let accent = look_up(ACCENTS, after);
        let alone = accent.is_some() || !(in_word(before) || in_word(after) || article);
        let letter = character.to_string();
        let symbol = look_up(MATH, character)
            .or((character.is_ascii_alphabetic() && alone).then_some(&letter));
        if let Some(symbol) = symbol {
            math(&mut source, &[accent.unwrap_or(""), "{", symbol, "}"].concat());
        } else if let Some(script) = look_up(SCRIPTS, character) {
            math(&mut source, &["{}", script].concat());
        } else if let Some(text) = look_up(TEXT, character) {
            // A lone hyphen needs no guard against becoming a dash.
            source += if character == '-' && after != '-' { "-" } else { text };
        } else if character.is_ascii() || is_accented(character) {
            source.push(character);
        } else if look_up(ACCENTS, character).is_none() {
            source += &format!("(U+{:04X})", u32::from(character));
        }
    }
    source
}

/// The Latin-1 letters that LaTeX's default font encoding can set.
fn is_accented(character: char) -> bool {
    ('À'..='ÿ').contains(&character) && !matches!(character, '×' | '÷' | 'Ð' | 'ð' | 'Þ' | 'þ')
}

/// Appends a formula, joining it to one that has just ended.
fn math(source: &mut String, formula: &str) {
    if source.ends_with('$') {
        source.pop();
    } else {
        source.push('$');
    }
    source.extend([formula, "$"]);
}
