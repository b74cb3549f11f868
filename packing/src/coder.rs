//! The entropy coder: range asymmetric numeral systems (Duda, arXiv:1311.2540), in 16-bit words.

use alloc::vec::Vec;

/// Probabilities are counted in units of 2⁻¹⁵.
const PRECISION: u32 = 15;
/// The state is kept at or above this.
const LOWEST_STATE: u32 = 1 << 16;

/// The probabilities of 16 choices. Each is positive, and their sum is at most 1.
pub type Odds = [u16; 16];

/// One direction of the coder.
pub trait Coder {
    /// Whether the bytes are known beforehand.
    const PACKS: bool;

    /// Writes the choice `known`, or ignores it and reads one. Returns the choice.
    fn code(&mut self, odds: &Odds, known: u8) -> u8;
}

/// Collects each choice's interval, because the last must be written first.
#[derive(Default)]
pub struct Encoder {
    starts_and_widths: Vec<(u16, u16)>,
}

impl Coder for Encoder {
    const PACKS: bool = true;

    fn code(&mut self, odds: &Odds, known: u8) -> u8 {
        let choice = usize::from(known);
        self.starts_and_widths.push((odds[..choice].iter().sum(), odds[choice]));
        known
    }
}

impl Encoder {
    /// The packed bytes, which are read from the end: `length`, the state, and the words.
    pub fn finish(self, length: u32) -> Vec<u8> {
        let mut packed = Vec::new();
        let mut state = LOWEST_STATE;
        for (start, width) in self.starts_and_widths.into_iter().rev() {
            let (start, width) = (u32::from(start), u32::from(width));
            if state >> (32 - PRECISION) >= width {
                packed.extend((state as u16).to_le_bytes());
                state >>= 16;
            }
            state = ((state / width) << PRECISION) + state % width + start;
        }
        packed.extend(state.to_le_bytes());
        packed.extend(length.to_le_bytes());
        packed
    }
}

/// Reads what [`Encoder`] wrote.
pub struct Decoder {
    unread: Vec<u8>,
    state: u32,
}

impl Decoder {
    /// The decoder, and the length of the unpacked bytes.
    pub fn new(packed: Vec<u8>) -> (Self, u32) {
        let mut decoder = Self { unread: packed, state: 0 };
        let length = decoder.shift_in(0, 4);
        decoder.state = decoder.shift_in(0, 4);
        (decoder, length)
    }

    fn shift_in(&mut self, value: u32, bytes: usize) -> u32 {
        (0..bytes).fold(value, |value, _| value << 8 | u32::from(self.unread.pop().unwrap_or(0)))
    }
}

impl Coder for Decoder {
    const PACKS: bool = false;

    #[inline(always)]
    fn code(&mut self, odds: &Odds, _: u8) -> u8 {
        let mut rest = self.state % (1 << PRECISION);
        let mut choice = 0;
        while choice < 15 && rest >= odds[choice].into() {
            rest -= u32::from(odds[choice]);
            choice += 1;
        }
        self.state = u32::from(odds[choice]) * (self.state >> PRECISION) + rest;
        if self.state < LOWEST_STATE {
            self.state = self.shift_in(self.state, 2);
        }
        choice as u8
    }
}
