//! The keyboard.

use super::{Explorer, Target};
use crate::figure::scene::{Frame, Point};
use crate::figure::{Gesture, Grip};

/// What + and − do to the magnification.
const ZOOM_STEP: f64 = 1.5;

impl Explorer {
    /// Acts on a key, named as in a `KeyboardEvent`. False if the key is left to the page.
    pub fn key(&mut self, key: &str, shift: bool) -> bool {
        let targets = self.targets();
        let Some(&first) = targets.first() else { return false };
        let place = targets.iter().position(|&target| target == self.selected);
        self.selected = place.map_or(first, |place| targets[place]);
        let direction = match key {
            "ArrowLeft" => [-1.0, 0.0],
            "ArrowRight" => [1.0, 0.0],
            "ArrowUp" => [0.0, -1.0],
            "ArrowDown" => [0.0, 1.0],
            _ => [0.0; 2],
        };
        let (panel, frame, cursor) = self.keyboard_cursor();
        match (key, self.selected) {
            (" ", _) => {
                let step = if shift { targets.len() - 1 } else { 1 };
                self.selected = targets[(place.unwrap_or(0) + step) % targets.len()];
            }
            ("+" | "=", _) => self.transform(panel, &frame, cursor, cursor, ZOOM_STEP),
            ("-" | "_", _) => self.transform(panel, &frame, cursor, cursor, 1.0 / ZOOM_STEP),
            ("0", _) => self.reset(),
            ("Enter", Target::Entry(entry)) => self.toggle(entry),
            ("Enter", Target::Panel(_)) => self.click(panel, &frame, cursor),
            ("Delete" | "Backspace", Target::Knob(..)) => self.delete_selected(),
            (_, Target::Panel(_) | Target::Knob(..)) if direction != [0.0; 2] => {
                self.arrow(direction, shift)
            }
            _ => return false,
        }
        self.settle();
        self.cursor = Some(self.keyboard_cursor().2);
        self.by_keys = true;
        true
    }

    /// The keys that work on this figure, in a sentence.
    pub fn key_hint(&self) -> String {
        let handles = || self.figure.panels.iter().flat_map(|panel| &panel.handles);
        let mut hint = String::new();
        for (key, grip, otherwise) in
            [("Arrows: ", Grip::Drag, "read values"), ("Enter: ", Grip::Click, "hide a curve")]
        {
            let handle = handles().find(|handle| handle.grip == grip);
            hint.extend([key, handle.map_or(otherwise, |handle| &handle.label), ". "]);
        }
        hint += match self.has_grip(|grip| matches!(grip, Grip::Point(_))) {
            true => "Space: select a point, then arrows move it and Delete removes it. ",
            false => "Space: next panel or curve. ",
        };
        hint + "+ and −: zoom. Shift and arrows: pan. 0: reset."
    }

    /// The selected panel, and the place in it where keys act.
    fn keyboard_cursor(&mut self) -> (usize, Frame, Point) {
        let panel = match self.selected {
            Target::Panel(panel) | Target::Knob(panel, _) => panel,
            Target::Entry(_) => 0,
        };
        let frame = self.scene().stages[panel].frame;
        let cursor = self.cursor.filter(|&cursor| frame.rect.grown(8.0).contains(cursor));
        let knob = self.knob(self.selected).map(|knob| knob.2);
        (panel, frame, frame.rect.nearest(knob.or(cursor).unwrap_or(frame.rect.centre())))
    }

    fn arrow(&mut self, direction: [f64; 2], shift: bool) {
        let (panel, frame, cursor) = self.keyboard_cursor();
        let step = |from: Point, share: f64| {
            [0, 1].map(|axis| from[axis] + direction[axis] * share * frame.rect.size()[axis])
        };
        if let Some((handle, _, pixel)) = self.knob(self.selected) {
            self.move_knob(&handle, &frame, step(pixel, if shift { 0.1 } else { 0.01 }), true);
        } else if shift {
            self.transform(panel, &frame, step(cursor, 0.1), cursor, 1.0);
        } else if let Some(handle) = self.handle(panel, Grip::Drag) {
            let centre = frame.rect.centre();
            let [from, to] = [centre, step(centre, 0.06)].map(|pixel| frame.rounded_data(pixel));
            self.edit(&handle, Gesture::Drag { from, to }, true);
        } else {
            self.cursor = Some(frame.rect.nearest(step(cursor, 0.025)));
        }
    }
}
