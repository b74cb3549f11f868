//! Walkers on the globe: the Langevin dynamics in real time, outside the result.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::model::Model;
use crate::figure::{Colour, Gesture, Handle, Mark};
use crate::glass::critical::Explorer;
use crate::glass::dynamics::{Step, Stiffness, Walker};
use crate::glass::surface::Projection;
use crate::lab::*;
use crate::math::linear::scaled;
use crate::math::random::Key;

/// A frame is this many steps, each at most this long, so that the eye can follow a walker.
const STEPS: usize = 4;
const LONGEST_STEP: f64 = 2.5e-4;
/// The frames in the trail of a dropped walker, and the most such walkers.
const TRAIL: usize = 45;
const MAX_DROPS: usize = 6;

/// An endless run of `crowd` walkers from uniform starts, and of some dropped at a longitude and
/// latitude.
#[derive(Serialize, Deserialize)]
pub struct Wander {
    model: Model,
    beta: f64,
    crowd: usize,
    drops: Vec<(f64, f64)>,
}

/// The crowd's positions, and then each dropped walker's trail.
type Frame = Vec<Vec<f64>>;

/// The crowd and the dropped walkers. Each is a job, so that the crowd walks on when one is dropped.
#[derive(Clone)]
pub struct Walkers([Option<Feed<Frame>>; 2]);

impl Walkers {
    pub fn start(run: &mut Run, params: &Params, model: &Model) -> Self {
        let groups = [(params.count("walkers"), &[][..]), (0, params.pairs("drops"))];
        Self(groups.map(|(crowd, drops)| {
            let (model, beta) = (model.clone(), params.real("beta"));
            let job = Wander { model, beta, crowd, drops: drops.to_vec() };
            if crowd + drops.len() > 0 { run.ambient(&job) } else { None }
        }))
    }

    /// The key to the crowd, if there is one.
    pub fn key(&self) -> Option<Mark> {
        self.0[0].as_ref().map(|_| crowd(&[], &[]))
    }

    pub fn motion(&self, projection: Projection) -> Motion {
        let Self(feeds) = self.clone();
        Rc::new(move |store| {
            let mut marks = Vec::new();
            for frame in feeds.iter().flatten().filter_map(|feed| feed.latest(store)) {
                let [x, y] = projection.trace(&frame[0], false);
                marks.push(crowd(&x, &y));
                for trail in &frame[1..] {
                    let [x, y] = projection.trace(trail, true);
                    marks.push(Mark::line(&x, &y).series(3).weight(0.7));
                    let [x, y] = projection.trace(&trail[trail.len() - 3..], false);
                    marks.push(Mark::points(&x, &y).series(3).weight(1.1));
                }
            }
            marks
        })
    }
}

fn crowd(x: &[f64], y: &[f64]) -> Mark {
    Mark::points(x, y).colour(Colour::White).weight(0.62).label("walker")
}

impl Job for Wander {
    const NAME: &'static str = "walkers";
    type Output = Frame;

    async fn run(self, pace: Pace<Frame>) -> Result<Frame, Refusal> {
        let kernel = self.model.hamiltonian.kernel();
        // On the unit sphere the curvature is three times the paper's, and wells are steeper than most.
        let stiffness = Stiffness(1.5 * Explorer::new(self.model.field()).curvature);
        let dt = stiffness.safe_step(self.beta).min(LONGEST_STEP);
        let step = Step { beta: self.beta * self.model.scale, dt };
        let stream = |walker: usize| Key::new(0, "walkers").with(walker as u64).stream();
        let mut walkers: Vec<_> =
            (0..self.crowd).map(|k| Walker::uniform(&kernel, stream(k))).collect();
        for &(longitude, latitude) in self.drops.iter().take(MAX_DROPS) {
            let point =
                Projection::Globe { longitude, latitude }.unproject([0.0; 2]).unwrap_or_default();
            walkers.push(Walker::at(&kernel, &scaled(3f64.sqrt(), &point), stream(walkers.len())));
        }
        let mut frame = vec![Vec::new(); 1 + walkers.len() - self.crowd];
        loop {
            frame[0].clear();
            for (index, walker) in walkers.iter_mut().enumerate() {
                let trail = &mut frame[(index + 1).saturating_sub(self.crowd)];
                if index >= self.crowd && trail.len() == 3 * TRAIL {
                    trail.drain(..3);
                }
                trail.extend(walker.coordinates(&kernel));
                walker.advance(&kernel, step, STEPS);
            }
            pace.frame(&frame).await;
        }
    }
}

/// A click that drops one more walker.
pub fn drop_handle(projection: Projection, drops: &[(f64, f64)]) -> Handle {
    let kept = &drops[drops.len().saturating_sub(MAX_DROPS - 1)..];
    let earlier: String =
        kept.iter().map(|(longitude, latitude)| format!("{longitude}:{latitude};")).collect();
    Handle::click("drop a walker", move |gesture| {
        let Gesture::Click { at } = gesture else { return Vec::new() };
        let Some(point) = projection.unproject(at) else { return Vec::new() };
        let [longitude, latitude] = Projection::angles(&point).map(f64::round);
        vec![("drops".into(), format!("{earlier}{longitude}:{latitude}"))]
    })
}
