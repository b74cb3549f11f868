//! `window.sphereglass`, through which scripts compute links.

use std::collections::VecDeque;

use js_sys::{Array, Function, Promise};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::dom::{self, object, property};
use super::message::{Message, send};
use super::pool::{self, News, Pool};
use super::session::Session;
use crate::export::Json;
use crate::lab::{Demand, Refusal, Report};
use crate::link::Request;

pub fn install() {
    let run =
        Closure::<dyn Fn(JsValue, JsValue) -> JsValue>::new(|link: JsValue, options: JsValue| {
            let promise = Promise::new(&mut |resolve, reject| match Call::new(
                &link, &options, resolve, &reject,
            ) {
                Ok(call) => send(Message::Call(Box::new(call))),
                Err(refusal) => fail(&reject, &refusal),
            });
            promise.into()
        });
    let workers = Closure::<dyn Fn(JsValue, JsValue) -> JsValue>::new(|_, _| {
        let describe = |(memory, busy): (f64, bool)| {
            object(&[("memory", &memory.into()), ("busy", &busy.into())])
        };
        super::app::with_pool(&|pool| pool.census().map(describe).collect::<Array>().into())
    });
    let api = object(&[
        ("version", &crate::VERSION.into()),
        ("run", &run.into_js_value()),
        ("workers", &workers.into_js_value()),
    ]);
    let _ = js_sys::Reflect::set(&dom::window(), &"sphereglass".into(), &api);
}

/// The result as plain JavaScript objects.
pub fn result(request: &Request, report: &Report) -> JsValue {
    let serializer = serde_wasm_bindgen::Serializer::json_compatible();
    Json::result(request, report).serialize(&serializer).unwrap_or_default()
}

fn fail(reject: &Function, refusal: &Refusal) {
    let _ = reject.call1(&JsValue::NULL, &js_sys::Error::new(&refusal.to_string()));
}

/// One call of `run` that has not been answered.
pub struct Call {
    request: Request,
    demand: Demand,
    workers: usize,
    resolve: Function,
    reject: Function,
}

impl Call {
    fn new(
        link: &JsValue,
        options: &JsValue,
        resolve: Function,
        reject: &Function,
    ) -> Result<Self, Refusal> {
        let link = link.as_string().ok_or_else(|| Refusal::new("link", "pass it as a string"))?;
        let workers = property(options, "workers");
        let workers = match workers.as_f64() {
            None if workers.is_undefined() || workers.is_null() => pool::cores(),
            Some(count) if count >= 1.0 && count.fract() == 0.0 => (count as usize).min(32),
            _ => return Err(Refusal::new("workers", "give a whole number of 1 or more")),
        };
        let figures = property(options, "figure").as_string().into_iter().collect();
        let demand = Demand { tables: true, figures, ambient: false };
        Ok(Self {
            request: Request::parse(&link)?,
            demand,
            workers,
            resolve,
            reject: reject.clone(),
        })
    }
}

/// The unanswered calls. They run one at a time, each on an empty store.
#[derive(Default)]
pub struct Calls {
    waiting: VecDeque<Call>,
    session: Option<Session>,
    begun: u32,
}

impl Calls {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn add(&mut self, call: Call, pool: &mut Pool) {
        self.waiting.push_back(call);
        self.advance(pool);
    }

    pub fn hear(&mut self, pool: &mut Pool, news: News) {
        let session = self.session.as_mut().filter(|session| session.id == news.session);
        if session.is_some_and(|session| session.hear(pool, news)) {
            self.advance(pool);
        }
    }

    fn advance(&mut self, pool: &mut Pool) {
        while let Some(call) = self.waiting.front() {
            let session = self.session.get_or_insert_with(|| {
                self.begun += 1;
                Session::new(self.begun, call.workers, false)
            });
            let answer = session.replay(&call.request, &call.demand).and_then(|replay| {
                let complete = replay.work.is_complete();
                session.pursue(pool, replay.work.orders)?;
                Ok(complete.then_some(replay.report))
            });
            match answer {
                Ok(None) => return,
                Ok(Some(report)) => {
                    drop(call.resolve.call1(&JsValue::NULL, &result(&call.request, &report)))
                }
                Err(refusal) => fail(&call.reject, &refusal),
            }
            session.cancel(pool);
            self.session = None;
            self.waiting.pop_front();
        }
    }
}
