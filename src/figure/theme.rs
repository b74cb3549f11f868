//! Colour roles, and the themes that resolve them.

use plotters::style::RGBAColor;

/// Okabe and Ito's palette, darkened for a light page and lightened for a dark one.
const SERIES: [[u32; 8]; 2] = [
    [0x0072b2, 0xd55e00, 0x009e73, 0xb5569c, 0xdb9600, 0x45a8e0, 0x7d7d14, 0x707780],
    [0x4f9fe8, 0xf5824a, 0x35c49b, 0xe296c8, 0xf2c14e, 0xa5dcf5, 0xb4b850, 0xa0a6b0],
];
/// From cold to hot, rising in lightness and clear of the background at both ends.
const RAMP: [[u32; 5]; 2] = [
    [0x26309b, 0x7e23a8, 0xc13b82, 0xe9683f, 0xe5a100],
    [0x6c80f5, 0xb07af0, 0xee6fae, 0xff9257, 0xf7d13d],
];

/// The role of a colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Colour {
    /// One of eight colours that colour-blind readers tell apart, repeating after that: blue,
    /// vermilion, green, purple, amber, sky blue, olive, grey.
    Series(usize),
    /// A position from 0 to 1 on a ramp, for curves that have an order: temperatures, sizes, times.
    Ramp(f64),
    /// Text: black on a light page.
    Ink,
    /// Grey, for thresholds and references.
    Muted,
    /// Barely visible, like the grid.
    Faint,
    /// The background.
    Surface,
    /// Something that should not be trusted.
    Warning,
    /// White in every theme, for marks on a raster.
    White,
    /// Black in every theme, for marks on a raster.
    Black,
}

impl Colour {
    /// The place on the ramp of curve `index` out of `count`.
    pub fn ordered(index: usize, count: usize) -> Self {
        Self::Ramp(index as f64 / (count.max(2) - 1) as f64)
    }
}

/// Colours and sizes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Theme {
    /// Light marks on a dark background.
    pub dark: bool,
    /// Thick lines and large type, for a lecture hall.
    pub presenter: bool,
}

impl Theme {
    /// Dark marks on white.
    pub const LIGHT: Self = Self { dark: false, presenter: false };
    /// Light marks on near black.
    pub const DARK: Self = Self { dark: true, presenter: false };

    /// The value of a colour in this theme.
    pub fn resolve(&self, colour: Colour) -> RGBAColor {
        let shade = usize::from(self.dark);
        let hex = match colour {
            Colour::Series(index) => SERIES[shade][index % 8],
            Colour::Ramp(position) => return gradient(&RAMP[shade], position),
            Colour::Ink => [0x1c2128, 0xe6e9ee][shade],
            Colour::Muted => [0x5f6874, 0x9aa4b2][shade],
            Colour::Faint => [0xe6e9ed, 0x2a303a][shade],
            Colour::Surface => [0xffffff, 0x171b22][shade],
            Colour::Warning => [0xb03a0a, 0xffab70][shade],
            Colour::White => 0xffffff,
            Colour::Black => 0x000000,
        };
        gradient(&[hex, hex], 0.0)
    }
}

/// The colour at `position`, from 0 to 1, along evenly spaced `0xrrggbb` stops.
pub(super) fn gradient(stops: &[u32], position: f64) -> RGBAColor {
    let scaled = position.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
    let index = (scaled as usize).min(stops.len() - 2);
    let channel = |shift: u32| {
        let [from, to] = [index, index + 1].map(|stop| f64::from(stops[stop] >> shift & 0xff));
        (from + (to - from) * (scaled - index as f64) + 0.5) as u8
    };
    RGBAColor(channel(16), channel(8), channel(0), 1.0)
}
