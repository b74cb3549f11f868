//! One replay of a lab's function.

use std::any::Any;
use std::marker::PhantomData;
use std::rc::Rc;

use super::job::encode;
use super::{Digest, Job, Order, Progress, Refusal, Report, Store};

/// Why a lab's function ends early.
#[derive(Debug)]
pub enum Halt {
    /// It needs a job that has not finished, and will be replayed.
    Waiting,
    Refused(Refusal),
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

/// How a lab's function ends. The run is complete once every job that it asks for has finished.
pub type Flow<T = ()> = Result<T, Halt>;

/// What is wanted of a run besides its values.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Demand {
    pub tables: bool,
    pub figures: Vec<String>,
    /// Whether someone watches, so that endless jobs are of use.
    pub ambient: bool,
}

/// The jobs that one replay asked for.
#[derive(Debug, Default)]
pub struct Work {
    /// Those that have not finished, in the order asked. A job may occur twice.
    pub orders: Vec<Order>,
    /// The expected seconds of all of them, and of the part that is done.
    pub seconds: f64,
    pub seconds_done: f64,
    /// The first refusal by a job.
    pub refusal: Option<Refusal>,
}

impl Work {
    pub fn is_complete(&self) -> bool {
        self.orders.iter().all(|order| order.ambient)
    }
}

/// A lab's access to jobs and to its report.
pub struct Run<'a> {
    pub report: Report,
    pub(crate) work: Work,
    pub(crate) cell: Option<u32>,
    pub(crate) demand: &'a Demand,
    store: &'a Store,
}

/// A job with its types erased, so that the logic below is compiled once.
struct Request {
    kind: &'static str,
    input: Vec<u8>,
    seconds: f64,
    memory: f64,
    decode: fn(&[u8]) -> Option<Rc<dyn Any>>,
}

impl Request {
    fn new<J: Job>(job: &J) -> Self {
        Self {
            kind: J::NAME,
            input: encode(job),
            seconds: job.seconds(),
            memory: job.memory(),
            decode: |bytes| Some(Rc::new(postcard::from_bytes::<J::Output>(bytes).ok()?)),
        }
    }
}

/// The frames of an endless job, which a [`Motion`](super::Motion) reads without a replay.
#[derive(Clone)]
pub struct Feed<Frame> {
    digest: Digest,
    decode: fn(&[u8]) -> Option<Rc<dyn Any>>,
    frame: PhantomData<Frame>,
}

impl<Frame: 'static> Feed<Frame> {
    pub fn latest(&self, store: &Store) -> Option<Rc<Frame>> {
        store.find(self.digest)?.output(self.decode)?.downcast().ok()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Need {
    Final,
    Latest,
    Ambient,
}

impl<'a> Run<'a> {
    pub fn new(store: &'a Store, demand: &'a Demand) -> Self {
        store.begin_replay();
        Self { report: Report::default(), work: Work::default(), cell: None, demand, store }
    }

    /// False in a cell of a large sweep, which needs only the scalar values. They must not
    /// depend on this.
    pub fn wants_tables(&self) -> bool {
        self.demand.tables
    }

    /// Whether to build this figure, with the jobs and tables that only it needs.
    pub fn shows(&self, figure: &str) -> bool {
        self.demand.figures.iter().any(|name| name == figure)
    }

    /// Whether every job asked for so far has finished.
    pub fn is_settled(&self) -> bool {
        self.work.is_complete()
    }

    /// The job's final output. To run jobs side by side, ask for them all before using `?`.
    pub fn get<J: Job>(&mut self, job: &J) -> Flow<Rc<J::Output>> {
        self.typed(job, Need::Final, None).ok_or(Halt::Waiting)
    }

    /// The job's latest output, partial or final.
    pub fn live<J: Job>(&mut self, job: &J) -> Option<Rc<J::Output>> {
        self.typed(job, Need::Latest, None)
    }

    /// The final outputs of a batch, such as one job per sample. Shards divide batches.
    pub fn get_all<J: Job>(&mut self, jobs: &[J]) -> Flow<Vec<Rc<J::Output>>> {
        self.get_each(jobs).into_iter().map(|output| output.ok_or(Halt::Waiting)).collect()
    }

    /// The final outputs of a batch, as far as there are any.
    pub fn get_each<J: Job>(&mut self, jobs: &[J]) -> Vec<Option<Rc<J::Output>>> {
        self.batch(jobs, Need::Final)
    }

    /// The latest outputs of a batch, partial or final.
    pub fn live_each<J: Job>(&mut self, jobs: &[J]) -> Vec<Option<Rc<J::Output>>> {
        self.batch(jobs, Need::Latest)
    }

    /// Starts an endless job outside the result; `None` except on the page.
    pub fn ambient<J: Job>(&mut self, job: &J) -> Option<Feed<J::Output>> {
        let request = self.demand.ambient.then(|| Request::new(job))?;
        let (digest, decode) = (Digest::of(request.kind, &request.input), request.decode);
        self.ask(request, Need::Ambient, None);
        Some(Feed { digest, decode, frame: PhantomData })
    }

    fn batch<J: Job>(&mut self, jobs: &[J], need: Need) -> Vec<Option<Rc<J::Output>>> {
        (0..).zip(jobs).map(|(place, job)| self.typed(job, need, Some(place))).collect()
    }

    #[inline(never)]
    fn typed<J: Job>(&mut self, job: &J, need: Need, place: Option<u32>) -> Option<Rc<J::Output>> {
        self.ask(Request::new(job), need, place)?.downcast().ok()
    }

    #[inline(never)]
    fn ask(&mut self, request: Request, need: Need, place: Option<u32>) -> Option<Rc<dyn Any>> {
        let Request { kind, input, seconds, memory, decode } = request;
        let digest = Digest::of(kind, &input);
        let entry = self.store.find(digest);
        let ambient = need == Need::Ambient;
        let seconds = if ambient { 0.0 } else { seconds };
        self.work.seconds += seconds;
        let fraction = match entry.map(|entry| &entry.progress) {
            None => 0.0,
            Some(Progress::Running { fraction, .. }) => *fraction,
            Some(Progress::Done(_)) => {
                self.work.seconds_done += seconds;
                return entry?.output(decode);
            }
            Some(Progress::Refused(refusal)) => {
                self.work.refusal.get_or_insert_with(|| refusal.clone());
                return None;
            }
        };
        self.work.seconds_done += seconds * fraction;
        let (kind, cell) = (kind.into(), self.cell);
        self.work.orders.push(Order { digest, kind, input, seconds, memory, ambient, cell, place });
        entry.filter(|_| need != Need::Final)?.output(decode)
    }
}
