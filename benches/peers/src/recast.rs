//! Recast's bake as its demo runs it, up to the polygon mesh. The detail mesh is left out.

use glam::Vec3;
use recastnavigation_sys::*;

use crate::Result;
use crate::scenes::{Geometry, Level};

/// How many cells Recast lets a simplified wall stray from the real one by default, to either side.
pub const DEFAULT_ERROR: f32 = 1.3;
const TILE: i32 = 128;
pub const MOST_CORNERS: usize = 6;

/// Something that Recast or Detour allocated, and the function that frees it.
pub struct Owned<T>(pub *mut T, pub unsafe extern "C" fn(*mut T));

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the pointer came from the allocator that this function belongs to.
        unsafe { self.1(self.0) }
    }
}

pub type PolyMesh = Owned<rcPolyMesh>;

/// The part of a level to bake at once.
struct Window<'a> {
    low: Vec3,
    top: f32,
    size: [i32; 2],
    /// In cells. A whole level has none.
    border: i32,
    triangles: &'a [[u32; 3]],
}

fn size_of(level: &Level) -> [i32; 2] {
    let [low, high] = level.bounds();
    [high.x - low.x, high.z - low.z].map(|side| (side / level.cell + 0.5) as i32)
}

fn triangles_of(level: &Level) -> &[[u32; 3]] {
    if let Geometry::Mesh { triangles, .. } = &level.geometry { triangles } else { &[] }
}

/// The default build: one piece, with watershed regions.
pub fn whole(level: &Level, radius: f32, error: f32) -> Result<PolyMesh> {
    let ([low, high], triangles) = (level.bounds(), triangles_of(level));
    build(level, [radius, error], &Window { low, top: high.y, size: size_of(level), border: 0, triangles })
}

/// The quickest build: tiles with monotone regions, each given only the triangles that reach it.
pub fn tiled(level: &Level, radius: f32) -> Result<Vec<PolyMesh>> {
    in_tiles(level, radius, TILE, |_, window| build(level, [radius, DEFAULT_ERROR], window))
}

/// What a tile cache holds: each tile's column and row, and its layers.
pub fn layers(
    level: &Level,
    radius: f32,
    side: i32,
) -> Result<Vec<([i32; 2], Owned<rcHeightfieldLayerSet>)>> {
    in_tiles(level, radius, side, |tile, window| {
        // SAFETY: each object outlives the calls that are given it.
        unsafe {
            let context = Owned(CreateContext(false), DeleteContext);
            let (compact, height) =
                (eroded(&context, level, radius, window)?, (level.height / level.cell).ceil() as i32);
            let layers = Owned(rcAllocHeightfieldLayerSet(), rcFreeHeightfieldLayerSet);
            check(
                "build layers",
                rcBuildHeightfieldLayers(context.0, compact.0, window.border, height, layers.0),
            )?;
            Ok((tile, layers))
        }
    })
}

fn in_tiles<T>(
    level: &Level,
    radius: f32,
    side: i32,
    work: impl Fn([i32; 2], &Window) -> Result<T>,
) -> Result<Vec<T>> {
    let ([low, high], border) = (level.bounds(), (radius / level.cell).ceil() as i32 + 3);
    let [columns, rows] = size_of(level).map(|cells| (cells + side - 1) / side);
    let mut bins = vec![Vec::new(); (columns * rows) as usize];
    if let Geometry::Mesh { vertices, triangles } = &level.geometry {
        for triangle in triangles {
            let [a, b, c] = triangle.map(|vertex| (Vec3::from(vertices[vertex as usize]) - low) / level.cell);
            let [first, last] = [a.min(b).min(c) - border as f32, a.max(b).max(c) + border as f32]
                .map(|cells| cells.as_ivec3() / side);
            for row in first.z.max(0)..=last.z.min(rows - 1) {
                (first.x.max(0)..=last.x.min(columns - 1))
                    .for_each(|column| bins[(row * columns + column) as usize].push(*triangle));
            }
        }
    }
    let tile = |(index, triangles): (i32, &Vec<[u32; 3]>)| {
        let tile = [index % columns, index / columns];
        let [x, z] = tile.map(|tiles| (tiles * side - border) as f32 * level.cell);
        work(
            tile,
            &Window {
                low: low + Vec3::new(x, 0.0, z),
                top: high.y,
                size: [side + 2 * border; 2],
                border,
                triangles,
            },
        )
    };
    let is_grid = triangles_of(level).is_empty();
    (0..).zip(&bins).filter(|(_, triangles)| is_grid || !triangles.is_empty()).map(tile).collect()
}

fn check(stage: &str, is_done: bool) -> Result {
    if is_done { Ok(()) } else { Err(format!("Recast could not {stage}").into()) }
}

/// The floors on which an agent of some radius fits.
fn eroded(
    context: &Owned<rcContext>,
    level: &Level,
    radius: f32,
    window: &Window,
) -> Result<Owned<rcCompactHeightfield>> {
    let (cell, [columns, rows]) = (level.cell, window.size);
    let (height, climb, erosion) =
        ((level.height / cell).ceil() as i32, (level.step / cell) as i32, (radius / cell).ceil() as i32);
    let high = (window.low + Vec3::new(columns as f32, 0.0, rows as f32) * cell).with_y(window.top);
    // SAFETY: each object outlives the calls that are given it, and each array is as long as its count says.
    unsafe {
        let (context, field) = (context.0, Owned(rcAllocHeightfield(), rcFreeHeightField));
        let [low, high] = [window.low, high].map(|corner| corner.to_array());
        check(
            "make a heightfield",
            rcCreateHeightfield(context, field.0, columns, rows, low.as_ptr(), high.as_ptr(), cell, cell),
        )?;
        match &level.geometry {
            Geometry::Mesh { vertices, .. } => {
                let (positions, position_count) = (vertices.as_ptr().cast(), vertices.len() as i32);
                let (corners, count) = (window.triangles.as_ptr().cast(), window.triangles.len() as i32);
                let mut areas = vec![0; window.triangles.len()];
                rcMarkWalkableTriangles(
                    context,
                    level.slope,
                    positions,
                    position_count,
                    corners,
                    count,
                    areas.as_mut_ptr(),
                );
                check(
                    "rasterise",
                    rcRasterizeTriangles(
                        context,
                        positions,
                        position_count,
                        corners,
                        areas.as_ptr(),
                        count,
                        field.0,
                        climb,
                    ),
                )?;
                rcFilterLowHangingWalkableObstacles(context, climb, field.0);
                rcFilterLedgeSpans(context, height, climb, field.0);
                rcFilterWalkableLowHeightSpans(context, height, field.0);
            }
            Geometry::Grid { size, free } => {
                let is_free = |index: &i32| {
                    let [x, z] =
                        [window.low.x as i32 + index % columns, window.low.z as i32 + index / columns]
                            .map(|cell| cell as u32);
                    x < size[0] && z < size[1] && free[(z * size[0] + x) as usize]
                };
                for index in (0..columns * rows).filter(is_free) {
                    check(
                        "add a span",
                        rcAddSpan(
                            context,
                            field.0,
                            index % columns,
                            index / columns,
                            0,
                            1,
                            RC_WALKABLE_AREA,
                            1,
                        ),
                    )?;
                }
            }
        }
        let compact = Owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
        check("compact its spans", rcBuildCompactHeightfield(context, height, climb, field.0, compact.0))?;
        drop(field);
        check("erode", rcErodeWalkableArea(context, erosion, compact.0))?;
        Ok(compact)
    }
}

fn build(level: &Level, [radius, error]: [f32; 2], window: &Window) -> Result<PolyMesh> {
    // SAFETY: each object outlives the calls that are given it.
    unsafe {
        let context = Owned(CreateContext(false), DeleteContext);
        let (compact, context, border) = (eroded(&context, level, radius, window)?, context.0, window.border);
        let (least_region, merged_region) = (8 * 8, 20 * 20);
        let has_regions = match border {
            0 => {
                rcBuildDistanceField(context, compact.0)
                    && rcBuildRegions(context, compact.0, 0, least_region, merged_region)
            }
            _ => rcBuildRegionsMonotone(context, compact.0, border, least_region, merged_region),
        };
        check("build regions", has_regions)?;
        // Long edges are not split, which leaves Detour and polyanya the fewest polygons to search.
        let (contours, mesh) =
            (Owned(rcAllocContourSet(), rcFreeContourSet), Owned(rcAllocPolyMesh(), rcFreePolyMesh));
        check("trace contours", rcBuildContours(context, compact.0, error, 0, contours.0, 1))?;
        check("build polygons", rcBuildPolyMesh(context, contours.0, MOST_CORNERS as i32, mesh.0))?;
        Ok(mesh)
    }
}

impl PolyMesh {
    /// Each vertex in plan view, and each polygon's vertices.
    pub fn polygons(&self) -> (Vec<[f32; 2]>, Vec<Vec<u32>>) {
        // SAFETY: the mesh was built, so its arrays have the lengths that its counts give.
        let (mesh, vertices, polygons) = unsafe {
            let mesh = &*self.0;
            let polygons = std::slice::from_raw_parts(mesh.polys, mesh.npolys as usize * 2 * MOST_CORNERS);
            (mesh, std::slice::from_raw_parts(mesh.verts, mesh.nverts as usize * 3), polygons)
        };
        let corners = |polygon: &[u16]| {
            polygon[..MOST_CORNERS]
                .iter()
                .take_while(|&&vertex| vertex != RC_MESH_NULL_IDX)
                .map(|&vertex| vertex.into())
                .collect()
        };
        let position =
            |vertex: &[u16]| [0, 2].map(|axis| mesh.bmin[axis] + f32::from(vertex[axis]) * mesh.cs);
        (vertices.chunks(3).map(position).collect(), polygons.chunks(2 * MOST_CORNERS).map(corners).collect())
    }
}
