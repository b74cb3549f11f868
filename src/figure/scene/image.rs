//! Rasters and dense clouds of points, as pixels.

use plotters::style::RGBAColor;

use super::{Frame, Point, Rect};
use crate::figure::theme::gradient;
use crate::figure::{Colour, Palette, Panel, Raster, Scale, Theme, View};

/// Viridis, by Stéfan van der Walt and Nathaniel Smith.
const SEQUENTIAL: [u32; 9] =
    [0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725];
/// Cynthia Brewer's blue to red.
const DIVERGING: [u32; 7] = [0x2166ac, 0x67a9cf, 0xd1e5f0, 0xf7f7f7, 0xfddbc7, 0xef8a62, 0xb2182b];

/// Pixels stretched over a rectangle.
#[derive(PartialEq)]
pub struct Image {
    /// Red, green, blue and alpha, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
    /// The length of a row; not zero.
    pub columns: usize,
    /// Where the pixels go.
    pub rect: Rect,
    /// Only what lies in here is drawn.
    pub clip: Rect,
    /// Interpolates between pixels.
    pub smooth: bool,
}

impl Image {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.pixels.len() / self.columns
    }
}

/// The cells of a raster along one axis.
pub(super) struct Grid {
    scale: Scale,
    /// The warped coordinate of the outer edge of the first cell.
    start: f64,
    step: f64,
    count: usize,
}

impl Grid {
    /// `None` if the raster is empty or has no place on the axis.
    pub(super) fn new(raster: &Raster, panel: &Panel, axis: usize) -> Option<Self> {
        let (scale, ends, count) = match axis {
            0 => (panel.x.scale, raster.x, raster.columns),
            _ => (panel.y.scale, raster.y, raster.rows()),
        };
        let [first, last] = ends.map(|end| scale.warp(end));
        let (start, step) = if raster.edges {
            (first, (last - first) / count as f64)
        } else {
            let step = if count > 1 { (last - first) / (count - 1) as f64 } else { 1.0 };
            (first - step / 2.0, step)
        };
        let usable = raster.rows() > 0 && (start + step).is_finite() && step != 0.0;
        usable.then_some(Self { scale, start, step, count })
    }

    /// The value at a position counted in cells.
    pub(super) fn value(&self, position: f64) -> f64 {
        self.scale.unwarp(self.start + position * self.step)
    }

    pub(super) fn edges(&self) -> [f64; 2] {
        [self.value(0.0), self.value(self.count as f64)]
    }

    fn position(&self, value: f64) -> f64 {
        (self.scale.warp(value) - self.start) / self.step
    }

    /// The cell that holds a value.
    pub(super) fn cell(&self, value: f64) -> Option<usize> {
        let position = self.position(value);
        (position >= 0.0 && position < self.count as f64).then_some(position as usize)
    }

    /// The cell behind each column or row of the image, and the pixels between which they lie.
    fn visible(&self, frame: &Frame, axis: usize) -> (Vec<Option<usize>>, [f64; 2]) {
        let [a, b] = frame.spans[axis].range().map(|end| self.position(end));
        if frame.spans[axis].scale != self.scale || (a - b).abs() < 1.0 {
            // Cells of unequal size, or larger than the frame: sample at every half pixel.
            let count = (2.0 * frame.rect.size()[axis]) as usize;
            let cell = |index: usize| {
                let fraction = (index as f64 + 0.5) / count as f64;
                self.cell(frame.spans[axis].value(if axis == 0 {
                    fraction
                } else {
                    1.0 - fraction
                }))
            };
            return ((0..count).map(cell).collect(), [frame.rect.min[axis], frame.rect.max[axis]]);
        }
        let ends = [a.min(b).floor(), a.max(b).ceil()].map(|end| (end as usize).min(self.count));
        let mut cells: Vec<_> = (ends[0]..ends[1]).map(Some).collect();
        let pixels = ends.map(|end| frame.place(axis, self.value(end as f64)));
        if pixels[0] > pixels[1] {
            cells.reverse();
        }
        (cells, pixels)
    }
}

/// 256 colours from the lower to the upper of a raster's `limits`.
pub(super) fn colour_scale(palette: &Palette, [low, high]: [f64; 2]) -> Vec<[u8; 4]> {
    let colour = |index: u8| {
        let fraction = f64::from(index) / 255.0;
        if let &Palette::Shore(level) = palette {
            let height = low + fraction * (high - low) - level;
            let (water, land) = (height / (low - level), height / (high - level).max(1e-300));
            let place = if height < 0.0 { 0.3 - 0.3 * water } else { 0.54 + 0.41 * land };
            return gradient(&DIVERGING, place);
        }
        let &Palette::Diverging(centre) = palette else { return gradient(&SEQUENTIAL, fraction) };
        let reach = (high - centre).max(centre - low);
        gradient(&DIVERGING, 0.5 + (low + fraction * (high - low) - centre) / (2.0 * reach))
    };
    (0..=255).map(|index| bytes(colour(index))).collect()
}

fn bytes(RGBAColor(red, green, blue, alpha): RGBAColor) -> [u8; 4] {
    [red, green, blue, (255.0 * alpha).round() as u8]
}

/// A share `strength` of one colour over another.
pub fn mix(over: [u8; 4], under: [u8; 4], strength: f64) -> [u8; 4] {
    [0, 1, 2, 3].map(|channel| {
        (strength * f64::from(over[channel]) + (1.0 - strength) * f64::from(under[channel]) + 0.5)
            as u8
    })
}

/// The colours of curves are toned down where they fill a solid region, so that curves show on it.
pub(super) fn class_strength(colour: Colour, opacity: f64) -> f64 {
    if matches!(colour, Colour::Series(_) | Colour::Ramp(_)) && opacity >= 1.0 { 0.62 } else { 1.0 }
}

/// The visible part of a raster.
pub(super) fn raster_image(
    raster: &Raster,
    opacity: f64,
    panel: &Panel,
    frame: &Frame,
    view: &View,
    theme: &Theme,
) -> Option<Image> {
    let (columns, [left, right]) = Grid::new(raster, panel, 0)?.visible(frame, 0);
    let (rows, [top, bottom]) = Grid::new(raster, panel, 1)?.visible(frame, 1);
    let (mut colours, [low, high]) = match &raster.palette {
        Palette::Classes(classes) => {
            let colours = classes.iter().map(|(name, colour)| match view.hides(name) {
                true => [0; 4],
                false => {
                    let [colour_bytes, surface] =
                        [*colour, Colour::Surface].map(|colour| bytes(theme.resolve(colour)));
                    mix(colour_bytes, surface, class_strength(*colour, opacity))
                }
            });
            // An index past the last class is transparent.
            (colours.chain([[0; 4]]).collect(), [0.0, classes.len().max(1) as f64])
        }
        palette => {
            let limits = raster.limits();
            (colour_scale(palette, limits), limits)
        }
    };
    for colour in &mut colours {
        colour[3] = (f64::from(colour[3]) * opacity) as u8;
    }
    let last = colours.len() as i32 - 1;
    let slope = f64::from(last) / (high - low);
    let mut pixels = vec![[0; 4]; columns.len() * rows.len()];
    for (line, row) in pixels.chunks_exact_mut(columns.len().max(1)).zip(&rows) {
        let Some(row) = row else { continue };
        let values = &raster.values[row * raster.columns..];
        let shades = raster.shade.get(row * raster.columns..).unwrap_or_default();
        for (pixel, column) in line.iter_mut().zip(&columns) {
            let Some(column) = *column else { continue };
            let value = f64::from(values[column]);
            if !value.is_nan() {
                let colour =
                    colours[(((value - low) * slope + 0.5) as i32).max(0).min(last) as usize];
                *pixel = match shades.get(column) {
                    Some(&shade) => dimmed(colour, shade),
                    None => colour,
                };
            }
        }
    }
    let rect = Rect::between([left, top], [right, bottom]);
    let (columns, clip, smooth) = (columns.len(), frame.rect, raster.smooth);
    (!pixels.is_empty()).then_some(Image { pixels, columns, rect, clip, smooth })
}

/// A colour at a brightness from 0 to 1. Red and blue share one product.
#[inline(always)]
fn dimmed(colour: [u8; 4], brightness: f32) -> [u8; 4] {
    let (bits, factor) = (u32::from_le_bytes(colour), (256.0 * brightness) as i32 as u32);
    let scaled = |channels: u32| ((bits & channels).wrapping_mul(factor) >> 8) & channels;
    (scaled(0x00ff_00ff) | scaled(0x0000_ff00) | (bits & 0xff00_0000)).to_le_bytes()
}

/// Points too many to draw one by one, as small dots whose opacity adds up.
pub(super) fn cloud(places: &[(Point, f64)], colour: RGBAColor, frame: &Rect) -> Image {
    /// Pixels of the image to a pixel of the scene.
    const DENSITY: f64 = 1.5;
    /// The coverage of a dot's pixels, out of 256.
    const DOT: [[u32; 4]; 4] =
        [[70, 230, 230, 70], [230, 256, 256, 230], [230, 256, 256, 230], [70, 230, 230, 70]];
    let rect = frame.grown(4.0);
    let [columns, rows] = rect.size().map(|length| (length * DENSITY) as usize);
    let scale = [columns as f64 / rect.size()[0], rows as f64 / rect.size()[1]];
    let [red, green, blue, alpha] = bytes(colour);
    let mut pixels = vec![[red, green, blue, 0]; columns * rows];
    for &([x, y], _) in places {
        let left = ((x - rect.min[0]) * scale[0] - 1.5) as usize;
        let top = ((y - rect.min[1]) * scale[1] - 1.5) as usize;
        for (row, coverages) in DOT.iter().enumerate() {
            let line = &mut pixels[(top + row) * columns + left..][..4];
            for (pixel, coverage) in line.iter_mut().zip(coverages) {
                pixel[3] += ((u32::from(255 - pixel[3]) * u32::from(alpha) * coverage) >> 16) as u8;
            }
        }
    }
    Image { pixels, columns, rect, clip: rect, smooth: true }
}
