//! The segments through which an agent's centre can pass from one cell to another, made as a search asks for them.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use glam::DVec2;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::cells::{CellSide, CellTree, ROUNDING, THIN};
use super::flights::Entrance;
use super::traveller::Traveller;
use crate::base::NONE;
use crate::base::geom::{Stroke, bounds, padded};
use crate::mesh::{GateMesh, Scratch, Spot, fits, is_point};
use crate::route::planner::doors::{SAMPLES, share};

/// Among zones a window is at most this share of the journey's length, plus the next share of its distance from an end.
const LONGEST: [f64; 2] = [0.1, 0.3];
/// A room is crossed by its table only if its doors are narrower than this share of the journey's cost.
const WIDEST_DOOR: f64 = 0.125;
/// A room's note when a zone is near. Otherwise it has the bits of 1 more than the distance to a link.
const NEAR_ZONE: u32 = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum Beyond {
    Cell(u32),
    /// A room with nothing in it, by the port that leads there.
    Room(u32),
    /// By its index among the entrances.
    Link(u32),
    Goal,
    Nothing,
}

/// It may be a single point.
#[derive(Clone, Copy)]
pub struct CellWindow {
    pub stroke: Stroke,
    /// On its left and on its right.
    pub beyond: [Beyond; 2],
    /// The gate that it lies on, out of the triangle on its left, or [`NONE`].
    pub gate: u32,
    /// The even port of the door that it lies on, or [`NONE`].
    pub port: u32,
    /// On a door, the door's sample that is nearest to each of its own.
    pub samples: [u8; SAMPLES],
    /// Whether a wall ends it, at each end.
    pub is_walled: [bool; 2],
    pub is_zoned: bool,
    /// Whether the weights on its sides differ.
    pub is_border: bool,
}

impl CellWindow {
    fn between(stroke: Stroke, beyond: [Beyond; 2]) -> Self {
        Self {
            stroke,
            beyond,
            gate: NONE,
            port: NONE,
            samples: [0, 1, 2, 3],
            is_walled: [true; 2],
            is_zoned: false,
            is_border: false,
        }
    }

    #[inline]
    pub fn place(&self, sample: usize) -> f64 {
        self.stroke.length * f64::from(share(sample))
    }

    #[inline]
    pub fn points(&self) -> [DVec2; SAMPLES] {
        std::array::from_fn(|sample| self.stroke.at(self.place(sample)))
    }
}

#[derive(Default)]
pub struct WindowMap {
    pub tree: CellTree,
    pub windows: Vec<CellWindow>,
    pub entrances: Vec<Entrance>,
    /// For each cell, its windows so far, and whether those are all.
    lists: Vec<(SmallVec<[u32; 6]>, bool)>,
    roots: FxHashMap<u32, u32>,
    /// By the lesser of a gate and its twin.
    on_gates: FxHashMap<u32, Range<u32>>,
    on_chords: FxHashMap<u32, ()>,
    /// Whether each room that has been met is crossed by its table.
    is_plain: FxHashMap<u32, bool>,
    /// The entrances of each link that has been met.
    links: FxHashMap<u64, Range<u32>>,
    ends: [DVec2; 2],
    goal: Option<Spot>,
    sees_zones: bool,
    /// About how long the journey is, and the least that it can cost.
    span: f64,
    pub least_cost: f64,
}

impl WindowMap {
    pub fn restart(
        &mut self,
        traveller: &Traveller,
        (start, goal): (Spot, Option<Spot>),
        (span, sees_zones): (f64, bool),
    ) {
        self.tree.cells.clear();
        self.windows.clear();
        self.entrances.clear();
        self.lists.clear();
        self.roots.clear();
        self.on_gates.clear();
        self.on_chords.clear();
        self.is_plain.clear();
        self.links.clear();
        self.is_plain.extend(
            goal.into_iter().chain([start]).map(|end| (traveller.planner.rooms.room_of(end.triangle), false)),
        );
        (self.ends, self.goal, self.span, self.sees_zones) =
            ([start.position, goal.unwrap_or(start).position], goal, span, sees_zones);
    }

    /// A window of no length, from which a journey goes on into the cell on its left.
    pub fn source(&mut self, traveller: &Traveller, scratch: &mut Scratch, spot: Spot) -> u32 {
        let root = self.root(traveller, scratch, spot.triangle);
        let cell = self.tree.find(traveller, root, spot.position);
        self.windows.push(CellWindow::between(
            Stroke::between(spot.position, spot.position),
            [Beyond::Cell(cell), Beyond::Nothing],
        ));
        self.windows.len() as u32 - 1
    }

    pub fn of_cell(&mut self, traveller: &Traveller, scratch: &mut Scratch, cell: u32) -> SmallVec<[u32; 6]> {
        if !std::mem::replace(&mut self.list(cell).1, true) {
            for index in 0..self.tree.cells[cell as usize].corners.len() {
                match self.tree.cells[cell as usize].corners[index].1 {
                    CellSide::Edge(edge) if traveller.planner.mesh.twin(edge).is_some() => {
                        _ = self.on_gate(traveller, scratch, edge)
                    }
                    CellSide::Chord(cut) if self.on_chords.insert(cut, ()).is_none() => {
                        self.on_chord(traveller, scratch, cut)
                    }
                    _ => {}
                }
            }
        }
        self.list(cell).0.clone()
    }

    pub fn on_gate(&mut self, traveller: &Traveller, scratch: &mut Scratch, gate: u32) -> Range<u32> {
        let (mesh, rooms, radius) = (traveller.planner.mesh, traveller.planner.rooms, traveller.radius);
        let key = gate.min(mesh.twins[gate as usize]);
        if let Some(known) = self.on_gates.get(&key) {
            return known.clone();
        }
        let port = rooms
            .ports_of(rooms.room_of(gate / 3))
            .find(|&port| rooms.gate(port) == gate)
            .map_or(NONE, |port| port & !1);
        let gate = if port == NONE { gate } else { rooms.gate(port) };
        let [from, to] = mesh.ends(gate);
        let (line, mut made) = (Stroke::between(from, to), 0..0);
        if fits(radius, line.length) {
            let mut is_zoned = false;
            let sides = [(gate, 1, 1.0), (mesh.twins[gate as usize], 0, -1.0)].map(|(edge, way, sign)| {
                if port != NONE && self.is_room_plain(traveller, scratch, edge / 3) {
                    return smallvec![(line.length, Beyond::Room(port + way))];
                }
                let root = self.root(traveller, scratch, edge / 3);
                is_zoned |= self.tree.cells[root as usize].is_zoned;
                self.cells_along(traveller, root, &line, sign)
            });
            let whole = CellWindow { gate, port, ..CellWindow::between(line, [Beyond::Nothing; 2]) };
            let legal =
                if is_zoned { legal_ranges(mesh, scratch, gate / 3, &line, radius) } else { SmallVec::new() };
            let margin = radius.min(line.length / 2.0);
            // A gate that the agent fits is never shut, even if rounding leaves it no room.
            made = match legal[..] {
                [] => self.open(whole, &[[margin, line.length - margin]], sides),
                _ => self.open(CellWindow { is_zoned, ..whole }, &legal, sides),
            };
        }
        self.on_gates.insert(key, made.clone());
        made
    }

    fn on_chord(&mut self, traveller: &Traveller, scratch: &mut Scratch, cut: u32) {
        let Some((line, left)) = self.tree.chord(traveller, cut) else { return };
        let legal = legal_ranges(
            traveller.planner.mesh,
            scratch,
            self.tree.cells[cut as usize].triangle,
            &line,
            traveller.radius,
        );
        let sides = [(left, 1.0), (left + 1, -1.0)]
            .map(|(cell, sign)| self.cells_along(traveller, cell, &line, sign));
        self.open(
            CellWindow { is_zoned: true, ..CellWindow::between(line, [Beyond::Nothing; 2]) },
            &legal,
            sides,
        );
    }

    fn cells_along(
        &mut self,
        traveller: &Traveller,
        cell: u32,
        line: &Stroke,
        sign: f64,
    ) -> SmallVec<[(f64, Beyond); 4]> {
        let cells = self.tree.along(traveller, cell, line, line.direction.perp() * sign);
        cells.into_iter().map(|(end, cell)| (end, Beyond::Cell(cell))).collect()
    }

    /// Makes a window wherever a legal range of a line has one thing on each side.
    fn open(
        &mut self,
        whole: CellWindow,
        legal: &[[f64; 2]],
        sides: [SmallVec<[(f64, Beyond); 4]>; 2],
    ) -> Range<u32> {
        let (first, line) = (self.windows.len() as u32, whole.stroke);
        for &[low, high] in legal {
            let mut from = low;
            loop {
                let [left, right] = sides
                    .each_ref()
                    .map(|side| side[side.partition_point(|part| part.0 < from + THIN).min(side.len() - 1)]);
                let mut to = high.min(left.0).min(right.0);
                if whole.is_zoned {
                    let near =
                        self.ends.iter().map(|end| end.distance(line.at(from))).fold(f64::INFINITY, f64::min);
                    let longest = (LONGEST[0] * self.span.min(self.least_cost.max(self.span / 8.0))
                        + LONGEST[1] * near)
                        .max(1e-3);
                    to = from + (to - from) / ((to - from) / longest).ceil().max(1.0);
                }
                let to = if to < from + THIN || to > high - THIN { high } else { to };
                let (stroke, beyond) =
                    (Stroke { from: line.at(from), length: to - from, ..line }, [left.1, right.1]);
                let [near, far] = beyond
                    .map(|beyond| if let Beyond::Cell(cell) = beyond { self.tree.weight(cell) } else { 1.0 });
                let is_gate = whole.gate != NONE;
                let is_walled =
                    [from == low && (is_gate || low > 0.0), to == high && (is_gate || high < line.length)];
                let mut window = CellWindow { stroke, beyond, is_walled, is_border: near != far, ..whole };
                if window.is_walled != [true; 2] || legal.len() > 1 {
                    let nearest = |sample: usize| {
                        ((from + window.place(sample)) / line.length * (SAMPLES - 1) as f64).round() as u8
                    };
                    window.samples = std::array::from_fn(nearest);
                }
                self.add(window);
                if to == high {
                    break;
                }
                from = to;
            }
        }
        first..self.windows.len() as u32
    }

    fn add(&mut self, window: CellWindow) {
        let number = self.windows.len() as u32;
        self.windows.push(window);
        for beyond in window.beyond {
            if let Beyond::Cell(cell) = beyond {
                self.list(cell).0.push(number);
            }
        }
    }

    fn list(&mut self, cell: u32) -> &mut (SmallVec<[u32; 6]>, bool) {
        self.lists.resize_with(self.tree.cells.len(), Default::default);
        &mut self.lists[cell as usize]
    }

    /// The cell that is a whole triangle. Making it adds windows for the goal and the links there.
    fn root(&mut self, traveller: &Traveller, scratch: &mut Scratch, triangle: u32) -> u32 {
        if let Some(&root) = self.roots.get(&triangle) {
            return root;
        }
        let root = self.tree.add_triangle(traveller, triangle, self.sees_zones);
        self.roots.insert(triangle, root);
        let near = padded(bounds(traveller.planner.mesh.corners(triangle)), traveller.link_reach());
        let mut ends: SmallVec<[(Spot, Beyond); 4]> =
            self.goal.map(|goal| (goal, Beyond::Goal)).into_iter().collect();
        for link in traveller.costs.link_trees().into_iter().flat_map(|tree| tree.meeting(near)) {
            let indices = self.links.entry(link.number).or_insert_with(|| {
                let first = self.entrances.len() as u32;
                self.entrances.extend(traveller.entrances(scratch, link));
                first..self.entrances.len() as u32
            });
            ends.extend(
                indices.clone().map(|index| (self.entrances[index as usize].ends[0], Beyond::Link(index))),
            );
        }
        for (Spot { position, .. }, beyond) in ends.into_iter().filter(|end| end.0.triangle == triangle) {
            let cell = self.tree.find(traveller, root, position);
            self.add(CellWindow::between(Stroke::between(position, position), [Beyond::Cell(cell), beyond]));
        }
        root
    }

    /// Whether the room of a triangle has nothing in it, and doors that four samples describe well enough.
    fn is_room_plain(&mut self, traveller: &Traveller, scratch: &mut Scratch, triangle: u32) -> bool {
        let (mesh, rooms, tables) =
            (traveller.planner.mesh, traveller.planner.rooms, traveller.planner.tables);
        let room = rooms.room_of(triangle);
        *self.is_plain.entry(room).or_insert_with(|| {
            let notes = traveller
                .costs
                .derived
                .rooms
                .get_or_init(|| (0..rooms.rooms.len()).map(|_| AtomicU32::new(0)).collect());
            let mut note = notes[room as usize].load(Relaxed);
            if note == 0 {
                let triangles =
                    mesh.region(scratch, triangle, |gate| rooms.room_of(mesh.beyond(gate)) == room);
                let within = bounds(triangles.into_iter().flat_map(|triangle| mesh.corners(triangle)));
                let to_link = || {
                    traveller
                        .costs
                        .link_trees()
                        .into_iter()
                        .map(|tree| tree.gap_to(within))
                        .fold(f64::INFINITY, f64::min)
                };
                let is_zoned = traveller.costs.summary().has_weights && traveller.has_zones_in(within);
                note = if is_zoned { NEAR_ZONE } else { (to_link() as f32 + 1.0).to_bits() };
                notes[room as usize].store(note, Relaxed);
            }
            f64::from(f32::from_bits(note)) > traveller.link_reach() + 1.01
                && rooms.ports_of(room).all(|port| tables.door(port).width <= WIDEST_DOOR * self.least_cost)
        })
    }
}

/// The stretches of a line in a triangle on which the agent has room, in order.
pub fn legal_ranges(
    mesh: &GateMesh,
    scratch: &mut Scratch,
    triangle: u32,
    line: &Stroke,
    radius: f64,
) -> SmallVec<[[f64; 2]; 2]> {
    let reach = radius + ROUNDING;
    if is_point(radius) {
        return smallvec![[0.0, line.length]];
    }
    let mut blocked = SmallVec::<[[f64; 2]; 8]>::new();
    mesh.walls_beside(scratch, triangle, line, reach, |wall| {
        blocked.extend(line.range_near(mesh.ends(wall), reach))
    });
    blocked.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut legal, mut from) = (SmallVec::new(), 0.0);
    for [low, high] in blocked.into_iter().chain([[line.length, f64::INFINITY]]) {
        legal.extend((low.min(line.length) > from).then_some([from, low.min(line.length)]));
        from = high.max(from);
    }
    legal
}
