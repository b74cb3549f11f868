//! Terse access to the document. Text enters it only as text nodes and attribute values.

use wasm_bindgen::prelude::*;
use web_sys::{
    Document, Element, Event, EventTarget, HtmlInputElement, HtmlTemplateElement, Window,
};

use crate::figure::runs;

pub fn window() -> Window {
    js_sys::global().unchecked_into()
}

pub fn document() -> Document {
    window().document().unwrap_throw()
}

pub fn root() -> Element {
    document().document_element().unwrap_throw()
}

/// An element that `index.html` is known to hold.
pub fn by_id(id: &str) -> Element {
    document().get_element_by_id(id).unwrap_throw()
}

/// Milliseconds, on the page or in a worker.
pub fn now() -> f64 {
    window().performance().map_or(0.0, |clock| clock.now())
}

pub fn property(object: &JsValue, name: &str) -> JsValue {
    js_sys::Reflect::get(object, &name.into()).unwrap_or_default()
}

pub fn object(entries: &[(&str, &JsValue)]) -> JsValue {
    let object = js_sys::Object::new();
    for (name, value) in entries {
        let _ = js_sys::Reflect::set(&object, &(*name).into(), value);
    }
    object.into()
}

/// A JavaScript function that calls `handler`, and lives until it is collected.
pub fn callback(handler: Box<dyn Fn(JsValue)>) -> js_sys::Function {
    Closure::wrap(handler).into_js_value().unchecked_into()
}

pub fn on(target: &EventTarget, event: &str, handler: fn(Event)) {
    let listener = callback(Box::new(move |event| handler(event.unchecked_into())));
    let _ = target.add_event_listener_with_callback(event, &listener);
}

/// A timeout that is set at most once at a time.
pub struct Timer {
    action: js_sys::Function,
    handle: Option<i32>,
}

impl Timer {
    pub fn new(action: fn()) -> Self {
        Self { action: callback(Box::new(move |_| action())), handle: None }
    }

    /// Fires in `milliseconds`, in place of any earlier setting.
    pub fn set(&mut self, milliseconds: f64) {
        self.clear();
        let delay = milliseconds as i32;
        self.handle = window()
            .set_timeout_with_callback_and_timeout_and_arguments_0(&self.action, delay)
            .ok();
    }

    /// Fires in `milliseconds`, unless it has been set and not cleared since.
    pub fn ensure(&mut self, milliseconds: f64) {
        if self.handle.is_none() {
            self.set(milliseconds);
        }
    }

    pub fn clear(&mut self) {
        if let Some(handle) = self.handle.take() {
            window().clear_timeout_with_handle(handle);
        }
    }

    /// Fires after the drawing that is already due, or soon anyway where no frames come.
    pub fn after_frame(&mut self) {
        let _ = window().request_animation_frame(&self.action);
        self.set(100.0);
    }
}

/// A copy of what the `<template>` with this id holds, if there is one.
pub fn template(id: &str) -> Option<Element> {
    let template: HtmlTemplateElement = document().get_element_by_id(id)?.unchecked_into();
    let holder = document().create_element("div").ok()?;
    holder.append_child(&template.content().clone_node_with_deep(true).ok()?).ok()?;
    Some(holder)
}

/// Chainable edits, each of which leaves the element alone if it is already so.
pub trait Edit {
    /// A descendant that the markup is known to hold.
    fn find(&self, selector: &str) -> Element;
    fn all(&self, selector: &str) -> Vec<Element>;
    /// Appends a new element.
    fn add(&self, tag: &str) -> Element;
    /// Appends a copy of the one element in the template `id`.
    fn add_copy(&self, id: &str) -> Element;
    fn text(&self, text: &str) -> &Self;
    /// Sets a text in the markup of figure labels.
    fn label(&self, label: &str) -> &Self;
    fn attr(&self, name: &str, value: &str) -> &Self;
    fn flag(&self, name: &str, on: bool) -> &Self;
    fn shown(&self, shown: bool) -> &Self;
    /// Empties it if it was last built for another `key`, and says whether to build it again.
    fn rebuilds(&self, key: &str) -> bool;
    fn data(&self, name: &str) -> String;
    /// The value of an input, select or textarea.
    fn value(&self) -> String;
    fn set_value(&self, value: &str) -> &Self;
}

impl Edit for Element {
    fn find(&self, selector: &str) -> Element {
        self.query_selector(selector).ok().flatten().unwrap_throw()
    }

    fn all(&self, selector: &str) -> Vec<Element> {
        let list = self.query_selector_all(selector).unwrap_throw();
        (0..list.length()).filter_map(|i| Some(list.item(i)?.unchecked_into())).collect()
    }

    fn add(&self, tag: &str) -> Element {
        let child = document().create_element(tag).unwrap_throw();
        let _ = self.append_child(&child);
        child
    }

    fn add_copy(&self, id: &str) -> Element {
        let child = template(id).and_then(|holder| holder.first_element_child()).unwrap_throw();
        let _ = self.append_child(&child);
        child
    }

    fn text(&self, text: &str) -> &Self {
        if self.text_content().as_deref() != Some(text) {
            self.set_text_content(Some(text));
        }
        self
    }

    fn label(&self, label: &str) -> &Self {
        if self.rebuilds(label) {
            for run in runs(label) {
                let tag = if run.rise == 0.0 {
                    "span"
                } else if run.rise < 0.0 {
                    "sub"
                } else {
                    "sup"
                };
                self.add(tag).text(&run.text);
            }
        }
        self
    }

    fn attr(&self, name: &str, value: &str) -> &Self {
        if self.get_attribute(name).as_deref() != Some(value) {
            let _ = self.set_attribute(name, value);
        }
        self
    }

    fn flag(&self, name: &str, on: bool) -> &Self {
        let _ = self.toggle_attribute_with_force(name, on);
        self
    }

    fn shown(&self, shown: bool) -> &Self {
        self.flag("hidden", !shown)
    }

    fn rebuilds(&self, key: &str) -> bool {
        let changed = property(self, "builtFor").as_string().as_deref() != Some(key);
        if changed {
            let _ = js_sys::Reflect::set(self, &"builtFor".into(), &key.into());
            self.set_text_content(None);
        }
        changed
    }

    fn data(&self, name: &str) -> String {
        self.get_attribute(&format!("data-{name}")).unwrap_or_default()
    }

    fn value(&self) -> String {
        self.unchecked_ref::<HtmlInputElement>().value()
    }

    fn set_value(&self, value: &str) -> &Self {
        if self.value().trim() != value {
            self.unchecked_ref::<HtmlInputElement>().set_value(value);
        }
        self
    }
}
