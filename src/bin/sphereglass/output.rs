//! Chooses what to compute and write for `--format`, `--table`, `--figure` and `--size`.

use sphereglass::engine::{Runner, shown_figures};
use sphereglass::export::{Json, csv, latex_table};
use sphereglass::figure::{self, Metadata, Size, Theme};
use sphereglass::lab::{Demand, Refusal, Report};
use sphereglass::link::{Link, Request};
use sphereglass::math::spelling::quoted;

pub struct Output<'a> {
    pub format: &'a str,
    pub table: Option<&'a str>,
    pub figure: Option<&'a str>,
    pub size: Size,
}

/// Reads `WIDTH` or `WIDTHxHEIGHT`.
pub fn parse_size(text: &str) -> Result<Size, &'static str> {
    let mut sides = text.splitn(2, ['x', 'X', '×']).map(|side| {
        let pixels = side.trim().parse::<u16>().ok().filter(|pixels| (200..=8000).contains(pixels));
        pixels
            .map(f64::from)
            .ok_or("give a width, or a width and a height as in 600x400, from 200 to 8000")
    });
    let (width, max_height) = (sides.next().transpose()?, sides.next().transpose()?);
    Ok(Size { width: width.unwrap_or_default(), max_height, row_height: None })
}

impl Output<'_> {
    /// The request of `link`, in which `--figure` overrides `figure`.
    pub fn request(&self, mut link: Link) -> Result<Request, Refusal> {
        if let Some(figure) = self.figure {
            link.set("figure", figure);
        }
        Request::new(&link)
    }

    pub fn demand(&self, request: &Request) -> Demand {
        let draws = matches!(self.format, "svg" | "tikz") || self.figure.is_some();
        let figures = shown_figures(request).into_iter().take(draws.into()).collect();
        Demand { tables: true, figures, ambient: false }
    }

    pub fn write(&self, request: &Request, runner: &mut Runner) -> Result<String, Refusal> {
        let mut demand = self.demand(request);
        if let (Some(asked), Some(shown)) = (self.figure, demand.figures.first())
            && !asked.eq_ignore_ascii_case(shown)
        {
            let message = format!("this run has no figure {}; try {shown}", quoted(asked));
            return Err(Refusal::new("figure", message));
        }
        let mut report = runner.run(request, &demand)?;
        if let Some(name) = self.table {
            // The table may belong to a figure that is computed only when shown.
            let mut figures = request.lab.figures.iter();
            while report.find_table(name).is_none() {
                let Some(figure) = figures.next() else { return Err(no_table(name, &report)) };
                demand.figures.push(figure.name.into());
                report = runner.run(request, &demand)?;
            }
        }
        let table = || {
            let table = self.table.map_or(report.tables.first(), |name| report.find_table(name));
            table.ok_or_else(|| no_table("", &report))
        };
        match self.format {
            "csv" => Ok(csv(table()?)),
            "latex" => Ok(latex_table(table()?, &request.link().query())),
            "svg" | "tikz" => self.draw(request, &report, &demand.figures[0]),
            _ => Ok(json(&Json::result(request, &report))),
        }
    }

    fn draw(&self, request: &Request, report: &Report, name: &str) -> Result<String, Refusal> {
        let figure = report.find_figure(name).ok_or_else(|| {
            let why = report.notes.last().map_or("", String::as_str);
            Refusal::new("figure", format!("{name} has nothing to draw for this link. {why}"))
        })?;
        let link = request.shown_link().query();
        let metadata = Metadata { link, version: sphereglass::VERSION.into() };
        let view = &request.presentation.view;
        let theme = Theme { dark: request.presentation.dark == Some(true), presenter: false };
        Ok(match self.format {
            "svg" => figure::svg(figure, view, &theme, self.size, &metadata),
            _ => figure::tikz(figure, view, &metadata),
        })
    }
}

pub fn json(json: &Json) -> String {
    serde_json::to_string(json).expect("its keys are strings") + "\n"
}

fn no_table(name: &str, report: &Report) -> Refusal {
    let names: Vec<&str> = report.tables.iter().map(|table| table.name.as_str()).collect();
    let message = format!("this run has no table {}; it has {}", quoted(name), names.join(", "));
    Refusal::new("table", message)
}
