//! The bake from end to end: picks a backend and calls the stages in order.

mod backend;
mod cells;
mod explain;
mod fixtures;
#[cfg(feature = "import")]
mod json;
#[cfg(feature = "__gpu")]
pub mod majors;
mod obstacles;
mod options;
mod patches;
pub(crate) mod quantise;
mod rebake;
mod section;

use std::time::Instant;

pub use self::backend::adapters;
use self::fixtures::{Survey, keep_reached};
pub use self::options::{Backend, BakeOptions};
use crate::grid::straighten::Walls;
use crate::grid::{Triangle, Volume};
use crate::mesh::{Scratch, TriMesh};
use crate::values::error::{Error, Result};
use crate::values::frame::Frame;
use crate::values::obstacle::Obstacle;
use crate::values::point::Point;
use crate::values::progress::Stages;
use crate::values::scene::Scene;
use crate::worlds::corridor::Map;
use crate::worlds::corridor::baked::BakedMap;
use crate::worlds::corridor::layout::Layout;
use crate::worlds::corridor::solids::Solids;

/// Reads a mesh, image or map file, by its extension, and bakes it.
#[cfg(feature = "import")]
pub fn bake_file(path: impl AsRef<std::path::Path>, options: &BakeOptions) -> Result<Map> {
    let path = path.as_ref();
    bake(&Scene::import(path, options)?, options).map_err(|error| error.in_file(path))
}

#[cfg(feature = "import")]
impl Scene {
    /// Reads a mesh, image or map file, by its extension. The options say how to read an image.
    pub fn import(path: impl AsRef<std::path::Path>, options: &BakeOptions) -> Result<Self> {
        options.check()?;
        let import = crate::io::import::ImportOptions { cell: options.cell_size, ..options.import.clone() };
        crate::io::import::read_scene(path.as_ref(), &import)
    }
}

/// Turns a scene into a map that answers queries for agents of any radius.
pub fn bake(scene: &Scene, options: &BakeOptions) -> Result<Map> {
    options.check()?;
    let mut notes = scene.notes.clone();
    let (mut started, mut stages) = (Instant::now(), options.stages());
    let job = stages
        .time("quantise", || Job::new(quantise::quantise(scene, options, &mut notes)?, &scene.obstacles))?;
    let opening = Instant::now();
    let mut device = backend::open(options.backend, &job.volume, &mut notes)?;
    started += opening.elapsed();
    let found = match backend::run(device.as_ref(), &job.volume, &mut stages) {
        Err(cause @ Error::Gpu(_)) if options.backend == Backend::Auto => {
            device = None;
            notes.push(backend::fallback_note(&cause));
            backend::run(None, &job.volume, &mut stages)?
        }
        found => found?,
    };
    let mut map = job.finish(found, Some(scene), options, &mut stages)?;
    let adapter = device.map(|device| device.adapter().name.clone());
    map.report = Some(stages.report(adapter, started));
    map.notes = notes;
    Ok(map)
}

/// A scene and its obstacles on the grid, ready for a backend.
pub(crate) struct Job {
    pub frame: Frame,
    pub volume: Volume,
    barriers: Vec<[[i32; 3]; 3]>,
}

impl Job {
    pub fn new<'a>(
        (frame, mut volume): (Frame, Volume),
        obstacles: impl IntoIterator<Item = &'a Obstacle>,
    ) -> Result<Self> {
        Ok(Self { barriers: obstacles::place(obstacles, frame, &mut volume)?, frame, volume })
    }

    /// The stages that follow the backend's.
    pub fn finish(
        self,
        (mut walls, mesh): (Walls, TriMesh),
        scene: Option<&Scene>,
        options: &BakeOptions,
        stages: &mut Stages,
    ) -> Result<Map> {
        let Self { mut frame, volume, barriers } = self;
        let layout = stages.time("gates", || {
            check_walkable(frame, &volume, &walls)?;
            let solids = if volume.shape.is_mesh() {
                Solids::new(
                    volume
                        .shape
                        .triangles()
                        .iter()
                        .map(|triangle| triangle.vertices)
                        .chain(barriers)
                        .collect(),
                )
            } else {
                quantise::lower_terrain(&mut frame, &mut walls);
                Solids::default()
            };
            let tolerance = frame.to_cells(options.straighten.unwrap_or(0.0));
            let recipe = options.recipe(volume.fills_notches);
            let baked = BakedMap::new(frame, &volume, (walls, mesh), tolerance, solids, recipe);
            Layout::new(baked).map_err(went_wrong)
        })?;
        let survey = Survey { scene, volume: &volume, options, layout: &layout };
        let mut fixtures = stages.time("zones and ledges", || survey.whole())?;
        let scratch = &mut Scratch::default();
        let starts = options.reachable_from.iter().map(|&point| triangle_at(&layout, scratch, point));
        let starts: Vec<u32> = starts.collect::<Result<_>>()?;
        let layout =
            if starts.is_empty() { layout } else { keep_reached(layout, &mut fixtures.ledges, &starts)? };
        let mut map = Map::new(layout, stages);
        map.change(|live, relief| live.set_fixtures(relief, fixtures));
        Ok(map)
    }
}

/// Refuses a scene with no floor, or one whose floors are slivers that only rounding up to cells made walkable.
fn check_walkable(frame: Frame, volume: &Volume, walls: &Walls) -> Result<()> {
    let cells: f64 = walls.runs.iter().map(|run| f64::from(run.end - u32::from(run.start[0]))).sum();
    let cause = if volume.shape.is_mesh() {
        let walkable = volume
            .shape
            .triangles()
            .iter()
            .chain(&volume.obstacle_tops)
            .filter(|triangle| triangle.walkable == 1);
        match walkable.map(Triangle::area).sum::<f64>() {
            0.0 => "no face is level and wide enough to be a floor; look at --up, --slope and --cell",
            _ if cells == 0.0 => "no floor has room above it; look at --height and --scale",
            area if area < cells / 2.0 => {
                "the floors are much narrower than a cell; look at --cell and --scale"
            }
            _ => return Ok(()),
        }
    } else if cells > 0.0 {
        return Ok(());
    } else if frame.axes.is_flat() {
        "every cell is blocked; look at --image and --unknown-is-free"
    } else {
        "every pixel is missing or too steep; look at --height-scale, --cell and --slope"
    };
    Err(Error::invalid(format!("nothing is walkable: {cause}")))
}

fn triangle_at(layout: &Layout, scratch: &mut Scratch, point: Point) -> Result<u32> {
    let place = layout.locate(scratch, layout.frame.to_grid(point)?, 0.0, layout.snap_limit(0.0, None));
    place
        .map(|place| place.spot.triangle)
        .ok_or_else(|| Error::invalid(format!("--reachable-from {point:?} is not on any floor")))
}

fn went_wrong(fault: &str) -> Error {
    Error::invalid(format!("the bake went wrong: {fault}"))
}
