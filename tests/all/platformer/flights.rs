//! Every link is flown in the simulation, and the simulation searches for links that were missed.

use std::collections::BTreeSet;

use clearway::{Level, LevelOptions, Material, MoveKind, Platformer, Query, QueryError, View};
use fastrand::Rng;

use super::simulation::{Character, Game, Outcome, Segment, TIMESTEP, Vector, level};
use super::{HERO, saved_segments};
use crate::support::shared;

fn distance(a: Vector, b: Vector) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// Makes every move of a graph, and counts the flights. `up` is -1 where y runs down.
fn make_every_move(game: &Game, world: &Platformer, up: f64, fall_speed: f64, name: &str) -> usize {
    let graph = world.graph();
    let positions: Vec<Vector> =
        graph.nodes().map(|node| [node.position[0], node.position[1] * up]).collect();
    let climbs = graph.edges().filter(|edge| edge.kind == Some(MoveKind::Climb));
    let on_ladders: BTreeSet<usize> = climbs.map(|edge| edge.to).collect();
    let (Character { jump, run, body, .. }, mut flights) = (game.character, 0);
    for edge in graph.edges() {
        let ([from, to], kind) = ([edge.from, edge.to].map(|node| positions[node]), edge.kind.unwrap());
        let velocity = edge.velocity.map(|velocity| [velocity[0], velocity[1] * up]).unwrap();
        let context = format!("{name}: {:?}, {kind} from {from:?} to {to:?} at {velocity:?}", game.character);
        if matches!(kind, MoveKind::Walk | MoveKind::Climb) {
            let middle = [from[0].midpoint(to[0]), from[1].midpoint(to[1])];
            let is_held = kind == MoveKind::Climb
                || distance(from, to) < 4.0 * game.skin
                || game.support(middle).is_some();
            assert!(game.is_free(from, to) && is_held, "{context}");
            continue;
        }
        flights += 1;
        assert!(velocity[0].abs() <= run && (0.0..=jump).contains(&velocity[1]), "{context}");
        assert_eq!(kind != MoveKind::Jump, velocity[1] == 0.0, "{context}");
        assert!(
            kind == MoveKind::Drop || on_ladders.contains(&edge.from) || game.support(from).is_some(),
            "{context}"
        );
        let spare = if on_ladders.contains(&edge.to) { 0.0 } else { TIMESTEP };
        // As many games do, it gets through a one-way platform by being put just under its top.
        let sunk = if kind == MoveKind::DropThrough { 1.5 * game.skin } else { 0.0 };
        let outcome = game.fly_capped([from[0], from[1] - sunk], velocity, edge.cost + spare, fall_speed);
        let arrives = match outcome {
            Outcome::Landed { at, time, .. } => {
                distance(at, to) < body[0] * 2e-3 && (time - edge.cost).abs() < 1e-3
            }
            Outcome::InTheAir { at } => spare == 0.0 && distance(at, to) < body[0] * 2e-3,
            Outcome::Crashed { .. } => false,
        };
        assert!(arrives, "{context} for {}: {outcome:?}", edge.cost);
    }
    flights
}

/// Ledges, blocks, walls, slopes, one-way platforms and hazards, on a grid or off it.
fn random_level(random: &mut Rng, count: usize, [width, height]: Vector, with_ladders: bool) -> Vec<Segment> {
    let grain = if random.bool() { 2.0 } else { 1000.0 };
    let mut segments = Vec::new();
    for _ in 0..count {
        let kind = random.u8(..12);
        let mut between = |low: f64, high: f64| ((low + random.f64() * (high - low)) * grain).round() / grain;
        let (x, y, across, up) =
            (between(0.0, width), between(0.0, height), between(1.0, 4.0), between(0.5, 3.0));
        let [a, b, c, d] = [[x, y], [x + across, y], [x + across, y + up], [x, y + up]];
        let solid = |ends| (Material::Solid, ends);
        match kind {
            0..4 => segments.push(solid([a, b])),
            4 => segments.extend([[a, b], [b, c], [c, d], [d, a]].map(solid)),
            5 => segments.extend([[a, b], [a, d]].map(solid)),
            6 => segments.push(solid([a, c])),
            7 => segments.extend([[[x - 2.0, y + up], d], [d, b]].map(solid)),
            8 | 9 => segments.push((Material::OneWay, [a, b])),
            10 if with_ladders => segments.extend([(Material::Ladder, [a, d]), (Material::OneWay, [d, c])]),
            10 => segments.push((Material::OneWay, [d, [x + across, y + up / 2.0]])),
            _ => segments.push((Material::Hazard, [a, [x + 1.0, y]])),
        }
    }
    segments.push((Material::Solid, [[0.0, -1.0], [width / 2.0, -1.0]]));
    segments
}

fn random_character(random: &mut Rng) -> Character {
    let mut between = |low: f64, high: f64| low + random.f64() * (high - low);
    let body = [between(0.3, 1.0), between(0.4, 1.8)];
    let other =
        Character { gravity: between(15.0, 30.0), jump: between(7.0, 13.0), run: between(3.0, 7.0), body };
    if random.bool() { other } else { Character { body: [0.5, 1.0], ..HERO } }
}

#[test]
fn every_link_on_random_levels_lands() {
    let mut flights = 0;
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let segments = random_level(&mut random, 25, [24.0, 20.0], true);
        let game = Game { segments: &segments, character: random_character(&mut random), skin: 1e-5 };
        let options = game.character.options().fixed_jump(seed % 5 == 0);
        let world = Platformer::new(&level(&segments), &options).unwrap();
        flights += make_every_move(&game, &world, 1.0, f64::INFINITY, &format!("seed {seed}"));
    }
    println!("{flights} flights");
    assert!(flights > 20_000);
}

#[test]
fn limited_falls_and_drops_through_platforms_land() {
    let (mut flights, mut drops) = (0, 0);
    for seed in 0..150 {
        let mut random = Rng::with_seed(5000 + seed);
        let segments = random_level(&mut random, 25, [24.0, 20.0], true);
        let game = Game { segments: &segments, character: random_character(&mut random), skin: 1e-5 };
        let cap = 2.0 + 14.0 * random.f64();
        let options =
            game.character.options().fixed_jump(seed % 5 == 0).max_fall_speed(cap).drop_through(true);
        let built = Platformer::new(&level(&segments), &options).unwrap();
        let world = Platformer::from_bytes(&built.to_bytes()).unwrap();
        assert_eq!(world.to_bytes(), built.to_bytes());
        flights += make_every_move(&game, &world, 1.0, cap, &format!("seed {seed}, cap {cap}"));
        drops += world.graph().edges().filter(|edge| edge.kind == Some(MoveKind::DropThrough)).count();
    }
    println!("{flights} flights, {drops} through platforms");
    assert!(flights > 10_000 && drops > 300);
}

#[test]
fn only_a_character_that_drops_through_gets_under_a_lid() {
    for depth in [2.0, 9.0, 400.0] {
        let walls = [
            [[0.0, 0.0], [3.0, 0.0]],
            [[4.0, 0.0], [9.0, 0.0]],
            [[3.0, 0.0], [3.0, -depth]],
            [[4.0, 0.0], [4.0, -depth]],
            [[3.0, -depth], [4.0, -depth]],
        ];
        let mut shaft = level(&walls.map(|ends| (Material::Solid, ends)));
        shaft.add_segment(Material::OneWay, [[0.0, 0.0], [9.0, 0.0]]);
        let down = |options| {
            Platformer::new(&shaft, &options).unwrap().path([1.0, 0.0], [3.5, -depth], &Query::new())
        };
        assert_eq!(down(HERO.options()), Err(QueryError::Unreachable));
        let path = down(HERO.options().drop_through(true).max_fall_speed(5.0)).unwrap();
        let fall = path.moves().iter().find(|step| step.kind == MoveKind::DropThrough).unwrap();
        assert!((fall.duration - depth / 5.0 - 0.125).abs() < TIMESTEP, "{fall:?}");
    }
}

#[test]
fn a_landing_keeps_its_margin_from_brinks_and_hazards() {
    // The box is 0.6 wide, so it can stand on the far ledge from 12.7 until it meets the spikes at about 15.7.
    let segments = [
        (Material::Solid, [[0.0, 0.0], [10.0, 0.0]]),
        (Material::Solid, [[13.0, 0.0], [20.0, 0.0]]),
        (Material::Hazard, [[16.0, 0.1], [20.0, 0.1]]),
    ];
    for (margin, is_crossed) in [(0.0, true), (0.7, true), (1.4, true), (1.6, false)] {
        let world = Platformer::new(&level(&segments), &HERO.options().margin(margin)).unwrap();
        let graph = world.graph();
        let flights = graph.edges().filter(|edge| edge.kind != Some(MoveKind::Walk));
        for x in flights.map(|edge| graph.nodes().nth(edge.to).unwrap().position[0]) {
            assert!(
                [[-0.3, 10.3], [12.7, 15.7]]
                    .iter()
                    .any(|[low, high]| (low + margin..=high - margin).contains(&x)),
                "{x}"
            );
        }
        assert_eq!(world.path([1.0, 0.0], [14.0, 0.0], &Query::new()).is_ok(), is_crossed, "{margin}");
    }
}

/// Where a body can stand on each segment, left to right, in rows that can be walked from end to end.
fn standing_rows(game: &Game) -> Vec<Vec<Vector>> {
    let (half, mut rows) = (game.character.body[0] / 2.0, Vec::new());
    for &(_, [a, b]) in game.segments.iter().filter(|&&segment| super::simulation::can_stand_on(segment)) {
        let ([a, b], mut row) = (if a[0] < b[0] { [a, b] } else { [b, a] }, Vec::new());
        let height = |x: f64| a[1] + (b[1] - a[1]) * ((x - a[0]) / (b[0] - a[0])).clamp(0.0, 1.0);
        let (first, last) = (a[0] - half + 1e-3, b[0] + half - 1e-3);
        let count = ((last - first) / 0.1).ceil();
        for x in (0..=count as u32).map(|step| first + (last - first) * f64::from(step) / count) {
            let at = [x, height(x - half).max(height(x + half))];
            let lifted = |[x, y]: Vector| [x, y + if a[1] == b[1] { 0.0 } else { 0.04 }];
            let is_free = game.is_free(at, at);
            if !is_free || row.last().is_some_and(|&last| !game.is_free(lifted(last), lifted(at))) {
                rows.push(std::mem::take(&mut row));
            }
            row.extend(is_free.then_some(at));
        }
        rows.push(row);
    }
    rows.retain(|row| !row.is_empty());
    rows
}

/// The rows that some flight from this one lands on.
fn rows_in_one_flight(game: &Game, rows: &[Vec<Vector>], row: &[Vector]) -> BTreeSet<usize> {
    let Character { jump, run, .. } = game.character;
    let (first, last) = (row[0], row[row.len() - 1]);
    let mut launches = Vec::new();
    for sideways in (-8..=8).map(|step| run * f64::from(step) / 8.0) {
        for &at in row.iter().step_by(2).chain([&last]) {
            launches.extend([0.4, 0.6, 0.8, 0.9, 1.0].map(|share| (at, [sideways, jump * share])));
        }
        let brink = if sideways < 0.0 { [first[0] - 2e-3, first[1]] } else { [last[0] + 2e-3, last[1]] };
        launches.push((brink, [sideways, 0.0]));
    }
    let landing = |(from, velocity)| {
        let Outcome::Landed { at, .. } = game.fly(from, velocity, 2.6) else { return None };
        rows.iter()
            .position(|row| row.iter().any(|&place| distance(place, at) < 0.08 && game.is_free(at, place)))
    };
    launches.into_iter().filter_map(landing).collect()
}

#[test]
fn the_graph_reaches_whatever_brute_force_does() {
    let (mut found, mut missed) = (0, 0);
    for seed in 0..40 {
        let mut random = Rng::with_seed(1000 + seed);
        let segments = random_level(&mut random, 8, [13.0, 9.0], false);
        let game = Game { segments: &segments, character: random_character(&mut random), skin: 1e-5 };
        let world = Platformer::new(&level(&segments), &game.character.options()).unwrap();
        let rows = standing_rows(&game);
        let next: Vec<_> = rows.iter().map(|row| rows_in_one_flight(&game, &rows, row)).collect();
        for start in 0..rows.len() {
            let (mut reached, mut open) = (BTreeSet::from([start]), vec![start]);
            while let Some(row) = open.pop() {
                open.extend(next[row].iter().filter(|&&row| reached.insert(row)));
            }
            for goal in reached.into_iter().filter(|&goal| goal != start) {
                let [from, to] = [start, goal].map(|row| rows[row][rows[row].len() / 2]);
                match world.path(from, to, &Query::new().snap(0.05)) {
                    Ok(_) => found += 1,
                    Err(error) => {
                        missed += 1;
                        println!("seed {seed}: {from:?} to {to:?}: {error}");
                    }
                }
            }
        }
    }
    println!("the graph reached {found} and missed {missed}");
    assert!(found > 1000 && missed == 0);
}

#[test]
fn real_levels_build_route_draw_and_fly() {
    let Some(folder) = shared().map(|shared| shared.join("data/platformer")) else { return };
    // Each has a unit to scale the character by, its solid layers, and a route that takes more than walking.
    let levels: [(&str, f64, &[&str], [Vector; 2]); 5] = [
        ("arcade/map_with_ladders.json", 160.0, &["Platforms"], [[100.0, 2048.0], [2200.0, 256.0]]),
        ("melonjs/map1.tmx", 70.0, &[], [[260.0, 980.0], [1780.0, 490.0]]),
        ("sticker-knight/sandbox.tmx", 96.0, &["ground", "bounds"], [[100.0, 991.0], [2100.0, 991.0]]),
        ("ldtk/Typical_2D_platformer_example.ldtk", 16.0, &[], [[184.0, 208.0], [504.0, 288.0]]),
        ("ldtk/AutoLayers_5_Advanced.ldtk", 8.0, &[], [[100.0, 40.0], [100.0, 288.0]]),
    ];
    for (name, tile, layers, [from, to]) in levels {
        let options =
            layers.iter().fold(LevelOptions::new(), |options, &name| options.layer(name, Material::Solid));
        let level = Level::import(folder.join(name), &options).unwrap();
        for body in [[0.7, 0.9], [1.0, 1.5]] {
            let character = Character {
                gravity: 30.0 * tile,
                jump: 14.5 * tile,
                run: 6.0 * tile,
                body: body.map(|side| side * tile),
            };
            let world = Platformer::new(&level, &character.options()).unwrap();
            let segments = saved_segments(&world);
            let flights = make_every_move(
                &Game { segments: &segments, character, skin: tile * 1e-5 },
                &world,
                -1.0,
                f64::INFINITY,
                name,
            );
            println!("{name}: {flights} flights");
            assert!(flights > 10, "{name}");
            let (game, cap) = (Game { segments: &segments, character, skin: tile * 1e-5 }, 9.0 * tile);
            let careful = character.options().max_fall_speed(cap).drop_through(true).margin(tile / 2.0);
            let flights =
                make_every_move(&game, &Platformer::new(&level, &careful).unwrap(), -1.0, cap, name);
            println!("{name}: {flights} flights with a limit on falls");
            assert!(flights > 10, "{name}");
            match world.path(from, to, &Query::new().snap(4.0 * tile)) {
                Ok(path) => assert!(path.moves().iter().any(|step| step.kind != MoveKind::Walk), "{name}"),
                Err(error) => assert!(body[1] > 1.0 && error == QueryError::Unreachable, "{name}: {error}"),
            }
            let picture = tempfile::tempdir().unwrap();
            world.sketch(&View::new().pixels(200)).unwrap().save(picture.path().join("level.png")).unwrap();
        }
    }
}
