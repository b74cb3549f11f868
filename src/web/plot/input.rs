//! The browser's events, as an [`Explorer`]'s.

use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlCanvasElement, KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use crate::figure::explorer::{Device, Explorer};
use crate::figure::scene::Point;

/// The events that a canvas listens to.
pub const EVENTS: [&str; 10] = [
    "pointerdown",
    "pointermove",
    "pointerup",
    "pointercancel",
    "pointerleave",
    "touchstart",
    "dblclick",
    "wheel",
    "keydown",
    "blur",
];

/// Passes an event on. True if the figure has used it, so that the page must not.
pub fn handle(explorer: &mut Explorer, canvas: &HtmlCanvasElement, event: &Event) -> bool {
    // Each is read only under the name of an event of its type.
    let pointer: &PointerEvent = event.unchecked_ref();
    match event.type_().as_str() {
        "pointerdown" if pointer.button() == 0 => {
            let device = match (pointer.pointer_type() == "touch", pointer.shift_key()) {
                (true, _) => Device::Finger,
                (false, true) => Device::MouseWithShift,
                (false, false) => Device::Mouse,
            };
            // This fails only if the pointer has gone already.
            _ = canvas.set_pointer_capture(pointer.pointer_id());
            let at = position(explorer, canvas, pointer);
            explorer.press(pointer.pointer_id(), at, device);
        }
        "pointermove" => {
            let at = position(explorer, canvas, pointer);
            explorer.slide(pointer.pointer_id(), at);
        }
        "pointerup" => explorer.release(),
        "pointercancel" => explorer.cancel(),
        // The read-out of a tap stays until the focus goes.
        "pointerleave" if pointer.pointer_type() != "touch" => explorer.leave(),
        "blur" => explorer.leave(),
        "touchstart" => return explorer.holds_knob(),
        "dblclick" => explorer.double_click(),
        "wheel" if pointer.ctrl_key() || canvas.matches(":focus") == Ok(true) => {
            let wheel: &WheelEvent = event.unchecked_ref();
            let pixels = wheel.delta_y()
                * if wheel.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
            // A pinch on a touchpad arrives as a wheel with Ctrl, in small steps.
            let rate = if wheel.ctrl_key() { 0.01 } else { 0.003 };
            let at = position(explorer, canvas, wheel);
            return pixels != 0.0
                && explorer.wheel(at, libm::exp10((-0.43 * rate * pixels).clamp(-0.1, 0.1)));
        }
        "keydown" => {
            let key: &KeyboardEvent = event.unchecked_ref();
            return !(key.ctrl_key() || key.meta_key() || key.alt_key())
                && explorer.key(&key.key(), key.shift_key());
        }
        _ => {}
    }
    false
}

/// Where an event is in the scene, however the canvas is scaled.
fn position(explorer: &mut Explorer, canvas: &HtmlCanvasElement, event: &MouseEvent) -> Point {
    let bounds = canvas.get_bounding_client_rect();
    let scale = explorer.scene().size[0] / bounds.width().max(1.0);
    [
        (f64::from(event.client_x()) - bounds.left()) * scale,
        (f64::from(event.client_y()) - bounds.top()) * scale,
    ]
}
