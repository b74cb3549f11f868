//! Gap bounds.
