//! The options of a query, and the queries that give no path.

use std::mem::MaybeUninit;

use clearway::{Facing, Query, Route};

use crate::pointers::{Growing, answer, fill, given};
use crate::status::{CwStatus, Outcome, invalid};
use crate::values::{CW_DEFAULT, CwPoint, one_of, set};
use crate::world::CwWorld;

#[repr(C)]
pub enum CwRoute {
    /// The quickest to find: on average within 0.1% of the shortest.
    CwRouteShort = 0,
    /// The shortest in plan view.
    CwRouteExact = 1,
    /// As far from walls as the corridor allows.
    CwRouteCentre = 2,
    /// Only between areas: aimed at the goal.
    CwRouteDirect = 3,
}

#[repr(C)]
pub enum CwAvoid {
    CwAvoidFloors = 1,
    CwAvoidWalls = 2,
    CwAvoidCeilings = 4,
}

/// The agent that a query is for, and the path that it wants.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CwQuery {
    size: usize,
    /// A CwRoute.
    route: u32,
    /// Whether a goal out of reach gives CW_PARTIAL and a path.
    partial: bool,
    /// Whether the path has only its corners, for an engine that smooths turns itself.
    corners: bool,
    /// Only on a surface: whether to take the fewest shots.
    fewest_hops: bool,
    /// Only on a surface: the CwAvoid bits of the faces not to stop on.
    avoid: u8,
    /// The distance that the agent's centre keeps from walls and drops: 0 or more. The default is 0.
    radius: f64,
    /// A further distance to keep where there is room: 0 or more. The default is 0.
    clearance: f64,
    /// How far a point where the agent does not fit may move. On a map the default is the radius and three cells.
    snap: f64,
}

// SAFETY: it starts with its size and ends with a double.
unsafe impl Growing for CwQuery {
    const DEFAULT: Self = Self {
        size: size_of::<Self>(),
        route: CwRoute::CwRouteShort as u32,
        partial: false,
        corners: false,
        fewest_hops: false,
        avoid: 0,
        radius: 0.0,
        clearance: 0.0,
        snap: CW_DEFAULT,
    };
}

const ROUTES: [(u32, Route); 4] = [
    (CwRoute::CwRouteShort as u32, Route::Short),
    (CwRoute::CwRouteExact as u32, Route::Exact),
    (CwRoute::CwRouteCentre as u32, Route::Centre),
    (CwRoute::CwRouteDirect as u32, Route::Direct),
];
const FACINGS: [(u8, Facing); 3] = [
    (CwAvoid::CwAvoidFloors as u8, Facing::Floor),
    (CwAvoid::CwAvoidWalls as u8, Facing::Wall),
    (CwAvoid::CwAvoidCeilings as u8, Facing::Ceiling),
];

/// The first two arguments of every query.
pub unsafe fn asked(world: Option<&CwWorld>, query: *const CwQuery) -> Outcome<(&CwWorld, Query)> {
    let world = given(world, "world")?;
    let it = unsafe { CwQuery::read(query, "query") }?.unwrap_or(CwQuery::DEFAULT);
    if it.avoid >> FACINGS.len() != 0 {
        return Err(invalid(format!("avoid cannot be {}", it.avoid)));
    }
    let mut query = Query::new().route(one_of(it.route, "route", &ROUTES)?);
    query = query.partial(it.partial).corners(it.corners).fewest_hops(it.fewest_hops);
    query = FACINGS.iter().filter(|(bit, _)| it.avoid & bit != 0).fold(query, |query, it| query.avoid(it.1));
    query = set(set(query, it.radius, Query::radius), it.clearance, Query::preferred_clearance);
    Ok((world, set(query, it.snap, Query::snap)))
}

/// Calls a method of the kinds of world that have a floor to walk on.
macro_rules! on_floor {
    ($handle:expr, $($call:tt)*) => {
        match &$handle.world {
            clearway::World::Corridors(inner) => inner.$($call)*?,
            clearway::World::Navmesh(inner) => inner.$($call)*?,
            clearway::World::Areas(inner) => inner.$($call)*?,
            _ => return Err(crate::status::invalid("this query needs a baked map, a navmesh or areas")),
        }
    };
}
pub(crate) use on_floor;

/// What a straight move meets. If `is_hit` is false, the rest is 0.
#[repr(C)]
pub struct CwHit {
    is_hit: bool,
    /// The agent's position as it touches.
    point: CwPoint,
    /// The unit vector from the obstacle towards the agent.
    normal: CwPoint,
    /// How far the agent moved in plan view.
    distance: f64,
}

/// A straight stretch of wall, or of the edge of a drop. Its normal points towards its floor.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CwWall {
    ends: [CwPoint; 2],
    normal: CwPoint,
    distance: f64,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_query_init(query: *mut CwQuery, size: usize) -> CwStatus {
    unsafe { Growing::init(query, size, "query") }
}

/// The nearest place where the agent fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_nearest(
    world: Option<&CwWorld>,
    query: *const CwQuery,
    point: CwPoint,
    nearest: Option<&mut MaybeUninit<CwPoint>>,
) -> CwStatus {
    answer(nearest, "nearest", || {
        let (world, query) = unsafe { asked(world, query) }?;
        Ok(world.world.nearest(world.point(point), &query)?.into())
    })
}

/// Moves the agent over the floor in a straight line, and says what stops it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_trace(
    world: Option<&CwWorld>,
    query: *const CwQuery,
    from: CwPoint,
    to: CwPoint,
    hit: Option<&mut MaybeUninit<CwHit>>,
) -> CwStatus {
    answer(hit, "hit", || {
        let (world, query) = unsafe { asked(world, query) }?;
        Ok(match world.world.trace(world.point(from), world.point(to), &query)? {
            Some(hit) => CwHit {
                is_hit: true,
                point: hit.point.into(),
                normal: hit.normal.into(),
                distance: hit.distance,
            },
            None => CwHit { is_hit: false, point: CwPoint::ZERO, normal: CwPoint::ZERO, distance: 0.0 },
        })
    })
}

/// Moves the agent towards a point, sliding along whatever it meets, and says where it ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_slide(
    world: Option<&CwWorld>,
    query: *const CwQuery,
    from: CwPoint,
    to: CwPoint,
    end: Option<&mut MaybeUninit<CwPoint>>,
) -> CwStatus {
    answer(end, "end", || {
        let (world, query) = unsafe { asked(world, query) }?;
        Ok(on_floor!(world, slide(world.point(from), world.point(to), &query)).into())
    })
}

/// A uniformly random point that the agent can reach, at most `within` from `from`. That may be infinite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_random_point(
    world: Option<&CwWorld>,
    query: *const CwQuery,
    from: CwPoint,
    within: f64,
    seed: u64,
    point: Option<&mut MaybeUninit<CwPoint>>,
) -> CwStatus {
    answer(point, "point", || {
        let (world, query) = unsafe { asked(world, query) }?;
        Ok(on_floor!(world, random_point(world.point(from), within, seed, &query)).into())
    })
}

/// The distance from a point to the nearest wall or drop. Off the floor it is 0.
#[unsafe(no_mangle)]
pub extern "C" fn cw_clearance(
    world: Option<&CwWorld>,
    point: CwPoint,
    distance: Option<&mut MaybeUninit<f64>>,
) -> CwStatus {
    answer(distance, "distance", || {
        let world = given(world, "world")?;
        Ok(on_floor!(world, clearance(world.point(point))))
    })
}

/// The walls and drops that face the agent from at most `within` away, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cw_walls_near(
    world: Option<&CwWorld>,
    query: *const CwQuery,
    point: CwPoint,
    within: f64,
    walls: *mut CwWall,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> CwStatus {
    let all = || {
        let (world, query) = unsafe { asked(world, query) }?;
        let near = on_floor!(world, walls_near(world.point(point), within, &query)).into_iter();
        Ok(near
            .map(|it| CwWall {
                ends: it.ends.map(Into::into),
                normal: it.normal.into(),
                distance: it.distance,
            })
            .collect())
    };
    unsafe { fill((walls, capacity, count), "walls", all) }
}
