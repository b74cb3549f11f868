//! The page: the only code that knows the browser. It names no lab.
//!
//! The page is one state ([`app`]), which [`message`]s update and [`view`] renders. The same
//! module runs in each [`worker`] of the [`pool`].

mod api;
mod app;
mod dialogs;
mod dom;
mod host;
mod message;
pub mod plot;
mod pool;
mod session;
mod view;
mod worker;

use wasm_bindgen::prelude::*;

/// Starts the page.
///
/// Workers run the script at `worker_url` on `module`. `source` promises the text of the one-file
/// playground, and `saved` holds the outputs that a saved page carries.
#[wasm_bindgen]
pub fn start_page(
    module: JsValue,
    worker_url: String,
    source: js_sys::Function,
    saved: Option<String>,
) {
    std::panic::set_hook(Box::new(|panic| {
        web_sys::console::error_1(&panic.to_string().into());
        view::crashed();
    }));
    api::install();
    app::start(pool::Pool::new(module, worker_url), host::Host::new(source), saved);
    message::listen();
}

/// Stands in for every panic of the published module, which is smaller without their messages.
#[wasm_bindgen]
pub fn report_bug() {
    panic!("sphereglass met a bug; the command line or `cargo xtask serve --quick` says where");
}

/// Starts a worker.
#[wasm_bindgen]
pub fn start_worker() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
    worker::listen();
}
