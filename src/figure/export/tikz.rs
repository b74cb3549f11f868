//! A figure as pgfplots source.
//!
//! Each panel is an `axis` whose plots are in data coordinates, so that it can be edited. Legends
//! and names keep the places that the layout found for them, as plain TikZ.

use plotters::style::RGBAColor;

use super::{Metadata, latex, length, metrics, pixels, scene};
use crate::figure::scene::{
    FONT, Frame, Image, Item, OUTLINE, Pen, Point, Rect, Span, Stage, Symbols, Text, mix,
};
use crate::figure::{Figure, Panel, Scale, Size, Symbol, Theme, View, literal, plain};

/// The layout is this many pixels wide and a pixel is `POINTS` big points: 12 cm, with 7 bp type.
const WIDTH: f64 = 610.0;
const POINTS: f64 = 0.56;

/// Computer Modern at this size is wider than Helvetica.
fn measure(text: &str) -> f64 {
    1.17 * metrics::width(text)
}

/// A label broken into lines of at most `width` pixels.
fn lines(label: &str, width: f64) -> String {
    let lines = Pen::new(Theme::LIGHT, &measure).wrap(label, FONT, width, 3);
    let lines: Vec<String> = lines.iter().map(|line| latex(line)).collect();
    format!("{{{}}}", lines.join("\\\\{}"))
}

/// A `tikzpicture` to `\input` into a document that loads pgfplots. It needs no other file.
pub fn tikz(figure: &Figure, view: &View, metadata: &Metadata) -> String {
    let scene =
        scene(figure, view, Theme::LIGHT, Size { width: WIDTH, ..Size::default() }, &measure);
    let comment = |text: &str| plain(&literal(text));
    let mut source = format!(
        "% {}\n% sphereglass {}: {}\n% Needs \\usepackage{{pgfplots}}.\n\
         \\begin{{tikzpicture}}[line cap=round, line join=round]\n\\pgfplotsset{{compat=1.16}}\n",
        plain(&figure.title),
        comment(&metadata.version),
        comment(&metadata.link),
    );
    for (stage, panel) in scene.stages.iter().zip(&figure.panels) {
        let mut images = Vec::new();
        for item in &stage.marks {
            if let Item::Image(image) = item {
                source += &inline_image(image, &images);
                images.push(image);
            }
        }
        source += &axis(stage, panel, images.is_empty());
        let plots =
            stage.marks.iter().filter(|item| !matches!(item, Item::Image(_) | Item::Text(_)));
        source.extend(plots.map(|item| draw(item, Some(&stage.frame))));
        source += "\\end{axis}\n";
        let texts = stage.marks.iter().filter(|item| matches!(item, Item::Text(_)));
        source.extend(texts.chain(&stage.names).map(|item| draw(item, None)));
    }
    source.extend(scene.notes.iter().map(|item| draw(item, None)));
    source + "\\end{tikzpicture}\n"
}

/// Whether pgfplots, with its few digits and small exponents, can work in an axis's own values.
/// If not, the plots are in fractions of the axis, under the true tick labels.
fn is_tame(span: &Span) -> bool {
    let [low, high] = span.range();
    let size = low.abs().max(high.abs());
    let logarithmic = span.scale == Scale::Log;
    (high - low) > size * if logarithmic { 0.5 } else { 2e-3 }
        && (logarithmic || (1e-9..1e9).contains(&size))
}

/// The number that stands for the place at a `fraction` of an axis.
fn number(span: &Span, fraction: f64) -> String {
    if !is_tame(span) {
        return format!("{fraction:.5}");
    }
    let value = span.value(fraction);
    // A hundredth of the span has two more digits than a link needs, which keeps curves smooth.
    match span.part(0.0, 0.01).round(value) + 0.0 {
        rounded if rounded == 0.0 || (1e-5..1e9).contains(&rounded.abs()) => rounded.to_string(),
        rounded => format!("{rounded:e}"),
    }
}

fn axis(stage: &Stage, panel: &Panel, grid: bool) -> String {
    let rect = stage.frame.rect;
    let [width, height] = rect.size().map(points);
    let mut source = format!(
        "\\begin{{axis}}[at={{{}}}, scale only axis, width={width}bp, height={height}bp, clip=false,\n",
        place([rect.min[0], rect.max[1]]),
    );
    let style = format!("{}, align=center, inner sep=2bp", font(FONT));
    for (index, (name, axis)) in [("x", &panel.x), ("y", &panel.y)].into_iter().enumerate() {
        let (span, ticks) = (&stage.frame.spans[index], &stage.ticks[index]);
        let mode = if span.scale == Scale::Log && is_tame(span) { "log" } else { "normal" };
        let (low, high) = (number(span, 0.0), number(span, 1.0));
        source += &format!("  {name}mode={mode}, {name}min={low}, {name}max={high},\n");
        if !panel.bare {
            let places: Vec<_> =
                ticks.iter().map(|tick| number(span, span.fraction(tick.0))).collect();
            let slot = |name: &str| match index == 0 && name.contains(' ') {
                true => (rect.size()[0] / ticks.len() as f64).max(60.0),
                false => WIDTH,
            };
            let labels: Vec<_> = ticks.iter().map(|tick| lines(&tick.1, slot(&tick.1))).collect();
            source += &format!(
                "  {name}label={}, {name}tick={{{}}}, {name}ticklabels={{{}}},\n",
                lines(&axis.label, rect.size()[index] + 8.0),
                if places.is_empty() { "\\empty".into() } else { places.join(",") },
                labels.join(","),
            );
        }
    }
    if panel.bare {
        return source + "  hide axis]\n";
    }
    source
        + &format!(
            "  axis lines*=left, tick align=outside, major tick length=2.5bp, scaled ticks=false,\n  \
             grid={}, grid style={{black!10}}, label style={{{style}}},\n  \
             tick label style={{{style}}}]\n",
            if grid { "major" } else { "none" },
        )
}

/// An item as plots in the axis of `frame`, or with no frame, as paths on the page.
fn draw(item: &Item, frame: Option<&Frame>) -> String {
    let path = |style: &str, path: &[Point]| {
        let mut source = match frame {
            Some(_) => format!("\\addplot[{style}] coordinates {{"),
            None => format!("\\path[{style}] plot coordinates {{"),
        };
        for (index, &point) in path.iter().enumerate() {
            source += if index % 5 == 4 { "\n  " } else { " " };
            source += &frame.map_or(place(point), |frame| {
                let [x, y] = frame.fractions(point);
                format!("({},{})", number(&frame.spans[0], x), number(&frame.spans[1], y))
            });
        }
        source + "};\n"
    };
    match item {
        Item::Strokes(strokes) => {
            let mut style =
                format!("draw, {}, line width={}bp", paint(strokes.colour), points(strokes.width));
            if let Some([dash, gap]) = strokes.dash.map(|dash| dash.map(points)) {
                style += &format!(", dash pattern=on {dash}bp off {gap}bp");
            }
            strokes.paths.iter().map(|points| path(&style, points)).collect()
        }
        Item::Fill(polygon, colour) => {
            path(&format!("{}, fill, draw=none", paint(*colour)), polygon)
        }
        Item::Symbols(symbols) => {
            let same_size = symbols.places.chunk_by(|a, b| a.1 == b.1);
            let plot = |places: &[(Point, f64)]| {
                let centres: Vec<Point> = places.iter().map(|place| place.0).collect();
                path(&mark_style(symbols, places[0].1), &centres)
            };
            same_size.map(plot).collect()
        }
        Item::Text(text) => node(text),
        Item::Image(image) => inline_image(image, &[]),
    }
}

fn mark_style(symbols: &Symbols, radius: f64) -> String {
    let (name, size, turn) = match symbols.symbol {
        Symbol::Circle => (if symbols.open { "o" } else { "" }, 1.0, 0),
        Symbol::Square => ("square", 0.88, 0),
        Symbol::Diamond => ("square", 0.92, 45),
        Symbol::Up => ("triangle", 1.45, 0),
        Symbol::Down => ("triangle", 1.45, 180),
        Symbol::Cross => ("x", 1.3, 0),
        Symbol::Star => ("star", 1.5, 0),
    };
    let filled = !symbols.open && !matches!(symbols.symbol, Symbol::Cross | Symbol::Star);
    format!(
        "only marks, {}, mark={name}{}, mark size={}bp, mark options={{rotate={turn}, line width={}bp}}",
        paint(symbols.colour),
        if filled { "*" } else { "" },
        points(radius * size),
        if filled { 0.0 } else { points(OUTLINE) },
    )
}

fn node(text: &Text) -> String {
    let [x, y] = text.anchor();
    format!(
        "\\node[anchor=base{}, inner sep=0, {}, {}] at {} {{{}}};\n",
        [" west", "", " east"][(2.0 * text.align) as usize],
        paint(text.colour),
        font(text.size),
        place([x, y + text.drop()]),
        latex(&text.label),
    )
}

/// An image inside the PDF's page description, which needs no file but has no transparency: each
/// pixel is mixed with those of the images `beneath` it, and with white paper.
fn inline_image(image: &Image, beneath: &[&Image]) -> String {
    let ([width, height], rows) = (image.rect.size(), image.rows());
    let mut flat = Image { pixels: Vec::new(), ..*image };
    for (index, pixel) in image.pixels.iter().enumerate() {
        let at = [
            image.rect.min[0]
                + width * ((index % image.columns) as f64 + 0.5) / image.columns as f64,
            image.rect.min[1] + height * ((index / image.columns) as f64 + 0.5) / rows as f64,
        ];
        let layers = beneath.iter().filter_map(|other| sample(other, at)).chain([pixel]);
        flat.pixels.push(
            layers.fold([255; 4], |under, over| mix(*over, under, f64::from(over[3]) / 255.0)),
        );
    }
    let (data, [columns, rows]) = pixels::compress(&flat, 3);
    let mut hex = String::new();
    for (index, byte) in data.iter().enumerate() {
        hex += &format!("{}{byte:02X}", if index % 48 == 0 { "\n" } else { "" });
    }
    let Rect { min, max } = image.clip;
    format!(
        "\\begin{{scope}}\\clip {} rectangle {};\n\\node[inner sep=0] at {} \
         {{\\csname pgfsys@invoke\\endcsname{{q {} 0 0 {} 0 0 cm\n\
         BI /W {columns} /H {rows} /CS /RGB /BPC 8 /I {} /F [/AHx /Fl] \
         /DP [null << /Predictor 15 /Colors 3 /Columns {columns} >>] ID{hex}> EI Q}}}};\n\\end{{scope}}\n",
        place(min),
        place(max),
        place([image.rect.min[0], image.rect.max[1]]),
        points(width),
        points(height),
        image.smooth,
    )
}

fn sample(image: &Image, at: Point) -> Option<&[u8; 4]> {
    let cell = |axis: usize, count: usize| {
        let fraction = (at[axis] - image.rect.min[axis]) / image.rect.size()[axis];
        (0.0..1.0).contains(&fraction).then_some((fraction * count as f64) as usize)
    };
    image.pixels.get(cell(1, image.rows())? * image.columns + cell(0, image.columns)?)
}

fn points(pixels: f64) -> f64 {
    length(pixels * POINTS)
}

fn place([x, y]: Point) -> String {
    format!("({}bp,{}bp)", points(x), points(-y))
}

fn font(size: f64) -> String {
    let size = (size * POINTS).round();
    format!("font=\\fontsize{{{size}}}{{{}}}\\selectfont", size + 2.0)
}

fn paint(RGBAColor(red, green, blue, alpha): RGBAColor) -> String {
    let colour = format!("color={{rgb,255:red,{red};green,{green};blue,{blue}}}");
    if alpha < 1.0 { format!("{colour}, opacity={}", length(alpha)) } else { colour }
}
