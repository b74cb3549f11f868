//! Pointers and keys.

use std::mem::take;
use std::rc::Rc;

use sphereglass::figure::explorer::{Device, Explorer, PlotEvent};
use sphereglass::figure::scene::Point;
use sphereglass::figure::*;
use sphereglass::math::random::Key;

use crate::gallery;

/// An edit that tells who got which gesture.
fn echo(name: &'static str) -> impl Fn(Gesture) -> Edits {
    move |gesture| vec![(name.into(), format!("{gesture:?}"))]
}

fn edit(name: &'static str, gesture: Gesture, last: bool) -> PlotEvent {
    PlotEvent::Edit { edits: echo(name)(gesture), last }
}

fn square() -> Panel {
    let diagonal = Mark::line(&[0.0, 10.0], &[0.0, 10.0]).label("t_{w}");
    Panel::new("x", "y").x_range(0.0, 10.0).y_range(0.0, 10.0).mark(diagonal)
}

fn show(explorer: &mut Explorer, panel: Panel) {
    explorer.show(Rc::new(Figure::new("").panel(panel)), &View::default(), Theme::LIGHT);
}

fn explore(panel: Panel) -> Explorer {
    let mut explorer = Explorer::new(Box::new(|text| 0.6 * text.chars().count() as f64));
    show(&mut explorer, panel);
    explorer
}

fn pixel(explorer: &mut Explorer, x: f64, y: f64) -> Point {
    explorer.scene().stages[0].frame.pixel(x, y).unwrap()
}

fn drag(explorer: &mut Explorer, from: Point, to: Point, device: Device) -> Vec<PlotEvent> {
    explorer.press(1, from, device);
    explorer.slide(1, to);
    explorer.release();
    take(&mut explorer.events)
}

fn keys(explorer: &mut Explorer, keys: &[&str]) -> Vec<PlotEvent> {
    assert!(keys.iter().all(|key| explorer.key(key, false)));
    take(&mut explorer.events)
}

fn ranges(x: [f64; 2], y: [f64; 2]) -> [PlotEvent; 1] {
    [PlotEvent::View(View { xrange: Some(x), yrange: Some(y), ..View::default() })]
}

#[test]
fn a_box_zooms_and_a_double_click_resets() {
    let explorer = &mut explore(square());
    let (from, to) = (pixel(explorer, 2.0, 9.0), pixel(explorer, 4.5, 3.0));
    assert_eq!(drag(explorer, from, to, Device::Mouse), ranges([2.0, 4.5], [3.0, 9.0]));
    explorer.double_click();
    assert_eq!(explorer.events, [PlotEvent::View(View::default())]);
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_reports_once() {
    let explorer = &mut explore(square());
    for _ in 0..2 {
        let at = pixel(explorer, 2.0, 6.0);
        assert!(explorer.wheel(at, 2.0));
    }
    assert!(explorer.events.is_empty() && !explorer.wheel([1.0, 1.0], 2.0));
    explorer.settle();
    assert_eq!(explorer.events, ranges([1.5, 4.0], [4.5, 7.0]));
}

#[test]
fn a_pinch_zooms_and_a_finger_then_pans() {
    let explorer = &mut explore(square());
    let [a, b, c, d] = [4.0, 6.0, 3.0, 7.0].map(|x| pixel(explorer, x, 5.0));
    assert_eq!(drag(explorer, a, b, Device::Finger), []);
    explorer.press(1, a, Device::Finger);
    explorer.press(2, b, Device::Finger);
    explorer.slide(1, c);
    explorer.slide(2, d);
    explorer.release();
    assert_eq!(take(&mut explorer.events), ranges([2.5, 7.5], [2.5, 7.5]));
    let [a, b] = [4.0, 6.0].map(|x| pixel(explorer, x, 5.0));
    assert_eq!(drag(explorer, a, b, Device::Finger), ranges([0.5, 5.5], [2.5, 7.5]));
}

#[test]
fn a_drag_keeps_its_handle_and_its_axes_while_figures_change() {
    let explorer = &mut explore(square().handle(Handle::point(2.0, 3.0, "atom", echo("old"))));
    let (from, outside) = (pixel(explorer, 2.0, 3.0), pixel(explorer, 15.0, 4.0));
    explorer.press(1, from, Device::Mouse);
    explorer.slide(1, outside);
    show(
        explorer,
        square().x_range(0.0, 99.0).handle(Handle::point(10.0, 4.0, "atom", echo("new"))),
    );
    assert_eq!(explorer.scene().stages[0].frame.spans[0].range(), [0.0, 10.0]);
    explorer.release();
    let gesture = Gesture::Drag { from: [2.0, 3.0], to: [10.0, 4.0] };
    assert_eq!(explorer.events, [edit("old", gesture, false), edit("old", gesture, true)]);
    assert_eq!(explorer.scene().stages[0].frame.spans[0].range(), [0.0, 99.0]);
}

#[test]
fn a_double_click_does_not_delete_the_knob_that_it_added() {
    let panel = square().handle(Handle::click("add", echo("add")));
    let explorer = &mut explore(panel.clone());
    let at = pixel(explorer, 2.0, 3.0);
    assert_eq!(
        drag(explorer, at, at, Device::Mouse),
        [edit("add", Gesture::Click { at: [2.0, 3.0] }, true)]
    );
    show(explorer, panel.handle(Handle::point(2.0, 3.0, "atom", echo("atom"))));
    for expected in [vec![], vec![edit("atom", Gesture::Delete, true)]] {
        drag(explorer, at, at, Device::Mouse);
        explorer.double_click();
        assert_eq!(explorer.events, expected);
    }
}

#[test]
fn keys_add_select_move_and_delete() {
    let knob = Handle::point(2.0, 3.123_456_7, "atom", echo("atom"));
    let explorer = &mut explore(square().handle(Handle::click("add", echo("add"))).handle(knob));
    assert_eq!(
        keys(explorer, &["ArrowUp", "Enter"]),
        [edit("add", Gesture::Click { at: [5.0, 5.25] }, true)]
    );
    let step = Gesture::Drag { from: [2.0, 3.123_456_7], to: [2.1, 3.123_456_7] };
    assert_eq!(
        keys(explorer, &[" ", "ArrowRight", "Delete"]),
        [edit("atom", step, true), edit("atom", Gesture::Delete, true)]
    );
    assert_eq!(explorer.announcement(), "atom, x = 2, y = 3.12");
    let hidden = View { hide: vec!["t_w".into()], ..View::default() };
    assert_eq!(keys(explorer, &[" ", "Enter"]), [PlotEvent::View(hidden)]);
    assert_eq!(explorer.announcement(), "t_w, hidden");
    assert!(!explorer.key("Tab", false) && !explorer.key("PageDown", false));
}

#[test]
fn a_panel_with_a_drag_handle_turns_instead_of_zooming() {
    let explorer = &mut explore(square().handle(Handle::drag("turn", echo("turn"))));
    let (from, to) = (pixel(explorer, 2.0, 9.0), pixel(explorer, 12.0, 3.0));
    let gesture = Gesture::Drag { from: [2.0, 9.0], to: [12.0, 3.0] };
    assert_eq!(drag(explorer, from, to, Device::Mouse).last(), Some(&edit("turn", gesture, true)));
    let step = Gesture::Drag { from: [5.0, 5.0], to: [4.4, 5.0] };
    assert_eq!(keys(explorer, &["ArrowLeft"]), [edit("turn", step, true)]);
}

#[test]
fn wild_input_on_changing_figures_gives_only_usable_ranges() {
    let mut figures = gallery::all();
    figures.retain(|figure| !["counts", "globe"].contains(&figure.title.as_str()));
    figures.push(Figure::new("empty"));
    figures.push(Figure::new("").panel(square().handle(Handle::point(
        5.0,
        f64::NAN,
        "",
        echo(""),
    ))));
    let (explorer, stream) = (&mut explore(square()), &mut Key::new(1, "input").stream());
    let mut views = 0;
    for _ in 0..6000 {
        let (id, at) =
            (stream.index(3) as i32, [stream.between(-50.0, 800.0), stream.between(-50.0, 500.0)]);
        match stream.index(12) {
            0 => explorer.show(
                Rc::new(figures[stream.index(figures.len())].clone()),
                &View::default(),
                Theme::DARK,
            ),
            1 | 2 => explorer.press(
                id,
                at,
                [Device::Mouse, Device::MouseWithShift, Device::Finger][stream.index(3)],
            ),
            3..=5 => explorer.slide(id, at),
            6 => explorer.release(),
            7 => explorer.double_click(),
            8 => _ = explorer.wheel(at, libm::exp10(stream.between(-9.0, 9.0))),
            _ => {
                _ = explorer
                    .key([" ", "+", "-", "Enter", "Delete", "ArrowUp"][stream.index(6)], id == 0)
            }
        }
        explorer.overlay();
        for event in take(&mut explorer.events) {
            if let PlotEvent::View(View { xrange: Some(x), yrange: Some(y), .. }) = event {
                assert!(
                    [x, y].iter().all(|[low, high]| low < high && (high - low).is_finite()),
                    "{x:?} {y:?}"
                );
                views += 1;
            }
        }
    }
    assert!(views > 100);
}

#[test]
fn a_figure_is_laid_out_again_only_if_it_differs() {
    let figure = |last: f64, cell: f32| {
        let line = Mark::line(&[0.0, 1.0, 2.0], &[0.0, f64::NAN, last]);
        let cells = Raster::new(vec![f32::NAN, 0.0, 1.0, cell], 2, [0.0, 1.0], [0.0, 1.0]);
        Rc::new(Figure::new("").panel(Panel::new("x", "y").mark(Mark::raster(cells)).mark(line)))
    };
    let mut explorer = Explorer::new(Box::new(|text| text.len() as f64 / 2.0));
    let mut scene = |figure| {
        explorer.show(figure, &View::default(), Theme::LIGHT);
        explorer.scene()
    };
    let first = scene(figure(1.0, 0.5));
    assert!(Rc::ptr_eq(&first, &scene(figure(1.0, 0.5))));
    let warned = Rc::new(Figure::clone(&figure(1.0, 0.5)).warn("Incomplete."));
    for other in [figure(1.1, 0.5), figure(1.0, 0.6), warned] {
        let before = scene(figure(1.0, 0.5));
        assert!(!Rc::ptr_eq(&before, &scene(other)));
    }
}
