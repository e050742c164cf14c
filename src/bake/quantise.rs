//! Puts a scene on the integer grid, as `obstacles.rs` does its obstacles. The grid stages then give exact results.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::BakeOptions;
use super::patches::patches;
use crate::base::geom::clip_to_box;
use crate::grid::quantiser::{MAX_OFFSET, Quantiser};
use crate::grid::straighten::Walls;
use crate::grid::{AgentLimits, MAX_HEIGHT, Triangle, UNITS_PER_CELL, Volume, VolumeShape};
use crate::values::error::{Error, Result};
use crate::values::frame::{Axes, Frame};
use crate::values::range::check_ranges;
use crate::values::scene::{Heightmap, MAX_SIDE, Mesh, Occupancy, Scene, Shape};

const UNITS: f64 = UNITS_PER_CELL as f64;
/// The most cells that a mesh may cover.
const MAX_CELLS: f64 = (1 << 28) as f64;
/// A mesh may be this many times as tall as the agent, which bounds the loop over a column.
pub const MAX_LAYERS: f64 = 16_000.0;
/// A cell size is chosen to give about this many cells at most.
const USUAL_CELLS: f64 = 8e6;
pub const PLAN_AGENT: AgentLimits = AgentLimits { headroom: 1, step: 0, rise: 0, climb: 0 };

/// An upright triangle in world units, and whether it is walkable.
pub type MeshPiece = ([DVec3; 3], bool);

pub fn quantise(scene: &Scene, options: &BakeOptions, notes: &mut Vec<String>) -> Result<(Frame, Volume)> {
    let is_mesh = matches!(scene.shape, Shape::Mesh(_));
    if !is_mesh && (options.bounds.is_some() || options.scale != 1.0) {
        return Err(Error::invalid(
            "--bounds and --scale apply only to meshes; --cell sets the size of a pixel",
        ));
    }
    if !is_mesh && options.close_cracks > 0.0 {
        notes.push("--close-cracks was ignored, because the scene is not a mesh.".into());
    }
    if options.height_scale.is_some() && !matches!(scene.shape, Shape::Heightmap(_)) {
        notes.push("--height-scale was ignored, because the scene is not a heightmap.".into());
    }
    let (frame, volume) = match &scene.shape {
        Shape::Mesh(mesh) => quantise_mesh(mesh, options, notes),
        Shape::Heightmap(heightmap) => quantise_heightmap(heightmap, options, notes),
        Shape::Occupancy(occupancy) => Ok(quantise_occupancy(occupancy, options, notes)),
    }?;
    check_ranges(&[("a cell (--cell, or the map's resolution)", Some(frame.cell), 1e-12..=1e12)])?;
    Ok((frame, Volume { fills_notches: fills_notches(frame, options), ..volume }))
}

/// A tolerance that was given is applied later, to the exact walls.
pub fn fills_notches(frame: Frame, options: &BakeOptions) -> bool {
    options.straighten.is_none() && !frame.axes.is_flat()
}

pub fn volume(size: [u32; 2], agent: AgentLimits, shape: VolumeShape) -> Volume {
    Volume { size, agent, shape: Arc::new(shape), obstacle_tops: Vec::new(), fills_notches: false }
}

/// Each limit has a unit or two to spare, so that rounding never fails a ledge of exactly the step.
fn agent(options: &BakeOptions, cell: f64) -> AgentLimits {
    let units = |distance: f64| (distance / cell * UNITS).round().min(f64::from(MAX_HEIGHT - 4)) as u32;
    let (step, rise) = (units(options.step) + 1, (options.slope.to_radians().tan() * UNITS) as u32 + 3);
    AgentLimits { headroom: units(options.height).max(step + 2) - 1, step, rise, climb: step.max(rise) }
}

pub fn mesh_agent(options: &BakeOptions, cell: f64) -> AgentLimits {
    let agent = agent(options, cell);
    AgentLimits { climb: agent.climb.min(agent.headroom - 1), ..agent }
}

pub fn plan_frame(occupancy: &Occupancy, options: &BakeOptions) -> Frame {
    match occupancy.placement {
        None => Frame {
            axes: Axes::FlatYDown,
            origin: DVec3::ZERO,
            cell: options.cell_size.unwrap_or(1.0),
            heading: DVec2::X,
        },
        Some(placed) => Frame {
            axes: if placed.y_is_down { Axes::FlatYDown } else { Axes::FlatYUp },
            origin: placed.origin.extend(0.0),
            cell: placed.cell,
            heading: DVec2::from_angle(placed.yaw),
        },
    }
}

fn quantise_occupancy(
    occupancy: &Occupancy,
    options: &BakeOptions,
    notes: &mut Vec<String>,
) -> (Frame, Volume) {
    let frame = plan_frame(occupancy, options);
    if options.cell_size.is_some_and(|cell| cell != frame.cell) {
        notes.push(format!("--cell was ignored, because the map's own resolution is {}.", frame.cell));
    }
    let shape = VolumeShape::Terrain(occupancy.free.par_iter().map(|&free| u32::from(free)).collect());
    (frame, volume(occupancy.size, PLAN_AGENT, shape))
}

fn quantise_heightmap(
    heightmap: &Heightmap,
    options: &BakeOptions,
    notes: &mut Vec<String>,
) -> Result<(Frame, Volume)> {
    let surveyed = heightmap.pixel.map(|[width, height]| (width * height).sqrt());
    let cell = options.cell_size.or(surveyed).unwrap_or(1.0);
    if let Some([width, height]) = heightmap.pixel.filter(|_| options.cell_size.is_none()) {
        notes.push(format!("The file's pixels are {width:.3}×{height:.3}, so cells are squares of {cell:.3}; --cell sets them."));
    }
    let scale = height_scale(heightmap, cell, options);
    if heightmap.normalised && options.height_scale.is_none() {
        notes.push(format!("The image's value range spans a height of {scale}; --height-scale sets it."));
    }
    let [low, high] = [f32::min, f32::max]
        .map(|pick| f64::from(heightmap.heights.par_iter().copied().reduce(|| f32::NAN, pick)) * scale);
    let (frame, agent) = terrain_frame(DVec2::ZERO, [low, high], cell, options)?;
    let quantiser = quantiser(frame, [scale, 0.0], [f32::MIN, f32::MAX]);
    let heights = heightmap.heights.par_iter().map(|&height| quantiser.apply(height)).collect();
    Ok((frame, volume(heightmap.size, agent, VolumeShape::Terrain(heights))))
}

/// The world height of a pixel whose value is 1.
pub fn height_scale(heightmap: &Heightmap, cell: f64, options: &BakeOptions) -> f64 {
    let side = f64::from(heightmap.size[0].max(heightmap.size[1])) * cell;
    options.height_scale.unwrap_or(if heightmap.normalised { side / 8.0 } else { 1.0 })
}

/// The frame and agent limits for terrain that starts at a corner and lies between two heights.
pub fn terrain_frame(
    corner: DVec2,
    [low, high]: [f64; 2],
    cell: f64,
    options: &BakeOptions,
) -> Result<(Frame, AgentLimits)> {
    let origin = corner.extend(base_height(low, high, cell)?);
    if (origin.z / cell * UNITS).abs() > MAX_OFFSET {
        return Err(Error::invalid(format!(
            "a height of {low} is too far from 0 for cells of {cell}; use a larger --cell"
        )));
    }
    let agent = agent(options, cell);
    let frame = Frame { axes: Axes::Solid(options.up), origin, cell, heading: DVec2::X };
    Ok((frame, AgentLimits { headroom: agent.headroom.max(agent.climb + 1), ..agent }))
}

/// Reads the values in a range as the world heights `value × scale + offset`.
pub fn quantiser(frame: Frame, [scale, offset]: [f64; 2], values: [f32; 2]) -> Quantiser {
    let zero = (frame.origin.z / frame.cell).round();
    Quantiser::new(scale / frame.cell * UNITS, (offset / frame.cell - zero) * UNITS, values)
}

/// Puts the grid's zero just under the lowest floor, so that a map does not depend on the range its heights came in.
pub fn lower_terrain(frame: &mut Frame, walls: &mut Walls) {
    let steps = walls.steps.items_mut();
    let lowest = steps.par_iter().map(|step| step.height).min().unwrap_or(0);
    let cells = (lowest / UNITS_PER_CELL).saturating_sub(1);
    if cells > 0 {
        steps.par_iter_mut().for_each(|step| step.height -= cells * UNITS_PER_CELL);
        walls.corners.par_iter_mut().for_each(|site| site.packed -= cells * UNITS_PER_CELL);
        frame.origin.z = ((frame.origin.z / frame.cell).round() + f64::from(cells)) * frame.cell;
    }
}

/// The world height of the grid's zero: a whole number of cells, below everything.
pub fn base_height(low: f64, high: f64, cell: f64) -> Result<f64> {
    let (base, most) = (((low / cell).floor() - 1.0) * cell, MAX_HEIGHT / UNITS_PER_CELL);
    if (high - base) / cell >= f64::from(most) || base.is_infinite() {
        return Err(Error::invalid(format!(
            "heights from {low} to {high} span more than {most} cells of {cell}; use a larger --cell"
        )));
    }
    Ok(base)
}

fn quantise_mesh(mesh: &Mesh, options: &BakeOptions, notes: &mut Vec<String>) -> Result<(Frame, Volume)> {
    let axes = Axes::Solid(options.up);
    let region = region(options, axes)?;
    let pieces: Vec<MeshPiece> = mesh
        .triangles
        .par_iter()
        .flat_map_iter(|triangle| clip(corners(mesh, triangle, axes, options), region, options))
        .collect();
    let vertices = pieces.iter().flat_map(|&(corners, _)| corners);
    let (Some(low), Some(high)) = (vertices.clone().reduce(DVec3::min), vertices.reduce(DVec3::max)) else {
        return Err(Error::invalid("nothing is walkable: no triangle lies within --bounds"));
    };
    let extent = (high - low).truncate();
    let cell = options.cell_size.unwrap_or_else(|| choose_cell(extent, options.height));
    let size = grid_size(extent, cell)?;
    if high.z - low.z + 2.0 * cell > MAX_LAYERS * options.height {
        return Err(Error::invalid(format!(
            "the scene is over {MAX_LAYERS} times as tall as --height; check --scale and --cell"
        )));
    }
    let frame =
        Frame { axes, origin: low.with_z(base_height(low.z, high.z, cell)?), cell, heading: DVec2::X };
    if options.cell_size.is_none() {
        notes.push(format!("The cell size is {cell}; --cell sets it."));
    }
    let agent = mesh_agent(options, cell);
    if agent.rise > agent.step + UNITS_PER_CELL / 16 {
        let ledge = cell * options.slope.to_radians().tan();
        notes.push(format!(
            "With cells of {cell}, ledges up to {ledge:.2} pass for slopes; use a smaller --cell or --bounds."
        ));
    }
    let mut triangles: Vec<Triangle> = pieces.par_iter().map(|piece| on_grid(frame, piece)).collect();
    triangles.extend(patches(&triangles, size, agent, crack(frame, options)));
    Ok((frame, volume(size, agent, VolumeShape::Triangles(triangles))))
}

/// A triangle's corners, upright and scaled.
#[inline]
pub fn corners(mesh: &Mesh, triangle: &[u32; 3], axes: Axes, options: &BakeOptions) -> [DVec3; 3] {
    triangle.map(|vertex| axes.upright(mesh.vertices[vertex as usize] * options.scale))
}

#[inline]
pub fn on_grid(frame: Frame, &(corners, walkable): &MeshPiece) -> Triangle {
    let in_units = |corner: DVec3| ((corner - frame.origin) / frame.cell * UNITS).round().as_ivec3().into();
    Triangle::new(corners.map(in_units), walkable)
}

/// The widest crack to close, in units.
pub fn crack(frame: Frame, options: &BakeOptions) -> f64 {
    frame.to_cells(options.close_cracks) * UNITS
}

fn grid_size(extent: DVec2, cell: f64) -> Result<[u32; 2]> {
    // A side that is a whole number of cells, but for rounding, does not get one more.
    let size = (extent / cell - 0.5 / UNITS).ceil().max(DVec2::ONE);
    if size.max_element() <= f64::from(MAX_SIDE) && size.x * size.y <= MAX_CELLS && extent.is_finite() {
        return Ok(size.as_uvec2().into());
    }
    Err(Error::invalid(format!(
        "a scene of {:.1}×{:.1} needs {}×{} cells of {cell}, and the limits are {MAX_SIDE} a side and \
         {MAX_CELLS} in all; use a larger --cell, or --bounds",
        extent.x, extent.y, size.x, size.y
    )))
}

/// The upright box to bake.
pub fn region(options: &BakeOptions, axes: Axes) -> Result<[DVec3; 2]> {
    let [a, b] = match options.bounds {
        None => return Ok([DVec3::NEG_INFINITY, DVec3::INFINITY]),
        Some([a, b]) if a.len() == 2 && b.len() == 2 => {
            [a.vector().with_z(f64::MIN), b.vector().with_z(f64::MAX)]
        }
        Some([a, b]) => [axes.read(a)?, axes.read(b)?],
    };
    if a.is_finite() && b.is_finite() {
        Ok([a.min(b), a.max(b)])
    } else {
        Err(Error::invalid("--bounds must be finite"))
    }
}

/// The parts of a triangle inside a box, each with whether it is walkable.
/// What lies just above the box is kept too, as ceiling.
pub fn clip(
    corners: [DVec3; 3],
    [low, high]: [DVec3; 2],
    options: &BakeOptions,
) -> impl Iterator<Item = MeshPiece> + use<> {
    /// Lets a ramp built at exactly the limit pass, whatever precision it was saved in.
    const SLOPE_TOLERANCE: f64 = 0.05;
    let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
    let walkable = normal.z.abs() > normal.length() * (options.slope + SLOPE_TOLERANCE).to_radians().cos();
    let inside = corners.iter().all(|corner| corner.cmpge(low).all() && corner.cmple(high).all());
    let layers = [(low, high, walkable), (low.with_z(high.z), high.with_z(high.z + options.height), false)];
    let parts = layers.into_iter().filter(move |_| !inside).flat_map(move |(low, high, walkable)| {
        let polygon = clip_to_box(corners.to_vec(), low, high);
        (2..polygon.len()).map(move |index| ([polygon[0], polygon[index - 1], polygon[index]], walkable))
    });
    inside.then_some((corners, walkable)).into_iter().chain(parts)
}

/// A round number near a twentieth of the agent's height, finer for small scenes and coarser for large ones.
fn choose_cell(extent: DVec2, height: f64) -> f64 {
    let fine_enough = (extent.max_element() / 400.0).clamp(height / 80.0, height / 20.0);
    let wanted =
        fine_enough.max((extent.x * extent.y / USUAL_CELLS).sqrt()).max(extent.max_element() / 16_000.0);
    let exponent = (wanted.log10().floor() - 1.0) as i32;
    let round = |digits: f64| {
        if exponent < 0 { digits / 10_f64.powi(-exponent) } else { digits * 10_f64.powi(exponent) }
    };
    [10.0, 20.0, 25.0, 50.0, 100.0].into_iter().map(round).find(|&cell| cell >= wanted).unwrap_or(wanted)
}
