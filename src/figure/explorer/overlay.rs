//! What is drawn over a figure on screen only: moving marks, knobs, the zoom box, the selection
//! and the read-out.

use super::{Explorer, Press, Target};
use crate::figure::scene::{Item, Pen, Readout, Rect};
use crate::figure::{Colour, Grip, Symbol, plain};

impl Explorer {
    /// The items to draw over the scene.
    pub fn overlay(&mut self) -> Vec<Item> {
        let (scene, readout, active) = (self.scene(), self.readout(), self.active());
        let targets = self.targets().into_iter();
        let knobs: Vec<_> =
            targets.filter_map(|target| Some((target, self.knob(target)?.2))).collect();
        let mut pen = Pen::new(self.theme, &*self.measure);
        scene.draw_over(&mut pen, &self.moving, &self.figure, &self.view);
        let (ink, faint_ink) = (pen.tint(Colour::Ink, 1.0), pen.tint(Colour::Ink, 0.12));
        for (target, at) in knobs {
            pen.symbol(
                at,
                if active == Some(target) { 14.0 } else { 10.0 },
                Symbol::Circle,
                false,
                faint_ink,
            );
            pen.symbol(at, 6.0, Symbol::Circle, false, pen.tint(Colour::Surface, 0.85));
            pen.symbol(at, 6.0, Symbol::Circle, true, ink);
            pen.symbol(at, 2.0, Symbol::Circle, false, ink);
        }
        if let Some(rect) = self.press.as_ref().and_then(Press::zoom_box) {
            pen.fill(rect.outline(), faint_ink);
            pen.lines(vec![rect.outline()], ink, 1.0);
        }
        match (active, self.cursor) {
            (Some(Target::Entry(entry)), _) if self.by_keys => {
                let outline = scene.legend.get(entry).map(|entry| entry.rect.grown(2.0).outline());
                pen.lines(Vec::from_iter(outline), ink, 1.5);
            }
            (Some(Target::Panel(_)), Some([x, y])) if self.by_keys => {
                let cross =
                    vec![vec![[x - 9.0, y], [x + 9.0, y]], vec![[x, y - 9.0], [x, y + 9.0]]];
                pen.lines(cross.clone(), pen.tint(Colour::Surface, 0.8), 4.0);
                pen.lines(cross, ink, 1.5);
            }
            _ => {}
        }
        if let Some(readout) = readout {
            readout.draw(&mut pen, &Rect { min: [0.0; 2], max: scene.size });
        }
        pen.items
    }

    /// What the keys are on, for a screen reader; empty while a pointer is in use.
    pub fn announcement(&mut self) -> String {
        match self.selected {
            _ if !self.by_keys => String::new(),
            Target::Entry(entry) => self.scene().legend.get(entry).map_or(String::new(), |entry| {
                plain(&entry.label)
                    + if self.view.hides(&entry.label) { ", hidden" } else { ", shown" }
            }),
            _ => self.readout().map_or(String::new(), |readout| plain(&readout.lines.join(", "))),
        }
    }

    /// What is selected by keys, held or under the pointer.
    fn active(&mut self) -> Option<Target> {
        if self.by_keys || self.holds_knob() { Some(self.selected) } else { self.hovered() }
    }

    fn readout(&mut self) -> Option<Readout> {
        match self.active()? {
            target @ Target::Knob(panel, _) => {
                let (handle, frame, at) = self.knob(target)?;
                let Grip::Point(data) = handle.grip else { return None };
                Some(Readout::of_point(&self.figure.panels[panel], &frame, &handle.label, data, at))
            }
            Target::Panel(panel) => {
                let frame = self.scene().stages.get(panel)?.frame;
                let at = frame.rect.nearest(self.cursor?);
                Some(Readout::new(&self.figure.panels[panel], &frame, &self.view, at))
            }
            Target::Entry(_) => None,
        }
    }
}
