//! Functions on the sphere in three dimensions: on a grid, and in pictures.

mod chart;
mod circle;
mod picture;
mod projection;

pub use chart::{Chart, Levels};
pub use picture::Picture;
pub use projection::Projection;
