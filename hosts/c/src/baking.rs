//! Scenes, and the worlds that are made from them.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use clearway::{Backend, BakeOptions, Navmesh, NavmeshOptions, Scene, Up, World};

use crate::pointers::{Growing, create, given, items, optional_text, text};
use crate::status::{CwStatus, Outcome, free, guard, invalid};
use crate::values::{CW_DEFAULT, CwPoint, one_of, set};
use crate::world::CwWorld;

/// A level in memory, ready to bake.
pub struct CwScene(Scene);

#[repr(C)]
pub enum CwUp {
    CwUpY = 0,
    CwUpZ = 1,
}

/// What runs a bake. Each gives the same map.
#[repr(C)]
pub enum CwBackend {
    CwBackendAuto = 0,
    CwBackendGpu = 1,
    CwBackendCpu = 2,
}

/// How to bake. The names are the flags of `clearway bake`. There is no radius: one bake serves them all.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CwBakeOptions {
    size: usize,
    /// NULL, or any of that command's flags as JSON, such as {"low_height": 1.1}. A field that you change overrides it.
    json: *const c_char,
    /// A CwUp.
    up: u32,
    /// A CwBackend.
    backend: u32,
    /// A cell's side: above 0. By default a pixel is 1, and a mesh gets a size that suits it.
    cell: f64,
    /// The headroom that the agent needs: more than the step. The default is 1.8.
    height: f64,
    /// The tallest ledge that it steps up or down: 0 or more. The default is 0.4.
    step: f64,
    /// The steepest walkable ground: 0 to 89 degrees. The default is 45.
    slope: f64,
    /// The furthest that it drops from a ledge: 0 or more. The default is 0.
    drop_height: f64,
    /// The widest gap that it jumps: 0 or more. The default is 0.
    jump_distance: f64,
}

// SAFETY: it starts with its size and ends with a double.
unsafe impl Growing for CwBakeOptions {
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        json: std::ptr::null(),
        up: CwUp::CwUpY as u32,
        backend: CwBackend::CwBackendAuto as u32,
        cell: CW_DEFAULT,
        height: CW_DEFAULT,
        step: CW_DEFAULT,
        slope: CW_DEFAULT,
        drop_height: CW_DEFAULT,
        jump_distance: CW_DEFAULT,
    };
}

unsafe fn bake_options(pointer: *const CwBakeOptions) -> Outcome<BakeOptions> {
    let Some(given) = unsafe { CwBakeOptions::read(pointer, "options") }? else {
        return Ok(BakeOptions::new());
    };
    let mut options = BakeOptions::from_json(unsafe { optional_text(given.json, "json") }?.unwrap_or("{}"))?;
    if given.up != CwBakeOptions::DEFAULT.up {
        options = options.up(one_of(given.up, "up", &[(CwUp::CwUpZ as u32, Up::Z)])?);
    }
    if given.backend != CwBakeOptions::DEFAULT.backend {
        let table =
            [(CwBackend::CwBackendGpu as u32, Backend::Gpu), (CwBackend::CwBackendCpu as u32, Backend::Cpu)];
        options = options.backend(one_of(given.backend, "backend", &table)?);
    }
    options = set(options, given.cell, BakeOptions::cell_size);
    options = set(options, given.height, BakeOptions::height);
    options = set(options, given.step, BakeOptions::step);
    options = set(options, given.slope, BakeOptions::slope);
    options = set(options, given.drop_height, BakeOptions::drop_height);
    Ok(set(options, given.jump_distance, BakeOptions::jump_distance))
}

fn cells(columns: u32, rows: u32) -> usize {
    (columns as usize).saturating_mul(rows as usize)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_bake_options_init(options: *mut CwBakeOptions, size: usize) -> CwStatus {
    unsafe { Growing::init(options, size, "options") }
}

/// Triangles wound either way, with three floats to a vertex and three indices to a triangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_scene_mesh(
    vertices: *const f32,
    vertex_count: usize,
    triangles: *const u32,
    triangle_count: usize,
    scene: Option<&mut MaybeUninit<*mut CwScene>>,
) -> CwStatus {
    create(scene, "scene", || {
        let vertices = unsafe { items(vertices.cast::<[f32; 3]>(), vertex_count, "vertices") }?;
        let triangles = unsafe { items(triangles.cast::<[u32; 3]>(), triangle_count, "triangles") }?;
        Ok(CwScene(Scene::mesh(vertices, triangles)?))
    })
}

/// A flat plan, row by row in order of rising y, that is 0 where it is blocked.
/// `cell` is a cell's side, and `origin` the outer corner of the first. `yaw` turns the plan about that, in radians.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_scene_grid(
    walkable: *const u8,
    columns: u32,
    rows: u32,
    cell: f64,
    origin: CwPoint,
    yaw: f64,
    scene: Option<&mut MaybeUninit<*mut CwScene>>,
) -> CwStatus {
    create(scene, "scene", || {
        let flags = unsafe { items(walkable, cells(columns, rows), "walkable") }?;
        let plan = Scene::occupancy(columns, rows, flags.iter().map(|&flag| flag != 0).collect())?;
        Ok(CwScene(plan.placed(cell, [origin.x, origin.y], yaw)?))
    })
}

/// Terrain, row by row. NaN means no floor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_scene_heightmap(
    heights: *const f32,
    columns: u32,
    rows: u32,
    scene: Option<&mut MaybeUninit<*mut CwScene>>,
) -> CwStatus {
    create(scene, "scene", || {
        let heights = unsafe { items(heights, cells(columns, rows), "heights") }?;
        Ok(CwScene(Scene::heightmap(columns, rows, heights.to_vec())?))
    })
}

/// Reads any level that `clearway bake` does. Give it the options that you will bake with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_scene_read(
    file: *const c_char,
    options: *const CwBakeOptions,
    scene: Option<&mut MaybeUninit<*mut CwScene>>,
) -> CwStatus {
    create(scene, "scene", || {
        let (file, options) = unsafe { (text(file, "file")?, bake_options(options)?) };
        Ok(CwScene(Scene::import(file, &options)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cw_scene_free(scene: Option<Box<CwScene>>) {
    free(scene);
}

/// Turns a scene into a map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_bake(
    scene: Option<&CwScene>,
    options: *const CwBakeOptions,
    world: Option<&mut MaybeUninit<*mut CwWorld>>,
) -> CwStatus {
    create(world, "world", || {
        Ok(CwWorld::new(clearway::bake(&given(scene, "scene")?.0, &unsafe { bake_options(options) }?)?))
    })
}

/// Takes every face of a mesh as walkable. `json` is NULL, or flags of `clearway navmesh` such as {"up": "z"}.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_navmesh(
    scene: Option<&CwScene>,
    json: *const c_char,
    world: Option<&mut MaybeUninit<*mut CwWorld>>,
) -> CwStatus {
    create(world, "world", || {
        let options = NavmeshOptions::from_json(unsafe { optional_text(json, "json") }?.unwrap_or("{}"))?;
        Ok(CwWorld::new(Navmesh::new(&given(scene, "scene")?.0, &options)?))
    })
}

/// Bakes a map's cells between two corners again from a changed scene, with the options that it was baked with.
#[unsafe(no_mangle)]
pub extern "C" fn cw_world_rebake(
    world: Option<&mut CwWorld>,
    scene: Option<&CwScene>,
    corner: CwPoint,
    opposite: CwPoint,
) -> CwStatus {
    guard(|| {
        let (world, scene) = (given(world, "world")?, given(scene, "scene")?);
        let World::Corridors(map) = &world.world else {
            return Err(invalid("only a baked map can be re-baked"));
        };
        let mut map = map.clone();
        map.rebake(&scene.0, world.point(corner), world.point(opposite))?;
        *world = CwWorld::new(map);
        Ok(())
    })
}
