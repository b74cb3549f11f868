use sphereglass::engine::{self, Runner};
use sphereglass::lab::{Demand, Report};
use sphereglass::link::Request;

use crate::common::{assert_close, column, error, value};

#[track_caller]
fn run(link: &str) -> Report {
    engine::run(link).unwrap()
}

/// A quartic at N = 3 whose Gibbs energies are known by quadrature.
const QUARTIC: &str = "h=0.2*x1^4+0.8*x1^3*x2-0.2*x1^2*x2^2+0.1*x1^2*x2*x3+0.3*x1^2*x3^2\
    -0.2*x1*x2^3+0.3*x1*x2^2*x3+0.6*x1*x3^3-0.1*x2^4+0.4*x2^3*x3-0.3*x2^2*x3^2-0.4*x2*x3^3-0.1*x3^4";

#[test]
fn the_default_step_gives_the_gibbs_energy_of_a_typed_hamiltonian() {
    for (beta, exact) in [(0.3, -0.2242196), (0.6, -0.3535949)] {
        let report = run(&format!("lab=langevin&{QUARTIC}&beta={beta}&steps=200000&histories=64"));
        assert!(error(&report, "energy") < 0.003);
        assert_close(value(&report, "energy"), exact, 4.0 * error(&report, "energy") + 0.003);
    }
}

#[test]
fn a_mixture_reaches_its_equilibrium_energy() {
    let report =
        run("lab=langevin&xi=0.5x^4+0.5x^6&n=12&beta=0.3&steps=4000&samples=200&theory=off");
    assert_close(value(&report, "energy"), -0.29649, 0.025);
}

#[test]
fn a_large_system_follows_the_theory() {
    let report = run(
        "lab=langevin&xi=x^3&n=128&beta=2&dt=0.002&steps=500&samples=8&histories=4&waits=0;0.3",
    );
    assert_close(value(&report, "energy"), -1.1059443, 0.05);
    for (table, name) in [("energy", "median"), ("overlap", "mean")] {
        let theory = column(&report, table, "theory");
        assert!(theory.len() > 50);
        for (simulated, theory) in column(&report, table, name).into_iter().zip(theory) {
            assert_close(simulated, theory, 0.06);
        }
    }
}

#[test]
fn the_median_of_two_trajectories_is_their_mean() {
    let report = run("lab=langevin&n=5&steps=100&samples=2&theory=off");
    assert_eq!(column(&report, "energy", "median"), column(&report, "energy", "mean"));
}

#[test]
fn the_theory_alone_serves_any_size() {
    let report =
        run("lab=langevin&xi=0.9x^4+0.1x^12&n=60&beta=1.5&dt=0.005&steps=1000&theory=only");
    assert_close(value(&report, "theory_energy"), -1.2691899, error(&report, "theory_energy"));
    assert_eq!(column(&report, "energy", "t").last(), Some(&5.0));
    assert!(value(&report, "energy").is_nan());
}

#[test]
fn the_effective_temperature_is_the_bath_s_above_t_d_and_nears_its_limit_below() {
    let at = |beta, steps| {
        run(&format!("lab=langevin&xi=x^3&beta={beta}&dt=0.01&steps={steps}&theory=only"))
    };
    assert_close(value(&at(0.5, 5000), "t_effective"), 2.0, 1e-3);
    // The plateau at β = 2 solves 24 q (1 − q)² = 1, and T_eff = T q/(1 − q).
    let q =
        sphereglass::math::roots::root(&mut |q| 24.0 * q * (1.0 - q) * (1.0 - q) - 1.0, 0.5, 1.0)
            .unwrap();
    let (early, late, limit) = (at(2.0, 500), at(2.0, 10_000), 0.5 * q / (1.0 - q));
    assert_close(value(&late, "t_effective_limit"), limit, 1e-12);
    let [early, late] = [early, late].map(|report| value(&report, "t_effective") - limit);
    assert!(0.0 < late && late < 0.5 * early, "{early} {late}");
}

#[test]
fn a_start_in_a_deep_well_stays_there() {
    let report = run("lab=langevin&n=20&beta=12&start=minimum&samples=4&waits=0&steps=4000");
    let energies = column(&report, "energy", "mean");
    // Each of the N − 1 modes of the well takes T/2.
    assert_close(value(&report, "energy") - energies[0], 0.95 / 24.0, 0.01);
    assert!(column(&report, "overlap", "mean").iter().all(|&overlap| overlap > 0.85));
}

#[test]
fn gradient_descent_never_climbs() {
    let report = run("lab=langevin&xi=0.5x^3+0.5x^4&n=14&beta=inf&samples=1&steps=3000");
    let energies = column(&report, "energy", "median");
    assert!(energies.windows(2).all(|pair| pair[1] <= pair[0] + 1e-6));
}

#[test]
fn a_hamiltonian_that_is_constant_on_the_sphere_leaves_a_descent_at_rest() {
    let report = run("lab=langevin&h=x1^2+x2^2+x3^2&beta=inf&steps=200&waits=0");
    assert_close(value(&report, "energy"), 1.0, 1e-6);
    assert!(column(&report, "overlap", "mean").iter().all(|&overlap| overlap > 0.9999));
}

#[test]
fn an_unnormalised_mixture_only_changes_the_units() {
    for (scaled, plain) in
        [("beta=1&dt=0.004", "beta=2&dt=0.004"), ("beta=inf&dt=0.002", "beta=inf&dt=0.004")]
    {
        let scaled = run(&format!("lab=langevin&n=8&steps=500&xi=4x^3&normalise=off&{scaled}"));
        let plain = run(&format!("lab=langevin&n=8&steps=500&xi=x^3&{plain}"));
        for name in ["energy", "theory_energy", "equilibrium", "t_effective"] {
            assert_close(value(&scaled, name), 2.0 * value(&plain, name), 1e-9);
        }
    }
}

#[test]
fn standard_errors_match_the_scatter_between_seeds() {
    let link = |seed| {
        format!("lab=langevin&n=6&beta=1&steps=800&samples=10&histories=4&theory=off&seed={seed}")
    };
    let reports: Vec<_> = (0..150).map(|seed| run(&link(seed))).collect();
    let energies: Vec<_> = reports.iter().map(|report| value(report, "energy")).collect();
    let squared_errors: f64 =
        reports.iter().map(|it| error(it, "energy") * error(it, "energy")).sum();
    let ratio = squared_errors / 150.0 / sphereglass::math::statistics::variance(&energies);
    assert!((0.7..1.4).contains(&ratio), "{ratio}");
}

#[test]
fn the_record_of_a_run_hardly_grows_with_its_length() {
    let rows = |steps: u32| {
        let report = run(&format!("lab=langevin&n=2&samples=1&theory=off&steps={steps}"));
        report.tables.iter().map(|table| table.rows()).sum::<usize>()
    };
    assert!(rows(1) >= 2 && rows(3_000_000) < 2 * rows(3000));
}

#[test]
fn half_the_step_keeps_the_horizon_and_the_waits() {
    let link = "lab=langevin&n=5&theory=off";
    let first = run(link);
    let edits = first.actions[0].edits.iter().map(|(name, text)| format!("&{name}={text}"));
    let second = run(&format!("{link}{}", edits.collect::<String>()));
    assert_eq!(value(&second, "step"), 0.5 * value(&first, "step"));
    assert_eq!(value(&second, "horizon"), value(&first, "horizon"));
    assert_eq!(column(&second, "overlap", "tw")[0], column(&first, "overlap", "tw")[0]);
}

#[test]
fn an_unstable_step_is_refused_with_one_that_works() {
    for link in [
        "lab=langevin&n=5&steps=50&beta=40",
        "lab=langevin&h=300x1^2*x2^2-x3&steps=50",
        "lab=escape&n=5&steps=50&beta=1;40",
        "lab=arrest&n=5&steps=50&temperature=0.01;1",
    ] {
        let refusal = engine::run(&format!("{link}&dt=0.01")).err().unwrap();
        assert_eq!(refusal.parameter, "dt");
        let offered = refusal.message.split("use ").nth(1).unwrap().split(',').next().unwrap();
        run(&format!("{link}&{offered}"));
    }
}

#[test]
fn what_cannot_be_run_is_refused_by_name() {
    for (link, parameter, word) in [
        ("lab=langevin&xi=x^12&n=60", "n", "couplings"),
        ("lab=escape&n=8;200", "n", "138"),
        ("lab=langevin&samples=100&histories=100", "histories", "50"),
        ("lab=langevin&theory=only&start=minimum", "theory", "uniform"),
        ("lab=langevin&h=1e200*x1^4&n=3", "h", "curvature"),
        ("lab=langevin&dt=1e-15", "dt", "rounding"),
    ] {
        let refusal = engine::run(link).err().unwrap();
        assert!(refusal.parameter == parameter && refusal.message.contains(word), "{refusal}");
    }
}

#[test]
fn escape_medians_match_an_independent_simulation() {
    let report = run("lab=escape&n=8&beta=1.5;2&dt=0.01&steps=30000&samples=1000");
    let medians = column(&report, "times", "median");
    assert_close(medians[0], 12.565, 3.1);
    assert_close(medians[1], 36.775, 14.0);
    let [slope, low, high] =
        ["slope", "low", "high"].map(|name| column(&report, "slopes", name)[0]);
    assert_close(slope, 2.0 * libm::log(medians[1] / medians[0]), 1e-12);
    assert!(low < slope && slope < high && high - low < 1.0);
}

#[test]
fn free_diffusion_on_the_circle_escapes_at_the_exact_median() {
    // The angle diffuses with variance t, and leaves ±a with the survival Σ ± 4/(kπ) exp(−k²π²t/8a²).
    let report = run("lab=escape&n=2&beta=0&dt=0.0005&steps=60000&samples=2000&antipode=on");
    for (table, overlap) in [("times", 0.3), ("antipode", -0.5)] {
        let edge = libm::acos(overlap);
        let [median, error] =
            ["median", "median_error"].map(|name| column(&report, table, name)[0]);
        assert!(error < 0.03 * median);
        assert_close(median, 0.7575 * edge * edge, 4.0 * error);
    }
}

#[test]
fn an_escape_time_does_not_depend_on_what_else_is_asked() {
    let alone = run("lab=escape&n=7&beta=1.5&dt=0.005&steps=20000&samples=9");
    let among = run("lab=escape&n=5;7&beta=1;2;1.5&dt=0.005&steps=20000&samples=9&antipode=on");
    assert_eq!(column(&alone, "times", "median")[0], column(&among, "times", "median")[5]);
}

#[test]
fn a_censored_median_is_only_a_bound() {
    let report = run("lab=escape&n=24&beta=0.2;8&steps=12000&samples=3");
    assert!(column(&report, "times", "median")[1].is_nan() && value(&report, "slope").is_nan());
    assert_eq!(column(&report, "times", "censored"), [0.0, 1.0]);
    assert_eq!(column(&report, "times", "median_at_least")[1], value(&report, "horizon"));
}

#[test]
fn a_quench_equilibrates_above_t_d_only() {
    let report = run("lab=arrest&xi=x^3&n=64&temperature=0.6;1.5;2&dt=0.005&steps=8000&samples=3");
    assert_close(value(&report, "t_d"), 0.75f64.sqrt(), 1e-8);
    let [energy, equilibrium, theory, time, aging] =
        ["energy", "equilibrium", "theory", "theory_time", "aging"]
            .map(|name| column(&report, "plateau", name));
    for (row, exact) in [(1, -1.0 / 1.5), (2, -0.5)] {
        assert_close(energy[row], exact, 0.06);
        assert_close(equilibrium[row], exact, 1e-10);
        assert_close(theory[row], exact, 1e-4);
    }
    assert!(time[0].is_nan() && time[1] > time[2] && aging[1].is_nan());
    assert!(equilibrium[0] < aging[0] && aging[0] < theory[0] && energy[0] > equilibrium[0]);
}

#[test]
fn threads_change_no_bit() {
    let demand = Demand { tables: true, ..Demand::default() };
    for link in [
        "lab=langevin&n=7&steps=700&samples=3&histories=3&start=minimum",
        "lab=langevin&n=25&steps=300&samples=2&histories=2",
        "lab=escape&n=5;6&steps=5000&samples=12",
        "lab=arrest&n=9&steps=400&temperature=0.5;1",
    ] {
        let tables = |threads| {
            let report = Runner::new(threads).run(&Request::parse(link).unwrap(), &demand);
            format!("{:?}", report.unwrap().tables)
        };
        assert_eq!(tables(1), tables(3), "{link}");
    }
}
