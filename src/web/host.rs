//! All that the page takes from its surroundings: address, theme, storage, clipboard, downloads
//! and parent window. An embed may lack any of them, so nothing here can fail.

use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, BlobPropertyBag, HtmlElement, Storage, Url};

use super::dom::{self, Edit, Timer, now, object, property, window};
use super::message::{Message, send};
use crate::link::Link;

const THEME_KEY: &str = "sphereglass-theme";
/// Safari throws after 100 writes to the history in 30 s. These allow 90.
const MOST_WRITES_AT_ONCE: f64 = 30.0;
const MS_PER_WRITE: f64 = 500.0;

pub struct Host {
    /// Promises the text of the one-file playground.
    source: Function,
    /// Whether the page is inside another.
    pub framed: bool,
    /// The theme that the reader or the parent window chose.
    chosen_dark: Option<bool>,
    /// The next address, and whether it is a new entry of the history.
    unwritten: Option<(String, bool)>,
    writes_left: f64,
    counted_at: f64,
    write_later: Timer,
}

impl Host {
    pub fn new(source: Function) -> Self {
        let framed = property(&window(), "parent") != JsValue::from(window());
        let stored = storage().and_then(|storage| storage.get_item(THEME_KEY).ok()?);
        Self {
            source,
            framed,
            chosen_dark: stored.filter(|_| !framed).map(|theme| theme == "dark"),
            unwritten: None,
            writes_left: MOST_WRITES_AT_ONCE,
            counted_at: now(),
            write_later: Timer::new(|| send(Message::WriteAddress)),
        }
    }

    /// The query and fragment of the address. Any address still to be written is outdated.
    pub fn read_address(&mut self) -> String {
        self.unwritten = None;
        let location = window().location();
        location.search().unwrap_or_default() + &location.hash().unwrap_or_default()
    }

    /// The address of the page, without a link.
    pub fn base(&self) -> String {
        let address = window().location().href().unwrap_or_default();
        address.split(['?', '#']).next().unwrap_or_default().into()
    }

    /// Shows `link` in the address bar. An embed leaves the history to its host.
    pub fn set_address(&mut self, link: &Link, new_entry: bool, urgent: bool) {
        if !self.framed {
            let new_entry = new_entry || self.unwritten.as_ref().is_some_and(|pending| pending.1);
            self.unwritten = Some((link.address(&self.base()), new_entry));
            self.write_address(urgent);
        }
    }

    /// A drag leaves some writes for the `urgent` one at its end.
    pub fn write_address(&mut self, urgent: bool) {
        let earned = (now() - self.counted_at) / MS_PER_WRITE;
        self.writes_left = (self.writes_left + earned).min(MOST_WRITES_AT_ONCE);
        self.counted_at = now();
        if self.writes_left < if urgent { 1.0 } else { MOST_WRITES_AT_ONCE / 2.0 } {
            return self.write_later.set(MS_PER_WRITE);
        }
        let (Some((address, new_entry)), Ok(history)) = (self.unwritten.take(), window().history())
        else {
            return;
        };
        if window().location().href().is_ok_and(|shown| shown != address) {
            self.writes_left -= 1.0;
            let _ = match new_entry {
                true => history.push_state_with_url(&JsValue::NULL, "", Some(&address)),
                false => history.replace_state_with_url(&JsValue::NULL, "", Some(&address)),
            };
        }
    }

    pub fn is_dark(&self) -> bool {
        self.chosen_dark.unwrap_or_else(|| matches_media("(prefers-color-scheme: dark)"))
    }

    pub fn choose_theme(&mut self, dark: bool) {
        self.chosen_dark = Some(dark);
        if let Some(storage) = storage().filter(|_| !self.framed) {
            let _ = storage.set_item(THEME_KEY, if dark { "dark" } else { "light" });
        }
    }

    pub fn reduces_motion(&self) -> bool {
        matches_media("(prefers-reduced-motion: reduce)")
    }

    /// Sends [`Message::Copied`] once it is known whether the clipboard took `text`.
    pub fn copy(&self, text: &str) {
        let clipboard = property(&window().navigator(), "clipboard");
        let write = property(&clipboard, "writeText").dyn_into::<Function>();
        match write.and_then(|write| write.call1(&clipboard, &text.into())) {
            Ok(promise) => settle(&promise, |outcome| send(Message::Copied(outcome.is_ok()))),
            Err(_) => send(Message::Copied(false)),
        }
    }

    /// Sends [`Message::Source`] with the text of the one-file playground.
    pub fn fetch_source(&self) {
        let promise = self.source.call0(&JsValue::NULL).unwrap_or_default();
        settle(&promise, |outcome| {
            send(Message::Source(outcome.ok().and_then(|text| text.as_string())))
        });
    }

    pub fn download_text(&self, name: &str, media_type: &str, text: &str) {
        let options = BlobPropertyBag::new();
        options.set_type(media_type);
        let blob = Blob::new_with_str_sequence_and_options(&Array::of1(&text.into()), &options);
        if let Ok(url) = blob.and_then(|blob| Url::create_object_url_with_blob(&blob)) {
            self.download(name, &url);
        }
    }

    /// Saves `url`, and frees the download before it.
    pub fn download(&self, name: &str, url: &str) {
        let anchor = dom::by_id("download");
        let _ = Url::revoke_object_url(&anchor.get_attribute("href").unwrap_or_default());
        anchor.attr("href", url).attr("download", name).unchecked_ref::<HtmlElement>().click();
    }

    /// Tells the parent window, which may be anyone's: nothing here is secret.
    pub fn announce(&self, entries: &[(&str, &JsValue)]) {
        if let Some(parent) = window().parent().ok().flatten().filter(|_| self.framed) {
            let _ = parent.post_message(&object(entries), "*");
        }
    }

    pub fn set_fullscreen(&self, fullscreen: bool) {
        let (target, method): (JsValue, _) = match fullscreen {
            true => (dom::root().into(), "requestFullscreen"),
            false => (dom::document().into(), "exitFullscreen"),
        };
        let method = property(&target, method).dyn_into::<Function>();
        if let Ok(promise) = method.and_then(|method| method.call0(&target)) {
            settle(&promise, drop);
        }
    }

    /// A seed short enough to read out, from the system's generator.
    pub fn fresh_seed(&self) -> Option<u32> {
        getrandom::u32().ok().map(|bits| 2 + bits % 999_998)
    }
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

fn matches_media(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}

fn settle(promise: &JsValue, handler: fn(Result<JsValue, JsValue>)) {
    let promise = Promise::resolve(promise);
    let fulfilled = dom::callback(Box::new(move |value| handler(Ok(value))));
    let rejected = dom::callback(Box::new(move |reason| handler(Err(reason))));
    let _ = property(&promise, "then")
        .unchecked_into::<Function>()
        .call2(&promise, &fulfilled, &rejected);
}
