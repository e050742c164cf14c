//! Puts the part of a scene round a box on a map's own grid, just as a whole bake would.

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use super::cells::CellBox;
use crate::bake::BakeOptions;
use crate::bake::patches::{patches, reach_of_patches};
use crate::bake::quantise::{self, MeshPiece};
use crate::base::geom::{bounds, clip_to_box};
use crate::grid::{UNITS_PER_CELL, Volume, VolumeShape, WIDEST_STEP};
use crate::values::error::{Error, Result};
use crate::values::frame::Frame;
use crate::values::scene::{Heightmap, Mesh, Occupancy, Scene, Shape};
use crate::worlds::corridor::layout::Layout;

/// A volume of the map's size that is right in and next to the box. The frame's zero may be lower than the map's.
pub fn quantise_window(
    scene: &Scene,
    options: &BakeOptions,
    layout: &Layout,
    cells: CellBox,
) -> Result<(Frame, Volume)> {
    let window = Window { frame: layout.frame, size: layout.ground.size, cells: cells.grown(1), options };
    let (frame, volume) = match &scene.shape {
        Shape::Mesh(mesh) if layout.is_from_mesh() => window.of_mesh(mesh),
        Shape::Occupancy(plan) if layout.is_flat() => window.of_plan(plan),
        Shape::Heightmap(heightmap) if !layout.is_from_mesh() && !layout.is_flat() => {
            window.of_heightmap(heightmap)
        }
        shape => Err(wrong_kind(shape, layout)),
    }?;
    Ok((frame, Volume { fills_notches: quantise::fills_notches(frame, options), ..volume }))
}

fn wrong_kind(shape: &Shape, layout: &Layout) -> Error {
    let kind = |is_mesh: bool, is_flat: bool| match (is_mesh, is_flat) {
        (true, _) => "a mesh",
        (_, true) => "a plan",
        _ => "a heightmap",
    };
    let baked = kind(layout.is_from_mesh(), layout.is_flat());
    let given = kind(matches!(shape, Shape::Mesh(_)), matches!(shape, Shape::Occupancy(_)));
    let advice = if [baked, given].contains(&"a mesh") { "" } else { "; --image says how to read an image" };
    Error::invalid(format!("the map was baked from {baked}, and this level is {given}{advice}"))
}

struct Window<'a> {
    frame: Frame,
    size: [u32; 2],
    cells: CellBox,
    options: &'a BakeOptions,
}

impl Window<'_> {
    fn of_plan(&self, plan: &Occupancy) -> Result<(Frame, Volume)> {
        let frame = quantise::plan_frame(plan, self.options);
        if frame != self.frame {
            return Err(Error::invalid("the level's origin, turn or resolution is not the map's"));
        }
        let heights = self.pixels(plan.size, self.cells, |pixel| plan.free[pixel].into())?;
        Ok((frame, quantise::volume(self.size, quantise::PLAN_AGENT, heights)))
    }

    fn of_heightmap(&self, heightmap: &Heightmap) -> Result<(Frame, Volume)> {
        let (cell, near) = (self.frame.cell, self.cells.grown(WIDEST_STEP as i32));
        let scale = quantise::height_scale(heightmap, cell, self.options);
        self.check_size(heightmap.size)?;
        let heights = self.indices(near).map(|pixel| f64::from(heightmap.heights[pixel]) * scale);
        let (frame, agent) =
            quantise::terrain_frame(self.frame.origin.truncate(), self.range(heights), cell, self.options)?;
        let quantiser = quantise::quantiser(frame, [scale, 0.0], [f32::MIN, f32::MAX]);
        let heights = self.pixels(heightmap.size, near, |pixel| quantiser.apply(heightmap.heights[pixel]))?;
        Ok((frame, quantise::volume(self.size, agent, heights)))
    }

    fn check_size(&self, [columns, rows]: [u32; 2]) -> Result<()> {
        if [columns, rows] == self.size {
            return Ok(());
        }
        let [width, height] = self.size;
        Err(Error::invalid(format!("the level has {columns}×{rows} cells, and the map {width}×{height}")))
    }

    fn indices(&self, cells: CellBox) -> impl Iterator<Item = usize> {
        let (cells, width) = (cells.within(CellBox::of_grid(self.size)), self.size[0] as usize);
        cells.rows().flat_map(move |y| cells.columns().map(move |x| y as usize * width + x as usize))
    }

    /// Zeroed memory costs next to nothing until it is used, so the rest of the grid is free.
    fn pixels(&self, size: [u32; 2], cells: CellBox, height: impl Fn(usize) -> u32) -> Result<VolumeShape> {
        self.check_size(size)?;
        let mut heights = vec![0; size[0] as usize * size[1] as usize];
        self.indices(cells).for_each(|pixel| heights[pixel] = height(pixel));
        Ok(VolumeShape::Terrain(heights))
    }

    /// The range of some world heights, widened so that the zero chosen for it is no higher than the map's.
    fn range(&self, heights: impl Iterator<Item = f64>) -> [f64; 2] {
        let lowest = self.frame.origin.z + 1.5 * self.frame.cell;
        heights.fold([lowest; 2], |[low, high], height| [low.min(height), high.max(height)])
    }

    fn of_mesh(&self, mesh: &Mesh) -> Result<(Frame, Volume)> {
        let (cell, options) = (self.frame.cell, self.options);
        let (agent, crack) = (quantise::mesh_agent(options, cell), quantise::crack(self.frame, options));
        let reach = (reach_of_patches(agent, crack) / f64::from(UNITS_PER_CELL) + 1.0) * cell;
        let widened = |[low, high]: [DVec2; 2]| [low - reach, high + reach];
        let near = widened(self.in_world(self.cells));
        // A face is patched as a whole, so all that lies near any part of it counts.
        let patched =
            self.pieces_in(mesh, near)?.into_iter().filter(|&(_, is_floor)| !is_floor || crack > 0.0);
        let corners = patched.flat_map(|(corners, _)| corners.map(DVec3::truncate));
        let pieces = self.pieces_in(mesh, widened(bounds(corners.chain(near))))?;
        let [low, high] = self.range(pieces.iter().flat_map(|(corners, _)| corners.map(|corner| corner.z)));
        let origin = self.frame.origin.with_z(quantise::base_height(low, high, cell)?);
        let frame = Frame { origin, ..self.frame };
        let mut triangles: Vec<_> = pieces.iter().map(|piece| quantise::on_grid(frame, piece)).collect();
        triangles.extend(patches(&triangles, self.size, agent, crack));
        Ok((frame, quantise::volume(self.size, agent, VolumeShape::Triangles(triangles))))
    }

    fn in_world(&self, cells: CellBox) -> [DVec2; 2] {
        [cells.low, cells.high].map(|corner| self.frame.to_upright(corner.as_dvec2().extend(0.0)).truncate())
    }

    /// The parts on the grid of the triangles that may reach into a rectangle of the world's plan.
    fn pieces_in(&self, mesh: &Mesh, [low, high]: [DVec2; 2]) -> Result<Vec<MeshPiece>> {
        let (axes, options) = (self.frame.axes, self.options);
        let is_near = |[a, b, c]: &[DVec3; 3]| {
            a.min(*b).min(*c).truncate().cmple(high).all() && a.max(*b).max(*c).truncate().cmpge(low).all()
        };
        let triangles = mesh.triangles.par_iter().with_min_len(1 << 14);
        let near: Vec<[DVec3; 3]> = triangles
            .map(|triangle| quantise::corners(mesh, triangle, axes, options))
            .filter(is_near)
            .collect();
        // Clipping multiplies differences of coordinates.
        if near.as_flattened().iter().any(|corner| !corner.length_squared().is_finite()) {
            return Err(Error::invalid("a triangle in the box reaches too far from the map"));
        }
        let region = quantise::region(options, axes)?;
        let pieces = near.into_iter().flat_map(|corners| quantise::clip(corners, region, options));
        Ok(pieces.flat_map(|piece| self.clip_to_grid(piece)).collect())
    }

    fn clip_to_grid(&self, (corners, is_floor): MeshPiece) -> impl Iterator<Item = MeshPiece> + use<> {
        let [low, high] = self.in_world(CellBox::of_grid(self.size));
        let [low, high] = [low.extend(f64::MIN), high.extend(f64::MAX)];
        // A whole bake lets a scene pass the grid's far sides by as much as it rounds.
        let far = high + 0.501 * self.frame.cell / f64::from(UNITS_PER_CELL);
        let mut polygon = corners.to_vec();
        if corners.iter().any(|&corner| corner.clamp(low, far) != corner) {
            polygon = clip_to_box(polygon, low, high).iter().map(|corner| corner.clamp(low, high)).collect();
        }
        (2..polygon.len()).map(move |last| ([polygon[0], polygon[last - 1], polygon[last]], is_floor))
    }
}
