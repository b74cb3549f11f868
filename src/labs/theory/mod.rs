//! The labs of the spin glass at N = ∞.

mod bounds;
mod cooling;
mod curves;
mod hessian;
mod measure;
mod model;
mod rates;
mod statics;

pub use self::curves::knob;
use crate::lab::Lab;

/// In the order of the navigation.
pub const LABS: &[&Lab] = &[&rates::LAB, &statics::LAB, &bounds::LAB, &hessian::LAB];
