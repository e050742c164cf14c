//! The handle of a world: loading, saving and showing it.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use clearway::{Point, View, World};

use crate::pointers::{create, fill, given, items, text};
use crate::status::{CwStatus, c_string, free, guard, in_c};
use crate::values::CwPoint;

/// A baked map, a navmesh, areas, a platformer or a surface. Only the first three take edits, filters and crowds.
pub struct CwWorld {
    pub world: World,
    pub is_flat: bool,
    notes: Vec<CString>,
}

impl CwWorld {
    pub fn new(world: impl Into<World>) -> Self {
        let world = world.into();
        let notes = world.notes().iter().map(|note| c_string(&in_c(note))).collect();
        Self { is_flat: world.bounds()[0].len() == 2, world, notes }
    }

    pub fn point(&self, point: CwPoint) -> Point {
        point.to_point(self.is_flat)
    }
}

/// A vertex to draw. The colour is sRGB and opacity.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CwVertex {
    position: [f32; 3],
    colour: [u8; 4],
}

/// Reads a .nav file of any kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_world_load(
    file: *const c_char,
    world: Option<&mut MaybeUninit<*mut CwWorld>>,
) -> CwStatus {
    create(world, "world", || Ok(CwWorld::new(World::load(unsafe { text(file, "file") }?)?)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_world_from_bytes(
    bytes: *const u8,
    count: usize,
    world: Option<&mut MaybeUninit<*mut CwWorld>>,
) -> CwStatus {
    create(world, "world", || Ok(CwWorld::new(World::from_bytes(unsafe { items(bytes, count, "bytes") }?)?)))
}

/// Writes a .nav file, with edits and without any filter. If that fails, any file already there is left whole.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_world_save(world: Option<&CwWorld>, file: *const c_char) -> CwStatus {
    guard(|| Ok(given(world, "world")?.world.save(unsafe { text(file, "file") }?)?))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_world_to_bytes(
    world: Option<&CwWorld>,
    bytes: *mut u8,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> CwStatus {
    unsafe { fill((bytes, capacity, count), "bytes", || Ok(given(world, "world")?.world.to_bytes())) }
}

/// A cheap copy, which shares the world's memory and does not see its later edits.
#[unsafe(no_mangle)]
pub extern "C" fn cw_world_snapshot(
    world: Option<&CwWorld>,
    snapshot: Option<&mut MaybeUninit<*mut CwWorld>>,
) -> CwStatus {
    create(snapshot, "snapshot", || Ok(CwWorld::new(given(world, "world")?.world.clone())))
}

/// Like every cw_*_free, it does nothing with NULL.
#[unsafe(no_mangle)]
pub extern "C" fn cw_world_free(world: Option<Box<CwWorld>>) {
    free(world);
}

/// Sentences on what the build assumed, chose or left out. They last until the world is freed or re-baked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_world_notes(
    world: Option<&CwWorld>,
    notes: *mut *const c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> CwStatus {
    let all = || Ok(given(world, "world")?.notes.iter().map(|note| note.as_ptr()).collect());
    unsafe { fill((notes, capacity, count), "notes", all) }
}

/// The least and greatest corners of the box round it.
#[unsafe(no_mangle)]
pub extern "C" fn cw_world_bounds(
    world: Option<&CwWorld>,
    low: Option<&mut MaybeUninit<CwPoint>>,
    high: Option<&mut MaybeUninit<CwPoint>>,
) -> CwStatus {
    guard(|| {
        let [least, greatest] = given(world, "world")?.world.bounds();
        given(low, "low")?.write(least.into());
        given(high, "high")?.write(greatest.into());
        Ok(())
    })
}

/// Writes a .png or .svg picture of the world, as an agent of this radius finds it. `pixels` is 16 to 16,384.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_world_draw(
    world: Option<&CwWorld>,
    radius: f64,
    pixels: u32,
    file: *const c_char,
) -> CwStatus {
    guard(|| {
        Ok(given(world, "world")?
            .world
            .sketch(&View::new().radius(radius).pixels(pixels))?
            .save(unsafe { text(file, "file") }?)?)
    })
}

/// Vertices for a debug view: two to each line if `lines` is true, and otherwise three to each triangle of floor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_world_debug_mesh(
    world: Option<&CwWorld>,
    lines: bool,
    vertices: *mut CwVertex,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> CwStatus {
    let all = || {
        let mesh = given(world, "world")?.world.debug_mesh();
        let chosen = if lines { mesh.lines } else { mesh.triangles };
        Ok(chosen
            .iter()
            .map(|vertex| CwVertex { position: vertex.position, colour: vertex.colour })
            .collect())
    };
    unsafe { fill((vertices, capacity, count), "vertices", all) }
}
