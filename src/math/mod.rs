//! Numerical tools that know nothing of either model.

pub mod digits;
pub mod expression;
pub mod grid;
pub(crate) mod lanes;
pub mod linear;
pub mod minimise;
pub mod overlap;
pub mod polynomial;
pub mod quadrature;
pub mod random;
pub mod roots;
pub mod spelling;
pub mod statistics;
pub mod tridiagonal;
