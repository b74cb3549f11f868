//! Figures as plain data, and their drawing.
//!
//! A [`Figure`] is a row of [`Panel`]s, each with two axes, some [`Mark`]s and perhaps some
//! [`Handle`]s. It holds no pixels and no colour values: ranges, ticks, legends and layout are
//! worked out when it is drawn, and a [`Theme`] resolves each [`Colour`]. The result is a
//! [`scene::Scene`], which the page's canvas, [`svg`] and [`tikz`] all draw.
//!
//! Labels are Unicode, with `_{…}` for subscripts and `^{…}` for superscripts. Pass what a user
//! typed through [`literal`].
//!
//! ```
//! use sphereglass::figure::{Colour, Figure, Gesture, Handle, Mark, Panel};
//!
//! let (t, overlap) = ([1.0, 10.0, 100.0], [0.9, 0.6, 0.2]);
//! let mut panel = Panel::new("t − t_{w}", "C(t, t_{w})").log_x().y_range(0.0, 1.0);
//! panel.add(Mark::points(&t, &overlap).errors(&[0.01, 0.03, 0.05]).label("N = 60"));
//! panel.add(Mark::curve(1.0, 100.0, 200, &|t| 1.0 / t.sqrt()).dashed().colour(Colour::Ink));
//! panel.add(Mark::horizontal(0.3, "escape"));
//! panel.handles.push(Handle::click("choose a waiting time", |gesture| match gesture {
//!     Gesture::Click { at } => vec![("waits".into(), format!("{:.1}", at[0]))],
//!     _ => vec![],
//! }));
//! let figure = Figure::new("Aging").panel(panel).warn("3 of 15 histories are censored");
//! assert_eq!(figure.panels[0].marks.len(), 3);
//! ```

mod describe;
pub mod explorer;
mod export;
mod handle;
mod likeness;
mod mark;
mod markup;
mod number;
mod panel;
mod raster;
pub mod scene;
mod theme;
mod view;

pub use describe::describe;
pub use export::{Metadata, latex, sign_png, svg, tikz};
pub use handle::{Edits, Gesture, Grip, Handle};
pub use mark::{Anchor, Dash, Mark, Points, Shape, Symbol};
pub use markup::{Run, literal, plain, runs};
pub use panel::{Axis, Figure, Panel, Scale, Ticks};
pub use raster::{Palette, Raster};
pub use theme::{Colour, Theme};
pub use view::{Size, View};
