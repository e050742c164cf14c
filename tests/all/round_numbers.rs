//! Queries on round numbers, cell borders and sites, where rounding decides, against brute force.

use clearway::{Backend, BakeOptions, NavmeshOptions, Query, Scene};
use fastrand::Rng;
use glam::{DVec2, dvec2};

use crate::navmesh::import;
use crate::support::brute_force::Grid;
use crate::support::soup::Soup;
use crate::support::walked::{PLACINGS, Placing, Walked, in_plan, scene, tiles};
use crate::support::{assert_near, radius, seeds};

const SIDE: i32 = 8;

/// A world made from a grid's squares, and where it puts them.
#[derive(Debug)]
struct Placed {
    world: Walked,
    placing: Placing,
    square: f64,
}

impl Placed {
    fn at(&self, point: DVec2) -> DVec2 {
        self.placing.at(point * self.square)
    }

    fn back(&self, point: DVec2) -> [f64; 2] {
        (DVec2::from_angle(-self.placing.degrees.to_radians()).rotate(point - self.placing.shift)
            / self.square)
            .into()
    }
}

/// Calls a check with each world of each random grid.
fn for_each_world(first_seed: u64, mut check: impl FnMut(&Grid, &Placed, &mut Rng)) {
    for seed in first_seed..first_seed + seeds(15) {
        let random = &mut Rng::with_seed(seed);
        let free =
            (0..SIDE * SIDE).map(|index| index == 0 || index == SIDE * SIDE - 1 || random.f64() > 0.15);
        let grid = Grid::new([SIDE; 2], free.collect());
        let (placing, square) =
            (PLACINGS[seed as usize % PLACINGS.len()], [0.1, 0.3, 0.7][seed as usize % 3]);
        let lines: Vec<f64> = (0..=SIDE).map(|line| f64::from(line) * square).collect();
        let quads = tiles(placing, &lines, &lines, |x, y| grid.is_free([x / square, y / square]));
        let options = BakeOptions::new().backend(Backend::Cpu).cell_size(square);
        let plan =
            clearway::bake(&Scene::occupancy(SIDE as u32, SIDE as u32, grid.free.clone()).unwrap(), &options);
        let mut worlds = Vec::from(Walked::exact(&quads).map(|world| (world, placing)));
        worlds.push((Walked::Map(plan.unwrap().into(), 2), PLACINGS[0]));
        for (world, placing) in worlds {
            let placed = Placed { world, placing, square };
            println!("seed {seed}, {placed:?}");
            check(&grid, &placed, random);
        }
    }
}

/// Sites, the middles of sides and the centres of squares.
fn lattice() -> impl Iterator<Item = DVec2> + Clone {
    (0..=2 * SIDE).flat_map(|x| (0..=2 * SIDE).map(move |y| dvec2(x.into(), y.into()) / 2.0))
}

#[test]
fn a3_clearance_is_right_at_every_round_point_of_a_floor() {
    for placing in &PLACINGS[..3] {
        let quads = tiles(*placing, &[0.0, 10.0], &[0.0, 10.0], |_, _| true);
        let map =
            clearway::bake(&scene(&quads), &BakeOptions::new().backend(Backend::Cpu).cell_size(0.1)).unwrap();
        for world in Walked::exact(&quads).into_iter().chain([Walked::Map(map.into(), 3)]) {
            for [x, y] in
                (0..101 * 101).map(|index| [index % 101, index / 101].map(|tenths| f64::from(tenths) / 10.0))
            {
                assert_near(world.clearance(placing.at([x, y])), x.min(y).min(10.0 - x).min(10.0 - y), 1e-6);
            }
            assert_eq!(world.clearance(placing.at([10.1, 5.0])), 0.0);
        }
    }
}

#[test]
fn a3_clearance_matches_brute_force() {
    for_each_world(0, |grid, placed, _| {
        for point in lattice() {
            assert_near(
                placed.world.clearance(placed.at(point)) / placed.square,
                grid.clearance(point.into()),
                1e-6,
            );
        }
    });
}

#[test]
fn a3_nearest_matches_brute_force() {
    for_each_world(100, |grid, placed, _| {
        for size in [0.0, 0.25, 0.5, 1.0] {
            let touches_floor = |point: DVec2| {
                [[-0.1, -0.1], [-0.1, 0.1], [0.1, -0.1], [0.1, 0.1]]
                    .into_iter()
                    .any(|shift| grid.is_free((point + DVec2::from(shift)).into()))
            };
            let legal: Vec<DVec2> = lattice()
                .filter(|&point| touches_floor(point) && grid.clearance(point.into()) >= size)
                .collect();
            for point in lattice() {
                let found = placed
                    .world
                    .nearest(placed.at(point), &radius(size * placed.square).snap(2.0 * placed.square));
                if legal.contains(&point) {
                    assert_eq!(found, Ok(placed.at(point)), "{point}, radius {size}");
                }
                let found = found.map(|found| placed.back(found));
                assert!(
                    found.iter().all(|&found| grid.clearance(found) >= size - 1e-6),
                    "{point}, radius {size}"
                );
                // From inside a square there is no doubt which side of a wall the point is on.
                if grid.clearance(point.into()) > 0.0 {
                    let moved = found.map_or(2.0, |found| point.distance(found.into()));
                    let is_better = |other: &&DVec2| {
                        other.distance(point) < moved - 1e-6
                            && grid.admits(point.into(), (**other).into(), 0.0)
                    };
                    assert_eq!(legal.iter().find(is_better), None, "{point} moved {moved}, radius {size}");
                }
            }
        }
    });
}

#[test]
fn a3_trace_matches_brute_force() {
    let mut outcomes = [0, 0];
    for_each_world(200, |grid, placed, random| {
        for size in [0.0, 0.25, 0.5, 1.0] {
            let starts: Vec<DVec2> =
                lattice().filter(|&point| grid.clearance(point.into()) >= f64::max(size, 0.1)).collect();
            for &from in starts.iter().cycle().step_by(7).take(100) {
                let to = from
                    + dvec2(random.i8(-3..=3).into(), random.i8(-3..=3).into()) * f64::from(random.u8(1..4))
                        / 2.0;
                let hit = placed.world.trace(placed.at(from), placed.at(to), &radius(size * placed.square));
                let context = format!("{from} to {to}, radius {size}: {hit:?}");
                assert_eq!(hit.is_none(), grid.admits(from.into(), to.into(), size), "{context}");
                if let Some(hit) = hit {
                    let [short, beyond] = [-1e-3, 0.02].map(|extra| {
                        from.move_towards(to, (hit.distance / placed.square + extra).max(0.0)).into()
                    });
                    assert!(
                        grid.admits(from.into(), short, size) && !grid.admits(from.into(), beyond, size),
                        "{context}"
                    );
                    assert_near(grid.clearance(placed.back(in_plan(hit.point))), size, 1e-3);
                    assert!(in_plan(hit.normal).dot(placed.at(to) - placed.at(from)) < 1e-6, "{context}");
                }
                outcomes[usize::from(hit.is_some())] += 1;
            }
        }
    });
    assert!(outcomes.iter().all(|&count| count > 1000), "{outcomes:?}");
}

#[test]
fn a3_a_point_on_the_edge_of_a_step_is_on_the_tread_that_it_names() {
    let steps = (0..4).map(f64::from).fold(Soup::default(), |soup, step| {
        soup.floor([step * 0.7, (step + 1.0) * 0.7], [0.0, 3.0], step * 0.2)
    });
    for placing in PLACINGS {
        let at = |x: f64, y: f64, z: f64| placing.at([x, z]).extend(y).to_array();
        let soup = steps.clone().map_points(|point| at(point.x, point.y, point.z).into());
        let navmesh = import(&soup, &NavmeshOptions::new().step(0.25).up(clearway::Up::Z));
        for (edge, tread) in [(1, 0), (1, 1), (2, 1), (2, 2), (3, 2), (3, 3)] {
            for z in (1..30).map(|tenths| f64::from(tenths) / 10.0) {
                let point = at(f64::from(edge) * 0.7, f64::from(tread) * 0.2, z);
                assert_near(navmesh.nearest(point, &Query::new()).unwrap().distance(point), 0.0, 1e-9);
                for from in [at(0.1, 0.0, 1.0), at(2.7, 0.6, 1.0)] {
                    assert_eq!(navmesh.trace(from, point, &Query::new()), Ok(None), "{point:?}");
                }
            }
        }
    }
}
