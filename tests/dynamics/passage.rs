use sphereglass::glass::dynamics::{Arrhenius, PassageTimes};
use sphereglass::math::random::Key;

use crate::common::assert_close;

const NEVER: f64 = f64::INFINITY;

#[test]
fn a_median_needs_fewer_than_forty_percent_censored() {
    let times = PassageTimes::new(&[4.0, NEVER, 1.0, 2.0, NEVER, 3.0]);
    assert_eq!(
        (times.median(), times.quantile(0.25), times.quantile(0.75)),
        (Some(3.5), 2.25, NEVER)
    );
    let times = PassageTimes::new(&[4.0, NEVER, 1.0, 2.0, NEVER]);
    assert_eq!((times.median(), times.censored()), (None, 0.4));
}

#[test]
fn censored_medians_stay_out_of_the_fit() {
    let times = [1.0, libm::exp(2.0), NEVER].map(|time| PassageTimes::new(&[time; 3]));
    assert_close(Arrhenius::fit(&[1.0, 2.0, 3.0], &times).unwrap().slope, 2.0, 1e-14);
    assert_eq!(Arrhenius::fit(&[2.0, 3.0], &times[1..]), None);
}

#[test]
fn bootstrap_intervals_cover_the_true_slope() {
    const TRIALS: u64 = 200;
    let betas = [1.0, 2.0, 3.0];
    let covers = |trial: &u64| {
        let mut stream = Key::new(*trial, "barriers").stream();
        let barriers: Vec<f64> = (0..60).map(|_| 2.0 + 0.5 * stream.normal()).collect();
        let times = betas.map(|beta| {
            let time = |barrier: &f64| libm::exp(beta * barrier + stream.normal());
            PassageTimes::new(&barriers.iter().map(time).collect::<Vec<_>>())
        });
        let resample = |_| Arrhenius::resampled_slope(&betas, &times, NEVER, &mut stream);
        let (low, high) = Arrhenius::interval((0..400).filter_map(resample).collect());
        (low..high).contains(&2.0)
    };
    let covered = (0..TRIALS).filter(covers).count();
    assert!((182..200).contains(&covered), "{covered} of {TRIALS}");
}
