//! Zones from a level's materials.

use clearway::{Filter, Map};

use super::{ANGLES, baked, options, turned, with_materials};
use crate::support::soup::Soup;
use crate::support::{assert_near, radius};

fn floor(xs: [f64; 2], zs: [f64; 2], y: f64) -> Soup {
    Soup::default().floor(xs, zs, y)
}

fn cost(map: &Map, [from, to]: [[f64; 3]; 2]) -> f64 {
    map.filtered(&Filter::new().weight("mud", 5.0)).unwrap().path(from, to, &radius(0.0)).unwrap().cost()
}

#[test]
fn z1_a_path_leaves_the_mud_for_the_road_however_the_level_is_built() {
    let tiles = (0..40).fold(Soup::default(), |soup, x| {
        let (xs, joint) = ([f64::from(x), f64::from(x + 1)], 2.5 + f64::from(x % 7) * 0.37);
        soup.floor(xs, [2.0, joint], 0.0).floor(xs, [joint, 10.0], 0.0)
    });
    // Side by side, in tiles with T-junctions, and with the road laid on top.
    for (mud, road_height) in [
        (floor([0.0, 40.0], [2.0, 10.0], 0.0), 0.0),
        (tiles, 0.0),
        (floor([0.0, 40.0], [0.0, 10.0], 0.0), 0.02),
    ] {
        for angle in ANGLES {
            let road = floor([0.0, 40.0], [0.0, 2.0], road_height).turned(angle);
            let map =
                baked(&with_materials(&[("road", road), ("mud", mud.clone().turned(angle))]), &options());
            assert_eq!(map.kinds(), ["mud", "road"]);
            assert_near(cost(&map, [5.0, 35.0].map(|x| turned(angle, [x, 0.0, 3.0]))), 39.8, 0.1);
            // Neither a joint nor the floor's overhang is a way through the mud.
            assert_near(cost(&map, [1.0, 9.0].map(|x| turned(angle, [x, 0.0, 9.9]))), 40.0, 0.1);
            assert_near(cost(&map, [2.0, 9.9].map(|z| turned(angle, [20.0, 0.0, z]))), 39.5, 0.1);
        }
    }
}

#[test]
fn a_name_keeps_to_its_own_storeys_and_out_of_its_holes() {
    let ring = floor([0.0, 12.0], [0.0, 2.0], 0.0).floor([0.0, 12.0], [8.0, 10.0], 0.0).floor(
        [0.0, 2.0],
        [2.0, 8.0],
        0.0,
    );
    let mud = ring.floor([10.0, 12.0], [2.0, 8.0], 0.0).floor([0.0, 12.0], [0.0, 10.0], 6.0).ramp(
        [12.0, 24.0],
        [0.0, 2.0],
        [0.0, 6.0],
    );
    let wood = floor([2.0, 10.0], [2.0, 8.0], 0.0).floor([0.0, 12.0], [0.0, 10.0], 3.0).floor(
        [12.0, 16.0],
        [0.0, 2.0],
        5.0,
    );
    let map = baked(&with_materials(&[("mud", mud), ("wood", wood)]), &options());
    for (ends, expected) in [
        ([[3.0, 0.0, 5.0], [9.0, 0.0, 5.0]], 6.0),
        ([[1.0, 0.0, 5.0], [11.0, 0.0, 5.0]], 18.0),
        ([[1.0, 3.0, 1.0], [11.0, 3.0, 1.0]], 10.0),
        ([[1.0, 6.0, 5.0], [11.0, 6.0, 5.0]], 50.0),
        ([[12.5, 5.0, 1.0], [15.5, 5.0, 1.0]], 3.0),
        ([[13.0, 0.5, 1.0], [23.0, 5.5, 1.0]], 5.0 * 125_f64.sqrt()),
    ] {
        assert_near(cost(&map, ends), expected, 0.02 * expected);
    }
}

#[test]
fn a_closed_bridge_stops_even_a_point() {
    for angle in ANGLES {
        let banks = floor([0.0, 4.0], [0.0, 8.0], 0.0).floor([8.0, 12.0], [0.0, 8.0], 0.0);
        let parts = [("bank", banks), ("bridge", floor([4.0, 8.0], [3.03, 5.03], 0.0))]
            .map(|(name, soup)| (name, soup.turned(angle)));
        let map = baked(&with_materials(&parts), &options());
        let crosses = |map: &Map| {
            map.path(turned(angle, [1.0, 0.0, 4.0]), turned(angle, [11.0, 0.0, 4.0]), &radius(0.0)).is_ok()
        };
        assert!(crosses(&map) && !crosses(&map.filtered(&Filter::new().close("bridge")).unwrap()));
    }
}

#[test]
fn a_rebake_sees_a_change_of_material_alone() {
    let level = |middle: &str| {
        let ends = floor([0.0, 4.0], [0.0, 4.0], 0.0).floor([8.0, 12.0], [0.0, 4.0], 0.0);
        with_materials(&[("mud", ends), (middle, floor([4.0, 8.0], [0.0, 4.0], 0.0))])
    };
    let (mut map, ends) = (baked(&level("road"), &options()), [[1.0, 0.0, 2.0], [11.0, 0.0, 2.0]]);
    assert_eq!(map.rebake(&level("road"), [3.0, 1.0], [6.0, 3.0]).unwrap().bounds, None);
    assert_near(cost(&map, ends), 34.0, 0.05);
    assert!(map.rebake(&level("mud"), [3.0, 0.0], [5.95, 4.0]).unwrap().bounds.is_some());
    assert_near(cost(&map, ends), 42.0, 0.05);
}
