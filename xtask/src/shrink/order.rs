//! Renumbers functions and locals, so that similar code comes out as similar bytes.

use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, Function, FunctionSection, Instruction};
use wasmparser::{CodeSectionReader, FunctionBody, FunctionSectionReader, Parser};

/// Puts functions in the order of their names, and locals in the order of their first use.
pub fn renumber(wasm: &[u8]) -> Result<Vec<u8>> {
    // Parsing keeps the order of the functions, the imported ones first.
    let parsed = walrus::Module::from_buffer(wasm)?;
    let names: Vec<_> =
        parsed.funcs.iter_local().map(|(id, _)| &parsed.funcs.get(id).name).collect();
    let imported = (parsed.funcs.iter().count() - names.len()) as u32;
    let mut old_places: Vec<usize> = (0..names.len()).collect();
    old_places.sort_by_key(|&place| names[place]);
    let mut new_places = vec![0; old_places.len()];
    for (new, &old) in (0..).zip(&old_places) {
        new_places[old] = new;
    }
    let mut renumbering =
        Renumbering { imported, old_places, new_places, arities: Vec::new(), types: Vec::new() };
    let mut module = wasm_encoder::Module::new();
    renumbering.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}

struct Renumbering {
    imported: u32,
    old_places: Vec<usize>,
    new_places: Vec<u32>,
    /// The number of parameters of each type.
    arities: Vec<u32>,
    /// The type of each function, in the old order.
    types: Vec<u32>,
}

impl Renumbering {
    fn body(&mut self, body: &FunctionBody, arity: u32) -> Result<Function, Error> {
        let mut types = Vec::new();
        for run in body.get_locals_reader()? {
            let (count, kind) = run?;
            types.extend(vec![self.val_type(kind)?; count as usize]);
        }
        let (mut met, mut instructions) = (Vec::new(), Vec::new());
        let mut reader = body.get_operators_reader()?;
        while !reader.eof() {
            let mut instruction = self.parse_instruction(&mut reader)?;
            if let Instruction::LocalGet(index)
            | Instruction::LocalSet(index)
            | Instruction::LocalTee(index) = &mut instruction
                && let Some(local) = index.checked_sub(arity)
            {
                let place = met.iter().position(|&other| other == local).unwrap_or_else(|| {
                    met.push(local);
                    met.len() - 1
                });
                *index = arity + place as u32;
            }
            instructions.push(instruction);
        }
        let mut function =
            Function::new_with_locals_types(met.iter().map(|&local| types[local as usize]));
        for instruction in &instructions {
            function.instruction(instruction);
        }
        Ok(function)
    }
}

impl Reencode for Renumbering {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, Error> {
        let place = index.checked_sub(self.imported);
        Ok(place.map_or(index, |place| self.imported + self.new_places[place as usize]))
    }

    fn parse_type_section(
        &mut self,
        output: &mut wasm_encoder::TypeSection,
        section: wasmparser::TypeSectionReader,
    ) -> Result<(), Error> {
        for signature in section.into_iter_err_on_gc_types() {
            let signature = self.func_type(signature?)?;
            self.arities.push(signature.params().len() as u32);
            output.ty().func_type(&signature);
        }
        Ok(())
    }

    fn parse_function_section(
        &mut self,
        output: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Result<(), Error> {
        self.types = section.into_iter().collect::<Result<_, _>>()?;
        for &old in &self.old_places {
            output.function(self.types[old]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        output: &mut CodeSection,
        section: CodeSectionReader,
    ) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        for old in self.old_places.clone() {
            output.function(&self.body(&bodies[old], self.arities[self.types[old] as usize])?);
        }
        Ok(())
    }

    /// Names and other notes for tools are left out.
    fn parse_custom_section(
        &mut self,
        _: &mut wasm_encoder::Module,
        _: wasmparser::CustomSectionReader,
    ) -> Result<(), Error> {
        Ok(())
    }
}
