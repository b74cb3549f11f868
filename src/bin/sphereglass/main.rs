//! The command line: `run`, `merge` and `labs`.

#[cfg(not(target_arch = "wasm32"))]
mod commands;
#[cfg(not(target_arch = "wasm32"))]
mod listing;
#[cfg(not(target_arch = "wasm32"))]
mod output;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    use std::io::{ErrorKind, Write};

    match commands::execute().map(|text| std::io::stdout().lock().write_all(text.as_bytes())) {
        Err(refusal) => {
            eprintln!("{refusal}");
            2.into()
        }
        // A reader such as `head` may leave early.
        Ok(Err(error)) if error.kind() != ErrorKind::BrokenPipe => {
            eprintln!("cannot write the result: {error}");
            1.into()
        }
        Ok(_) => 0.into(),
    }
}

#[cfg(target_arch = "wasm32")]
fn main() {}
