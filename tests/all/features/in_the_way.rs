//! Obstacles and zones that meet ledges, links and slopes.

use clearway::{Edit, Filter, Link, Map, Navmesh, NavmeshOptions, Obstacle, World};

use super::{ANGLES, baked, options, turned};
use crate::support::soup::Soup;
use crate::support::{assert_near, radius};

fn block(angle: f64, x: [f64; 2], z: [f64; 2], [foot, top]: [f64; 2]) -> Obstacle {
    let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[i, j]| turned(angle, [x[i], 0.0, z[j]]));
    Obstacle::prism(&corners.map(|[x, _, z]| [x, z]), top - foot).at([0.0, foot, 0.0])
}

fn joins(map: &Map, angle: f64, ends: [[f64; 3]; 2]) -> bool {
    let [from, to] = ends.map(|end| turned(angle, end));
    let path = map.path(from, to, &radius(0.3));
    path.inspect(|path| assert!(map.holds(path, from, &radius(0.3)).unwrap())).is_ok()
}

fn map_and_navmesh(soup: Soup) -> [World; 2] {
    [soup.bake(0.1).into(), Navmesh::new(&soup.scene(), &NavmeshOptions::new()).unwrap().into()]
}

#[test]
fn any_gap_in_a_railing_and_either_side_of_a_fence_can_be_dropped_from() {
    for angle in ANGLES {
        let deck = Soup::default().floor([0.0, 14.0], [0.0, 10.0], 0.0).floor([0.0, 6.0], [0.0, 10.0], 2.0);
        let mut map = baked(&deck.turned(angle).scene(), &options().drop_height(2.5));
        let mut drops = |edit: Edit, z: f64| {
            map.edit(&edit).unwrap();
            joins(&map, angle, [[2.0, 2.0, z], [12.0, 0.0, 3.0]])
        };
        for start in (0..40).map(|step| 2.0 + 0.1 * f64::from(step)) {
            let railing = |gap: f64| {
                let [near, far] =
                    [[-1.0, start], [start + gap, 11.0]].map(|z| block(angle, [5.8, 5.9], z, [2.0, 3.2]));
                Edit::new().obstacle("near", near).obstacle("far", far)
            };
            assert_eq!([0.7, 0.55].map(|gap| drops(railing(gap), 3.0)), [true, false], "{angle} {start}");
        }
        let under = block(angle, [0.0, 5.9], [-1.0, 11.0], [0.0, 1.0]);
        assert!(drops(Edit::new().remove("far").obstacle("near", under), 3.0));
        for start in (0..16).map(|step| 1.0 + 0.5 * f64::from(step)) {
            let [near, far] =
                [start, start + 1.1].map(|z| block(angle, [-1.0, 6.2], [z, z + 0.1], [2.0, 3.2]));
            assert!(
                drops(Edit::new().obstacle("near", near).obstacle("far", far), start + 0.6),
                "{angle} {start}"
            );
        }
    }
}

#[test]
fn a_jump_is_blocked_by_a_closed_zone_and_by_a_lintel_over_its_arc() {
    for angle in ANGLES {
        let roofs = Soup::default().floor([0.0, 6.0], [0.0, 6.0], 0.0).floor([7.5, 14.0], [0.0, 6.0], 0.0);
        let mut map = baked(&roofs.turned(angle).scene(), &options().jump_distance(2.0));
        let in_gap = |heights| block(angle, [6.6, 6.9], [-5.0, 11.0], heights);
        let jumps = |map: &Map, filter: Filter| {
            joins(&map.filtered(&filter).unwrap(), angle, [[2.0, 0.0, 3.0], [12.0, 0.0, 3.0]])
        };
        for (top, is_below) in [(5.0, false), (-0.5, true)] {
            map.edit(&Edit::new().zone("it", "fire", in_gap([-1.0, top]))).unwrap();
            assert_eq!(
                [Filter::new(), Filter::new().close("fire")].map(|filter| jumps(&map, filter)),
                [true, is_below]
            );
        }
        for (foot, is_above) in [(1.85, false), (2.1, true)] {
            map.edit(&Edit::new().obstacle("it", in_gap([foot, 5.0]))).unwrap();
            let filters = [Filter::new(), Filter::new().agent_height(1.0)];
            assert_eq!(filters.map(|filter| jumps(&map, filter)), [is_above, true]);
        }
    }
}

#[test]
fn a_link_whose_end_is_covered_is_not_taken() {
    for angle in ANGLES {
        let storeys =
            [0.0, 3.0].into_iter().fold(Soup::default(), |soup, y| soup.floor([0.0, 10.0], [0.0, 6.0], y));
        for mut world in map_and_navmesh(storeys.turned(angle)) {
            let [from, to, foot, top] =
                [[1.0, 0.0], [1.0, 3.0], [5.2, 0.0], [5.2, 3.0]].map(|[x, y]| turned(angle, [x, y, 3.0]));
            world.edit(&Edit::new().link("ladder", Link::new(foot, top))).unwrap();
            let path = world.path(from, to, &radius(0.3)).unwrap();
            for (x, y, climbs) in
                [([5.1, 5.3], 0.0, false), ([5.1, 5.3], 3.0, false), ([5.2, 6.0], 0.0, true)]
            {
                let shape = block(angle, x, [2.8, 3.2], [y - 0.1, y + 1.0]);
                for edit in [Edit::new().obstacle("it", shape.clone()), Edit::new().zone("it", "lava", shape)]
                {
                    world.edit(&edit).unwrap();
                    let seen = world.filtered(&Filter::new().close("lava")).unwrap();
                    assert_eq!(seen.path(from, to, &radius(0.3)).is_ok(), climbs, "{angle} {x:?} {y}");
                    if let World::Corridors(map) = &seen {
                        assert!(climbs || !map.holds(&path, from, &radius(0.3)).unwrap());
                    }
                }
            }
        }
    }
}

#[test]
fn the_shore_of_a_lake_is_a_border_however_wide_the_zone_is() {
    for (angle, reach) in ANGLES.into_iter().flat_map(|angle| [50.0, 500.0].map(|reach| (angle, reach))) {
        let hillside = Soup::default().ramp([0.0, 10.0], [0.0, 40.0], [0.0, 2.0]).turned(angle);
        for mut world in map_and_navmesh(hillside) {
            let lake = block(angle, [-reach, reach], [-reach, reach], [-1.0, 0.8]);
            world.edit(&Edit::new().zone("lake", "water", lake).weight("water", 5.0)).unwrap();
            let [from, to] = [5.0, 35.0].map(|z| turned(angle, [3.0, 0.6, z]));
            let best = 30.0 + 2.0 * 24_f64.sqrt();
            assert_near(world.path(from, to, &radius(0.3)).unwrap().cost(), best, 0.03 * best);
        }
    }
}

#[test]
fn a_wide_flood_leaves_the_high_ground() {
    for angle in ANGLES {
        let ramp = Soup::default().ramp([0.0, 20.0], [0.0, 4.0], [0.0, 10.0]).turned(angle);
        for mut world in map_and_navmesh(ramp) {
            world
                .edit(
                    &Edit::new()
                        .obstacle("flood", block(angle, [-200.0, 200.0], [-200.0, 200.0], [-5.0, 1.0])),
                )
                .unwrap();
            let climbs = |x: f64| {
                let [from, to] = [x, 19.0].map(|x| turned(angle, [x, x / 2.0, 2.0]));
                world.path(from, to, &radius(0.0)).is_ok()
            };
            assert_eq!([0.5, 2.5, 10.0].map(climbs), [false, true, true]);
        }
    }
}

#[test]
fn e6_zones_and_links_outlast_a_rebake_and_one_whose_floor_has_gone_is_loose() {
    let yard = || Soup::default().floor([0.0, 6.0], [0.0, 6.0], 0.0);
    let with_platform = yard().floor([9.0, 12.0], [0.0, 6.0], 0.0);
    let mut map = baked(&with_platform.scene(), &options());
    let (link, bog) =
        (Link::new([5.0, 0.0, 3.0], [10.0, 0.0, 3.0]), block(0.0, [2.0, 4.0], [-1.0, 7.0], [-1.0, 1.0]));
    map.edit(&Edit::new().link("ferry", link).zone("bog", "mud", bog).weight("mud", 3.0)).unwrap();
    let cost =
        |map: &Map, x: f64| map.path([1.0, 0.0, 3.0], [x, 0.0, 3.0], &radius(0.3)).map(|path| path.cost());
    map.rebake(&yard().scene(), [1.0, 0.0], [12.0, 6.0]).unwrap();
    assert!(map.loose_links() == ["ferry"] && cost(&map, 11.0).is_err());
    assert_near(cost(&map, 5.0).unwrap(), 8.0, 0.01);
    map.rebake(&with_platform.scene(), [1.0, 0.0], [12.0, 6.0]).unwrap();
    assert!(map.loose_links().is_empty());
    assert_near(cost(&map, 11.0).unwrap(), 14.0, 0.01);
}
