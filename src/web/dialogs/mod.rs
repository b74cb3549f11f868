//! The dialogs, each filled when it opens.

pub mod export;
pub mod gallery;
pub mod share;

use wasm_bindgen::JsCast;
use web_sys::HtmlDialogElement;

use super::dom::{self, Edit};

fn show(id: &str) {
    close();
    let _ = dom::by_id(id).unchecked_ref::<HtmlDialogElement>().show_modal();
}

pub fn close() {
    for dialog in dom::root().all("dialog[open]") {
        dialog.unchecked_ref::<HtmlDialogElement>().close();
    }
}
