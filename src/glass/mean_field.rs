//! Dynamics at infinite N.
