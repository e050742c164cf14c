//! Reads a route off the labels of a search over rooms, and moves its stops to where the real agent has room.

use std::sync::Arc;

use super::borders::ZoneBorder;
use super::graph::{RoomGraph, RoomLink};
use super::search::{Finish, RoomSearch};
use crate::base::NONE;
use crate::mesh::{Scratch, Spot};
use crate::route::cheapest::stroll::{Stroll, Turn, Waymark};
use crate::route::live::OffMeshLink;

/// A walk's stops so far.
struct Trail {
    start: Spot,
    marks: Vec<Waymark>,
    /// The gates since the last mark, and the triangle that they lead to.
    gates: Vec<u32>,
    triangle: u32,
}

impl RoomSearch<'_> {
    /// The walks up to the goal, and the links between them.
    pub fn retrace(
        &self,
        scratch: &mut Scratch,
        finish: Finish,
    ) -> Option<(Vec<Stroll>, Vec<Arc<OffMeshLink>>)> {
        let (labels, planner, [start, goal]) = (&self.memory.labels, self.traveller.planner, self.ends);
        let route: Vec<_> = std::iter::successors(labels.get(finish.entry.label as usize), |label| {
            labels.get(label.parent as usize)
        })
        .take(labels.len())
        .collect();
        let (mut strolls, mut links) = (Vec::new(), Vec::new());
        let mut trail = Trail { start, marks: Vec::new(), gates: Vec::new(), triangle: start.triangle };
        // The ways from the start or the last landing, and the cost at the entry to the room.
        let (mut set_out, mut cost, mut origin) = (&self.ways[0], 0.0, 0.0);
        // Rounding can let a label improve from beyond its door after others were reached from it. The route is then broken.
        let is_in = |trail: &Trail, triangle: u32| {
            planner.rooms.room_of(trail.triangle) == planner.rooms.room_of(triangle)
        };
        for label in route.into_iter().rev() {
            is_in(&trail, label.triangle).then_some(())?;
            let (graph, to) = (self.graph(scratch, label.triangle)?, usize::from(label.to));
            let ways = label.from.map_or(Some(set_out), |from| graph.ways_from_door(from.into()));
            if let Some(ways) = ways {
                let stops: Vec<_> =
                    ways.back_from(to).skip(1).map(|stop| (stop, cost + ways.costs[stop] - origin)).collect();
                stops.into_iter().rev().for_each(|stop| self.mark(scratch, &mut trail, graph, stop));
            }
            cost = label.cost;
            if let Some(&(port, _)) = graph.doors.iter().find(|door| door.1.contains(&to)) {
                let gate = planner.rooms.gate(port);
                if !graph.layout.borders.is_empty()
                    || !self.graph(scratch, planner.mesh.beyond(gate))?.layout.borders.is_empty()
                {
                    self.mark(scratch, &mut trail, graph, (to, cost - origin));
                }
                planner.rooms.extend_through(planner.mesh, &mut trail.gates, trail.triangle, port);
                trail.triangle = planner.mesh.beyond(gate);
                continue;
            }
            let link @ RoomLink { entrance, .. } = &graph.links[to - graph.first_link()];
            let (_, ways) = self.taken.iter().find(|taken| std::ptr::eq(taken.0, link))?;
            let gap = |ends: &[Spot; 2]| ends[0].position.distance(entrance.ends[0].position).to_bits();
            let real = self.traveller.link_ends(scratch, &entrance.link).into_iter().min_by_key(gap)?;
            let [onward, back] = [0, 1].map(|end| self.shift(scratch, entrance.ends[end], real[end]));
            strolls.push(self.end(scratch, trail, (entrance.ends[0], &onward?, real[0]), cost - origin)?);
            links.push(entrance.link.clone());
            trail = Trail {
                start: real[1],
                marks: Vec::new(),
                gates: self.reversed(&back?),
                triangle: entrance.ends[1].triangle,
            };
            (set_out, cost) = (ways, cost + entrance.cost as f32);
            origin = cost;
        }
        is_in(&trail, goal.triangle).then_some(())?;
        let (graph, total) = (self.graph(scratch, goal.triangle)?, finish.cost - origin);
        let mut stops = Vec::new();
        if let Some(by) = finish.by {
            let to_goal = &self.ways[1];
            if finish.entry.stop.is_none() {
                stops.extend(set_out.back_from(by).map(|stop| (stop, set_out.costs[stop])));
                stops.reverse();
            }
            stops.extend(to_goal.back_from(by).skip(1).map(|stop| (stop, total - to_goal.costs[stop])));
        }
        stops.into_iter().for_each(|stop| self.mark(scratch, &mut trail, graph, stop));
        strolls.push(self.end(scratch, trail, (goal, &[], goal), total)?);
        Some((strolls, links))
    }

    /// Adds a stop, given its cost from the start of the walk, unless the agent has no room near it.
    fn mark(&self, scratch: &mut Scratch, trail: &mut Trail, graph: &RoomGraph, (stop, cost): (usize, f32)) {
        let (planner, stop) = (self.traveller.planner, &graph.layout.stops[stop]);
        let border = stop.places[0].map(|place| graph.layout.borders[usize::from(place.border)]);
        let Some(spot) = self.room_near(scratch, stop.spot, border) else { return };
        let Some(onward) = self.shift(scratch, stop.spot, spot) else { return };
        planner.rooms.extend_within(planner.mesh, &mut trail.gates, trail.triangle, stop.spot.triangle);
        let mut gates = std::mem::replace(&mut trail.gates, self.reversed(&onward));
        gates.extend(onward);
        let turn = Turn { window: border.map(|border| border.line).unwrap_or_default(), ..Turn::end(spot) };
        let sides = border.map(|border| border.weights);
        trail.marks.push(Waymark { gates, turn, is_bend: sides.is_some(), sides, cost: cost.into() });
        trail.triangle = stop.spot.triangle;
    }

    /// A stop on a border stays on it if it can, since a walk along the border pays for any step to the dearer side.
    fn room_near(&self, scratch: &mut Scratch, stop: Spot, border: Option<ZoneBorder>) -> Option<Spot> {
        const RADII: [f64; 5] = [0.15, 0.4, 1.0, 2.0, 4.0];
        let (mesh, radius) = (self.traveller.planner.mesh, self.traveller.radius);
        if mesh.has_room(scratch, stop, radius) {
            return Some(stop);
        }
        let shifts = border.into_iter().flat_map(|border| {
            RADII
                .into_iter()
                .flat_map(|radii| [radii, -radii])
                .map(move |radii| border.line.direction * radii * radius)
        });
        let mut slid = shifts.filter_map(|shift| {
            mesh.step(scratch, stop, stop.position + shift)
                .filter(|&spot| mesh.has_room(scratch, spot, radius))
        });
        slid.next().or_else(|| mesh.snap(scratch, stop, stop.position, radius, radius))
    }

    /// Ends a walk at a stop, or through some gates beyond it.
    fn end(
        &self,
        scratch: &mut Scratch,
        mut trail: Trail,
        (stop, onward, end): (Spot, &[u32], Spot),
        cost: f32,
    ) -> Option<Stroll> {
        let planner = self.traveller.planner;
        planner.rooms.extend_within(planner.mesh, &mut trail.gates, trail.triangle, stop.triangle);
        trail.gates.extend(onward);
        trail.marks.push(Waymark::passing(trail.gates, end, cost.into()));
        Stroll::new(self.traveller, scratch, trail.start, &trail.marks)
    }

    /// The gates on a short straight move.
    fn shift(&self, scratch: &mut Scratch, from: Spot, to: Spot) -> Option<Vec<u32>> {
        if from.triangle == to.triangle {
            return Some(Vec::new());
        }
        let mesh = self.traveller.planner.mesh;
        let mut gates = mesh.follow(scratch, from, &[to.position], Some(to.triangle))?;
        gates.retain(|&gate| gate != NONE);
        gates.last().is_some_and(|&gate| mesh.beyond(gate) == to.triangle).then_some(gates)
    }

    fn reversed(&self, gates: &[u32]) -> Vec<u32> {
        gates.iter().rev().map(|&gate| self.traveller.planner.mesh.twins[gate as usize]).collect()
    }
}
