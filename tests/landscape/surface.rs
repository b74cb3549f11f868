use sphereglass::glass::critical::Field;
use sphereglass::glass::surface::{Chart, Picture, Projection};
use sphereglass::math::linear::{dot, norm};
use sphereglass::math::random::Key;

use crate::{assert_near, random, typed};

const VIEWS: [Projection; 2] =
    [Projection::Globe { longitude: -130.0, latitude: 35.0 }, Projection::Map];

fn painted(projection: Projection, degree: Option<usize>, f: &dyn Fn([f64; 3]) -> f64) -> Picture {
    let mut picture = Picture::new(projection, 120);
    while picture.paint_row(degree, f) {}
    picture
}

#[test]
fn projections_invert() {
    let mut stream = Key::new(1, "projection").stream();
    for projection in VIEWS {
        let points = (0..200).map(|_| stream.on_sphere(3));
        let seen: Vec<_> = points.filter_map(|p| Some((projection.project(&p)?, p))).collect();
        assert!(seen.len() > 70 && projection.unproject([1.9, 0.9]).is_none());
        for (place, point) in seen {
            assert_near(dot(&projection.unproject(place).unwrap(), &point), norm(&point), 1e-12);
        }
    }
}

#[test]
fn a_drag_carries_the_surface_along() {
    let centre = VIEWS[0].unproject([0.0, 0.0]).unwrap();
    let [x, y] = VIEWS[0].dragged([0.1, -0.05]).project(&centre).unwrap();
    assert!((0.07..0.11).contains(&x) && (-0.06..-0.04).contains(&y));
}

#[test]
fn the_shortcut_for_polynomials_paints_the_same_picture() {
    let field = Field::new(&random(&[(3, 1.0), (10, 1.0)], 3, 0));
    for projection in VIEWS {
        let [fast, plain] =
            [Some(10), None].map(|degree| painted(projection, degree, &|p| field.on_section(p)));
        let same = |(a, b): (&f32, &f32)| (a.is_nan() && b.is_nan()) || (a - b).abs() < 1e-5;
        assert!(
            fast.values.len() == 120 * fast.columns()
                && fast.values.iter().zip(&plain.values).all(same)
        );
    }
}

#[test]
fn the_map_keeps_areas_and_contours_keep_their_level() {
    let map = painted(Projection::Map, Some(1), &|point| point[0]);
    let count = |level: f32| map.values.iter().filter(|&&value| value < level).count() as f64;
    assert_near(count(0.5) / count(2.0), 0.75, 0.005);
    let contour = map.contours(&[0.5], 2);
    assert!(contour.len() > 50);
    for [x, y, ..] in contour {
        assert_near(Projection::Map.unproject([x, y]).unwrap()[0], 0.5, 0.005);
    }
}

/// A linear H is uniform in area, so its Gibbs mass is that of an exponential law.
#[test]
fn the_gibbs_mass_of_a_linear_field() {
    let levels = Chart::of_field(&Field::new(&typed("(x1+x2-x3)/3")), 384).levels();
    for (beta, level) in [(0.5, 0.3), (4.0, -0.7), (100.0, -0.99)] {
        let exact = libm::expm1(-beta * (level + 1.0)) / libm::expm1(-2.0 * beta);
        assert!((levels.mass_below(beta, &[level])[0] - exact).abs() < 2e-3);
    }
    assert_eq!(levels.mass_below(1.0, &[-5.0, 5.0]), [0.0, 1.0]);
}
