//! When the page's run starts, goes on, waits and ends.

use wasm_bindgen::JsValue;

use super::App;
use crate::engine::{opening_figures, shown_figures};
use crate::lab::{Demand, Refusal};
use crate::link::{Embed, Presentation, Request};
use crate::web::dom::{self, Edit, Timer, now};
use crate::web::message::{Message, Stage, send};
use crate::web::{api, pool, view};

/// The page asks before a run that it expects to take longer than this; an embed, much sooner.
const LONG_RUN_SECONDS: f64 = 60.0;
const LONG_EMBEDDED_RUN_SECONDS: f64 = 5.0;
const TYPING_PAUSE_MS: f64 = 350.0;
/// During a drag, a run has this long to finish. Cancelled at every move, none would ever show.
const DRAG_GRACE_MS: f64 = 120.0;
/// A run that ends within this time is drawn once, and not on its way.
const HOLD_MS: f64 = 50.0;
/// The outputs of earlier links that are kept, so that going back is instant.
const KEPT_BYTES: usize = 48 << 20;

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Running,
    Paused,
    Stopped,
    /// Waits for consent to a run of about this many seconds.
    Asking(f64),
    Done,
    Refused(Refusal),
}

/// The timing of replays.
pub struct Pace {
    /// The time at which the edited link takes over from the running one.
    takes_over: Option<f64>,
    /// The last edit was a drag's, which takes over as soon as the running link is done.
    drags: bool,
    started: f64,
    /// No replay for mere news before this, so that the main thread is mostly free.
    next_replay: f64,
    timer: Timer,
    /// The reader, or the brevity of the run, has allowed it.
    consent: bool,
    /// The reader paused the endless jobs.
    pub(super) still: bool,
    visible: bool,
    scripts_run: bool,
    announced: bool,
}

impl Pace {
    pub fn new(visible: bool) -> Self {
        Self {
            takes_over: None,
            drags: false,
            started: 0.0,
            next_replay: 0.0,
            timer: Timer::new(|| send(Message::Advance)),
            consent: false,
            still: false,
            visible,
            scripts_run: false,
            announced: false,
        }
    }
}

impl App {
    /// The link has changed.
    pub(super) fn restart(&mut self, stage: Stage) {
        let delay = match stage {
            Stage::Typing => TYPING_PAUSE_MS,
            Stage::Dragging if self.status == Status::Running => {
                self.pace.started + DRAG_GRACE_MS - now()
            }
            Stage::Dragging | Stage::Final => 0.0,
        };
        (self.pace.takes_over, self.pace.drags) = (Some(now() + delay), stage == Stage::Dragging);
        self.notice = "";
        dom::root().attr("data-state", "running");
        if delay > 0.0 {
            self.pace.timer.set(delay);
            view::controls::render(self);
        } else {
            self.advance();
        }
    }

    fn take_over(&mut self) {
        (self.pace.takes_over, self.pace.started, self.pace.announced) = (None, now(), false);
        if let Ok(presentation) = Presentation::read(&self.link) {
            self.presentation = presentation;
        }
        let lab = self.link.lab().ok().map(|lab| lab.name);
        if self.request.as_ref().is_some_and(|request| Some(request.lab.name) != lab) {
            (self.request, self.replay, self.cards) = (None, None, Default::default());
        }
        let request = match self.link_fault.clone().map_or_else(|| Request::new(&self.link), Err) {
            Ok(request) => request,
            Err(refusal) => return self.refuse(refusal),
        };
        // A zoom or a change of figure neither resumes a stopped run nor asks again.
        let same = self.request.as_ref().is_some_and(|earlier| earlier.link() == request.link());
        if !(same && matches!(self.status, Status::Paused | Status::Stopped)) {
            self.status = Status::Running;
            self.session.pause(&mut self.pool, false);
        }
        self.pace.consent &= same;
        self.request = Some(request);
        self.session.store.trim(KEPT_BYTES);
    }

    fn refuse(&mut self, refusal: Refusal) {
        self.session.cancel(&mut self.pool);
        self.status = Status::Refused(refusal);
    }

    /// Replays the run, hands out its jobs and renders.
    pub(super) fn advance(&mut self) {
        const SHARE_OF_MAIN_THREAD: f64 = 0.2;
        let start = now();
        self.pace.timer.clear();
        if self.pace.takes_over.is_some_and(|time| time <= start + 1.0) {
            self.take_over();
        }
        if !matches!(self.status, Status::Refused(_))
            && let Err(refusal) = self.replay()
        {
            self.refuse(refusal);
        }
        view::render(self);
        self.pace.next_replay = start + ((now() - start) / SHARE_OF_MAIN_THREAD).max(25.0);
        if self.pace.drags && self.status != Status::Running {
            self.pace.takes_over = self.pace.takes_over.map(|_| start);
        }
        match self.pace.takes_over {
            Some(time) => self.pace.timer.set(time - now()),
            None if self.holds_figures() => {
                self.pace.timer.set(self.pace.started + HOLD_MS + 1.0 - now())
            }
            None if self.status != Status::Running && !self.pace.announced => {
                self.drawn.after_frame()
            }
            None => {}
        }
    }

    pub(super) fn advance_for_news(&mut self, urgent: bool) {
        let wait = self.pace.next_replay - now();
        if urgent || wait <= 0.0 {
            self.advance();
        } else {
            self.pace.timer.ensure(wait);
        }
    }

    fn replay(&mut self) -> Result<(), Refusal> {
        let Some(request) = &self.request else { return Ok(()) };
        let watched = self.pace.visible && !dom::document().hidden() && !self.pace.scripts_run;
        let moves = watched && !self.host.reduces_motion() && self.status != Status::Stopped;
        let demand = Demand { tables: true, figures: self.figure_names(), ambient: moves };
        let mut replay = self.session.replay(request, &demand)?;
        let work = &replay.work;
        let workers = pool::cores().min(work.orders.len()).max(1);
        let seconds = (work.seconds - work.seconds_done) / workers as f64;
        let limit = if self.is_embedded() { LONG_EMBEDDED_RUN_SECONDS } else { LONG_RUN_SECONDS };
        if work.is_complete() {
            self.status = Status::Done;
        } else if matches!(self.status, Status::Running | Status::Done) {
            let asks = seconds > limit && !self.pace.consent;
            self.status = if asks { Status::Asking(seconds) } else { Status::Running };
        }
        let orders = replay.work.orders.clone();
        replay.work.orders.iter_mut().for_each(|order| order.input = Vec::new());
        self.replay = Some(replay);
        match self.status {
            Status::Paused => {}
            Status::Running | Status::Done if self.pace.visible => {
                self.session.pursue(&mut self.pool, orders)?;
                if self.status == Status::Done {
                    self.session.pause(&mut self.pool, self.pace.still);
                }
            }
            _ => self.session.cancel(&mut self.pool),
        }
        Ok(())
    }

    pub fn is_dragging(&self) -> bool {
        self.pace.drags
    }

    /// Whether the figures of the link before should stay for now.
    pub fn holds_figures(&self) -> bool {
        self.status == Status::Running && now() < self.pace.started + HOLD_MS
    }

    /// The figures on show. A link that names one of the opening figures still shows them all.
    pub fn figure_names(&self) -> Vec<String> {
        let Some(request) = &self.request else { return Vec::new() };
        let (mut shown, mut opening) = (shown_figures(request), opening_figures(request));
        if let Some(name) = &self.presenting {
            return vec![name.clone()];
        }
        if self.presentation.embed == Embed::Figure {
            shown.truncate(1);
        } else if shown.iter().all(|name| opening.contains(name)) {
            let leader = opening.iter().position(|name| Some(name) == self.leading.as_ref());
            opening[..=leader.unwrap_or(0)].rotate_right(1);
            return opening;
        }
        shown
    }

    /// Whether an endless job runs, and if so whether the reader has paused it.
    pub fn motion_paused(&self) -> Option<bool> {
        let moves = self.replay.as_ref()?.work.orders.iter().any(|order| order.ambient);
        (moves && self.status == Status::Done).then_some(self.pace.still)
    }

    /// Pauses, stops or resumes, as the reader asks.
    pub(super) fn set_status(&mut self, status: Status) {
        if self.pace.takes_over.is_some() {
            self.take_over();
        }
        match self.status {
            Status::Refused(_) => {}
            Status::Done => self.pace.still = status == Status::Paused,
            _ => {
                self.pace.consent |= status == Status::Running;
                self.pace.announced = false;
                self.session.pause(&mut self.pool, status == Status::Paused);
                self.status = status;
                dom::root().attr("data-state", "running");
            }
        }
        self.advance();
    }

    /// An embed that is off screen holds no workers.
    pub(super) fn set_visible(&mut self, visible: bool) {
        if self.host.framed && visible != self.pace.visible {
            self.pace.visible = visible;
            self.advance();
        }
    }

    /// Endless jobs rest while a script computes, which has the cores to itself.
    pub(super) fn yield_to_scripts(&mut self) {
        if self.pace.scripts_run == self.calls.is_empty() {
            self.pace.scripts_run = !self.calls.is_empty();
            if !self.pace.scripts_run {
                self.pace.timer.ensure(500.0);
            } else if self.motion_paused().is_some() {
                self.session.cancel(&mut self.pool);
            }
        }
    }

    /// Sets `data-state` once the figures are drawn, and tells the parent window.
    pub(super) fn publish_state(&mut self) {
        let (state, detail) = match (&self.status, &self.request, &self.replay) {
            _ if self.pace.takes_over.is_some() || self.pace.announced => return,
            (Status::Running | Status::Paused, ..) => return,
            (Status::Refused(refusal), ..) => ("error", refusal.to_string().into()),
            (Status::Done, Some(request), Some(replay)) if self.host.framed => {
                ("done", api::result(request, &replay.report))
            }
            _ => ("done", JsValue::NULL),
        };
        self.pace.announced = true;
        dom::root().attr("data-state", state);
        if !detail.is_null() {
            self.host.announce(&[("sphereglass", &state.into()), ("detail", &detail)]);
        }
    }
}
