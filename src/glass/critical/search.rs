//! The search for every critical point.
//!
//! It goes in sweeps. Each draws one tilt and follows the tilted curve out of every known point,
//! both ways. Every critical point has two neighbours on that curve, so it stays hidden only if its
//! whole loop is unknown. Such loops lie far from other points, where random starts find them, and
//! each sweep makes as many of those as it follows curves.

use super::census::{Census, CriticalPoint, Outcome};
use super::field::{Field, Symmetry};
use super::paths::Explorer;
use crate::math::linear::{add_scaled, dot, eigen, norm, normalise, scaled};
use crate::math::random::{Key, Stream};
use crate::math::statistics::order;

/// A list is complete only after this many sweeps, and this many starts, have found nothing.
/// The best-hidden pairs escape a sweep about one time in three.
const QUIET_SWEEPS: u32 = 10;
const QUIET_STARTS: u32 = 600;
/// The search gives up when a check still fails after this many times as long.
const PATIENCE: u32 = 3;
/// The random starts of a sweep that flow down or up, to seed the list with extrema.
const FLOWS: usize = 4;
/// A whole search takes about this many starts per point.
const STARTS_PER_POINT: f64 = 14.0;
/// Each start makes about this many evaluations.
const EVALUATIONS_PER_START: f64 = 12.0;
/// The multiplications that a whole search, and a partial one, may take by default.
const WHOLE_BUDGET: f64 = 1.8e11;
const PARTIAL_BUDGET: f64 = 1e10;
/// The lowest minima and saddles that a partial search keeps exploring from.
const FRONTIER: usize = 128;
/// Unit vectors closer than this are one point.
const SAME: f64 = 1e-7;

/// The most points that a whole search can afford, at `cost` multiplications per evaluation.
fn capacity(cost: f64, cap: Option<u32>) -> f64 {
    let starts = (WHOLE_BUDGET / (EVALUATIONS_PER_START * cost)).min(1.5e6);
    starts.max(cap.map_or(0.0, f64::from)) / STARTS_PER_POINT
}

/// A search in progress. Its course depends on the field alone, not on how it is sliced.
pub struct Search {
    explorer: Explorer,
    stream: Stream,
    /// Points have unit positions here. With a symmetry, the antipode of point i is point i ^ 1.
    census: Census,
    /// The points by their first coordinate along `axis`, a generic direction.
    sorted: Vec<(f64, usize)>,
    axis: Vec<f64>,
    /// The most starts, if the caller has set them.
    cap: Option<u32>,
    /// The evaluations made when the search turned to the low-lying points, if it has.
    narrowed_at: Option<u64>,

    tilt: Vec<f64>,
    random_starts: usize,
    /// Curves still to follow in this sweep, as twice the point plus 0 or 1 for the sign of λ.
    queue: Vec<usize>,
    followed: Vec<bool>,
    undescended: Vec<usize>,
    /// The energy below which a new point is news.
    ceiling: f64,
    quiet_sweeps: u32,
    last_news: u32,
}

impl Search {
    /// Starts on `field`, with at most `cap` starts, or else a cap that suits the field's cost.
    ///
    /// If the points prove too many for the budget, or `expected` says so beforehand, only the
    /// low-lying minima and index-one saddles are sought.
    pub fn new(field: Field, cap: Option<u32>, expected: f64) -> Self {
        let n = field.n();
        let mut stream = Key::new(0, "critical points").stream();
        let mut search = Self {
            explorer: Explorer::new(field),
            census: Census { n, ..Census::default() },
            sorted: Vec::new(),
            axis: scaled(1.0 / (n as f64).sqrt(), &stream.on_sphere(n)),
            stream,
            cap,
            narrowed_at: None,
            tilt: Vec::new(),
            random_starts: 0,
            queue: Vec::new(),
            followed: Vec::new(),
            undescended: Vec::new(),
            ceiling: f64::INFINITY,
            quiet_sweeps: 0,
            last_news: 0,
        };
        search.census.even = search.explorer.field.symmetry() == Symmetry::Even;
        search.narrow_beyond(expected);
        if search.explorer.is_flat() {
            search.census.outcome = Outcome::Degenerate;
        }
        search
    }

    /// Works for about `multiplications`, and says whether the search has ended.
    pub fn advance(&mut self, multiplications: u64) -> bool {
        let until =
            self.explorer.evaluations + 1 + multiplications / self.explorer.field.cost() as u64;
        while self.census.outcome == Outcome::Searching && self.explorer.evaluations < until {
            self.step();
        }
        self.census.outcome != Outcome::Searching
    }

    /// A guess at the share that is done.
    pub fn progress(&self) -> f64 {
        let whole = self.sorted.len() as f64 * STARTS_PER_POINT + f64::from(QUIET_STARTS);
        let found = if self.low_only() { 0.0 } else { f64::from(self.census.starts) / whole };
        found.max(self.spent()).min(0.99)
    }

    /// The multiplications that a search for this many `points` takes, at `cost` per evaluation.
    pub fn expected_work(points: f64, cost: f64, cap: Option<u32>) -> f64 {
        let starts = points * STARTS_PER_POINT + f64::from(QUIET_STARTS);
        match (cap, points > capacity(cost, cap)) {
            (None, true) => PARTIAL_BUDGET,
            _ => starts.min(cap.map_or(starts, f64::from)) * EVALUATIONS_PER_START * cost,
        }
    }

    /// Does what is left, and returns the list.
    pub fn finish(mut self) -> Census {
        while !self.advance(1 << 30) {}
        self.census(usize::MAX)
    }

    /// The list so far, without the points above `highest_index`.
    pub fn census(&self, highest_index: usize) -> Census {
        let all = &self.census.points;
        let mut kept = order(&all.iter().map(|point| point.energy).collect::<Vec<_>>());
        kept.retain(|&i| all[i].index <= if self.low_only() { 1 } else { highest_index });
        if self.census.outcome == Outcome::Degenerate {
            kept.clear();
        }
        let mut place = vec![0; all.len()];
        kept.iter().enumerate().for_each(|(new, &old)| place[old] = new);
        let sorted = |&old: &usize| CriticalPoint {
            position: scaled((self.census.n as f64).sqrt(), &all[old].position),
            ends: all[old].ends.map(|[a, b]| [place[a], place[b]]),
            antipode: self.census.even.then(|| place[old ^ 1]),
            ..all[old]
        };
        Census { points: kept.iter().map(sorted).collect(), ..self.census }
    }

    fn low_only(&self) -> bool {
        self.narrowed_at.is_some()
    }

    /// The share of the caller's cap, or else of the default budget, that is used up.
    fn spent(&self) -> f64 {
        let evaluations = self.explorer.evaluations - self.narrowed_at.unwrap_or(0);
        let budget = if self.low_only() { PARTIAL_BUDGET } else { 2.0 * WHOLE_BUDGET };
        match self.cap {
            Some(cap) => f64::from(self.census.starts) / f64::from(cap),
            None => evaluations as f64 * self.explorer.field.cost() as f64 / budget,
        }
    }

    fn step(&mut self) {
        if let Some(saddle) = self.undescended.pop() {
            return self.descend_from(saddle);
        }
        let copies = if self.explorer.field.symmetry() == Symmetry::Neither { 1 } else { 2 };
        let due = if self.low_only() { FRONTIER / 2 } else { FLOWS + self.sorted.len() / copies };
        let curve = self.queue.pop();
        if self.tilt.is_empty() || (curve.is_none() && self.random_starts >= due) {
            self.next_sweep();
        } else if self.spent() >= 1.0 {
            self.census.outcome = if self.low_only() { Outcome::LowLying } else { Outcome::Capped };
        } else if let Some(curve) = curve {
            self.follow(curve);
        } else {
            self.start_at_random();
        }
    }

    fn start_at_random(&mut self) {
        let start = self.stream.on_sphere(self.census.n);
        let found = if self.low_only() || self.random_starts < FLOWS {
            let downhill = self.low_only() || self.random_starts.is_multiple_of(2);
            self.explorer.flow(&start, if downhill { 1.0 } else { -1.0 }, 1e-2, &mut |_| ())
        } else {
            self.explorer.settle(start)
        };
        self.random_starts += 1;
        self.census.starts += 1;
        self.record(found);
    }

    fn follow(&mut self, curve: usize) {
        if self.followed[curve] {
            return;
        }
        self.census.starts += 1;
        self.mark_followed(curve);
        let tilt = scaled(if curve.is_multiple_of(2) { 1.0 } else { -1.0 }, &self.tilt);
        let found = self.explorer.neighbour(&self.census.points[curve / 2].position, &tilt);
        if let Some(end) = self.record(found) {
            self.mark_followed(2 * end + curve % 2);
        }
    }

    /// Notes a curve as followed, and its mirror image too.
    fn mark_followed(&mut self, curve: usize) {
        let mirror = match self.explorer.field.symmetry() {
            Symmetry::Even => curve ^ 3,
            Symmetry::Odd => curve ^ 2,
            Symmetry::Neither => curve,
        };
        (self.followed[curve], self.followed[mirror]) = (true, true);
    }

    fn next_sweep(&mut self) {
        let quiet_starts = self.census.starts - self.last_news;
        let quiet = (self.quiet_sweeps / QUIET_SWEEPS).min(quiet_starts / QUIET_STARTS);
        if quiet >= 1 && self.low_only() {
            self.census.outcome = Outcome::LowLying;
        } else if quiet >= 1 && self.census.checks().iter().all(|&holds| holds) {
            self.census.outcome = Outcome::Complete;
        } else if quiet >= PATIENCE {
            self.census.outcome = Outcome::Refuted;
        }
        self.quiet_sweeps += 1;
        self.random_starts = 0;
        self.tilt = self.stream.on_sphere(self.census.n);
        normalise(&mut self.tilt);
        self.followed.fill(false);
        let points = &self.census.points;
        let mut sources = order(&points.iter().map(|point| point.energy).collect::<Vec<_>>());
        if self.low_only() {
            sources.retain(|&i| points[i].index <= 1);
            self.ceiling = sources.get(FRONTIER).map_or(f64::INFINITY, |&i| points[i].energy);
            sources.truncate(FRONTIER);
        }
        self.queue = sources.iter().rev().flat_map(|i| [2 * i, 2 * i + 1]).collect();
    }

    /// Turns to the low-lying points if `points` are too many.
    fn narrow_beyond(&mut self, points: f64) {
        if !self.low_only() && points > capacity(self.explorer.field.cost() as f64, self.cap) {
            self.narrowed_at = Some(self.explorer.evaluations);
            self.queue.clear();
        }
    }

    fn descend_from(&mut self, saddle: usize) {
        let ends = [1.0, -1.0].map(|side| {
            let start = self.census.points[saddle].position.clone();
            let end = self.explorer.descent(&start, side, &mut |_| ());
            self.record(end).filter(|&end| self.census.points[end].index == 0)
        });
        if let [Some(a), Some(b)] = ends {
            self.census.points[saddle].ends = Some([a, b]);
            if self.census.even {
                self.census.points[saddle ^ 1].ends = Some([a ^ 1, b ^ 1]);
            }
        }
    }

    /// The place of a point in the list, to which it is added if it is new.
    fn record(&mut self, point: Option<Vec<f64>>) -> Option<usize> {
        let point = point?;
        let key = dot(&point, &self.axis);
        let first = self.sorted.partition_point(|entry| entry.0 < key - SAME);
        for &(_, known) in self.sorted[first..].iter().take_while(|entry| entry.0 < key + SAME) {
            let mut difference = point.clone();
            add_scaled(&mut difference, -1.0, &self.census.points[known].position);
            if norm(&difference) < SAME {
                return Some(known);
            }
        }
        self.explorer.visit(&point);
        let energy = self.explorer.jet.value;
        let spectrum = eigen(self.explorer.jet.hessian.clone(), self.census.n - 1).values;
        if spectrum.iter().any(|&eigenvalue| self.explorer.is_zero(eigenvalue)) {
            self.census.outcome = Outcome::Degenerate;
            return None;
        }
        let place = self.census.points.len();
        let antipode = scaled(-1.0, &point);
        self.push(point, energy, &spectrum);
        match self.explorer.field.symmetry() {
            Symmetry::Even => self.push(antipode, energy, &spectrum),
            Symmetry::Odd => self.push(antipode, -energy, &scaled(-1.0, &spectrum)),
            Symmetry::Neither => (),
        }
        // A sample may have more points than expected, and is then seen through.
        self.narrow_beyond(place as f64 / 1.5);
        Some(place)
    }

    fn push(&mut self, position: Vec<f64>, energy: f64, spectrum: &[f64]) {
        let (place, key) = (self.census.points.len(), dot(&position, &self.axis));
        let point = CriticalPoint::new(position, energy, spectrum, self.census.starts);
        if !self.low_only() || (point.index <= 1 && energy < self.ceiling) {
            self.queue.extend([2 * place, 2 * place + 1]);
            (self.quiet_sweeps, self.last_news) = (0, self.census.starts);
            if point.index == 1 && !(self.census.even && place % 2 == 1) {
                self.undescended.push(place);
            }
        }
        self.sorted.insert(self.sorted.partition_point(|entry| entry.0 < key), (key, place));
        self.followed.extend([false; 2]);
        self.census.points.push(point);
    }
}
