//! Mouse, pen and fingers.

use super::{Explorer, Target};
use crate::figure::scene::{Frame, Point, Rect, Span, distance};
use crate::figure::{Gesture, Grip, Handle};

/// A zoom box thinner than this leaves that axis alone.
const THINNEST_BOX: f64 = 10.0;

/// What is pressed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Device {
    /// Its drag draws a zoom box.
    Mouse,
    /// Its drag pans.
    MouseWithShift,
    /// Its drag pans a zoomed figure, and otherwise moves the read-out.
    Finger,
}

/// What a drag does.
#[derive(Clone)]
enum Action {
    /// With the knob's pixel at the start.
    Knob(Handle, Point),
    Surface(Handle),
    Box,
    Pan,
    /// With the second finger's id, start and position.
    Pinch(i32, Point, Point),
    Nothing,
}

/// A pointer that is down.
#[derive(Clone)]
pub(super) struct Press {
    id: i32,
    device: Device,
    target: Target,
    panel: usize,
    /// As it was at the start.
    frame: Frame,
    start: Point,
    now: Point,
    /// Whether it has gone too far to be a click.
    moved: bool,
    action: Action,
}

impl Press {
    /// The panel whose axes must keep still, with its spans.
    pub(super) fn held_axes(&self) -> Option<(usize, [Span; 2])> {
        let held = self.moved && matches!(self.action, Action::Knob(..) | Action::Surface(_));
        held.then_some((self.panel, self.frame.spans))
    }

    /// The zoom box, if one is being drawn.
    pub(super) fn zoom_box(&self) -> Option<Rect> {
        let frame = self.frame.rect;
        let mut rect = Rect::between(frame.nearest(self.start), frame.nearest(self.now));
        for axis in 0..2 {
            if rect.size()[axis] < THINNEST_BOX {
                (rect.min[axis], rect.max[axis]) = (frame.min[axis], frame.max[axis]);
            }
        }
        (matches!(self.action, Action::Box) && rect != frame).then_some(rect)
    }
}

impl Explorer {
    /// A pointer goes down.
    pub fn press(&mut self, id: i32, at: Point, device: Device) {
        self.by_keys = false;
        if let Some(press) =
            self.press.clone().filter(|press| press.id != id && device == Device::Finger)
        {
            if !matches!(press.action, Action::Pinch(..)) {
                self.cancel();
                let frame =
                    self.scene().stages.get(press.panel).map_or(press.frame, |stage| stage.frame);
                let action = Action::Pinch(id, at, at);
                self.press = Some(Press { frame, start: press.now, moved: true, action, ..press });
            }
            return;
        }
        self.press = None;
        self.cursor = Some(at);
        let Some(target) = self.target_at(at, if device == Device::Finger { 24.0 } else { 12.0 })
        else {
            return;
        };
        let (panel, action) = match (target, self.knob(target)) {
            (Target::Knob(panel, _), Some((handle, _, pixel))) => {
                (panel, Action::Knob(handle, pixel))
            }
            (Target::Panel(panel), _) => match (device, self.handle(panel, Grip::Drag)) {
                (Device::MouseWithShift, _) => (panel, Action::Pan),
                (_, Some(handle)) => (panel, Action::Surface(handle)),
                (Device::Mouse, None) => (panel, Action::Box),
                (Device::Finger, None) => {
                    (panel, if self.is_zoomed() { Action::Pan } else { Action::Nothing })
                }
            },
            _ => (0, Action::Nothing),
        };
        self.knob_presses = if target == self.selected { self.knob_presses + 1 } else { 1 };
        self.selected = target;
        let frame = self.scene().stages[panel].frame;
        self.press = Some(Press {
            id,
            device,
            target,
            panel,
            frame,
            start: at,
            now: at,
            moved: false,
            action,
        });
    }

    /// Whether a knob is held, so that a finger must not scroll the page.
    pub fn holds_knob(&self) -> bool {
        matches!(self.press, Some(Press { action: Action::Knob(..), .. }))
    }

    /// A pointer moves, down or not.
    pub fn slide(&mut self, id: i32, at: Point) {
        self.by_keys = false;
        let Some(press) = &mut self.press else { return self.cursor = Some(at) };
        match &mut press.action {
            Action::Pinch(second, _, now) if *second == id => *now = at,
            _ if press.id == id => press.now = at,
            _ => return,
        }
        press.moved |= distance(press.start, press.now)
            > if press.device == Device::Finger { 8.0 } else { 3.0 };
        let press = press.clone();
        if press.moved {
            self.cursor = matches!(press.action, Action::Nothing).then_some(at);
            self.drag(&press, false);
        }
    }

    /// A pointer goes up.
    pub fn release(&mut self) {
        let Some(press) = self.press.take() else { return };
        match (press.moved, press.target) {
            (true, _) => {
                if let Some(rect) = press.zoom_box() {
                    self.zoom(press.panel, &press.frame, [rect.min, rect.max]);
                }
                self.finish(&press);
            }
            (false, Target::Panel(panel)) => {
                self.click(panel, &press.frame, press.frame.rect.nearest(press.start))
            }
            (false, Target::Entry(entry)) => self.toggle(entry),
            (false, Target::Knob(..)) => {}
        }
    }

    /// The browser takes the pointer away, to scroll the page. What was dragged stays where it is.
    pub fn cancel(&mut self) {
        self.cursor = None;
        if let Some(press) = self.press.take().filter(|press| press.moved) {
            self.finish(&press);
        }
    }

    /// The mouse or the focus has left.
    pub fn leave(&mut self) {
        (self.cursor, self.by_keys) = (None, false);
    }

    /// Deletes a knob, or else resets the zoom, unless clicks have a meaning there.
    pub fn double_click(&mut self) {
        match self.selected {
            // Not the knob that the first click has just added.
            Target::Knob(..) if self.knob_presses > 1 => self.delete_selected(),
            Target::Panel(panel) if self.handle(panel, Grip::Click).is_none() => self.reset(),
            _ => {}
        }
    }

    /// Magnifies about a point until [`Self::settle`]. False if there is no panel there.
    pub fn wheel(&mut self, at: Point, factor: f64) -> bool {
        let Some((panel, frame)) = self.panel_at(at) else { return false };
        self.transform(panel, &frame, at, at, factor);
        true
    }

    /// The CSS cursor for what is under the pointer.
    pub fn pointer_style(&mut self) -> &'static str {
        if let Some(press) = self.press.as_ref().filter(|press| press.moved) {
            return if matches!(press.action, Action::Box) { "crosshair" } else { "grabbing" };
        }
        match self.hovered() {
            Some(Target::Panel(panel)) if self.handle(panel, Grip::Drag).is_some() => "grab",
            Some(Target::Panel(panel)) if self.handle(panel, Grip::Click).is_none() => "crosshair",
            Some(Target::Knob(..)) => "grab",
            Some(_) => "pointer",
            None => "auto",
        }
    }

    pub(super) fn hovered(&mut self) -> Option<Target> {
        self.target_at(self.cursor?, 12.0)
    }

    /// The nearest knob within `reach`, else the legend entry or panel at a point.
    fn target_at(&mut self, at: Point, mut reach: f64) -> Option<Target> {
        let mut nearest = None;
        for target in self.targets() {
            if let Some((.., pixel)) = self.knob(target).filter(|knob| distance(knob.2, at) < reach)
            {
                (nearest, reach) = (Some(target), distance(pixel, at));
            }
        }
        let entry = self.scene().legend.iter().position(|entry| entry.rect.grown(1.0).contains(at));
        nearest
            .or(entry.map(Target::Entry))
            .or(self.panel_at(at).map(|(panel, _)| Target::Panel(panel)))
    }

    fn drag(&mut self, press: &Press, last: bool) {
        let Press { panel, frame, start, now, .. } = *press;
        match &press.action {
            Action::Knob(handle, pixel) => {
                let to = [0, 1].map(|axis| pixel[axis] + now[axis] - start[axis]);
                self.move_knob(handle, &frame, to, last);
            }
            Action::Surface(handle) => {
                let [from, to] = [start, now].map(|pixel| frame.rounded_data(pixel));
                self.edit(handle, Gesture::Drag { from, to }, last);
            }
            Action::Pan => self.transform(panel, &frame, start, now, 1.0),
            &Action::Pinch(_, second_start, second_now) => {
                let [from, to] = [(start, second_start), (now, second_now)]
                    .map(|(a, b)| Rect::between(a, b).centre());
                let factor =
                    distance(now, second_now).max(10.0) / distance(start, second_start).max(10.0);
                if (from, factor) != (to, 1.0) {
                    self.transform(panel, &frame, from, to, factor);
                }
            }
            Action::Box | Action::Nothing => {}
        }
    }

    fn finish(&mut self, press: &Press) {
        self.drag(press, true);
        self.settle();
        self.scene = None;
    }
}
