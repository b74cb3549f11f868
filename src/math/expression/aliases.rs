//! Every other spelling that the grammar accepts: Unicode, LaTeX, Python and Mathematica.

const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi \
                     omicron pi rho sigma sigma tau upsilon phi chi psi omega";

/// Replaced wherever they stand, the first match first.
const SYMBOLS: &[(&str, &str)] = &[
    ("**", "^"),
    ("*^", "e"),
    (".^", "^"),
    (".*", "*"),
    ("\\{", "("),
    ("\\}", ")"),
    ("\\(", " "),
    ("\\)", " "),
    ("\\[", " "),
    ("\\]", " "),
    ("\\,", " "),
    ("\\;", " "),
    ("\\:", " "),
    ("\\!", " "),
    ("\\ ", " "),
    ("{,}", ","),
    ("^{+}", "₊"),
    ("_{+}", "₊"),
    ("_+", "₊"),
    ("log1p(", "log(1+"),
    ("scipy.special.", ""),
    ("special.", ""),
    ("numpy.", ""),
    ("torch.", ""),
    ("math.", ""),
    ("jnp.", ""),
    ("np.", ""),
    ("sp.", ""),
];

/// Any character of the first string stands for the second.
const CHARACTERS: &[(&str, &str)] = &[
    ("−–—‐‑‒", "-"),
    ("·×⋅∗∙•", "*"),
    ("÷⁄∕", "/"),
    ("ˆ", "^"),
    ("∣", "|"),
    ("[{", "("),
    ("]}", ")"),
    ("$`~\u{2061}\u{2062}", " "),
    ("\u{200b}\u{200c}\u{200d}\u{2060}\u{feff}\u{ad}", ""),
    ("√", " sqrt "),
    ("½", "(1/2)"),
    ("⅓", "(1/3)"),
    ("⅔", "(2/3)"),
    ("¼", "(1/4)"),
    ("¾", "(3/4)"),
    ("∞", "inf"),
    ("ℯⅇ", "e"),
    ("ℎ", "h"),
    ("ϕ", " phi "),
    ("ϵ", " epsilon "),
    ("ϑ", " theta "),
    ("ϰ", " kappa "),
    ("µ", " mu "),
];

/// Replaced where they are a whole word, with or without LaTeX's backslash.
const WORDS: &[(&str, &str)] = &[
    ("cdot times ast", "*"),
    ("lvert rvert vert", "|"),
    ("left right big bigl bigr bigg biggl biggr quad displaystyle", ""),
    ("operatorname mathrm text rm", ""),
    ("dfrac tfrac", "frac"),
    ("ln", "log"),
    ("sgn", "sign"),
    ("fabs absolute", "abs"),
    ("arctan", "atan"),
    ("minimum fmin", "min"),
    ("maximum fmax", "max"),
    ("power", "pow"),
    ("heaviside heavisidetheta unitstep", "step"),
    ("ramp", "relu"),
    ("expit logistic logisticsigmoid", "sigmoid"),
    ("varphi", "phi"),
    ("varepsilon", "epsilon"),
    ("vartheta", "theta"),
    ("infty infinity", "inf"),
];

const SUPERSCRIPTS: (&str, &str) = ("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ˣᵖˢⁿᵏ", "0123456789+-()xpsnk");

/// Whether `word` may be a free letter: one Latin letter, or the name of a Greek one.
pub fn is_letter(word: &str) -> bool {
    matches!(word.as_bytes(), [b'a'..=b'z']) || GREEK.split(' ').any(|name| name == word)
}

/// The Greek letter called `name`, or else `name` itself.
pub fn symbol(name: &str) -> String {
    let greek = ('α'..='ω').zip(GREEK.split(' ')).filter(|(_, word)| *word == name).last();
    greek.map_or_else(|| name.into(), |(letter, _)| letter.into())
}

/// `text` in lower case with every alias replaced by its clean form.
pub fn clean(text: &str) -> String {
    let text: String = text.chars().map(plain_character).collect();
    let mut out = String::with_capacity(text.len());
    let mut rest = text.as_str();
    while let Some(first) = rest.chars().next() {
        let mut taken = first.len_utf8();
        if let Some((from, to)) = SYMBOLS.iter().find(|(from, _)| rest.starts_with(from)) {
            out.push_str(to);
            taken = from.len();
        } else if let Some((name, length)) = upright_word(rest) {
            push_word(&mut out, name, true);
            taken = length;
        } else if first == '\\' || first.is_ascii_lowercase() {
            let skipped = usize::from(first == '\\');
            let word = leading(&rest[skipped..], |c| c.is_ascii_lowercase());
            push_word(&mut out, word, first == '\\');
            taken = skipped + word.len();
        } else if SUPERSCRIPTS.0.contains(first) {
            let raised = leading(rest, |c| SUPERSCRIPTS.0.contains(c));
            out.push_str("^(");
            let pairs = || SUPERSCRIPTS.0.chars().zip(SUPERSCRIPTS.1.chars());
            out.extend(raised.chars().filter_map(|c| Some(pairs().find(|pair| pair.0 == c)?.1)));
            out.push(')');
            taken = raised.len();
        } else if let Some((_, name)) = ('α'..='ω').zip(GREEK.split(' ')).find(|g| g.0 == first) {
            push_word(&mut out, name, true);
        } else if let Some((_, to)) = CHARACTERS.iter().find(|(from, _)| from.contains(first)) {
            out.push_str(to);
        } else {
            out.push(first);
        }
        rest = &rest[taken..];
    }
    out.trim().into()
}

pub(super) fn leading(text: &str, belongs: fn(char) -> bool) -> &str {
    &text[..text.find(|c| !belongs(c)).unwrap_or(text.len())]
}

/// The word in `\operatorname{word}` or its like, and the length of the whole.
fn upright_word(text: &str) -> Option<(&str, usize)> {
    let openers = ["\\operatorname{", "\\mathrm{", "\\text{"];
    let opener = openers.iter().find(|opener| text.starts_with(**opener))?;
    let word = leading(&text[opener.len()..], |c| c.is_ascii_lowercase());
    let end = opener.len() + word.len();
    text[end..].starts_with('}').then_some((word, end + 1))
}

/// A Greek letter or a LaTeX command is `apart` from the letters around it.
fn push_word(out: &mut String, word: &str, apart: bool) {
    let alias = WORDS.iter().find(|(from, _)| from.split(' ').any(|from| from == word));
    let gap = if apart { " " } else { "" };
    out.extend([gap, alias.map_or(word, |alias| alias.1), gap]);
}

/// Folds case, spaces, subscript digits, and the full-width and mathematical alphabets.
fn plain_character(c: char) -> char {
    let from = |first: char, offset: u32| char::from_u32(first as u32 + offset).unwrap_or(c);
    match c as u32 {
        _ if c.is_whitespace() => ' ',
        code @ 0x391..=0x3a9 => from('α', code - 0x391),
        code @ 0x2080..=0x2089 => from('0', code - 0x2080),
        code @ 0xff01..=0xff5e => from('!', code - 0xff01).to_ascii_lowercase(),
        code @ 0x1d400..=0x1d6a3 => from('a', (code - 0x1d400) % 26),
        code @ 0x1d6fc..=0x1d714 => from('α', code - 0x1d6fc),
        0x1d719 => 'φ',
        _ => c.to_ascii_lowercase(),
    }
}
