//! Routes across a gate mesh for an agent of any radius: shared by corridors, navmeshes and areas.

mod arms;
mod bearings;
pub mod chains;
pub mod door_search;
pub mod doors;
mod exits;
mod head_start;
mod landmarks;
mod partial;
mod parts;
mod places;
pub mod planned;
mod reach;
mod redraw;
pub mod rooms;
mod route;
mod short;
pub mod tables;

use std::collections::VecDeque;

use glam::DVec2;

use self::planned::PlannedMesh;
use self::reach::RoomReach;
use self::rooms::Rooms;
use self::tables::Tables;
use crate::base::NONE;
use crate::base::geom::{distance_to_segment, length_of};
use crate::mesh::carve::Overlay;
use crate::mesh::{GateMesh, ON_SITE, Scratch, Spot, TangentCache, fits, is_point};
use crate::values::query::Route;

/// A mesh and what has been worked out about it.
#[derive(Clone, Copy)]
pub struct Planner<'a> {
    pub mesh: &'a GateMesh,
    pub rooms: &'a Rooms,
    pub tables: &'a Tables,
    reach: &'a RoomReach,
    tangents: &'a TangentCache,
    /// The mesh before any shape was cut out of it.
    pub base: &'a PlannedMesh,
    /// The shapes, if there are any.
    pub overlay: Option<&'a Overlay>,
}

impl Planner<'_> {
    /// Whether any route joins two triangles.
    pub fn connects(&self, triangles: [u32; 2], radius: f64) -> bool {
        self.junctions_join(triangles, radius) || self.sleeve_within_room(triangles, radius).is_some()
    }

    fn junctions_join(&self, triangles: [u32; 2], radius: f64) -> bool {
        self.reach.junctions_join((self.mesh, self.rooms, self.tables), triangles, radius)
    }

    /// The same spot on the base.
    pub fn to_base(self, scratch: &mut Scratch, spot: Spot) -> Spot {
        self.overlay.map_or(spot, |overlay| overlay.to_base(scratch, spot))
    }

    /// The same spot here as one on the base, unless a shape covers it.
    pub fn spot_over(&self, scratch: &mut Scratch, spot: Spot) -> Option<Spot> {
        let over = self.overlay.map_or(spot, |overlay| overlay.spot_over(scratch, spot));
        self.mesh.is_filled(over.triangle).then_some(over)
    }

    /// The gates of the one way between two triangles that stays in their room, if they share one and the agent fits.
    pub fn sleeve_within_room(&self, [from, to]: [u32; 2], radius: f64) -> Option<Vec<u32>> {
        let (mesh, mut sleeve) = (self.mesh, Vec::new());
        if self.rooms.room_of(from) != self.rooms.room_of(to) {
            return None;
        }
        self.rooms.extend_within(mesh, &mut sleeve, from, to);
        sleeve.iter().all(|&gate| fits(radius, mesh.width(gate))).then_some(sleeve)
    }

    /// The gates that the short route passes.
    fn short_sleeve(&self, scratch: &mut Scratch, ends: [Spot; 2], radius: f64) -> Option<Vec<u32>> {
        let line = self.short_line(scratch, ends, radius)?;
        Some(self.mesh.sleeve_along(scratch, ends[0], &line[1..]))
    }

    /// The shortest polyline between two legal spots if the route is exact, and otherwise the short one.
    pub fn taut_line(
        &self,
        scratch: &mut Scratch,
        ends: [Spot; 2],
        radius: f64,
        route: Route,
    ) -> Option<Vec<DVec2>> {
        let short = self.short_line(scratch, ends, radius)?;
        if route != Route::Exact || short.len() == 2 {
            return Some(short);
        }
        let length = length_of(&short);
        // A point on a wall of no thickness is on both its sides, and rounding can send one along a wall and back.
        let doubles_back = |turn: &[DVec2]| {
            distance_to_segment(turn[2], [turn[0], turn[1]])
                .min(distance_to_segment(turn[0], [turn[1], turn[2]]))
                <= ON_SITE
        };
        let is_in_doubt = is_point(radius)
            && (short.windows(3).any(doubles_back)
                || ends.iter().any(|&end| self.mesh.nearest_wall(scratch, end, ON_SITE).is_some()));
        if !is_in_doubt && !self.has_loop_within(scratch, ends, radius, length) {
            return Some(short);
        }
        self.mesh.shortest(scratch, self.tangents, ends, radius, length).or(Some(short))
    }

    /// Whether a path no longer than `length` might go round something on either side. If not, the taut one is the shortest.
    fn has_loop_within(&self, scratch: &mut Scratch, ends: [Spot; 2], radius: f64, length: f64) -> bool {
        let (mesh, mut pending) = (self.mesh, VecDeque::from([(ends[0].triangle, NONE)]));
        let is_near = |gate: u32| {
            ends.iter().map(|end| distance_to_segment(end.position, mesh.ends(gate))).sum::<f64>()
                <= length + 1.0
        };
        scratch.marks.restart(mesh.triangle_count());
        while let Some((triangle, entry)) = pending.pop_front() {
            if !scratch.marks.insert(triangle) {
                return true;
            }
            let onward = mesh
                .gates(triangle)
                .filter(|&gate| gate != entry && fits(radius, mesh.width(gate)) && is_near(gate));
            pending.extend(onward.map(|gate| (mesh.beyond(gate), mesh.twins[gate as usize])));
        }
        false
    }

    /// Goes from one legal spot to each of some others in turn, bending only where a wall forces it to.
    /// The stops are only a preference: if one cannot be made, this is the short line to the last.
    pub fn line_through(
        &self,
        scratch: &mut Scratch,
        start: Spot,
        stops: &[Spot],
        radius: f64,
    ) -> Option<Vec<DVec2>> {
        let (mut at, mut line) = (start, vec![start.position]);
        for &next in stops {
            if self.mesh.joins(scratch, [at, next], radius) {
                line.push(next.position);
            } else if let Some(leg) = self.short_line(scratch, [at, next], radius) {
                line.extend(&leg[1..]);
            } else {
                return self.short_line(scratch, [start, *stops.last()?], radius);
            }
            at = next;
        }
        Some(line)
    }

    /// Goes through the middle of each gate of the short route that has room for the agent, and for a share of its width.
    pub fn line_by_middles(
        &self,
        scratch: &mut Scratch,
        [start, goal]: [Spot; 2],
        radius: f64,
        share: f64,
    ) -> Option<Vec<DVec2>> {
        let (mesh, sleeve) = (self.mesh, self.short_sleeve(scratch, [start, goal], radius)?);
        let stop = |&gate: &u32| {
            let middle =
                Spot { triangle: gate / 3, position: mesh.ends(gate).into_iter().sum::<DVec2>() / 2.0 };
            mesh.has_room(scratch, middle, radius.max(share * mesh.width(gate))).then_some(middle)
        };
        let stops: Vec<Spot> = sleeve.iter().filter_map(stop).chain([goal]).collect();
        self.line_through(scratch, start, &stops, radius)
    }

    /// Moves a line up to `extra` further from walls, where there is room.
    pub fn widen(
        &self,
        scratch: &mut Scratch,
        ends: [Spot; 2],
        line: Vec<DVec2>,
        radius: f64,
        extra: f64,
    ) -> Vec<DVec2> {
        if extra == 0.0 {
            return line;
        }
        let sleeve = self.mesh.sleeve_along(scratch, ends[0], &line[1..]);
        let mut extras = [1.0, 0.75, 0.5, 0.25].into_iter().map(|share| extra * share);
        extras.find_map(|extra| self.mesh.taut(scratch, ends, &sleeve, radius, extra)).unwrap_or(line)
    }
}
