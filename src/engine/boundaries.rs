//! Where a phase or a verdict changes between the cells of a sweep.

use serde::{Deserialize, Serialize};

use super::cells::{Row, Status, Template};
use super::sweep::Grid;
use crate::lab::{Job, Pace, Refusal, Report, Run, Value};
use crate::link::Request;

/// One quantity's change, somewhere between `low` and `high` on one axis.
#[derive(Clone, Serialize, Deserialize)]
pub struct Change {
    pub quantity: u32,
    pub low: f64,
    pub high: f64,
    pub from: Value,
    pub to: Value,
}

/// A change between `cell` and its next neighbour along `axis`.
pub struct Crossing {
    pub cell: usize,
    pub axis: usize,
    pub change: Change,
}

/// Only `phase` and booleans have boundaries; other texts merely restate them.
fn changes(phase: Option<u32>, low: (f64, &Row), high: (f64, &Row)) -> Vec<Change> {
    let mut found = Vec::new();
    for (quantity, ((from, _), (to, _))) in (0..).zip(low.1.values.iter().zip(&high.1.values)) {
        let bounded = Some(quantity) == phase || matches!(from, Value::Bool(_));
        if bounded && from.is_class() && to.is_class() && from != to {
            let (from, to) = (from.clone(), to.clone());
            found.push(Change { quantity, low: low.0, high: high.0, from, to });
        }
    }
    found
}

/// Narrows the changes between two neighbours.
#[derive(Serialize, Deserialize)]
pub struct Bisect {
    template: Template,
    point: Vec<Value>,
    axis: u32,
    phase: Option<u32>,
    ends: [(f64, Row); 2],
    halvings: u32,
    integer: bool,
}

impl Job for Bisect {
    const NAME: &'static str = "sweep boundary";
    type Output = Vec<Change>;

    async fn run(mut self, pace: Pace<Vec<Change>>) -> Result<Vec<Change>, Refusal> {
        // A middle cell in a third phase splits the search. Noise would split it without end.
        let mut cells_left = 4 * self.halvings;
        let [mut low, high] = self.ends;
        let mut above = vec![(high, self.halvings)];
        let mut found = Vec::new();
        while let Some((high, halvings)) = above.pop() {
            let between = changes(self.phase, (low.0, &low.1), (high.0, &high.1));
            let middle = 0.5 * (low.0 + high.0);
            let middle = if self.integer { middle.floor() } else { middle };
            let divisible = middle != low.0 && middle != high.0;
            if !between.is_empty() && halvings > 0 && cells_left > 0 && divisible {
                cells_left -= 1;
                self.point[self.axis as usize] = middle.into();
                let row = self.template.compute(&self.point, &|| pace.tick(0.5)).await;
                let classed = |change: &Change| row.value(change.quantity as usize).is_class();
                if row.status == Status::Ok && between.iter().all(classed) {
                    above.extend([(high, halvings - 1), ((middle, row), halvings - 1)]);
                    continue;
                }
            }
            found.extend(between);
            low = high;
        }
        Ok(found)
    }

    fn seconds(&self) -> f64 {
        self.template.seconds_per_cell * f64::from(self.halvings)
    }

    fn memory(&self) -> f64 {
        self.template.memory
    }
}

/// The crossings between finished neighbours, refined once all cells are in, if that is asked.
pub fn find(request: &Request, grid: &Grid, template: &Template, run: &mut Run) -> Vec<Crossing> {
    let refine = request.boundaries && grid.rows.iter().all(Option::is_some);
    // A map needs a boundary to within a pixel; a single curve can afford quotable digits.
    let halvings = if request.axes.len() == 1 { 20 } else { 6 };
    let phase =
        (0..).zip(request.lab.values).find(|entry| entry.1.name == "phase").map(|entry| entry.0);
    let (mut found, mut jobs) = (Vec::new(), Vec::new());
    for (axis, cell) in
        (0..request.axes.len()).flat_map(|a| (0..grid.rows.len()).map(move |c| (a, c)))
    {
        let end = |cell: usize| Some((grid.value(cell, axis).number(), grid.rows[cell]?));
        let (Some(low), Some(high)) = (end(cell), grid.next(cell, axis).and_then(end)) else {
            continue;
        };
        let between = changes(phase, low, high);
        if between.is_empty() || !(high.0 - low.0).is_finite() {
            continue;
        }
        found.push((cell, axis, between));
        if refine {
            jobs.push(Bisect {
                template: template.clone(),
                point: grid.point(cell),
                axis: axis as u32,
                phase,
                ends: [low, high].map(|(at, row)| (at, row.clone())),
                halvings,
                integer: request.axes[axis].field.parameter.numeric.integer,
            });
        }
    }
    for (entry, refined) in found.iter_mut().zip(run.get_each(&jobs)) {
        if let Some(refined) = refined {
            entry.2.clone_from(&refined);
        }
    }
    let crossings = found.into_iter().flat_map(|(cell, axis, changes)| {
        changes.into_iter().map(move |change| Crossing { cell, axis, change })
    });
    crossings.collect()
}

/// Adds `tables.boundaries`. A crossing lies within its error, which is half its bracket.
pub fn tabulate(request: &Request, grid: &Grid, crossings: &[Crossing], report: &mut Report) {
    let table = report.table("boundaries", &[]);
    let column = |cell: &dyn Fn(&Crossing) -> Value| crossings.iter().map(cell).collect();
    for (axis, name) in request.axes.iter().map(|axis| &axis.field.name).enumerate() {
        let place = |crossing: &Crossing| match crossing {
            Crossing { change, .. } if crossing.axis == axis => (
                Value::from(0.5 * (change.low + change.high)),
                0.5 * (change.high - change.low).abs(),
            ),
            _ => (grid.value(crossing.cell, axis).clone(), 0.0),
        };
        table.values(name, column(&|crossing| place(crossing).0));
        table.values(&format!("{name}_error"), column(&|crossing| place(crossing).1.into()));
    }
    let quantity =
        |crossing: &Crossing| request.lab.values[crossing.change.quantity as usize].name.into();
    table.values("quantity", column(&quantity));
    table.values("from", column(&|crossing| crossing.change.from.clone()));
    table.values("to", column(&|crossing| crossing.change.to.clone()));
}
