//! All of the project's automation: `cargo xtask --help`.

mod gallery;
mod inspect;
mod process;
mod setup;
mod shrink;
mod site;
mod test;
mod text;
mod wasm;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use driver::{Reply, Server, paths};

use crate::process::{Run, cargo};
use crate::test::Suite;
use crate::wasm::Profile;

xflags::xflags! {
    /// Sets up what is missing, then builds, serves, tests or times sphereglass.
    cmd xtask {
        /// Build the site and serve it on loopback.
        cmd serve {
            /// Skip link-time optimisation: a larger site, rebuilt sooner.
            optional --quick
            /// The port. By default 8000, or a free one if that is taken.
            optional --port port: u16
        }
        /// Write the static site to dist/, and check its size.
        cmd dist {
            /// Skip link-time optimisation and the check of the size.
            optional --quick
            /// Leave the gallery's thumbnails as they are.
            optional --no-thumbnails
        }
        /// Run every test: native, in wasm and in each installed browser.
        cmd test {
            /// Run only this suite: native, wasm or browser.
            optional suite: Suite
            /// Run only the tests whose name contains this.
            optional filter: String
            /// Skip link-time optimisation.
            optional --quick
        }
        /// Print each speed ratio against its baseline, both measured now.
        cmd bench {
            /// Run only the benchmarks whose name contains this.
            optional filter: String
            /// Skip link-time optimisation.
            optional --quick
            /// Use the site and the command line as they were last built.
            optional --no-build
        }
        /// Save a picture of the whole page for a link, and print the console's errors.
        cmd shot {
            required link: String
            required png: PathBuf
            /// Use a phone's screen.
            optional --phone
            /// Prefer the dark theme.
            optional --dark
            /// Run this JavaScript first, as the body of an async function, and print its value.
            optional --script script: String
            /// Use the site as it was last built.
            optional --no-build
        }
        /// Time links in Chromium.
        cmd time {
            repeated links: String
            /// The number of workers. By default, the page's choice.
            optional --workers workers: usize
            /// Skip link-time optimisation.
            optional --quick
            /// Use the site as it was last built.
            optional --no-build
        }
        /// Run cargo for the wasm target: cargo xtask wasm -- clippy --lib
        cmd wasm {
            repeated args: OsString
        }
    }
}

fn main() -> ExitCode {
    match run(Xtask::from_env_or_exit().subcommand) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: XtaskCmd) -> Result<()> {
    match command {
        XtaskCmd::Serve(flags) => serve(&flags),
        XtaskCmd::Dist(flags) => {
            site::build(Profile::new(flags.quick))?;
            site::check_size(Profile::new(flags.quick))?;
            if flags.no_thumbnails { Ok(()) } else { gallery::draw() }
        }
        XtaskCmd::Test(flags) => test::run(flags.suite, flags.filter, Profile::new(flags.quick)),
        XtaskCmd::Bench(flags) => bench(&flags),
        XtaskCmd::Shot(flags) => inspect::shot(&flags),
        XtaskCmd::Time(flags) => inspect::time(&flags),
        XtaskCmd::Wasm(flags) => wasm::cargo()?.args(flags.args).run(),
    }
}

fn serve(flags: &Serve) -> Result<()> {
    site::build(Profile::new(flags.quick))?;
    let listen = |port| Server::start(port, |path| Reply::file(&paths::dist(), path));
    let server = match flags.port {
        Some(port) => listen(port)?,
        None => listen(8000).or_else(|_| listen(0))?,
    };
    println!("sphereglass is at {} (Ctrl-C stops it)", server.url);
    // The site is usable meanwhile, and also without them.
    if let Err(error) = gallery::draw() {
        eprintln!("The gallery lacks thumbnails: {error:#}");
    }
    loop {
        std::thread::park();
    }
}

fn bench(flags: &Bench) -> Result<()> {
    setup::chromium()?;
    setup::python()?;
    if !flags.no_build {
        site::build(Profile::new(flags.quick))?;
        process::build_command_line()?;
    }
    cargo().args(["run", "--quiet", "--package", "benches", "--"]).args(&flags.filter).run()
}
