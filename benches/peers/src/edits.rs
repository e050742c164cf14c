//! Changes to a map in use: obstacles beside DetourTileCache, queries after many changes, and re-bakes.

use std::collections::VecDeque;
use std::f64::consts::TAU;

use clearway::{BakeOptions, Edit, Map, Obstacle, Point, Query, Route, Scene, bake};
use glam::Vec3;

use crate::measure::{REPEATS, least, on_threads, once, table, thread_clock};
use crate::queries::{Run, pairs};
use crate::scenes::Level;
use crate::tile_cache::TileCache;
use crate::{Result, recast};

/// How many boxes come and go in a timed run, and how many stand at once.
const BOXES: usize = 2000;
const STANDING: usize = 100;
const HEIGHT: f64 = 10.0;

/// A level, and what is put on it.
struct Site {
    name: &'static str,
    level: Level,
    straighten: Option<f64>,
    radius: f64,
    /// The shortest side of a building. The longest is twice that.
    building: f64,
}

#[derive(Clone, Copy)]
struct Block {
    at: Point,
    sides: [f64; 2],
    turn: f64,
}

impl Block {
    fn obstacle(self) -> Obstacle {
        Obstacle::cuboid(self.sides, HEIGHT).at(self.at).turned(self.turn)
    }
}

fn sites() -> Result<[Site; 3]> {
    let aurora = |name, straighten| -> Result<Site> {
        Ok(Site { name, level: Level::grid("Aurora.map")?, straighten, radius: 1.0, building: 8.0 })
    };
    Ok([
        Site { name: "city", level: Level::city(2048)?, straighten: None, radius: 0.6, building: 4.0 },
        aurora("Aurora", Some(recast::DEFAULT_ERROR.into()))?,
        aurora("Aurora, exact walls", None)?,
    ])
}

impl Site {
    fn scene(&self, level: &Level) -> Result<(Scene, BakeOptions)> {
        let (scene, options) = level.for_clearway()?;
        Ok((scene, self.straighten.into_iter().fold(options, BakeOptions::straighten)))
    }

    fn bake(&self, level: &Level) -> Result<Map> {
        let (scene, options) = self.scene(level)?;
        Ok(bake(&scene, &options)?)
    }
}

/// Boxes at any angle, each with its middle on the ground. They overlap walls and each other.
fn blocks(map: &Map, least_side: f64) -> impl Iterator<Item = Block> + use<> {
    let (map, mut random) = (map.clone(), fastrand::Rng::with_seed(2));
    let [low, high] = map.bounds();
    let block = move || {
        let [x, z] = [0, low.len() - 1].map(|axis| low[axis] + (high[axis] - low[axis]) * random.f64());
        let at = if low.len() == 2 { Point::from([x, z]) } else { Point::from([x, 0.0, z]) };
        Block { at, sides: [(); 2].map(|()| least_side * (1.0 + random.f64())), turn: TAU * random.f64() }
    };
    std::iter::repeat_with(block).filter(move |block| map.nearest(block.at, &Query::new().snap(0.0)).is_ok())
}

/// The mean and the 99th percentile in microseconds, where each change counts with its least time in several runs.
fn spread(mut run: impl FnMut() -> Result<Vec<f64>>) -> Result<[f64; 2]> {
    let mut times = run()?;
    for _ in 1..REPEATS {
        times.iter_mut().zip(run()?).for_each(|(time, again)| *time = time.min(again));
    }
    times.sort_by(f64::total_cmp);
    Ok([times.iter().sum::<f64>() / times.len() as f64, times[times.len() * 99 / 100]].map(|time| time * 1e3))
}

/// The time to add each box, and to remove it some boxes later.
fn come_and_go<W, Id>(
    world: &mut W,
    blocks: &[Block],
    add: impl Fn(&mut W, usize, Block) -> Result<Id>,
    remove: impl Fn(&mut W, Id) -> Result,
) -> Result<Vec<f64>> {
    let (mut standing, mut times) = (VecDeque::new(), Vec::new());
    for index in 0..blocks.len() + STANDING {
        if let Some(id) = (index >= STANDING).then(|| standing.pop_front()).flatten() {
            let (time, removed) = once(thread_clock, || remove(world, id));
            times.push(removed.map(|()| time)?);
        }
        if let Some(&block) = blocks.get(index) {
            let (time, id) = once(thread_clock, || add(world, index, block));
            standing.push_back(id?);
            times.push(time);
        }
    }
    Ok(times)
}

/// Also returns the time of the map's first edit, in milliseconds.
fn ours(mut map: Map, blocks: &[Block]) -> Result<([f64; 2], f64)> {
    let add = |map: &mut Map, index: usize, block: Block| {
        map.edit(&Edit::new().obstacle(index.to_string(), block.obstacle()))?;
        Ok(index)
    };
    let remove =
        |map: &mut Map, index: usize| Ok(map.edit(&Edit::new().remove(index.to_string())).map(drop)?);
    let first = come_and_go(&mut map, &blocks[..1], add, remove)?[0];
    Ok((spread(|| come_and_go(&mut map.clone(), blocks, add, remove))?, first))
}

/// With the size of tile that is quickest.
fn theirs(site: &Site, blocks: &[Block]) -> Result<([f64; 2], i32)> {
    let add = |cache: &mut TileCache, _, Block { at, sides: [width, depth], turn }| {
        let [centre, size] = [[at[0], HEIGHT / 2.0, at[at.len() - 1]], [width, HEIGHT, depth]]
            .map(|numbers| Vec3::from(numbers.map(|number| number as f32)));
        cache.add(centre, size, turn as f32)
    };
    let mut best = ([f64::INFINITY; 2], 0);
    for side in [24, 32, 48, 64] {
        let mut cache = TileCache::new(&site.level, site.radius as f32, side)?;
        let times = spread(|| come_and_go(&mut cache, blocks, add, TileCache::remove))?;
        best = if times[0] < best.0[0] { (times, side) } else { best };
    }
    Ok(best)
}

pub fn obstacles() -> Result {
    table(
        "Adding or removing a building",
        "Scene | Clearway: mean, p99 | DetourTileCache: mean, p99 | Clearway's share | Ten times the map | A map's first edit",
    );
    for site in sites()? {
        let on = |level: &Level| -> Result<_> {
            let map = site.bake(level)?;
            let blocks: Vec<Block> = blocks(&map, site.building).take(BOXES).collect();
            Ok((ours(map, &blocks)?, blocks))
        };
        let ((([mean, p99], first), blocks), (([large, _], _), _)) =
            (on(&site.level)?, on(&site.level.repeated([5, 2]))?);
        let ([their_mean, their_p99], side) = theirs(&site, &blocks)?;
        println!(
            "| {} | {mean:.0} µs, {p99:.0} µs ({:.1}×) | {their_mean:.0} µs, {their_p99:.0} µs (tiles of {side}) | {:.2} | {large:.0} µs ({:.2}×) | {first:.1} ms |",
            site.name,
            p99 / mean,
            mean / their_mean,
            large / mean
        );
    }
    Ok(())
}

pub fn wear() -> Result {
    const OBSTACLES: usize = 1000;
    const CHANGES: usize = 100_000;
    table(
        "`short` among 1,000 obstacles, after 100,000 changes",
        "Scene | Edited | A fresh bake of the same shapes | Time | Length | Over the edited map's optimum: mean, worst | Pairs",
    );
    for site in sites()? {
        let (mut map, mut standing, mut random) =
            (site.bake(&site.level)?, Vec::new(), fastrand::Rng::with_seed(3));
        // A thousand buildings would leave few routes.
        for (index, block) in blocks(&map, site.building / 4.0).take(OBSTACLES + CHANGES).enumerate() {
            standing.resize(OBSTACLES, block);
            let id = if index < OBSTACLES { index } else { random.usize(..OBSTACLES) };
            standing[id] = block;
            map.edit(&Edit::new().obstacle(id.to_string(), block.obstacle()))?;
        }
        let (mut scene, options) = site.scene(&site.level)?;
        standing.iter().try_for_each(|block| scene.add_obstacle(block.obstacle()))?;
        let (fresh, query) = (bake(&scene, &options)?, Query::new().radius(site.radius));
        let (heart, roomy) = (fresh.islands(site.radius)?[0].widest.centre, query.snap(0.0));
        let pairs = pairs(map.bounds(), |point| {
            [&map, &fresh].iter().all(|map| map.path(point, heart, &roomy).is_ok())
        });
        let length = |map: &Map, [from, to]: [Point; 2], route| {
            Some(map.path(from, to, &query.route(route)).ok()?.length())
        };
        let [edited, baked] =
            [&map, &fresh].map(|map| Run::new(&pairs, |pair| length(map, pair, Route::Short)));
        let exact = Run::single(&pairs, |pair| length(&map, pair, Route::Exact));
        let [beside_bake, excesses] = [&baked, &exact].map(|other| edited.excesses(other));
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        println!(
            "| {} | {:.0} µs | {:.0} µs | {:.2}× | {:+.3}% | {:.3}%, {:.1}% | {} |",
            site.name,
            edited.mean(),
            baked.mean(),
            edited.mean() / baked.mean(),
            mean(&beside_bake),
            mean(&excesses),
            excesses.iter().copied().fold(0.0, f64::max),
            beside_bake.len()
        );
    }
    Ok(())
}

pub fn rebakes() -> Result {
    table(
        "Re-baking 64² cells round a new building, on one thread",
        "Scene | Mean | Slowest | The whole bake | Share",
    );
    for site in sites()? {
        let (scene, options) = site.scene(&site.level)?;
        let (whole, times) = on_threads(1, || -> Result<_> {
            let (whole, mut map) = (least(thread_clock, || bake(&scene, &options)), bake(&scene, &options)?);
            let mut times = Vec::new();
            for block in blocks(&map, site.building).take(40) {
                let (mut changed, at, half) = (scene.clone(), block.at, 31.5 * map.cell_size());
                changed.add_obstacle(block.obstacle())?;
                let [low, high] = [-half, half].map(|offset| [at[0] + offset, at[at.len() - 1] + offset]);
                let (time, change) = once(thread_clock, || map.rebake(&changed, low, high));
                times.push(change?.bounds.map(|_| time).ok_or("a building changes the map")?);
            }
            Ok((whole, times))
        })?;
        let (mean, slowest) =
            (times.iter().sum::<f64>() / times.len() as f64, times.iter().copied().fold(0.0, f64::max));
        println!(
            "| {} | {mean:.1} ms | {slowest:.1} ms | {whole:.0} ms | 1/{:.1} |",
            site.name,
            whole / mean
        );
    }
    Ok(())
}
