//! Gets a run's jobs done on native threads.

use std::collections::VecDeque;
use std::sync::{Mutex, mpsc};

use super::{Replay, forget, replay, start};
use crate::lab::{Demand, Order, Progress, Refusal, Report, Store, Update};
use crate::link::Request;

/// The memory that all running jobs may hold together.
const MEMORY_BUDGET: f64 = 1e9;

/// How many of `workers` can run such `orders` at once; at least one.
pub fn workers_that_fit(workers: usize, orders: &[Order]) -> usize {
    let largest = orders.iter().map(|order| order.memory).fold(1.0, f64::max);
    workers.min((MEMORY_BUDGET / largest) as usize).max(1)
}

/// `orders` without repeats, as when the cells of a sweep share a stage.
pub fn distinct(mut orders: Vec<Order>) -> Vec<Order> {
    let mut seen = std::collections::HashSet::new();
    orders.retain(|order| seen.insert(order.digest));
    orders
}

/// Runs requests to their end, and keeps the outputs of their jobs.
///
/// ```
/// use sphereglass::{engine::Runner, lab::Demand, link::Request};
///
/// let request = Request::parse("lab=rates&xi=x^p&p=3..12")?;
/// let demand = Demand { tables: true, figures: vec!["sweep".into()], ambient: false };
/// let report = Runner::new(2).run(&request, &demand)?;
/// assert_eq!(report.find_table("sweep").unwrap().rows(), 10);
/// # Ok::<(), sphereglass::lab::Refusal>(())
/// ```
pub struct Runner {
    pub store: Store,
    /// Hears the share of the known work that is done, after each job.
    pub on_progress: Box<dyn FnMut(f64)>,
    threads: usize,
}

impl Runner {
    /// With one thread, jobs run on the caller's.
    pub fn new(threads: usize) -> Self {
        forget();
        Self { store: Store::default(), on_progress: Box::new(|_| {}), threads }
    }

    pub fn run(&mut self, request: &Request, demand: &Demand) -> Result<Report, Refusal> {
        Ok(self.run_some(request, demand, &|_| true)?.report)
    }

    /// Runs the jobs that `takes` accepts, stage by stage, until only others are left.
    pub fn run_some(
        &mut self,
        request: &Request,
        demand: &Demand,
        takes: &dyn Fn(&Order) -> bool,
    ) -> Result<Replay, Refusal> {
        loop {
            let mut state = replay(request, &self.store, demand)?;
            let mut orders = std::mem::take(&mut state.work.orders);
            orders.retain(takes);
            let orders = distinct(orders);
            if orders.is_empty() {
                return Ok(state);
            }
            let (mut done, total) = (state.work.seconds_done, state.work.seconds);
            // A refusal makes the other jobs needless, unless they belong to other cells.
            let stops_at_refusal = request.cells() == 1;
            let threads = workers_that_fit(self.threads.min(orders.len()), &orders);
            run_stage(orders, threads, &mut |order, progress| {
                let refused = matches!(progress, Progress::Refused(_));
                self.store.record(Update { digest: order.digest, progress });
                done += order.seconds;
                (self.on_progress)(done / total);
                !(refused && stops_at_refusal)
            });
        }
    }
}

/// Runs `orders` in their order, and starts no more once `receive` returns false.
fn run_stage(
    orders: Vec<Order>,
    threads: usize,
    receive: &mut dyn FnMut(&Order, Progress) -> bool,
) {
    if threads == 1 {
        let _ = orders.iter().all(|order| receive(order, start(order).finish()));
        return;
    }
    let queue = Mutex::new(VecDeque::from(orders));
    let queued = || queue.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    let (sender, receiver) = mpsc::channel();
    std::thread::scope(|scope| {
        for _ in 0..threads {
            let (sender, next) = (sender.clone(), || queued().pop_front());
            scope.spawn(move || {
                while let Some(order) = next() {
                    let end = start(&order).finish();
                    let _ = sender.send((order, end));
                }
            });
        }
        drop(sender);
        for (order, end) in receiver {
            if !receive(&order, end) {
                queued().clear();
            }
        }
    });
}
