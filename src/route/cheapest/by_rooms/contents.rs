//! What a room's graph is made from, and a fingerprint that tells whether an edit has changed any of it.

use std::hash::BuildHasher;

use glam::DVec2;
use rustc_hash::FxBuildHasher;

use super::stops::clearance;
use crate::base::geom::{Stroke, bounds, padded};
use crate::mesh::Scratch;
use crate::route::cheapest::cells::THIN;
use crate::route::cheapest::flights::Entrance;
use crate::route::cheapest::traveller::Traveller;
use crate::route::planner::Planner;

/// These limits keep the work on one room to a few milliseconds. A room beyond them has no graph.
const MOST_TRIANGLES: usize = 4096;
pub const MOST_STOPS: usize = 256;

pub struct RoomContents {
    pub room: u32,
    /// Each comes after the one between it and the junction.
    pub triangles: Vec<u32>,
    pub within: [DVec2; 2],
    /// Whether a zone near it may cover only some of its heights. Nothing if no zone is near.
    pub shores: Option<bool>,
    pub entrances: Vec<Entrance>,
}

impl RoomContents {
    /// Those of a triangle's room, unless they are too many.
    pub fn new(traveller: &Traveller, scratch: &mut Scratch, triangle: u32) -> Option<Self> {
        let planner @ Planner { mesh, rooms, .. } = traveller.planner;
        let (room, triangles) = (rooms.room_of(triangle), triangles_with(planner, triangle)?);
        let within = bounds(triangles.iter().flat_map(|&triangle| mesh.corners(triangle)));
        let shores = traveller
            .may_have_shores(rooms.island_of(triangle), within)
            .filter(|_| traveller.costs.summary().has_weights);
        let (near, mut entrances) = (padded(within, traveller.link_reach()), Vec::new());
        for link in traveller.costs.link_trees().into_iter().flat_map(|tree| tree.meeting(near)) {
            let all = traveller.entrances(scratch, link).into_iter();
            entrances.extend(all.filter(|entrance| rooms.room_of(entrance.ends[0].triangle) == room));
            (entrances.len() <= MOST_STOPS).then_some(())?;
        }
        Some(Self { room, triangles, within, shores, entrances })
    }

    /// It covers numbers as well as shapes, because edits give the numbers of triangles and doors to others.
    pub fn fingerprint(&self, traveller: &Traveller, scratch: &mut Scratch) -> u64 {
        let Planner { mesh, rooms, .. } = traveller.planner;
        let bits = |point: DVec2| point.to_array().map(f64::to_bits);
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let mut words = Vec::with_capacity(9 * self.triangles.len() + 128);
        for &triangle in &self.triangles {
            words.push(pair(triangle, rooms.branches[triangle as usize].up));
            words.extend(mesh.corners(triangle).map(bits).as_flattened());
        }
        words.extend(rooms.ports_of(self.room).map(|port| pair(port, rooms.gate(port))));
        for Entrance { link, ends, cost } in &self.entrances {
            words.extend([link.number, cost.to_bits(), pair(ends[0].triangle, ends[1].triangle)]);
            words.extend(ends.map(|end| bits(end.position)).as_flattened());
        }
        // Stops on doors are also where borders of any weight cross them.
        let near = padded(self.within, 4.0 * THIN);
        traveller.borders_meeting(near).for_each(|border| words.extend(border.map(bits).as_flattened()));
        if self.shores.is_some() {
            // Another storey may have a room of the same shape.
            let middle = mesh.middle(self.triangles[0]);
            words.extend([rooms.island_of(middle.triangle).into(), (traveller.height_at)(middle).to_bits()]);
            for zone in traveller.costs.layers().into_iter().flat_map(|layer| layer.zones.meeting(near)) {
                words.extend([zone.order, zone.cut.number, traveller.costs.zone_weight(zone).to_bits()]);
            }
            // Stops on borders also keep clear of the walls beyond the doors.
            for gate in rooms.ports_of(self.room).map(|port| rooms.gate(port)) {
                let ([from, to], reach) = (mesh.ends(gate), clearance(traveller.radius) + THIN);
                mesh.walls_beside(scratch, gate / 3, &Stroke::between(from, to), reach, |wall| {
                    words.extend(mesh.ends(wall).map(bits).as_flattened());
                });
            }
        }
        FxBuildHasher.hash_one(words)
    }
}

/// Those of a triangle's room, unless there are too many.
fn triangles_with(Planner { mesh, rooms, .. }: Planner, triangle: u32) -> Option<Vec<u32>> {
    let mut triangles = vec![rooms.climb(mesh, triangle).last().map_or(triangle, |gate| mesh.beyond(gate))];
    for index in 0..=MOST_TRIANGLES {
        let Some(&triangle) = triangles.get(index) else { return Some(triangles) };
        let twins = mesh.gates(triangle).map(|gate| mesh.twins[gate as usize]);
        triangles
            .extend(twins.filter(|&twin| rooms.branches[twin as usize / 3].up == twin).map(|twin| twin / 3));
    }
    None
}
