//! Times surface builds at two sizes, and queries against petgraph's A* on the same graph.
//!
//! Real levels are included when `CLEARWAY_SHARED` names their folder.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use clearway::{Point, Query, Result, Surface, SurfaceOptions};
use petgraph::graph::{DiGraph, NodeIndex};

const QUERIES: usize = 1000;

/// The least of three times in milliseconds, without reading the file.
fn time_build(file: &Path, spacing: f64) -> Result<(Surface, f64)> {
    let started = Arc::new(Mutex::new(Instant::now()));
    let clock = started.clone();
    let options = SurfaceOptions::new().spacing(spacing).on_stage(move |stage| {
        if stage == "tree" {
            *clock.lock().unwrap() = Instant::now();
        }
    });
    let build = || {
        Surface::import(file, &options).map(|it| (it, started.lock().unwrap().elapsed().as_secs_f64() * 1e3))
    };
    Ok([build()?, build()?, build()?].into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap())
}

/// The mean time in microseconds.
fn time_each<T, R>(items: &[T], run: impl Fn(&T) -> R) -> f64 {
    let started = Instant::now();
    items.iter().for_each(|item| drop(black_box(run(item))));
    started.elapsed().as_secs_f64() * 1e6 / items.len() as f64
}

fn time_queries(surface: &Surface) {
    let (graph, mut random) = (surface.graph(), fastrand::Rng::with_seed(1));
    let places: Vec<Point> = graph.nodes().map(|node| node.position).collect();
    let peer = DiGraph::<(), f64>::from_edges(
        graph.edges().map(|edge| (edge.from as u32, edge.to as u32, edge.cost)),
    );
    let ours = |&[from, to]: &[usize; 2]| surface.path(places[from], places[to], &Query::new());
    let theirs = |&[from, to]: &[usize; 2]| {
        let estimate = |node: NodeIndex| places[node.index()].distance(places[to]);
        petgraph::algo::astar(
            &peer,
            NodeIndex::new(from),
            |node| node.index() == to,
            |edge| *edge.weight(),
            estimate,
        )
    };
    for (name, hops) in [("2 or 3 hops", 2..4), ("any length", 2..usize::MAX)] {
        let pairs =
            std::iter::repeat_with(|| [(); 2].map(|()| random.usize(..peer.node_count()))).take(30 * QUERIES);
        let is_wanted =
            |pair: &[usize; 2]| ours(pair).is_ok_and(|path| hops.contains(&(path.points().len() - 1)));
        let pairs: Vec<[usize; 2]> = pairs.filter(is_wanted).take(QUERIES).collect();
        // Small batches in turn, each the best of three, keep a busy machine fair to both.
        let (mut own, mut other) = (0.0, 0.0);
        for batch in pairs.chunks(100) {
            let rounds = [(); 3].map(|()| [time_each(batch, ours), time_each(batch, theirs)]);
            let [first, second] =
                [0, 1].map(|side| rounds.iter().map(|round| round[side]).fold(f64::MAX, f64::min));
            let share = batch.len() as f64 / pairs.len() as f64;
            (own, other) = (own + first * share, other + second * share);
        }
        // A nudge takes each end off the graph's points, so it must find shots of its own.
        let nudged =
            |point: usize| <[f64; 3]>::from(places[point]).map(|value| value + surface.spacing() * 0.005);
        let free = time_each(&pairs, |&[from, to]| surface.path(nudged(from), nudged(to), &Query::new()));
        println!(
            "  {name}: {own:.1} µs, petgraph {other:.1} µs, {:.1}× faster; off the points {free:.1} µs",
            other / own
        );
    }
}

fn main() -> Result<()> {
    // Each has the spacings that give about 4,000 points and ten times as many.
    let mut levels =
        vec![(PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/courtyard.obj")), [0.52, 0.16])];
    if let Some(shared) = std::env::var_os("CLEARWAY_SHARED").map(PathBuf::from) {
        let real = [("nav_test.obj", [2.0, 0.56]), ("house.obj", [1.2, 0.3]), ("zdm2.glb", [5.0, 1.1])];
        levels.extend(real.map(|(name, spacings)| (shared.join("data/levels").join(name), spacings)));
    }
    for (file, [coarse, fine]) in levels {
        let ((small, small_time), (large, large_time)) =
            (time_build(&file, coarse)?, time_build(&file, fine)?);
        let [few, many] = [&small, &large].map(|surface| surface.graph().nodes().len());
        println!(
            "{}: {few} points in {small_time:.0} ms, {many} in {large_time:.0} ms; {:.1}× the points, {:.1}× the time",
            file.file_name().unwrap_or_default().display(),
            many as f64 / few as f64,
            large_time / small_time
        );
        time_queries(&small);
    }
    Ok(())
}
