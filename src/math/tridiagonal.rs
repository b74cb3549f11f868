//! Symmetric tridiagonal matrices.
