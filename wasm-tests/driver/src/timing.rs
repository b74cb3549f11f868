//! Timed runs, and the best of several.

use anyhow::Result;
use serde_json::Value;

/// A run is repeated until this many seconds are spent, or `MOST_RUNS` runs are made.
const BUDGET: f64 = 3.0;
const MOST_RUNS: usize = 5;

/// The result of a run and its duration on the wall clock.
pub struct Timed {
    /// The duration.
    pub seconds: f64,
    /// The result, as `sphereglass run` prints it.
    pub result: Value,
}

/// Several timings of one run.
pub struct Repeats {
    /// The seconds that the first took, with cold caches.
    pub first: f64,
    /// The fastest, which other work on the machine disturbed least.
    pub best: Timed,
    /// How many there were.
    pub count: usize,
}

/// Times a short run up to five times, and a long one once.
pub fn repeat(mut run: impl FnMut() -> Result<Timed>) -> Result<Repeats> {
    let best = run()?;
    let mut spent = best.seconds;
    let mut repeats = Repeats { first: best.seconds, best, count: 1 };
    while repeats.count < MOST_RUNS && spent < BUDGET {
        let next = run()?;
        spent += next.seconds;
        repeats.count += 1;
        if next.seconds < repeats.best.seconds {
            repeats.best = next;
        }
    }
    Ok(repeats)
}
