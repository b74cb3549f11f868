//! Clipping, thinning and hatching in the plane of the picture, where y points down.

use std::collections::HashMap;

use crate::math::statistics::sort;

/// `[x, y]`.
pub type Point = [f64; 2];

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub min: Point,
    /// The bottom right corner.
    pub max: Point,
}

impl Rect {
    /// The rectangle with these opposite corners.
    pub fn between(a: Point, b: Point) -> Self {
        Self { min: [a[0].min(b[0]), a[1].min(b[1])], max: [a[0].max(b[0]), a[1].max(b[1])] }
    }

    /// The rectangle of this size around `centre`.
    pub fn around([x, y]: Point, [width, height]: [f64; 2]) -> Self {
        Self { min: [x - width / 2.0, y - height / 2.0], max: [x + width / 2.0, y + height / 2.0] }
    }

    /// Width and height.
    pub fn size(&self) -> [f64; 2] {
        [self.max[0] - self.min[0], self.max[1] - self.min[1]]
    }

    /// The middle.
    pub fn centre(&self) -> Point {
        [(self.min[0] + self.max[0]) / 2.0, (self.min[1] + self.max[1]) / 2.0]
    }

    /// With a margin on every side.
    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min.map(|edge| edge - margin), max: self.max.map(|edge| edge + margin) }
    }

    /// Edges included; never for NaN.
    #[inline(always)]
    pub fn contains(&self, [x, y]: Point) -> bool {
        x >= self.min[0] && x <= self.max[0] && y >= self.min[1] && y <= self.max[1]
    }

    /// Whether the two share some area.
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..2).all(|axis| self.min[axis] < other.max[axis] && other.min[axis] < self.max[axis])
    }

    /// The nearest point of the rectangle.
    pub fn nearest(&self, [x, y]: Point) -> Point {
        [x.min(self.max[0]).max(self.min[0]), y.min(self.max[1]).max(self.min[1])]
    }

    /// Moved as little as will bring it inside `bounds`.
    pub fn moved_into(&self, bounds: &Self) -> Self {
        let [width, height] = self.size();
        let room = Self { min: bounds.min, max: [bounds.max[0] - width, bounds.max[1] - height] };
        let min = room.nearest(self.min);
        Self { min, max: [min[0] + width, min[1] + height] }
    }

    /// The corners, once around and back to the first.
    pub fn outline(&self) -> Vec<Point> {
        let (min, max) = (self.min, self.max);
        vec![min, [max[0], min[1]], max, [min[0], max[1]], min]
    }

    /// Each side as (axis, position, the sign of the outward direction).
    fn sides(&self) -> [(usize, f64, f64); 4] {
        let (min, max) = (self.min, self.max);
        [(0, min[0], -1.0), (0, max[0], 1.0), (1, min[1], -1.0), (1, max[1], 1.0)]
    }
}

/// The distance between two points.
#[inline(always)]
pub fn distance(a: Point, b: Point) -> f64 {
    ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
}

/// Where the line through `a` and `b` has the coordinate `level` along `axis`.
pub(super) fn crossing(a: Point, b: Point, axis: usize, level: f64) -> Point {
    let other = 1 - axis;
    let mut point = [level; 2];
    point[other] = a[other] + (b[other] - a[other]) * ((level - a[axis]) / (b[axis] - a[axis]));
    point
}

fn clip_segment(mut a: Point, mut b: Point, bounds: &Rect) -> Option<[Point; 2]> {
    for (axis, level, outward) in bounds.sides() {
        match ((a[axis] - level) * outward > 0.0, (b[axis] - level) * outward > 0.0) {
            (true, true) => return None,
            (true, false) => a = crossing(a, b, axis, level),
            (false, true) => b = crossing(a, b, axis, level),
            (false, false) => {}
        }
    }
    Some([a, b])
}

/// The pieces of a path that lie inside `bounds`.
pub(super) fn clip_path(path: &[Point], bounds: &Rect) -> Vec<Vec<Point>> {
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    for pair in path.windows(2) {
        let Some([from, to]) = clip_segment(pair[0], pair[1], bounds) else { continue };
        match pieces.last_mut() {
            Some(piece) if piece.last() == Some(&from) => piece.push(to),
            _ => pieces.push(vec![from, to]),
        }
    }
    pieces
}

/// The part of a polygon inside `bounds`, by Sutherland and Hodgman's method.
pub(super) fn clip_polygon(mut polygon: Vec<Point>, bounds: &Rect) -> Vec<Point> {
    for (axis, level, outward) in bounds.sides() {
        let inside = |point: Point| (point[axis] - level) * outward <= 0.0;
        let Some(&(mut previous)) = polygon.last() else { break };
        for point in std::mem::take(&mut polygon) {
            if inside(point) != inside(previous) {
                polygon.push(crossing(previous, point, axis, level));
            }
            if inside(point) {
                polygon.push(point);
            }
            previous = point;
        }
    }
    polygon
}

/// Keeps the highest and lowest point, and the ends, of each stretch of a path that stays within a
/// column half a pixel wide. The picture is the same, spikes included.
pub(super) fn thin(path: &[Point]) -> Vec<Point> {
    let mut kept = Vec::new();
    let mut start = 0;
    while start < path.len() {
        let (mut top, mut bottom, mut end) = (start, start, start);
        while end + 1 < path.len() && (path[end + 1][0] - path[start][0]).abs() < 0.5 {
            end += 1;
            top = if path[end][1] < path[top][1] { end } else { top };
            bottom = if path[end][1] > path[bottom][1] { end } else { bottom };
        }
        // In a dense stretch the ends matter only where a long stroke arrives or leaves.
        let near = |a: usize, b: usize| {
            end > start + 3 && path.get(b).is_some_and(|b| (path[a][0] - b[0]).abs() < 0.5)
        };
        let (earlier, later) = (top.min(bottom), top.max(bottom));
        let first = if near(start, start.wrapping_sub(1)) { earlier } else { start };
        for index in [first, earlier, later, if near(end, end + 1) { later } else { end }] {
            if kept.last() != Some(&path[index]) {
                kept.push(path[index]);
            }
        }
        start = end + 1;
    }
    kept
}

/// Diagonal strokes, `spacing` apart along x, that fill a polygon inside `bounds`.
pub(super) fn hatch(polygon: &[Point], bounds: &Rect, spacing: f64) -> Vec<Vec<Point>> {
    let sheared: Vec<Point> = polygon.iter().map(|&[x, y]| [x, x + y]).collect();
    let mut strokes = Vec::new();
    let mut level = bounds.min[0] + bounds.min[1] + spacing / 2.0;
    while level < bounds.max[0] + bounds.max[1] {
        let mut crossings = Vec::new();
        for (index, &a) in sheared.iter().enumerate() {
            let b = sheared[(index + 1) % sheared.len()];
            if (a[1] < level) != (b[1] < level) {
                crossings.push(crossing(a, b, 1, level)[0]);
            }
        }
        sort(&mut crossings);
        for pair in crossings.chunks_exact(2).filter(|pair| pair[1] - pair[0] > 0.1) {
            strokes.push(pair.iter().map(|&x| [x, level - x]).collect());
        }
        level += spacing;
    }
    strokes
}

/// Joins segments that meet into paths, so that contours get even dashes and few strokes.
/// Segment `i` runs from `ends[2i]` to `ends[2i + 1]`.
pub(super) fn chain(ends: &[Point]) -> Vec<Vec<Point>> {
    let (mut loose, mut partner) = (HashMap::new(), vec![None; ends.len()]);
    for (end, &[x, y]) in ends.iter().enumerate() {
        let place = ((x * 64.0 + 0.5) as i64) << 32 ^ (y * 64.0 + 0.5) as i64;
        if let Some(other) = loose.insert(place, end).filter(|&other| partner[other].is_none()) {
            (partner[end], partner[other]) = (Some(other), Some(end));
        }
    }
    let mut used = vec![false; ends.len() / 2];
    let mut paths = Vec::new();
    // Open paths start at a loose end; what is left after them is loops.
    for loops in [false, true] {
        for start in 0..ends.len() {
            if used[start / 2] || partner[start].is_some() != loops {
                continue;
            }
            let (mut path, mut next) = (vec![ends[start]], Some(start));
            while let Some(end) = next.filter(|end| !used[end / 2]) {
                used[end / 2] = true;
                path.push(ends[end ^ 1]);
                next = partner[end ^ 1];
            }
            paths.push(path);
        }
    }
    paths
}

/// Centres for labels of these sizes, as near the ascending `wanted` ones as they can be without
/// overlapping or leaving `bounds`.
pub(super) fn spread(wanted: &[f64], sizes: &[f64], bounds: [f64; 2]) -> Vec<f64> {
    // Labels that touch form a block: (their number, their total size, the sum of the starts that
    // each would like the block to have).
    let mut blocks: Vec<(f64, f64, f64)> = Vec::new();
    let start =
        |(count, size, sum): (f64, f64, f64)| (sum / count).min(bounds[1] - size).max(bounds[0]);
    for (&centre, &size) in wanted.iter().zip(sizes) {
        let mut block = (1.0, size, centre - size / 2.0);
        while let Some(before) = blocks.pop_if(|before| start(*before) + before.1 > start(block)) {
            block =
                (before.0 + block.0, before.1 + block.1, before.2 + block.2 - block.0 * before.1);
        }
        blocks.push(block);
    }
    let mut centres = Vec::new();
    for block in blocks {
        let mut edge = start(block);
        for _ in 0..block.0 as usize {
            let size = sizes[centres.len()];
            centres.push(edge + size / 2.0);
            edge += size;
        }
    }
    centres
}
