//! Cuts each chain between junctions at its narrowest gate, a *door*. The pieces are *rooms*.
//!
//! A room is a tree of triangles rooted at its junction, so it has at most three doors and there is
//! one way between any two of its triangles. An agent that fits two doors fits the way between them.

use std::sync::Arc;

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::chains::{GateSet, follow_chains, narrowest};
use crate::base::NONE;
use crate::base::geom::orient;
use crate::base::paged::Paged;
use crate::mesh::GateMesh;

/// A triangle's place in its room's tree.
#[derive(Clone, Copy, Debug, Default)]
pub struct Branch {
    pub room: u32,
    /// The gate towards the root, or [`NONE`] at the root.
    pub up: u32,
    depth: u32,
    /// The narrowest gate on the way to the root.
    pub(super) neck: u32,
}

impl Branch {
    pub(super) const UNPLACED: Self = Self { room: NONE, up: NONE, depth: 0, neck: NONE };
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Room {
    /// Its doors, each as the port that leads out through it; padded with [`NONE`].
    pub ports: [u32; 3],
    /// Its island before any obstacle was cut out.
    pub island: u32,
}

/// A piece of floor with no way to any other.
#[derive(Clone, Debug)]
pub struct IslandRoot {
    /// The triangle with the largest disc.
    pub roomiest: u32,
}

#[derive(Clone, Debug)]
pub struct Rooms {
    pub branches: Paged<Branch, 256>,
    pub rooms: Paged<Room, 256>,
    /// Ports `2n` and `2n + 1` are the two ways through door `n`, each as the gate out of its room.
    /// Those of a spare door are [`NONE`].
    pub ports: Paged<u32>,
    pub islands: Arc<[IslandRoot]>,
    /// The triangles of dead ends, each before the one it leads back to. Edits do not keep this up.
    pub dead_ends: Arc<[u32]>,
    pub(super) spare_rooms: Vec<u32>,
    pub(super) spare_doors: Vec<u32>,
}

impl Rooms {
    pub fn new(mesh: &GateMesh) -> Self {
        let mut branches = vec![Branch::UNPLACED; mesh.triangle_count()];
        let mut ways: Vec<GateSet> =
            mesh.triangles().map(|triangle| GateSet::of(mesh, triangle, |_| true)).collect();
        let mut dead_ends = peel(mesh, &mut ways, &mut branches);
        let mut rooms = Self {
            branches: branches.into(),
            rooms: Paged::default(),
            ports: Paged::default(),
            islands: Arc::default(),
            dead_ends: Arc::default(),
            spare_rooms: Vec::new(),
            spare_doors: Vec::new(),
        };
        follow_chains(mesh, ways, |chain| rooms.cut(mesh, chain));
        dead_ends.iter().rev().for_each(|&triangle| rooms.hang(mesh, rooms.branches[triangle as usize].up));
        mesh.triangles().for_each(|triangle| _ = rooms.open_room(triangle));
        rooms.islands = rooms.find_islands(mesh).into();
        rooms.root_at_roomiest(mesh, &mut dead_ends);
        Self { dead_ends: dead_ends.into(), ..rooms }
    }

    /// A triangle's place, after making it the junction of a new room if it has none yet.
    #[inline]
    pub(super) fn open_room(&mut self, triangle: u32) -> Branch {
        if self.room_of(triangle) == NONE {
            let room = self.spare_rooms.pop().unwrap_or(self.rooms.len() as u32);
            self.rooms.grow(room as usize + 1, Room { ports: [NONE; 3], island: NONE });
            self.branches[triangle as usize].room = room;
        }
        self.branches[triangle as usize]
    }

    /// Adds a gate's triangle to the tree of the triangle beyond it.
    #[inline]
    pub(super) fn hang(&mut self, mesh: &GateMesh, up: u32) {
        let Branch { room, depth, neck, .. } = self.open_room(mesh.beyond(up));
        let neck = if neck != NONE && mesh.squared_width(neck) < mesh.squared_width(up) { neck } else { up };
        self.branches[up as usize / 3] = Branch { room, up, depth: depth + 1, neck };
    }

    /// Gives each part of a chain to the room at its end.
    pub(super) fn cut(&mut self, mesh: &GateMesh, chain: &[u32]) {
        let (door, twin) = (narrowest(mesh, chain), |&gate: &u32| mesh.twins[gate as usize]);
        chain[..door]
            .iter()
            .map(twin)
            .chain(chain[door + 1..].iter().rev().copied())
            .for_each(|up| self.hang(mesh, up));
        let port = 2 * self.spare_doors.pop().unwrap_or(self.ports.len() as u32 / 2);
        self.ports.grow(port as usize + 2, NONE);
        for (port, gate) in (port..).zip([chain[door], twin(&chain[door])]) {
            self.ports[port as usize] = gate;
            self.give_to_room(port);
        }
    }

    /// Lists a port in the room that it leads out of.
    pub(super) fn give_to_room(&mut self, port: u32) {
        let room = self.open_room(self.gate(port) / 3).room;
        let free = self.rooms[room as usize].ports.iter_mut().find(|slot| **slot == NONE);
        free.into_iter().for_each(|slot| *slot = port);
    }

    /// Numbers the islands in the order of their first triangles, and finds their roomiest triangles.
    fn find_islands(&mut self, mesh: &GateMesh) -> Vec<IslandRoot> {
        let mut islands = Vec::new();
        let mut joined = UnionFind::<u32>::new(self.rooms.len());
        (0..self.ports.len() as u32)
            .step_by(2)
            .for_each(|port| _ = joined.union(self.room_of_port(port), self.room_of_port(port + 1)));
        let (leaders, mut numbers, mut largest) =
            (joined.into_labeling(), vec![NONE; self.rooms.len()], Vec::new());
        let size = |triangle: u32| {
            let [a, b, c] = mesh.corners(triangle);
            (a.distance_squared(b) * b.distance_squared(c) * c.distance_squared(a) / orient(a, b, c).powi(2))
                as f32
        };
        let sizes: Vec<f32> = mesh.triangles().into_par_iter().with_min_len(4096).map(size).collect();
        for (roomiest, (branch, size)) in (0..).zip(self.branches.iter().zip(sizes)) {
            let number = &mut numbers[leaders[branch.room as usize] as usize];
            if *number == NONE {
                *number = islands.len() as u32;
                islands.push(IslandRoot { roomiest });
                largest.push(size);
            } else if size > largest[*number as usize] {
                (islands[*number as usize], largest[*number as usize]) = (IslandRoot { roomiest }, size);
            }
        }
        for (room, leader) in leaders.into_iter().enumerate() {
            self.rooms[room].island = numbers[leader as usize];
        }
        islands
    }

    /// An island with no loop is one room, which peeling left rooted anywhere. Its junction should be its roomiest triangle.
    fn root_at_roomiest(&mut self, mesh: &GateMesh, dead_ends: &mut Vec<u32>) {
        let is_lone =
            |rooms: &Self, triangle: u32| rooms.rooms[rooms.room_of(triangle) as usize].ports[0] == NONE;
        let (mut turned, mut is_turned) = (Vec::new(), vec![false; self.branches.len()]);
        for roomiest in self
            .islands
            .iter()
            .map(|island| island.roomiest)
            .filter(|&roomiest| is_lone(self, roomiest))
            .collect::<Vec<_>>()
        {
            turned.extend(self.climb(mesh, roomiest).map(|up| mesh.twins[up as usize]));
            is_turned[roomiest as usize] = true;
            self.branches[roomiest as usize] =
                Branch { room: self.room_of(roomiest), up: NONE, depth: 0, neck: NONE };
        }
        for &up in &turned {
            (is_turned[up as usize / 3], self.branches[up as usize / 3].up) = (true, up);
        }
        dead_ends.retain(|&triangle| !is_turned[triangle as usize]);
        dead_ends.extend(turned.iter().rev().map(|up| up / 3));
        for &triangle in dead_ends.iter().rev() {
            if is_lone(self, triangle) {
                self.hang(mesh, self.branches[triangle as usize].up);
            }
        }
    }

    pub fn gate(&self, port: u32) -> u32 {
        self.ports[port as usize]
    }

    #[inline]
    pub fn room_of(&self, triangle: u32) -> u32 {
        self.branches[triangle as usize].room
    }

    /// The room that a port leads out of.
    pub fn room_of_port(&self, port: u32) -> u32 {
        self.room_of(self.gate(port) / 3)
    }

    pub fn island_of(&self, triangle: u32) -> u32 {
        self.rooms[self.room_of(triangle) as usize].island
    }

    pub fn ports_of(&self, room: u32) -> impl Iterator<Item = u32> + Clone + use<> {
        self.rooms[room as usize].ports.into_iter().filter(|&port| port != NONE)
    }

    /// The gates from a triangle to its room's junction.
    pub fn climb<'a>(&'a self, mesh: &'a GateMesh, triangle: u32) -> impl Iterator<Item = u32> + 'a {
        let up = |triangle: u32| Some(self.branches[triangle as usize].up).filter(|&up| up != NONE);
        std::iter::successors(up(triangle), move |&gate| up(mesh.beyond(gate)))
    }

    /// Appends the gates between two triangles of one room.
    pub fn extend_within(&self, mesh: &GateMesh, sleeve: &mut Vec<u32>, mut from: u32, to: u32) {
        let branch = |triangle: u32| self.branches[triangle as usize];
        let (mut fork, mut descent) = (to, 0);
        while from != fork {
            if branch(from).depth >= branch(fork).depth {
                sleeve.push(branch(from).up);
                from = mesh.beyond(branch(from).up);
            } else {
                (fork, descent) = (mesh.beyond(branch(fork).up), descent + 1);
            }
        }
        let start = sleeve.len();
        sleeve.resize(start + descent, NONE);
        let mut triangle = to;
        for slot in sleeve[start..].iter_mut().rev() {
            *slot = mesh.twins[branch(triangle).up as usize];
            triangle = *slot / 3;
        }
    }

    /// Appends the gates from a triangle to a port of its room, and the port's own.
    pub fn extend_through(&self, mesh: &GateMesh, sleeve: &mut Vec<u32>, from: u32, port: u32) {
        self.extend_within(mesh, sleeve, from, self.gate(port) / 3);
        sleeve.push(self.gate(port));
    }
}

/// Strips dead ends off leaf by leaf, pointing each back, and returns them in order.
fn peel(mesh: &GateMesh, ways: &mut [GateSet], branches: &mut [Branch]) -> Vec<u32> {
    let mut order = Vec::new();
    for mut triangle in mesh.triangles() {
        while ways[triangle as usize].len() == 1 {
            let [gate, twin] = GateSet::take_first(ways, mesh, triangle);
            branches[triangle as usize].up = gate;
            order.push(triangle);
            triangle = twin / 3;
        }
    }
    order
}
