//! The bake from end to end: picks a backend and calls the stages in order.

mod backend;
mod options;
mod quantise;

use std::time::Instant;

use glam::IVec2;

use self::backend::Device;
pub use self::backend::{Adapter, adapters};
pub use self::options::{Backend, BakeOptions};
pub(crate) use self::quantise::quantise;
use crate::corridor::Map;
use crate::corridor::layout::Layout;
use crate::error::{Error, Result};
use crate::field::outline::Outline;
use crate::field::{Matter, Triangle, UNITS_PER_CELL, Volume};
use crate::frame::Frame;
use crate::gate::Scratch;
use crate::geom::orient;
use crate::point::Point;
use crate::progress::{BakeReport, Stages};
use crate::scene::Scene;

/// Reads a mesh, image or map file, by its extension, and bakes it.
#[cfg(feature = "import")]
pub fn bake_file(path: impl AsRef<std::path::Path>, options: &BakeOptions) -> Result<Map> {
    options.check()?;
    let path = path.as_ref();
    bake(&crate::import::read_scene(path, &options.import)?, options).map_err(|error| error.in_file(path))
}

/// Turns a scene into a map that answers queries for agents of any radius.
pub fn bake(scene: &Scene, options: &BakeOptions) -> Result<Map> {
    options.check()?;
    let mut notes = scene.notes.clone();
    let mut device = Device::open(options.backend, &mut notes)?;
    let (started, stages) =
        (Instant::now(), &mut Stages { listener: options.listener.clone(), times: Vec::new() });

    let (frame, volume) = stages.time("quantise", || quantise(scene, options, &mut notes))?;
    let (outline, discs) = match device.find_discs(&volume, stages) {
        Err(cause @ Error::Gpu(_)) if options.backend == Backend::Auto => {
            device = Device::fall_back(&cause, &mut notes);
            device.find_discs(&volume, stages)?
        }
        found => found?,
    };
    check_walkable(frame, &volume, &outline)?;
    let layout = stages.time("gates", || {
        keep_reachable(Layout::new(frame, volume, outline, discs)?, &options.reachable_from)
    })?;
    let mut map = Map::new(layout, stages);
    let waypoints = stages.time("waypoints", || map.waypoint_count());

    let (adapter, stages) = (device.adapter_name(), std::mem::take(&mut stages.times));
    map.report = Some(BakeReport { adapter, duration: started.elapsed(), stages, waypoints, notes });
    Ok(map)
}

/// Refuses a scene with no floor, or one whose floors are slivers that only rounding up to cells made walkable.
fn check_walkable(frame: Frame, volume: &Volume, outline: &Outline) -> Result<()> {
    let cells: f64 = outline.runs.iter().map(|run| f64::from(run.end - u32::from(run.start[0]))).sum();
    let cause = match &volume.matter {
        Matter::Triangles(triangles) => match triangles.iter().map(walkable_area).sum::<f64>() {
            0.0 => "no face is level and wide enough to be a floor; look at --up, --slope and --cell",
            _ if cells == 0.0 => "no floor has room above it; look at --height and --scale",
            area if area < cells / 2.0 => {
                "the floors are much narrower than a cell; look at --cell and --scale"
            }
            _ => return Ok(()),
        },
        Matter::Terrain(_) if cells > 0.0 => return Ok(()),
        Matter::Terrain(_) if frame.axes.dimensions() == 2 => {
            "every cell is blocked; look at --image and --unknown-is-free"
        }
        Matter::Terrain(_) => {
            "every pixel is missing or too steep; look at --height-scale, --cell and --slope"
        }
    };
    Err(Error::invalid(format!("nothing is walkable: {cause}")))
}

/// In cells, in plan view.
fn walkable_area(triangle: &Triangle) -> f64 {
    let [a, b, c] =
        triangle.vertices.map(|[x, y, _]| IVec2::new(x, y).as_dvec2() / f64::from(UNITS_PER_CELL));
    f64::from(triangle.walkable) * orient(a, b, c).abs() / 2.0
}

fn keep_reachable(layout: Layout, points: &[Point]) -> Result<Layout> {
    if points.is_empty() {
        return Ok(layout);
    }
    let scratch = &mut Scratch::default();
    let triangle_at = |&point: &Point| {
        let place = layout.locate(scratch, layout.frame.to_grid(point)?, 0.0, layout.leash(0.0, None));
        place
            .map(|place| place.spot.triangle)
            .ok_or_else(|| Error::invalid(format!("--reachable-from {point:?} is not on any floor")))
    };
    let triangles: Vec<u32> = points.iter().map(triangle_at).collect::<Result<_>>()?;
    layout.keep_islands_of(scratch, &triangles)
}
