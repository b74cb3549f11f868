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

    #[test]
    fn only_layout_and_comments_are_dropped() {
        let text =
            "/**\n * Doc.\n */\n  f('//', /* kept */ 1);\n\n  // Why.\n/* a */ * { top: 0 }\n";
        assert_eq!(without_layout(text), "f('//', /* kept */ 1);\n* { top: 0 }\n");
    }
}
