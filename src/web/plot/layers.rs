//! A scene and its overlay on one canvas, each drawn again only when it has changed.

use std::rc::Rc;

use wasm_bindgen::JsValue;

use super::canvas::Canvas;
use crate::figure::explorer::Explorer;
use crate::figure::scene::{Item, Scene};

pub struct Layers {
    /// The scene that is drawn, and at what density.
    scene: Option<(Rc<Scene>, f64)>,
    scale: f64,
    overlay: Vec<Item>,
    /// The scene's own pixels, while there is an overlay on them.
    backdrop: Canvas,
}

impl Layers {
    pub fn new() -> Self {
        Self { scene: None, scale: 1.0, overlay: Vec::new(), backdrop: Canvas::new() }
    }

    /// Brings `canvas`, which is the same at every call, up to date.
    pub fn draw(
        &mut self,
        canvas: &Canvas,
        explorer: &mut Explorer,
        density: f64,
    ) -> Result<(), JsValue> {
        let (scene, overlay) = (explorer.scene(), explorer.overlay());
        let is_drawn =
            |drawn: &(Rc<Scene>, f64)| Rc::ptr_eq(&drawn.0, &scene) && drawn.1 == density;
        if !self.scene.as_ref().is_some_and(is_drawn) {
            self.scale = canvas.draw(&scene, explorer.theme(), density)?;
            self.scene = Some((scene, density));
            self.overlay.clear();
        }
        if overlay != self.overlay {
            match self.overlay.is_empty() {
                true => self.backdrop.copy(canvas)?,
                false => canvas.copy(&self.backdrop)?,
            }
            canvas.add(&Vec::from_iter(&overlay), self.scale)?;
            self.overlay = overlay;
        }
        Ok(())
    }
}
