//! Mixed spherical spin glasses. Equation numbers are those of the spectral-gap paper.
//!
//! E H(σ)H(τ) = N ξ(R) with ξ(1) = 1, u = H/N, and dσ = −β∇H dt + √2 dB on the sphere of radius √N.

pub mod bounds;
pub mod critical;
pub mod dynamics;
pub mod gap;
pub mod hamiltonian;
pub mod hessian;
pub mod kac_rice;
pub mod mean_field;
pub mod mixture;
pub mod rates;
pub mod statics;
pub mod surface;
