use sphereglass::math::digits::{self, Measured, exact};
use sphereglass::math::quadrature::{gauss_legendre, integrate};
use sphereglass::math::random::Key;
use sphereglass::math::roots::{global_minimum, root};
use sphereglass::math::{grid, polynomial::power, statistics};

#[test]
fn normal_draws_have_the_gaussian_law_out_to_the_tail() {
    let count = 4_000_000;
    let mut stream = Key::new(1, "test").stream();
    let draws: Vec<f64> = (0..count).map(|_| stream.normal()).collect();
    for level in [-4.0, -3.7, -2.0, -0.1, 0.0, 0.7, 1.5, 3.0, 3.7, 4.2] {
        let chance = 0.5 * libm::erfc(level / 2f64.sqrt());
        let share = draws.iter().filter(|&&x| x > level).count() as f64 / count as f64;
        let error = (chance * (1.0 - chance) / count as f64).sqrt();
        assert!((share - chance).abs() < 4.0 * error, "{level}: {share} against {chance}");
    }
}

#[test]
fn gamma_draws_have_their_mean_and_mean_logarithm() {
    // The mean logarithm is the digamma function.
    for (shape, digamma) in [(0.5, -1.963_510_026), (1.0, -0.577_215_665), (10.0, 2.251_752_589)] {
        let mut stream = Key::new(2, "test").stream();
        let draws: Vec<f64> = (0..200_000).map(|_| stream.gamma(shape)).collect();
        let logarithms: Vec<f64> = draws.iter().map(|&x| libm::log(x)).collect();
        for (sample, expected) in [(draws, shape), (logarithms, digamma)] {
            let mean = statistics::mean_with_error(&sample);
            assert!((mean.value - expected).abs() < 4.0 * mean.error, "shape {shape}");
        }
    }
}

#[test]
fn neighbouring_keys_are_uncorrelated() {
    let first = |seed, index| Key::new(seed, "test").with(index).stream().normal();
    for (seed_step, index_step) in [(1, 0), (0, 1)] {
        let products: Vec<f64> =
            (0..100_000).map(|i| first(i, 7) * first(i + seed_step, 7 + index_step)).collect();
        let mean = statistics::mean_with_error(&products);
        assert!(mean.value.abs() < 4.0 * mean.error);
    }
}

#[test]
fn roots_are_found_to_rounding_and_quickly() {
    let mut calls = 0;
    let mut fixed_point = |x: f64| {
        calls += 1;
        libm::cos(x) - x
    };
    assert!((root(&mut fixed_point, 0.0, 1.0).unwrap() - 0.739_085_133_215_160_7).abs() < 3e-16);
    assert!(calls <= 12, "{calls}");
    assert!((root(&mut |x| (x - 0.3).signum(), 0.0, 1.0).unwrap() - 0.3).abs() < 1e-15);
    assert_eq!(root(&mut |x| x * x + 1.0, -1.0, 1.0), None);
}

#[test]
fn the_deepest_dip_wins_even_if_the_scan_misses_its_floor() {
    let mut wells = |x: f64| (power(x - 1.0, 2) - 1.0).min(40.0 * power(x - 3.1, 2) - 1.2);
    let best = global_minimum(&mut wells, &grid::linear(0.0, 4.0, 17));
    assert!((best.at - 3.1).abs() < 1e-7 && (best.value + 1.2).abs() < 1e-12);
}

#[test]
fn quadrature_is_exact_for_polynomials_and_honest_at_kinks() {
    for count in [1, 7, 64] {
        let degree = 2 * count as u32 - 2;
        let sum: f64 =
            gauss_legendre(count).iter().map(|&(x, weight)| weight * power(x, degree)).sum();
        assert!((sum - 2.0 / f64::from(degree + 1)).abs() < 1e-14);
    }
    let area = integrate(&mut |x| (x - 0.3).abs(), 0.0, 1.0, 1e-12);
    assert!((area.value - 0.29).abs() <= area.error && area.error < 1e-12);
}

#[test]
fn numbers_are_shown_to_the_digits_that_they_have() {
    let shown = |value, error| {
        let Measured { value, error, exponent } = Measured::new(value, error, 8);
        format!("{value} {} {exponent}", error.unwrap_or_default())
    };
    assert_eq!(shown(1.783_300_301_2, 1e-12), "1.7833003  0");
    assert_eq!(shown(12.3456, 0.25), "12.35 0.25 0");
    assert_eq!(shown(12_345.6, 780.0), "1.235 0.078 4");
    assert_eq!(shown(6.263_28e-10, 2e-13), "6.2633 0.0020 -10");
    assert_eq!(shown(-1e-4, 0.02), "0.000 0.020 0");
    assert_eq!(shown(0.123_456_7, f64::NAN), "0.1235  0");
    assert_eq!(shown(2662.0, f64::NAN), "2662  0");
    assert_eq!(shown(0.0, 1e-15), "0  0");
    for x in [0.1, 1e-7, -3e300, 9_007_199_254_740_991.0, 1.0 / 3.0] {
        assert_eq!(exact(x).parse(), Ok(x));
    }
}

#[test]
fn a_number_in_full_lies_within_the_error_beside_it() {
    let full = Measured::in_full(-1.794_085_028_179_25, 1.2e-12);
    assert_eq!((&*full.value, full.error.as_deref()), ("-1.794085028179", Some("0.000000000001")));
    let mut stream = Key::new(1, "test").stream();
    for _ in 0..2000 {
        let value = stream.normal() * libm::exp10(stream.between(-20.0, 12.0));
        let error = value.abs() * libm::exp10(stream.between(-14.0, -1.0));
        let full = Measured::in_full(value, error);
        let read = |text: &str| format!("{text}e{}", full.exponent).parse::<f64>().unwrap();
        let stated = read(full.error.as_deref().unwrap());
        assert!((read(&full.value) - value).abs() <= stated, "{value} ± {error}: {full:?}");
        assert!((0.6..1.4).contains(&(stated / error)), "{value} ± {error}: {full:?}");
    }
}

#[test]
fn numbers_are_read_as_std_reads_them() {
    let check = |text: &str| {
        let expected = text.parse::<f64>().ok().map(f64::to_bits);
        assert_eq!(digits::parse(text).map(f64::to_bits), expected, "{text}");
    };
    let hard = "9007199254740993 9007199254740993.0000000000000000001 2.4703282292062327e-324 \
        2.4703282292062328e-324 1.7976931348623159e308 1e99999999999999999999 -0 inf -Infinity";
    hard.split(' ').for_each(check);
    let mut stream = Key::new(1, "test").stream();
    for _ in 0..100_000 {
        let x = stream.uniform() * libm::exp10(630.0 * stream.uniform() - 322.0);
        let mut below = |limit: usize| (stream.uniform() * limit as f64) as usize;
        check(&format!("{x:.*e}", below(25)));
        let jumble: String =
            (0..below(9)).map(|_| b"0123456789..e+-E _"[below(18)] as char).collect();
        check(&jumble);
    }
}
