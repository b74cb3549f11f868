//! Whether two figures give the same picture, which spares the page from drawing it again.
//!
//! `==` will not do, since the NaN that stands for a gap differs from itself.

use wide::bytemuck::{NoUninit, cast_slice};

use super::{Figure, Mark, Panel, Raster, Shape};

impl Figure {
    /// True only if both are drawn alike, apart from their handles.
    pub fn looks_like(&self, other: &Self) -> bool {
        self.warnings == other.warnings && all_alike(&self.panels, &other.panels, same_panel)
    }
}

fn all_alike<T>(some: &[T], others: &[T], alike: fn(&T, &T) -> bool) -> bool {
    some.len() == others.len() && some.iter().zip(others).all(|(one, other)| alike(one, other))
}

fn same_bits<T: NoUninit>(some: &[T], others: &[T]) -> bool {
    cast_slice::<T, u32>(some).iter().eq(cast_slice::<T, u32>(others))
}

fn same_panel(
    Panel { title, x, y, marks, handles: _, equal, bare, aspect }: &Panel,
    other: &Panel,
) -> bool {
    (title, x, y) == (&other.title, &other.x, &other.y)
        && (*equal, *bare, *aspect) == (other.equal, other.bare, other.aspect)
        && all_alike(marks, &other.marks, same_mark)
}

fn same_mark(
    Mark { shape, label, colour, dash, weight, opacity, fit }: &Mark,
    other: &Mark,
) -> bool {
    (label, colour, dash) == (&other.label, &other.colour, &other.dash)
        && (*weight, *opacity, *fit) == (other.weight, other.opacity, other.fit)
        && same_shape(shape, &other.shape)
}

fn same_shape(one: &Shape, other: &Shape) -> bool {
    match (one, other) {
        (Shape::Line { x, y }, Shape::Line { x: other_x, y: other_y }) => {
            same_bits(x, other_x) && same_bits(y, other_y)
        }
        (Shape::Raster(raster), Shape::Raster(other)) => {
            let Raster { values, columns, x, y, edges, palette, range, smooth, shade } = raster;
            (*columns, *x, *y, *edges) == (other.columns, other.x, other.y, other.edges)
                && (palette, *range, *smooth) == (&other.palette, other.range, other.smooth)
                && same_bits(values, &other.values)
                && same_bits(shade, &other.shade)
        }
        // Gaps in these are rare, and only cost a drawing.
        _ => one == other,
    }
}
