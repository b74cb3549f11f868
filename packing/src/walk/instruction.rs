//! One instruction: its operands, and the clues that it leaves for the next.

use super::Walk;
use crate::clues::{Clue::*, Field, hash};
use crate::coder::Coder;
use crate::locals::Locals;

const BLOCK: u8 = 0x02;
const IF: u8 = 0x04;
const END: u8 = 0x0b;
const LOCAL_GET: u8 = 0x20;
const LOCAL_SET: u8 = 0x21;
const LOCAL_TEE: u8 = 0x22;
const GLOBAL_GET: u8 = 0x23;
const I32_CONST: u8 = 0x41;
const SIMD: u8 = 0xfd;
/// Stands for the SIMD store, which has no opcode of one byte.
const V128_STORE: u8 = 0xfe;

/// What is known of the present function.
pub struct Function {
    pub locals: Locals,
    last_local: u8,
    /// The local that points to the function's frame in memory.
    frame: Option<u8>,
    /// The local at the bottom of the stack, which is where a store goes.
    bottom: Option<u8>,
    /// A byte for each value on the stack: the opcode that made it.
    stack: u64,
    /// Two bits for each open block: its kind.
    blocks: u64,
    depth: u32,
    /// The depth that the last branch went to.
    branch_target: u32,
}

impl Function {
    pub fn new() -> Self {
        let (locals, frame, bottom) = (Locals::new(), None, None);
        Self {
            locals,
            last_local: 0,
            frame,
            bottom,
            stack: 0,
            blocks: 0,
            depth: 0,
            branch_target: 0,
        }
    }
}

impl<C: Coder> Walk<C> {
    #[inline(never)]
    pub(super) fn instruction(&mut self) {
        let (function, clues) = (&mut self.function, &mut self.clues);
        let local = *function.locals.get(function.last_local);
        clues[Prefix] = 0;
        clues[LocalMaker] = local.maker.into();
        clues[LocalUsers] = local.users.into();
        clues[StackTop] = function.stack as u32 & 0xffff;
        clues[StackDepth] = function.stack.leading_zeros() / 8;
        clues[Block] = function.blocks as u32 & 15;
        clues[LastTarget] = function.depth.wrapping_sub(function.branch_target);
        let mut opcode = self.byte(Field::Opcode);

        let previous = self.opcodes as u8;
        let follows_local = (LOCAL_GET..=LOCAL_TEE).contains(&previous);
        if follows_local {
            self.function.locals.get(self.function.last_local).users =
                local.users << 8 | u16::from(opcode);
        }
        self.push_opcode(opcode);
        self.clues[Prefix] = 0;
        let top = Some(self.function.last_local).filter(|_| follows_local);
        match opcode {
            BLOCK..=IF => {
                self.other();
                self.function.blocks = self.function.blocks << 2 | u64::from(opcode - 1);
                self.function.depth += 1;
            }
            END => {
                self.function.blocks >>= 2;
                self.function.depth = self.function.depth.saturating_sub(1);
            }
            // br and br_if, then br_table.
            0x0c | 0x0d => self.branch(),
            0x0e => (0..=self.count()).for_each(|_| self.branch()),
            // call, then call_indirect.
            0x10 => _ = self.number(Field::Callee, Field::Callee),
            0x11 => _ = (self.other(), self.other()),
            LOCAL_GET..=LOCAL_TEE => self.local(opcode, previous),
            // Globals, tables, memory's size, references and the instructions of two bytes.
            GLOBAL_GET..=0x26 | 0x3f | 0x40 | 0xd0 | 0xd2 => _ = self.other(),
            0xfc => match self.other() {
                10 => self.raw(2),
                11 => self.raw(1),
                _ => {}
            },
            // Loads, then stores.
            0x28..=0x35 => self.memory_access(top),
            0x36..=0x3e => self.memory_access(self.function.bottom),
            I32_CONST if top.is_some() && top == self.function.frame => _ = self.frame_offset(),
            // Constants: integers, f32 and f64.
            I32_CONST | 0x42 => {
                self.number(Field::Constant, Field::LongConstant);
                self.clues[LastConstant] = self.clues[Prefix];
            }
            0x43 => self.raw(4),
            0x44 => self.raw(8),
            SIMD => opcode = self.simd(top),
            _ => {}
        }
        self.finish_instruction(opcode);
    }

    fn push_opcode(&mut self, opcode: u8) {
        self.opcodes = self.opcodes << 8 | u64::from(opcode);
        let (clues, last_four) = (&mut self.clues, self.opcodes as u32);
        clues[Opcode1] = last_four & 0xff;
        clues[Opcodes2] = last_four & 0xffff;
        clues[Opcodes3] = last_four & 0xff_ffff;
        clues[Opcodes4] = last_four;
        clues[Opcodes6] = hash(hash(0, last_four), (self.opcodes >> 32) as u32 & 0xffff);
        clues[SameOpcode] = hash(self.operands[usize::from(opcode)], opcode.into());
    }

    fn branch(&mut self) {
        let levels = self.number(Field::Branch, Field::Other);
        self.function.branch_target = self.function.depth.wrapping_sub(levels);
    }

    fn local(&mut self, opcode: u8, previous: u8) {
        let locals = &mut self.function.locals;
        let joined = |[a, b, c]: [u8; 3]| u32::from_le_bytes([a, b, c, 0]);
        let recent = [1, 2, 3].map(|rank| *locals.get(locals.index(rank)));
        self.clues[RecentMakers] = joined(recent.map(|local| local.maker));
        self.clues[RecentUsers] = joined(recent.map(|local| local.users as u8));
        self.clues[FrameRank] = self.function.frame.map_or(0, |frame| locals.rank(frame)).into();

        let field = if opcode == LOCAL_GET { Field::Get } else { Field::Set };
        let index = self.number(field, Field::Other).min(255) as u8;
        let function = &mut self.function;
        function.locals.record_use(index);
        function.last_local = index;
        if opcode != LOCAL_GET {
            let local = function.locals.get(index);
            (local.maker, local.users) = (previous, 0);
        }
        // A function opens its frame with global.get, i32.const, i32.sub, local.tee.
        if opcode == LOCAL_TEE && (self.opcodes >> 24) as u8 == GLOBAL_GET {
            function.frame = Some(index);
        }
    }

    /// Codes the alignment, and the offset from the local `base`.
    fn memory_access(&mut self, base: Option<u8>) {
        self.number(Field::Alignment, Field::Other);
        let index = base.unwrap_or(u8::MAX);
        self.clues[BaseOffset] = self.function.locals.get(index).offset.into();
        let offset = if base.is_some() && base == self.function.frame {
            self.frame_offset()
        } else {
            self.number(Field::Offset, Field::Other)
        };
        self.function.locals.get(index).offset = offset as u8;
        self.clues[LastOffset] = offset;
    }

    fn frame_offset(&mut self) -> u32 {
        let offset = self.number(Field::FrameOffset, Field::LongFrameOffset);
        self.clues[FrameLowBefore] = self.clues[FrameLow];
        (self.clues[FrameLow], self.clues[FrameHigh]) = (offset & 0x7f, offset >> 7);
        offset
    }

    /// Codes the rest of a SIMD instruction, and returns a plain opcode with the same effect.
    fn simd(&mut self, top: Option<u8>) -> u8 {
        let opcode = self.number(Field::SimdOpcode, Field::Other);
        self.opcodes >>= 8;
        self.push_opcode(if opcode == 11 { V128_STORE } else { 0xc5 + (opcode % 56) as u8 });
        match opcode {
            0..=10 | 92 | 93 => self.memory_access(top),
            11 => self.memory_access(self.function.bottom),
            // A constant or a shuffle, then the instructions that name a lane.
            12 | 13 => self.raw(16),
            21..=34 => self.raw(1),
            84..=91 => {
                self.memory_access(None);
                self.raw(1);
            }
            _ => {}
        }
        match opcode {
            0..=10 | 15..=22 | 92 | 93 => 0x29,
            11 => 0x37,
            12 => 0x42,
            _ => 0x7c,
        }
    }

    /// Follows the stack, roughly, and remembers the instruction.
    fn finish_instruction(&mut self, opcode: u8) {
        let (function, clues) = (&mut self.function, &mut self.clues);
        if function.stack == 0 {
            function.bottom = Some(function.last_local).filter(|_| opcode == LOCAL_GET);
            clues[Bottom] = if function.bottom == function.frame { 0 } else { opcode.into() };
        }
        let made = self.opcodes & 0xff;
        function.stack = match opcode {
            LOCAL_GET => {
                function.stack << 8 | u64::from(!function.locals.get(function.last_local).maker)
            }
            LOCAL_TEE => function.stack,
            GLOBAL_GET | I32_CONST..=0x44 => function.stack << 8 | made,
            // br_if, drop and the setters, then stores, then select.
            0x0d | 0x1a | LOCAL_SET | 0x24 => function.stack >> 8,
            0x36..=0x3e => function.stack >> 16,
            0x1b => function.stack >> 24 << 8 | made,
            // Loads and unary operators, then binary operators.
            0x28..=0x35
            | 0x45
            | 0x50
            | 0x67..=0x69
            | 0x79..=0x7b
            | 0x8b..=0x91
            | 0x99..=0x9f
            | 0xa7..=0xc4 => function.stack >> 8 << 8 | made,
            0x46..=0xa6 => function.stack >> 16 << 8 | made,
            _ => 0,
        };
        self.operands[made as usize] = clues[Prefix];
        clues[Instruction1] = hash(clues[Prefix], made as u32);
    }
}
