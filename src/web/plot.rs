//! A figure on a canvas.
