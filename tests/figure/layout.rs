//! Ranges, ticks, clipping, and text that stays apart and inside the picture.

use sphereglass::figure::scene::{Item, Point, Readout, Rect, Scene, Setting};
use sphereglass::figure::*;
use sphereglass::math::grid::linear;
use sphereglass::math::random::{Key, Stream};

use crate::gallery;

/// Wider than any system font.
fn measure(text: &str) -> f64 {
    0.62 * text.chars().count() as f64
}

fn scene_in(figure: &Figure, view: &View, theme: Theme, size: Size) -> Scene {
    Scene::new(
        figure,
        &Setting { view, theme, size, measure: &measure, windows: &[], lists_hidden: true },
    )
}

fn scene(panel: Panel, view: &View) -> Scene {
    scene_in(&Figure::new("").panel(panel), view, Theme::LIGHT, Size::default())
}

fn x_labels(panel: Panel) -> String {
    let scene = scene(panel, &View::default());
    scene.stages[0].ticks[0].iter().map(|tick| plain(&tick.1)).collect::<Vec<_>>().join(" ")
}

fn paths(items: &[Item]) -> Vec<Vec<Point>> {
    let paths = |item: &Item| match item {
        Item::Strokes(strokes) => strokes.paths.clone(),
        Item::Fill(polygon, _) => vec![polygon.clone()],
        Item::Symbols(symbols) => vec![symbols.places.iter().map(|place| place.0).collect()],
        Item::Text(_) | Item::Image(_) => Vec::new(),
    };
    items.iter().flat_map(paths).collect()
}

/// Text lies inside the picture and apart, legends lie off the data, and marks inside their frame.
fn assert_tidy(scene: &Scene, context: &str) {
    let page = Rect { min: [0.0; 2], max: scene.size }.grown(0.01);
    let mut texts: Vec<&scene::Text> = Vec::new();
    for item in scene.items() {
        if let Item::Text(text) = item {
            let label = &text.label;
            assert!(
                page.contains(text.rect.min) && page.contains(text.rect.max),
                "{context}: {label} is cut"
            );
            if let Some(other) = texts.iter().find(|other| other.rect.overlaps(&text.rect)) {
                panic!("{context}: {label} overlaps {}", other.label);
            }
            texts.push(text);
        }
    }
    for stage in &scene.stages {
        let frame = stage.frame.rect;
        assert!(scene.legend.iter().all(|entry| !entry.rect.overlaps(&frame)), "{context}");
        // The cap of an error bar reaches three pixels to the side.
        assert!(
            paths(&stage.marks).iter().flatten().all(|&at| frame.grown(3.1).contains(at)),
            "{context}"
        );
    }
}

#[test]
fn the_gallery_is_tidy_at_every_width() {
    for figure in gallery::all() {
        for width in (320..=1400).step_by(40).map(f64::from) {
            for presenter in [false, true] {
                let (theme, size) =
                    (Theme { dark: false, presenter }, Size { width, ..Size::default() });
                let scene = scene_in(&figure, &View::default(), theme, size);
                assert_tidy(&scene, &format!("{} at {width}", figure.title));
            }
        }
    }
}

#[test]
fn a_presenter_figure_fills_its_height() {
    for figure in gallery::all().iter().filter(|figure| figure.panels.len() <= 2) {
        let size = Size { width: 1920.0, max_height: Some(1080.0), row_height: None };
        let scene = scene_in(figure, &View::default(), Theme { dark: true, presenter: true }, size);
        let height = scene.size[1] * scene.zoom;
        assert!(
            scene.zoom > 2.0 && (860.0..=1080.0).contains(&height),
            "{}: {height}",
            figure.title
        );
    }
}

#[test]
fn a_figure_shrinks_into_a_small_frame() {
    for figure in gallery::all() {
        let size = Size { width: 600.0, max_height: Some(360.0), row_height: None };
        let scene = scene_in(&figure, &View::default(), Theme::LIGHT, size);
        assert!(scene.size[1] * scene.zoom <= 360.0, "{}", figure.title);
        assert_tidy(&scene, &figure.title);
    }
}

#[test]
fn a_limit_on_rows_leaves_a_globe_large_enough_to_use() {
    let figure = Figure::new("").panel(Panel::bare().equal());
    let size = Size { row_height: Some(200.0), ..Size::default() };
    let scene = scene_in(&figure, &View::default(), Theme::LIGHT, size);
    assert_eq!(scene.stages[0].frame.rect.size(), [340.0; 2]);
}

#[test]
fn ticks_are_round_and_distinct() {
    let axis = |low, high| Panel::new("", "").x_range(low, high);
    assert_eq!(x_labels(axis(-1.795, -1.775)), "−1.795 −1.790 −1.785 −1.780 −1.775");
    assert_eq!(x_labels(axis(-0.3, 0.3)), "−0.3 −0.2 −0.1 0.0 0.1 0.2 0.3");
    assert_eq!(x_labels(axis(0.0, 3e-9)), "0 5×10^−10 10^−9 1.5×10^−9 2×10^−9 2.5×10^−9 3×10^−9");
    assert_eq!(x_labels(axis(0.7, 3.2).x_ticks(Ticks::Integers)), "1 2 3");
    assert_eq!(x_labels(axis(0.1, 10.0).log_x()), "0.1 0.2 0.5 1 2 5 10");
    assert_eq!(x_labels(axis(1.0, 1e7).log_x()), "10^0 10^1 10^2 10^3 10^4 10^5 10^6 10^7");
    assert_eq!(
        x_labels(axis(1e-300, 1e300).log_x()),
        "10^−300 10^−200 10^−100 10^0 10^100 10^200 10^300"
    );
}

#[test]
fn the_vertical_range_fits_what_is_in_view() {
    let mut panel = Panel::new("", "").mark(Mark::line(&[0.0, 10.0], &[0.0, 100.0]));
    panel.add(Mark::horizontal(500.0, "far"));
    panel.add(Mark::point(3.0, -70.0).label("t_{w}"));
    let view = View { xrange: Some([2.0, 4.0]), hide: vec!["t_w".into()], ..View::default() };
    assert_eq!(scene(panel, &view).stages[0].frame.spans[1].range(), [19.0, 41.0]);
}

#[test]
fn a_map_fills_its_frame_whatever_is_drawn_on_it() {
    let map = Mark::raster(Raster::new(vec![0.0; 4], 2, [1.0, 2.0], [1.0, 3.0]));
    let scene = scene(Panel::new("", "").mark(map).mark(Mark::point(0.5, 4.0)), &View::default());
    assert_eq!(scene.stages[0].frame.spans.map(|span| span.range()), [[0.5, 2.5], [0.0, 4.0]]);
}

#[test]
fn curves_are_clipped_and_broken_not_clamped() {
    let line = Mark::line(&[0.0, 2.0, 4.0, 4.5, 5.0, 6.0], &[0.0, 4.0, 0.0, f64::NAN, 0.5, 0.5]);
    let scene = scene(Panel::new("", "").y_range(0.0, 1.0).mark(line), &View::default());
    let stage = &scene.stages[0];
    let data = |path: &Vec<Point>| {
        path.iter().map(|&at| stage.frame.data(at).map(|v| (v * 100.0).round() / 100.0)).collect()
    };
    let pieces: Vec<Vec<[f64; 2]>> = paths(&stage.marks).iter().map(data).collect();
    assert_eq!(
        pieces,
        [[[0.0, 0.0], [0.5, 1.0]], [[3.5, 1.0], [4.0, 0.0]], [[5.0, 0.5], [6.0, 0.5]]]
    );
}

#[test]
fn thinning_keeps_a_spike() {
    let x = linear(0.0, 1.0, 100_000);
    let mut y: Vec<f64> = x.iter().map(|x| libm::sin(9e4 * x)).collect();
    y[54_321] = 7.0;
    let scene = scene(Panel::new("", "").mark(Mark::line(&x, &y)), &View::default());
    let path = paths(&scene.stages[0].marks).concat();
    assert!(
        path.len() < 3000 && path.contains(&scene.stages[0].frame.pixel(x[54_321], 7.0).unwrap())
    );
}

#[test]
fn scattered_segments_of_a_contour_become_one_path() {
    let sides = vec![
        [0.0, 0.0, 1.0, 0.0],
        [0.0, 1.0, 1.0, 1.0],
        [0.0, 0.0, 0.0, 1.0],
        [1.0, 1.0, 1.0, 0.0],
    ];
    let scene = scene(Panel::bare().mark(Mark::segments(sides)), &View::default());
    assert_eq!(paths(&scene.stages[0].marks).iter().map(Vec::len).collect::<Vec<_>>(), [5]);
}

#[test]
fn a_cell_is_drawn_and_read_at_its_coordinates_on_either_scale() {
    let classes = [("low", Colour::Black), ("high", Colour::White)];
    // The columns descend, and are centred on 100, 10 and 1.
    let raster = Raster::new(vec![0.0, 1.0, 0.0, 1.0, 0.0, 0.0], 3, [100.0, 1.0], [0.0, 1.0]);
    let panel = Panel::new("β", "α").log_x().mark(Mark::raster(raster.classes(&classes)));
    for xscale in [Scale::Log, Scale::Linear] {
        let view = View { xscale: Some(xscale), ..View::default() };
        let scene = scene(panel.clone(), &view);
        let (frame, Item::Image(image)) = (&scene.stages[0].frame, &scene.stages[0].marks[0])
        else {
            panic!()
        };
        for (x, y, red, lines) in [
            (25.0, 0.2, 255, ["high", "β = 10", "α = 0"]),
            (40.0, 0.2, 0, ["low", "β = 100", "α = 0"]),
            (40.0, 0.8, 255, ["high", "β = 100", "α = 1"]),
        ] {
            let at = frame.pixel(x, y).unwrap();
            let share = |axis: usize| (at[axis] - image.rect.min[axis]) / image.rect.size()[axis];
            let (column, row) = (share(0) * image.columns as f64, share(1) * image.rows() as f64);
            assert_eq!(image.pixels[row as usize * image.columns + column as usize][0], red);
            assert_eq!(Readout::new(&panel, frame, &view, at).lines, lines);
        }
    }
}

#[test]
fn the_readout_snaps_to_a_point_and_gives_its_interval() {
    let points = Mark::points(&[8.0, 12.0], &[0.5, 1.25]).errors(&[0.1, 0.25]).label("mean");
    let panel = Panel::new("N", "p").mark(points);
    let frame = scene(panel.clone(), &View::default()).stages[0].frame;
    let readout = Readout::new(&panel, &frame, &View::default(), frame.pixel(11.95, 1.24).unwrap());
    assert_eq!(readout.lines, ["mean", "N = 12", "p = 1.25 (1 to 1.5)"]);
}

fn awkward_number(stream: &mut Stream) -> f64 {
    let special = [0.0, 1.0, 1.0 + 1e-15, f64::NAN, f64::INFINITY, f64::MAX, 5e-324];
    let size = match stream.index(4) {
        0 => special[stream.index(special.len())],
        1 => libm::exp10(stream.between(-300.0, 300.0)),
        _ => stream.between(0.0, 10.0),
    };
    if stream.index(4) == 0 { -size } else { size }
}

fn awkward_mark(stream: &mut Stream) -> Mark {
    let [x, y, z] =
        [(); 3].map(|()| (0..stream.index(6)).map(|_| awkward_number(stream)).collect::<Vec<_>>());
    let [a, b, c, d] = [(); 4].map(|()| awkward_number(stream));
    let raster =
        Raster::new(x.iter().map(|&x| x as f32).collect(), stream.index(3), [a, b], [c, d]);
    let mark = match stream.index(10) {
        0 => Mark::line(&x, &y),
        1 => Mark::band(&x, &y, &z),
        2 => Mark::band(&x, &y, &z).hatched(),
        3 => Mark::points(&x, &y).errors(&z).sizes(&z),
        4 => Mark::histogram(&x, &y),
        5 => Mark::segments(vec![[a, b, c, d], [c, d, b, a]]),
        6 => Mark::vertical(a, "rule").fit(true),
        7 => Mark::horizontal(a, "rule").fit(true),
        8 => Mark::raster(raster.diverging(a)),
        _ => Mark::text(a, b, "text", Anchor::Left),
    };
    mark.label("label")
}

#[test]
fn awkward_data_and_views_still_give_a_tidy_picture() {
    let cases = if std::env::var_os("SPHEREGLASS_THOROUGH").is_some() { 100_000 } else { 2000 };
    for case in 0..cases {
        let stream = &mut Key::new(case, "figure").stream();
        let mut panel = Panel::new("x", "y");
        panel.marks = (0..stream.index(4)).map(|_| awkward_mark(stream)).collect();
        panel.equal = stream.index(5) == 0;
        let [xrange, yrange] = [(); 2]
            .map(|()| (stream.index(3) == 0).then(|| [(); 2].map(|()| awkward_number(stream))));
        let [xscale, yscale] = [(); 2].map(|()| (stream.index(3) == 0).then_some(Scale::Log));
        let view = View { xrange, yrange, xscale, yscale, hide: Vec::new() };
        let size = Size { width: stream.between(320.0, 1400.0), ..Size::default() };
        let figure = Figure::new("").panel(panel);
        let scene = scene_in(&figure, &view, Theme::LIGHT, size);
        assert_tidy(&scene, &format!("case {case}"));
        for ticks in &scene.stages[0].ticks {
            assert!(
                ticks.len() >= 2 && ticks.windows(2).all(|pair| pair[0].1 != pair[1].1),
                "case {case}: {ticks:?}"
            );
        }
        if case % 10 == 0 {
            let source = tikz(&figure, &view, &Metadata::default());
            assert!(!source.contains("NaN") && !source.contains("inf"), "case {case}");
        }
    }
}
