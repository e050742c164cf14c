//! A path query from end to end: locate, plan, drape.

use glam::{DVec2, DVec3};

use super::journey::{as_traveller, journey, landings};
use super::{Terrain, corners, low, sides};
use crate::base::geom::TOLERANCE;
use crate::mesh::{Scratch, Spot};
use crate::route::cheapest::{Journey, WalkedLeg};
use crate::values::error::QueryError;
use crate::values::path::{Corridor, Gate, Hop, Move, MoveKind, Path, PathOrigin};
use crate::values::point::Point;
use crate::values::query::Query;

/// A partial path tries the floors round this many of the landings nearest to its goal.
const LANDINGS_TRIED: usize = 32;

/// `plan` gives the line that the query asks for between two places that the agent can walk between.
/// `on_walk` is shown each line that the path is made of.
pub fn path<T: Terrain>(
    terrain: T,
    [from, to]: [Point; 2],
    query: &Query,
    plan: impl Fn(&mut Scratch, [T::Place; 2]) -> Option<Vec<DVec2>>,
    on_walk: impl FnMut(&mut Scratch, [T::Place; 2], &[DVec2]),
) -> Result<Path, QueryError> {
    let target = terrain.frame().to_grid(to)?;
    Scratch::with(|scratch| {
        let start = terrain.start(scratch, from, query)?;
        let goal = terrain.locate(scratch, target, query);
        let other_side =
            goal.and_then(|goal| sides::other_side(terrain, scratch, target, [start, goal], query));
        let way_to = |scratch: &mut Scratch, end: T::Place| {
            Some((end, journey(terrain, scratch, [start, end], query, &plan)?))
        };
        let whole = other_side.or(goal).and_then(|goal| way_to(scratch, goal));
        let is_whole = whole.is_some();
        let (end, journey) = match whole {
            Some(whole) => whole,
            None if query.partial => {
                let end = nearest_in_reach(terrain, scratch, start, target, query);
                way_to(scratch, end).ok_or(QueryError::Unreachable)?
            }
            None => {
                return Err(if goal.is_some() { QueryError::Unreachable } else { QueryError::GoalOffMap });
            }
        };
        let first = terrain.point_used(scratch, from, start, query);
        let last = if is_whole && other_side.is_none() {
            terrain.point_used(scratch, to, end, query)
        } else {
            terrain.point_of(scratch, end, query)
        };
        let path = lay_out(terrain, scratch, journey, [(start, first), (end, last)], query, on_walk)
            .ok_or(QueryError::Unreachable)?;
        if is_whole { Ok(path) } else { Err(QueryError::Partial(path)) }
    })
}

/// Turns a journey into a path, given the place and the point at each end.
fn lay_out<T: Terrain>(
    terrain: T,
    scratch: &mut Scratch,
    Journey { legs, hops }: Journey,
    ends: [(T::Place, Point); 2],
    query: &Query,
    mut on_walk: impl FnMut(&mut Scratch, [T::Place; 2], &[DVec2]),
) -> Option<Path> {
    let (frame, costs, mut path) = (terrain.frame(), &terrain.state().costs, Path::new(Vec::new()));
    let mut points: Vec<Point> = Vec::new();
    for (index, WalkedLeg { ends: spots, mut line, .. }) in legs.into_iter().enumerate() {
        let [(start, first), (end, last)] =
            [(0, index == 0), (1, index == hops.len())].map(|(end, is_outer)| {
                let place = if is_outer { return ends[end] } else { terrain.place_at(scratch, spots[end]) };
                (place, terrain.point_of(scratch, place, query))
            });
        if let (Some((link, cost)), Some(&take_off)) =
            (index.checked_sub(1).map(|hop| &hops[hop]), points.last())
        {
            path.rare_mut().hops.push(Hop {
                index: points.len() - 1,
                link: link.id.clone(),
                anchors: link.anchors(),
            });
            path.moves.push(Move::between(link.move_kind, [take_off, first]));
            path.surcharge += cost * frame.cell - take_off.distance(first);
        }
        let draped = follow_ground(terrain, scratch, [start, end], &mut line, query)?;
        points.reserve(draped.len());
        points.extend(
            [first]
                .into_iter()
                .chain(draped[1..draped.len() - 1].iter().map(|&position| frame.to_world(position)))
                .chain([last]),
        );
        if !hops.is_empty() && first != last {
            path.moves.push(Move::between(MoveKind::Walk, [first, last]));
        }
        if costs.summary().has_weights {
            let plan_view: Vec<DVec2> = draped.iter().map(|position| position.truncate()).collect();
            let add = |leg: usize, weight: f64| {
                path.surcharge += (weight - 1.0) * draped[leg].distance(draped[leg + 1]) * frame.cell
            };
            as_traveller(terrain, query, |traveller| traveller.weigh(scratch, spots[0], &plan_view, add));
        }
        for stretch in low::stretches(terrain.state(), &draped, terrain.radius(query)) {
            path.rare_mut().low_stretches.push(stretch);
        }
        if query.corridor {
            let Corridor { discs, gates } = corridor(terrain, scratch, spots[0], &line);
            let whole =
                path.corridor.get_or_insert_with(|| Corridor { discs: Vec::new(), gates: Vec::new() }.into());
            // A link stands between two discs as a gate of no width.
            whole.gates.extend(
                (index > 0).then_some(Gate { ends: [first; 2], width: 0.0 }).into_iter().chain(gates),
            );
            whole.discs.extend(discs);
        }
        on_walk(scratch, [start, end], &line);
    }
    let reach = query.radius + query.preferred_clearance;
    path.origin = PathOrigin { stamp: terrain.changes().stamp(), reach, follows_ground: !query.corners };
    Some(path.along(points))
}

/// Gives a line the form that the query asks for, and returns it with heights.
fn follow_ground<T: Terrain>(
    terrain: T,
    scratch: &mut Scratch,
    ends @ [start, end]: [T::Place; 2],
    line: &mut Vec<DVec2>,
    query: &Query,
) -> Option<Vec<DVec3>> {
    line.dedup_by(|a, b| a.distance_squared(*b) <= TOLERANCE * TOLERANCE);
    line.resize(line.len().max(2), end.into().position);
    if !query.corners {
        return terrain.drape(scratch, ends, line);
    }
    let radius = terrain.radius(query);
    let stray = radius + terrain.frame().to_cells(query.preferred_clearance);
    *line = corners::sharpen(terrain.planner().mesh, scratch, start.into(), line, [radius, stray]);
    Some(corners::drop_straight(&terrain.drape(scratch, ends, line)?, DVec3::truncate))
}

fn nearest_in_reach<T: Terrain>(
    terrain: T,
    scratch: &mut Scratch,
    start: T::Place,
    target: DVec3,
    query: &Query,
) -> T::Place {
    let (planner, radius) = (terrain.planner(), terrain.radius(query));
    let rise = |spot| if terrain.frame().axes.is_flat() { 0.0 } else { terrain.height_at(spot) - target.z };
    let gap = |spot: &Spot| (spot.position - target.truncate()).extend(rise(*spot)).length().to_bits();
    let (mut landings, mut sources): (_, Vec<Spot>) =
        (landings(terrain, scratch, start.into(), query), vec![start.into()]);
    landings.sort_by_cached_key(gap);
    for landing in landings {
        if sources.len() <= LANDINGS_TRIED
            && !sources.iter().any(|source| planner.connects([source.triangle, landing.triangle], radius))
        {
            sources.push(landing);
        }
    }
    let nearest = sources
        .into_iter()
        .map(|source| planner.nearest_in_reach(scratch, source, target.truncate(), radius, rise));
    nearest
        .min_by_key(gap)
        .filter(|&spot| spot != start.into())
        .map_or(start, |spot| terrain.place_at(scratch, spot))
}

fn corridor(terrain: impl Terrain, scratch: &mut Scratch, start: Spot, line: &[DVec2]) -> Corridor {
    let mesh = terrain.planner().mesh;
    let sleeve = mesh.sleeve_along(scratch, start, &line[1..]);
    let triangles = [start.triangle].into_iter().chain(sleeve.iter().map(|&gate| mesh.beyond(gate)));
    Corridor {
        discs: triangles.map(|triangle| terrain.disc(scratch, triangle)).collect(),
        gates: sleeve.iter().map(|&gate| terrain.gate(gate)).collect(),
    }
}
