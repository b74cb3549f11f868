//! Everything that can happen to the page, and the listeners that say so.

use std::cell::RefCell;
use std::collections::VecDeque;

use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, IntersectionObserver, ResizeObserver};

use super::api::Call;
use super::dom::{self, Edit, on, property, window};
use super::view::controls::slider_text;
use super::worker::Reply;
use crate::figure::{Edits, View};

pub enum Message {
    /// Open a link. `None` reads the address, after back or forward.
    Open(Option<String>),
    Edit(Edits, Stage),
    /// A figure was zoomed, or a curve hidden.
    View(String, View),
    /// A button's `data-do` and `data-for`.
    Command(String, String),
    /// The time has come to replay and render.
    Advance,
    /// The figures are drawn, so `data-state` may say so.
    Drawn,
    /// A setting of the browser changed.
    Refresh,
    Visible(bool),
    Resized,
    WriteAddress,
    Copied(bool),
    Source(Option<String>),
    /// Orders from the parent window.
    Parent(JsValue),
    Call(Box<Call>),
    Reply(u32, Reply),
    Died(u32),
    Watch,
}

/// How far along an edit is.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// More keys may follow, so wait a moment.
    Typing,
    Dragging,
    Final,
}

thread_local! {
    static QUEUE: RefCell<VecDeque<Message>> = RefCell::default();
}

/// Updates the page. A message sent during an update waits for its turn.
pub fn send(message: Message) {
    QUEUE.with_borrow_mut(|queue| queue.push_back(message));
    super::app::drain(|| QUEUE.with_borrow_mut(VecDeque::pop_front));
}

fn command(name: &str) {
    send(Message::Command(name.into(), String::new()));
}

pub fn listen() {
    let (window, document) = (window(), dom::document());
    on(&document, "input", |event| edited(&event, false));
    on(&document, "change", |event| edited(&event, true));
    on(&document, "click", clicked);
    on(&document, "keydown", |event| {
        if property(&event, "key") == "Escape" && !event.default_prevented() {
            command("leave");
        }
    });
    on(&document, "fullscreenchange", |_| {
        if dom::document().fullscreen_element().is_none() {
            command("leave");
        }
    });
    on(&document, "visibilitychange", |_| send(Message::Refresh));
    on(&window, "popstate", |_| send(Message::Open(None)));
    on(&window, "beforeprint", |_| send(Message::Visible(true)));
    on(&window, "message", |event| {
        if property(&event, "source") == property(&dom::window(), "parent") {
            send(Message::Parent(property(&event, "data")));
        }
    });
    for query in ["(prefers-color-scheme: dark)", "(prefers-reduced-motion: reduce)"] {
        if let Ok(Some(list)) = window.match_media(query) {
            on(&list, "change", |_| send(Message::Refresh));
        }
    }
    let seen = dom::callback(Box::new(|entries| {
        let latest = entries.unchecked_ref::<js_sys::Array>().at(-1);
        send(Message::Visible(property(&latest, "isIntersecting").is_truthy()));
    }));
    if let Ok(observer) = IntersectionObserver::new(&seen) {
        observer.observe(&dom::root());
    }
    if let Ok(observer) = ResizeObserver::new(&dom::callback(Box::new(|_| send(Message::Resized))))
    {
        observer.observe(&dom::by_id("page"));
    }
}

fn target(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_ref::<Element>()?.closest(selector).ok()?
}

fn edited(event: &Event, last: bool) {
    if let Some(input) = target(event, "[data-field]") {
        let slides = input.get_attribute("type").as_deref() == Some("range");
        let (text, stage) = match slides {
            true => (slider_text(&input), Stage::Dragging),
            false => (input.value(), Stage::Typing),
        };
        send(Message::Edit(
            vec![(input.data("field"), text)],
            if last { Stage::Final } else { stage },
        ));
    } else if let Some(choice) = target(event, "[data-choose]").filter(|_| last) {
        send(Message::Command(choice.data("choose"), choice.value()));
    }
}

fn clicked(event: Event) {
    let elsewhere =
        ["ctrlKey", "metaKey", "shiftKey"].iter().any(|key| property(&event, key).is_truthy());
    if let Some(button) = target(&event, "[data-do]") {
        send(Message::Command(button.data("do"), button.data("for")));
    } else if let Some(anchor) = target(&event, "a[href^='?']").filter(|_| !elsewhere) {
        event.prevent_default();
        send(Message::Open(anchor.get_attribute("href")));
    } else if target(&event, "dialog").map(JsValue::from) == event.target().map(JsValue::from) {
        // Only the backdrop is the dialog itself.
        command("close");
    }
}
