use sphereglass::engine::{Runner, run};
use sphereglass::lab::{Demand, Report, Value};
use sphereglass::labs;
use sphereglass::link::Request;

use crate::common::{assert_close, column, value};

fn with_every_figure(lab: &str, query: &str, threads: usize) -> Report {
    let figures = labs::find(lab).unwrap().figures.iter().map(|figure| figure.name.into());
    let demand = Demand { tables: true, figures: figures.collect(), ambient: false };
    let request = Request::parse(&format!("lab={lab}&{query}")).unwrap();
    Runner::new(threads).run(&request, &demand).unwrap_or_else(|why| panic!("{query}: {why}"))
}

/// H → 2H, with the inputs converted. Each output is then `factor` × the old + `logs` × log 2.
fn assert_units(lab: &str, plain: &str, doubled: &str, outputs: &[(&str, f64, f64)]) {
    let plain = with_every_figure(lab, &format!("xi=0.9x^4+0.1x^12&{plain}"), 1);
    let doubled = with_every_figure(lab, &format!("xi=3.6x^4+0.4x^12&normalise=off&{doubled}"), 1);
    for &(name, factor, logs) in outputs {
        let [old, new] = [&plain, &doubled].map(|report| match name.split_once('.') {
            Some((table, name)) => column(report, table, name),
            None => vec![value(report, name)],
        });
        assert_eq!(old.len(), new.len(), "{name}");
        for (old, new) in old.into_iter().zip(new) {
            let expected = factor * old + logs * std::f64::consts::LN_2;
            assert!(
                (new - expected).abs() <= 1e-8 * (1.0 + new.abs()),
                "{name}: {new}, {expected}"
            );
        }
    }
}

#[test]
fn typed_units_of_the_rates() {
    let outputs = [
        ("e0", 2.0, 0.0),
        ("e1", 2.0, 0.0),
        ("e_threshold", 2.0, 0.0),
        ("e_algorithmic", 2.0, 0.0),
        ("omega", 2.0, 0.0),
        ("theta1", 1.0, 0.0),
        ("d", 1.0, 1.0),
        ("xi_ek", 1.0, -0.5),
        ("curves.u", 2.0, 0.0),
        ("curves.xi_ek", 1.0, -0.5),
        ("shift.omega", 2.0, 0.0),
        ("shift.xi_ek", 1.0, -0.5),
    ];
    assert_units("rates", "u=-1.9", "u=-3.8", &outputs);
}

#[test]
fn typed_units_of_the_statics() {
    let outputs = [
        ("free_energy", 1.0, 0.0),
        ("entropy", 1.0, 0.0),
        ("energy", 2.0, 0.0),
        ("beta_d", 0.5, 0.0),
        ("susceptibility", 0.5, 0.0),
        ("parisi.beta_m", 0.5, 0.0),
        ("thermodynamics.beta", 0.5, 0.0),
        ("thermodynamics.energy", 2.0, 0.0),
        ("transitions.temperature", 2.0, 0.0),
    ];
    assert_units("statics", "beta=3", "beta=1.5", &outputs);
    // The physicists' q³/2 freezes at T = √(3/8), and its threshold energy is −2/√3.
    let cubic = run("lab=statics&xi=x^3/2&normalise=off").unwrap();
    assert_close(1.0 / value(&cubic, "beta_d"), 0.375f64.sqrt(), 1e-12);
    let cubic = run("lab=rates&xi=x^3/2&normalise=off").unwrap();
    assert_close(value(&cubic, "e_threshold"), 2.0 / 3f64.sqrt(), 1e-12);
}

#[test]
fn typed_units_of_the_bounds_and_the_hessian() {
    let outputs = [
        ("arrhenius", 2.0, 0.0),
        ("beta_xi", 0.5, 0.0),
        ("beta_high", 0.5, 0.0),
        ("fixed_temperature", 1.0, 0.0),
        ("conductance", 1.0, 0.0),
        ("aggregate", 1.0, 0.0),
        ("determinant_gain", 1.0, 0.5),
        ("bounds.low_temperature", 1.0, 0.0),
        ("branches.b", 2.0, 0.0),
        ("sandwich.upper", 1.0, -0.5),
    ];
    assert_units("bounds", "beta=5000&b=1.869", "beta=2500&b=3.738", &outputs);
    let outputs = [
        ("log_det", 1.0, 0.95),
        ("d", 1.0, 1.0),
        ("mean_index", 1.0, 0.0),
        ("spectrum.eigenvalue", 2.0, 0.0),
        ("spectrum.density", 0.5, 0.0),
        ("spectrum.semicircle", 0.5, 0.0),
        ("shift.lowest", 2.0, 0.0),
    ];
    assert_units("hessian", "n=20&u=-1.5", "n=20&u=-3", &outputs);
}

#[test]
fn a_sweep_finds_where_a2_fails_and_the_phases_between() {
    let sweep = run("lab=rates&xi=(1-w)x^4+w*x^24&w=0..1:50&boundaries=on").unwrap();
    let table = sweep.find_table("boundaries").unwrap();
    let cell = |name: &str, row: usize| table.column(name).unwrap().get(row);
    let rows_of = |quantity: &str| -> Vec<usize> {
        (0..table.rows()).filter(|&row| cell("quantity", row) == quantity.into()).collect()
    };
    let [fails, returns] = rows_of("a2")[..] else { panic!("(A2) changes twice") };
    assert_close(cell("w", fails).number(), 0.04819, 5e-6);
    assert_close(cell("w", returns).number(), 0.15705, 5e-6);
    let phases: Vec<Value> = rows_of("phase").into_iter().map(|row| cell("to", row)).collect();
    assert_eq!(phases, ["2RSB".into(), "1RSB".into()]);
}

#[test]
fn full_breaking_ends_where_the_marginal_curve_turns_convex() {
    // For (1 − w)q² + wq⁴ that is at q² = (1 − w)/(12w), where ξ″ = 3(1 − w) and T = (1 − q)√ξ″.
    let report = with_every_figure("statics", "xi=0.8x^2+0.2x^4", 1);
    let temperatures = column(&report, "transitions", "temperature");
    let error = column(&report, "transitions", "temperature_error")[1];
    assert_eq!(temperatures.len(), 2);
    assert_close(temperatures[0], 1.6f64.sqrt(), 1e-12);
    assert_close(temperatures[1], (1.0 - 1.0 / 3f64.sqrt()) * 2.4f64.sqrt(), error);
}

#[test]
fn a_trial_is_an_upper_bound_that_the_minimiser_attains() {
    let at = |trial: &str| run(&format!("lab=statics&xi=x^4&beta=2&trial={trial}")).unwrap();
    assert_close(value(&at("0:1"), "trial_value"), 2.0, 1e-14);
    let best = at("0:0.596278115;0.87345377:0.403721885");
    assert_close(value(&best, "trial_value"), value(&best, "free_energy"), 1e-12);
    assert_eq!(run("lab=statics&trial=1:1").err().unwrap().parameter, "trial");
}

#[test]
fn hessians_follow_proposition_25_on_any_number_of_threads() {
    let query = "xi=0.9x^4+0.1x^12&n=1000&u=-1.85&samples=250";
    let (one, two) =
        (with_every_figure("hessian", query, 1), with_every_figure("hessian", query, 2));
    assert!(one.values == two.values && one.tables == two.tables);
    assert_close(value(&one, "d"), 1.910_426_915_173_973, 1e-12);
    assert_close(value(&one, "log_det"), value(&one, "d"), 0.005);
    assert_close(column(&one, "index", "share").iter().sum(), 1.0, 1e-12);
    let [density, limit] = ["density", "semicircle"].map(|name| column(&one, "spectrum", name));
    for bin in 5..55 {
        assert_close(density[bin], limit[bin], 1e-3);
    }
}

#[test]
fn the_ends_of_every_range_give_numbers_and_figures() {
    let mixtures = [
        "x^2",
        "x^200",
        "x^2+x^200",
        "x^2+1e-13x^3",
        "x^4+1e-300x^200",
        "x^200+1e-300x^2",
        "x^2(1+x)^60",
        "1e-4x^4&normalise=off",
        "1e300x^4&normalise=off",
    ];
    let settings = [
        ("rates", &["u=0", "u=-10", "u=10"][..]),
        ("statics", &["beta=0", "beta=1e-300", "beta=1e12", "beta=inf"]),
        ("bounds", &["beta=0", "beta=1e12", "beta=1e-300&b=0"]),
        ("hessian", &["n=2&samples=1&u=0", "n=10000&samples=2&u=-10"]),
    ];
    for (lab, queries) in settings {
        for (xi, query) in mixtures.iter().flat_map(|xi| queries.iter().map(move |q| (xi, q))) {
            let report = with_every_figure(lab, &format!("xi={xi}&{query}"), 1);
            assert_eq!(report.figures.len(), labs::find(lab).unwrap().figures.len());
            // Only a missing crossing and the error of a single sample may be blank in a table.
            for (name, column) in report.tables.iter().flat_map(|table| &table.columns) {
                let may_lack = name == "beta_high" || name.ends_with("_error");
                let is_full = (0..column.rows()).all(|row| column.get(row) != Value::Null);
                assert!(is_full || may_lack, "column {name} of lab={lab}&xi={xi}&{query}");
            }
            for (name, value) in report.values.iter().chain(&report.errors) {
                let may_lack = ["beta_xi", "beta_low", "beta_high"].contains(&name.as_str());
                let is_sound = match value {
                    Value::Null => may_lack,
                    Value::List(numbers) => numbers.iter().all(|x| x.is_finite()),
                    _ => true,
                };
                assert!(is_sound, "{name} of lab={lab}&xi={xi}&{query}");
            }
        }
    }
}

#[test]
fn what_cannot_be_computed_is_refused_or_explained() {
    let refusal = run("lab=hessian&n=10000&samples=100000").err().unwrap();
    assert!(refusal.parameter == "samples" && refusal.message.contains("10000 samples"));
    assert_eq!(run("lab=rates&u=-1e300").err().unwrap().parameter, "u");
    let too_deep = run("lab=bounds&xi=x^4&b=1.79").unwrap();
    assert_eq!(too_deep.find_value("aggregate"), Some(&Value::Null));
    assert!(too_deep.notes.iter().any(|note| note.contains("b > E₁")));
}
