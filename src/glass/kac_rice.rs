//! Kac–Rice at finite N.
