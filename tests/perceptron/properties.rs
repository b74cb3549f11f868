//! What must hold for any potential, on seeded random cases.

use sphereglass::math::overlap::OverlapLaw;
use sphereglass::math::random::{Key, Stream};
use sphereglass::math::statistics::sort;

use crate::common::{assert_close, case_count};
use crate::{model, solve};

/// φ is written in `X`, so that it can be reflected.
struct Case {
    shape: String,
    alpha: f64,
    beta: f64,
    stream: Stream,
}

impl Case {
    fn phi(&self) -> String {
        self.shape.replace('X', "x")
    }

    fn trial(&mut self, atoms: usize) -> OverlapLaw {
        let mut ascending = |count: usize| {
            let mut draws: Vec<f64> = (0..count).map(|_| self.stream.between(0.02, 0.95)).collect();
            sort(&mut draws);
            draws
        };
        OverlapLaw::from_levels(ascending(atoms), [vec![0.0], ascending(atoms - 1)].concat())
    }
}

/// The baseline's cases. Every third one gains a jump or a penalty that is unbounded below.
fn cases() -> impl Iterator<Item = Case> {
    (0..).zip(include_str!("baseline.tsv").lines().take(case_count(40, 200) as usize)).map(
        |(index, line)| {
            let fields: Vec<&str> = line.split('\t').collect();
            let mut stream = Key::new(index, "perceptron case").stream();
            let edge = stream.between(-1.5, 1.0);
            let extra = match index % 6 {
                2 => format!("-0.5step({edge}-X)"),
                5 => format!("-max(0,{edge}-X)^2"),
                _ => String::new(),
            };
            let shape =
                fields[0].replace('x', "X").replace("eXp", "exp").replace("maX", "max") + &extra;
            Case {
                shape,
                alpha: fields[1].parse().unwrap(),
                beta: fields[2].parse().unwrap(),
                stream,
            }
        },
    )
}

#[test]
fn the_pressure_falls_with_depth_between_jensens_bounds() {
    for case in cases() {
        let solutions =
            [0, 1, 2, 3, 5].map(|rsb| solve(&case.phi(), case.alpha, case.beta, Some(rsb)));
        let mut above = solutions[0].jensen_upper.value;
        for solution in &solutions {
            assert!(solution.pressure.value <= above + solution.pressure.error, "{}", case.shape);
            above = solution.pressure.value;
        }
        // Strictly, so that no clamp can have made it so.
        assert!(above > solutions[0].jensen_lower.value, "{}", case.shape);
    }
}

#[test]
fn stated_errors_are_small_and_cover_finer_grids() {
    for case in cases() {
        let solution = solve(&case.phi(), case.alpha, case.beta, Some(2));
        let finer = model(&case.phi(), case.alpha, case.beta).finer(2.5).solve(Some(2)).unwrap();
        assert!(solution.pressure.error < 1e-6, "{}", case.shape);
        if solution.law.atoms() == finer.law.atoms() {
            let entries = |law: &OverlapLaw| [law.overlaps(), &law.weights()].concat();
            let errors = solution.overlap_errors.iter().chain(&solution.weight_errors);
            for ((own, finer), error) in
                entries(&solution.law).into_iter().zip(entries(&finer.law)).zip(errors)
            {
                assert_close(own, finer, *error);
            }
        }
        for (own, finer) in [
            (solution.pressure, finer.pressure),
            (solution.pressure_rs, finer.pressure_rs),
            (solution.jensen_upper, finer.jensen_upper),
            (solution.replicon, finer.replicon),
            (solution.reward, finer.reward),
        ] {
            assert!(
                (own.value - finer.value).abs() <= own.error,
                "{}: {own:?} {finer:?}",
                case.shape
            );
        }
    }
}

#[test]
fn the_pressure_is_convex_in_beta_with_the_reward_as_its_slope() {
    for case in cases() {
        let step = 0.02 * case.beta;
        let [low, middle, high] =
            [-step, 0.0, step].map(|shift| solve(&case.phi(), case.alpha, case.beta + shift, None));
        // A convex function lies above its tangent.
        for (other, shift) in [(low, -step), (high, step)] {
            let tangent = middle.pressure.value + shift * case.alpha * middle.reward.value;
            let slack = other.pressure.error
                + middle.pressure.error
                + step * case.alpha * middle.reward.error;
            assert!(
                other.pressure.value >= tangent - slack && slack < 1e-4,
                "{}: {slack}",
                case.shape
            );
        }
    }
}

#[test]
fn reflection_changes_nothing_and_a_constant_adds_its_share() {
    for case in cases() {
        let pressure = |phi: String| solve(&phi, case.alpha, case.beta, Some(2)).pressure.value;
        let plain = pressure(case.phi());
        assert_close(pressure(case.shape.replace('X', "(-x)")), plain, 1e-7);
        assert_close(pressure(case.phi() + "+3.5"), plain + 3.5 * case.alpha * case.beta, 1e-7);
    }
}

#[test]
fn the_pattern_value_obeys_the_tail_integral_order() {
    for mut case in cases() {
        let (model, trial) = (model(&case.phi(), case.alpha, case.beta), case.trial(4));
        let value = |overlaps: Vec<f64>| {
            let law = OverlapLaw::from_levels(overlaps, trial.levels().to_vec());
            model.chain(&law).unwrap().pattern_value()
        };
        // Drawing two atoms towards their centre of mass, or lowering all, lowers every tail integral.
        let (q, w) = (trial.overlaps().to_vec(), trial.weights());
        let centre = (w[1] * q[1] + w[2] * q[2]) / (w[1] + w[2]);
        let drawn_in = vec![q[0], 0.5 * (q[1] + centre), 0.5 * (q[2] + centre), q[3]];
        let lowered = q.iter().map(|q| 0.9 * q).collect();
        let own = value(q);
        assert!(own <= value(drawn_in) + 1e-8 && own <= value(lowered) + 1e-8, "{}", case.shape);
    }
}

#[test]
fn gradients_match_differences() {
    for mut case in cases() {
        let (model, trial) = (model(&case.phi(), case.alpha, case.beta).finer(1.5), case.trial(3));
        let gradient = model.chain(&trial).unwrap().gradient();
        let slope = |atom: usize, [overlap, level]: [f64; 2]| {
            let moved = |step: f64| {
                let (mut overlaps, mut levels) =
                    (trial.overlaps().to_vec(), trial.levels().to_vec());
                overlaps[atom] += step * overlap;
                levels[atom] += step * level;
                model.value(&OverlapLaw::from_levels(overlaps, levels)).unwrap()
            };
            (moved(1e-5) - moved(-1e-5)) / 2e-5
        };
        for (atom, weight) in trial.weights().into_iter().enumerate() {
            let by_overlap = -0.5 * weight * gradient.gamma[atom];
            assert_close(slope(atom, [1.0, 0.0]), by_overlap, 1e-5 * (1.0 + by_overlap.abs()));
            if atom > 0 {
                let by_level = gradient.by_level[atom];
                assert_close(slope(atom, [0.0, 1.0]), by_level, 1e-5 * (1.0 + by_level.abs()));
            }
        }
    }
}
