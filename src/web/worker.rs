//! A web worker: runs jobs in short slices, so that it hears the page between them.

use std::cell::RefCell;
use std::collections::VecDeque;

use js_sys::Uint8Array;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageChannel, MessagePort};

use super::dom::{self, Timer, now};
use crate::engine;
use crate::lab::{Order, Progress, Task, Update};

const SLICE_MS: f64 = 10.0;
/// How often a running job reports, which also shows that the worker lives.
const REPORT_MS: f64 = 50.0;
const FRAME_MS: f64 = 30.0;

#[derive(Serialize, Deserialize)]
pub enum Command {
    /// Only for an idle worker. Partial outputs are sent if someone `watches`.
    Run {
        session: u32,
        orders: Vec<Order>,
        watches: bool,
    },
    Cancel,
    Pause(bool),
}

#[derive(Serialize, Deserialize)]
pub struct Reply {
    pub updates: Vec<Update>,
    pub idle: bool,
    /// The size of the worker's wasm memory, in bytes.
    pub memory: f64,
}

pub fn pack<T: Serialize>(message: &T) -> JsValue {
    Uint8Array::from(&postcard::to_allocvec(message).unwrap_or_default()[..]).into()
}

/// The contents of a message event.
pub fn unpack<T: serde::de::DeserializeOwned>(event: &JsValue) -> Option<T> {
    postcard::from_bytes(&Uint8Array::new(&dom::property(event, "data")).to_vec()).ok()
}

struct Worker {
    session: u32,
    orders: VecDeque<Order>,
    /// The first of `orders`, once started.
    task: Option<Task>,
    watches: bool,
    paused: bool,
    last_report: f64,
    /// Posting here brings the next slice at once, which a timer would not: they are clamped.
    wake: MessagePort,
    awaits_slice: bool,
    sleep: Timer,
}

thread_local! {
    static WORKER: RefCell<Worker> = RefCell::new(Worker::new());
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub fn listen() {
    scope().set_onmessage(Some(&dom::callback(Box::new(|event| {
        if let Some(command) = unpack(&event) {
            WORKER.with_borrow_mut(|worker| worker.obey(command));
        }
    }))));
}

impl Worker {
    fn new() -> Self {
        let channel = MessageChannel::new().unwrap_throw();
        let slice = || WORKER.with_borrow_mut(Self::slice);
        channel.port1().set_onmessage(Some(&dom::callback(Box::new(move |_| slice()))));
        // WebKit may collect a port that only has a listener.
        let _ = js_sys::Reflect::set(&scope(), &"slices".into(), &channel);
        Self {
            session: 0,
            orders: VecDeque::new(),
            task: None,
            watches: false,
            paused: false,
            last_report: 0.0,
            wake: channel.port2(),
            awaits_slice: false,
            sleep: Timer::new(slice),
        }
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Run { session, orders, watches } => {
                if session != self.session {
                    engine::forget();
                }
                (self.session, self.orders, self.watches) = (session, orders.into(), watches);
                (self.paused, self.last_report) = (false, now() - REPORT_MS + SLICE_MS);
            }
            // The page may cancel work whose end it has not heard of yet.
            Command::Cancel if self.orders.is_empty() => {}
            Command::Cancel => {
                (self.task, self.orders) = (None, VecDeque::new());
                self.reply(Vec::new());
            }
            Command::Pause(paused) => self.paused = paused,
        }
        if !self.awaits_slice {
            self.slice();
        }
    }

    fn slice(&mut self) {
        self.awaits_slice = false;
        if self.paused || self.orders.is_empty() {
            return;
        }
        let start = now();
        let reports = start - self.last_report >= REPORT_MS;
        let (mut updates, mut rests) = (Vec::new(), false);
        while let Some(order) = self.orders.front() {
            let (digest, task) =
                (order.digest, self.task.get_or_insert_with(|| engine::start(order)));
            if reports && self.watches {
                task.watch();
            }
            let end = task.step();
            rests = task.rests();
            // One partial output is enough for a slice.
            let progress = end.or_else(|| (rests || reports).then(|| task.progress()));
            if progress
                .as_ref()
                .is_some_and(|progress| !matches!(progress, Progress::Running { .. }))
            {
                self.task = None;
                self.orders.pop_front();
            }
            let shown = matches!(progress, Some(Progress::Running { partial: Some(_), .. }));
            let over = shown || now() - start >= SLICE_MS;
            updates.extend(
                progress
                    .filter(|_| over || self.task.is_none())
                    .map(|progress| Update { digest, progress }),
            );
            if over {
                break;
            }
        }
        if !updates.is_empty() {
            self.reply(updates);
        }
        self.awaits_slice = !self.orders.is_empty();
        if rests {
            self.sleep.set(FRAME_MS - (now() - start));
        } else if self.awaits_slice {
            let _ = self.wake.post_message(&JsValue::NULL);
        }
    }

    fn reply(&mut self, updates: Vec<Update>) {
        const PAGE_BYTES: f64 = 65_536.0;
        let memory = core::arch::wasm32::memory_size::<0>() as f64 * PAGE_BYTES;
        let _ =
            scope().post_message(&pack(&Reply { updates, idle: self.orders.is_empty(), memory }));
        self.last_report = now();
    }
}
