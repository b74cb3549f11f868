//! What must hold for every lab, at its presets and at random valid links.

use std::panic::catch_unwind;

use sphereglass::engine::{self, replay};
use sphereglass::figure::{self, Metadata, Size, Theme, View};
use sphereglass::lab::{Demand, Kind, Lab, Parameter, Refusal, Report, Store, Update, Value};
use sphereglass::labs;
use sphereglass::link::{Link, Request};
use sphereglass::math::digits::{exact, short};
use sphereglass::math::random::{Key, Stream};

use crate::common::case_count;
use crate::pick;

#[test]
fn declarations_are_sound() {
    let mut jobs = Vec::new();
    for lab in labs::all() {
        let opening = lab.figures.iter().filter(|figure| figure.opens).count();
        assert!((1..=3).contains(&opening) && lab.figures[0].opens, "{}", lab.name);
        assert!(
            lab.values.iter().any(|value| value.key) && !lab.presets.is_empty(),
            "{}",
            lab.name
        );
        for (number, preset) in lab.presets.iter().enumerate() {
            let link = format!("lab={}&{}", lab.name, preset.link);
            let request = Request::parse(&link).unwrap_or_else(|why| panic!("{link}: {why}"));
            assert!(replay(&request, &Store::default(), &Demand::default()).is_ok(), "{link}");
            assert!(lab.presets[..number].iter().all(|other| other.title != preset.title));
        }
        jobs.extend(lab.jobs.iter().map(|job| job.name));
    }
    assert!(jobs.iter().all(|name| !name.starts_with("sweep")));
}

/// The largest value of a parameter that sets a size.
fn small(name: &str) -> f64 {
    match name {
        "n" => 7.0,
        "samples" | "histories" | "rsb" | "effort" => 3.0,
        "steps" | "starts" => 400.0,
        _ => f64::INFINITY,
    }
}

/// An end of the range, a word, or a place on the slider.
fn random_number(parameter: &Parameter, stream: &mut Stream) -> String {
    let numeric = &parameter.numeric;
    let [low, high] = numeric.slider.unwrap_or([numeric.min.max(-2.0), numeric.max.min(9.0)]);
    let value = match stream.index(12) {
        0 if numeric.above_min => 1e-9,
        0 => numeric.min.max(-1e3),
        1 if numeric.max < f64::MAX => numeric.max,
        2 if numeric.infinite => return "inf".into(),
        _ if numeric.log => libm::exp(stream.between(libm::log(low), libm::log(high))),
        _ => stream.between(low, high),
    };
    let cap = small(parameter.name).max(numeric.min);
    let value = if value > cap { stream.between(numeric.min, cap) } else { value };
    if numeric.integer { exact(value.round()) } else { short(value, 5) }
}

fn random_link(lab: &Lab, stream: &mut Stream) -> Link {
    let potentials = [
        "tanh(x)",
        "-step(0.3-x)",
        "-max(0,-0.5-x)^2",
        "cos(2.5x)",
        "min(abs(x),1)",
        "exp(-(x-1)^2)",
        "0",
        "-x^2",
    ];
    let hamiltonians =
        ["x1^4+x2^4+x3^4", "x1*x2*x3+0.3x1", "x1^2+2x2^2+3x3^2", "x3^2", "7", "100x1^3*x2-x3"];
    let mut link = Link::default();
    link.set("lab", lab.name);
    for parameter in lab.parameters {
        let text = match parameter.kind {
            _ if small(parameter.name).is_infinite() && stream.index(4) == 0 => continue,
            Kind::Number => random_number(parameter, stream),
            Kind::List(_) => (0..=stream.index(3))
                .map(|_| random_number(parameter, stream))
                .collect::<Vec<_>>()
                .join(";"),
            Kind::Choice => pick(stream, parameter.words).to_string(),
            Kind::Mixture => {
                let weight = *pick(stream, &[0.0, 1e-9, 0.01, 0.4, 30.0]);
                format!("x^{}+{weight}x^{}", 2 + stream.index(3), pick(stream, &[3, 5, 6, 8]))
            }
            Kind::Function => pick(stream, &potentials).to_string(),
            Kind::Hamiltonian if stream.index(3) == 0 => pick(stream, &hamiltonians).to_string(),
            Kind::Hamiltonian => continue,
            Kind::Pairs => {
                pick(stream, &["", "0:1", "0.2:0.4;0.7:0.6", "0:0.01;0.99:0.99"]).to_string()
            }
            Kind::Interval => pick(stream, &["", "-1.5..-0.5", "5..6", "-inf..0"]).to_string(),
        };
        link.edit(parameter.name, &text);
    }
    link
}

/// The report with every figure, unless the run expects to be long.
fn quick_run(request: &Request) -> Result<Option<Report>, Refusal> {
    const LONG_SECONDS: f64 = 1.5;
    let figures = request.lab.figures.iter().map(|figure| figure.name.into()).collect();
    let (demand, mut store) = (Demand { tables: true, figures, ambient: false }, Store::default());
    loop {
        let state = replay(request, &store, &demand)?;
        if state.work.is_complete() || state.work.seconds > LONG_SECONDS {
            return Ok(state.work.is_complete().then_some(state.report));
        }
        for order in engine::distinct(state.work.orders) {
            store.record(Update { digest: order.digest, progress: engine::start(&order).finish() });
        }
    }
}

fn check(lab: &Lab, report: &Report) {
    for (name, value) in &report.values {
        assert!(lab.quantity(name).is_some(), "{name} is not declared");
        assert_eq!(
            report.values.iter().filter(|other| other.0 == *name).count(),
            1,
            "{name} repeats"
        );
        assert!(
            *value != Value::Null || !report.notes.is_empty(),
            "no note says why {name} is null"
        );
    }
    for (name, error) in &report.errors {
        assert!(!matches!(error, Value::Number(error) if *error < 0.0), "error of {name}");
    }
    assert!(!report.tables.is_empty(), "it has no table");
    for table in &report.tables {
        assert!(
            table.columns.iter().all(|column| column.1.rows() == table.rows()),
            "{}",
            table.name
        );
    }
    let metadata = Metadata { link: String::new(), version: String::new() };
    for (name, figure) in &report.figures {
        assert!(lab.figures.iter().any(|figure| figure.name == name), "{name} is not declared");
        let svg = figure::svg(figure, &View::default(), &Theme::LIGHT, Size::default(), &metadata);
        let text = svg.split("base64,").map(|part| part.split_once('"').map_or("", |rest| rest.1));
        assert!(!text.collect::<String>().contains("NaN"), "{name} shows NaN");
    }
    assert!(!report.notes.concat().contains("NaN"), "a note shows NaN");
}

/// `SPHEREGLASS_LAB=NAME` tests one lab.
#[test]
fn random_valid_links_are_answered_or_refused() {
    let mut failures = Vec::new();
    let chosen =
        |lab: &&Lab| std::env::var("SPHEREGLASS_LAB").ok().is_none_or(|name| name == lab.name);
    for lab in labs::all().filter(chosen) {
        let mut answered = 0;
        for case in 0..case_count(16, 500) {
            let link = random_link(lab, &mut Key::new(case, lab.name).stream()).query();
            let outcome = catch_unwind(|| {
                match Request::parse(&link)
                    .and_then(|request| Ok((quick_run(&request)?, request.lab)))
                {
                    Ok((report, lab)) => report.inspect(|report| check(lab, report)).is_some(),
                    Err(refusal) => {
                        let lab = Link::parse(&link).and_then(|link| link.lab()).unwrap();
                        assert!(
                            lab.parameter(&refusal.parameter).is_some()
                                && !refusal.message.contains("NaN"),
                            "{refusal}"
                        );
                        false
                    }
                }
            });
            match outcome {
                Ok(complete) => answered += u32::from(complete),
                Err(_) => failures.push(link),
            }
        }
        if answered < 3 {
            failures.push(format!("{} answered only {answered} links", lab.name));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
