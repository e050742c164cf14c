//! Following, sliding and checking paths, against brute force.

use clearway::{Point, QueryError};

use crate::random_plans::for_each_query;
use crate::support::brute_force::{Xy, along, distance};
use crate::support::soup::Soup;
use crate::support::{assert_near, plan, radius};

#[test]
fn a_jostled_agent_arrives_and_never_enters_a_wall() {
    let (mut arrivals, mut random) = (0, fastrand::Rng::with_seed(1));
    for_each_query(9000, 12, |grid, map, size, [from, to]| {
        let (query, mut position) = (radius(size), from);
        let Ok(mut path) = map.path(from, to, &query) else { return };
        let slide = |position: &mut Xy, target: Xy| {
            let reached: Xy = map.slide(*position, target, &query).unwrap().into();
            assert!(
                grid.admits(reached, reached, size)
                    && distance(*position, reached) <= distance(*position, target) + 1e-6
            );
            *position = reached;
        };
        for step in 0..2000 {
            if step % 7 == 3 && step < 50 && size > 0.0 {
                let push = position.map(|value| value + random.f64() * 2.0 - 1.0);
                slide(&mut position, push);
            }
            match map.steer(&path, position, &query).map(Xy::from) {
                Ok(target) if distance(position, target) < 1e-6 => break,
                Ok(target) => {
                    let next = along(position, target, (0.4 / distance(position, target)).min(1.0));
                    slide(&mut position, next);
                }
                Err(error) => {
                    assert!(error == QueryError::Unreachable && size > 0.0 && step < 50, "{error}");
                    path = map.path(position, to, &query).unwrap();
                }
            }
        }
        assert!(distance(position, to) < 1e-6, "stuck at {position:?}");
        arrivals += 1;
    });
    assert!(arrivals > 100);
}

#[test]
fn a_path_holds_exactly_when_the_agent_fits_along_it() {
    let mut outcomes = [0, 0];
    for_each_query(9100, 20, |grid, map, size, [from, to]| {
        for planned_for in [size, size * 0.6] {
            let Ok(path) = map.path(from, to, &radius(planned_for)) else { continue };
            let fits =
                |size| path.points().windows(2).all(|leg| grid.admits(leg[0].into(), leg[1].into(), size));
            let holds = map.holds(&path, from, &radius(size)).unwrap();
            assert!(if holds { fits((size - 0.001).max(0.0)) } else { !fits(size) }, "{path:?}");
            outcomes[usize::from(holds)] += 1;
        }
    });
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn a_door_that_shuts_matters_only_while_it_is_ahead() {
    let rooms =
        |is_open: bool| plan([10.0, 4.0], 0.1, |x, y| !(5.0..5.2).contains(&x) || (is_open && y > 3.0));
    let (open, shut, query) = (rooms(true), rooms(false), radius(0.3));
    let path = open.path([1.0, 1.0], [9.0, 1.0], &query).unwrap();
    let holds = |map: &clearway::Map, position: Xy| map.holds(&path, position, &query).unwrap();
    assert_eq!(
        [holds(&open, [2.0, 1.5]), holds(&shut, [2.0, 1.5]), holds(&shut, [8.0, 1.5])],
        [true, false, true]
    );
}

#[test]
fn a_slide_keeps_the_part_of_a_move_that_runs_along_the_wall() {
    let (map, query) = (plan([10.0, 4.0], 0.1, |_, _| true), radius(0.5));
    let slide = |from: Xy, to: Xy| map.slide(from, to, &query).unwrap();
    assert_near(slide([1.0, 1.0], [4.0, -2.0]).distance([4.0, 0.5]), 0.0, 1e-6);
    assert_near(slide([8.0, 1.0], [30.0, -9.0]).distance([9.5, 0.5]), 0.0, 1e-6);
}

#[test]
fn an_agent_follows_a_path_that_passes_over_itself() {
    let ground =
        Soup::default().floor([0.0, 12.0], [0.0, 6.0], 0.0).ramp([4.0, 10.0], [0.0, 2.0], [0.0, 3.0]);
    let (map, query) = (
        ground.floor([10.0, 12.0], [0.0, 6.0], 3.0).floor([0.0, 10.0], [3.0, 6.0], 3.0).bake(0.1),
        radius(0.3),
    );
    let (mut position, goal) = (Point::from([9.0, 0.0, 4.0]), [1.0, 3.0, 4.0]);
    let (path, mut walked) = (map.path(position, goal, &query).unwrap(), 0.0);
    for _ in 0..200 {
        assert!(map.holds(&path, position, &query).unwrap(), "{position:?}");
        let target = map.steer(&path, position, &query).unwrap();
        let share = (0.25 / position.distance(target)).min(1.0);
        let next: [f32; 3] =
            std::array::from_fn(|axis| (position[axis] + (target[axis] - position[axis]) * share) as f32);
        let next = map.slide(position, next, &query).unwrap();
        (walked, position) = (walked + position.distance(next), next);
    }
    assert_near(position.distance(goal), 0.0, 1e-3);
    assert_near(walked, path.length(), 0.5);
}
