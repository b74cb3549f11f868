//! Lossless compression of a wasm module, to a little over half of what gzip leaves.
//!
//! Packing and unpacking are one walk through the module (`walk`), which names the field that each
//! byte belongs to and gathers clues to its value (`clues`). A model turns the clues into
//! probabilities (`model`), and an entropy coder spends bits accordingly (`coder`). Nothing is
//! stored but those bits: both sides learn the same model as they go.
//!
//! ```
//! let bytes = b"Any bytes will do, though a module shrinks most.";
//! assert_eq!(packing::unpack(packing::pack(bytes)), bytes);
//! ```

#![no_std]

extern crate alloc;

mod clues;
mod coder;
#[cfg(target_arch = "wasm32")]
mod exports;
mod locals;
mod model;
mod walk;

use alloc::vec;
use alloc::vec::Vec;

use coder::{Decoder, Encoder};
use walk::Walk;

/// Compresses `bytes`, of which there must be under 4 GB.
pub fn pack(bytes: &[u8]) -> Vec<u8> {
    let mut walk = Walk::new(Encoder::default(), bytes.to_vec());
    while walk.advance() {}
    walk.coder.finish(bytes.len() as u32)
}

/// The inverse of [`pack`]. Other input gives arbitrary bytes.
pub fn unpack(packed: Vec<u8>) -> Vec<u8> {
    let mut walk = start_unpacking(packed);
    while walk.advance() {}
    walk.bytes
}

fn start_unpacking(packed: Vec<u8>) -> Walk<Decoder> {
    let (decoder, length) = Decoder::new(packed);
    Walk::new(decoder, vec![0; length as usize])
}
