//! The cells of a large sweep, each run whole inside a worker.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

use super::replay::point;
use crate::lab::{Demand, GiveWay, Job, Lab, Pace, Refusal, Report, Run, Store, Update, Value};
use crate::labs;
use crate::link::{Link, Request, value_text};

/// How many distinct notes of its cells a sweep repeats.
pub const MAX_NOTES: usize = 6;

thread_local! {
    /// Lets cells share stages, as when a sweep of β repeats one search.
    static SHARED: RefCell<Store> = RefCell::default();
}

/// Drops what this thread keeps between jobs, so that a run computes afresh.
pub fn forget() {
    SHARED.take();
    labs::forget_kernel();
}

/// The scalars of one cell.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// A value and its error for each of the lab's quantities. Lists are emptied.
    pub values: Vec<(Value, f64)>,
    pub status: Status,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Status {
    Ok,
    Unconverged(String),
    Refused(Refusal),
}

impl Row {
    pub fn new(lab: &Lab, result: Result<&Report, &Refusal>) -> Self {
        let report = match result {
            Ok(report) => report,
            Err(refusal) => {
                let status = Status::Refused(refusal.clone());
                return Self { values: Vec::new(), status, notes: Vec::new() };
            }
        };
        let values = lab.values.iter().map(|quantity| {
            let error = report.find_error(quantity.name).map_or(f64::NAN, Value::number);
            match report.find_value(quantity.name) {
                Some(Value::List(_)) => (Value::List(Vec::new()), error),
                value => (value.cloned().unwrap_or_default(), error),
            }
        });
        let status = report.doubts.first().cloned().map_or(Status::Ok, Status::Unconverged);
        let notes = report.notes.iter().take(MAX_NOTES).cloned().collect();
        Self { values: values.collect(), status, notes }
    }

    pub fn value(&self, quantity: usize) -> &Value {
        self.values.get(quantity).map_or(&Value::Null, |entry| &entry.0)
    }
}

/// What the cells of a sweep have in common.
#[derive(Clone, Serialize, Deserialize)]
pub struct Template {
    /// The link without its swept fields.
    link: Link,
    swept: Vec<String>,
    pub seconds_per_cell: f64,
    pub memory: f64,
}

impl Template {
    /// `link` must spell out what the cells need.
    pub fn new(mut link: Link, request: &Request) -> Self {
        let swept: Vec<String> = request.axes.iter().map(|axis| axis.field.name.clone()).collect();
        swept.iter().map(String::as_str).chain(["boundaries"]).for_each(|name| link.set(name, ""));
        let mut template = Self { link, swept, seconds_per_cell: 2e-4, memory: 0.0 };
        let middle = request.axes.iter().map(|axis| axis.middle().clone());
        if let Ok(Request { lab, params: Some(params), .. }) =
            template.cell(&middle.collect::<Vec<_>>())
        {
            let (store, demand) = (Store::default(), Demand::default());
            let mut run = Run::new(&store, &demand);
            if point(lab, &params, &mut run).is_ok() {
                template.seconds_per_cell += run.work.seconds;
                template.memory =
                    run.work.orders.iter().map(|order| order.memory).fold(0.0, f64::max);
            }
        }
        template
    }

    /// The request of the cell with these swept values.
    pub fn cell(&self, values: &[Value]) -> Result<Request, Refusal> {
        let mut link = self.link.clone();
        for (name, value) in self.swept.iter().zip(values) {
            link.set(name, &value_text(value));
        }
        // A letter may belong to only some formulas of a list.
        for name in self.swept.iter().filter(|name| matches!(name.as_str(), "xi" | "phi")) {
            let formula = link.get(name).unwrap_or_default().to_string();
            link.edit(name, &formula);
        }
        Request::new(&link)
    }

    /// Runs one cell to its end, giving way through `tick`.
    pub async fn compute(&self, values: &[Value], tick: &dyn Fn() -> GiveWay) -> Row {
        const SHARED_BYTES: usize = 8 << 20;
        let request = match self.cell(values) {
            Ok(request) => request,
            Err(refusal) => {
                return Row {
                    values: Vec::new(),
                    status: Status::Refused(refusal),
                    notes: Vec::new(),
                };
            }
        };
        let (params, demand) = (request.params.unwrap_or_default(), Demand::default());
        loop {
            let (result, orders) = SHARED.with_borrow(|store| {
                let mut run = Run::new(store, &demand);
                (point(request.lab, &params, &mut run), run.work.orders)
            });
            if result.is_err() || orders.is_empty() {
                SHARED.with_borrow_mut(|store| store.trim(SHARED_BYTES));
                tick().await;
                return Row::new(request.lab, result.as_ref());
            }
            for order in orders {
                let mut task = super::start(&order);
                let progress = loop {
                    match task.step() {
                        Some(end) => break end,
                        None => tick().await,
                    }
                };
                SHARED.with_borrow_mut(|store| {
                    store.record(Update { digest: order.digest, progress })
                });
            }
        }
    }
}

/// A bundle of cells.
#[derive(Serialize, Deserialize)]
pub struct Cells {
    pub template: Template,
    pub points: Vec<Vec<Value>>,
}

impl Job for Cells {
    const NAME: &'static str = "sweep cells";
    type Output = Vec<Row>;

    async fn run(self, pace: Pace<Vec<Row>>) -> Result<Vec<Row>, Refusal> {
        let mut rows = Vec::new();
        for point in &self.points {
            let fraction = rows.len() as f64 / self.points.len() as f64;
            rows.push(self.template.compute(point, &|| pace.tick(fraction)).await);
        }
        Ok(rows)
    }

    fn seconds(&self) -> f64 {
        self.template.seconds_per_cell * self.points.len() as f64
    }

    fn memory(&self) -> f64 {
        self.template.memory
    }
}
