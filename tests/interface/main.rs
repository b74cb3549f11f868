//! What every lab shares: formulas, links, sweeps, exports and the command line.

mod command_line;
#[path = "../common/mod.rs"]
mod common;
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
