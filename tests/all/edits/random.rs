//! Seeded runs of edits whose shapes touch, coincide and nearly coincide, checked against brute force.

use std::collections::BTreeMap;

use clearway::{Backend, BakeOptions, Edit, Obstacle, QueryError, Route, Scene};
use fastrand::Rng;
use glam::{DVec2, dvec2};

use crate::support::polygons::Yard;
use crate::support::walked::{PLACINGS, Placing, Walked, in_plan, tiles};
use crate::support::{ROUTES, assert_near, radius, seeds};

pub const SIZE: DVec2 = dvec2(24.0, 20.0);
/// Welding moves a corner by less than this.
pub const SLACK: f64 = 5e-4;

/// A floor of tiles with some missing, as one of the three kinds of world.
pub fn random_floor(random: &mut Rng, seed: u64) -> (Walked, Placing, Yard) {
    let placing = if seed.is_multiple_of(3) { PLACINGS[0] } else { PLACINGS[random.usize(..PLACINGS.len())] };
    let blocked: Vec<bool> = (0..30).map(|tile| tile > 0 && random.f64() < 0.15).collect();
    let is_free = |x: f64, y: f64| !blocked[x as usize / 4 + y as usize / 4 * 6];
    let lines = [0.0, 4.0, 8.0, 12.0, 16.0, 20.0, 24.0];
    let world = match seed % 3 {
        0 => {
            let free = (0..48 * 40)
                .map(|cell| is_free(f64::from(cell % 48) / 2.0, f64::from(cell / 48) / 2.0))
                .collect();
            let options = BakeOptions::new().cell_size(0.5).backend(Backend::Cpu);
            Walked::Map(clearway::bake(&Scene::occupancy(48, 40, free).unwrap(), &options).unwrap().into(), 2)
        }
        kind => Walked::exact(&tiles(placing, &lines, &lines[..6], is_free))[kind as usize - 1].clone(),
    };
    let solids =
        tiles(placing, &lines, &lines[..6], |x, y| !is_free(x, y)).into_iter().map(Vec::from).collect();
    let outline = tiles(placing, &[0.0, SIZE.x], &[0.0, SIZE.y], |_, _| true)[0].into();
    (world, placing, Yard { outline, solids })
}

/// Most corners are on a coarse lattice or very near it.
pub fn random_shape(random: &mut Rng, placing: Placing) -> Vec<DVec2> {
    let at = dvec2(random.i32(-2..24).into(), random.i32(-2..20).into());
    let [x, y] = [(); 2].map(|()| f64::from(random.u32(1..7)));
    let corners = match random.u32(..6) {
        0 => vec![[0.0, 0.0], [x, 0.0], [0.0, y]],
        1 => vec![[0.0, 0.0], [x + 1.0, 0.0], [x + 1.0, 1.0], [1.0, 1.0], [1.0, y + 1.0], [0.0, y + 1.0]],
        2 => vec![[0.0, 0.0], [0.0, 0.1], [2.0 * x, y + 0.1], [2.0 * x, y]],
        _ => vec![[0.0, 0.0], [x, 0.0], [x, y], [0.0, y]],
    };
    let turn = DVec2::from_angle(
        [0.0, 0.0, 0.0, 0.0, 1e-7, 1e-5, std::f64::consts::FRAC_PI_4, random.f64() * 6.3][random.usize(..8)],
    );
    let jitter = [0.0, 0.0, 0.0, 1e-12, 1e-9, 1e-6, 3e-6, 5e-5, 1e-4, 3e-3, 0.5][random.usize(..11)];
    let at = at + dvec2(random.f64() - 0.5, random.f64() - 0.5) * 2.0 * jitter;
    corners.into_iter().map(|corner| placing.at(at + turn.rotate(corner.into()))).collect()
}

pub fn prism(outline: &[DVec2]) -> Obstacle {
    Obstacle::prism(&outline.iter().map(DVec2::to_array).collect::<Vec<_>>(), f64::INFINITY)
}

pub fn free_point(random: &mut Rng, placing: Placing, yard: &Yard, size: f64) -> Option<DVec2> {
    (0..50)
        .map(|_| placing.at(dvec2(random.f64(), random.f64()) * SIZE))
        .find(|&point| yard.clearance(point) > size + SLACK)
}

/// Says whether there is a route, unless a gap is too near the agent's width to tell.
fn check_query(
    world: &Walked,
    yard: &Yard,
    ends @ [from, to]: [DVec2; 2],
    size: f64,
    measures: bool,
) -> Option<bool> {
    assert_near(world.clearance(from), yard.clearance(from), SLACK);
    let (surely, maybe) = (yard.connects(ends, size + SLACK), yard.connects(ends, (size - SLACK).max(1e-13)));
    let is_clear = [size + SLACK, size - SLACK].map(|size| yard.admits(ends, size));
    let hit = world.trace(from, to, &radius(size));
    assert!(if hit.is_none() { is_clear[1] } else { !is_clear[0] }, "{hit:?}");
    for route in ROUTES {
        let path = match world.path(from, to, &radius(size).route(route)) {
            Ok(path) => path,
            Err(error) => {
                assert!(!surely && error == QueryError::Unreachable, "{error} by {route:?}");
                continue;
            }
        };
        let points: Vec<DVec2> = path.points().iter().map(|&point| in_plan(point)).collect();
        assert!(maybe || size == 0.0, "{path:?}");
        assert!(
            points.windows(2).all(|leg| yard.admits([leg[0], leg[1]], size - SLACK)),
            "{route:?} {path:?}"
        );
        if let Some(length) =
            (measures && route != Route::Centre).then(|| yard.short_way(ends, size + SLACK)).flatten()
        {
            assert!(
                path.length() <= length * if route == Route::Exact { 1.002 } else { 1.05 },
                "{length} {route:?} {path:?}"
            );
        }
    }
    (surely == maybe).then_some(surely)
}

#[test]
fn thousands_of_edits_agree_with_brute_force() {
    let mut outcomes = [0, 0];
    for seed in 0..seeds(24) {
        let random = &mut Rng::with_seed(seed);
        let (mut world, placing, bare) = random_floor(random, seed);
        let (first_bytes, mut shapes) = (world.world().to_bytes(), BTreeMap::<u32, Vec<DVec2>>::new());
        for step in 0..150 {
            let id = random.u32(..4 + seed as u32 % 16);
            let twin = shapes.get(&random.u32(..40)).cloned();
            println!("seed {seed}, step {step}");
            if shapes.remove(&id).is_some() && random.bool() {
                world.edit(&Edit::new().remove(id.to_string()));
            } else {
                let shape = twin.unwrap_or_else(|| random_shape(random, placing));
                world.edit(&Edit::new().obstacle(id.to_string(), prism(&shape)));
                shapes.insert(id, shape);
            }
            let yard =
                Yard { solids: bare.solids.iter().chain(shapes.values()).cloned().collect(), ..bare.clone() };
            let size = [0.0, 0.2, 0.45, 0.5, 0.9, 1.3][random.usize(..6)];
            if let [Some(from), Some(to)] = [(); 2].map(|()| free_point(random, placing, &yard, size)) {
                println!("radius {size} from {from} to {to}");
                let outcome = check_query(&world, &yard, [from, to], size, step % 25 == 24);
                outcome.into_iter().for_each(|is_joined| outcomes[usize::from(is_joined)] += 1);
            }
        }
        world.edit(&shapes.keys().fold(Edit::new(), |edit, id| edit.remove(id.to_string())));
        assert!(world.world().to_bytes() == first_bytes);
    }
    assert!(outcomes[0] > 100 && outcomes[1] > 1500, "{outcomes:?}");
}

#[test]
fn an_edited_world_answers_as_one_built_afresh_with_what_is_left() {
    for seed in 0..seeds(12) {
        let random = &mut Rng::with_seed(seed + 500);
        let (mut world, placing, _) = random_floor(random, seed);
        for _ in 0..200 {
            world.edit(
                &Edit::new().obstacle(random.u32(..9).to_string(), prism(&random_shape(random, placing))),
            );
        }
        let (edited, afresh) =
            (world.world(), clearway::World::from_bytes(&world.world().to_bytes()).unwrap());
        assert!(edited.obstacles().eq(afresh.obstacles()));
        for _ in 0..60 {
            let [from, to] =
                [(); 2].map(|()| world.point(placing.at(dvec2(random.f64(), random.f64()) * SIZE)));
            let query = radius([0.13, 0.37, 0.83][random.usize(..3)]).route(Route::Exact);
            match [&edited, &afresh].map(|world| world.path(from, to, &query).map(|path| path.length())) {
                [Ok(one), Ok(other)] => assert_near(one, other, 0.002 * one + SLACK),
                [one, other] => assert_eq!(one, other, "seed {seed}: {from:?} {to:?} {query:?}"),
            }
        }
    }
}
