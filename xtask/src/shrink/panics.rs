//! Sends every panic to one place, so that no message or source location need be shipped.
//!
//! Stable Rust has no switch for this.

use anyhow::Result;
use walrus::ir::{self, Call, Instr, InstrLocId, InstrSeq, VisitorMut};
use walrus::{ConstExpr, DataKind, FunctionId, Module};

/// The export of `src/web` that panics with a fixed message.
const REPORTER: &str = "report_bug";

/// Parts of the names of std's functions that word a panic. `panic_fmt` is what they all call.
const PANICKING: [&str; 10] = [
    "::panicking::panic_fmt",
    "::panicking::panic_bounds_check",
    "::panicking::panic_const::",
    "::panicking::assert_failed",
    "::cell::panic_already",
    "::slice_index_fail",
    "::slice_error_fail",
    "::len_mismatch_fail",
    "::unwrap_failed",
    "::expect_failed",
];

/// Makes each panic call [`REPORTER`] instead, and drops what only the messages needed.
pub fn merge(module: &mut Module) -> Result<()> {
    let reporter = module.exports.get_func(REPORTER)?;
    let is_panicking = |name: &str| {
        name.ends_with("::panicking::panic") || PANICKING.iter().any(|part| name.contains(part))
    };
    let panicking = module.funcs.iter().filter(|f| f.name.as_deref().is_some_and(is_panicking));
    let mut redirect = Redirect { panicking: panicking.map(|f| f.id()).collect(), reporter };
    for (_, function) in module.funcs.iter_local_mut().filter(|(id, _)| *id != reporter) {
        ir::dfs_pre_order_mut(&mut redirect, function, function.entry_block());
    }
    walrus::passes::gc::run(module);
    blank_locations(module);
    Ok(())
}

struct Redirect {
    panicking: Vec<FunctionId>,
    reporter: FunctionId,
}

impl VisitorMut for Redirect {
    fn start_instr_seq_mut(&mut self, block: &mut InstrSeq) {
        // After `unreachable`, wasm does not care what is left on the stack.
        if let [before @ .., (Instr::Call(call), _), end @ (Instr::Unreachable(_), _)] =
            block.instrs.as_slice()
            && self.panicking.contains(&call.func)
        {
            let kept = before.iter().rposition(|(instr, _)| !only_prepares(instr));
            let ending =
                [(Call { func: self.reporter }.into(), InstrLocId::default()), end.clone()];
            block.instrs.splice(kept.map_or(0, |last| last + 1).., ending);
        }
    }
}

/// Whether an instruction just before a panic can only serve its message.
fn only_prepares(instr: &Instr) -> bool {
    use Instr::*;
    matches!(
        instr,
        Const(_)
            | LocalGet(_)
            | LocalSet(_)
            | LocalTee(_)
            | Unop(_)
            | Binop(_)
            | Load(_)
            | Store(_)
    )
}

/// Zeroes each `core::panic::Location`: address and length of a `.rs` file's name, line, column.
fn blank_locations(module: &mut Module) {
    let segments: Vec<_> = module.data.iter().map(|data| data.id()).collect();
    for id in segments {
        let data = module.data.get_mut(id);
        let DataKind::Active { offset: ConstExpr::Value(ir::Value::I32(start)), .. } = data.kind
        else {
            continue;
        };
        let bytes = &mut data.value;
        for at in (0..bytes.len().saturating_sub(15)).step_by(4) {
            let word = |index: usize| {
                let at = at + 4 * index;
                u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
                    as usize
            };
            let name = word(0).checked_sub(start as usize);
            let name = name.and_then(|name| bytes.get(name..=name + word(1)));
            if name.is_some_and(|name| name.ends_with(b".rs\0") && name.is_ascii()) {
                bytes[at..at + 16].fill(0);
            }
        }
    }
}
