//! Whether an agent can get from one room to another, without finding the way.
//!
//! A forest of the rooms, joined from the widest door down, answers at once. An edit may change it anywhere, so after
//! one the question is put to a search from both ends, until searches have cost as much as a new forest would.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use glam::Vec2;

use super::rooms::Rooms;
use super::tables::Tables;
use crate::base::NONE;
use crate::base::search::Marks;
use crate::mesh::{GateMesh, fits};

/// For each room, the next one up its tree and the width that joined them.
#[derive(Debug)]
struct WidthForest(Vec<Option<(u32, f64)>>);

#[derive(Debug, Default)]
pub struct RoomReach {
    forest: OnceLock<WidthForest>,
    /// How many rooms searches have visited for want of the forest.
    visited: AtomicUsize,
}

/// The rooms that a search from one end has met, and the ports into those that it has not left yet.
#[derive(Default)]
struct RoomFlood {
    met: Marks,
    /// The bits of a squared distance to the other end, and a port.
    open: BinaryHeap<Reverse<(u32, u32)>>,
}

impl WidthForest {
    /// Union by size with no path compression keeps every chain short and its widths falling.
    fn new(rooms: &Rooms, tables: &Tables) -> Self {
        let ports = (0..rooms.ports.len() as u32).step_by(2).filter(|&port| rooms.gate(port) != NONE);
        let mut doors: Vec<_> =
            ports.map(|port| (Reverse(tables.door(port).width.to_bits()), port)).collect();
        doors.sort_unstable();
        let (mut forest, mut sizes) = (Self(vec![None; rooms.rooms.len()]), vec![1_u32; rooms.rooms.len()]);
        for (Reverse(width), port) in doors {
            let mut roots =
                [port, port + 1].map(|port| forest.leader(rooms.room_of_port(port), 0.0) as usize);
            roots.sort_by_key(|&root| sizes[root]);
            let [small, large] = roots;
            if small != large {
                forest.0[small] = Some((large as u32, f64::from_bits(width)));
                sizes[large] += sizes[small];
            }
        }
        forest
    }

    /// The same room for all whose junctions an agent can walk between.
    fn leader(&self, mut room: u32, radius: f64) -> u32 {
        while let Some((next, _)) = self.0[room as usize].filter(|&(_, width)| fits(radius, width)) {
            room = next;
        }
        room
    }
}

impl RoomReach {
    /// With its forest made already.
    pub fn new(rooms: &Rooms, tables: &Tables) -> Self {
        Self { forest: WidthForest::new(rooms, tables).into(), visited: 0.into() }
    }

    /// Whether an agent can get from each triangle to its room's junction, and from one junction to the other.
    pub fn junctions_join(
        &self,
        (mesh, rooms, tables): (&GateMesh, &Rooms, &Tables),
        triangles: [u32; 2],
        radius: f64,
    ) -> bool {
        let [from, to] = triangles.map(|triangle| rooms.branches[triangle as usize]);
        if ![from.neck, to.neck].into_iter().all(|neck| neck == NONE || fits(radius, mesh.width(neck))) {
            return false;
        }
        if let Some(forest) = self.forest.get() {
            return forest.leader(from.room, radius) == forest.leader(to.room, radius);
        }
        if from.room == to.room || rooms.island_of(triangles[0]) != rooms.island_of(triangles[1]) {
            return from.room == to.room;
        }
        let positions = triangles.map(|triangle| mesh.middle(triangle).position.as_vec2());
        let (is_joined, visited) = floods_meet(rooms, tables, [from.room, to.room], positions, radius);
        // Only the thread that passes the mark makes the forest, so no other waits for it.
        let before = self.visited.fetch_add(visited, Relaxed);
        if (before..before + visited).contains(&(2 * rooms.rooms.len())) {
            self.forest.get_or_init(|| WidthForest::new(rooms, tables));
        }
        is_joined
    }
}

/// Spreads from two rooms in turn, each towards the other, until they meet or one has nowhere left to go.
/// Also returns how many rooms that took.
fn floods_meet(
    rooms: &Rooms,
    tables: &Tables,
    ends: [u32; 2],
    positions: [Vec2; 2],
    radius: f64,
) -> (bool, usize) {
    thread_local!(static SPARE: RefCell<[RoomFlood; 2]> = RefCell::default());
    SPARE.with_borrow_mut(|floods| {
        for (flood, room) in floods.iter_mut().zip(ends) {
            flood.met.restart(rooms.rooms.len());
            flood.met.insert(room);
            flood.open.clear();
            flood.open.extend(
                rooms
                    .ports_of(room)
                    .filter(|&port| tables.door(port).fits(radius))
                    .map(|port| Reverse((0, port))),
            );
        }
        let mut visited = 0;
        loop {
            let (own, other) = (visited % 2, 1 - visited % 2);
            visited += 1;
            let Some(Reverse((_, port))) = floods[own].open.pop() else { return (false, visited) };
            let room = rooms.room_of_port(port ^ 1);
            if floods[other].met.contains(room) {
                return (true, visited);
            }
            if floods[own].met.insert(room) {
                let exits =
                    rooms.ports_of(room).filter(|&exit| exit != port ^ 1 && tables.door(exit).fits(radius));
                let gap = |exit: u32| tables.door(exit).middle().distance_squared(positions[other]).to_bits();
                floods[own].open.extend(exits.map(|exit| Reverse((gap(exit), exit))));
            }
        }
    })
}
