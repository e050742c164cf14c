//! Finding, reading and following a path.

use std::ffi::CString;
use std::mem::MaybeUninit;

use clearway::{MoveKind, Path, QueryError};

use crate::pointers::{answer, fill, given};
use crate::queries::{CwQuery, asked, on_floor};
use crate::status::{CwStatus, c_string, free, guard};
use crate::values::{CwMove, CwPoint};
use crate::world::CwWorld;

/// A polyline that an agent can follow as it stands.
pub struct CwPath {
    path: Path,
    links: Vec<CString>,
}

/// Finds a path. With CW_PARTIAL there is a path to free, as with CW_OK.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_find_path(
    world: Option<&CwWorld>,
    query: *const CwQuery,
    from: CwPoint,
    to: CwPoint,
    path: Option<&mut MaybeUninit<*mut CwPath>>,
) -> CwStatus {
    guard(|| {
        let handle = given(path, "path")?.write(std::ptr::null_mut());
        let (world, query) = unsafe { asked(world, query) }?;
        let mut keep = |path: Path| {
            *handle = Box::into_raw(Box::new(CwPath { links: path.links().map(c_string).collect(), path }));
        };
        let found = world.world.path(world.point(from), world.point(to), &query);
        if let Err(QueryError::Partial(path)) = &found {
            keep(path.clone());
        }
        Ok(found.map(keep)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn cw_path_free(path: Option<Box<CwPath>>) {
    free(path);
}

/// Two or more points, from the start that was used to the goal that was used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_path_points(
    path: Option<&CwPath>,
    points: *mut CwPoint,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> CwStatus {
    let all = || Ok(given(path, "path")?.path.points().iter().map(|&point| point.into()).collect());
    unsafe { fill((points, capacity, count), "points", all) }
}

#[unsafe(no_mangle)]
pub extern "C" fn cw_path_length(path: Option<&CwPath>, length: Option<&mut MaybeUninit<f64>>) -> CwStatus {
    answer(length, "length", || Ok(given(path, "path")?.path.length()))
}

/// Its length, with each zone at its weight and each link at its cost.
#[unsafe(no_mangle)]
pub extern "C" fn cw_path_cost(path: Option<&CwPath>, cost: Option<&mut MaybeUninit<f64>>) -> CwStatus {
    answer(cost, "cost", || Ok(given(path, "path")?.path.cost()))
}

/// What the agent does, in order. Outside a platformer there are none unless the path takes a link, a jump or a drop.
/// Links' ids last as long as the path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_path_moves(
    path: Option<&CwPath>,
    moves: *mut CwMove,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> CwStatus {
    let all = || {
        let CwPath { path, links } = given(path, "path")?;
        let mut links = links.iter();
        let to_c = |step: &clearway::Move| {
            let link = (step.kind == MoveKind::Link).then(|| links.next()).flatten();
            let plain =
                CwMove::new(step.kind, step.from, step.to, link.map_or(std::ptr::null(), |id| id.as_ptr()));
            CwMove { velocity: step.velocity.into(), duration: step.duration, ..plain }
        };
        Ok(path.moves().iter().map(to_c).collect())
    };
    unsafe { fill((moves, capacity, count), "moves", all) }
}

/// Whether an agent at this position can still follow the rest of a path, which may be from before an edit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_path_holds(
    world: Option<&CwWorld>,
    query: *const CwQuery,
    path: Option<&CwPath>,
    position: CwPoint,
    holds: Option<&mut MaybeUninit<bool>>,
) -> CwStatus {
    answer(holds, "holds", || {
        let (world, query) = unsafe { asked(world, query) }?;
        Ok(on_floor!(world, holds(&given(path, "path")?.path, world.point(position), &query)))
    })
}

/// The point for an agent at this position to head straight for. With CW_UNREACHABLE it needs a new path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_path_steer(
    world: Option<&CwWorld>,
    query: *const CwQuery,
    path: Option<&CwPath>,
    position: CwPoint,
    target: Option<&mut MaybeUninit<CwPoint>>,
) -> CwStatus {
    answer(target, "target", || {
        let (world, query) = unsafe { asked(world, query) }?;
        Ok(on_floor!(world, steer(&given(path, "path")?.path, world.point(position), &query)).into())
    })
}
