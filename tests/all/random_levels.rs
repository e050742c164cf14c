//! Seeded multi-storey levels, whose paths are checked against the source triangles.

use std::f64::consts::TAU;

use clearway::{Map, QueryError};
use fastrand::Rng;
use glam::{DQuat, DVec3, dvec3};

use crate::support::soup::Soup;
use crate::support::{ROUTES, radius};

fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + random.f64() * (high - low)
}

/// Every route joins the two points, and so does any pair of random points in reach.
#[track_caller]
fn assert_routes(soup: &Soup, map: &Map, [from, to]: [DVec3; 2], size: f64) -> f64 {
    let cell = map.cell_size();
    let paths =
        ROUTES.map(|route| map.path(from.to_array(), to.to_array(), &radius(size).route(route)).unwrap());
    for path in &paths {
        assert!(
            path.points()[0].distance(from.to_array()) < 0.45
                && path.points().last().unwrap().distance(to.to_array()) < 0.45,
            "{path:?}"
        );
        soup.assert_walkable(path, size, cell);
    }
    for seed in 0..4 {
        let [a, b] = [seed, seed + 100]
            .map(|seed| map.random_point(from.to_array(), f64::INFINITY, seed, &radius(size)).unwrap());
        soup.assert_walkable(
            &map.path(a, b, &radius(size).preferred_clearance(0.2 * seed as f64)).unwrap(),
            size,
            cell,
        );
    }
    paths[1].length()
}

#[test]
fn spirals_are_climbed_turn_by_turn() {
    for seed in 0..8 {
        let random = &mut Rng::with_seed(seed);
        let (inner, pitch, turns) =
            (between(random, 1.0, 2.0), between(random, 2.3, 3.0), between(random, 1.6, 3.2));
        let (outer, hand, has_steps) =
            (inner + between(random, 1.6, 2.5), if random.bool() { 1.0 } else { -1.0 }, seed % 2 == 1);
        let at = |reach: f64, turn: f64, level: f64| {
            dvec3(reach * (turn * TAU).cos(), level * pitch, hand * reach * (turn * TAU).sin())
        };
        let mut soup = Soup::default().floor([-6.0, 6.0], [-6.0, 6.0], 0.0);
        for step in 0..(turns * 18.0) as u32 {
            let [from, to] = [step, step + 1].map(|step| f64::from(step) / 18.0);
            let start = if has_steps { to } else { from };
            soup = soup.quad([
                at(inner, from, start),
                at(outer, from, start),
                at(outer, to, to),
                at(inner, to, to),
            ]);
        }
        let soup = soup.flipped(|_| random.bool());
        let (map, top) = (soup.bake(between(random, 0.07, 0.15)), turns - 0.2);
        let ends = [dvec3(5.3, 0.0, 5.3), at(inner.midpoint(outer), top, top)];
        for size in [0.0, 0.45] {
            assert!(assert_routes(&soup, &map, ends, size) > (top - 0.2) * TAU * inner * 0.9, "seed {seed}");
        }
        assert!(
            map.path(ends[0].to_array(), ends[1].to_array(), &radius((outer - inner) / 2.0 + 0.3)).is_err()
        );
    }
}

/// Storeys of thin walls and floors. Each has a partition with a door, and stairs along one wall.
fn building(random: &mut Rng, storeys: u32, door: f64) -> Soup {
    let mut soup = Soup::default().floor([-4.0, 14.0], [-4.0, 12.0], 0.0);
    for storey in 0..storeys {
        let ys @ [low, high] = [storey, storey + 1].map(|storey| f64::from(storey) * 3.0);
        let gap = between(random, 2.6, 6.0);
        soup = soup.wall([0.0, 0.0], [10.0, 0.0], ys).wall([10.0, 0.0], [10.0, 8.0], ys).wall(
            [10.0, 8.0],
            [0.0, 8.0],
            ys,
        );
        soup = if storey == 0 {
            soup.wall([0.0, 0.0], [0.0, 5.0], ys).wall([0.0, 7.0], [0.0, 8.0], ys)
        } else {
            soup.wall([0.0, 0.0], [0.0, 8.0], ys)
        };
        soup = soup.wall([5.0, 2.0], [5.0, gap], ys).wall([5.0, gap + door], [5.0, 8.0], ys).wall(
            [5.0, gap],
            [5.0, gap + door],
            [low + 2.2, high],
        );
        soup = soup.wall([2.0, 2.0], [8.0, 2.0], ys);
        if storey + 1 == storeys {
            return soup.floor([0.0, 10.0], [0.0, 8.0], high);
        }
        for step in 0..15 {
            let (x, y) = (2.0 + 0.4 * f64::from(step), low + 0.2 * f64::from(step));
            soup = soup.floor([x, x + 0.4], [0.0, 2.0], y + 0.2).wall([x, 0.0], [x, 2.0], [y, y + 0.2]);
        }
        soup = soup.floor([0.0, 10.0], [2.0, 8.0], high).floor([0.0, 2.0], [0.0, 2.0], high).floor(
            [8.0, 10.0],
            [0.0, 2.0],
            high,
        );
    }
    soup
}

#[test]
fn rotated_buildings_keep_their_storeys_and_doors() {
    for seed in 0..6 {
        let random = &mut Rng::with_seed(seed);
        let (storeys, door, angle, cell) = (
            random.u32(2..5),
            between(random, 0.9, 1.3),
            between(random, 0.0, TAU),
            between(random, 0.07, 0.12),
        );
        let soup = building(random, storeys, door).turned(angle).flipped(|_| random.bool());
        let (map, top) = (soup.bake(cell), f64::from(storeys - 1) * 3.0);
        let [outside, attic, roof] =
            [dvec3(-2.0, 0.0, 6.0), dvec3(2.5, top, 5.0), dvec3(2.5, top + 3.0, 5.0)]
                .map(|point| DQuat::from_rotation_y(angle) * point);
        // An opening loses at most a cell's diagonal on each side.
        for size in [0.0, door / 2.0 - cell * 1.42] {
            assert!(
                assert_routes(&soup, &map, [outside, attic], size) > f64::from(storeys - 1) * 13.0,
                "seed {seed}"
            );
        }
        for (goal, size) in [(attic, door / 2.0 + 0.01), (roof, 0.0)] {
            assert_eq!(
                map.path(outside.to_array(), goal.to_array(), &radius(size)),
                Err(QueryError::Unreachable),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn thin_walls_are_never_crossed_or_snapped_through() {
    for seed in 0..12 {
        let random = &mut Rng::with_seed(seed);
        let corners = random.u32(3..9);
        let corner = |index: u32| {
            DQuat::from_rotation_y(f64::from(index) * TAU / f64::from(corners))
                * DVec3::X
                * between(random, 2.0, 4.5)
        };
        // Whole numbers put walls exactly on the sides and corners of cells.
        let pen: Vec<DVec3> = (0..corners)
            .map(corner)
            .map(|corner| if seed % 2 == 0 { corner.round() } else { corner })
            .collect();
        let sides: Vec<[DVec3; 2]> =
            pen.iter().zip(pen.iter().cycle().skip(1)).map(|(&a, &b)| [a, b]).collect();
        let soup = sides.iter().fold(Soup::default().floor([-6.0, 6.0], [-6.0, 6.0], 0.0), |soup, [a, b]| {
            soup.wall([a.x, a.z], [b.x, b.z], [0.0, 2.5])
        });
        let map = soup.bake([0.25, 0.1, 0.2][seed as usize % 3]);
        assert_eq!(
            map.path([0.0, 0.0, 0.0], [5.5, 0.0, 5.5], &radius(0.0)),
            Err(QueryError::Unreachable),
            "seed {seed}"
        );
        for [a, b] in sides {
            for shift in [-0.08, -0.01, 0.01, 0.08] {
                let point =
                    a.lerp(b, between(random, 0.3, 0.7)) + (b - a).cross(DVec3::Y).normalize() * shift;
                let moved =
                    DVec3::from(<[f64; 3]>::from(map.nearest(point.to_array(), &radius(0.2)).unwrap()));
                assert!(
                    !soup.meets(point + DVec3::Y, moved + DVec3::Y),
                    "seed {seed}: {point} went to {moved}"
                );
            }
        }
    }
}
