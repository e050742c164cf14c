//! Draws the rooms again where an edit has changed the mesh. The doors round them stay.

use smallvec::SmallVec;

use super::chains::GateSet;
use super::rooms::{Branch, Rooms};
use crate::base::NONE;
use crate::mesh::GateMesh;

/// A new room gets an extra door once it has about this many triangles, so that the next edit there is quick.
const ROOM_SIZE: u32 = 48;

/// What [`Rooms::redraw`] did.
pub struct Redrawn {
    /// The junction of each new room.
    pub junctions: Vec<u32>,
    /// The even port of each door that was removed, in order. Most have gone to new doors.
    pub old_doors: Vec<u32>,
    /// The ports out of the new rooms through doors that stayed, in order.
    pub kept_ports: Vec<u32>,
}

/// A triangle that is in no room yet.
#[derive(Clone, Copy)]
struct Unplaced {
    /// Its gates to others that have not been followed.
    ways: GateSet,
    /// How many doors that stayed it has.
    doors: u8,
    is_junction: bool,
    /// How many triangles hang from it, with itself.
    weight: u32,
}

struct Redraw<'a> {
    mesh: &'a GateMesh,
    /// In order.
    triangles: Vec<u32>,
    states: Vec<Unplaced>,
    /// The gates by which triangles hang from others, each before that of the one it hangs from.
    ups: Vec<u32>,
}

impl Rooms {
    /// `changed` has each slot of the mesh that has changed, and its neighbours.
    pub fn redraw(&mut self, mesh: &GateMesh, changed: &[u32], island_of: impl Fn(u32) -> u32) -> Redrawn {
        let (triangles, old_doors, kept_ports) = self.clear(mesh, changed);
        let state = |&triangle: &u32| {
            let ways = GateSet::of(mesh, triangle, |beyond| self.room_of(beyond) == NONE);
            Unplaced {
                ways,
                doors: mesh.gates(triangle).count() as u8 - ways.len(),
                is_junction: false,
                weight: 1,
            }
        };
        let mut redraw =
            Redraw { mesh, states: triangles.iter().map(state).collect(), triangles, ups: Vec::new() };
        redraw.peel();
        kept_ports.iter().for_each(|&port| redraw.follow_arm(self.gate(port)));
        redraw.follow_chains(|chain| self.cut(mesh, chain));
        redraw.ups.iter().rev().for_each(|&up| self.hang(mesh, up));
        kept_ports.iter().for_each(|&port| self.give_to_room(port));
        let mut junctions = redraw.triangles;
        junctions.retain(|&triangle| self.branches[triangle as usize].up == NONE);
        for &junction in &junctions {
            let room = self.open_room(junction).room;
            self.rooms[room as usize].island = island_of(junction);
        }
        Redrawn { junctions, old_doors, kept_ports }
    }

    /// Removes the rooms of some triangles. Returns, each in order, the triangles left without one, the even ports of
    /// the doors between those rooms, and their ports to other rooms.
    fn clear(&mut self, mesh: &GateMesh, changed: &[u32]) -> (Vec<u32>, Vec<u32>, Vec<u32>) {
        self.branches.grow(mesh.triangle_count(), Branch::UNPLACED);
        let mut old: Vec<u32> =
            changed.iter().map(|&triangle| self.room_of(triangle)).filter(|&room| room != NONE).collect();
        old.sort_unstable();
        old.dedup();
        let ports = old.iter().flat_map(|&room| self.ports_of(room));
        let (mut inner, mut outer): (Vec<u32>, Vec<u32>) =
            ports.partition(|&port| old.binary_search(&self.room_of_port(port ^ 1)).is_ok());
        inner.iter().for_each(|&port| self.ports[port as usize] = NONE);
        inner.retain(|port| port % 2 == 0);
        [&mut inner, &mut outer].into_iter().for_each(|ports| ports.sort_unstable());
        self.spare_doors.extend(inner.iter().map(|port| port / 2));
        old.iter().for_each(|&room| self.rooms[room as usize].ports = [NONE; 3]);
        self.spare_rooms.extend(&old);

        changed.iter().for_each(|&triangle| self.branches[triangle as usize] = Branch::UNPLACED);
        let mut triangles: Vec<u32> =
            changed.iter().copied().filter(|&triangle| mesh.is_filled(triangle)).collect();
        let mut index = 0;
        while let Some(&triangle) = triangles.get(index) {
            for beyond in mesh.gates(triangle).map(|gate| mesh.beyond(gate)) {
                if self.room_of(beyond) != NONE && old.binary_search(&self.room_of(beyond)).is_ok() {
                    self.branches[beyond as usize] = Branch::UNPLACED;
                    triangles.push(beyond);
                }
            }
            index += 1;
        }
        triangles.sort_unstable();
        (triangles, inner, outer)
    }
}

impl Redraw<'_> {
    fn index(&self, triangle: u32) -> usize {
        self.triangles.partition_point(|&other| other < triangle)
    }

    fn first_way(&self, index: usize) -> Option<u32> {
        self.states[index].ways.first(self.triangles[index])
    }

    /// Marks a gate as followed, and returns the index of the triangle beyond it.
    fn cross(&mut self, index: usize, gate: u32) -> usize {
        let beyond = self.index(self.mesh.beyond(gate));
        self.states[index].ways.remove(gate);
        self.states[beyond].ways.remove(self.mesh.twins[gate as usize]);
        beyond
    }

    fn hang(&mut self, index: usize, up: u32) -> usize {
        let beyond = self.cross(index, up);
        self.states[beyond].weight += self.states[index].weight;
        self.ups.push(up);
        beyond
    }

    /// Strips off the dead ends, and marks the junctions of what is left.
    fn peel(&mut self) {
        for mut index in 0..self.triangles.len() {
            while let Unplaced { ways, doors: 0, weight: ..ROOM_SIZE, .. } = self.states[index]
                && let Some(up) = self.first_way(index).filter(|_| ways.len() == 1)
            {
                index = self.hang(index, up);
            }
        }
        self.states.iter_mut().for_each(|state| state.is_junction = state.ways.len() + state.doors != 2);
    }

    /// Goes in from a door that stayed for as long as it is the narrowest gate, and makes a junction there.
    fn follow_arm(&mut self, door: u32) {
        let mut index = self.index(door / 3);
        while let Unplaced { is_junction: false, weight: ..ROOM_SIZE, .. } = self.states[index]
            && let Some(up) = self
                .first_way(index)
                .filter(|&up| self.mesh.squared_width(up) >= self.mesh.squared_width(door))
        {
            index = self.hang(index, up);
        }
        self.states[index].is_junction = true;
    }

    /// Visits the gates of each chain between junctions, after adding junctions to rings and to long chains.
    fn follow_chains(&mut self, mut visit: impl FnMut(&[u32])) {
        let (count, mut chain) = (self.triangles.len(), SmallVec::<[u32; 32]>::new());
        let mut starts: Vec<usize> =
            (0..count).chain((0..count).filter(|&index| self.states[index].is_junction)).collect();
        while let Some(start) = starts.pop() {
            self.states[start].is_junction = true;
            while self.first_way(start).is_some() {
                let (mut index, mut weight) = (start, 0);
                while let Some(gate) =
                    self.first_way(index).filter(|_| chain.is_empty() || !self.states[index].is_junction)
                {
                    chain.push(gate);
                    index = self.cross(index, gate);
                    weight += self.states[index].weight;
                    if weight >= ROOM_SIZE && !std::mem::replace(&mut self.states[index].is_junction, true) {
                        starts.push(index);
                    }
                }
                visit(&chain);
                chain.clear();
            }
        }
    }
}
