//! Straight walls: what agents feel along them, and that straightening only ever takes floor away.

use clearway::{BakeOptions, Map, Scene};
use fastrand::Rng;
use glam::{DVec2, dvec2};

use crate::support::soup::Soup;
use crate::support::{assert_near, bake, radius, seeds};

const ANGLES: [f64; 12] = [0.0, 0.7, 3.0, 15.0, 26.565, 37.0, 44.5, 45.0, 71.0, 108.0, 195.0, 313.0];

/// A wall's own axes: along it, and out from its face.
#[derive(Clone, Copy)]
struct Wall {
    along: DVec2,
    middle: DVec2,
}

impl Wall {
    fn every() -> impl Iterator<Item = Self> {
        let placed = |degrees: f64| {
            [DVec2::ZERO, dvec2(0.031, 0.077)]
                .map(|middle| Self { along: DVec2::from_angle(degrees.to_radians()), middle })
        };
        ANGLES.into_iter().flat_map(placed)
    }

    fn plan(self, along: f64, out: f64) -> [f64; 2] {
        (self.middle + self.along.rotate(dvec2(along, out))).into()
    }

    fn at(self, along: f64, out: f64) -> [f64; 3] {
        let [x, z] = self.plan(along, out);
        [x, 0.0, z]
    }

    fn standing(self, soup: Soup, [from, to]: [f64; 2]) -> Soup {
        soup.wall(self.plan(from, 0.0), self.plan(to, 0.0), [0.0, 3.0])
    }
}

#[test]
fn w1_w2_w3_a_turned_wall_is_straight() {
    for wall in Wall::every() {
        let (map, query) = (
            wall.standing(Soup::default().floor([-11.0, 11.0], [-11.0, 11.0], 0.0), [-10.0, 10.0]).bake(0.1),
            radius(0.3),
        );
        for (way, side) in [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0)] {
            let step = wall.along.rotate(dvec2(0.5 * way, -0.75_f64.sqrt() * side)) * 3.5 / 60.0;
            let start = map.nearest(wall.at(-4.5 * way, 0.3 * side), &query).unwrap();
            let end = (0..300)
                .fold(start, |at, _| map.slide(at, [at[0] + step.x, 0.0, at[2] + step.y], &query).unwrap());
            assert_near(start.distance(end), 8.75, 0.03 * 8.75);

            for along in (-50..=50).map(|tenths| f64::from(tenths) / 10.0) {
                let hit = map
                    .trace(wall.at(along, side), wall.at(along + 0.4 * way, -side), &query)
                    .unwrap()
                    .unwrap();
                assert_near(
                    dvec2(hit.normal[0], hit.normal[2]).angle_to(wall.along.perp() * side).to_degrees(),
                    0.0,
                    3.0,
                );
            }
            let path =
                map.path(wall.at(-9.0 * way, 0.45 * side), wall.at(9.0 * way, 0.45 * side), &query).unwrap();
            assert_eq!(path.points().len(), 2);
        }
    }
}

#[test]
fn w4_a_door_keeps_its_width_at_any_angle() {
    for wall in Wall::every() {
        let floor = Soup::default().floor([-2.5, 2.5], [-2.5, 2.5], 0.0);
        let map = wall.standing(wall.standing(floor, [-3.6, -0.5]), [0.5, 3.6]).bake(0.05);
        let passes = |size| map.path(wall.at(1.0, 1.0), wall.at(1.0, -1.0), &radius(size)).is_ok();
        assert_eq!([0.42, 0.5 - 0.05 * 1.415, 0.51].map(passes), [true, true, false]);
    }
}

#[test]
fn a_ledge_one_cell_deep_leaves_the_rest_of_its_wall_alone() {
    let height = |index: u32| if index / 200 < u32::from(index % 200 >= 100) { f32::NAN } else { 0.0 };
    let map = bake(&Scene::heightmap(200, 20, (0..4000).map(height).collect()).unwrap(), &BakeOptions::new());
    assert_eq!([50.0, 85.0, 150.0].map(|x| map.clearance([x, 0.0, 5.0]).unwrap()), [5.0, 5.0, 4.0]);
}

/// Discs, turned boxes and specks, some of them raised so that walls have no thickness.
fn ragged_heights(random: &mut Rng, side: u32) -> Vec<f32> {
    let mut heights = vec![0.0; (side * side) as usize];
    for _ in 0..random.u32(2..14) {
        let [centre, size] =
            [1.0, 0.3].map(|scale| dvec2(random.f64(), random.f64()) * f64::from(side) * scale);
        let (turn, is_round) = (DVec2::from_angle(random.f64() * 7.0), random.bool());
        let level = [f32::NAN, f32::NAN, 0.0, 5.0][random.usize(..4)];
        for (index, height) in (0..).zip(&mut heights) {
            let local = turn.rotate(dvec2((index % side).into(), (index / side).into()) - centre) / size;
            if if is_round { local.length() } else { local.abs().max_element() } < 1.0 {
                *height = level;
            }
        }
    }
    (0..random.u32(..40)).for_each(|_| heights[random.usize(1..(side * side) as usize)] = f32::NAN);
    heights[0] = 0.0;
    heights
}

fn area(map: &Map) -> f64 {
    map.islands(0.0).unwrap().iter().map(|island| island.area).sum()
}

#[test]
fn no_straightened_floor_lies_outside_the_stepped_one() {
    const SIDE: u32 = 48;
    let mut taken = [0.0; 4];
    for seed in 0..seeds(40) {
        let random = &mut Rng::with_seed(seed);
        let heights = ragged_heights(random, SIDE);
        let scene = Scene::heightmap(SIDE, SIDE, heights.clone()).unwrap();
        let stepped = bake(&scene, &BakeOptions::new().straighten(0.0));
        assert_near(area(&stepped), heights.iter().filter(|height| !height.is_nan()).count() as f64, 1e-6);
        for (tolerance, taken) in [None, Some(0.8), Some(1.3), Some(4.0)].into_iter().zip(&mut taken) {
            let map = bake(
                &scene,
                &tolerance.map_or(BakeOptions::new(), |distance| BakeOptions::new().straighten(distance)),
            );
            assert_eq!(map.islands(0.0).unwrap().len(), stepped.islands(0.0).unwrap().len(), "seed {seed}");
            assert!(Map::from_bytes(&map.to_bytes()).unwrap().to_bytes() == map.to_bytes(), "seed {seed}");
            *taken += area(&stepped) - area(&map);
            // Every triangle's sides lie on the cells' own floor, so with as many islands and holes, all of it does.
            for triangle in map.debug_mesh().triangles.chunks(3) {
                let corners = [0, 1, 2].map(|corner| glam::Vec3::from(triangle[corner].position).as_dvec3());
                let middle = corners.iter().sum::<glam::DVec3>() / 3.0;
                for side in 0..3 {
                    let [from, to] = [side, (side + 1) % 3].map(|corner| corners[corner].lerp(middle, 0.01));
                    for at in (0..=400).map(|step| from.lerp(to, f64::from(step) / 400.0)) {
                        let height = heights[at.z as usize * SIDE as usize + at.x as usize];
                        assert_eq!(height, at.y as f32, "seed {seed}: {corners:?}");
                    }
                }
            }
            for _ in 0..300 {
                let [x, z] = [(); 2].map(|()| random.f64() * f64::from(SIDE));
                let height = heights[z as usize * SIDE as usize + x as usize];
                let point = [x, if height.is_nan() { 0.0 } else { height.into() }, z];
                let [before, after] = [&stepped, &map].map(|map| map.clearance(point).unwrap());
                let most = tolerance.unwrap_or(std::f64::consts::SQRT_2);
                assert!(
                    (before - most - 1e-3..=before + 1e-9).contains(&after),
                    "seed {seed}, {tolerance:?}, {point:?}: {before} became {after}"
                );
            }
        }
    }
    assert!(taken[0] > 500.0 && taken[1..].is_sorted() && taken[3] > 2.0 * taken[1], "{taken:?}");
}

#[test]
fn a_plan_is_exact_unless_a_tolerance_is_given() {
    let scene =
        Scene::occupancy(60, 60, (0..3600).map(|index| index % 60 * 2 > index / 60).collect()).unwrap();
    let maps = [BakeOptions::new(), BakeOptions::new().straighten(0.0), BakeOptions::new().straighten(1.3)]
        .map(|options| bake(&scene, &options));
    assert!(maps[0].to_bytes() == maps[1].to_bytes());
    let triangles = maps.each_ref().map(|map| map.debug_mesh().triangles.len() / 3);
    assert!(triangles[0] > 60 && triangles[2] < 8, "{triangles:?}");
    assert!(
        clearway::bake(&scene, &BakeOptions::new().straighten(-1.0))
            .unwrap_err()
            .to_string()
            .contains("--straighten")
    );
}

#[test]
fn a_landing_that_a_tolerance_takes_away_is_off_the_map() {
    let soup = Soup::default()
        .floor([-3.0, 9.0], [-3.0, 6.0], 0.0)
        .ramp([0.0, 4.0], [0.0, 1.0], [0.0, 2.2])
        .floor([4.0, 5.0], [0.0, 1.0], 2.2);
    let mut refused = 0;
    for tolerance in [0.5, 2.0, 3.0, 4.0, 6.0, 50.0] {
        let map = bake(&soup.scene(), &BakeOptions::new().cell_size(0.1).straighten(tolerance));
        for (from, query) in [([4.2, 2.2, 0.3], radius(0.0)), ([4.2, 2.2, 0.3], radius(0.0).snap(0.3))] {
            match map.path(from, [4.0, 0.0, 3.0], &query) {
                Ok(path) => {
                    let start = <[f64; 3]>::from(path.points()[0]);
                    assert!(
                        start[1] > 0.0 || !(4.0..5.0).contains(&start[0]) || !(0.0..1.0).contains(&start[2]),
                        "it fell to {start:?}"
                    );
                    soup.assert_walkable(&path, 0.0, 0.1);
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!((1..12).contains(&refused), "{refused}");
}

#[test]
fn a_point_in_a_filled_notch_snaps_out_of_it() {
    let free = (0..1600).map(|index| index / 40 >= 8 || (18..22).contains(&(index % 40))).collect();
    let map = bake(&Scene::occupancy(40, 40, free).unwrap(), &BakeOptions::new().straighten(8.0));
    assert_near(map.nearest([20.0, 0.5], &radius(0.0)).unwrap()[1], 8.0, 1e-6);
}
