//! Makes a full build small. "Size" in docs/development.md says what each step saves.

mod order;
mod panics;

use anyhow::{Result, ensure};
use wasm_encoder::{CustomSection, Section};

use crate::wasm::Module;

/// Trims and rearranges wasm-bindgen's module and its glue.
pub fn bound_module(module: &mut walrus::Module, glue: &str) -> Result<Module> {
    panics::merge(module)?;
    let glue = shorten_imports(module, glue);
    let wasm = order::renumber(&module.emit_wasm())?;
    wasmparser::validate(&wasm)?;
    Ok(Module { wasm, glue: without_layout(&glue) })
}

/// Numbers the imports. Their names end in hashes, which no compression shortens.
fn shorten_imports(module: &mut walrus::Module, glue: &str) -> String {
    let mut glue = glue.to_owned();
    for (number, import) in module.imports.iter_mut().enumerate() {
        let entry = format!("{}: function", import.name);
        if glue.matches(&entry).count() == 1 {
            import.name = number.to_string();
            glue = glue.replace(&entry, &format!("{number}: function"));
        }
    }
    glue
}

/// A script or style sheet without indentation, blank lines, and lines that are all comment.
///
/// No string in it may span lines.
pub fn without_layout(text: &str) -> String {
    let mut in_comment = false;
    let mut kept = String::new();
    for mut line in text.lines().map(str::trim) {
        if in_comment || line.starts_with("/*") {
            let after = line.split_once("*/").map(|(_, after)| after.trim_start());
            in_comment = after.is_none();
            line = after.unwrap_or_default();
        }
        if !line.is_empty() && !line.starts_with("//") {
            kept.extend([line, "\n"]);
        }
    }
    kept
}

/// The `unpacker`, with `wasm` packed in the custom section that `www/start.js` looks for.
pub fn self_extracting(mut unpacker: Vec<u8>, wasm: &[u8]) -> Result<Vec<u8>> {
    let packed = packing::pack(wasm);
    ensure!(packing::unpack(packed.clone()) == wasm, "the packed module unpacks to another");
    CustomSection { name: "packed".into(), data: packed.into() }.append_to(&mut unpacker);
    Ok(unpacker)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_shrinks(before: &str, after: &str) -> Result<()> {
        let mut module = walrus::Module::from_buffer(&wat::parse_str(before)?)?;
        let shrunk = bound_module(&mut module, "")?.wasm;
        let mut expected = wat::parse_str(after)?;
        expected.truncate(shrunk.len()); // The names follow.
        assert_eq!(shrunk, expected);
        Ok(())
    }

    #[test]
    fn panics_merge_and_what_else_ends_a_block_stays() -> Result<()> {
        assert_shrinks(
            r#"(module
                (func $core::panicking::panic_fmt (param i32) unreachable)
                (func $core::panicking::panic_bounds_check (param i32) unreachable)
                (func $throw (param i32) unreachable)
                (func $b (export "report_bug") i32.const 1 call $core::panicking::panic_fmt unreachable)
                (func $a (export "a") (param i32) (local i32 f64)
                    f64.const 1 local.set 2
                    block
                        local.get 1 br_if 0
                        local.get 0 call $core::panicking::panic_bounds_check unreachable
                    end
                    i32.const 2 call $throw unreachable))"#,
            r#"(module
                (type (func))
                (func $a (param i32) (local f64 i32)
                    f64.const 1 local.set 1
                    block local.get 2 br_if 0 call $b unreachable end
                    i32.const 2 call $throw unreachable)
                (func $b i32.const 1 call $panic_fmt unreachable)
                (func $panic_fmt (param i32) unreachable)
                (func $throw (param i32) unreachable)
                (export "report_bug" (func $b))
                (export "a" (func $a)))"#,
        )
    }

    #[test]
    fn only_source_locations_are_blanked() -> Result<()> {
        let module = |location: &str| {
            format!(
                r#"(module (memory (export "memory") 1) (func (export "report_bug"))
                (data (i32.const 64) "a.rs\00b.c\00\00\00\00{location}\45\00\00\00\03\00\00\00textmore"))"#
            )
        };
        assert_shrinks(&module(r"\40\00\00\00\04\00\00\00linecol."), &module(&r"\00".repeat(16)))
    }

    #[test]
    fn only_layout_and_comments_are_dropped() {
        let text =
            "/**\n * Doc.\n */\n  f('//', /* kept */ 1);\n\n  // Why.\n/* a */ * { top: 0 }\n";
        assert_eq!(without_layout(text), "f('//', /* kept */ 1);\n* { top: 0 }\n");
    }
}
