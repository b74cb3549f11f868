//! The parameters that every lab has, which shape what is shown and never the result.

use super::Link;
use super::setting::{interval, not_among, word};
use crate::figure::{Edits, Scale, View};
use crate::lab::Refusal;
use crate::math::digits::short;

/// With the name of a value after it, the figure of that value in a sweep.
pub const SWEPT_VALUE: &str = "sweep_";

/// How much of the page is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Embed {
    /// The playground on its own.
    #[default]
    No,
    /// The whole page, inside another.
    Page,
    /// One figure, with any chosen controls.
    Figure,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Presentation {
    pub figure: Option<String>,
    /// For `figure`, or else for the first figure.
    pub view: View,
    /// Links whose curves are drawn behind the present ones.
    pub pins: Vec<Link>,
    pub embed: Embed,
    /// The controls beside an embedded figure.
    pub controls: Vec<String>,
    /// `None` follows the reader's setting.
    pub dark: Option<bool>,
}

impl Presentation {
    pub const NAMES: &[&str] = &[
        "figure", "xrange", "yrange", "xscale", "yscale", "hide", "pin", "embed", "controls",
        "theme", "tour",
    ];

    /// How many earlier results can be drawn behind the present one.
    pub const MAX_PINS: usize = 4;

    pub fn read(link: &Link) -> Result<Self, Refusal> {
        let choice = |name: &str, words: &[&'static str]| match link.get(name) {
            None => Ok(""),
            Some(text) => {
                word(text, words).ok_or_else(|| Refusal::new(name, not_among(text, words)))
            }
        };
        let range = |name: &str| match link.get(name).map(interval) {
            None => Ok(None),
            Some(Ok((low, high))) if (high - low).is_finite() => Ok(Some([low, high])),
            Some(Ok(_)) => Err(Refusal::new(name, "its ends must be finite, as in -2..-1")),
            Some(Err(message)) => Err(Refusal::new(name, message)),
        };
        let scale = |name: &str| {
            choice(name, &["linear", "log"]).map(|word| match word {
                "linear" => Some(Scale::Linear),
                "log" => Some(Scale::Log),
                _ => None,
            })
        };
        let items = |name: &str, separator: char| {
            let items = link.get(name).unwrap_or_default().split(separator).map(str::trim);
            items.filter(|item| !item.is_empty()).map(String::from).collect::<Vec<_>>()
        };
        let view = View {
            xrange: range("xrange")?,
            yrange: range("yrange")?,
            xscale: scale("xscale")?,
            yscale: scale("yscale")?,
            hide: items("hide", ';'),
        };
        let pins = items("pin", '|');
        if pins.len() > Self::MAX_PINS {
            return Err(Refusal::new("pin", format!("at most {} fit; unpin one", Self::MAX_PINS)));
        }
        let controls = items("controls", ';').iter().map(|name| super::clean_name(name)).collect();
        let embed = match choice("embed", &["page", "figure"])? {
            "page" => Embed::Page,
            "figure" => Embed::Figure,
            _ => Embed::No,
        };
        let theme = choice("theme", &["auto", "light", "dark"])?;
        Ok(Self {
            figure: link.get("figure").map(str::to_ascii_lowercase),
            view,
            pins: pins.iter().map(|pin| Link::parse(pin)).collect::<Result<_, _>>()?,
            embed,
            controls,
            dark: matches!(theme, "light" | "dark").then_some(theme == "dark"),
        })
    }
}

/// The edits that write `view` into a link.
pub fn view_edits(view: &View) -> Edits {
    let range = |range: Option<[f64; 2]>| {
        range.map_or_else(String::new, |[low, high]| {
            // Enough digits to place each end within a thousandth of the window.
            let narrowness = libm::log10(low.abs().max(high.abs()) / (high - low));
            let digits = 4 + narrowness.clamp(0.0, 13.0).ceil() as usize;
            format!("{}..{}", short(low, digits), short(high, digits))
        })
    };
    let scale = |scale: Option<Scale>| match scale {
        None => String::new(),
        Some(Scale::Linear) => "linear".into(),
        Some(Scale::Log) => "log".into(),
    };
    vec![
        ("xrange".into(), range(view.xrange)),
        ("yrange".into(), range(view.yrange)),
        ("xscale".into(), scale(view.xscale)),
        ("yscale".into(), scale(view.yscale)),
        ("hide".into(), view.hide.join(";")),
    ]
}
