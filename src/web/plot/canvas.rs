//! A scene on a canvas's 2D context.

use plotters::style::RGBAColor;
use plotters_canvas::CanvasBackend;
use wasm_bindgen::{Clamped, JsCast, JsValue, UnwrapThrowExt};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

use super::element;
use crate::figure::scene::{FONT, Image, Item, Scene, Text, UNITS, dash, paint};
use crate::figure::{Colour, Theme, runs};

const FONTS: &str = "system-ui, -apple-system, 'Segoe UI', Roboto, 'Helvetica Neue', sans-serif";
/// Safari draws nothing on a canvas with more pixels.
const MOST_PIXELS: f64 = 16e6;

/// A canvas with its context.
#[derive(Clone)]
pub struct Canvas {
    pub element: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
}

impl Canvas {
    /// A canvas with no area, outside the document.
    pub fn new() -> Self {
        let element: HtmlCanvasElement = element("canvas", "plot-canvas").unchecked_into();
        element.set_height(0);
        let context = element.get_context("2d").ok().flatten().unwrap_throw().unchecked_into();
        Self { element, context }
    }

    /// Measures text in the font of figures, in units of the font size.
    pub fn measurer() -> Box<dyn Fn(&str) -> f64> {
        let canvas = Self::new();
        canvas.set_font(FONT);
        Box::new(move |text| canvas.width_of(text) / FONT)
    }

    /// Draws a scene with about `density` pixels to a CSS pixel, and returns the pixels to one of
    /// the scene's.
    pub fn draw(&self, scene: &Scene, theme: Theme, density: f64) -> Result<f64, JsValue> {
        let [width, height] = scene.size;
        let scale = (density * scene.zoom).min((MOST_PIXELS / (width * height)).sqrt());
        self.resize(scene.size.map(|side| (side * scale).round().max(1.0) as u32));
        self.set_scale(scale)?;
        self.context.set_fill_style_str(&css(theme.resolve(Colour::Surface)));
        self.context.fill_rect(0.0, 0.0, width + 1.0, height + 1.0);
        self.add(&scene.items(), scale).map(|()| scale)
    }

    /// Takes the size and the pixels of another canvas.
    pub fn copy(&self, source: &Self) -> Result<(), JsValue> {
        self.resize([source.element.width(), source.element.height()]);
        self.set_scale(1.0)?;
        self.context.draw_image_with_html_canvas_element(&source.element, 0.0, 0.0)
    }

    /// Draws items over what is there.
    pub fn add(&self, items: &[&Item], scale: f64) -> Result<(), JsValue> {
        let context = &self.context;
        context.set_line_cap("round");
        context.set_line_join("round");
        let mut backend = CanvasBackend::with_canvas_object(self.element.clone()).unwrap_throw();
        let mut font_size = 0.0;
        for &item in items {
            context.set_line_dash(&js_sys::Array::from_iter(
                dash(item).into_iter().flatten().map(JsValue::from),
            ))?;
            self.set_scale(if matches!(item, Item::Text(_) | Item::Image(_)) {
                scale
            } else {
                scale / UNITS
            })?;
            match item {
                Item::Text(text) => self.text(text, &mut font_size)?,
                Item::Image(image) => self.image(image)?,
                shapes => paint(&mut backend, shapes),
            }
        }
        Ok(())
    }

    fn set_scale(&self, scale: f64) -> Result<(), JsValue> {
        self.context.set_transform(scale, 0.0, 0.0, scale, 0.0, 0.0)
    }

    /// Setting a size allocates anew, even the same size.
    fn resize(&self, [width, height]: [u32; 2]) {
        if [self.element.width(), self.element.height()] != [width, height] {
            self.element.set_width(width);
            self.element.set_height(height);
        }
    }

    fn set_font(&self, size: f64) {
        self.context.set_font(&format!("{size:.2}px {FONTS}"));
    }

    fn width_of(&self, text: &str) -> f64 {
        self.context.measure_text(text).map_or(0.0, |metrics| metrics.width())
    }

    /// `font_size` is the one that the context has, since setting a font is slow.
    fn text(&self, text: &Text, font_size: &mut f64) -> Result<(), JsValue> {
        let context = &self.context;
        let [x, y] = text.rect.centre();
        context.translate(x, y)?;
        if text.turned {
            context.rotate(-std::f64::consts::FRAC_PI_2)?;
        }
        context.set_fill_style_str(&css(text.colour));
        let runs = runs(&text.label);
        // All of the halo comes first, so that it covers none of the letters.
        for halo in text.halo.map(Some).into_iter().chain([None]) {
            let mut x = -text.rect.size()[usize::from(text.turned)] / 2.0;
            for run in &runs {
                if std::mem::replace(font_size, run.size * text.size) != *font_size {
                    self.set_font(*font_size);
                }
                let y = text.drop() - run.rise * text.size;
                if let Some(halo) = halo {
                    context.set_stroke_style_str(&css(halo));
                    context.set_line_width(3.0);
                    context.stroke_text(&run.text, x, y)?;
                } else {
                    context.fill_text(&run.text, x, y)?;
                }
                if runs.len() > 1 {
                    x += self.width_of(&run.text);
                }
            }
        }
        Ok(())
    }

    fn image(&self, image: &Image) -> Result<(), JsValue> {
        thread_local!(static SCRATCH: Canvas = Canvas::new());
        let scratch = SCRATCH.with(Self::clone);
        scratch.resize([image.columns as u32, image.rows() as u32]);
        let data = ImageData::new_with_u8_clamped_array(
            Clamped(image.pixels.as_flattened()),
            image.columns as u32,
        )?;
        scratch.context.put_image_data(&data, 0.0, 0.0)?;

        let context = &self.context;
        context.save();
        context.begin_path();
        let ([x, y], [width, height]) = (image.clip.min, image.clip.size());
        context.rect(x, y, width, height);
        context.clip();
        context.set_image_smoothing_enabled(image.smooth);
        let ([x, y], [width, height]) = (image.rect.min, image.rect.size());
        let drawn = context.draw_image_with_html_canvas_element_and_dw_and_dh(
            &scratch.element,
            x,
            y,
            width,
            height,
        );
        context.restore();
        drawn
    }
}

fn css(RGBAColor(red, green, blue, alpha): RGBAColor) -> String {
    format!("rgba({red},{green},{blue},{alpha})")
}
