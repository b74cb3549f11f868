//! Splits a run across machines. A part is the outputs of some of its jobs, as text.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use super::Runner;
use crate::VERSION;
use crate::lab::{Demand, Digest, Order, Refusal, Update};
use crate::link::Request;

const HEADING: &str = "sphereglass part";
const LINE_LENGTH: usize = 100;

/// Part `number` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// Reads `K/N`.
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let numbers = text.split_once('/').and_then(|(number, count)| {
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        numbers
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or_else(|| Refusal::new("shard", "write K/N with K from 1 to N, such as 3/16"))
    }

    /// Whole cells are dealt out if there are enough, and otherwise the jobs of each batch. Every
    /// shard runs a job that is in no batch, since its batches may need it.
    fn takes(self, order: &Order, cells: usize) -> bool {
        let lot = match (order.cell, order.place) {
            (Some(cell), _) if cells >= self.count as usize => cell,
            (cell, Some(place)) => cell.unwrap_or(0) + place,
            (_, None) => return true,
        };
        lot % self.count == self.number - 1
    }
}

/// The outputs of one shard.
#[derive(Serialize, Deserialize)]
pub struct Part {
    pub link: String,
    pub shard: Shard,
    pub outputs: Vec<Update>,
}

impl Part {
    /// Runs this shard's share of `request`.
    pub fn compute(
        runner: &mut Runner,
        request: &Request,
        demand: &Demand,
        shard: Shard,
    ) -> Result<Self, Refusal> {
        runner.run_some(request, demand, &|order| shard.takes(order, request.cells()))?;
        Ok(Self { link: request.shown_link().query(), shard, outputs: runner.store.in_use() })
    }

    /// A line for people, then the contents and their checksum in base64.
    pub fn write(&self) -> String {
        let mut bytes = postcard::to_allocvec(self).unwrap_or_default();
        bytes.extend(Digest::of(VERSION, &bytes).bytes());
        let Shard { number, count } = self.shard;
        let mut text = format!("{HEADING} {number}/{count} from {VERSION}\n");
        for line in bytes.chunks(LINE_LENGTH / 4 * 3) {
            BASE64_STANDARD.encode_string(line, &mut text);
            text.push('\n');
        }
        text
    }

    pub fn read(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}').trim_start();
        let (heading, body) = text.split_once(['\n', '\r']).unwrap_or((text, ""));
        let Some(heading) = heading.strip_prefix(HEADING) else {
            return Err("it is no part; write one with sphereglass run LINK --shard K/N".into());
        };
        if heading.split_once(" from ").is_some_and(|(_, version)| version.trim() != VERSION) {
            return Err(format!("another release wrote it, and this is {VERSION}; use that one"));
        }
        let intact = || {
            let bytes = BASE64_STANDARD.decode(body.split_whitespace().collect::<String>()).ok()?;
            let (contents, checksum) = bytes.split_last_chunk()?;
            (Digest::of(VERSION, contents).bytes() == *checksum).then_some(())?;
            postcard::from_bytes(contents).ok()
        };
        intact().ok_or_else(|| "it is truncated or damaged; run that shard again".into())
    }
}

/// Checks that named parts make up one whole run, gives their outputs to `runner`, and returns
/// the run's request.
pub fn merge(parts: Vec<(String, Part)>, runner: &mut Runner) -> Result<Request, Refusal> {
    let Some((first_name, first)) = parts.first() else {
        return Err(Refusal::new("merge", "name the parts to merge"));
    };
    let (request, count) = (Request::parse(&first.link)?, first.shard.count);
    let mut names = std::collections::BTreeMap::new();
    for (name, part) in &parts {
        if part.link != first.link || part.shard.count != count {
            return Err(Refusal::new(
                name,
                format!("it is from another run than {first_name}; leave one out"),
            ));
        }
        let number = part.shard.number;
        if let Some(other) = names.insert(number, name) {
            let message =
                format!("it repeats part {number}/{count}, which is {other}; give each once");
            return Err(Refusal::new(name, message));
        }
    }
    let missing = (1..=count).filter(|number| !names.contains_key(number));
    let missing: Vec<String> = missing.take(10).map(|number| format!("{number}/{count}")).collect();
    if !missing.is_empty() {
        let (absent, first) = (count as usize - names.len(), missing.join(", "));
        let message = format!("missing {absent} of {count} parts; run and add {first}");
        return Err(Refusal::new("merge", message));
    }
    parts
        .into_iter()
        .flat_map(|(_, part)| part.outputs)
        .for_each(|output| runner.store.record(output));
    Ok(request)
}
