//! Outputs of jobs, kept by their inputs.

use std::any::Any;
use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use siphasher::sip128::SipHasher13;

use super::Refusal;

/// A fingerprint that is the same on every target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest(u64, u64);

impl Digest {
    pub fn of(kind: &str, bytes: &[u8]) -> Self {
        let (first, second) = SipHasher13::new().hash(kind.as_bytes()).as_u64();
        let (first, second) = SipHasher13::new_with_keys(first, second).hash(bytes).as_u64();
        Self(first, second)
    }

    pub fn bytes(self) -> [u8; 16] {
        (u128::from(self.0) << 64 | u128::from(self.1)).to_le_bytes()
    }
}

/// What a job has to say.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Progress {
    Running {
        fraction: f64,
        #[serde(with = "serde_bytes")]
        partial: Option<Vec<u8>>,
    },
    Done(#[serde(with = "serde_bytes")] Vec<u8>),
    Refused(Refusal),
}

/// News of one job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Update {
    pub digest: Digest,
    pub progress: Progress,
}

pub(super) struct Entry {
    pub progress: Progress,
    decoded: OnceCell<Option<Rc<dyn Any>>>,
    last_used: Cell<u64>,
}

impl Entry {
    fn bytes(&self) -> Option<&[u8]> {
        match &self.progress {
            Progress::Running { partial, .. } => partial.as_deref(),
            Progress::Done(output) => Some(output),
            Progress::Refused(_) => None,
        }
    }

    /// The latest output, decoded once.
    pub fn output(&self, decode: fn(&[u8]) -> Option<Rc<dyn Any>>) -> Option<Rc<dyn Any>> {
        self.decoded.get_or_init(|| decode(self.bytes()?)).clone()
    }

    fn size(&self) -> usize {
        const BOOKKEEPING: usize = 200;
        BOOKKEEPING + self.bytes().map_or(0, <[u8]>::len)
    }
}

/// The latest word of every recent job.
#[derive(Default)]
pub struct Store {
    entries: HashMap<Digest, Entry>,
    /// Counts replays, so that [`Store::trim`] knows what is in use.
    clock: Cell<u64>,
}

impl Store {
    pub fn record(&mut self, Update { digest, progress }: Update) {
        match (self.entries.get_mut(&digest).map(|entry| &mut entry.progress), &progress) {
            (Some(Progress::Done(_)), _) => {}
            (
                Some(Progress::Running { fraction, .. }),
                Progress::Running { fraction: new, partial: None },
            ) => *fraction = *new,
            _ => {
                let (decoded, last_used) = (OnceCell::new(), self.clock.clone());
                self.entries.insert(digest, Entry { progress, decoded, last_used });
            }
        }
    }

    pub(super) fn find(&self, digest: Digest) -> Option<&Entry> {
        let entry = self.entries.get(&digest)?;
        entry.last_used.set(self.clock.get());
        Some(entry)
    }

    pub(super) fn begin_replay(&self) {
        self.clock.set(self.clock.get() + 1);
    }

    /// The finished jobs that the last replay used.
    pub fn in_use(&self) -> Vec<Update> {
        let used = self.entries.iter().filter(|(_, entry)| {
            entry.last_used == self.clock && !matches!(entry.progress, Progress::Running { .. })
        });
        used.map(|(&digest, entry)| Update { digest, progress: entry.progress.clone() }).collect()
    }

    /// Forgets the outputs that have gone unused longest, until the unused ones fit in `bytes`.
    pub fn trim(&mut self, bytes: usize) {
        let now = self.clock.get();
        let mut oldest =
            self.entries.values().map(|entry| entry.last_used.get()).min().unwrap_or(0);
        loop {
            let unused = self.entries.values().filter(|entry| entry.last_used.get() < now);
            if unused.map(Entry::size).sum::<usize>() <= bytes {
                return;
            }
            oldest += (now - oldest).div_ceil(2);
            self.entries.retain(|_, entry| entry.last_used.get() >= oldest);
        }
    }
}
