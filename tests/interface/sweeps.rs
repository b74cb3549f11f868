use sphereglass::engine::{self, Runner, replay};
use sphereglass::lab::{Demand, Report, Store, Update, Value};
use sphereglass::link::Request;
use sphereglass::math::random::Key;

use crate::json;

/// `gap` has two stages: it finds the critical points, and then builds on them.
const TWO_STAGES: &str = "lab=gap&n=5&seed=3";

fn demand() -> Demand {
    Demand { tables: true, ..Demand::default() }
}

fn column(report: &Report, table: &str, name: &str) -> Vec<Value> {
    let column = report.find_table(table).unwrap().column(name).unwrap();
    (0..column.rows()).map(|row| column.get(row)).collect()
}

#[test]
fn each_cell_has_the_bits_of_its_own_run() {
    // Up to eight cells are replayed beside the sweep, and more run inside jobs.
    for cells in [3, 11] {
        let sweep = engine::run(&format!("{TWO_STAGES}&beta=1..{cells}:{cells}")).unwrap();
        let (values, errors) = (
            column(&sweep, "sweep", "eyring_kramers"),
            column(&sweep, "sweep", "eyring_kramers_error"),
        );
        for cell in 0..cells {
            let alone = engine::run(&format!("{TWO_STAGES}&beta={}", cell + 1)).unwrap();
            assert!(values[cell].number() > 0.0);
            assert_eq!(alone.find_value("eyring_kramers"), Some(&values[cell]));
            assert_eq!(alone.find_error("eyring_kramers"), Some(&errors[cell]));
        }
    }
}

#[test]
fn no_schedule_changes_a_result() {
    for sweep in ["beta=1;2;3", "beta=1..2:3&xi=x^3;x^4;x^3+x^4"] {
        let request = Request::parse(&format!("{TWO_STAGES}&{sweep}")).unwrap();
        let expected = json(&request, &Runner::new(1).run(&request, &demand()).unwrap());
        assert_eq!(json(&request, &Runner::new(3).run(&request, &demand()).unwrap()), expected);

        // One job at a time, in a random order, with a replay after each.
        let (mut store, mut stream) = (Store::default(), Key::new(1, "order").stream());
        let mut rounds = Vec::new();
        let report = loop {
            let state = replay(&request, &store, &demand()).unwrap();
            if state.work.is_complete() {
                break state.report;
            }
            let order = &state.work.orders[stream.index(state.work.orders.len())];
            rounds.push(order.digest);
            store.record(Update { digest: order.digest, progress: engine::start(order).finish() });
        };
        assert!(rounds.len() > 1);
        assert_eq!(json(&request, &report), expected);
    }
}

#[test]
fn a_refused_cell_does_not_stop_the_rest() {
    for count in [3, 13] {
        let report = engine::run(&format!("lab=rates&xi=x^4+w*x^6&w=-0.1..1.1:{count}")).unwrap();
        let status = column(&report, "sweep", "status");
        assert!(matches!(&status[0], Value::Text(text) if text.starts_with("refused: xi")));
        assert!(status[1..].iter().all(|status| *status == "ok".into()));
        assert_eq!(column(&report, "sweep", "e1")[0], Value::Null);
        assert_eq!(report.doubts, [format!("Refused: 1 of {count} cells.")]);
    }
    assert_eq!(engine::run("lab=rates&xi=-x^p&p=3;4").err().unwrap().parameter, "xi");
}

#[test]
fn a_boundary_lies_within_its_error() {
    // The static transition of the 3-spin model.
    let beta_s = 1.206_555_734_568;
    for (boundaries, widest) in [("off", 0.125), ("on", 2e-7)] {
        let report =
            engine::run(&format!("lab=statics&xi=x^3&beta=0.5..3:11&boundaries={boundaries}"))
                .unwrap();
        let one = |name| match &column(&report, "boundaries", name)[..] {
            [only] => only.clone(),
            all => panic!("{all:?}"),
        };
        assert_eq!(
            (one("quantity"), one("from"), one("to")),
            ("phase".into(), "RS".into(), "1RSB".into())
        );
        let error = one("beta_error").number();
        assert!((one("beta").number() - beta_s).abs() <= error && error <= widest);
    }
}

#[test]
fn bisection_finds_a_phase_that_lies_between_two_cells() {
    let link = "lab=statics&xi=0.9x^4+0.1x^28&beta=1;10&boundaries=on";
    let report = engine::run(link).unwrap();
    assert_eq!(column(&report, "boundaries", "to"), ["1RSB".into(), "2RSB".into()]);
}

#[test]
fn a_letter_may_belong_to_one_formula_of_a_list() {
    let report = engine::run("lab=rates&xi=x^4;x^4+w*x^6&w=0;1").unwrap();
    let e1 = column(&report, "sweep", "e1");
    assert!(e1[0] == e1[1] && e1[0] == e1[2] && e1[3].number() > e1[0].number());
}

#[test]
fn few_cells_overlay_the_labs_own_curves_and_pins_lie_behind() {
    let labels = |link: &str| {
        let demand = Demand { figures: vec!["curves".into()], ..demand() };
        let report = Runner::new(1).run(&Request::parse(link).unwrap(), &demand).unwrap();
        let marks = &report.find_figure("curves").unwrap().panels[0].marks;
        marks.iter().map(|mark| mark.label.clone()).collect::<Vec<_>>()
    };
    let overlaid = labels("lab=rates&xi=x^p&p=3;4");
    assert!(overlaid.contains(&"p = 3".into()) && overlaid.contains(&"p = 4".into()));
    assert_eq!(
        labels("lab=rates&xi=x^p&p=3&pin=lab%3Drates%26xi%3Dx%5Ep%26p%3D5")[0],
        "pinned: p = 5"
    );
}
