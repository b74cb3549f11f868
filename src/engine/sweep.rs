//! A sweep: a lab run at every cell of a line or a grid.

use std::rc::Rc;

use super::cells::{Cells, MAX_NOTES, Row, Status, Template};
use super::replay::{Offer, lab_offers, opening_figures, point};
use super::{boundaries, overlay, sweep_figure};
use crate::lab::{Column, Refusal, Report, Run, Value};
use crate::link::{Axis, Request, value_text};

/// Up to this many cells run with their own tables and figures, which are overlaid.
pub const MAX_OVERLAID: usize = 8;
/// Cells are computed on every 2⁴-th line first, then on every 2³-th, and so on.
const COARSEST_LEVEL: u32 = 4;

/// The cells, with the last axis running fastest, and the rows of those that have finished.
pub struct Grid<'a> {
    pub axes: &'a [Axis],
    pub rows: Vec<Option<&'a Row>>,
}

impl Grid<'_> {
    fn stride(&self, axis: usize) -> usize {
        self.axes[axis + 1..].iter().map(|axis| axis.values.len()).product()
    }

    pub fn index(&self, cell: usize, axis: usize) -> usize {
        cell / self.stride(axis) % self.axes[axis].values.len()
    }

    pub fn value(&self, cell: usize, axis: usize) -> &Value {
        &self.axes[axis].values[self.index(cell, axis)]
    }

    pub fn point(&self, cell: usize) -> Vec<Value> {
        (0..self.axes.len()).map(|axis| self.value(cell, axis).clone()).collect()
    }

    /// The neighbour of `cell` one step along `axis`.
    pub fn next(&self, cell: usize, axis: usize) -> Option<usize> {
        let inside = self.index(cell, axis) + 1 < self.axes[axis].values.len();
        inside.then(|| cell + self.stride(axis))
    }

    /// The cell of a coarser grid whose block holds `cell`.
    fn parent(&self, cell: usize, level: u32) -> usize {
        let coarse = |axis| (self.index(cell, axis) >> level << level) * self.stride(axis);
        (0..self.axes.len()).map(coarse).sum()
    }

    /// The row of `cell`, or while it is pending, that of its nearest finished parent.
    pub fn preview(&self, cell: usize) -> Option<&Row> {
        (0..=COARSEST_LEVEL).find_map(|level| self.rows[self.parent(cell, level)])
    }

    fn coarse_first(&self) -> Vec<usize> {
        let mut levels = vec![Vec::new(); COARSEST_LEVEL as usize + 1];
        for cell in 0..self.rows.len() {
            let zeros = (0..self.axes.len()).map(|axis| self.index(cell, axis).trailing_zeros());
            levels[(COARSEST_LEVEL - zeros.fold(COARSEST_LEVEL, u32::min)) as usize].push(cell);
        }
        levels.concat()
    }

    /// Whether a quantity is a scalar in the finished cells, and whether it names classes.
    pub fn nature(&self, quantity: usize) -> (bool, bool) {
        let values = || self.rows.iter().flatten().map(|row| row.value(quantity));
        (!values().any(|value| matches!(value, Value::List(_))), values().any(Value::is_class))
    }

    fn label(&self, cell: usize) -> String {
        let label =
            |(axis, value): (&Axis, Value)| overlay::label(&axis.field, &value_text(&value));
        self.axes.iter().zip(self.point(cell)).map(label).collect::<Vec<_>>().join(", ")
    }
}

pub fn report(request: &Request, run: &mut Run) -> Result<(Report, Vec<Offer>), Refusal> {
    let template = Template::new(request.link(), request);
    let mut grid = Grid { axes: &request.axes, rows: vec![None; request.cells()] };
    let (own, batches) = match request.cells() {
        ..=MAX_OVERLAID => run_overlaid(request, &grid, run),
        _ => (Vec::new(), run_bundled(&template, &grid, run)),
    };
    for (cells, rows) in &batches {
        cells.iter().zip(rows.iter()).for_each(|(&cell, row)| grid.rows[cell] = Some(row));
    }
    let statuses = || grid.rows.iter().map(|row| row.map(|row| &row.status));
    if statuses().all(|status| matches!(status, Some(Status::Refused(_))))
        && let Some(Some(Status::Refused(refusal))) = statuses().next()
    {
        return Err(refusal.clone());
    }

    let mut report = Report::default();
    tabulate(request, &grid, &mut report);
    annotate(&grid, &mut report);
    let crossings = boundaries::find(request, &grid, &template, run);
    if (0..request.lab.values.len()).any(|quantity| grid.nature(quantity).1) {
        boundaries::tabulate(request, &grid, &crossings, &mut report);
    }
    if !crossings.is_empty() && !request.boundaries {
        report.action("Refine the boundaries", &[("boundaries", "on")]);
    }
    stack_tables(&grid, &own, &mut report);

    let mut offers = if own.is_empty() { Vec::new() } else { lab_offers(request.lab) };
    for offer in &offers {
        let figures = own.iter().filter_map(|(cell, own)| {
            Some((grid.label(*cell), own.find_figure(&offer.name)?.as_ref()))
        });
        if let Some(figure) = overlay::combine(&figures.collect::<Vec<_>>()) {
            report.figure(&offer.name, figure);
        }
    }
    offers.extend(sweep_figure::draw(request, &grid, &crossings, run, &mut report));
    let opening = opening_figures(request);
    offers.iter_mut().for_each(|offer| offer.opens = opening.contains(&offer.name));
    Ok((report, offers))
}

/// Cells, and their rows in the same order.
type Batch = (Vec<usize>, Rc<Vec<Row>>);

/// Replays each cell here, so that its jobs spread over all workers and its figures fill in live.
fn run_overlaid(
    request: &Request,
    grid: &Grid,
    run: &mut Run,
) -> (Vec<(usize, Report)>, Vec<Batch>) {
    let mut link = request.link();
    for field in request.fields.iter().filter(|field| field.parameter.view) {
        link.set(&field.name, &field.text);
    }
    let template = Template::new(link, request);
    let (mut reports, mut batches) = (Vec::new(), Vec::new());
    for cell in 0..grid.rows.len() {
        let earlier_orders = std::mem::take(&mut run.work.orders);
        run.cell = Some(cell as u32);
        let result = template
            .cell(&grid.point(cell))
            .and_then(|cell| point(request.lab, &cell.params.unwrap_or_default(), run));
        run.work.orders.retain(|order| result.is_ok() && !order.ambient);
        if run.is_settled() {
            batches.push((vec![cell], Rc::new(vec![Row::new(request.lab, result.as_ref())])));
        }
        run.work.orders.splice(..0, earlier_orders);
        reports.extend(result.ok().map(|report| (cell, report)));
    }
    run.cell = None;
    (reports, batches)
}

fn run_bundled(template: &Template, grid: &Grid, run: &mut Run) -> Vec<Batch> {
    const BUNDLE_SECONDS: f64 = 0.05;
    const FEWEST_BUNDLES: usize = 32;
    const MOST_BUNDLES: usize = 2000;
    let order = grid.coarse_first();
    let size = ((BUNDLE_SECONDS / template.seconds_per_cell) as usize)
        .min(order.len() / FEWEST_BUNDLES)
        .max(order.len().div_ceil(MOST_BUNDLES));
    let bundle = |cells: &[usize]| Cells {
        template: template.clone(),
        points: cells.iter().map(|&cell| grid.point(cell)).collect(),
    };
    let outputs = run.get_each(&order.chunks(size).map(bundle).collect::<Vec<_>>());
    order
        .chunks(size)
        .zip(outputs)
        .filter_map(|(cells, rows)| Some((cells.to_vec(), rows?)))
        .collect()
}

fn tabulate(request: &Request, grid: &Grid, report: &mut Report) {
    let table = report.table("sweep", &[]);
    let column = |entry: &dyn Fn(&Row) -> Value| {
        grid.rows.iter().map(|row| row.map_or(Value::Null, entry)).collect()
    };
    for (axis, Axis { field, .. }) in request.axes.iter().enumerate() {
        let values = (0..grid.rows.len()).map(|cell| grid.value(cell, axis).clone());
        table.values(&field.name, values.collect());
    }
    for (index, quantity) in request.lab.values.iter().enumerate() {
        let (scalar, class) = grid.nature(index);
        let taken = table.column(quantity.name).is_some();
        let name = format!("{}{}", quantity.name, if taken { "_value" } else { "" });
        if scalar {
            table.values(&name, column(&|row| row.value(index).clone()));
        }
        if scalar && !class {
            let error =
                |row: &Row| row.values.get(index).map_or(Value::Null, |entry| entry.1.into());
            table.values(&format!("{name}_error"), column(&error));
        }
    }
    let status = |row: &Option<&Row>| match row.map(|row| &row.status) {
        None => "pending".into(),
        Some(Status::Ok) => "ok".into(),
        Some(Status::Unconverged(why)) => Value::Text(format!("unconverged: {why}")),
        Some(Status::Refused(refusal)) => Value::Text(format!("refused: {refusal}")),
    };
    table.values("status", grid.rows.iter().map(status).collect());
}

fn annotate(grid: &Grid, report: &mut Report) {
    let rows = || grid.rows.iter().flatten();
    for note in rows().flat_map(|row| &row.notes) {
        if report.notes.len() < MAX_NOTES {
            let everywhere = || rows().all(|row| row.notes.contains(note));
            if !report.notes.iter().any(|known| known.ends_with(note)) {
                report.note(&if everywhere() {
                    note.clone()
                } else {
                    format!("In some cells: {note}")
                });
            }
        }
    }
    let (mut refused, mut unconverged) = (Vec::new(), 0);
    for row in rows() {
        match &row.status {
            Status::Ok => {}
            Status::Unconverged(_) => unconverged += 1,
            Status::Refused(refusal) => refused.push(refusal),
        }
    }
    let cells = grid.rows.len();
    if let Some(first) = refused.first() {
        report.unconverged(&format!("Refused: {} of {cells} cells.", refused.len()));
        report.note(&format!("The first refusal is of {first}"));
    }
    if unconverged > 0 {
        report.unconverged(&format!("Unconverged or incomplete: {unconverged} of {cells} cells."));
    }
}

/// Appends the lab's own tables, cell under cell, behind columns of the swept values.
fn stack_tables(grid: &Grid, own: &[(usize, Report)], report: &mut Report) {
    for name in own.iter().flat_map(|(_, own)| &own.tables).map(|table| &table.name) {
        if report.find_table(name).is_some() {
            continue;
        }
        let parts = || own.iter().filter_map(|(cell, own)| Some((*cell, own.find_table(name)?)));
        let mut headings: Vec<&String> = Vec::new();
        for (heading, _) in parts().flat_map(|(_, table)| &table.columns) {
            if !headings.contains(&heading) {
                headings.push(heading);
            }
        }
        let stacked = report.table(name, &[]);
        for (axis, Axis { field, .. }) in grid.axes.iter().enumerate() {
            let prefix = if headings.contains(&&field.name) { "swept_" } else { "" };
            let values = parts()
                .flat_map(|(cell, table)| vec![grid.value(cell, axis).clone(); table.rows()]);
            stacked.values(&format!("{prefix}{}", field.name), values.collect());
        }
        for heading in headings {
            let mut values = Vec::new();
            for (_, table) in parts() {
                let column = table.column(heading);
                let cell = |row| column.map_or(Value::Null, |column: &Column| column.get(row));
                values.extend((0..table.rows()).map(cell));
            }
            stacked.values(heading, values);
        }
    }
}
