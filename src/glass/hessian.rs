//! The conditional Hessian.
