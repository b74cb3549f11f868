//! The kinds of byte in a module, and which clues predict each.

use core::ops::{Index, IndexMut};

/// Something known before a byte is coded. A digit says how many of the latest it covers.
#[derive(Clone, Copy)]
pub enum Clue {
    Nothing,
    /// The earlier bytes of this number. Every context includes it.
    Prefix,
    Byte1,
    Bytes2,
    Bytes3,
    Bytes4,
    /// For an operand, the latest opcode is its own.
    Opcode1,
    Opcodes2,
    Opcodes3,
    Opcodes4,
    Opcodes6,
    /// The whole instruction, with its operands.
    Instruction1,
    /// The operand that this opcode had last time.
    SameOpcode,
    /// The number of the function.
    ThisFunction,
    /// The opcode that made the last local's value, which hints at its type.
    LocalMaker,
    /// The opcodes that followed the last local before.
    LocalUsers,
    /// The same two, for the three most recent locals.
    RecentMakers,
    RecentUsers,
    /// The opcodes that made the top two values of the stack.
    StackTop,
    StackDepth,
    /// The opcode that began this statement.
    Bottom,
    /// The kinds of the two innermost blocks.
    Block,
    /// The label by which a branch would go where the last one went.
    LastTarget,
    LastConstant,
    LastOffset,
    /// The last offset from the same local.
    BaseOffset,
    /// The rank of the local that points to the frame.
    FrameRank,
    /// The first byte of the last offset into the frame, its other bytes, and the one before.
    FrameLow,
    FrameHigh,
    FrameLowBefore,
    /// The place in a table of 32-bit words, and the byte above.
    Column,
    /// The letters of this word of a text so far.
    Word,
}

const CLUES: usize = Clue::Word as usize + 1;

/// The present value of each [`Clue`].
pub struct Clues([u32; CLUES]);

impl Default for Clues {
    fn default() -> Self {
        Self([0; CLUES])
    }
}

impl Index<Clue> for Clues {
    type Output = u32;

    fn index(&self, clue: Clue) -> &u32 {
        &self.0[clue as usize]
    }
}

impl IndexMut<Clue> for Clues {
    fn index_mut(&mut self, clue: Clue) -> &mut u32 {
        &mut self.0[clue as usize]
    }
}

/// Mixes `value` into `seed`. The high bits are the best mixed.
pub fn hash(seed: u32, value: u32) -> u32 {
    (seed.rotate_left(15) ^ value).wrapping_mul(0x2c92_77b5)
}

/// The role of a byte. A `Long` field holds the bytes of a number after its first.
#[derive(Clone, Copy)]
pub enum Field {
    Opcode,
    SimdOpcode,
    /// The rank of a local that is read.
    Get,
    /// The rank of a local that is written.
    Set,
    Constant,
    LongConstant,
    Alignment,
    Offset,
    /// An offset or constant that is added to the address of the function's frame.
    FrameOffset,
    LongFrameOffset,
    Callee,
    Branch,
    /// A byte of a float or a vector.
    Raw,
    /// A length or a count.
    Header,
    Other,
    /// Anything outside the code section.
    Data,
}

pub const FIELDS: usize = Field::Data as usize + 1;
pub const MOST_CONTEXTS: usize = 7;

/// The commonest bytes of a field, which take one choice instead of two.
type Favourites = Option<&'static [u8; 15]>;

const SMALL: Favourites = Some(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14]);
const OPCODES: Favourites = Some(&[32, 65, 33, 106, 11, 34, 40, 13, 2, 16, 54, 12, 68, 66, 69]);
const CONSTANTS: Favourites = Some(&[1, 0, 8, 4, 128, 3, 127, 2, 255, 16, 12, 32, 24, 132, 5]);
const TAILS: Favourites = Some(&[0, 128, 255, 1, 120, 193, 8, 192, 7, 127, 3, 194, 16, 2, 195]);
const OFFSETS: Favourites = Some(&[0, 8, 4, 16, 12, 24, 20, 32, 28, 40, 48, 36, 56, 44, 1]);
const FLOATS: Favourites =
    Some(&[0, 63, 240, 64, 153, 224, 191, 51, 127, 1, 255, 62, 192, 85, 248]);
const OTHERS: Favourites = Some(&[64, 1, 0, 127, 10, 2, 3, 124, 126, 4, 5, 6, 123, 7, 125]);

impl Field {
    /// The field's favourites, and its contexts: pairs of clues.
    ///
    /// A search chose the pairs, keeping only those that save enough to pay for their time.
    pub fn plan(self) -> (Favourites, &'static [[Clue; 2]]) {
        use Clue::*;
        match self {
            Self::Opcode => (
                OPCODES,
                &[
                    [Opcode1, StackTop],
                    [StackDepth, Opcodes3],
                    [Opcodes6, Bottom],
                    [LocalUsers, Opcodes2],
                    [Instruction1, Nothing],
                ],
            ),
            Self::SimdOpcode => (
                None,
                &[
                    [Opcodes2, Nothing],
                    [Opcodes4, Nothing],
                    [StackTop, Nothing],
                    [SameOpcode, Nothing],
                ],
            ),
            Self::Get => (
                SMALL,
                &[
                    [Opcodes2, FrameRank],
                    [RecentMakers, RecentUsers],
                    [Opcodes4, LocalUsers],
                    [RecentUsers, Opcodes6],
                    [SameOpcode, Opcodes6],
                    [Opcode1, Nothing],
                ],
            ),
            Self::Set => (
                SMALL,
                &[
                    [Opcodes3, Block],
                    [SameOpcode, Nothing],
                    [RecentMakers, RecentUsers],
                    [FrameRank, Nothing],
                    [Opcodes6, LocalUsers],
                    [Nothing, Nothing],
                ],
            ),
            Self::Constant => (
                CONSTANTS,
                &[
                    [StackTop, Opcodes2],
                    [Opcodes3, LocalUsers],
                    [ThisFunction, Byte1],
                    [LastConstant, Opcodes4],
                    [Opcode1, Nothing],
                    [Opcodes6, Bottom],
                ],
            ),
            Self::LongConstant => (
                TAILS,
                &[
                    [Nothing, Nothing],
                    [StackTop, Nothing],
                    [ThisFunction, Nothing],
                    [LastConstant, Opcodes3],
                    [Opcode1, Nothing],
                ],
            ),
            Self::Alignment => {
                (SMALL, &[[Opcode1, Nothing], [LastConstant, LocalMaker], [Byte1, Opcodes4]])
            }
            Self::Offset => (
                OFFSETS,
                &[
                    [LastOffset, Opcodes4],
                    [Byte1, Nothing],
                    [BaseOffset, Byte1],
                    [StackTop, Opcode1],
                    [BaseOffset, Opcodes6],
                ],
            ),
            Self::FrameOffset => (
                None,
                &[
                    [FrameLow, Opcodes4],
                    [FrameLowBefore, Opcodes4],
                    [ThisFunction, Nothing],
                    [SameOpcode, LastOffset],
                    [Byte1, Nothing],
                ],
            ),
            Self::LongFrameOffset => (
                SMALL,
                &[
                    [ThisFunction, Nothing],
                    [Nothing, Nothing],
                    [FrameHigh, FrameLow],
                    [ThisFunction, Bytes2],
                    [SameOpcode, Nothing],
                    [Opcodes2, Nothing],
                    [FrameHigh, Nothing],
                ],
            ),
            Self::Callee => (
                None,
                &[
                    [Opcodes4, StackDepth],
                    [Opcodes6, StackTop],
                    [ThisFunction, StackDepth],
                    [StackDepth, Bottom],
                    [SameOpcode, Nothing],
                    [Nothing, Nothing],
                ],
            ),
            Self::Branch => (
                SMALL,
                &[
                    [LastTarget, Bytes2],
                    [SameOpcode, Nothing],
                    [Opcodes6, Byte1],
                    [Block, Opcode1],
                    [Block, Opcodes4],
                ],
            ),
            Self::Raw => (FLOATS, &[[Nothing, Nothing], [Bytes2, Nothing], [Bytes4, Opcodes4]]),
            Self::Header => (None, &[[Nothing, Nothing], [Byte1, Nothing]]),
            Self::Other => (
                OTHERS,
                &[[Opcode1, Nothing], [Bytes2, Nothing], [Bottom, Byte1], [ThisFunction, Byte1]],
            ),
            Self::Data => {
                (None, &[[Byte1, Nothing], [Bytes3, Nothing], [Word, Nothing], [Column, Nothing]])
            }
        }
    }
}
