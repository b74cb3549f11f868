//! Colour roles, and the themes that resolve them.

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
}
