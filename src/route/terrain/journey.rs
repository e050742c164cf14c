//! The way between two places: the shortest walk in a plain world, and otherwise the cheapest journey.

use glam::{DVec2, DVec3};

use super::Terrain;
use crate::base::geom::length_of;
use crate::mesh::carve::WELD;
use crate::mesh::{Scratch, Spot};
use crate::route::cheapest::{Finding, Journey, Traveller};
use crate::values::query::{Query, Route};

/// Lends a query's agent to the search among zones and links.
pub fn as_traveller<T>(terrain: impl Terrain, query: &Query, work: impl FnOnce(&Traveller) -> T) -> T {
    let (live, radius, snap) = (terrain.state(), terrain.radius(query), terrain.state().setting.snap);
    let locate = |scratch: &mut Scratch, point: DVec3, radius: f64| {
        let spot: Spot =
            terrain.locate(scratch, point, &Query::new().radius(radius * terrain.frame().cell))?.into();
        let is_near = spot.position.distance(point.truncate()) <= (radius + snap) * (1.0 + 1e-9);
        (is_near && !is_behind_a_cut(terrain, scratch, spot, point.truncate())).then_some(spot)
    };
    work(&Traveller {
        planner: terrain.planner(),
        costs: &live.costs,
        cuts: live.mesh.by_position.as_deref(),
        radius,
        snap,
        height_at: &|spot| terrain.height_at(spot),
        locate: &locate,
    })
}

/// Whether an obstacle or a closed zone covers a position, or lies between it and a spot.
fn is_behind_a_cut(terrain: impl Terrain, scratch: &mut Scratch, spot: Spot, position: DVec2) -> bool {
    let planner = terrain.planner();
    planner.overlay.is_some_and(|overlay| {
        planner.mesh.trace(scratch, spot, position, 0.0).is_some_and(|hit| {
            let on_base = overlay.to_base(scratch, spot);
            let stop =
                overlay.base.trace(scratch, on_base, position, 0.0).map_or(position, |hit| hit.position);
            hit.position.distance(stop) > 4.0 * WELD
        })
    })
}

/// `plan` gives the line that the query asks for between two places that the agent can walk between.
pub fn journey<T: Terrain>(
    terrain: T,
    scratch: &mut Scratch,
    ends: [T::Place; 2],
    query: &Query,
    plan: impl Fn(&mut Scratch, [T::Place; 2]) -> Option<Vec<DVec2>>,
) -> Option<Journey> {
    let (planner, radius, costs, spots) =
        (terrain.planner(), terrain.radius(query), &terrain.state().costs, ends.map(Into::<Spot>::into));
    let is_joined = planner.connects(spots.map(|spot| spot.triangle), radius);
    if costs.are_plain() || (!is_joined && costs.summary().links.is_empty()) {
        return is_joined.then(|| plan(scratch, ends)).flatten().map(|line| Journey::walking(spots, line));
    }
    let is_styled = query.preferred_clearance > 0.0 || !matches!(query.route, Route::Short | Route::Exact);
    let taut = is_joined
        .then(|| if is_styled { planner.short_line(scratch, spots, radius) } else { plan(scratch, ends) })
        .flatten();
    as_traveller(terrain, query, |traveller| {
        let Finding::Found(mut journey) = traveller.cheapest(scratch, spots[0], Some(spots[1]), taut) else {
            return None;
        };
        let has_hops = !journey.hops.is_empty();
        // A walk that no zone bends takes the query's own form, unless that leads it into dearer floor.
        for leg in journey
            .legs
            .iter_mut()
            .filter(|leg| leg.is_taut && (is_styled || (has_hops && query.route == Route::Exact)))
        {
            let places = if has_hops { leg.ends.map(|spot| terrain.place_at(scratch, spot)) } else { ends };
            if let Some(line) = plan(scratch, places) {
                let [new, old] = [&line, &leg.line]
                    .map(|line| traveller.cost_of(scratch, leg.ends[0], line) / length_of(line));
                if new <= old * (1.0 + 1e-6) && (is_styled || length_of(&line) < length_of(&leg.line)) {
                    leg.line = line;
                }
            }
        }
        Some(journey)
    })
}

/// The places that links lead to from a start.
pub fn landings(terrain: impl Terrain, scratch: &mut Scratch, start: Spot, query: &Query) -> Vec<Spot> {
    if terrain.state().costs.summary().links.is_empty() {
        return Vec::new();
    }
    match as_traveller(terrain, query, |traveller| traveller.cheapest(scratch, start, None, None)) {
        Finding::Landings(landings) => landings,
        Finding::Found(_) => Vec::new(),
    }
}
