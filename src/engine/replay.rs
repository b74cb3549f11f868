//! From a request and the outputs so far to a report and the jobs that are still needed.

use std::rc::Rc;

use super::{overlay, sweep};
use crate::lab::{Demand, Halt, Lab, Params, Refusal, Report, Run, Setting, Store, Work};
use crate::link::{Link, Request};
use crate::math::digits::short;

/// What is known of a run at one moment.
pub struct Replay {
    pub report: Report,
    pub work: Work,
    /// The figures that can be asked for.
    pub offers: Vec<Offer>,
}

/// A figure that a run can show.
#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub name: String,
    pub title: String,
    pub opens: bool,
}

/// Runs the lab's function, or the sweep around it, on the outputs in `store`.
pub fn replay(request: &Request, store: &Store, demand: &Demand) -> Result<Replay, Refusal> {
    let mut run = Run::new(store, demand);
    let (mut report, offers) = report_of(request, &mut run)?;
    for pin in request.presentation.pins.iter().filter(|_| !demand.figures.is_empty()) {
        let in_pin = |refusal: Refusal| Refusal::new("pin", refusal.to_string());
        let pinned = Request::new(pin).map_err(in_pin)?;
        let own_orders = run.work.orders.len();
        let (earlier, _) = report_of(&pinned, &mut run).map_err(in_pin)?;
        // A pin stands still.
        let pinned_orders = run.work.orders.split_off(own_orders);
        run.work.orders.extend(pinned_orders.into_iter().filter(|order| !order.ambient));
        let label = pin_label(&pinned, &request.link());
        for (name, figure) in &mut report.figures {
            if let Some(earlier) = earlier.find_figure(name) {
                overlay::pin(Rc::make_mut(figure), earlier, &label);
            }
        }
    }
    for (name, figure) in &mut report.figures {
        let figure = Rc::make_mut(figure);
        if let Some(offer) =
            offers.iter().find(|offer| offer.name == *name && figure.title.is_empty())
        {
            figure.title.clone_from(&offer.title);
        }
        for doubt in &report.doubts {
            if !figure.warnings.contains(doubt) {
                figure.warnings.push(doubt.clone());
            }
        }
    }
    Ok(Replay { report, work: run.work, offers })
}

fn report_of(request: &Request, run: &mut Run) -> Result<(Report, Vec<Offer>), Refusal> {
    match &request.params {
        Some(params) => Ok((point(request.lab, params, run)?, lab_offers(request.lab))),
        None => sweep::report(request, run),
    }
}

/// One call of a lab's function.
pub(super) fn point(lab: &Lab, params: &Params, run: &mut Run) -> Result<Report, Refusal> {
    if lab.parameter("xi").is_some()
        && let Setting::Mixture(_, total) = params.setting("xi")
        && (total - 1.0).abs() > 1e-12
        && params.scale() == 1.0
    {
        run.report.note(&format!("ξ was divided by ξ(1) = {}.", short(*total, 12)));
    }
    let ended = (lab.run)(params, run);
    let mut report = std::mem::take(&mut run.report);
    report.figures.retain(|(name, _)| run.shows(name));
    match (run.work.refusal.take(), ended) {
        (Some(refusal), _) | (None, Err(Halt::Refused(refusal))) => Err(refusal),
        (None, Err(Halt::Waiting)) if run.is_settled() => {
            Err(Refusal::new("lab", "a stored output cannot be read; compute it again"))
        }
        _ => Ok(report),
    }
}

pub(super) fn lab_offers(lab: &Lab) -> Vec<Offer> {
    let offers = lab.figures.iter().map(|figure| Offer {
        name: figure.name.into(),
        title: figure.title.into(),
        opens: figure.opens,
    });
    offers.collect()
}

/// The figures that a request opens on.
pub fn opening_figures(request: &Request) -> Vec<String> {
    let own = request.lab.figures.iter().filter(|figure| figure.opens).map(|figure| figure.name);
    let names = match request.cells() {
        1 => own.collect(),
        2..=sweep::MAX_OVERLAID => own.take(2).chain(["sweep"]).collect(),
        _ => vec!["sweep"],
    };
    names.into_iter().map(String::from).collect()
}

/// The figure that the link names, if this run has it; else those that it opens on.
pub fn shown_figures(request: &Request) -> Vec<String> {
    let exists = |name: &&String| match request.lab.figures.iter().any(|own| own.name == **name) {
        true => request.cells() <= sweep::MAX_OVERLAID,
        false => request.cells() > 1,
    };
    let named = request.presentation.figure.as_ref().filter(exists);
    named.map_or_else(|| opening_figures(request), |name| vec![name.clone()])
}

/// Names a pin by what sets it apart from the present link.
fn pin_label(pinned: &Request, present: &Link) -> String {
    let differing = pinned.fields.iter().filter(|field| {
        !field.parameter.view && present.get(&field.name).unwrap_or_default() != field.text
    });
    let labels: Vec<String> =
        differing.take(3).map(|field| overlay::label(field, &field.text)).collect();
    format!("pinned: {}", labels.join(", "))
}
