//! Pure, resumable pieces of work.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Digest, Progress, Refusal};

/// Work for a worker or thread. Its fields are all that its output depends on, and outputs are
/// kept by them.
pub trait Job: Serialize + DeserializeOwned + 'static {
    /// Unique among all jobs.
    const NAME: &'static str;
    type Output: Serialize + DeserializeOwned + 'static;

    /// Does the work, awaiting `pace` at least every 10 ms. A refusal ends the whole run.
    fn run(self, pace: Pace<Self::Output>) -> impl Future<Output = Result<Self::Output, Refusal>>;

    /// Roughly how long it takes on one worker. This weighs progress, sizes the bundles of a sweep
    /// and makes the page ask before a long run; it never changes a result.
    fn seconds(&self) -> f64 {
        0.002
    }

    /// Roughly the bytes that it holds while it runs. Fewer workers run large jobs.
    fn memory(&self) -> f64 {
        0.0
    }
}

type Running = Pin<Box<dyn Future<Output = Result<Vec<u8>, Refusal>>>>;

/// How a worker starts a job from its name and bytes.
#[derive(Clone, Copy)]
pub struct JobKind {
    pub name: &'static str,
    start: fn(&[u8], Rc<Signals>) -> Option<Running>,
}

impl JobKind {
    pub const fn of<J: Job>() -> Self {
        Self {
            name: J::NAME,
            start: |input, signals| {
                let job: J = postcard::from_bytes(input).ok()?;
                let work = job.run(Pace { signals, output: PhantomData });
                Some(Box::pin(async { Ok(encode(&work.await?)) }))
            },
        }
    }
}

pub(super) fn encode<T: Serialize>(value: &T) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap_or_default()
}

/// A job as it travels to a worker.
#[derive(Clone, Debug, Serialize, serde::Deserialize)]
pub struct Order {
    pub digest: Digest,
    pub kind: String,
    #[serde(with = "serde_bytes")]
    pub input: Vec<u8>,
    pub seconds: f64,
    pub memory: f64,
    /// It never ends, and the result does not wait for it.
    pub ambient: bool,
    /// Its cell in a small sweep, and its place in a batch. Shards divide work by these.
    pub cell: Option<u32>,
    pub place: Option<u32>,
}

#[derive(Default)]
struct Signals {
    fraction: Cell<f64>,
    wants_partial: Cell<bool>,
    partial: RefCell<Option<Vec<u8>>>,
    rests: Cell<bool>,
}

/// A job's way to give way, so that it can be stopped, paused and watched.
pub struct Pace<Output> {
    signals: Rc<Signals>,
    output: PhantomData<Output>,
}

impl<Output: Serialize> Pace<Output> {
    /// Gives way, with the share of the job that is done. It costs about 0.1 µs.
    pub fn tick(&self, fraction: f64) -> GiveWay {
        self.signals.fraction.set(fraction);
        GiveWay(true)
    }

    /// As [`Pace::tick`], with the output so far. `partial` is called only when someone looks.
    pub fn show(&self, fraction: f64, partial: impl FnOnce() -> Output) -> GiveWay {
        if self.signals.wants_partial.take() {
            self.signals.partial.replace(Some(encode(&partial())));
        }
        self.tick(fraction)
    }

    /// For an ambient job: shows `frame`, and sleeps for about a thirtieth of a second.
    pub fn frame(&self, frame: &Output) -> GiveWay {
        self.signals.partial.replace(Some(encode(frame)));
        self.signals.rests.set(true);
        self.tick(0.0)
    }
}

/// Pending once. Whoever drives a [`Task`] polls it in a loop, so no waker is needed.
#[must_use = "await it"]
pub struct GiveWay(bool);

impl Future for GiveWay {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        if std::mem::take(&mut self.0) { Poll::Pending } else { Poll::Ready(()) }
    }
}

/// A job under way.
pub struct Task {
    work: Option<Running>,
    signals: Rc<Signals>,
}

impl Task {
    pub fn start(kind: Option<JobKind>, input: &[u8]) -> Self {
        let signals = Rc::new(Signals::default());
        Self { work: kind.and_then(|kind| (kind.start)(input, signals.clone())), signals }
    }

    /// Runs until the job gives way, and returns its last word once it has ended.
    pub fn step(&mut self) -> Option<Progress> {
        let Some(work) = &mut self.work else {
            let undeclared = Refusal::new("lab", "it asked for a job that it does not declare");
            return Some(Progress::Refused(undeclared));
        };
        match work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Pending => None,
            Poll::Ready(Ok(output)) => Some(Progress::Done(output)),
            Poll::Ready(Err(refusal)) => Some(Progress::Refused(refusal)),
        }
    }

    /// Runs to the end.
    pub fn finish(mut self) -> Progress {
        loop {
            if let Some(end) = self.step() {
                return end;
            }
        }
    }

    /// Asks for a partial output at the job's next [`Pace::show`].
    pub fn watch(&self) {
        self.signals.wants_partial.set(true);
    }

    /// How far it is, with any partial output that is new.
    pub fn progress(&self) -> Progress {
        let partial = self.signals.partial.take();
        Progress::Running { fraction: self.signals.fraction.get(), partial }
    }

    /// Whether it has just shown a frame and wants to sleep.
    pub fn rests(&self) -> bool {
        self.signals.rests.take()
    }
}
