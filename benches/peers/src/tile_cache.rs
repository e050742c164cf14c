//! DetourTileCache as Recast's demo sets it up, but with its tiles left uncompressed, which only makes it quicker.

use std::ffi::c_void;
use std::ptr::null_mut;

use glam::Vec3;
use recastnavigation_sys::*;

use crate::Result;
use crate::recast::{self, DEFAULT_ERROR, Owned};
use crate::scenes::Level;

/// As in the demo. A tile's rebuild looks at every one.
const MOST_OBSTACLES: i32 = 128;

pub struct TileCache {
    // Dropped before the helpers that it points to.
    cache: Owned<dtTileCache>,
    mesh: Owned<dtNavMesh>,
    _helpers: (Owned<dtTileCacheAlloc>, Owned<dtTileCacheCompressor>, Owned<dtTileCacheMeshProcess>),
}

extern "C" fn same_size(_: *mut c_void, size: i32) -> i32 {
    size
}

unsafe extern "C" fn copy(
    _: *mut c_void,
    from: *const u8,
    size: i32,
    to: *mut u8,
    _: i32,
    copied: *mut i32,
) -> dtStatus {
    // SAFETY: Detour makes room for `same_size` bytes.
    unsafe {
        to.copy_from_nonoverlapping(from, size as usize);
        *copied = size;
    }
    DT_SUCCESS
}

unsafe extern "C" fn open_all(_: *mut c_void, tile: *mut dtNavMeshCreateParams, _: *mut u8, flags: *mut u16) {
    // SAFETY: there is a flag for each polygon.
    unsafe { std::slice::from_raw_parts_mut(flags, (*tile).polyCount as usize).fill(1) }
}

fn check(stage: &str, status: dtStatus) -> Result {
    if status & DT_SUCCESS != 0 {
        Ok(())
    } else {
        Err(format!("DetourTileCache could not {stage}: {status:#x}").into())
    }
}

impl TileCache {
    /// `side` is a tile's, in cells.
    pub fn new(level: &Level, radius: f32, side: i32) -> Result<Self> {
        let (tiles, orig) = (recast::layers(level, radius, side)?, level.bounds()[0].to_array());
        // SAFETY: each set holds as many layers as it says, and the helpers live as long as the cache.
        unsafe {
            let count: i32 = tiles.iter().map(|(_, set)| (*set.0).nlayers).sum();
            let max_tiles = (count as u32).next_power_of_two() as i32;
            let helpers = (
                Owned(CreateDefaultTileCacheAlloc(), DeleteTileCacheAlloc),
                Owned(
                    CreateForwardedTileCacheCompressor(null_mut(), Some(same_size), Some(copy), Some(copy)),
                    DeleteTileCacheCompressor,
                ),
                Owned(
                    CreateForwardedTileCacheMeshProcess(null_mut(), Some(open_all)),
                    DeleteTileCacheMeshProcess,
                ),
            );
            let (cache, mesh) =
                (Owned(dtAllocTileCache(), dtFreeTileCache), Owned(dtAllocNavMesh(), dtFreeNavMesh));
            let parameters = dtTileCacheParams {
                orig,
                cs: level.cell,
                ch: level.cell,
                width: side,
                height: side,
                walkableHeight: level.height,
                walkableRadius: radius,
                walkableClimb: level.step,
                maxSimplificationError: DEFAULT_ERROR,
                maxTiles: max_tiles,
                maxObstacles: MOST_OBSTACLES,
            };
            check("start", (*cache.0).init(&parameters, helpers.0.0, helpers.1.0, helpers.2.0))?;
            // A polygon's id has 22 bits for its tile and its place there.
            let (width, max_polygons) = (side as f32 * level.cell, (1 << 22) / max_tiles);
            let parameters = dtNavMeshParams {
                orig,
                tileWidth: width,
                tileHeight: width,
                maxTiles: max_tiles,
                maxPolys: max_polygons,
            };
            check("start a mesh", (*mesh.0).init(&parameters))?;
            for ([tx, ty], set) in tiles {
                for tlayer in 0..(*set.0).nlayers {
                    let layer = &*(*set.0).layers.add(tlayer as usize);
                    let (mut header, mut data, mut size, mut tile) =
                        (header(layer, [tx, ty, tlayer]), null_mut(), 0, 0);
                    check(
                        "pack a layer",
                        dtBuildTileCacheLayer(
                            helpers.1.0,
                            &mut header,
                            layer.heights,
                            layer.areas,
                            layer.cons,
                            &mut data,
                            &mut size,
                        ),
                    )?;
                    check(
                        "add a layer",
                        (*cache.0).addTile(data, size, dtTileFlags_DT_TILE_FREE_DATA as u8, &mut tile),
                    )?;
                    check("build a tile", (*cache.0).buildNavMeshTile(tile, mesh.0))?;
                }
            }
            Ok(Self { cache, mesh, _helpers: helpers })
        }
    }

    pub fn add(&mut self, centre: Vec3, size: Vec3, turn: f32) -> Result<dtObstacleRef> {
        let (centre, half, mut id) = (centre.to_array(), (size / 2.0).to_array(), 0);
        // SAFETY: each array has three numbers.
        check("add a box", unsafe {
            (*self.cache.0).addBoxObstacle1(centre.as_ptr(), half.as_ptr(), turn, &mut id)
        })?;
        self.settle().map(|()| id)
    }

    pub fn remove(&mut self, id: dtObstacleRef) -> Result {
        // SAFETY: Detour checks the id.
        check("remove a box", unsafe { (*self.cache.0).removeObstacle(id) })?;
        self.settle()
    }

    /// Each update rebuilds one tile.
    fn settle(&mut self) -> Result {
        let mut is_done = false;
        while !is_done {
            // SAFETY: the mesh is the one that the tiles were built in.
            check("update", unsafe { (*self.cache.0).update(0.0, self.mesh.0, &mut is_done) })?;
        }
        Ok(())
    }
}

fn header(layer: &rcHeightfieldLayer, [tx, ty, tlayer]: [i32; 3]) -> dtTileCacheLayerHeader {
    let [width, height, minx, maxx, miny, maxy] =
        [layer.width, layer.height, layer.minx, layer.maxx, layer.miny, layer.maxy].map(|cells| cells as u8);
    let (bmin, bmax, hmin, hmax) = (layer.bmin, layer.bmax, layer.hmin as u16, layer.hmax as u16);
    let (magic, version) = (DT_TILECACHE_MAGIC, DT_TILECACHE_VERSION);
    dtTileCacheLayerHeader {
        magic,
        version,
        tx,
        ty,
        tlayer,
        bmin,
        bmax,
        hmin,
        hmax,
        width,
        height,
        minx,
        maxx,
        miny,
        maxy,
    }
}
