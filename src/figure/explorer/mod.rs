//! What pointers and keys do to a figure: read-out, zoom, hiding curves, and handles.
//!
//! This is a state machine that knows no browser. Positions are in the pixels of its [`Scene`].

mod keys;
mod overlay;
mod pointer;

use std::rc::Rc;

pub use pointer::Device;

use super::scene::{Frame, Point, Scene, Setting, Span};
use super::{Edits, Figure, Gesture, Grip, Handle, Mark, Size, Theme, View};
use pointer::Press;

/// What a figure asks of the page.
#[derive(Clone, Debug, PartialEq)]
pub enum PlotEvent {
    /// A handle edits the link.
    Edit {
        /// Parameters with their new text.
        edits: Edits,
        /// False while a drag goes on.
        last: bool,
    },
    /// The reader zoomed, reset or hid a curve.
    View(View),
}

/// What a pointer is on, or the keys act on.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Panel(usize),
    /// A panel, and an index into its handles.
    Knob(usize, usize),
    /// An index into the scene's legend.
    Entry(usize),
}

/// A figure with a reader's hands on it.
pub struct Explorer {
    /// What the page has yet to hear.
    pub events: Vec<PlotEvent>,
    /// Marks that move over the first panel, and need no new layout.
    pub moving: Vec<Mark>,
    figure: Rc<Figure>,
    view: View,
    theme: Theme,
    size: Size,
    measure: Box<dyn Fn(&str) -> f64>,
    /// `None` when it has to be laid out again.
    scene: Option<Rc<Scene>>,
    /// The zoom of each panel. The first panel's moves into the view when the gesture ends.
    windows: Vec<Option<[Span; 2]>>,
    press: Option<Press>,
    /// How many presses in a row were on the selected knob.
    knob_presses: usize,
    /// Where the read-out is.
    cursor: Option<Point>,
    selected: Target,
    /// Whether keys were used last, rather than a pointer.
    by_keys: bool,
}

impl Explorer {
    /// With an empty figure. `measure` gives the width of a text in units of its font size.
    pub fn new(measure: Box<dyn Fn(&str) -> f64>) -> Self {
        Self {
            events: Vec::new(),
            moving: Vec::new(),
            figure: Rc::default(),
            view: View::default(),
            theme: Theme::LIGHT,
            size: Size::default(),
            measure,
            scene: None,
            windows: Vec::new(),
            press: None,
            knob_presses: 0,
            cursor: None,
            selected: Target::Panel(0),
            by_keys: false,
        }
    }

    /// Replaces the figure. A drag goes on, and a panel keeps its zoom if it keeps its axes.
    pub fn show(&mut self, figure: Rc<Figure>, view: &View, theme: Theme) {
        if *view == self.view
            && theme == self.theme
            && (Rc::ptr_eq(&figure, &self.figure) || figure.looks_like(&self.figure))
        {
            self.figure = figure;
            return;
        }
        self.windows.resize(figure.panels.len(), None);
        for ((window, new), old) in
            self.windows.iter_mut().zip(&figure.panels).zip(&self.figure.panels)
        {
            if [(&new.x, &old.x), (&new.y, &old.y)]
                .iter()
                .any(|(a, b)| a.label != b.label || a.scale != b.scale)
            {
                *window = None;
            }
        }
        (self.figure, self.view, self.theme, self.scene) = (figure, view.clone(), theme, None);
    }

    /// Sets the room.
    pub fn resize(&mut self, size: Size) {
        if size != self.size {
            (self.size, self.scene) = (size, None);
        }
    }

    /// The theme.
    pub fn theme(&self) -> Theme {
        self.theme
    }

    /// The figure as it is to be shown now.
    pub fn scene(&mut self) -> Rc<Scene> {
        let scene = self.scene.take().unwrap_or_else(|| Rc::new(self.lay_out(true)));
        self.scene.insert(scene).clone()
    }

    /// The same for a file: hidden marks are not in its legend.
    pub fn scene_for_export(&self) -> Scene {
        self.lay_out(false)
    }

    fn lay_out(&self, lists_hidden: bool) -> Scene {
        let mut windows = self.windows.clone();
        // Axes that followed the data during a drag would pull the handle from under the pointer.
        if let Some((panel, spans)) = self.press.as_ref().and_then(Press::held_axes)
            && let Some(window) = windows.get_mut(panel)
        {
            *window = Some(spans);
        }
        let (view, theme, size, measure) = (&self.view, self.theme, self.size, &*self.measure);
        Scene::new(
            &self.figure,
            &Setting { view, theme, size, measure, windows: &windows, lists_hidden },
        )
    }

    /// Whether any panel shows other ranges than its own.
    pub fn is_zoomed(&self) -> bool {
        self.view.xrange.or(self.view.yrange).is_some() || self.windows.iter().any(Option::is_some)
    }

    /// Whether any panel has a handle with such a grip.
    pub fn has_grip(&self, wanted: fn(&Grip) -> bool) -> bool {
        self.figure
            .panels
            .iter()
            .any(|panel| panel.handles.iter().any(|handle| wanted(&handle.grip)))
    }

    /// Undoes all zooming.
    pub fn reset(&mut self) {
        self.windows.fill(None);
        self.change_view(View { xrange: None, yrange: None, ..self.view.clone() });
    }

    /// Ends a zoom by the wheel: the first panel's ranges go into the view.
    pub fn settle(&mut self) {
        if let Some(spans) = self.windows.first_mut().and_then(Option::take) {
            let [xrange, yrange] = spans.map(|span| Some(span.rounded_range()));
            self.change_view(View { xrange, yrange, ..self.view.clone() });
        }
    }

    fn change_view(&mut self, view: View) {
        if view != self.view {
            self.events.push(PlotEvent::View(view.clone()));
        }
        (self.view, self.scene) = (view, None);
    }

    fn toggle(&mut self, entry: usize) {
        if let Some(entry) = self.scene().legend.get(entry) {
            let mut view = self.view.clone();
            view.toggle(&entry.label);
            self.change_view(view);
        }
    }

    /// Shows in a panel what `frame` had between two corners.
    fn zoom(&mut self, panel: usize, frame: &Frame, corners: [Point; 2]) {
        if let Some(window) = self.windows.get_mut(panel) {
            *window = Some(frame.window(corners));
            self.scene = None;
        }
    }

    /// Magnifies what `frame` shows, and moves what was at `from` to `to`.
    fn transform(&mut self, panel: usize, frame: &Frame, from: Point, to: Point, factor: f64) {
        let source =
            |corner: Point| [0, 1].map(|axis| from[axis] + (corner[axis] - to[axis]) / factor);
        self.zoom(panel, frame, [frame.rect.min, frame.rect.max].map(source));
    }

    /// The first handle of a panel that has this grip.
    fn handle(&self, panel: usize, grip: Grip) -> Option<Handle> {
        self.figure.panels.get(panel)?.handles.iter().find(|handle| handle.grip == grip).cloned()
    }

    fn edit(&mut self, handle: &Handle, gesture: Gesture, last: bool) {
        let edits = (handle.edit)(gesture);
        if !edits.is_empty() {
            self.events.push(PlotEvent::Edit { edits, last });
        }
    }

    fn click(&mut self, panel: usize, frame: &Frame, at: Point) {
        if let Some(handle) = self.handle(panel, Grip::Click) {
            self.edit(&handle, Gesture::Click { at: frame.rounded_data(at) }, true);
        }
    }

    /// Drags a knob to a pixel, within the frame and along the axes that it has.
    fn move_knob(&mut self, handle: &Handle, frame: &Frame, pixel: Point, last: bool) {
        if let Grip::Point(from) = handle.grip {
            let data = frame.rounded_data(frame.rect.nearest(pixel));
            // A coordinate that did not move keeps all its digits.
            let moved = |axis: usize| (frame.place(axis, from[axis]) - pixel[axis]).abs() > 1e-6;
            let to = [0, 1].map(|axis| if moved(axis) { data[axis] } else { from[axis] });
            self.edit(handle, Gesture::Drag { from, to }, last);
        }
    }

    fn delete_selected(&mut self) {
        if let Some((handle, ..)) = self.knob(self.selected) {
            self.edit(&handle, Gesture::Delete, true);
        }
    }

    /// The handle, frame and pixel of a target that is a knob in view.
    fn knob(&mut self, target: Target) -> Option<(Handle, Frame, Point)> {
        let Target::Knob(panel, index) = target else { return None };
        let frame = self.scene().stages.get(panel)?.frame;
        let handle = self.figure.panels[panel].handles.get(index)?;
        let Grip::Point(data) = handle.grip else { return None };
        let place = |axis: usize| match data[axis].is_nan() {
            true => frame.along(axis, 0.0),
            false => frame.place(axis, data[axis]),
        };
        let pixel = [place(0), place(1)];
        frame.rect.grown(1.0).contains(pixel).then(|| (handle.clone(), frame, pixel))
    }

    /// Everything that can be selected, in the order in which the keys go through it.
    fn targets(&mut self) -> Vec<Target> {
        let mut targets = Vec::new();
        for (index, panel) in self.figure.clone().panels.iter().enumerate() {
            targets.push(Target::Panel(index));
            let knobs = (0..panel.handles.len()).map(|handle| Target::Knob(index, handle));
            targets.extend(knobs.filter(|&knob| self.knob(knob).is_some()));
        }
        targets.extend((0..self.scene().legend.len()).map(Target::Entry));
        targets
    }

    fn panel_at(&mut self, at: Point) -> Option<(usize, Frame)> {
        let scene = self.scene();
        let panel =
            scene.stages.iter().position(|stage| stage.frame.rect.grown(4.0).contains(at))?;
        Some((panel, scene.stages[panel].frame))
    }
}
