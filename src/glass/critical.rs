//! Critical points.
