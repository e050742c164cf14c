//! `steer`, `slide`, `holds`, `walls_near` and paths of corners, in every world that is walked.

use clearway::{Navmesh, NavmeshOptions, Point, Query, QueryError, Route};
use glam::{DVec2, dvec2};

use crate::navmesh::{from_above, import};
use crate::support::quilt::Quilt;
use crate::support::soup::Soup;
use crate::support::walked::{PLACINGS, Placing, Walked, in_plan, tiles};
use crate::support::{ROUTES, assert_near, radius, seeds};

/// A 6×6 pillar in the middle of a floor 20 across.
fn pillar(placing: Placing) -> [Walked; 3] {
    let lines = [0.0, 7.0, 13.0, 20.0];
    Walked::all(&tiles(placing, &lines, &lines, |x, y| [x, y] != [10.0; 2]))
}

#[test]
fn a4_steering_keeps_the_clearance_of_the_path() {
    for placing in PLACINGS {
        for world in pillar(placing) {
            for query in [radius(0.3).preferred_clearance(1.5), radius(0.3).route(Route::Centre), radius(0.3)]
            {
                let path = world.path(placing.at([3.0, 9.0]), placing.at([17.0, 10.0]), &query).unwrap();
                let least = |line: &[DVec2]| {
                    let samples = line
                        .windows(2)
                        .flat_map(|leg| (0..20).map(|step| leg[0].lerp(leg[1], f64::from(step) / 20.0)));
                    samples.map(|point| world.clearance(point)).fold(f64::INFINITY, f64::min)
                };
                let planned = least(&from_above(&path));
                assert!(planned > if query == radius(0.3) { 0.299 } else { 1.3 }, "{planned}");
                for stride in [0.06, 0.5] {
                    let kept = least(&world.follow(&path, stride, &radius(0.3)));
                    assert!(
                        kept >= (planned - 0.1).max(planned * 0.94),
                        "{kept} of {planned}: {placing:?} {world:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a5_steering_never_aims_through_a_door_that_has_shut() {
    for placing in PLACINGS {
        let rooms = |is_open: bool| {
            let is_free = |x: f64, y: f64| !(5.0..5.4).contains(&x) || (is_open && y > 3.0);
            Walked::all(&tiles(placing, &[0.0, 5.0, 5.4, 10.0], &[0.0, 3.0, 5.0], is_free))
        };
        for (open, shut) in rooms(true).into_iter().zip(rooms(false)) {
            for (size, y) in [(0.3, 4.0), (0.3, 1.0), (0.0, 4.0), (0.0, 1.0)] {
                let query = radius(size);
                let path = open.path(placing.at([1.0, y]), placing.at([9.0, y]), &query).unwrap();
                let (mut position, mut refusal) = (placing.at([1.0, y]), None);
                // It may be led as far as the segment that is blocked, but never into a wall.
                for _ in 0..100 {
                    match shut.steer(&path, position, &query) {
                        Ok(target) => {
                            let hit = shut.trace(position, target, &query);
                            assert!(
                                hit.is_none_or(|hit| in_plan(hit.point).distance(target) < 1e-3),
                                "{hit:?}"
                            );
                            position = position.move_towards(target, 0.1);
                        }
                        Err(error) => refusal = Some(error),
                    }
                }
                assert_eq!(refusal, Some(QueryError::Unreachable), "{placing:?} {shut:?}");
                if y == 4.0 {
                    let [before, after] = [4.5, 6.0].map(|x| placing.at([x, y]));
                    assert_eq!(shut.steer(&path, before, &query), Err(QueryError::Unreachable));
                    assert!(open.holds(&path, before, &query) && !shut.holds(&path, before, &query));
                    assert!(shut.holds(&path, after, &query) && shut.steer(&path, after, &query).is_ok());
                }
            }
        }
    }
}

#[test]
fn a_point_agent_just_short_of_a_hairpin_is_steered_round_it() {
    for placing in PLACINGS {
        let is_free = |x: f64, y: f64| !(5.0..6.0).contains(&x) || y > 6.0;
        let mut quads = tiles(placing, &[0.0, 5.0, 6.0, 10.0], &[0.0, 6.0, 10.0], is_free);
        // This sharpens the wall to a spike.
        quads.push([[6.0, 0.0], [6.0, 6.0], [5.0, 6.0], [5.5, 3.0]].map(|corner| placing.at(corner)));
        for world in Walked::exact(&quads) {
            let (query, goal) = (Query::new(), placing.at([6.0, 3.0]));
            let path = world.path(placing.at([5.0, 1.0]), goal, &query).unwrap();
            let step = |at: DVec2, _| world.slide(at, world.steer(&path, at, &query).unwrap(), &query);
            assert_near((0..3).fold(placing.at([5.0, 6.0 - 5e-5]), step).distance(goal), 0.0, 1e-6);
        }
    }
}

#[test]
fn w1_a_slide_keeps_its_speed_along_a_turned_wall_of_many_pieces() {
    let mut random = fastrand::Rng::with_seed(1);
    for degrees in [0.0, 1.0, 15.0, 45.0, 90.0, 133.0, 271.5] {
        for (piece, roughness) in
            [(14.0, 0.0), (0.25, 0.0), (0.25, 1e-9), (0.25, 1e-6), (0.1, 1e-4), (0.5, 5e-3)]
        {
            let placing = Placing { degrees, shift: dvec2(3.1, -70.0) };
            let posts: Vec<[DVec2; 2]> = (0..=(14.0 / piece) as u32)
                .map(|index| {
                    [(random.f64() - 0.5) * roughness, 3.0].map(|y| placing.at([f64::from(index) * piece, y]))
                })
                .collect();
            let quads: Vec<_> =
                posts.windows(2).map(|pair| [pair[0][0], pair[1][0], pair[1][1], pair[0][1]]).collect();
            let velocity = placing.at(DVec2::from_angle(-60_f64.to_radians()) * 3.5) - placing.shift;
            for world in Walked::exact(&quads) {
                for (size, steps) in [(0.3, 300), (0.3, 5), (0.3, 1), (0.0, 300), (0.0, 1)] {
                    let start = placing.at([1.0, size + roughness]);
                    let step = |at, _| world.slide(at, at + velocity * 5.0 / f64::from(steps), &radius(size));
                    let end = (0..steps).fold(start, step);
                    let context = format!(
                        "{degrees}°, {piece} by {roughness}, radius {size}, {steps} steps, {world:?}"
                    );
                    assert!(
                        (end.distance(start) / 8.75 - 1.0).abs() < 0.03,
                        "{}: {context}",
                        end.distance(start)
                    );
                    assert!(world.clearance(end) >= size - 1e-6, "{context}");
                }
            }
        }
    }
}

#[test]
fn agents_follow_every_route_and_its_corners_among_crooked_walls() {
    let (mut points, mut corners) = (0, 0);
    for seed in 0..seeds(25) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let quilt = Quilt::new(random, [7, 7], 0.25);
        let worlds = Walked::exact(&quilt.patches.iter().map(|patch| patch.1).collect::<Vec<_>>());
        for size in [0.0, 0.1, 0.25, 0.4] {
            let Some((from, to)) = quilt.point(random, size).zip(quilt.point(random, size)) else { continue };
            let queries = ROUTES.map(|route| radius(size).route(route));
            for query in queries.into_iter().chain([radius(size).preferred_clearance(0.3)]) {
                for world in &worlds {
                    println!("seed {seed}, {world:?}, {query:?}");
                    let Ok(whole) = world.path(from, to, &query) else { continue };
                    let sharp = world.path(from, to, &query.corners(true)).unwrap();
                    let line = from_above(&sharp);
                    quilt.assert_walkable(&line, size);
                    assert!(
                        [line[0], line[line.len() - 1]] == [from, to] && line.len() <= whole.points().len()
                    );
                    assert!(sharp.length() <= whole.length() * 1.3);
                    if size > 0.0 && query != query.route(Route::Centre) {
                        (points, corners) = (points + whole.points().len(), corners + line.len());
                    }
                    for path in [whole, sharp] {
                        let track = world.follow(&path, 0.2, &query);
                        assert!(track.iter().all(|&at| quilt.clearance([at; 2]) >= size - 1e-6));
                        assert!(track.iter().all(|&at| world.holds(&path, at, &query)));
                    }
                }
            }
        }
    }
    assert!(corners > 500 && 2 * corners < points, "{corners} of {points}");
}

#[test]
fn a_right_angle_takes_one_corner_and_a_hairpin_two() {
    for placing in PLACINGS {
        let query = radius(0.5).corners(true);
        let is_free = |x: f64, y: f64| !(5.0..5.2).contains(&x) || y > 6.0;
        for world in Walked::exact(&tiles(placing, &[0.0, 5.0, 5.2, 10.0], &[0.0, 6.0, 10.0], is_free)) {
            for (goal, corners) in [([9.0, 6.5], &[[4.5, 6.5]][..]), ([5.7, 1.0], &[[4.5, 6.5], [5.7, 6.5]])]
            {
                let line = from_above(&world.path(placing.at([4.5, 1.0]), placing.at(goal), &query).unwrap());
                assert_eq!(line.len(), corners.len() + 2, "{line:?}");
                line[1..]
                    .iter()
                    .zip(corners)
                    .for_each(|(found, &corner)| assert_near(found.distance(placing.at(corner)), 0.0, 0.1));
            }
        }
        for world in pillar(placing) {
            let path = world.path(placing.at([3.0, 9.0]), placing.at([17.0, 10.0]), &query).unwrap();
            assert_eq!(path.points().len(), 4, "{placing:?} {world:?}");
        }
    }
}

/// A ramp up to a deck that passes back over the ground, with a ridge across the deck.
fn deck() -> Soup {
    let ground = Soup::default().floor([0.0, 4.0], [0.0, 6.0], 0.0).floor([4.0, 12.0], [2.0, 6.0], 0.0);
    let upper = ground.ramp([4.0, 10.0], [0.0, 2.0], [0.0, 3.0]).floor([10.0, 12.0], [0.0, 6.0], 3.0);
    let ridge = upper.ramp([2.0, 5.0], [3.0, 6.0], [3.0, 4.5]).ramp([5.0, 8.0], [3.0, 6.0], [4.5, 3.0]);
    ridge.floor([8.0, 10.0], [3.0, 6.0], 3.0).floor([0.0, 2.0], [3.0, 6.0], 3.0)
}

#[test]
fn a_path_of_corners_has_no_points_for_height_and_can_be_followed_over_itself() {
    let (from, goal, query) = ([9.0, 0.0, 4.0], [1.0, 3.0, 4.0], radius(0.3).corners(true));
    macro_rules! check {
        ($world:expr) => {
            let world = $world;
            let (path, mut position) = (world.path(from, goal, &query).unwrap(), Point::from(from));
            assert!(path.points().len() <= 7 && path.points().iter().all(|point| point[1] < 3.1), "{path:?}");
            let mut highest = 0.0_f64;
            for _ in 0..200 {
                assert!(world.holds(&path, position, &query).unwrap(), "{position:?}");
                let next = in_plan(position)
                    .move_towards(in_plan(world.steer(&path, position, &query).unwrap()), 0.2);
                position = world.slide(position, [next.x, position[1], next.y], &query).unwrap();
                highest = highest.max(position[1]);
            }
            assert!(position.distance(goal) < 0.01 && highest > 4.3, "{position:?}");
        };
    }
    check!(deck().bake(0.1));
    check!(import(&deck(), &NavmeshOptions::new()));
}

#[test]
fn the_walls_near_a_point_are_whole_face_it_and_come_nearest_first() {
    for placing in PLACINGS {
        let [navmesh, areas, map] = pillar(placing);
        for world in [navmesh, areas].into_iter().chain((placing.degrees == 0.0).then_some(map)) {
            let point = placing.at([5.0, 10.0]);
            let walls = world.walls_near(point, 5.5).unwrap();
            assert_eq!(walls.len(), 2, "{walls:?}");
            for (wall, (distance, normal)) in walls.iter().zip([(2.0, -1.0), (5.0, 1.0)]) {
                assert_near(wall.distance, distance, 0.11);
                assert_near(
                    in_plan(wall.normal).distance(placing.at([normal, 0.0]) - placing.shift),
                    0.0,
                    1e-6,
                );
            }
            assert_near(walls[0].ends[0].distance(walls[0].ends[1]), 6.0, 0.21);
            assert_near(walls[0].distance, world.clearance(point), 1e-9);
            assert_eq!(world.walls_near(point, 1.5), Ok(Vec::new()));
            assert!(matches!(world.walls_near(point, f64::NAN), Err(QueryError::Invalid(_))));
        }
    }
    let mut navmesh: Navmesh = import(&deck(), &NavmeshOptions::new());
    let walls = navmesh.walls_near([9.0, 0.0, 4.0], 2.5, &Query::new()).unwrap();
    assert!(walls.len() == 2 && walls.iter().all(|wall| wall.ends[0][1] == 0.0), "{walls:?}");
    navmesh.set_open(&navmesh.faces().map(|face| face.id).collect::<Vec<_>>(), false).unwrap();
    assert_eq!(navmesh.clearance([9.0, 0.0, 4.0]), Ok(0.0));
}

#[test]
fn a_picture_shows_the_storey_that_a_path_is_on() {
    let ground = Soup::default().floor([0.0, 10.0], [0.0, 10.0], 0.0);
    let house = ground.floor([2.0, 8.0], [2.0, 8.0], 3.0).floor([1.0, 9.0], [1.0, 9.0], 6.0);
    let folder = tempfile::tempdir().unwrap();
    for world in [house.bake(0.1).into(), clearway::World::from(import(&house, &NavmeshOptions::new()))] {
        let picture = |view: clearway::View| {
            let file = folder.path().join("picture.png");
            world.sketch(&view.stage(clearway::Stage::Height).pixels(100)).unwrap().save(&file).unwrap();
            let image = image::open(&file).unwrap().into_rgb8();
            *image.get_pixel(image.width() / 2 + 12, image.height() / 2 - 5)
        };
        let shades = [0.0, 3.0, 6.0].map(|height| {
            let path = world.path([3.0, height, 3.0], [7.0, height, 7.0], &Query::new()).unwrap();
            picture(clearway::View::new().storeys_of(&path))
        });
        let roof = picture(clearway::View::new());
        assert!(
            shades[2] == roof && shades[0] != roof && shades[1] != roof && shades[0] != shades[1],
            "{shades:?}"
        );
    }
}
