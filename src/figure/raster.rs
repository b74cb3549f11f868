//! Values on a grid, shown as colours.

use super::Colour;

/// How a raster's values become colours.
#[derive(Clone, Debug, PartialEq)]
pub enum Palette {
    /// From dark to light as the value rises, with a colour bar.
    Sequential,
    /// Blue below this value and red above it, with a colour bar.
    Diverging(f64),
    /// Water below this value and land above it, each from pale to deep, with a colour bar.
    Shore(f64),
    /// The value is an index into these classes. Those with a name appear in the legend.
    Classes(Vec<(String, Colour)>),
}

/// Values on a grid that is regular along the panel's axes (in the logarithm, on a log axis).
#[derive(Clone, Debug, PartialEq)]
pub struct Raster {
    /// Row by row from the lowest y, each row from the lowest x. NaN is transparent.
    pub values: Vec<f32>,
    /// The length of a row.
    pub columns: usize,
    /// The centres of the first and last column, or with `edges`, their outer edges.
    pub x: [f64; 2],
    /// The same for rows.
    pub y: [f64; 2],
    /// Whether `x` and `y` are outer edges.
    pub edges: bool,
    /// How values become colours.
    pub palette: Palette,
    /// The values at the ends of the colour bar; by default the least and the greatest.
    pub range: Option<[f64; 2]>,
    /// Interpolates between cells.
    pub smooth: bool,
    /// The brightness of each cell from 0 to 1, for a lit globe; or empty.
    pub shade: Vec<f32>,
}

impl Raster {
    /// Sequential cells whose first and last centres are at the ends of `x` and `y`.
    pub fn new(values: Vec<f32>, columns: usize, x: [f64; 2], y: [f64; 2]) -> Self {
        let palette = Palette::Sequential;
        let shade = Vec::new();
        Self { values, columns, x, y, edges: false, palette, range: None, smooth: false, shade }
    }

    /// Takes `x` and `y` as the outer edges of the grid.
    pub fn edges(mut self) -> Self {
        self.edges = true;
        self
    }

    /// Colours by the side of `centre`.
    pub fn diverging(mut self, centre: f64) -> Self {
        self.palette = Palette::Diverging(centre);
        self
    }

    /// Takes values as indices into `classes`.
    pub fn classes(mut self, classes: &[(&str, Colour)]) -> Self {
        let named = classes.iter().map(|&(name, colour)| (name.into(), colour));
        self.palette = Palette::Classes(named.collect());
        self
    }

    /// Fixes the ends of the colour bar.
    pub fn range(mut self, low: f64, high: f64) -> Self {
        self.range = Some([low, high]);
        self
    }

    /// Interpolates between cells.
    pub fn smooth(mut self) -> Self {
        self.smooth = true;
        self
    }

    /// Darkens each cell by a factor from 0 to 1.
    pub fn shade(mut self, shade: Vec<f32>) -> Self {
        self.shade = shade;
        self
    }

    /// The number of whole rows.
    pub fn rows(&self) -> usize {
        self.values.len().checked_div(self.columns).unwrap_or(0)
    }

    /// The values at the ends of the colour bar; they differ.
    pub fn limits(&self) -> [f64; 2] {
        let [low, high] = self.range.unwrap_or_else(|| {
            let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
            for &value in self.values.iter().filter(|value| value.is_finite()) {
                low = if value < low { value } else { low };
                high = if value > high { value } else { high };
            }
            [low.into(), high.into()]
        });
        match high - low {
            width if !width.is_finite() => [0.0, 1.0],
            width if width > 0.0 => [low, high],
            _ => [low - 0.05 * low.abs().max(1e-3), low + 0.05 * low.abs().max(1e-3)],
        }
    }
}
