//! The overlap law and its entropy.
