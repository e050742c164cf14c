//! Cuts each chain between junctions at its narrowest gate, a *door*. The pieces are *rooms*.
//!
//! A room is a tree of triangles rooted at its junction, so it has at most three doors and there is
//! one way between any two of its triangles. An agent that fits two doors fits the way between them.

use super::chains::{for_each_chain, narrowest};
use crate::gate::{GateMesh, fits};
use crate::search::NONE;

/// A triangle's place in its room's tree.
#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub room: u32,
    /// The gate towards the root, or [`NONE`] at the root.
    pub up: u32,
    depth: u32,
    /// The narrowest gate on the way to the root.
    neck: u32,
}

#[derive(Debug)]
pub struct Room {
    /// Its doors, each as the port that leads out through it; padded with [`NONE`].
    pub ports: [u32; 3],
    pub island: u32,
    /// The next room in a union-find forest built from the widest door down, and the width that joined them.
    joined: Option<(u32, f64)>,
}

/// A piece of floor with no way to any other.
#[derive(Debug)]
pub struct Island {
    /// The triangle with the largest disc.
    pub heart: u32,
    has_loop: bool,
}

#[derive(Debug)]
pub struct Rooms {
    pub branches: Vec<Branch>,
    pub rooms: Vec<Room>,
    /// Ports `2n` and `2n + 1` are the two ways through door `n`, each as the gate out of its room.
    pub ports: Vec<u32>,
    pub islands: Vec<Island>,
    /// The triangles of dead ends, each before the one it leads back to.
    pub dead_ends: Vec<u32>,
}

impl Rooms {
    pub fn new(mesh: &GateMesh) -> Self {
        let mut up = vec![NONE; mesh.triangle_count()];
        let (island_numbers, islands) = find_islands(mesh);
        let (dead_ends, core) = peel(mesh, &islands, &mut up);
        let mut ports = Vec::new();
        let mut on_chains = Vec::new();
        for_each_chain(mesh, &core, |chain| {
            let door = narrowest(mesh, chain);
            let twin = |&gate: &u32| mesh.twins[gate as usize];
            ports.extend([chain[door], twin(&chain[door])]);
            for gate in chain[..door].iter().map(twin).chain(chain[door + 1..].iter().rev().copied()) {
                up[gate as usize / 3] = gate;
                on_chains.push(gate / 3);
            }
        });
        let mut rooms = Vec::new();
        let mut branch = |(&up, &island): (&u32, &u32)| {
            let room = if up == NONE { rooms.len() as u32 } else { NONE };
            rooms.extend((up == NONE).then_some(Room { ports: [NONE; 3], island, joined: None }));
            Branch { room, up, depth: 0, neck: NONE }
        };
        let mut branches: Vec<Branch> = up.iter().zip(&island_numbers).map(&mut branch).collect();
        for &triangle in on_chains.iter().chain(dead_ends.iter().rev()) {
            let up = up[triangle as usize];
            let Branch { room, depth, neck, .. } = branches[mesh.beyond(up) as usize];
            let neck = if neck != NONE && mesh.width(neck) < mesh.width(up) { neck } else { up };
            branches[triangle as usize] = Branch { room, up, depth: depth + 1, neck };
        }
        for (port, &gate) in (0..).zip(&ports) {
            let slots = &mut rooms[branches[gate as usize / 3].room as usize].ports;
            slots.iter_mut().filter(|slot| **slot == NONE).take(1).for_each(|slot| *slot = port);
        }
        let mut rooms = Self { branches, rooms, ports, islands, dead_ends };
        rooms.join_by_width(mesh);
        rooms
    }

    /// Union by size with no path compression keeps every chain short and its widths falling.
    fn join_by_width(&mut self, mesh: &GateMesh) {
        let mut doors: Vec<(f64, u32)> =
            (0..self.ports.len() as u32).step_by(2).map(|port| (mesh.width(self.gate(port)), port)).collect();
        doors.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut sizes = vec![1_u32; self.rooms.len()];
        for (width, port) in doors {
            let mut roots = [port, port + 1].map(|port| self.leader(self.room_of_port(port), 0.0) as usize);
            roots.sort_by_key(|&root| sizes[root]);
            if let [small, large] = roots
                && small != large
            {
                self.rooms[small].joined = Some((large as u32, width));
                sizes[large] += sizes[small];
            }
        }
    }

    /// The same room for all whose junctions an agent can walk between.
    fn leader(&self, mut room: u32, radius: f64) -> u32 {
        while let Some((next, _)) = self.rooms[room as usize].joined.filter(|&(_, width)| fits(radius, width))
        {
            room = next;
        }
        room
    }

    pub fn gate(&self, port: u32) -> u32 {
        self.ports[port as usize]
    }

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

    /// Whether an agent can get from each triangle to its room's junction, and from one junction to the other.
    pub fn junctions_join(&self, mesh: &GateMesh, triangles: [u32; 2], radius: f64) -> bool {
        let [from, to] = triangles.map(|triangle| self.branches[triangle as usize]);
        [from.neck, to.neck].into_iter().all(|neck| neck == NONE || fits(radius, mesh.width(neck)))
            && self.leader(from.room, radius) == self.leader(to.room, radius)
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

/// Numbers each triangle's island, and finds each island's heart.
fn find_islands(mesh: &GateMesh) -> (Vec<u32>, Vec<Island>) {
    let mut numbers = vec![NONE; mesh.triangle_count()];
    let (mut islands, mut pending) = (Vec::new(), Vec::new());
    for first in mesh.triangles() {
        if numbers[first as usize] != NONE {
            continue;
        }
        let (number, mut heart, mut has_loop) = (islands.len() as u32, (0.0, first), false);
        numbers[first as usize] = number;
        pending.push((first, NONE));
        while let Some((triangle, back)) = pending.pop() {
            heart = std::cmp::max_by_key((mesh.disc(triangle).1, triangle), heart, |(radius, _)| {
                radius.to_bits()
            });
            for gate in mesh.gates(triangle).filter(|&gate| gate != back) {
                if std::mem::replace(&mut numbers[mesh.beyond(gate) as usize], number) == NONE {
                    pending.push((mesh.beyond(gate), mesh.twins[gate as usize]));
                } else {
                    has_loop = true;
                }
            }
        }
        islands.push(Island { heart: heart.1, has_loop });
    }
    (numbers, islands)
}

/// Strips dead ends off leaf by leaf, pointing each back. An island with no loop shrinks to its heart.
/// Returns the stripped triangles in order, and which are left.
fn peel(mesh: &GateMesh, islands: &[Island], up: &mut [u32]) -> (Vec<u32>, Vec<bool>) {
    let mut degrees: Vec<u8> = mesh.triangles().map(|triangle| mesh.gates(triangle).count() as u8).collect();
    islands
        .iter()
        .filter(|island| !island.has_loop)
        .for_each(|island| degrees[island.heart as usize] = u8::MAX);
    let mut core = vec![true; mesh.triangle_count()];
    let mut order = Vec::new();
    for mut triangle in mesh.triangles() {
        while core[triangle as usize] && degrees[triangle as usize] == 1 {
            let Some(gate) = mesh.gates(triangle).find(|&gate| core[mesh.beyond(gate) as usize]) else {
                break;
            };
            (core[triangle as usize], up[triangle as usize]) = (false, gate);
            order.push(triangle);
            triangle = mesh.beyond(gate);
            degrees[triangle as usize] -= 1;
        }
    }
    (order, core)
}
