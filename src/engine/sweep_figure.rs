//! The figures of a sweep: curves for one swept parameter, maps for two.

use super::Offer;
use super::boundaries::Crossing;
use super::cells::Status;
use super::sweep::Grid;
use crate::figure::{
    self, Colour, Figure, Gesture, Handle, Mark, Panel, Raster, Scale, Symbol, Ticks, literal,
};
use crate::lab::{Quantity, Report, Run, Value};
use crate::link::{Axis, Request, SWEPT_VALUE, value_text};
use crate::math::digits::short;
use crate::math::grid::interpolate;
use crate::math::statistics::order;

/// Where the values of a swept parameter lie along a figure's axis.
#[derive(Clone)]
struct Layout {
    name: String,
    values: Vec<Value>,
    places: Vec<f64>,
    axis: figure::Axis,
    /// The places are 0, 1, 2… with named ticks, since the values suit no scale.
    listed: bool,
}

impl Layout {
    /// A map needs `even` places; a curve only needs numbers.
    fn new(swept: &Axis, even: bool) -> Self {
        let numbers: Vec<f64> = swept.values.iter().map(Value::number).collect();
        let logarithms: Vec<f64> = numbers.iter().map(|&x| libm::log(x)).collect();
        let is_even = |xs: &[f64]| {
            let step = xs[1] - xs[0];
            xs.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() < 1e-6 * step.abs())
        };
        let log = is_even(&logarithms) && !is_even(&numbers);
        let listed =
            !(log || is_even(&numbers)) && (even || numbers.iter().any(|x| !x.is_finite()));
        let places = if listed { (0..numbers.len()).map(|i| i as f64).collect() } else { numbers };
        let tick = |(place, value): (&f64, &Value)| match value {
            Value::Number(number) => (*place, short(*number, 4)),
            other => (*place, literal(&value_text(other))),
        };
        let ticks = if listed {
            let ticks = places.iter().zip(&swept.values).step_by(places.len().div_ceil(10));
            Ticks::Named(ticks.map(tick).collect())
        } else if swept.field.parameter.numeric.integer {
            Ticks::Integers
        } else {
            Ticks::Auto
        };
        let scale = if log { Scale::Log } else { Scale::Linear };
        let axis = figure::Axis { label: swept.field.symbol(), scale, ticks, range: [None; 2] };
        Self { name: swept.field.name.clone(), values: swept.values.clone(), places, axis, listed }
    }

    /// The place of `value`, which lies between the values at `index` and the next.
    fn place_after(&self, index: usize, value: f64) -> f64 {
        let [low, high] = [index, index + 1].map(|index| self.values[index].number());
        let ends = [self.places[index], self.places[index + 1]];
        interpolate(&[0.0, 1.0], &ends, (value - low) / (high - low))
    }

    fn edit_at(&self, place: f64) -> (String, String) {
        let along = |x: f64| if self.axis.scale == Scale::Log { libm::log(x) } else { x };
        let distances: Vec<f64> =
            self.places.iter().map(|&x| (along(x) - along(place)).abs()).collect();
        let text = match &self.values[order(&distances)[0]] {
            Value::Number(number) if number.fract() != 0.0 => short(*number, 6),
            other => value_text(other),
        };
        (self.name.clone(), text)
    }
}

/// Adds the figures that `run` shows, and returns all that the sweep offers.
pub fn draw(
    request: &Request,
    grid: &Grid,
    crossings: &[Crossing],
    run: &Run,
    report: &mut Report,
) -> Vec<Offer> {
    let quantities = request.lab.values;
    let is_map = request.axes.len() == 2;
    let layouts: Vec<Layout> = request.axes.iter().map(|axis| Layout::new(axis, is_map)).collect();
    let against = layouts.iter().map(|layout| layout.axis.label.as_str()).collect::<Vec<_>>();
    let scalars: Vec<usize> = (0..quantities.len()).filter(|&i| grid.nature(i).0).collect();
    let mut lead: Vec<usize> = scalars.iter().copied().filter(|&i| quantities[i].plotted).collect();
    if lead.is_empty() {
        lead.extend(scalars.first());
    }
    let title = format!("Sweep over {}", against.join(" and "));
    let mut choices = vec![(Offer { name: "sweep".into(), title, opens: true }, lead)];
    for index in scalars {
        let Quantity { name, symbol, meaning, .. } = quantities[index];
        let offer = Offer {
            name: format!("{SWEPT_VALUE}{name}"),
            title: format!("{symbol}: {meaning}"),
            opens: false,
        };
        choices.push((offer, vec![index]));
    }
    let drawing = Drawing { quantities, grid, layouts: &layouts, crossings };
    for (offer, shown) in choices.iter().filter(|(offer, _)| run.shows(&offer.name)) {
        let (classes, numbers): (Vec<usize>, Vec<usize>) =
            shown.iter().partition(|&&i| grid.nature(i).1);
        let mut panel = match classes.first().or(numbers.first()) {
            Some(&quantity) if is_map => drawing.map(quantity),
            Some(&quantity) if numbers.is_empty() => drawing.class_curve(quantity),
            _ => drawing.curves(&numbers),
        };
        panel.x = layouts[0].axis.clone();
        let layouts = layouts.clone();
        panel.handles.push(Handle::click("open this point", move |gesture| match gesture {
            Gesture::Click { at } => {
                layouts.iter().zip(at).map(|(on, at)| on.edit_at(at)).collect()
            }
            _ => Vec::new(),
        }));
        if grid.rows.iter().any(Option::is_some) {
            report.figure(&offer.name, Figure::new("").panel(panel));
        }
    }
    choices.into_iter().map(|(offer, _)| offer).collect()
}

struct Drawing<'a> {
    quantities: &'a [Quantity],
    grid: &'a Grid<'a>,
    layouts: &'a [Layout],
    crossings: &'a [Crossing],
}

impl Drawing<'_> {
    fn curves(&self, numbers: &[usize]) -> Panel {
        const FEW: usize = 16;
        let layout = &self.layouts[0];
        let finished =
            order(&layout.places).into_iter().filter_map(|i| Some((i, self.grid.rows[i]?)));
        let finished: Vec<_> = finished.collect();
        let x: Vec<f64> = finished.iter().map(|&(cell, _)| layout.places[cell]).collect();
        let mut panel = Panel::new("", "");
        for (series, &index) in numbers.iter().enumerate() {
            let entries = finished.iter().map(|(_, row)| row.values.get(index));
            let (y, errors): (Vec<f64>, Vec<f64>) = entries
                .map(|e| e.map_or((f64::NAN, 0.0), |(y, error)| (y.number(), error.max(0.0))))
                .unzip();
            if y.iter().all(|y| y.is_nan()) {
                continue;
            }
            let symbol = self.quantities[index].symbol;
            panel.y.label = if panel.marks.is_empty() { symbol.into() } else { String::new() };
            let label = if numbers.len() > 1 { symbol } else { "" };
            let styled = |mark: Mark| mark.label(label).series(series);
            if !layout.listed {
                panel.add(styled(Mark::line(&x, &y)));
            }
            if layout.listed || layout.places.len() <= FEW {
                panel.add(styled(Mark::points(&x, &y).errors(&errors)));
            } else {
                let edge = |sign: f64| {
                    y.iter().zip(&errors).map(|(y, e)| y + sign * e).collect::<Vec<_>>()
                };
                panel.add(styled(Mark::band(&x, &edge(-1.0), &edge(1.0))));
            }
            let doubtful = |((_, row), &y): (&(usize, &super::cells::Row), &f64)| {
                if row.status == Status::Ok { f64::NAN } else { y }
            };
            let doubtful: Vec<f64> = finished.iter().zip(&y).map(doubtful).collect();
            if doubtful.iter().any(|y| !y.is_nan()) {
                panel.add(flagged(&x, &doubtful));
            }
        }
        for crossing in self.crossings.iter().take(12) {
            let quantity = &self.quantities[crossing.change.quantity as usize];
            let (from, to) = (class_name(&crossing.change.from), class_name(&crossing.change.to));
            let text = match crossing.change.from {
                Value::Bool(_) => format!("{}: {from} | {to}", quantity.symbol),
                _ => format!("{from} | {to}"),
            };
            panel.add(Mark::vertical(self.place(crossing)[0], &text));
        }
        panel
    }

    /// The classes of a quantity in order of appearance, and each cell's index among them.
    fn classes(&self, quantity: usize) -> (Vec<String>, Vec<f64>) {
        let mut names: Vec<String> = Vec::new();
        let mut indices = Vec::new();
        for cell in 0..self.grid.rows.len() {
            let value = self.grid.preview(cell).map(|row| row.value(quantity));
            indices.push(value.filter(|value| value.is_class()).map_or(f64::NAN, |value| {
                let name = class_name(value);
                names.iter().position(|known| *known == name).unwrap_or_else(|| {
                    names.push(name);
                    names.len() - 1
                }) as f64
            }));
        }
        (names, indices)
    }

    fn class_curve(&self, quantity: usize) -> Panel {
        let (names, indices) = self.classes(quantity);
        let top = names.len() as f64 - 0.5;
        let ticks = Ticks::Named((0..).map(f64::from).zip(names).collect());
        let panel =
            Panel::new("", self.quantities[quantity].symbol).y_ticks(ticks).y_range(-0.5, top);
        panel.mark(Mark::points(&self.layouts[0].places, &indices))
    }

    fn map(&self, quantity: usize) -> Panel {
        let (across, up) = (&self.layouts[0], &self.layouts[1]);
        let (names, mut values) = self.classes(quantity);
        if names.is_empty() {
            let number =
                |cell| self.grid.preview(cell).map_or(f64::NAN, |row| row.value(quantity).number());
            values = (0..values.len()).map(number).collect();
        }
        let (columns, rows) = (order(&across.places), order(&up.places));
        let cells = rows
            .iter()
            .flat_map(|row| columns.iter().map(|column| column * up.places.len() + *row));
        let ends = |layout: &Layout, sorted: &[usize]| {
            [sorted[0], sorted[sorted.len() - 1]].map(|index| layout.places[index])
        };
        let pixels = cells.map(|cell| values[cell] as f32).collect();
        let mut raster =
            Raster::new(pixels, columns.len(), ends(across, &columns), ends(up, &rows));
        let mut panel = Panel::new("", "").aspect(1.4);
        let symbol = self.quantities[quantity].symbol;
        if names.is_empty() {
            panel.add(Mark::raster(raster).label(symbol));
        } else {
            let classes =
                names.iter().enumerate().map(|(i, name)| (name.as_str(), Colour::Series(i)));
            raster = raster.classes(&classes.collect::<Vec<_>>());
            panel = panel.title(symbol).mark(Mark::raster(raster).opacity(0.55));
        }
        panel.y = up.axis.clone();

        let mut drawn = 0;
        for (index, quantity) in self.quantities.iter().enumerate() {
            let segments = self.boundary(index);
            if !segments.is_empty() {
                let mark = Mark::segments(segments).label(&format!("{} changes", quantity.symbol));
                let colour = if names.is_empty() { Colour::White } else { Colour::Ink };
                panel
                    .add([Mark::solid, Mark::dashed, Mark::dotted][drawn % 3](mark.colour(colour)));
                drawn += 1;
            }
        }
        let is_doubtful = |cell: &usize| {
            self.grid.rows[*cell].is_some_and(|row| matches!(row.status, Status::Unconverged(_)))
        };
        let doubtful = (0..values.len()).filter(is_doubtful).map(|cell| self.centre(cell));
        let (x, y): (Vec<f64>, Vec<f64>) = doubtful.map(|[x, y]| (x, y)).unzip();
        if !x.is_empty() {
            panel.add(flagged(&x, &y));
        }
        panel
    }

    fn centre(&self, cell: usize) -> [f64; 2] {
        let place =
            |axis| Some(self.layouts.get::<usize>(axis)?.places[self.grid.index(cell, axis)]);
        [0, 1].map(|axis| place(axis).unwrap_or(0.0))
    }

    fn place(&self, &Crossing { cell, axis, ref change }: &Crossing) -> [f64; 2] {
        let mut place = self.centre(cell);
        let middle = 0.5 * (change.low + change.high);
        place[axis] = self.layouts[axis].place_after(self.grid.index(cell, axis), middle);
        place
    }

    /// Joins the crossings on the sides of each square of four cells.
    fn boundary(&self, quantity: usize) -> Vec<[f64; 4]> {
        let crossings = self.crossings.iter().filter(|c| c.change.quantity as usize == quantity);
        let mut squares: Vec<Vec<[f64; 2]>> = vec![Vec::new(); self.grid.rows.len()];
        for crossing in crossings {
            // A square goes by its lowest cell, and a side belongs to two squares.
            let other_axis = 1 - crossing.axis;
            let step = if other_axis == 0 { self.layouts[1].places.len() } else { 1 };
            let ahead = self.grid.next(crossing.cell, other_axis).map(|_| crossing.cell);
            let behind =
                (self.grid.index(crossing.cell, other_axis) > 0).then(|| crossing.cell - step);
            for square in ahead.into_iter().chain(behind) {
                squares[square].push(self.place(crossing));
            }
        }
        let mut segments = Vec::new();
        for points in squares.iter().filter(|points| points.len() > 1) {
            if let [[x0, y0], [x1, y1]] = points[..] {
                segments.push([x0, y0, x1, y1]);
                continue;
            }
            let mean = |axis: usize| {
                points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64
            };
            segments.extend(points.iter().map(|&[x, y]| [x, y, mean(0), mean(1)]));
        }
        segments
    }
}

fn class_name(value: &Value) -> String {
    match value {
        Value::Bool(truth) => if *truth { "yes" } else { "no" }.into(),
        other => value_text(other),
    }
}

fn flagged(x: &[f64], y: &[f64]) -> Mark {
    Mark::points(x, y).symbol(Symbol::Cross).colour(Colour::Warning).label("unconverged")
}
