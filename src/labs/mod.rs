//! The labs. Those that share computations share a folder.

pub mod dynamics;
pub mod finite;
pub mod landscape;
pub mod theory;
pub mod variational;

pub use dynamics::forget_kernel;

use crate::lab::Lab;

/// Every lab, in the order of the navigation.
pub fn all() -> impl Iterator<Item = &'static Lab> {
    let folders = [theory::LABS, landscape::LABS, dynamics::LABS, variational::LABS, finite::LABS];
    folders.into_iter().flatten().copied()
}

/// The lab of this name.
pub fn find(name: &str) -> Option<&'static Lab> {
    all().find(|lab| lab.name == name)
}
