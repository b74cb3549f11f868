//! Walks through a module byte by byte, and keeps the clues up to date.
//!
//! The walk follows the binary format only in order to predict better. It codes every byte once
//! whatever it finds, so an instruction that it does not know costs bits and nothing else.

mod instruction;

use alloc::vec::Vec;

use self::instruction::Function;
use crate::clues::{Clue::*, Clues, Field, hash};
use crate::coder::Coder;
use crate::model::Model;

/// The bytes that one call of [`Walk::advance`] codes: about a millisecond's worth.
const SLICE: usize = 8192;
const HEADER_LENGTH: usize = 8;
const CODE_SECTION: u8 = 10;

pub struct Walk<C> {
    pub coder: C,
    /// All the bytes when packing, and those before `place` when unpacking.
    pub bytes: Vec<u8>,
    place: usize,
    section_end: usize,
    in_code: bool,
    function_end: usize,
    model: Model,
    clues: Clues,
    /// The last four symbols and eight opcodes, the latest lowest.
    symbols: u32,
    opcodes: u64,
    /// For each opcode, its last operand.
    operands: [u32; 256],
    function: Function,
}

impl<C: Coder> Walk<C> {
    pub fn new(coder: C, bytes: Vec<u8>) -> Self {
        Self {
            coder,
            bytes,
            place: 0,
            section_end: HEADER_LENGTH,
            in_code: false,
            function_end: 0,
            model: Model::new(),
            clues: Clues::default(),
            symbols: 0,
            opcodes: 0,
            operands: [0; 256],
            function: Function::new(),
        }
    }

    /// Codes a slice of the bytes. Returns whether any are left.
    pub fn advance(&mut self) -> bool {
        let end = self.bytes.len().min(self.place + SLICE);
        while self.place < end {
            if self.place >= self.section_end {
                self.start_section();
            } else if !self.in_code {
                self.data();
            } else if self.place >= self.function_end {
                self.start_function();
            } else {
                self.instruction();
            }
        }
        self.place < self.bytes.len()
    }

    /// Codes the next byte. Beyond the end there are zeros, at no cost.
    #[inline(never)]
    fn byte(&mut self, field: Field) -> u8 {
        let Some(byte) = self.bytes.get_mut(self.place) else { return 0 };
        let clues = &mut self.clues;
        clues[Byte1] = self.symbols & 0xff;
        clues[Bytes2] = self.symbols & 0xffff;
        clues[Bytes3] = self.symbols & 0xff_ffff;
        clues[Bytes4] = self.symbols;
        let (locals, ranked) = (&self.function.locals, matches!(field, Field::Get | Field::Set));
        let known = if C::PACKS && ranked { locals.rank(*byte) } else { *byte };
        let symbol = self.model.code(&mut self.coder, field, clues, known);
        *byte = if ranked { locals.index(symbol) } else { symbol };
        clues[Prefix] = hash(clues[Prefix], u32::from(symbol) + 1);
        self.symbols = self.symbols << 8 | u32::from(symbol);
        self.place += 1;
        *byte
    }

    /// Codes a LEB128 number, whose first byte is of one field and the rest of another.
    #[inline(never)]
    fn number(&mut self, first: Field, rest: Field) -> u32 {
        self.clues[Prefix] = 0;
        let (mut value, mut shift) = (0, 0);
        loop {
            let byte = self.byte(if shift == 0 { first } else { rest });
            value |= u32::from(byte & 0x7f).unbounded_shl(shift);
            shift += 7;
            if byte < 0x80 || shift > 63 {
                return value;
            }
        }
    }

    fn other(&mut self) -> u32 {
        self.number(Field::Other, Field::Other)
    }

    fn raw(&mut self, length: usize) {
        for _ in 0..length {
            self.byte(Field::Raw);
        }
    }

    /// Codes a length, and returns where it ends.
    fn extent(&mut self) -> usize {
        let length = self.number(Field::Header, Field::Header);
        self.place.saturating_add(length as usize)
    }

    /// Codes the length of a list. The cap keeps a slice short, whatever the bytes.
    fn count(&mut self) -> u32 {
        self.number(Field::Header, Field::Header).min(1000)
    }

    fn start_section(&mut self) {
        self.in_code = self.byte(Field::Header) == CODE_SECTION;
        self.section_end = self.extent();
        if self.in_code {
            self.count();
        }
    }

    #[inline(never)]
    fn start_function(&mut self) {
        self.function = Function::new();
        self.clues[ThisFunction] += 1;
        self.function_end = self.extent();
        // Runs of locals: how many, and of which type.
        for _ in 0..self.count() {
            self.other();
            self.other();
        }
    }

    /// Codes a byte of text or of a table.
    #[inline(never)]
    fn data(&mut self) {
        self.clues[Prefix] = 0;
        self.clues[Column] = (self.place as u32 % 4) << 8 | self.symbols >> 24;
        let byte = self.byte(Field::Data);
        let longer = hash(self.clues[Word], byte.to_ascii_lowercase().into());
        self.clues[Word] = if byte.is_ascii_alphabetic() { longer } else { 0 };
    }
}
