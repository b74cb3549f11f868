//! What every lab shares: formulas, links, sweeps, exports and the command line.

mod command_line;
mod corpus;
mod exports;
mod expressions;
mod labs;
mod links;
mod manual;
mod numerics;
mod sweeps;

use sphereglass::export::Json;
use sphereglass::lab::Report;
use sphereglass::link::Request;
use sphereglass::math::random::Stream;

/// How many cases a property test runs: `quick`, or `thorough` with `SPHEREGLASS_THOROUGH=1`.
fn cases(quick: u64, thorough: u64) -> u64 {
    if std::env::var_os("SPHEREGLASS_THOROUGH").is_some() { thorough } else { quick }
}

fn pick<'a, T>(stream: &mut Stream, items: &'a [T]) -> &'a T {
    &items[stream.index(items.len())]
}

/// Up to `most` of `pieces` in a row.
fn jumble(stream: &mut Stream, pieces: &[&str], most: usize) -> String {
    (0..=stream.index(most)).map(|_| *pick(stream, pieces)).collect()
}

fn json(request: &Request, report: &Report) -> String {
    serde_json::to_string(&Json::result(request, report)).unwrap()
}
