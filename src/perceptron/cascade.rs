//! Ruelle cascades.
