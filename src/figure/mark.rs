//! The closed set of things that a panel can show.

use super::{Colour, Raster};

/// The pattern of a stroke.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dash {
    /// Unbroken.
    Solid,
    /// Dashes.
    Dashed,
    /// Dots.
    Dotted,
}

/// The symbol of a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symbol {
    /// ●
    #[default]
    Circle,
    /// ■
    Square,
    /// ◆
    Diamond,
    /// ▲
    Up,
    /// ▼
    Down,
    /// ✕
    Cross,
    /// ★
    Star,
}

/// Where a text lies relative to its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// Centred on it.
    Centre,
    /// To its left.
    Left,
    /// To its right.
    Right,
    /// Above it.
    Above,
    /// Below it.
    Below,
}

/// Symbols, with optional sizes and error bars.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Points {
    /// Horizontal positions.
    pub x: Vec<f64>,
    /// Vertical positions.
    pub y: Vec<f64>,
    /// The lower ends of the error bars, or empty.
    pub low: Vec<f64>,
    /// The upper ends of the error bars, or empty.
    pub high: Vec<f64>,
    /// A factor on each symbol's diameter, or empty.
    pub sizes: Vec<f64>,
    /// The symbol.
    pub symbol: Symbol,
    /// Outlines only.
    pub open: bool,
}

/// The geometry of a mark, in data coordinates. Columns are read as far as the shortest goes.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Shape {
    /// A curve through (x, y), broken wherever a coordinate is not finite.
    Line { x: Vec<f64>, y: Vec<f64> },
    /// The area between `low` and `high`. NaN breaks it; an infinity reaches the panel's edge.
    Band { x: Vec<f64>, low: Vec<f64>, high: Vec<f64>, hatched: bool },
    /// Symbols.
    Points(Points),
    /// Bars from 0 to `height`, each between `left` and `right`.
    Bars { left: Vec<f64>, right: Vec<f64>, height: Vec<f64> },
    /// Separate strokes, each `[x0, y0, x1, y1]`.
    Segments(Vec<[f64; 4]>),
    /// A line across the panel at x = `at` if `vertical`, else at y = `at`, with `text` by it.
    Rule { vertical: bool, at: f64, text: String },
    /// Coloured cells. The mark's label names the colour bar; with no label there is none.
    Raster(Raster),
    /// A label at a position.
    Text { x: f64, y: f64, text: String, anchor: Anchor },
}

/// A shape with its style.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// What is drawn.
    pub shape: Shape,
    /// Its entry in the legend, unless empty. Marks with one label share an entry and hide together.
    pub label: String,
    /// Its colour.
    pub colour: Colour,
    /// The pattern of its strokes.
    pub dash: Dash,
    /// A factor on the theme's stroke width, or for points, on its symbol size.
    pub weight: f64,
    /// From 0 to 1.
    pub opacity: f64,
    /// Whether axes that follow the data make room for it.
    pub fit: bool,
}

impl Mark {
    fn new(shape: Shape) -> Self {
        let (colour, dash) = (Colour::Series(0), Dash::Solid);
        Self { shape, label: String::new(), colour, dash, weight: 1.0, opacity: 1.0, fit: true }
    }

    /// A curve through the points. NaN breaks it.
    pub fn line(x: &[f64], y: &[f64]) -> Self {
        Self::new(Shape::Line { x: x.to_vec(), y: y.to_vec() })
    }

    /// The graph of `function` at `count` evenly spaced points, ends included.
    pub fn curve(from: f64, to: f64, count: usize, function: &dyn Fn(f64) -> f64) -> Self {
        let step = (to - from) / (count.max(2) - 1) as f64;
        let x: Vec<f64> = (0..count).map(|index| from + step * index as f64).collect();
        let y = x.iter().map(|&x| function(x)).collect();
        Self::new(Shape::Line { x, y })
    }

    /// A staircase that is `y[i]` from `x[i]` to `x[i + 1]`. `x` may have one more entry than `y`.
    pub fn steps(x: &[f64], y: &[f64]) -> Self {
        let (mut corners_x, mut corners_y) = (Vec::new(), Vec::new());
        for (index, (&start, &level)) in x.iter().zip(y).enumerate() {
            corners_x.extend([start, *x.get(index + 1).unwrap_or(&start)]);
            corners_y.extend([level, level]);
        }
        Self::new(Shape::Line { x: corners_x, y: corners_y })
    }

    /// A translucent area between two curves.
    pub fn band(x: &[f64], low: &[f64], high: &[f64]) -> Self {
        let (x, low, high) = (x.to_vec(), low.to_vec(), high.to_vec());
        Self::new(Shape::Band { x, low, high, hatched: false }).opacity(0.2)
    }

    /// Shades the panel's whole height between two values of x, which may be infinite.
    pub fn x_span(from: f64, to: f64) -> Self {
        let band = Self::band(&[from, to], &[f64::NEG_INFINITY; 2], &[f64::INFINITY; 2]);
        band.backdrop()
    }

    /// Shades the panel's whole width between two values of y, which may be infinite.
    pub fn y_span(from: f64, to: f64) -> Self {
        let band = Self::band(&[f64::NEG_INFINITY, f64::INFINITY], &[from; 2], &[to; 2]);
        band.backdrop()
    }

    fn backdrop(self) -> Self {
        self.colour(Colour::Muted).opacity(0.14).fit(false)
    }

    /// A symbol at each point.
    pub fn points(x: &[f64], y: &[f64]) -> Self {
        Self::new(Shape::Points(Points { x: x.to_vec(), y: y.to_vec(), ..Points::default() }))
    }

    /// One symbol.
    pub fn point(x: f64, y: f64) -> Self {
        Self::points(&[x], &[y])
    }

    /// Bars of one width, centred on `x`.
    pub fn bars(x: &[f64], height: &[f64], width: f64) -> Self {
        let shifted = |shift: f64| x.iter().map(|x| x + shift).collect();
        let (left, right) = (shifted(-width / 2.0), shifted(width / 2.0));
        Self::new(Shape::Bars { left, right, height: height.to_vec() }).opacity(0.7)
    }

    /// Bars between neighbouring `edges`, of which there is one more than heights.
    pub fn histogram(edges: &[f64], height: &[f64]) -> Self {
        let (left, right) = (edges.to_vec(), edges.get(1..).unwrap_or_default().to_vec());
        Self::new(Shape::Bars { left, right, height: height.to_vec() }).opacity(0.55)
    }

    /// Separate strokes, each `[x0, y0, x1, y1]`: contours, trees, graphs.
    pub fn segments(segments: Vec<[f64; 4]>) -> Self {
        Self::new(Shape::Segments(segments))
    }

    /// A threshold at `x`, named above the panel. It stretches the range only with `.fit(true)`.
    pub fn vertical(x: f64, text: &str) -> Self {
        Self::rule(true, x, text)
    }

    /// A threshold at `y`, named beside the panel. It stretches the range only with `.fit(true)`.
    pub fn horizontal(y: f64, text: &str) -> Self {
        Self::rule(false, y, text)
    }

    fn rule(vertical: bool, at: f64, text: &str) -> Self {
        let rule = Self::new(Shape::Rule { vertical, at, text: text.into() });
        rule.colour(Colour::Muted).dashed().weight(0.55).fit(false)
    }

    /// Coloured cells. Give it a label to get a colour bar.
    pub fn raster(raster: Raster) -> Self {
        Self::new(Shape::Raster(raster))
    }

    /// A label at (x, y).
    pub fn text(x: f64, y: f64, text: &str, anchor: Anchor) -> Self {
        Self::new(Shape::Text { x, y, text: text.into(), anchor }).colour(Colour::Ink)
    }

    /// Names it in the legend.
    pub fn label(mut self, label: &str) -> Self {
        self.label = label.into();
        self
    }

    /// Sets the colour.
    pub fn colour(mut self, colour: Colour) -> Self {
        self.colour = colour;
        self
    }

    /// Takes the colour of the series with this index.
    pub fn series(self, index: usize) -> Self {
        self.colour(Colour::Series(index))
    }

    /// Draws unbroken strokes.
    pub fn solid(mut self) -> Self {
        self.dash = Dash::Solid;
        self
    }

    /// Draws dashes.
    pub fn dashed(mut self) -> Self {
        self.dash = Dash::Dashed;
        self
    }

    /// Draws dots.
    pub fn dotted(mut self) -> Self {
        self.dash = Dash::Dotted;
        self
    }

    /// Scales strokes or symbols: 0.5 is thin, 1.5 is bold.
    pub fn weight(mut self, weight: f64) -> Self {
        self.weight = weight;
        self
    }

    /// Sets the opacity.
    pub fn opacity(mut self, opacity: f64) -> Self {
        self.opacity = opacity;
        self
    }

    /// Says whether axes that follow the data make room for it.
    pub fn fit(mut self, fit: bool) -> Self {
        self.fit = fit;
        self
    }

    /// Hatches a band or span.
    pub fn hatched(mut self) -> Self {
        if let Shape::Band { hatched, .. } = &mut self.shape {
            *hatched = true;
        }
        self.opacity(0.5)
    }

    /// Sets the symbol of points.
    pub fn symbol(mut self, symbol: Symbol) -> Self {
        if let Shape::Points(points) = &mut self.shape {
            points.symbol = symbol;
        }
        self
    }

    /// Draws points as outlines.
    pub fn open(mut self) -> Self {
        if let Shape::Points(points) = &mut self.shape {
            points.open = true;
        }
        self
    }

    /// Scales the diameter of each point.
    pub fn sizes(mut self, sizes: &[f64]) -> Self {
        if let Shape::Points(points) = &mut self.shape {
            points.sizes = sizes.to_vec();
        }
        self
    }

    /// Gives points error bars of y ± error.
    pub fn errors(mut self, errors: &[f64]) -> Self {
        if let Shape::Points(points) = &mut self.shape {
            let ends = |sign: f64| points.y.iter().zip(errors).map(move |(y, e)| y + sign * e);
            (points.low, points.high) = (ends(-1.0).collect(), ends(1.0).collect());
        }
        self
    }

    /// Gives points error bars from `low` to `high`. An infinity reaches the panel's edge.
    pub fn intervals(mut self, low: &[f64], high: &[f64]) -> Self {
        if let Shape::Points(points) = &mut self.shape {
            (points.low, points.high) = (low.to_vec(), high.to_vec());
        }
        self
    }
}
