//! The bake from end to end: picks a backend and calls the stages in order.

mod backend;
mod cells;
mod debug;
mod explain;
mod fixtures;
#[cfg(feature = "import")]
mod json;
#[cfg(all(feature = "__gpu", not(target_family = "wasm")))]
pub mod majors;
mod obstacles;
mod options;
mod patches;
pub(crate) mod quantise;
mod rebake;
mod section;

pub use self::backend::adapters;
use self::fixtures::{Survey, keep_reached};
pub use self::options::{Backend, BakeOptions};
use crate::grid::driver::WallsAndAxis;
use crate::grid::straighten::Walls;
use crate::grid::{Triangle, Volume};
use crate::mesh::{Scratch, TriMesh};
use crate::values::error::{Error, Result};
use crate::values::frame::Frame;
use crate::values::obstacle::Obstacle;
use crate::values::point::Point;
use crate::values::progress::{Instant, Stages};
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
    let mut baking = Baking::start(scene, options)?;
    let opening = Instant::now();
    let device = backend::open(options.backend, &baking.job.volume, &mut baking.notes)?;
    baking.started += opening.elapsed();
    let shaded = device.map(|device| {
        Ok((device.run(&baking.job.volume, &mut baking.stages)?, device.adapter().name.clone()))
    });
    baking.finish(shaded)
}

/// As [`bake`], for a browser, where no thread may wait for a GPU.
///
/// [`Backend::Auto`] uses WebGPU wherever there is an adapter. The stages on the CPU do not yield, so call it in a worker.
#[cfg(all(target_family = "wasm", feature = "wgpu-31"))]
pub async fn bake_async(scene: &Scene, options: &BakeOptions) -> Result<Map> {
    use crate::gpu::v31::backend::browser::BrowserGpu;

    let mut baking = Baking::start(scene, options)?;
    if options.backend == Backend::Cpu {
        return baking.finish(None);
    }
    let opening = baking.stages.begin("device");
    let gpu = BrowserGpu::open().await;
    baking.started += opening.elapsed();
    let shaded = async { gpu?.run(&baking.job.volume, &mut baking.stages).await }.await;
    baking.finish(Some(shaded))
}

/// A whole bake, on either side of its shaders.
struct Baking<'a> {
    scene: &'a Scene,
    options: &'a BakeOptions,
    job: Job,
    notes: Vec<String>,
    stages: Stages,
    started: Instant,
}

impl<'a> Baking<'a> {
    fn start(scene: &'a Scene, options: &'a BakeOptions) -> Result<Self> {
        options.check()?;
        let (mut notes, started, mut stages) = (scene.notes.clone(), Instant::now(), options.stages());
        let job = stages.time("quantise", || {
            Job::new(quantise::quantise(scene, options, &mut notes)?, &scene.obstacles)
        })?;
        Ok(Self { scene, options, job, notes, stages, started })
    }

    /// Takes what the shaders found and their adapter's name, if they were tried.
    fn finish(self, shaded: Option<Result<(WallsAndAxis, String)>>) -> Result<Map> {
        let Self { scene, options, job, mut notes, mut stages, started } = self;
        let (found, adapter) = match shaded {
            Some(Err(cause @ Error::Gpu(_))) if options.backend == Backend::Auto => {
                notes.push(backend::fallback_note(&cause));
                (None, None)
            }
            shaded => shaded.transpose()?.unzip(),
        };
        let found = found.map_or_else(|| backend::run_on_cpu(&job.volume, &mut stages), Ok)?;
        let mut map =
            job.finish(backend::triangulate(found, &mut stages)?, Some(scene), options, &mut stages)?;
        map.report = Some(stages.report(adapter, started));
        map.notes = notes;
        Ok(map)
    }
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
