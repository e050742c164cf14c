//! Prices the taut walks from one place to all the stops of its room at once.
//!
//! A room is a tree of triangles, so one pass of a funnel that forks at each finds them (Guibas and others, 1987).

use std::collections::hash_map::Entry;

use glam::DVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::borders::{ZoneBorder, cross};
use super::stops::{Stop, clearance};
use crate::base::geom::{Stroke, orient};
use crate::mesh::{fits, next_edge, previous_edge};
use crate::route::planner::Planner;

/// A room's stops, and what lies between them.
pub struct RoomLayout {
    pub stops: Box<[Stop]>,
    pub borders: Box<[ZoneBorder]>,
    /// The stops in each triangle that has one, or that lies between one and the room's junction.
    in_triangles: FxHashMap<u32, SmallVec<[u16; 6]>>,
}

/// A corner of a wall, as the last bend of a taut walk.
#[derive(Clone, Copy)]
struct WallBend {
    corner: DVec2,
    before: usize,
    /// 1 if the wall is on the walk's left, and -1 if it is on its right.
    side: f64,
    /// Where the agent's centre comes alongside it, and in which direction.
    centre: DVec2,
    heading: DVec2,
    /// The cost to there and the weight there, once a walk has needed them.
    price: Option<(f64, f64)>,
}

/// A gate, with the bends at its left and right ends, and the last that the walks to both share.
type OpenFunnel = (u32, [usize; 2], usize);

/// Memory that is reused from one pass to the next.
#[derive(Default)]
pub struct WalkMeter {
    bends: Vec<WallBend>,
    open: Vec<OpenFunnel>,
    clearance: f64,
}

impl RoomLayout {
    pub fn new(planner: Planner, stops: Vec<Stop>, borders: Box<[ZoneBorder]>) -> Self {
        let mut in_triangles = FxHashMap::<u32, SmallVec<_>>::default();
        for (index, stop) in (0..).zip(&stops) {
            in_triangles.entry(stop.spot.triangle).or_default().push(index);
            for gate in planner.rooms.climb(planner.mesh, stop.spot.triangle) {
                let Entry::Vacant(entry) = in_triangles.entry(planner.mesh.beyond(gate)) else { break };
                entry.insert(SmallVec::new());
            }
        }
        Self { stops: stops.into(), borders, in_triangles }
    }
}

impl WalkMeter {
    /// Gives the index of each stop from `first` on that the agent can walk to within the room, and the cost.
    pub fn measure(
        &mut self,
        (planner, radius): (Planner, f64),
        layout: &RoomLayout,
        (source, first): (&Stop, usize),
        mut visit: impl FnMut(usize, f32),
    ) {
        let Planner { mesh, rooms, .. } = planner;
        let stops_in = |triangle: u32| {
            let listed = layout.in_triangles.get(&triangle).into_iter().flatten();
            listed.map(|&index| usize::from(index)).filter(|&index| index >= first)
        };
        let leads_on = |edge: u32| {
            let is_up = |gate: u32| rooms.branches[gate as usize / 3].up == gate;
            let is_down = |twin: u32| is_up(twin) && layout.in_triangles.contains_key(&(twin / 3));
            (is_up(edge) || mesh.twin(edge).is_some_and(is_down)) && fits(radius, mesh.width(edge))
        };
        let mut arrive = |meter: &mut Self, bend: usize, index: usize| {
            let ((before, _), stop) = (meter.price(&layout.borders, bend), &layout.stops[index]);
            visit(index, (before + stop.cost_from(&layout.borders, meter.bends[bend].centre)) as f32);
        };
        let (corner, centre, price) = (source.spot.position, source.beside, Some((0.0, source.weight)));
        self.clearance = clearance(radius);
        self.bends.clear();
        self.bends.push(WallBend { corner, before: 0, side: 0.0, centre, heading: DVec2::ZERO, price });
        stops_in(source.spot.triangle).for_each(|index| arrive(self, 0, index));
        for gate in mesh.gates(source.spot.triangle).filter(|&gate| leads_on(gate)) {
            let [right, left] = mesh.ends(gate);
            let ends = [self.add(left, 0, 1.0), self.add(right, 0, -1.0)];
            self.open.push((gate, ends, 0));
        }
        while let Some(funnel @ (gate, [left, right], apex)) = self.open.pop() {
            let entry = mesh.twins[gate as usize];
            for index in stops_in(entry / 3) {
                let (bend, _) = self.last_bend(funnel, layout.stops[index].spot.position, 0.0);
                arrive(self, bend, index);
            }
            let [on_left, on_right] = [previous_edge(entry), next_edge(entry)];
            let corner = mesh.site(mesh.origin(on_left));
            if leads_on(on_left) {
                let (bend, side) = self.last_bend(funnel, corner, -1.0);
                let end = self.add(corner, bend, -1.0);
                self.open.push((on_left, [left, end], if side > 0.0 { bend } else { apex }));
            }
            if leads_on(on_right) {
                let (bend, side) = self.last_bend(funnel, corner, 1.0);
                let end = self.add(corner, bend, 1.0);
                self.open.push((on_right, [end, right], if side < 0.0 { bend } else { apex }));
            }
        }
    }

    fn add(&mut self, corner: DVec2, before: usize, side: f64) -> usize {
        let last = &self.bends[before];
        let tangent = Stroke::tangent(last.corner, last.side * self.clearance, corner, side * self.clearance);
        let heading = tangent.map_or_else(
            || (last.corner - corner).normalize_or_zero().perp() * side,
            |tangent| tangent.direction,
        );
        let centre = corner - heading.perp() * side * self.clearance;
        self.bends.push(WallBend { corner, before, side, centre, heading, price: None });
        self.bends.len() - 1
    }

    /// The last bend on the way to a position beyond a funnel's gate, and the side of the funnel that it is on, or 0 for its apex.
    /// If the position is a corner itself, `passed_on` is its side.
    #[inline]
    fn last_bend(&self, (_, ends, apex): OpenFunnel, position: DVec2, passed_on: f64) -> (usize, f64) {
        for (mut index, side) in ends.into_iter().zip([1.0, -1.0]) {
            while index > apex {
                let &WallBend { corner, before, centre, heading, .. } = &self.bends[index];
                // A walk that only grazes a corner is pushed aside too, perhaps into a dearer zone.
                let grazes = || {
                    (heading.perp_dot(position - centre) - passed_on * self.clearance) * side > 0.0
                        && heading.dot(position - centre) > 0.0
                };
                if orient(self.bends[before].corner, corner, position) * side > 0.0 || grazes() {
                    return (index, side);
                }
                index = before;
            }
        }
        (apex, 0.0)
    }

    #[inline]
    fn price(&mut self, borders: &[ZoneBorder], mut index: usize) -> (f64, f64) {
        let mut unpriced = SmallVec::<[usize; 16]>::new();
        let mut price = loop {
            if let Some(price) = self.bends[index].price {
                break price;
            }
            unpriced.push(index);
            index = self.bends[index].before;
        };
        for index in unpriced.into_iter().rev() {
            let (WallBend { centre, before, .. }, (so_far, weight)) = (self.bends[index], price);
            let (cost, left, beyond) = cross(borders, [self.bends[before].centre, centre]);
            let weight = beyond.unwrap_or(weight);
            price = (so_far + cost + left * weight, weight);
            self.bends[index].price = Some(price);
        }
        price
    }
}
