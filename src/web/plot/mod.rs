//! A figure on a canvas that follows its container and answers to pointers and keys.

mod canvas;
mod input;
mod layers;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, HtmlElement, MediaQueryList, ResizeObserver};

use super::dom::{Edit, document, window};
use crate::figure::explorer::Explorer;
pub use crate::figure::explorer::PlotEvent;
use crate::figure::{Figure, Grip, Mark, Size, Theme, View, describe};
use crate::math::digits;
use canvas::Canvas;
use layers::Layers;

/// The wheel has stopped when it has been still for this many milliseconds.
const WHEEL_REST: i32 = 250;

/// A canvas that shows one figure at a time. Dropping it takes it out of the page.
///
/// It is as wide as its container, and keeps to the `max-height` and `--plot-row-height` of its
/// `.plot` element (see [`Size`]).
pub struct Plot(Rc<Shared>);

type Callback = Closure<dyn Fn(Event)>;

struct Shared {
    explorer: RefCell<Explorer>,
    on_event: Rc<dyn Fn(PlotEvent)>,
    root: HtmlElement,
    canvas: Canvas,
    layers: RefCell<Layers>,
    reset: HtmlElement,
    hint: HtmlElement,
    status: HtmlElement,
    observer: ResizeObserver,
    /// Fires when the screen's density changes from the one given.
    density_watch: RefCell<(f64, Option<MediaQueryList>)>,
    /// Whether the canvas is out of date.
    stale: Cell<bool>,
    /// Whether it is to be drawn even if it is off screen.
    due: Cell<bool>,
    frame_request: Cell<Option<i32>>,
    wheel_timer: Cell<i32>,
    on_input: Callback,
    on_reset: Callback,
    on_resize: Callback,
    on_frame: Callback,
    on_wheel_rest: Callback,
}

impl Plot {
    /// Appends a canvas to `container`. `on_event` may show another figure, or drop the plot.
    pub fn new(container: &Element, on_event: Rc<dyn Fn(PlotEvent)>) -> Self {
        let shared = Rc::new_cyclic(|weak: &Weak<Shared>| {
            let on_resize = callback(weak, |shared, _| shared.draw_soon());
            Shared {
                explorer: RefCell::new(Explorer::new(Canvas::measurer())),
                on_event,
                root: element("div", "plot"),
                canvas: Canvas::new(),
                layers: RefCell::new(Layers::new()),
                reset: element("button", "plot-reset"),
                hint: element("p", "plot-hint"),
                status: element("p", "plot-status"),
                observer: ResizeObserver::new(function(&on_resize)).unwrap_throw(),
                density_watch: RefCell::default(),
                stale: Cell::new(false),
                due: Cell::new(false),
                frame_request: Cell::new(None),
                wheel_timer: Cell::new(0),
                on_input: callback(weak, Shared::input),
                on_reset: callback(weak, |shared, _| {
                    shared.update(&Explorer::reset);
                    _ = shared.canvas.element.focus();
                }),
                on_resize,
                on_frame: callback(weak, |shared, _| {
                    shared.frame_request.set(None);
                    shared.draw();
                }),
                on_wheel_rest: callback(weak, |shared, _| shared.update(&Explorer::settle)),
            }
        });
        shared.attach(container).unwrap_throw();
        Self(shared)
    }

    /// Replaces the figure.
    pub fn show(&self, figure: Rc<Figure>, view: &View, theme: &Theme) {
        let shared = &self.0;
        let role = if figure.panels.iter().all(|panel| panel.handles.is_empty()) {
            "img"
        } else {
            "application"
        };
        shared.canvas.element.attr("role", role);
        shared.canvas.element.attr("aria-label", &describe(&figure));
        shared.explorer.borrow_mut().show(figure, view, *theme);
        let hint = shared.explorer.borrow().key_hint();
        shared.canvas.element.attr("aria-description", &hint);
        shared.hint.text(&hint);
        shared.stale.set(true);
    }

    /// Replaces the marks that move over the first panel.
    pub fn animate(&self, marks: Vec<Mark>) {
        let mut explorer = self.0.explorer.borrow_mut();
        if !(marks.is_empty() && explorer.moving.is_empty()) {
            explorer.moving = marks;
            self.0.stale.set(true);
        }
    }

    /// Draws what has changed: at once, or at the next frame if this frame has had its drawing.
    /// A `passing` change waits until the plot is on screen, and for a frame, so that the workers
    /// get their next jobs first.
    pub fn refresh(&self, passing: bool) {
        self.0.due.set(self.0.due.get() || !passing);
        if passing {
            self.0.request_frame();
        } else if self.0.frame_request.get().is_none() {
            self.0.draw();
        }
    }

    /// The figure as a PNG data URL, with `scale` pixels to a CSS pixel.
    pub fn png(&self, scale: f64) -> String {
        let (explorer, canvas) = (self.0.explorer.borrow(), Canvas::new());
        let drawn = canvas.draw(&explorer.scene_for_export(), explorer.theme(), scale);
        drawn.and_then(|_| canvas.element.to_data_url()).unwrap_throw()
    }
}

impl Shared {
    fn attach(&self, container: &Element) -> Result<(), JsValue> {
        let canvas = &self.canvas.element;
        canvas.set_tab_index(0);
        for name in input::EVENTS {
            canvas.add_event_listener_with_callback(name, function(&self.on_input))?;
        }
        self.reset.text("Reset zoom");
        self.reset.attr("type", "button");
        self.reset.set_hidden(true);
        self.reset.set_onclick(Some(function(&self.on_reset)));
        self.hint.attr("aria-hidden", "true");
        self.status.attr("role", "status");
        for child in [canvas, &self.reset, &self.status, &self.hint] {
            self.root.append_child(child)?;
        }
        container.append_child(&self.root)?;
        self.observer.observe(&self.root);
        // A transform or a `max-height` can change with the window while the width does not.
        window().add_event_listener_with_callback("resize", function(&self.on_resize))
    }

    fn input(&self, event: &Event) {
        self.update(&|explorer| {
            if input::handle(explorer, &self.canvas.element, event) {
                event.prevent_default();
                event.stop_propagation();
                if event.type_() == "wheel" {
                    window().clear_timeout_with_handle(self.wheel_timer.get());
                    let timer = window().set_timeout_with_callback_and_timeout_and_arguments_0(
                        function(&self.on_wheel_rest),
                        WHEEL_REST,
                    );
                    self.wheel_timer.set(timer.unwrap_throw());
                }
            }
        });
    }

    /// Changes the explorer, and then tells the page, which may call back.
    fn update(&self, change: &dyn Fn(&mut Explorer)) {
        // Hiding a focused element blurs it at once, while the explorer is in use.
        let Ok(mut explorer) = self.explorer.try_borrow_mut() else { return };
        change(&mut explorer);
        let events = std::mem::take(&mut explorer.events);
        drop(explorer);
        self.draw_soon();
        events.into_iter().for_each(&*self.on_event);
    }

    fn draw_soon(&self) {
        self.stale.set(true);
        self.due.set(true);
        self.request_frame();
    }

    fn request_frame(&self) {
        if self.frame_request.get().is_none() {
            self.frame_request.set(window().request_animation_frame(function(&self.on_frame)).ok());
        }
    }

    fn draw(&self) {
        // A hidden plot has no width, and hears from its observer when it gets one.
        let width = f64::from(self.root.offset_width());
        if width == 0.0 || !self.stale.get() {
            return;
        }
        self.request_frame();
        let bounds = self.root.get_bounding_client_rect();
        let screen_height = window().inner_height().unwrap_or_default().as_f64().unwrap_or(0.0);
        if !self.due.take() && (bounds.bottom() < 0.0 || bounds.top() > screen_height) {
            return;
        }
        self.stale.set(false);
        let mut explorer = self.explorer.borrow_mut();
        explorer.resize(Size {
            width,
            max_height: self.length("max-height"),
            row_height: self.length("--plot-row-height"),
        });
        let magnification = bounds.width() / width;
        // Under a transform that shrinks, more pixels than the screen has look better.
        let density =
            self.screen_density() * if magnification > 1.01 { magnification.min(4.0) } else { 1.0 };
        self.layers.borrow_mut().draw(&self.canvas, &mut explorer, density).unwrap_throw();

        let zoomed = explorer.is_zoomed();
        self.reset.set_hidden(!zoomed);
        let grabs = zoomed || explorer.has_grip(|grip| *grip == Grip::Drag);
        _ = self.root.class_list().toggle_with_force("plot-grabs", grabs);
        _ = self.canvas.element.style().set_property("cursor", explorer.pointer_style());
        self.status.text(&explorer.announcement());
    }

    /// A CSS property, if it is a positive length.
    fn length(&self, property: &str) -> Option<f64> {
        let style = window().get_computed_style(&self.root).ok()??;
        let pixels = digits::parse(style.get_property_value(property).ok()?.strip_suffix("px")?);
        pixels.filter(|&pixels| pixels > 0.0)
    }

    /// The device pixels to a CSS pixel, and a redraw when that changes.
    fn screen_density(&self) -> f64 {
        let density = window().device_pixel_ratio();
        if density != self.density_watch.borrow().0 {
            let query =
                window().match_media(&format!("(resolution: {density}dppx)")).ok().flatten();
            query.iter().for_each(|query| query.set_onchange(Some(function(&self.on_resize))));
            self.density_watch
                .replace((density, query))
                .1
                .iter()
                .for_each(|old| old.set_onchange(None));
        }
        density
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        for name in input::EVENTS {
            _ = self
                .canvas
                .element
                .remove_event_listener_with_callback(name, function(&self.on_input));
        }
        _ = window().remove_event_listener_with_callback("resize", function(&self.on_resize));
        self.density_watch.get_mut().1.iter().for_each(|query| query.set_onchange(None));
        self.observer.disconnect();
        window().clear_timeout_with_handle(self.wheel_timer.get());
        _ = window().cancel_animation_frame(self.frame_request.get().unwrap_or(0));
        self.root.remove();
    }
}

fn callback(shared: &Weak<Shared>, action: fn(&Shared, &Event)) -> Callback {
    let shared = shared.clone();
    Closure::new(move |event: Event| {
        shared.upgrade().iter().for_each(|shared| action(shared, &event))
    })
}

fn function(callback: &Callback) -> &Function {
    callback.as_ref().unchecked_ref()
}

fn element(tag: &str, class: &str) -> HtmlElement {
    let element = document().create_element(tag).unwrap_throw();
    element.set_class_name(class);
    element.unchecked_into()
}
