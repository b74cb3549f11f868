//! The Hamiltonian that the three labs study, and the search for its critical points.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::glass::critical::{Census, Field, Outcome, Search};
use crate::glass::hamiltonian::Hamiltonian;
use crate::glass::kac_rice::rough_count;
use crate::lab::*;
use crate::labs::dynamics::model::{hamiltonian, scale};

pub const N: Parameter = Parameter::integer("n", "N", "Spins", "3");
pub const BETA: Parameter =
    Parameter::real("beta", "β", "Inverse temperature", "2").range(0.0, 1000.0).slider(0.0, 10.0);
pub const STARTS: Parameter = Parameter::integer("starts", "", "Cap on local searches", "auto")
    .range(1.0, 1e7)
    .or(&["auto"])
    .advanced();

/// The most critical points that one run keeps, over all samples.
const MAX_POINTS: f64 = 2e6;
/// The range of sizes of H within which no product of its derivatives overflows or underflows.
const SIZES: [f64; 2] = [1e-30, 1e30];

/// A Hamiltonian, times the factor that `normalise=off` leaves on it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    pub hamiltonian: Hamiltonian,
    pub scale: f64,
}

impl Model {
    /// Reads `xi` or `h`, `n` and `seed`.
    pub fn read(params: &Params) -> Result<Self, Refusal> {
        let n = params.count("n");
        Self::with_spins(params, n).ok_or_else(|| {
            let fewest = params.hamiltonian().map_or(3, |h| h.variables().max(3));
            let limit = "the Hessian would take more than 1.5 million coefficients, the limit";
            match (fewest..n).rfind(|&n| Self::with_spins(params, n).is_some()) {
                Some(fits) => Refusal::new("n", format!("at n = {n} {limit}; n = {fits} fits")),
                None => Refusal::new("h", format!("{limit}; use fewer spins or a lower degree")),
            }
        })
    }

    /// The same with `n` spins, if that is within the limits.
    pub fn with_spins(params: &Params, n: usize) -> Option<Self> {
        let hamiltonian = hamiltonian(params, n).ok()?;
        let fits = Field::entries(&hamiltonian) <= Field::MAX_ENTRIES;
        fits.then(|| Self { hamiltonian, scale: scale(params) })
    }

    pub fn n(&self) -> usize {
        self.hamiltonian.n()
    }

    pub fn field(&self) -> Field {
        Field::scaled(&self.hamiltonian, self.scale)
    }

    /// Roughly how many critical points there are; 0 for an explicit H, which could have any number.
    pub fn rough_count(&self) -> f64 {
        self.hamiltonian.mixture().map_or(0.0, |mixture| rough_count(mixture, self.n()))
    }

    /// Roughly the seconds of one search.
    pub fn search_seconds(&self, cap: Option<u32>) -> f64 {
        let cost = Field::cost_of(self.n(), Field::entries(&self.hamiltonian));
        4e-10 * Search::expected_work(self.rough_count(), cost, cap)
    }
}

/// The critical points of some consecutive samples.
#[derive(Serialize, Deserialize)]
pub struct Enumerate {
    model: Model,
    first: usize,
    count: usize,
    cap: Option<u32>,
    highest_index: usize,
}

impl Job for Enumerate {
    const NAME: &'static str = "critical points";
    type Output = Vec<Census>;

    async fn run(self, pace: Pace<Vec<Census>>) -> Result<Vec<Census>, Refusal> {
        let mut censuses = Vec::new();
        for done in 0..self.count {
            let hamiltonian = self.model.hamiltonian.with_sample((self.first + done) as u64);
            let field = Field::scaled(&hamiltonian, self.model.scale);
            let size = field.noise() / f64::EPSILON;
            if size != 0.0 && !(SIZES[0]..=SIZES[1]).contains(&size) {
                let name = if hamiltonian.mixture().is_some() { "xi" } else { "h" };
                let why = "its size on the sphere must be between 1e-30 and 1e30; rescale it";
                return Err(Refusal::new(name, why));
            }
            let mut search = Search::new(field, self.cap, self.model.rough_count());
            while !search.advance(5_000_000) {
                let fraction = (done as f64 + search.progress()) / self.count as f64;
                pace.show(fraction, || vec![search.census(self.highest_index)]).await;
            }
            censuses.push(search.census(self.highest_index));
        }
        Ok(censuses)
    }

    fn seconds(&self) -> f64 {
        self.count as f64 * self.model.search_seconds(self.cap)
    }

    fn memory(&self) -> f64 {
        24.0 * Field::entries(&self.model.hamiltonian)
    }
}

/// The lists of a run's samples, as far as they are known.
pub struct Samples {
    bundles: Vec<Rc<Vec<Census>>>,
    pub finished: bool,
}

impl Samples {
    /// No samples, for the theory alone.
    pub fn none() -> Self {
        Self { bundles: Vec::new(), finished: true }
    }

    /// Searches `samples` disorders, and keeps the points up to `highest_index`.
    pub fn search(
        run: &mut Run,
        params: &Params,
        model: &Model,
        samples: usize,
        highest_index: usize,
    ) -> Flow<Self> {
        let cap = params.optional("starts").map(|starts| starts as u32);
        let samples = if model.hamiltonian.mixture().is_some() { samples } else { 1 };
        let seconds = model.search_seconds(cap);
        // A partial list of a large system is short.
        let points = if model.rough_count() > 1e5 { 2e3 } else { model.rough_count() };
        if samples as f64 * points > MAX_POINTS {
            let fits = (MAX_POINTS / points).floor();
            let why =
                format!("they would have over 2 million critical points, the limit; {fits} fit");
            return Err(Refusal::new("samples", why).into());
        }
        let bundle = ((0.02 / seconds) as usize).clamp(1, samples.div_ceil(8).max(1));
        let job = |first: usize| {
            let count = bundle.min(samples - first);
            Enumerate { model: model.clone(), first, count, cap, highest_index }
        };
        let jobs: Vec<_> = (0..samples).step_by(bundle).map(job).collect();
        let mut bundles: Vec<_> = run.get_each(&jobs).into_iter().flatten().collect();
        let finished = bundles.len() == jobs.len();
        if bundles.is_empty() && seconds > 0.3 {
            bundles.extend(jobs.first().and_then(|job| run.live(job)));
        }
        Ok(Self { bundles, finished })
    }

    pub fn lists(&self) -> Vec<&Census> {
        self.bundles.iter().flat_map(|bundle| bundle.iter()).collect()
    }

    /// The first sample's list, once every search has ended.
    pub fn first(&self) -> Flow<&Census> {
        self.bundles.first().filter(|_| self.finished).map(|lists| &lists[0]).ok_or(Halt::Waiting)
    }
}

/// Why a finished list is not the whole truth, unless it is.
pub fn doubt(census: &Census) -> Option<&'static str> {
    Some(match census.outcome {
        Outcome::Searching | Outcome::Complete => return None,
        Outcome::Capped => "The list is incomplete: the search used up its starts. Raise starts.",
        Outcome::LowLying => {
            "The list is partial: too many critical points, so only low minima and saddles are listed."
        }
        Outcome::Refuted => "The list is incomplete: it fails a completeness check.",
        Outcome::Degenerate => {
            "H is degenerate: its critical points are not isolated, or one has a singular Hessian."
        }
    })
}

pub const NOT_EVEN: &str = "H is not even, so the antipode of a ground state is no ground state, \
                            and there are no antipodal results.";
