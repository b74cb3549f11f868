//! What the walk remembers: repeats of earlier bytes, and the use of a function's locals.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use crate::model::filled;

/// Follows an earlier stretch of symbols that resembles the present one.
pub struct Repeat {
    symbols: Vec<u8>,
    /// Where each key was last seen.
    places: Box<[u32; 1 << 16]>,
    /// The place of the symbol that is expected next.
    followed: usize,
    /// A bit for each expectation, the latest lowest: whether it came true.
    hits: u32,
}

impl Repeat {
    pub fn new(length: usize) -> Self {
        Self { symbols: vec![0; length + 1], places: filled(0), followed: 0, hits: 0 }
    }

    /// Records the symbol at `place`.
    pub fn push(&mut self, place: usize, symbol: u8) {
        self.hits = self.hits << 1 | u32::from(self.expected() == symbol.into());
        self.symbols[place] = symbol;
        self.followed += usize::from(self.followed < place);
    }

    /// Unless the last `patience` symbols were foreseen, goes to where `key` was last seen.
    pub fn seek(&mut self, place: usize, key: u32, patience: u32) {
        let earlier = core::mem::replace(&mut self.places[(key >> 16) as usize], place as u32);
        if self.streak() < patience && earlier > 0 && earlier as usize != self.followed {
            (self.followed, self.hits) = (earlier as usize, 0);
        }
    }

    pub fn expected(&self) -> u32 {
        self.symbols[self.followed].into()
    }

    /// How many symbols in a row were foreseen.
    pub fn streak(&self) -> u32 {
        self.hits.trailing_ones()
    }
}

/// Locals whose index is one byte long.
const LOCALS: usize = 128;

/// What is known of one local.
#[derive(Clone, Copy, Default)]
pub struct Local {
    /// The opcode that made its value.
    pub maker: u8,
    /// The opcodes that followed its last two uses.
    pub users: u16,
    /// The last offset from it.
    pub offset: u8,
}

/// A function's locals. They are coded by rank, so that code looks alike whichever it uses.
pub struct Locals {
    /// The first local that is still unused, then the others from the most recent.
    ranked: [u8; LOCALS],
    first_unused: u8,
    known: [Local; LOCALS],
}

impl Locals {
    pub fn new() -> Self {
        let ranked = core::array::from_fn(|index| index as u8);
        Self { ranked, first_unused: 0, known: [Local::default(); LOCALS] }
    }

    /// The first byte of a longer index is its own rank.
    pub fn rank(&self, index: u8) -> u8 {
        self.ranked.iter().position(|&other| other == index).map_or(index, |rank| rank as u8)
    }

    /// The inverse of [`Self::rank`].
    pub fn index(&self, rank: u8) -> u8 {
        self.ranked.get(usize::from(rank)).map_or(rank, |&index| index)
    }

    pub fn get(&mut self, index: u8) -> &mut Local {
        &mut self.known[usize::from(index) % LOCALS]
    }

    pub fn record_use(&mut self, index: u8) {
        if usize::from(index) < LOCALS - 1 {
            self.first_unused = self.first_unused.max(index + 1);
            self.promote(index);
            self.promote(self.first_unused);
        }
    }

    fn promote(&mut self, index: u8) {
        let mut carried = index;
        for place in &mut self.ranked {
            carried = core::mem::replace(place, carried);
            if carried == index {
                break;
            }
        }
    }
}
