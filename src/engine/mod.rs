//! Runs a request: replays its lab or sweep, and gets its jobs done.
//!
//! Only scheduling is parallel. A report is a pure function of the request and of job outputs,
//! so it has the same bits for any number of threads, workers or shards.
//!
//! ```
//! let report = sphereglass::engine::run("lab=rates&xi=x^4")?;
//! let e1 = report.find_value("e1").unwrap().number();
//! assert!((e1 - 1.7833003).abs() < 1e-7);
//! # Ok::<(), sphereglass::lab::Refusal>(())
//! ```

mod boundaries;
mod cells;
mod overlay;
mod replay;
pub mod shard;
mod sweep;
mod sweep_figure;
mod threads;

pub use cells::forget;
pub use replay::{Offer, Replay, opening_figures, replay, shown_figures};
pub use threads::{Runner, distinct, workers_that_fit};

use crate::lab::{Demand, JobKind, Order, Refusal, Report, Task};
use crate::labs;
use crate::link::Request;

/// The result of a link, computed on the calling thread. [`Runner`] offers threads and figures.
pub fn run(link: &str) -> Result<Report, Refusal> {
    let demand = Demand { tables: true, ..Demand::default() };
    Runner::new(1).run(&Request::parse(link)?, &demand)
}

/// Starts the job that `order` names.
pub fn start(order: &Order) -> Task {
    const SWEEP_JOBS: &[JobKind] =
        &[JobKind::of::<cells::Cells>(), JobKind::of::<boundaries::Bisect>()];
    let mut kinds = labs::all().flat_map(|lab| lab.jobs).chain(SWEEP_JOBS);
    Task::start(kinds.find(|kind| kind.name == order.kind).copied(), &order.input)
}
