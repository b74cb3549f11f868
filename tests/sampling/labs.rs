//! The two labs at the ends of their ranges, and on any number of threads.

use sphereglass::engine;
use sphereglass::figure::{Metadata, Size, Theme, View, svg};
use sphereglass::labs;

use crate::{run, run_on};

use crate::common::{assert_close, column, value};

#[test]
fn threads_do_not_change_a_bit() {
    for link in ["lab=sampling&n=12&samples=120&figure=sizes", "lab=cascade&samples=3000&n=8"] {
        let (one, three) = (run_on(1, link), run_on(3, link));
        assert!(one.values == three.values && one.errors == three.errors, "{link}");
        assert_eq!(format!("{:?}", one.tables), format!("{:?}", three.tables));
    }
}

#[test]
fn trivial_problems_are_exact() {
    for (link, pressure) in
        [("alpha=0", 0.0), ("alpha=0.1", 0.0), ("beta=0", 0.0), ("phi=1.5&beta=2&alpha=2", 6.0)]
    {
        let report = run(&format!("lab=sampling&n=6&samples=3&{link}"));
        assert_close(value(&report, "pressure"), pressure, 1e-12);
        assert!(report.doubts.is_empty() && value(&report, "effort_used") == 4.0, "{link}");
    }
}

#[test]
fn every_figure_draws_at_the_ends_of_the_ranges() {
    let sampling = [
        "n=2&samples=1&alpha=0",
        "n=4&samples=2&beta=0&added=0",
        "n=3&samples=2&phi=-step(-x)&beta=600&alpha=1&added=100",
        "n=2&samples=2&phi=tanh(x)&alpha=1000&beta=0.01&effort=1&added=1",
        "n=5&samples=3&phi=-(x-9)^2&alpha=0.4&beta=1",
    ];
    let cascade = [
        "samples=1&n=1&replicas=2",
        "alpha=0&samples=2&n=1000000",
        "beta=0&trial=0.2:0.5;0.4:0.5&samples=9&replicas=200",
    ];
    for (lab, links) in [("sampling", &sampling[..]), ("cascade", &cascade[..])] {
        for (link, figure) in links
            .iter()
            .flat_map(|link| labs::find(lab).unwrap().figures.iter().map(move |f| (link, f.name)))
        {
            let report = run(&format!("lab={lab}&{link}&figure={figure}"));
            let metadata = Metadata::default();
            let drawn = svg(
                report.find_figure(figure).unwrap(),
                &View::default(),
                &Theme::LIGHT,
                Size::default(),
                &metadata,
            );
            assert!(!drawn.contains(">NaN") && !drawn.contains("\"NaN"), "{link} {figure}");
        }
    }
}

#[test]
fn the_sizes_carry_the_limit_at_their_own_density() {
    let report = run("lab=sampling&phi=cos(x)&alpha=0.7&beta=1&n=8&samples=10&figure=sizes");
    assert_eq!(column(&report, "sizes", "n"), [2.0, 3.0, 4.0, 6.0, 8.0]);
    let at_half = value(&run("lab=perceptron&phi=cos(x)&alpha=0.5&beta=1"), "pressure");
    assert_close(column(&report, "sizes", "limit_at_density")[2], at_half, 1e-12);
    assert_eq!(column(&report, "sizes", "pressure")[4], value(&report, "pressure"));
}

#[test]
fn refusals_name_their_parameter() {
    for (link, parameter) in [
        ("lab=sampling&n=1", "n"),
        ("lab=sampling&n=513", "n"),
        ("lab=sampling&n=100&alpha=100", "n"),
        ("lab=sampling&samples=0", "samples"),
        ("lab=sampling&phi=x^2", "phi"),
        ("lab=sampling&beta=1e5", "beta"),
        ("lab=cascade&trial=0.2:0.5", "trial"),
        ("lab=cascade&trial=0.99999999999:1", "trial"),
        ("lab=cascade&phi=log(x)&trial=0.2:1", "phi"),
    ] {
        assert_eq!(engine::run(link).err().expect(link).parameter, parameter, "{link}");
    }
}
