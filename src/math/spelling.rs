//! Help for messages about what someone typed.

/// The candidate closest to `word`, unless all are too far off to be what was meant.
pub fn nearest<'a>(word: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let scored = candidates.map(|candidate| (strsim::osa_distance(word, candidate), candidate));
    let (distance, best) = scored.min_by_key(|(distance, _)| *distance)?;
    (2 * distance <= word.len().max(best.len())).then_some(best)
}

/// `text` in quotation marks, shortened and without control characters.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let shown = text.chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c });
    let more = if text.chars().nth(LONGEST).is_some() { "…" } else { "" };
    format!("“{}{more}”", shown.collect::<String>())
}
