//! The pool of web workers. It starts them, hands out jobs, and replaces those that die.

use std::collections::VecDeque;

use wasm_bindgen::prelude::*;
use web_sys::Worker;

use super::dom::{self, Timer};
use super::message::{Message, send};
use super::worker::{Command, Reply, pack, unpack};
use crate::lab::{Digest, Order, Progress, Refusal, Update};

/// Cheap jobs travel together, up to this much work.
const BUNDLE_SECONDS: f64 = 0.03;
/// Wasm memory never shrinks, so an idle worker above this size is replaced.
const LARGEST_IDLE_BYTES: f64 = 200e6;
const WATCH_MS: f64 = 1000.0;
/// A busy worker reports 20 times a second. This many silent watches mean that it is dead.
const PATIENCE: u32 = 5;
/// A job is given up once it has lost this many workers.
const MOST_DEATHS: usize = 3;

struct Slot {
    id: u32,
    worker: Worker,
    session: u32,
    /// The unfinished jobs, the running one first.
    jobs: Vec<Digest>,
    busy: bool,
    ambient: bool,
    cancelled: bool,
    paused: bool,
    silent_watches: u32,
    memory: f64,
}

impl Slot {
    fn post(&self, command: &Command) {
        let _ = self.worker.post_message(&pack(command));
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// What a session hears from a worker.
pub struct News {
    pub session: u32,
    pub updates: Vec<Update>,
    /// Whether the worker can take more.
    pub idle: bool,
    pub died: bool,
    /// Whether it is only the next frame of an endless job.
    pub is_frame: bool,
}

pub struct Pool {
    module: JsValue,
    url: String,
    slots: Vec<Slot>,
    started: u32,
    /// The job that each recent dead worker was running.
    fatal: Vec<Digest>,
    watch: Timer,
    /// Whether idle workers are let go, as an embed's are.
    pub frugal: bool,
}

/// One worker per core.
pub fn cores() -> usize {
    (dom::window().navigator().hardware_concurrency() as usize).clamp(1, 32)
}

impl Pool {
    pub fn new(module: JsValue, url: String) -> Self {
        let watch = Timer::new(|| send(Message::Watch));
        Self { module, url, slots: Vec::new(), started: 0, fatal: Vec::new(), watch, frugal: false }
    }

    /// Starts workers ahead of need.
    pub fn warm(&mut self, count: usize) {
        while self.slots.len() < count && self.spawn().is_some() {}
    }

    fn spawn(&mut self) -> Option<usize> {
        let worker = Worker::new(&self.url).ok()?;
        self.started += 1;
        let id = self.started;
        let hear = move |event| {
            unpack(&event).into_iter().for_each(|reply| send(Message::Reply(id, reply)))
        };
        worker.set_onmessage(Some(&dom::callback(Box::new(hear))));
        worker.set_onerror(Some(&dom::callback(Box::new(move |event| {
            event.unchecked_ref::<web_sys::Event>().prevent_default();
            send(Message::Died(id));
        }))));
        worker.post_message(&self.module).ok()?;
        self.slots.push(Slot {
            id,
            worker,
            session: 0,
            jobs: Vec::new(),
            busy: false,
            ambient: false,
            cancelled: false,
            paused: false,
            silent_watches: 0,
            memory: 0.0,
        });
        Some(self.slots.len() - 1)
    }

    fn working_for(&mut self, session: u32) -> impl Iterator<Item = &mut Slot> {
        self.slots.iter_mut().filter(move |slot| slot.busy && slot.session == session)
    }

    pub fn is_running(&mut self, session: u32, job: Digest) -> bool {
        self.working_for(session).any(|slot| slot.jobs.contains(&job))
    }

    /// Hands jobs from the front of `queue` to at most `limit` workers. An ambient job mostly
    /// sleeps, so it has a worker of its own.
    pub fn assign(
        &mut self,
        session: u32,
        queue: &mut VecDeque<Order>,
        limit: usize,
        watches: bool,
    ) -> Result<(), Refusal> {
        while let Some(ambient) = queue.front().map(|order| order.ambient) {
            let alike = self.working_for(session).filter(|slot| slot.ambient == ambient).count();
            if alike >= if ambient { 2 } else { limit } {
                break;
            }
            let free = self.slots.iter().position(|slot| !slot.busy).or_else(|| self.spawn());
            let slot = &mut self.slots[free.ok_or_else(|| {
                Refusal::new("page", "it may not start web workers here; allow worker-src 'self'")
            })?];
            // Leave enough for the other workers, and for an even finish.
            let most = if ambient { 1 } else { queue.len().div_ceil(2 * limit) };
            let (mut orders, mut seconds) = (Vec::new(), 0.0);
            while let Some(order) = queue.pop_front_if(|order| {
                orders.is_empty()
                    || (orders.len() < most && seconds + order.seconds <= BUNDLE_SECONDS)
            }) {
                seconds += order.seconds;
                orders.push(order);
            }
            slot.jobs = orders.iter().map(|order| order.digest).collect();
            (slot.session, slot.ambient, slot.busy) = (session, ambient, true);
            (slot.cancelled, slot.paused, slot.silent_watches) = (false, false, 0);
            slot.post(&Command::Run { session, orders, watches });
            self.watch.ensure(WATCH_MS);
        }
        Ok(())
    }

    /// Cancels each of the session's workers whose running job is not among `wanted`.
    pub fn keep_only(&mut self, session: u32, wanted: &[Order]) {
        for slot in self.working_for(session).filter(|slot| !slot.cancelled) {
            if !wanted.iter().any(|order| slot.jobs.first() == Some(&order.digest)) {
                (slot.cancelled, slot.silent_watches) = (true, 0);
                slot.jobs.clear();
                slot.post(&Command::Cancel);
            }
        }
    }

    pub fn pause(&mut self, session: u32, paused: bool) {
        for slot in self.working_for(session).filter(|slot| slot.paused != paused) {
            slot.paused = paused;
            slot.post(&Command::Pause(paused));
        }
    }

    pub fn hear(&mut self, id: u32, Reply { updates, idle, memory }: Reply) -> Option<News> {
        let index = self.slots.iter().position(|slot| slot.id == id)?;
        let slot = &mut self.slots[index];
        let ended = |job: &Digest| {
            updates.iter().any(|update| {
                update.digest == *job && !matches!(update.progress, Progress::Running { .. })
            })
        };
        slot.jobs.retain(|job| !idle && !ended(job));
        (slot.busy, slot.memory, slot.silent_watches) = (!idle, memory, 0);
        let (session, is_frame) = (slot.session, slot.ambient && !idle);
        if idle && memory > LARGEST_IDLE_BYTES {
            self.slots.remove(index);
        }
        Some(News { session, updates, idle, died: false, is_frame })
    }

    /// Removes a dead worker. Its jobs will be asked for again, unless one keeps killing workers.
    pub fn bury(&mut self, id: u32) -> Option<News> {
        let slot = self.slots.remove(self.slots.iter().position(|slot| slot.id == id)?);
        let mut updates = Vec::new();
        if let Some(&digest) = slot.jobs.first() {
            self.fatal.push(digest);
            if self.fatal.iter().filter(|job| **job == digest).count() >= MOST_DEATHS {
                self.fatal.clear();
                let message = "three workers failed on one job, perhaps for lack of memory; try a smaller size";
                updates.push(Update {
                    digest,
                    progress: Progress::Refused(Refusal::new("page", message)),
                });
            }
        }
        Some(News {
            session: slot.session,
            updates,
            idle: true,
            died: !slot.cancelled,
            is_frame: false,
        })
    }

    /// Runs once a second while there is work. Returns the workers that have fallen silent.
    pub fn watch(&mut self) -> Vec<u32> {
        self.watch.clear();
        let mut silent = Vec::new();
        for slot in self.slots.iter_mut().filter(|slot| slot.cancelled || !slot.paused) {
            slot.silent_watches += 1;
            // A job that was taken for dead before may only be slow.
            let deaths = self.fatal.iter().filter(|job| slot.jobs.first() == Some(job)).count();
            let patience = if slot.cancelled { 2 } else { PATIENCE << (2 * deaths) };
            silent.extend((slot.busy && slot.silent_watches >= patience).then_some(slot.id));
        }
        self.slots.retain(|slot| slot.busy || !self.frugal);
        if self.slots.iter().any(|slot| slot.busy) {
            self.watch.set(WATCH_MS);
        }
        silent
    }

    /// The wasm memory of each worker, and whether it is busy.
    pub fn census(&self) -> impl Iterator<Item = (f64, bool)> {
        self.slots.iter().map(|slot| (slot.memory, slot.busy))
    }
}
