//! Parts of a figure that edit the link when they are dragged, clicked or steered by keys.

use std::rc::Rc;

/// Parameters of the link with their new text.
pub type Edits = Vec<(String, String)>;

/// What the reader did, by pointer or keyboard. Positions are `[x, y]` in data coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// A drag so far, or one press of an arrow key.
    ///
    /// A drag keeps the handle that it began with while figures are replaced, so the edit is a
    /// function of the state at its start and of `to`. A point stays within the axes.
    Drag {
        /// Where the drag began; for a point, the point itself.
        from: [f64; 2],
        /// Where it is now.
        to: [f64; 2],
    },
    /// A click, a tap, or Enter at the keyboard's cursor.
    Click {
        /// Where.
        at: [f64; 2],
    },
    /// Delete on the selected point, or a double click on it.
    Delete,
}

/// What a handle listens to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    /// A knob, which gets [`Gesture::Drag`] and [`Gesture::Delete`]. With a NaN coordinate it sits
    /// on the edge of the panel and slides along the other axis.
    Point([f64; 2]),
    /// Drags anywhere on the panel, in place of the zoom box. Arrow keys drag from its centre.
    Drag,
    /// Clicks anywhere on the panel.
    Click,
}

/// A pure function from a gesture to edits of the link. No edits means that it does not apply.
#[derive(Clone)]
pub struct Handle {
    /// What it listens to.
    pub grip: Grip,
    /// A point's name ("atom 2"), or what the gesture does ("turn the globe", "add an atom").
    pub label: String,
    /// The edits for a gesture.
    pub edit: Rc<dyn Fn(Gesture) -> Edits>,
}

impl Handle {
    /// A draggable knob at (x, y).
    pub fn point(x: f64, y: f64, label: &str, edit: impl Fn(Gesture) -> Edits + 'static) -> Self {
        Self { grip: Grip::Point([x, y]), label: label.into(), edit: Rc::new(edit) }
    }

    /// Drags and arrow keys on the whole panel.
    pub fn drag(label: &str, edit: impl Fn(Gesture) -> Edits + 'static) -> Self {
        Self { grip: Grip::Drag, label: label.into(), edit: Rc::new(edit) }
    }

    /// Clicks on the whole panel.
    pub fn click(label: &str, edit: impl Fn(Gesture) -> Edits + 'static) -> Self {
        Self { grip: Grip::Click, label: label.into(), edit: Rc::new(edit) }
    }
}
