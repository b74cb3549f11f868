//! The page's one state, and its one update.

mod commands;
mod running;

use std::cell::RefCell;

use wasm_bindgen::JsValue;

pub use running::Status;

use super::api::Calls;
use super::dom::{Timer, property};
use super::host::Host;
use super::message::{Message, Stage, send};
use super::pool::{self, News, Pool};
use super::session::Session;
use super::view::{self, figures::Cards};
use super::{dialogs, dom};
use crate::engine::Replay;
use crate::engine::shard::Part;
use crate::figure::Theme;
use crate::lab::Refusal;
use crate::link::{Embed, Link, Presentation, Request, view_edits};

/// The session of the page itself. Those of scripts count from 1.
const PAGE: u32 = 0;

pub struct App {
    /// As typed, whether or not it is valid.
    pub link: Link,
    /// A fault in the text of the link, which `link` can no longer show.
    link_fault: Option<Refusal>,
    pub presentation: Presentation,
    /// The last valid link, and what is known of its result.
    pub request: Option<Request>,
    pub replay: Option<Replay>,
    pub status: Status,
    /// News for the reader, such as of a replaced worker, until the link changes.
    pub notice: &'static str,
    /// The figure that the link named when it was opened, which stands first. A zoom names one
    /// too, but must not move it.
    leading: Option<String>,
    /// The figure that fills the screen.
    pub presenting: Option<String>,
    /// Whether the parent window sets the frame's height to that of the page.
    pub sized_by_parent: bool,
    pub host: Host,
    pub cards: Cards,
    pub session: Session,
    pool: Pool,
    calls: Calls,
    pace: running::Pace,
    /// Whether the edits of one drag or one field are under way; they are one step of the history.
    editing: bool,
    drawn: Timer,
}

thread_local! {
    static APP: RefCell<Option<App>> = const { RefCell::new(None) };
}

pub fn start(mut pool: Pool, mut host: Host, saved: Option<String>) {
    let mut session = Session::new(PAGE, pool::cores(), true);
    let mut address = host.read_address();
    if let Some(part) = saved.and_then(|text| Part::read(&text).ok()) {
        part.outputs.into_iter().for_each(|output| session.store.record(output));
        address = if address.is_empty() { part.link } else { address };
    }
    pool.frugal = host.framed;
    pool.warm(if host.framed { 0 } else { pool::cores().min(4) });
    let mut app = App {
        link: Link::default(),
        link_fault: None,
        presentation: Presentation::default(),
        request: None,
        replay: None,
        status: Status::Running,
        notice: "",
        leading: None,
        presenting: None,
        sized_by_parent: false,
        pace: running::Pace::new(!host.framed),
        host,
        cards: Cards::default(),
        session,
        pool,
        calls: Calls::default(),
        editing: false,
        drawn: Timer::new(|| send(Message::Drawn)),
    };
    view::frame::build_navigation();
    app.open(&address, None);
    app.host.announce(&[("sphereglass", &"ready".into())]);
    APP.set(Some(app));
}

/// Handles messages until `next` has none, unless a caller further up is already doing so.
pub fn drain(next: fn() -> Option<Message>) {
    APP.with(|app| {
        if let Ok(Some(app)) = app.try_borrow_mut().as_deref_mut() {
            while let Some(message) = next() {
                app.update(message);
            }
        }
    });
}

pub fn with_pool(read: &dyn Fn(&Pool) -> JsValue) -> JsValue {
    APP.with(|app| Some(read(&app.try_borrow().ok()?.as_ref()?.pool))).unwrap_or_default()
}

impl App {
    fn update(&mut self, message: Message) {
        match message {
            Message::Open(Some(text)) => self.follow(&text),
            Message::Open(None) => {
                let address = self.host.read_address();
                self.open(&address, None);
            }
            Message::Edit(edits, stage) => self.edit(&edits, stage),
            Message::View(figure, view) => {
                let mut edits = view_edits(&view);
                edits.push(("figure".into(), figure));
                self.edit(&edits, Stage::Final);
            }
            Message::Command(name, subject) => self.command(&name, &subject),
            Message::Advance | Message::Refresh => self.advance(),
            Message::Drawn => self.publish_state(),
            Message::Visible(visible) => self.set_visible(visible),
            Message::Resized => {
                let height = dom::by_id("page").get_bounding_client_rect().height().ceil();
                self.host.announce(&[("sphereglass", &"size".into()), ("height", &height.into())]);
            }
            Message::WriteAddress => self.host.write_address(true),
            Message::Copied(copied) => dialogs::share::copied(self, copied),
            Message::Source(source) => dialogs::share::save_page(self, source),
            Message::Parent(orders) => self.obey_parent(&orders),
            Message::Call(call) => {
                self.calls.add(*call, &mut self.pool);
                self.yield_to_scripts();
            }
            Message::Reply(worker, reply) => {
                let news = self.pool.hear(worker, reply);
                self.hear(news);
            }
            Message::Died(worker) => self.bury(worker),
            Message::Watch => self.pool.watch().into_iter().for_each(|worker| self.bury(worker)),
        }
    }

    fn bury(&mut self, worker: u32) {
        let news = self.pool.bury(worker);
        if news.as_ref().is_some_and(|news| news.died) {
            self.notice = "A worker died and was replaced. The result is not affected.";
            view::render(self);
        }
        self.hear(news);
    }

    fn hear(&mut self, news: Option<News>) {
        match news {
            Some(news) if news.session == PAGE => {
                let is_frame = news.is_frame;
                match self.session.hear(&mut self.pool, news) {
                    false if is_frame => view::figures::draw(self, true),
                    urgent => self.advance_for_news(urgent),
                }
            }
            Some(news) => {
                self.calls.hear(&mut self.pool, news);
                self.yield_to_scripts();
            }
            None => {}
        }
    }

    /// Shows the link in `text`. It goes to the address bar, as a `new_entry` or not, if asked.
    fn open(&mut self, text: &str, new_entry: Option<bool>) {
        let earlier = std::mem::take(&mut self.link);
        (self.link, self.link_fault) = Link::salvage(text);
        if new_entry.is_some() || earlier.get("lab") != self.link.get("lab") {
            self.leading = Presentation::read(&self.link).ok().and_then(|shown| shown.figure);
        }
        if self.link.pairs().all(|(name, _)| Presentation::NAMES.contains(&name)) {
            self.link.set("lab", &dom::Edit::data(&dom::root(), "start"));
        }
        self.editing = false;
        self.restart(Stage::Final);
        if let Some(new_entry) = new_entry {
            self.host.set_address(&self.written_link(), new_entry, true);
        }
    }

    /// Opens a link from within the page, which stays embedded as it is.
    fn follow(&mut self, text: &str) {
        let mut link = Link::salvage(text).0;
        for name in ["embed", "theme"] {
            link.set(name, self.link.get(name).unwrap_or_default());
        }
        dialogs::close();
        if self.link.get("lab") != link.get("lab") || link.get("tour").is_some() {
            dom::window().scroll_to_with_x_and_y(0.0, 0.0);
        }
        self.open(&link.query(), Some(true));
    }

    fn edit(&mut self, edits: &[(String, String)], stage: Stage) {
        if edits.is_empty() {
            return;
        }
        // A zoom belongs to the axes that it was made on, and a sweep changes those.
        let swept = |link: &Link| {
            let names =
                |request: Request| request.axes.into_iter().map(|axis| axis.field.name).collect();
            Request::new(link).map(names).ok()
        };
        let zoomed =
            ["xrange", "yrange", "figure"].iter().any(|name| self.link.get(name).is_some());
        let before: Option<Vec<String>> = swept(&self.link).filter(|_| zoomed);
        edits.iter().for_each(|(name, text)| self.link.edit(name, text));
        if before.is_some_and(|before| swept(&self.link).is_some_and(|after| after != before)) {
            self.show_figure("");
        }
        self.link_fault = None;
        self.restart(stage);
        let new_entry = !std::mem::replace(&mut self.editing, stage != Stage::Final);
        self.host.set_address(&self.written_link(), new_entry, stage == Stage::Final);
    }

    /// Names the figure in the link, and drops the view of the one before.
    fn show_figure(&mut self, name: &str) {
        view_edits(&Default::default()).iter().for_each(|(name, text)| self.link.set(name, text));
        self.link.set("figure", name);
    }

    /// The link spelled out in full, or as typed if it is not valid.
    pub fn written_link(&self) -> Link {
        Request::new(&self.link).map_or_else(|_| self.link.clone(), |request| request.shown_link())
    }

    fn obey_parent(&mut self, orders: &JsValue) {
        if !self.host.framed || property(orders, "sphereglass") != "set" {
            return;
        }
        self.sized_by_parent |= property(orders, "sized").is_truthy();
        if let Some(dark) = property(orders, "dark").as_bool() {
            self.host.choose_theme(dark);
        }
        if let Some(visible) = property(orders, "visible").as_bool() {
            self.set_visible(visible);
        }
        match property(orders, "link").as_string() {
            Some(link) => self.open(&link, None),
            None => view::render(self),
        }
        self.update(Message::Resized);
    }

    pub fn theme(&self) -> Theme {
        let dark = self.presentation.dark.unwrap_or_else(|| self.host.is_dark());
        Theme { dark, presenter: self.presenting.is_some() }
    }

    pub fn is_embedded(&self) -> bool {
        self.host.framed || self.presentation.embed != Embed::No
    }
}
