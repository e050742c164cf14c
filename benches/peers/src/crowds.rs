//! Crowds: Clearway beside DetourCrowd in the city, then at a hundred thousand agents, then the follower.

use std::collections::HashMap;

use clearway::{Agent, AgentState, Crowd, Follower, Map, Point, Query, bake};
use glam::{DVec3, IVec2, Vec3, Vec3Swizzles};

use crate::detour::Detour;
use crate::detour_crowd::{DetourCrowd, HIGH_QUALITY, LOW_QUALITY};
use crate::measure::{Clock, least, memory, on_threads, once, table, thread_clock, wall_clock};
use crate::scenes::Level;
use crate::{Result, recast};

const RATE: usize = 30;
const RADIUS: f64 = 0.6;
/// A run, so that a minute takes an agent some way across the city.
const SPEED: f64 = 5.0;

type Trip = [Point; 2];

fn in_world(point: Point) -> DVec3 {
    DVec3::new(point[0], if point.len() == 3 { point[1] } else { 0.0 }, point[point.len() - 1])
}

/// Trips of at most some length on the largest island. No two start together, and no two end together.
fn trips(map: &Map, count: usize, longest: f64) -> Result<Vec<Trip>> {
    // Recast erodes by whole cells and straightens its edges, so the points keep clear of that too.
    let roomy = Query::new().radius(RADIUS + 3.0 * map.cell_size()).snap(0.0);
    let (hub, [low, high]) = (map.islands(RADIUS)?[0].widest.centre, map.bounds().map(in_world));
    let (mut random, mut taken, mut trips) =
        (fastrand::Rng::with_seed(1), std::collections::HashSet::new(), Vec::new());
    let on_ground =
        |at: DVec3| if hub.len() == 3 { Point::from([at.x, 0.0, at.z]) } else { Point::from([at.x, at.z]) };
    while trips.len() < count {
        let mut within =
            |low: DVec3, high: DVec3| low + (high - low) * DVec3::new(random.f64(), 0.0, random.f64());
        let from = within(low, high);
        let ends = [from, within(low.max(from - longest), high.min(from + longest))];
        let squares = ends.map(|end| (end.xz() / (2.5 * RADIUS)).round());
        let trip = squares.map(|square| on_ground(DVec3::new(square.x, 0.0, square.y) * 2.5 * RADIUS));
        let keys = [0, 1].map(|end| (end, squares[end].as_ivec2()));
        let is_joined =
            |query: Query| map.path(trip[0], trip[1], &query.radius(RADIUS + map.cell_size())).is_ok();
        if (0..2).all(|end| !taken.contains(&keys[end]) && map.nearest(trip[end], &roomy).is_ok())
            && is_joined(roomy)
        {
            taken.extend(keys);
            trips.push(trip);
        }
    }
    Ok(trips)
}

fn crowd_of(map: &Map, trips: &[Trip]) -> Result<Crowd> {
    let mut crowd = Crowd::new();
    for &[from, to] in trips {
        crowd.add(map, Agent::new(from).goal(to).radius(RADIUS).speed(SPEED))?;
    }
    Ok(crowd)
}

/// The pairs whose centres are less than 0.9 of the sum of their radii apart.
fn overlaps(positions: &[Vec3]) -> usize {
    let (mut squares, mut count) = (HashMap::<IVec2, Vec<Vec3>>::new(), 0);
    let reach = 0.9 * 2.0 * RADIUS as f32;
    for &position in positions {
        let square = (position.xz() / reach).floor().as_ivec2();
        let round = (0..9).filter_map(|at| squares.get(&(square + IVec2::new(at % 3, at / 3) - 1)));
        count += round.flatten().filter(|other| other.distance(position) < reach).count();
        squares.entry(square).or_default().push(position);
    }
    count
}

/// What one library did, a step at a time.
#[derive(Default)]
struct CrowdRun {
    times: Vec<f64>,
    overlaps: Vec<usize>,
    arrived: usize,
}

impl CrowdRun {
    fn observe(&mut self, positions: &[Vec3], trips: &[Trip]) {
        let is_there = |(at, trip): &(&Vec3, &Trip)| {
            at.xz().distance(in_world(trip[1]).as_vec3().xz()) < 2.0 * RADIUS as f32
        };
        self.arrived = positions.iter().zip(trips).filter(is_there).count();
        self.overlaps.push(overlaps(positions));
    }

    fn print(&self, name: &str, agents: usize) {
        let mean = self.times.iter().sum::<f64>() / self.times.len() as f64;
        let slowest = self.times.iter().copied().fold(0.0, f64::max);
        let overlaps = self.overlaps.iter().sum::<usize>() as f64 / self.overlaps.len() as f64;
        let (rate, arrived) = (agents as f64 / mean, self.arrived);
        println!("| {name} | {rate:.0} | {mean:.2} ms | {slowest:.1} ms | {arrived} | {overlaps:.1} |");
    }
}

pub fn beside_detour() -> Result {
    let level = Level::city(2048)?;
    let (scene, options) = level.for_clearway()?;
    let map = bake(&scene, &options)?;
    let trips = trips(&map, 4000, f64::INFINITY)?;
    on_threads(1, || {
        let polygons = recast::whole(&level, RADIUS as f32, recast::DEFAULT_ERROR)?;
        let ends: Vec<_> =
            trips.iter().map(|trip| trip.map(|end| in_world(end).as_vec3().to_array())).collect();
        let peer = |quality| {
            DetourCrowd::new(Detour::new(&polygons)?, &ends, [RADIUS as f32, SPEED as f32], quality)
        };
        let mut peers =
            [(peer(HIGH_QUALITY)?, CrowdRun::default()), (peer(LOW_QUALITY)?, CrowdRun::default())];
        let (mut crowd, mut own_run) = (crowd_of(&map, &trips)?, CrowdRun::default());
        // They take a second each in turn, so that all meet the same load on the machine.
        for _ in 0..60 {
            for _ in 0..RATE {
                let (time, stepped) = once(thread_clock, || crowd.step(&map, 1.0 / RATE as f64));
                own_run.times.push(stepped.map(|()| time)?);
            }
            let positions: Vec<_> = crowd.agents().map(|agent| in_world(agent.position).as_vec3()).collect();
            own_run.observe(&positions, &trips);
            for (peer, run) in &mut peers {
                run.times.extend((0..RATE).map(|_| once(thread_clock, || peer.step(1.0 / RATE as f32)).0));
                run.observe(&peer.positions(), &trips);
            }
        }
        table(
            "4,000 agents cross the city for a minute, on one thread",
            "Library | Agents per ms | Mean step | Slowest step | Arrived | Overlapping pairs",
        );
        own_run.print("Clearway", trips.len());
        peers[0].1.print("DetourCrowd, its demo's default avoidance", trips.len());
        peers[1].1.print("DetourCrowd, its demo's cheapest", trips.len());
        Result::Ok(())
    })?;
    mass_order(&map, &trips)?;
    follower(&map, &trips[..500])
}

/// Everyone gets a new goal in one frame.
fn mass_order(map: &Map, trips: &[Trip]) -> Result {
    let mut crowd = crowd_of(map, trips)?;
    let steps = |crowd: &mut Crowd, count: usize| {
        let mut step = || once(thread_clock, || crowd.step(map, 1.0 / RATE as f64));
        on_threads(1, || {
            (0..count)
                .map(|_| step())
                .map(|(time, done)| done.map(|()| time))
                .collect::<std::result::Result<Vec<f64>, _>>()
        })
    };
    steps(&mut crowd, 2 * RATE)?;
    let ids: Vec<_> = crowd.agents().map(|agent| agent.id).collect();
    for (&id, trip) in ids.iter().zip(trips.iter().rev()) {
        crowd.set_goal(id, trip[0])?;
    }
    let mut times = steps(&mut crowd, RATE)?;
    let unplanned = crowd.agents().filter(|agent| agent.state == AgentState::Planning).count();
    times.extend(steps(&mut crowd, 2 * RATE)?);
    table(
        "New goals for all 4,000 in one frame, and the three seconds after",
        "Mean step | Slowest step | Without a way after a second",
    );
    let (total, slowest) = (times.iter().sum::<f64>(), times.iter().copied().fold(0.0, f64::max));
    println!("| {:.2} ms | {slowest:.2} ms | {unplanned} |", total / times.len() as f64);
    Ok(())
}

/// Walks each path once to record the positions, and then times the calls alone.
fn follower(map: &Map, trips: &[Trip]) -> Result {
    let (query, mut walks) = (Query::new().radius(RADIUS), Vec::new());
    for &[from, to] in trips {
        let path = map.path(from, to, &query)?;
        let (mut follower, mut track) = (Follower::new(map, &path, &query)?, vec![from]);
        while let Some(&at) = track.last().filter(|at| at.distance(to) > RADIUS && track.len() < 20_000) {
            let next = in_world(at).move_towards(in_world(follower.steer(map, at)?), SPEED / RATE as f64);
            track.push(map.slide(at, next.to_array(), &query)?);
        }
        walks.push((Follower::new(map, &path, &query)?, path, track));
    }
    let calls = walks.iter().map(|walk| walk.2.len()).sum::<usize>() as f64;
    let remembering = least(thread_clock, || {
        let walk = |(mut follower, track): (Follower, &[Point])| {
            track.iter().filter(|&&at| follower.steer(map, at).is_ok()).count()
        };
        walks.iter().map(|(follower, _, track)| walk((follower.clone(), track))).sum::<usize>()
    });
    let (forgetting, _) = once(thread_clock, || {
        let walk = |(_, path, track): &(_, _, Vec<Point>)| {
            track.iter().filter(|&&at| map.steer(path, at, &query).is_ok()).count()
        };
        walks.iter().map(walk).sum::<usize>()
    });
    table("One agent on a path in the city", "`Follower::steer` | `Map::steer`");
    println!("| {:.2} µs | {:.1} µs |", remembering * 1e3 / calls, forgetting * 1e3 / calls);
    Ok(())
}

/// Blocks of 20 m and streets of 10 m, with about 25 m² of street for each agent.
fn town(agents: usize) -> Result<Map> {
    const CELL: f32 = 0.5;
    let side = ((45.0 * agents as f32).sqrt() / CELL) as u32;
    let free = (0..side * side).map(|cell| cell % side % 60 < 20 || cell / side % 60 < 20).collect();
    let (scene, options) = Level { cell: CELL, ..Level::from_cells([side; 2], free) }.for_clearway()?;
    Ok(bake(&scene, &options)?)
}

pub fn at_scale() -> Result {
    const STEPS: usize = 5 * RATE;
    table(
        "Five seconds in a town that grows with its crowd",
        "Agents | One thread, for each agent and step | Two threads | Gain | Memory for each: standing | With its path",
    );
    for agents in [10_000, 100_000] {
        let map = town(agents)?;
        let trips = trips(&map, agents, 150.0)?;
        let walk = |crowd: &mut Crowd, steps: usize| {
            (0..steps).try_for_each(|_| crowd.step(&map, 1.0 / RATE as f64))
        };
        let time = |threads: usize, clock: Clock| -> Result<f64> {
            let mut crowd = crowd_of(&map, &trips)?;
            let (time, walked) = on_threads(threads, || once(clock, || walk(&mut crowd, STEPS)));
            Ok(walked.map(|()| time * 1e3 / (STEPS * agents) as f64)?)
        };
        let (one, two) = (time(1, thread_clock)?, time(2, wall_clock)?);
        let held = |has_goals: bool| -> Result<f64> {
            let ([_, held], crowd) = memory(|| -> Result<Crowd> {
                let mut crowd = crowd_of(&map, &trips)?;
                for agent in crowd.agents().filter(|_| !has_goals).collect::<Vec<_>>() {
                    crowd.stop(agent.id)?;
                }
                Ok(walk(&mut crowd, RATE).map(|()| crowd)?)
            });
            crowd.map(|_| held * 1e6 / agents as f64)
        };
        let (standing, walking) = (held(false)?, held(true)?);
        println!(
            "| {agents} | {one:.2} µs | {two:.2} µs | {:.2}× | {standing:.0} B | {walking:.0} B |",
            one / two
        );
    }
    Ok(())
}
