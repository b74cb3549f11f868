use sphereglass::engine::{Runner, run};
use sphereglass::figure::{Gesture, Grip};
use sphereglass::lab::{Demand, Report, Value};
use sphereglass::labs;
use sphereglass::link::Request;

use crate::common::value;
use crate::{QUARTICS, assert_near};

fn says(report: &Report, words: &str) -> bool {
    report.notes.iter().any(|note| note.contains(words))
}

/// Runs a link with every figure, and checks that each figure and each value is there.
fn whole(lab: &str, query: &str) -> Report {
    let declared = labs::find(lab).unwrap();
    let figures = declared.figures.iter().map(|figure| figure.name.into()).collect();
    let demand = Demand { tables: true, figures, ambient: false };
    let request = Request::parse(&format!("lab={lab}&{query}")).unwrap();
    let report =
        Runner::new(1).run(&request, &demand).unwrap_or_else(|why| panic!("{query}: {why}"));
    assert!(
        declared.figures.iter().all(|figure| report.find_figure(figure.name).is_some()),
        "{query}"
    );
    assert!(declared.values.iter().all(|value| report.find_value(value.name).is_some()), "{query}");
    report
}

#[test]
fn the_three_labs_see_one_landscape() {
    let [globe, saddles, gap] = ["landscape", "saddles&samples=1", "gap"]
        .map(|lab| run(&format!("lab={lab}&xi=x^6&n=3&seed=5&beta=2")).unwrap());
    assert_eq!(globe.values, saddles.values);
    assert_eq!(globe.tables[0].column("x1"), saddles.tables[0].column("x1"));
    let barrier = value(&globe, "gate_height") - value(&globe, "min_h");
    assert_near(value(&gap, "antipodal_barrier"), barrier, 1e-12);
    assert_eq!(value(&gap, "gap"), value(&gap, "gap_odd").min(value(&gap, "gap_even")));
}

#[test]
fn degenerate_hamiltonians_say_so_and_still_draw() {
    for h in ["x1^2+x2^2", "7", "0"] {
        for lab in ["landscape", "saddles", "gap"] {
            let report = whole(lab, &format!("h={h}&n=3&beta=1"));
            assert!(says(&report, "not isolated"));
            assert_eq!(report.find_value("complete"), Some(&Value::Bool(false)));
        }
    }
    assert_near(value(&run("lab=gap&h=7").unwrap(), "gap"), 2.0 / 3.0, 1e-9);
}

#[test]
fn an_uneven_hamiltonian_has_no_antipodal_results() {
    for h in ["x1", "x1*x2*x3+0.2x1^2+0.1x2"] {
        for (lab, name) in
            [("landscape", "gate_height"), ("saddles", "gate_height"), ("gap", "gap_odd")]
        {
            let report = whole(lab, &format!("h={h}&n=3&beta=1"));
            assert!(says(&report, "not even") && report.find_value(name) == Some(&Value::Null));
        }
    }
}

#[test]
fn parameters_work_at_the_ends_of_their_ranges() {
    for query in
        ["n=2", "n=4&beta=0", "n=4&beta=1000", "n=4&samples=0", "n=4&window=5..6", "xi=x^2&n=9"]
    {
        whole("saddles", query);
    }
    for query in ["xi=x^4&beta=0&level=-1e30", "xi=x^2&beta=100&level=1e30&latitude=90", "starts=1"]
    {
        whole("landscape", query);
    }
    let frozen = whole("gap", &format!("h={}&beta=1000", QUARTICS[0]));
    assert!(value(&frozen, "gap").is_nan() && says(&frozen, "out of reach"));
    assert_near(value(&frozen, "log_eyring_kramers"), -1518.85, 0.01);
}

#[test]
fn a_capped_list_is_flagged() {
    let report = whole("saddles", "n=7&samples=2&starts=30");
    assert_eq!(report.find_value("complete"), Some(&Value::Bool(false)));
    assert!(report.doubts.len() == 1 && says(&report, "Raise starts"));
    assert!(value(&run("lab=gap&n=7&starts=30").unwrap(), "eyring_kramers").is_nan());
}

#[test]
fn typed_units_scale_energies_and_weights() {
    let plain = whole("saddles", "xi=0.5x^4+0.5x^2&n=5&samples=2&beta=2&window=-1..-0.2");
    let doubled =
        whole("saddles", "xi=2x^4+2x^2&normalise=off&n=5&samples=2&beta=1&window=-2..-0.4");
    for (name, factor) in
        [("min_h", 2.0), ("weight", 0.5), ("expected_weight", 0.5), ("count", 1.0)]
    {
        assert_near(value(&doubled, name), factor * value(&plain, name), 1e-9);
    }
}

#[test]
fn what_is_too_large_is_refused_by_name() {
    for (link, parameter) in [
        ("lab=saddles&n=60", "n"),
        ("lab=saddles&n=12&samples=5000", "samples"),
        ("lab=saddles&h=x1*x2&samples=0", "samples"),
        ("lab=landscape&h=1e200*x1*x2", "h"),
        ("lab=landscape&h=x1*x4", "h"),
        ("lab=landscape&xi=x^150", "xi"),
    ] {
        assert_eq!(run(link).err().unwrap().parameter, parameter, "{link}");
    }
}

#[test]
fn gestures_turn_the_globe_drop_a_walker_and_move_the_water() {
    let report = whole("landscape", "xi=x^4&longitude=20&latitude=10&drops=1:2");
    let edits = |panel: usize, grip: &dyn Fn(Grip) -> bool, gesture| {
        let handles = &report.find_figure("globe").unwrap().panels[panel].handles;
        let edits = (handles.iter().find(|handle| grip(handle.grip)).unwrap().edit)(gesture);
        edits.into_iter().map(|(name, text)| format!("{name}={text}")).collect::<Vec<_>>().join("&")
    };
    let drag = Gesture::Drag { from: [0.0, 0.0], to: [-0.5, 0.0] };
    assert_eq!(edits(0, &|grip| grip == Grip::Drag, drag), "longitude=48.65&latitude=10");
    assert_eq!(
        edits(0, &|grip| grip == Grip::Click, Gesture::Click { at: [0.0; 2] }),
        "drops=1:2;20:10"
    );
    assert_eq!(edits(1, &|grip| matches!(grip, Grip::Point(_)), drag), "level=-0.5");
}
