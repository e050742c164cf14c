//! Weights and closures for some agents only.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use clearway::Filter;

use crate::pointers::{Growing, create, given, items, text};
use crate::status::{CwStatus, Outcome};
use crate::values::{CW_DEFAULT, set};
use crate::world::CwWorld;

#[repr(C)]
pub struct CwWeight {
    kind: *const c_char,
    weight: f64,
}

/// Weights and closures for some agents only.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CwFilter {
    size: usize,
    /// These take the place of the world's own weights for their kinds.
    weights: *const CwWeight,
    weight_count: usize,
    /// Kinds and ids. A closed zone is a wall.
    close: *const *const c_char,
    close_count: usize,
    /// Above 0. The default, and the most, is the height that the map was baked for.
    agent_height: f64,
}

// SAFETY: it starts with its size and ends with a double.
unsafe impl Growing for CwFilter {
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        weights: std::ptr::null(),
        weight_count: 0,
        close: std::ptr::null(),
        close_count: 0,
        agent_height: CW_DEFAULT,
    };
}

pub unsafe fn read_filter(pointer: *const CwFilter) -> Outcome<Option<Filter>> {
    let Some(it) = unsafe { CwFilter::read(pointer, "filter") }? else { return Ok(None) };
    let mut filter = set(Filter::new(), it.agent_height, Filter::agent_height);
    for entry in unsafe { items(it.weights, it.weight_count, "weights") }? {
        filter = filter.weight(unsafe { text(entry.kind, "a weight's kind") }?, entry.weight);
    }
    for &name in unsafe { items(it.close, it.close_count, "close") }? {
        filter = filter.close(unsafe { text(name, "a name to close") }?);
    }
    Ok(Some(filter))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_filter_init(filter: *mut CwFilter, size: usize) -> CwStatus {
    unsafe { Growing::init(filter, size, "filter") }
}

/// A snapshot on which every query obeys a filter. The first use of a filter may take as long as a load.
/// The last 32 are kept, so after an edit ask again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_world_filtered(
    world: Option<&CwWorld>,
    filter: *const CwFilter,
    filtered: Option<&mut MaybeUninit<*mut CwWorld>>,
) -> CwStatus {
    create(filtered, "filtered", || {
        let (world, filter) = (given(world, "world")?, given(unsafe { read_filter(filter) }?, "filter")?);
        Ok(CwWorld::new(world.world.filtered(&filter)?))
    })
}
