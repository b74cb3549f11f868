//! A figure as an SVG file.

use base64::prelude::{BASE64_STANDARD, Engine};
use plotters::style::RGBAColor;
use plotters_svg::SVGBackend;

use super::{Metadata, length, metrics, pixels, scene};
use crate::figure::scene::{Image, Item, Rect, Text, UNITS, dash, paint};
use crate::figure::{Colour, Figure, Size, Theme, View, describe, plain, runs};

/// A self-contained SVG document, with a description and the link that gives the figure.
///
/// ```
/// use sphereglass::figure::{Figure, Mark, Metadata, Panel, Size, Theme, View, svg};
///
/// let parabola = Mark::curve(0.0, 1.0, 50, &|q| q * q).label("q^{2}");
/// let figure = Figure::new("A mixture").panel(Panel::new("q", "ξ(q)").mark(parabola));
/// let file = svg(&figure, &View::default(), &Theme::LIGHT, Size::default(), &Metadata::default());
/// assert!(file.starts_with("<svg") && file.contains("<polyline"));
/// ```
pub fn svg(figure: &Figure, view: &View, theme: &Theme, size: Size, metadata: &Metadata) -> String {
    let scene = scene(figure, view, *theme, size, &metrics::width);
    let [width, height] = scene.size.map(|side| length(side * scene.zoom));
    let [across, down] = scene.size.map(units);
    let mut file = File(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {across} {down}\" role=\"img\" \
         font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\" \
         stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
         <title>{}</title>\n<desc>{}</desc>\n\
         <metadata xmlns:dc=\"http://purl.org/dc/elements/1.1/\">\
         <dc:source>{}</dc:source><dc:creator>sphereglass {}</dc:creator></metadata>\n\
         <rect width=\"{across}\" height=\"{down}\" fill=\"{}\"/>\n",
        escape(&plain(&figure.title)),
        escape(&describe(figure)),
        escape(&metadata.link),
        escape(&metadata.version),
        hex(theme.resolve(Colour::Surface)),
    ));
    for item in scene.items() {
        match item {
            Item::Text(text) => file.text(text),
            Item::Image(image) => file.image(image),
            shapes => file.shapes(shapes),
        }
    }
    file.0 + "</svg>\n"
}

struct File(String);

impl File {
    fn shapes(&mut self, item: &Item) {
        // Plotters writes whole documents, whose root element becomes a group here.
        let mut document = String::new();
        paint(&mut SVGBackend::with_string(&mut document, (0, 0)), item);
        let elements =
            document.split_once('\n').and_then(|(_, rest)| rest.strip_suffix("</svg>\n"));
        self.0 += &match dash(item) {
            Some([dash, gap]) => format!("<g stroke-dasharray=\"{dash} {gap}\">\n"),
            None => "<g>\n".into(),
        };
        self.0.extend([elements.unwrap_or(""), "</g>\n"]);
    }

    fn text(&mut self, text: &Text) {
        let [x, y] = text.anchor().map(units);
        let anchor = ["start", "middle", "end"][(2.0 * text.align) as usize];
        let (baseline, size, colour) = (y + units(text.drop()), units(text.size), hex(text.colour));
        self.0 += &format!(
            "<text x=\"{x}\" y=\"{baseline}\" text-anchor=\"{anchor}\" font-size=\"{size}\" \
             fill=\"{colour}\" xml:space=\"preserve\""
        );
        if text.turned {
            self.0 += &format!(" transform=\"rotate(-90 {x} {y})\"");
        }
        if let Some(halo) = text.halo {
            let (colour, opacity, width) = (hex(halo), halo.3, units(3.0));
            self.0 += &format!(
                " paint-order=\"stroke\" stroke=\"{colour}\" stroke-opacity=\"{opacity}\" \
                 stroke-width=\"{width}\""
            );
        }
        self.0.push('>');
        let mut rise = 0.0;
        for run in runs(&text.label) {
            self.0 += &if (run.size, rise) == (1.0, 0.0) {
                escape(&run.text)
            } else {
                let [dy, size] = [rise - run.rise, run.size].map(|share| units(share * text.size));
                format!("<tspan dy=\"{dy}\" font-size=\"{size}\">{}</tspan>", escape(&run.text))
            };
            rise = run.rise;
        }
        self.0 += "</text>\n";
    }

    fn image(&mut self, image: &Image) {
        let place = |rect: &Rect, origin: [f64; 2]| {
            let [x, y] = [0, 1].map(|axis| units(rect.min[axis] - origin[axis]));
            let [width, height] = rect.size().map(units);
            format!("x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"")
        };
        // A nested viewport clips without an id, which could clash where several figures are inlined.
        self.0 += &format!(
            "<svg {}><image {} preserveAspectRatio=\"none\" xlink:href=\"data:image/png;base64,{}\"/></svg>\n",
            place(&image.clip, [0.0; 2]),
            place(&image.rect, image.clip.min),
            BASE64_STANDARD.encode(pixels::png(image)),
        );
    }
}

fn units(pixels: f64) -> f64 {
    (pixels * UNITS).round() + 0.0
}

fn hex(RGBAColor(red, green, blue, _): RGBAColor) -> String {
    format!("#{:06X}", u32::from_be_bytes([0, red, green, blue]))
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            ..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ => escaped.push(character),
        }
    }
    escaped
}
