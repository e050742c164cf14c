//! Several heights from one bake.

use clearway::{Filter, Map, Path};

use super::{ANGLES, baked, options, turned};
use crate::support::soup::Soup;
use crate::support::{assert_near, radius, seeds};

fn yard() -> Soup {
    Soup::default().floor([0.0, 12.0], [0.0, 12.0], 0.0)
}

fn beam(soup: Soup, height: f64) -> Soup {
    soup.block([5.5, 6.5], [0.0, 9.0], [height, height + 0.3])
}

fn across(map: &Map, angle: f64, height: Option<f64>) -> Path {
    let filter = height.into_iter().fold(Filter::new(), Filter::agent_height);
    let [from, to] = [1.0, 11.0].map(|x| turned(angle, [x, 0.0, 3.0]));
    map.filtered(&filter).unwrap().path(from, to, &radius(0.3)).unwrap()
}

#[test]
fn z7_a_low_agent_goes_under_a_beam_and_others_round() {
    for angle in ANGLES {
        let scene = beam(yard(), 1.2).turned(angle).scene();
        let map = baked(&scene, &options().low_height(1.0));
        for height in [0.5, 1.0, 1.2] {
            let path = across(&map, angle, Some(height));
            assert_near(path.length(), 10.0, 1e-3);
            let [ends] = path.low_stretches() else { panic!("{path:?}") };
            assert_near(ends[0].distance(turned(angle, [5.1, 0.0, 3.0])), 0.0, 0.15);
            assert_near(ends[1].distance(turned(angle, [6.9, 0.0, 3.0])), 0.0, 0.15);
        }
        let plain = across(&baked(&scene, &options()), angle, None);
        for path in [None, Some(1.21)].map(|height| across(&map, angle, height)) {
            assert_near(path.length(), plain.length(), 0.15);
            assert!(path.low_stretches().is_empty());
        }
        // The beam's top is not low.
        assert!(
            map.path(turned(angle, [6.0, 1.5, 1.0]), turned(angle, [6.0, 1.5, 8.0]), &radius(0.3)).is_ok()
        );
    }
}

#[test]
fn a_rebake_moves_the_low_floor() {
    let mut map = baked(&beam(yard(), 1.2).scene(), &options().low_height(1.0));
    map.rebake(&beam(yard(), 1.6).floor([6.0, 7.0], [2.0, 3.0], -3.0).scene(), [5.0, 0.0], [7.0, 6.0])
        .unwrap();
    assert_near(across(&map, 0.0, Some(1.5)).length(), 10.0, 1e-3);
    assert!(across(&map, 0.0, None).length() > 15.0);
    map.rebake(&yard().scene(), [5.0, 0.0], [7.0, 6.0]).unwrap();
    assert_near(across(&map, 0.0, None).length(), 10.0, 1e-3);
    assert!(map.trace([1.0, 0.0, 7.5], [11.0, 0.0, 7.5], &radius(0.3)).unwrap().is_some());
}

#[test]
fn a_standing_agent_has_headroom_on_slopes_and_steps_under_random_slabs() {
    let mut found = 0;
    for seed in 0..seeds(10) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut soup =
            Soup::default().ramp([0.0, 6.0], [0.0, 12.0], [0.0, 1.5]).floor([6.0, 12.0], [0.0, 12.0], 1.8);
        for _ in 0..6 {
            let [x, z, y, tilt] =
                [2.0 + 6.0 * random.f64(), 10.0 * random.f64(), 2.0 + 1.5 * random.f64(), random.f64() - 0.5];
            soup = soup.ramp([x, x + 2.0], [z, z + 2.0], [y, y + tilt]);
        }
        let (angle, soup) = (seed as f64, soup.turned(seed as f64));
        let map = baked(&soup.scene(), &options().low_height(0.8).low_height(1.3));
        for z in [1.0, 4.0, 7.0, 10.0] {
            let path =
                map.path(turned(angle, [0.5, 0.125, z]), turned(angle, [11.5, 1.8, 12.0 - z]), &radius(0.25));
            found += usize::from(path.is_ok());
            path.iter().for_each(|path| soup.assert_walkable(path, 0.25, 0.1));
        }
    }
    assert!(found > 20, "{found}");
}

#[test]
fn the_storey_over_a_crawl_space_is_not_low() {
    for angle in ANGLES {
        let scene = yard().floor([0.0, 12.0], [0.0, 12.0], -1.0).turned(angle).scene();
        assert!(across(&baked(&scene, &options().low_height(1.0)), angle, None).low_stretches().is_empty());
    }
}
