//! The use of a function's locals.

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
