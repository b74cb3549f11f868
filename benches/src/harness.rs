//! Times links and baselines, and prints each figure beside its target.

use std::cell::{Cell, OnceCell};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use driver::{Engine, Page, Timed, command_line, paths, repeat};
use serde_json::Value;

/// A benchmark's name within its topic, and the function that measures it.
pub type Case = (&'static str, fn(&Bench) -> Result<()>);

/// The state that cases share.
#[derive(Default)]
pub struct Bench {
    page: OnceCell<Page>,
    met: Cell<usize>,
    missed: Cell<usize>,
}

impl Bench {
    /// Chromium with the site, started on first use.
    pub fn page(&self) -> Result<&Page> {
        if let Some(page) = self.page.get() {
            return Ok(page);
        }
        let page = Page::start(Engine::Chromium)?;
        Ok(self.page.get_or_init(|| page))
    }

    /// Times a link on a fresh page: the best of up to five runs within about three seconds.
    pub fn in_chromium(&self, link: &str, workers: usize) -> Result<Timed> {
        let page = self.page()?;
        page.open_quiet()?;
        Ok(repeat(|| page.compute(link, Some(workers)))?.best)
    }

    /// Times a link on the command line, in the same way.
    pub fn on_command_line(&self, link: &str, threads: usize) -> Result<Timed> {
        Ok(repeat(|| command_line::compute(link, threads))?.best)
    }

    /// Runs a program of `benches/baselines/` on one thread, and returns its lines of JSON.
    /// `command` is the file and its arguments, such as `langevin.py packed --n 40`.
    pub fn baseline(&self, command: &str) -> Result<Vec<Value>> {
        let mut python = Command::new(paths::python());
        python.current_dir(paths::root().join("benches/baselines"));
        // A forced kernel or cache size would slow OpenBLAS down, and flatter us.
        for (name, _) in std::env::vars_os() {
            if name.to_string_lossy().starts_with("OPENBLAS_") {
                python.env_remove(name);
            }
        }
        python.envs(["OMP", "MKL", "NUMBA"].map(|library| (format!("{library}_NUM_THREADS"), "1")));
        python.env("VECLIB_MAXIMUM_THREADS", "1");
        let output = python.args(command.split_whitespace()).stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "the baseline `{command}` failed");
        let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
        let lines: Vec<Value> = lines.collect::<Result<_, _>>()?;
        ensure!(!lines.is_empty(), "the baseline `{command}` printed nothing");
        Ok(lines)
    }

    /// Prints a figure that has no target.
    pub fn report(&self, what: &str, value: f64, unit: &str) {
        println!("  {what:<52}{:>9} {unit}", rounded(value));
    }

    /// Prints how many times faster we are than a baseline, given both times in `unit`.
    pub fn ratio(&self, what: &str, baseline: f64, ours: f64, unit: &str, target: f64) {
        let ratio = baseline / ours;
        let times = format!("{} {unit} against {}", rounded(ours), rounded(baseline));
        self.judge(what, ratio, "×", &format!("at least {target}; {times}"), ratio >= target);
    }

    /// Prints a figure that must not exceed a limit.
    pub fn at_most(&self, what: &str, value: f64, unit: &str, limit: f64) {
        self.judge(what, value, unit, &format!("at most {}", rounded(limit)), value <= limit);
    }

    fn judge(&self, what: &str, value: f64, unit: &str, target: &str, met: bool) {
        let (verdict, count) = if met { ("met", &self.met) } else { ("MISSED", &self.missed) };
        count.set(count.get() + 1);
        self.report(what, value, &format!("{unit:<3}{verdict:<7}({target})"));
    }

    /// The count of targets met and missed so far.
    pub fn summary(&self) -> String {
        format!("Targets: {} met, {} missed.", self.met.get(), self.missed.get())
    }
}

/// The number at a JSON pointer, such as `/step_us` or `/values/pressure`.
pub fn number(json: &Value, pointer: &str) -> Result<f64> {
    json.pointer(pointer).and_then(Value::as_f64).with_context(|| format!("no number at {pointer}"))
}

/// Three significant digits, which is more than a timing has.
fn rounded(value: f64) -> String {
    let decimals = [100.0, 10.0, 1.0, 0.1, 0.01].iter().filter(|&&step| value < step).count();
    format!("{value:.*}", if value == 0.0 { 0 } else { decimals })
}
