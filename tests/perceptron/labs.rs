//! The labs through links.

use sphereglass::engine::{self, Runner};
use sphereglass::figure::{Gesture, Grip};
use sphereglass::lab::{Demand, Report, Value};
use sphereglass::link::Request;

use crate::common::{assert_close, value};

fn run(query: &str) -> Report {
    engine::run(&format!("lab=perceptron&{query}")).unwrap()
}

fn with_figure(query: &str, figure: &str) -> Report {
    let demand = Demand { tables: true, figures: vec![figure.to_owned()], ambient: false };
    Runner::new(1)
        .run(&Request::parse(&format!("lab=perceptron&{query}")).unwrap(), &demand)
        .unwrap()
}

#[test]
fn the_ladder_ends_at_the_pressure() {
    let report = run("phi=cos(3x)&alpha=2&beta=4&rsb=4");
    let column = |name: &str| report.find_table("ladder").unwrap().column(name).unwrap().numbers();
    assert_eq!(column("rsb"), [0.0, 1.0, 2.0, 3.0, 4.0]);
    let [symmetric, broken] = ["pressure_rs", "pressure"].map(|name| value(&report, name));
    assert_eq!(column("pressure"), [symmetric, broken, broken, broken, broken]);
    assert!(report.notes.is_empty());
}

#[test]
fn a_typed_trial_is_evaluated_or_refused() {
    let report = run("phi=tanh(x)&alpha=2&beta=2&trial=0.6:0.7;0.2:0.3");
    assert_close(value(&report, "trial_value"), 0.992_529_232_99, 1e-9);
    for trial in ["0.5:0.2;0.7:0.2", "1:1", "-0.1:1", "0.9999999999999:1"] {
        let refusal = engine::run(&format!("lab=perceptron&rsb=0&trial={trial}")).err().unwrap();
        assert_eq!(refusal.parameter, "trial");
    }
}

#[test]
fn notes_say_what_is_outside_the_theorem_and_what_is_not_optimal() {
    let says = |query: &str, words: &str| run(query).notes.iter().any(|note| note.contains(words));
    assert!(says("phi=-step(x)&alpha=1&beta=1", "has a jump"));
    assert!(says("phi=-max(0,x)^2&alpha=1&beta=1", "unbounded below"));
    assert!(says("phi=cos(3x)&alpha=2&beta=4&rsb=0", "More atoms"));
}

#[test]
fn a_sweep_finds_both_kinds_of_boundary() {
    let report = run("phi=cos(3x)&alpha=2&beta=3..4:2&rsb=1");
    let phases = report.find_table("sweep").unwrap().column("phase").unwrap();
    assert_eq!([phases.get(0), phases.get(1)], [Value::from("RS"), Value::from("1RSB")]);
    let report = run("phi=-step(x)&alpha=5..6:2&beta=3.020864&rsb=0&boundaries=on");
    let crossing = report.find_table("boundaries").unwrap().column("alpha").unwrap().numbers();
    assert_close(crossing[0], 5.323_766_9, 1e-3);
}

#[test]
fn gestures_edit_the_trial_in_both_views() {
    let report = with_figure("rsb=0&trial=0.2:0.3;0.6:0.7", "trial");
    let edit = |panel: usize, handle: usize, gesture: Gesture| {
        let handle = &report.find_figure("trial").unwrap().panels[panel].handles[handle];
        (handle.edit)(gesture).pop().map_or(String::new(), |(_, text)| text)
    };
    let drag = |to: [f64; 2]| Gesture::Drag { from: [0.0; 2], to };
    assert_eq!(
        report.find_figure("trial").unwrap().panels[1].handles[0].grip,
        Grip::Point([0.3, 0.2])
    );
    assert_eq!(edit(0, 0, drag([0.1, 0.4])), "0.1:0.4;0.6:0.6");
    assert_eq!(edit(1, 0, drag([0.4, 0.1])), "0.1:0.4;0.6:0.6");
    assert_eq!(edit(0, 0, drag([1.04, 1.04])), "0.6:0.999;0.6:0.001");
    assert_eq!(edit(0, 1, drag([1.04, 0.0])), "0.2:0.3;0.999:0.7");
    assert_eq!(edit(0, 0, Gesture::Delete), "0.6:1");
    assert_eq!(edit(0, 1, Gesture::Delete), "0.2:1");
    let click = |at: [f64; 2]| edit(0, 2, Gesture::Click { at });
    assert_eq!(click([0.1, 0.1]), "0.1:0.1;0.2:0.2;0.6:0.7");
    assert_eq!(click([0.4, 0.5]), "0.2:0.3;0.4:0.2;0.6:0.5");
    assert_eq!(click([0.8, 0.9]), "0.2:0.3;0.6:0.6;0.8:0.1");
}

#[test]
fn starting_from_the_minimiser_gives_its_value() {
    let query = "phi=-max(0,-1-x)^2&alpha=14&beta=100&rsb=3";
    let trial = with_figure(query, "trial").actions[0].edits[0].1.clone();
    let report = run(&format!("{query}&trial={trial}"));
    assert_close(value(&report, "trial_value"), value(&report, "pressure"), 1e-8);
}
