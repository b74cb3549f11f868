//! Gardner's problem against independent values, and against the formula at low temperature.

use sphereglass::perceptron::capacity::Margin;

use crate::common::assert_close;
use crate::solve;

#[test]
fn thresholds_match_an_independent_solver() {
    assert_close(Margin(1.0).alpha_rs().value, 0.519_572_229_605, 1e-11);
    for (kappa, gardner, instability, one_step) in [
        (-0.5, 4.770_098_882_6, 3.950_701_313_4, 4.700_139_487_7),
        (-1.0, 13.273_199_837, 7.873_560_240_5, 12.319_634_347),
        (-2.0, 173.348_478_7, 61.878_631_4, 125.402_122_95),
    ] {
        let margin = Margin(kappa);
        assert_close(margin.alpha_rs().value / gardner, 1.0, 1e-9);
        assert_close(margin.alpha_at().unwrap().value / instability, 1.0, 1e-8);
        assert_close(margin.alpha_1rsb().value / one_step, 1.0, 1e-9);
    }
    // Stojnic's first-level lifted bound, arXiv 2312.16531.
    assert_close(Margin(-1.5).alpha_1rsb().value, 36.57, 0.01);
}

#[test]
fn the_lines_are_ordered_and_meet_at_zero() {
    for kappa in [-1e-9, -1e-4, -0.01, -0.3, -1.7] {
        let margin = Margin(kappa);
        let (instability, one_step) = (margin.alpha_at().unwrap(), margin.alpha_1rsb());
        assert!(2.0 <= instability.value && instability.value <= one_step.value + one_step.error);
        assert!(one_step.value <= margin.alpha_rs().value);
    }
    assert!(Margin(0.0).alpha_at().is_none() && Margin(-5.0).alpha_at().is_none());
}

#[test]
fn the_volume_is_error_counting_at_low_temperature() {
    for kappa in [0.5, -1.0] {
        let point = Margin(kappa).symmetric_branch(20)[6];
        let counted = solve(&format!("-step({kappa}-x)"), point.alpha, 200.0, Some(0));
        assert_close(counted.pressure.value, point.log_volume(), 1e-8);
        assert_close(counted.law.q_max(), point.overlap, 1e-6);
        assert_close(counted.replicon.value, point.replicon, 1e-6);
    }
}

#[test]
fn the_branch_climbs_to_capacity_at_both_ends_of_the_range() {
    for kappa in [-5.0, -3.0, 0.0, 10.0] {
        let branch = Margin(kappa).symmetric_branch(80);
        assert!(branch.windows(2).all(
            |pair| pair[0].alpha < pair[1].alpha && pair[0].log_volume() > pair[1].log_volume()
        ));
        assert_close(branch[branch.len() - 1].alpha / Margin(kappa).alpha_rs().value, 1.0, 2e-3);
    }
}
