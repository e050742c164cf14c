//! Seeded zones, links and obstacles, checked against a dense lattice.

use clearway::{Edit, Filter, Link, MoveKind, Path, QueryError};
use fastrand::Rng;
use glam::DVec2;

use super::lattice::{Lattice, Weights};
use crate::edits::random::{SIZE, SLACK, prism, random_floor, random_shape};
use crate::support::polygons::Yard;
use crate::support::walked::{PLACINGS, Placing, Walked, in_plan, tiles};
use crate::support::{radius, seeds};

/// A link's ends as nodes of the lattice, and its cost.
type LatticeLink = (usize, usize, f64);

/// Checks that a path is legal, and returns what it really costs.
fn true_cost(
    path: &Path,
    (yard, weights): (&Yard, &Weights),
    lattice: &Lattice,
    links: &[LatticeLink],
    (size, asides): (f64, &[f64]),
) -> f64 {
    let mut hops = path.moves().iter().filter(|step| step.kind == MoveKind::Link).peekable();
    let cost = |leg: &[clearway::Point]| {
        let ends = [in_plan(leg[0]), in_plan(leg[1])];
        if hops.next_if(|hop| [hop.from, hop.to] == leg).is_none() {
            assert!(yard.admits(ends, size - SLACK), "{ends:?} of {path:?}");
            return weights.cost(yard, ends, asides);
        }
        let is_taken = |link: &&LatticeLink| {
            lattice.points[link.0].distance(ends[0]) + lattice.points[link.1].distance(ends[1]) < 1e-4
        };
        links.iter().filter(is_taken).map(|link| link.2).reduce(f64::min).expect("no such link")
    };
    path.points().windows(2).map(cost).sum()
}

/// Rows of small blocks, so that a path passes many rooms and is found by their tables.
pub fn random_town(random: &mut Rng, seed: u64) -> (Walked, Placing, Yard) {
    let placing = PLACINGS[random.usize(..PLACINGS.len())];
    let [xs, ys] =
        [SIZE.x, SIZE.y].map(|side| Vec::from_iter((0..=side as u32 / 2).map(|line| f64::from(2 * line))));
    let blocked: Vec<bool> =
        (0..120).map(|tile| tile % 2 == 1 && tile / 12 % 2 == 1 && random.f64() < 0.95).collect();
    let is_free = |x: f64, y: f64| !blocked[x as usize / 2 + y as usize / 2 * 12];
    let world = Walked::exact(&tiles(placing, &xs, &ys, is_free))[seed as usize % 2].clone();
    let solids = tiles(placing, &xs, &ys, |x, y| !is_free(x, y)).into_iter().map(Vec::from).collect();
    let outline = tiles(placing, &[0.0, SIZE.x], &[0.0, SIZE.y], |_, _| true)[0].into();
    (world, placing, Yard { outline, solids })
}

#[test]
fn every_route_is_found_and_is_the_cheapest() {
    let (unreachable, linked) = check_floors(seeds(40), random_floor);
    assert!(unreachable > 10 && linked > 50, "{unreachable} {linked}");
}

#[test]
fn so_is_every_route_through_many_rooms() {
    let (_, linked) = check_floors(seeds(12), random_town);
    assert!(linked > 10, "{linked}");
}

/// Returns how many goals were out of reach, and how many paths took a link.
fn check_floors(count: u64, floor: fn(&mut Rng, u64) -> (Walked, Placing, Yard)) -> (usize, usize) {
    let (mut excesses, mut unreachable, mut linked) = (Vec::new(), 0, 0);
    for seed in 0..count {
        let random = &mut Rng::with_seed(seed + 100);
        let (mut world, placing, mut yard) = floor(random, seed);
        let (mut edit, mut filter, mut weights) = (Edit::new(), Filter::new(), Weights(Vec::new()));
        for id in 0..random.u32(..9) {
            let corners = random_shape(random, placing);
            let shape: Vec<DVec2> =
                corners.iter().map(|&corner| corners[0] + (corner - corners[0]) * 2.0).collect();
            let (kind, weight) =
                (format!("kind {id}"), [0.1, 0.5, 0.9, 1.0, 1.5, 3.0, 10.0, 1000.0][random.usize(..8)]);
            edit = edit
                .zone(format!("zone {id}"), &kind, prism(&shape))
                .weight(&kind, if id % 2 == 0 { weight } else { 7.0 });
            filter = if id % 2 == 0 { filter } else { filter.weight(kind, weight) };
            weights.0.push((shape, weight));
        }
        for id in 0..random.u32(..7) {
            yard.solids.push(random_shape(random, placing));
            let (id, shape) = (format!("solid {id}"), prism(yard.solids.last().unwrap()));
            edit = if random.bool() { edit.obstacle(id, shape) } else { edit.zone(id, "lava", shape) };
        }
        let (size, lattice, mut links) =
            ([0.0, 0.0, 0.2, 0.45, 0.9][random.usize(..5)], Lattice::new(placing, &yard), Vec::new());
        let free: Vec<usize> =
            (0..lattice.points.len()).filter(|&node| lattice.clearances[node] > size + 0.05).collect();
        let point = |node: usize| world.point(lattice.points[node]);
        for id in 0..[0, 0, 3, 8][random.usize(..4)] {
            let ([from, to], is_one_way) =
                ([(); 2].map(|()| free[random.usize(..free.len())]), random.bool());
            let (cost, widest) = (
                [0.0, 1.0, 6.0, point(from).distance(point(to))][random.usize(..4)],
                [0.3, 9.0, 9.0][random.usize(..3)],
            );
            edit = edit.link(
                format!("link {id}"),
                Link::new(point(from), point(to)).cost(cost).one_way(is_one_way).radius(widest),
            );
            links.extend(
                [(from, to, cost), (to, from, cost)]
                    .into_iter()
                    .take(2 - usize::from(is_one_way))
                    .filter(|_| size <= widest),
            );
        }
        world.edit(&edit);
        let (world, start) = (world.filtered(&filter.close("lava")), free[random.usize(..free.len())]);
        let costs = lattice.costs_from(start, (&yard, &weights), &links, size + SLACK);
        for goal in (0..25).map(|_| free[random.usize(..free.len())]).filter(|&goal| goal != start) {
            let [from, to] = [start, goal].map(|node| lattice.points[node]);
            println!("seed {seed}, radius {size}, from {from} to {to}");
            match world.path(from, to, &radius(size)) {
                Ok(path) => {
                    // Whether a sliver beside a border is a lane is a matter of tolerance.
                    let [cost, most] = [&[1e-6, 1e-5, 1e-4, 1e-3][..], &[2e-3]]
                        .map(|asides| true_cost(&path, (&yard, &weights), &lattice, &links, (size, asides)));
                    let bracket = 0.995 * cost - 0.02..=1.005 * most + 0.02;
                    assert!(bracket.contains(&path.cost()), "{path:?} should cost {bracket:?}");
                    assert!(world.holds(&path, from, &radius(size)), "{path:?}");
                    excesses.push((cost / costs[goal] - 1.0).max(0.0));
                    linked += usize::from(path.links().count() > 0);
                }
                Err(error) => {
                    assert!(error == QueryError::Unreachable && costs[goal].is_infinite(), "{error}");
                    unreachable += 1;
                }
            }
        }
    }
    let (mean, worst) =
        (excesses.iter().sum::<f64>() / excesses.len() as f64, excesses.iter().copied().fold(0.0, f64::max));
    println!("{} paths: mean excess {mean}, worst {worst}", excesses.len());
    assert!(mean < 0.002 && worst < 0.05, "{mean} {worst}");
    (unreachable, linked)
}
