//! Holes that touch or cross the outline and each other.

use clearway::{AreaPlan, Areas, Query, QueryError, Route};
use glam::{DVec2, dvec2};

use crate::support::walked::{PLACINGS, Placing};
use crate::support::{assert_near, radius, seeds};

fn rectangle(placing: Placing, [x0, y0, x1, y1]: [f64; 4]) -> Vec<[f64; 2]> {
    [[x0, y0], [x1, y0], [x1, y1], [x0, y1]].map(|corner| placing.at(corner).into()).into()
}

fn room(placing: Placing, holes: &[[f64; 4]]) -> AreaPlan {
    let holes: Vec<_> = holes.iter().map(|&hole| rectangle(placing, hole)).collect();
    let holes: Vec<&[[f64; 2]]> = holes.iter().map(Vec::as_slice).collect();
    AreaPlan::new().add_area_with_holes("room", &rectangle(placing, [0.0, 0.0, 100.0, 60.0]), &holes).clone()
}

fn floor_area(areas: &Areas) -> f64 {
    areas.islands(0.0).unwrap().iter().map(|island| island.area).sum()
}

#[test]
fn a7_holes_are_subtracted_wherever_they_lie() {
    for placing in PLACINGS {
        for holes in [
            &[[40.0, 0.0, 60.0, 20.0]][..],
            &[[40.0, 1e-4, 60.0, 20.0]],
            &[[40.0, -9.0, 60.0, 20.0]],
            &[[40.0, 0.0, 50.0, 20.0], [50.0, 0.0, 60.0, 20.0]],
            &[[40.0, -5.0, 60.0, 12.0], [40.0, 8.0, 60.0, 20.0], [45.0, 5.0, 55.0, 15.0]],
            &[[40.0, 0.0, 60.0, 20.0]; 2],
        ] {
            let built = Areas::new(&room(placing, holes)).unwrap();
            let areas = Areas::from_bytes(&built.to_bytes()).unwrap();
            let [from, to] = [[25.0, 0.0], [75.0, 0.0]].map(|end| placing.at(end).to_array());
            assert_near(areas.path(from, to, &Query::new()).unwrap().length(), 70.0, 1e-3);
            assert_near(floor_area(&areas), 5600.0, 0.1);
            assert_eq!(areas.area_at(placing.at([50.0, 10.0]).to_array()), None);
        }
    }
}

#[test]
fn a7_a_hole_from_wall_to_wall_splits_the_area() {
    for placing in PLACINGS {
        for hole in [[40.0, 0.0, 60.0, 60.0], [40.0, -10.0, 60.0, 65.0]] {
            let (mut plan, [from, to]) =
                (room(placing, &[hole]), [[10.0, 30.0], [90.0, 30.0]].map(|end| placing.at(end).to_array()));
            let areas = Areas::new(&plan).unwrap();
            assert_eq!(
                (areas.path(from, to, &Query::new()), areas.islands(0.0).unwrap().len()),
                (Err(QueryError::Unreachable), 2)
            );
            // The hole also cuts the gate to a porch in two.
            plan.add_area("porch", &rectangle(placing, [0.0, 60.0, 100.0, 70.0]));
            let typed = plan
                .clone()
                .add_gate(
                    ["room", "porch"],
                    [[30.0, 60.0], [70.0, 60.0]].map(|end| placing.at(end).to_array()),
                )
                .clone();
            for areas in [plan, typed].map(|plan| Areas::new(&plan).unwrap()) {
                for route in [Route::Short, Route::Exact, Route::Centre, Route::Direct] {
                    for corners in [false, true] {
                        let path = areas.path(from, to, &radius(1.0).route(route).corners(corners)).unwrap();
                        assert_eq!(path.gates(), ["room-porch"; 2]);
                    }
                }
            }
        }
    }
}

#[test]
fn a7_holes_that_leave_nothing_or_cross_themselves_are_errors() {
    let (placing, bow) = (PLACINGS[3], [[1, 1], [9, 9], [9, 1], [1, 5]]);
    let mut crossed = AreaPlan::new();
    crossed.add_area_with_holes("room", &[[0, 0], [10, 0], [10, 10], [0, 10]], &[&bow]);
    for (plan, cause) in [
        (
            room(placing, &[[-1.0, -1.0, 50.0, 61.0], [50.0, -1.0, 101.0, 61.0]]),
            "\"room\" has holes that cover all of it",
        ),
        (room(placing, &[[0.0, 0.0, 100.0, 60.0]]), "\"room\" has holes that cover all of it"),
        (crossed, "\"room\" crosses itself"),
    ] {
        let message = Areas::new(&plan).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a7_random_holes_on_round_numbers_leave_exactly_the_floor_outside_them() {
    for seed in 0..seeds(150) {
        let (random, placing) =
            (&mut fastrand::Rng::with_seed(seed), PLACINGS[seed as usize % PLACINGS.len()]);
        let mut hole = |_| {
            let inside = dvec2(random.u8(1..10).into(), random.u8(1..6).into());
            let mut near = || inside + dvec2(random.i8(-3..=3).into(), random.i8(-3..=3).into());
            Some([inside, near(), near()].map(|corner| corner * 10.0))
                .filter(|[a, b, c]| (*b - *a).perp_dot(*c - *a) > 0.0)
        };
        let holes: Vec<[DVec2; 3]> = (0..30).filter_map(&mut hole).collect();
        let placed: Vec<[[f64; 2]; 3]> =
            holes.iter().map(|hole| hole.map(|corner| placing.at(corner).into())).collect();
        let slices: Vec<&[[f64; 2]]> = placed.iter().map(|hole| &hole[..]).collect();
        let areas = Areas::new(AreaPlan::new().add_area_with_holes(
            "room",
            &rectangle(placing, [0.0, 0.0, 100.0, 60.0]),
            &slices,
        ))
        .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        for point in (0..200).map(|_| dvec2(random.f64() * 110.0 - 5.0, random.f64() * 70.0 - 5.0)) {
            let holds = |hole: &[DVec2; 3]| {
                (0..3).all(|at| (hole[(at + 1) % 3] - hole[at]).perp_dot(point - hole[at]) > 0.0)
            };
            let is_floor = point.min_element() > 0.0
                && point.cmplt(dvec2(100.0, 60.0)).all()
                && !holes.iter().any(holds);
            assert_eq!(
                areas.area_at(placing.at(point).to_array()).is_some(),
                is_floor,
                "seed {seed}, {point}"
            );
        }
    }
}

#[test]
fn a_debug_mesh_has_the_walls_between_areas() {
    let mut plan = AreaPlan::new();
    plan.add_area("west", &[[0.0, 0.0], [5.0, 0.0], [5.0, 6.0], [0.0, 6.0]])
        .add_area("east", &[[5.0, 0.0], [9.0, 0.0], [9.0, 6.0], [5.0, 6.0]])
        .add_gate(["west", "east"], [[5.0, 2.0], [5.0, 3.0]]);
    let lines = Areas::new(&plan).unwrap().debug_mesh().lines;
    let is_drawn = |y: f32| {
        lines.chunks(2).any(|line| {
            let [from, to] = [line[0].position, line[1].position];
            from[0] == 5.0 && to[0] == 5.0 && (from[1] < y) != (to[1] < y)
        })
    };
    assert_eq!([1.0, 2.5, 4.0].map(is_drawn), [true, false, true]);
}
