//! What a scene is made of, and the pen that writes it down.

use plotters::style::RGBAColor;

use super::{Image, Point, Rect};
use crate::figure::markup::{runs, wrap};
use crate::figure::{Colour, Dash, Mark, Symbol, Theme};

/// The font size of labels.
pub const FONT: f64 = 13.0;
/// The font size of ticks.
pub(super) const SMALL_FONT: f64 = 12.0;
/// The distance between lines of text.
pub(super) const LINE: f64 = 17.0;

/// The width of a text without markup, in units of its font size.
pub type Measure<'a> = &'a dyn Fn(&str) -> f64;

/// One thing to draw, clipped and in its final place.
#[derive(PartialEq)]
pub enum Item {
    /// Open paths.
    Strokes(Strokes),
    /// A polygon and its colour.
    Fill(Vec<Point>, RGBAColor),
    /// Symbols of one kind.
    Symbols(Symbols),
    /// One line of text.
    Text(Text),
    /// Pixels.
    Image(Image),
}

/// Paths of one style, with round caps and joins.
#[derive(PartialEq)]
pub struct Strokes {
    /// Each has two points or more.
    pub paths: Vec<Vec<Point>>,
    /// Their colour.
    pub colour: RGBAColor,
    /// Their width.
    pub width: f64,
    /// The lengths of a dash and of a gap, if they are broken.
    pub dash: Option<[f64; 2]>,
}

/// Symbols of one style.
#[derive(PartialEq)]
pub struct Symbols {
    /// The centre and radius of each.
    pub places: Vec<(Point, f64)>,
    /// Their shape.
    pub symbol: Symbol,
    /// Outlines only.
    pub open: bool,
    /// Their colour.
    pub colour: RGBAColor,
}

/// A line of text.
#[derive(PartialEq)]
pub struct Text {
    /// With markup.
    pub label: String,
    /// The space that it takes up. If `turned`, it reads upward.
    pub rect: Rect,
    /// The point that stays put if the font is not the one measured: 0 start, 0.5 middle, 1 end.
    pub align: f64,
    /// Rotated by a quarter turn.
    pub turned: bool,
    /// The font size.
    pub size: f64,
    /// Its colour.
    pub colour: RGBAColor,
    /// An outline that keeps it legible over other marks.
    pub halo: Option<RGBAColor>,
}

impl Text {
    /// The point that `align` names, halfway up the line.
    pub fn anchor(&self) -> Point {
        let ([x, y], [width, _]) = (self.rect.centre(), self.rect.size());
        if self.turned { [x, y] } else { [x + (self.align - 0.5) * width, y] }
    }

    /// The distance from the anchor down to the baseline.
    pub fn drop(&self) -> f64 {
        0.35 * self.size
    }
}

impl Item {
    pub(super) fn move_down(&mut self, distance: f64) {
        let shift = |point: &mut Point| point[1] += distance;
        let shift_rect =
            |rect: &mut Rect| [&mut rect.min, &mut rect.max].into_iter().for_each(shift);
        match self {
            Self::Strokes(strokes) => strokes.paths.iter_mut().flatten().for_each(shift),
            Self::Fill(polygon, _) => polygon.iter_mut().for_each(shift),
            Self::Symbols(symbols) => {
                symbols.places.iter_mut().for_each(|place| shift(&mut place.0))
            }
            Self::Text(text) => shift_rect(&mut text.rect),
            Self::Image(image) => {
                [&mut image.rect, &mut image.clip].into_iter().for_each(shift_rect)
            }
        }
    }
}

/// Collects items in a theme.
pub struct Pen<'a> {
    /// What has been drawn, from back to front.
    pub items: Vec<Item>,
    pub(super) theme: Theme,
    measure: Measure<'a>,
}

impl<'a> Pen<'a> {
    /// A pen that has drawn nothing.
    pub fn new(theme: Theme, measure: Measure<'a>) -> Self {
        Self { items: Vec::new(), theme, measure }
    }

    /// Hands over what has been drawn.
    pub(super) fn take(&mut self) -> Vec<Item> {
        std::mem::take(&mut self.items)
    }

    /// A colour of the theme at an opacity.
    pub fn tint(&self, colour: Colour, opacity: f64) -> RGBAColor {
        let RGBAColor(red, green, blue, _) = self.theme.resolve(colour);
        RGBAColor(red, green, blue, opacity.clamp(0.0, 1.0))
    }

    /// The colour that sets `colour` off from whatever lies behind it.
    pub(super) fn backing(&self, colour: Colour) -> RGBAColor {
        let backing = match colour {
            Colour::White => Colour::Black,
            Colour::Black => Colour::White,
            Colour::Surface => Colour::Ink,
            _ => Colour::Surface,
        };
        self.tint(backing, 0.8)
    }

    /// Unbroken paths.
    pub fn lines(&mut self, paths: Vec<Vec<Point>>, colour: RGBAColor, width: f64) {
        self.push_strokes(Strokes { paths, colour, width, dash: None });
    }

    /// Paths in the style of a mark.
    pub(super) fn strokes(&mut self, paths: Vec<Vec<Point>>, mark: &Mark) {
        let width = mark.weight.clamp(0.1, 20.0) * if self.theme.presenter { 2.4 } else { 1.9 };
        let dash = match mark.dash {
            Dash::Solid => None,
            Dash::Dashed => Some([2.5 + 1.5 * width, 2.0 + 1.6 * width]),
            Dash::Dotted => Some([0.1, 1.5 + 1.5 * width]),
        };
        let colour = self.tint(mark.colour, mark.opacity);
        self.push_strokes(Strokes { paths, colour, width, dash });
    }

    fn push_strokes(&mut self, strokes: Strokes) {
        if !strokes.paths.is_empty() {
            self.items.push(Item::Strokes(strokes));
        }
    }

    /// A filled polygon.
    pub fn fill(&mut self, polygon: Vec<Point>, colour: RGBAColor) {
        if polygon.len() > 2 {
            self.items.push(Item::Fill(polygon, colour));
        }
    }

    /// One symbol.
    pub fn symbol(
        &mut self,
        at: Point,
        radius: f64,
        symbol: Symbol,
        open: bool,
        colour: RGBAColor,
    ) {
        self.items.push(Item::Symbols(Symbols {
            places: vec![(at, radius)],
            symbol,
            open,
            colour,
        }));
    }

    /// The width of a label at a font size.
    pub(super) fn width(&self, label: &str, size: f64) -> f64 {
        size * runs(label).iter().map(|run| run.size * (self.measure)(&run.text)).sum::<f64>()
    }

    /// The width of the widest of some lines.
    pub(super) fn widest(&self, lines: &[String], size: f64) -> f64 {
        lines.iter().fold(0.0, |widest, line| self.width(line, size).max(widest))
    }

    /// A label as at most `limit` lines of at most `width`.
    pub fn wrap(&self, label: &str, size: f64, width: f64, limit: usize) -> Vec<String> {
        wrap(label, limit, &|line| self.width(line, size) <= width)
    }

    /// Lines of text, the first with its anchor `at` a point.
    pub(super) fn text(
        &mut self,
        lines: &[String],
        at: Point,
        align: f64,
        size: f64,
        colour: Colour,
    ) {
        for (index, line) in lines.iter().enumerate() {
            let width = self.width(line, size);
            let centre = [at[0] + (0.5 - align) * width, at[1] + LINE * index as f64];
            self.items.push(Item::Text(Text {
                label: line.clone(),
                rect: Rect::around(centre, [width, size]),
                align,
                turned: false,
                size,
                colour: self.tint(colour, 1.0),
                halo: None,
            }));
        }
    }

    /// Changes the last `count` lines of text.
    pub(super) fn amend_text(&mut self, count: usize, change: &dyn Fn(&mut Text)) {
        for item in self.items.iter_mut().rev().take(count) {
            if let Item::Text(text) = item {
                change(text);
            }
        }
    }
}
