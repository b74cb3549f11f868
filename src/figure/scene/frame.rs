//! The map between data and pixels.

use super::{Point, Rect};
use crate::figure::Scale;
use crate::figure::number::{decade, short};
use crate::math::digits;

/// Pixel coordinates stop here, where clipping is still exact to a small part of a pixel.
const FAR: f64 = 1e12;

impl Scale {
    /// The coordinate in which the axis is even. On a log axis, what is not positive lies at −∞.
    #[inline(always)]
    pub(super) fn warp(self, value: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log if value <= 0.0 => f64::NEG_INFINITY,
            Self::Log => libm::log10(value),
        }
    }

    pub(super) fn unwarp(self, warped: f64) -> f64 {
        if self == Self::Log { libm::exp10(warped) } else { warped }
    }
}

/// The visible part of an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// Linear or logarithmic.
    pub scale: Scale,
    /// Finite, distinct and ascending; on a log axis, the logarithms.
    pub(super) ends: [f64; 2],
}

impl Span {
    /// The span between two finite warped ends, widened if it is too narrow to have ticks.
    pub(super) fn new(scale: Scale, [a, b]: [f64; 2]) -> Self {
        let (limit, least) = if scale == Scale::Log { (307.0, 1e-11) } else { (1e300, 1e-290) };
        let [low, high] = [a.min(b), a.max(b)].map(|end| end.clamp(-limit, limit));
        let least = (1e-12 * low.abs().max(high.abs())).max(least);
        let extra = (least - (high - low)).max(0.0) / 2.0;
        Self { scale, ends: [low - extra, high + extra] }
    }

    /// The values at its ends.
    pub fn range(&self) -> [f64; 2] {
        self.ends.map(|end| self.scale.unwarp(end))
    }

    /// The range to as few digits as look the same, for a link.
    pub fn rounded_range(&self) -> [f64; 2] {
        self.range().map(|end| self.round(end))
    }

    /// `value` without the digits that are far below a pixel.
    pub fn round(&self, value: f64) -> f64 {
        let last = self.last_digit(value);
        digits::parse(&format!("{:.0}e{}", value / libm::exp10(last), last as i32)).unwrap_or(value)
    }

    /// The part between two fractions of the span, which may lie outside 0 to 1.
    pub fn part(&self, from: f64, to: f64) -> Self {
        Self::new(self.scale, [from, to].map(|fraction| self.ends[0] + fraction * self.length()))
    }

    /// Where a value lies, from 0 at the lower end to 1 at the upper.
    #[inline(always)]
    pub fn fraction(&self, value: f64) -> f64 {
        (self.scale.warp(value) - self.ends[0]) / self.length()
    }

    /// The value at a fraction of the span.
    pub fn value(&self, fraction: f64) -> f64 {
        self.scale.unwarp(self.ends[0] + fraction * self.length())
    }

    /// A value as a label, to the digits that the axis resolves.
    pub(super) fn label(&self, value: f64) -> String {
        short(value, self.last_digit(value))
    }

    #[inline(always)]
    pub(super) fn length(&self) -> f64 {
        self.ends[1] - self.ends[0]
    }

    /// The exponent of a digit worth between a thousandth and a ten-thousandth of the span.
    fn last_digit(&self, value: f64) -> f64 {
        let last = decade(self.length()) - 3.0;
        if self.scale == Scale::Log { decade(value) + last.min(-2.0) } else { last }
    }
}

/// The plotting area of a panel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// Where it is.
    pub rect: Rect,
    /// What it shows along x and y.
    pub spans: [Span; 2],
}

impl Frame {
    /// The pixel coordinate of a value along an axis (0 for x, 1 for y). Infinities lie far away.
    #[inline(never)]
    pub fn place(&self, axis: usize, value: f64) -> f64 {
        self.along(axis, self.spans[axis].fraction(value))
    }

    /// The pixel coordinate at a fraction of an axis.
    #[inline(always)]
    pub fn along(&self, axis: usize, fraction: f64) -> f64 {
        let (min, max) = (self.rect.min[axis], self.rect.max[axis]);
        let offset = fraction * (max - min);
        let offset = if offset.abs() > FAR { FAR.copysign(offset) } else { offset };
        if axis == 0 { min + offset } else { max - offset }
    }

    /// The pixel of a data point, or `None` if it has no place on these axes.
    #[inline(always)]
    pub fn pixel(&self, x: f64, y: f64) -> Option<Point> {
        let (x, y) = (self.spans[0].fraction(x), self.spans[1].fraction(y));
        if x.is_finite() && y.is_finite() {
            Some([self.along(0, x), self.along(1, y)])
        } else {
            None
        }
    }

    /// How far along each axis a pixel lies, from 0 to 1 inside the frame.
    pub fn fractions(&self, [x, y]: Point) -> [f64; 2] {
        let [width, height] = self.rect.size();
        [(x - self.rect.min[0]) / width, (self.rect.max[1] - y) / height]
    }

    /// The data coordinates of a pixel.
    pub fn data(&self, pixel: Point) -> [f64; 2] {
        let [x, y] = self.fractions(pixel);
        [self.spans[0].value(x), self.spans[1].value(y)]
    }

    /// The same without digits that are far below a pixel, for a link.
    pub fn rounded_data(&self, pixel: Point) -> [f64; 2] {
        let [x, y] = self.data(pixel);
        [self.spans[0].round(x), self.spans[1].round(y)]
    }

    /// What the frame would show if the pixels from a top left to a bottom right corner filled it.
    pub fn window(&self, corners: [Point; 2]) -> [Span; 2] {
        let [[left, top], [right, bottom]] = corners.map(|corner| self.fractions(corner));
        [self.spans[0].part(left, right), self.spans[1].part(bottom, top)]
    }
}
