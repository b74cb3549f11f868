//! One stream of runs on the pool: the page's own, or a script's.

use std::collections::VecDeque;

use super::pool::{News, Pool};
use crate::engine::{self, Replay};
use crate::lab::{Demand, Order, Progress, Refusal, Store};
use crate::link::Request;

pub struct Session {
    pub id: u32,
    pub store: Store,
    /// Wanted jobs that no worker has yet.
    queue: VecDeque<Order>,
    workers: usize,
    workers_that_fit: usize,
    /// Whether partial outputs are of use.
    watches: bool,
}

impl Session {
    pub fn new(id: u32, workers: usize, watches: bool) -> Self {
        let (store, queue) = (Store::default(), VecDeque::new());
        Self { id, store, queue, workers, workers_that_fit: workers, watches }
    }

    pub fn replay(&self, request: &Request, demand: &Demand) -> Result<Replay, Refusal> {
        engine::replay(request, &self.store, demand)
    }

    /// Makes `orders` the session's work, and cancels what is not among them.
    pub fn pursue(&mut self, pool: &mut Pool, orders: Vec<Order>) -> Result<(), Refusal> {
        pool.keep_only(self.id, &orders);
        self.workers_that_fit = engine::workers_that_fit(self.workers, &orders);
        self.queue.clear();
        for order in engine::distinct(orders) {
            match order.ambient {
                _ if pool.is_running(self.id, order.digest) => {}
                true => self.queue.push_front(order),
                false => self.queue.push_back(order),
            }
        }
        self.feed(pool)
    }

    pub fn cancel(&mut self, pool: &mut Pool) {
        self.queue.clear();
        pool.keep_only(self.id, &[]);
    }

    pub fn pause(&mut self, pool: &mut Pool, paused: bool) {
        self.queue.clear();
        pool.pause(self.id, paused);
    }

    /// Records a worker's news, and says whether a replay is needed to keep the work going.
    pub fn hear(&mut self, pool: &mut Pool, news: News) -> bool {
        let refused =
            news.updates.iter().any(|update| matches!(update.progress, Progress::Refused(_)));
        news.updates.into_iter().for_each(|update| self.store.record(update));
        let exhausted = news.idle && self.queue.is_empty();
        refused || exhausted || self.feed(pool).is_err()
    }

    fn feed(&mut self, pool: &mut Pool) -> Result<(), Refusal> {
        pool.assign(self.id, &mut self.queue, self.workers_that_fit, self.watches)
    }
}
