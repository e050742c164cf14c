//! One room as a small graph, with a table of the cheapest ways between its doors and to its links.

use std::ops::Range;
use std::sync::OnceLock;

use glam::DVec2;
use smallvec::SmallVec;

use super::borders::{ZoneBorder, borders_in, cross};
use super::stops::{self, Stop};
use super::walks::{RoomLayout, WalkMeter};
use crate::base::geom::{bounds, padded};
use crate::mesh::{Scratch, Spot};
use crate::route::cheapest::flights::Entrance;
use crate::route::cheapest::traveller::Traveller;
use crate::route::planner::Planner;
use crate::route::planner::doors::SAMPLES;

/// Stops on borders are at most this share of the side of a square as large as the room apart.
const SPACING: f64 = 0.2;
/// These limits keep the work on one room to a few milliseconds. A room beyond them has no graph.
const MOST_TRIANGLES: usize = 4096;
const MOST_STOPS: usize = 256;
/// The stop before the first of a way.
const SOURCE: u16 = u16::MAX;

/// The stops are those on doors, then those where links start, and then those on borders. The first two kinds are *terminals*.
pub struct RoomGraph {
    pub layout: RoomLayout,
    /// The port out through each door, and the door's stops.
    pub doors: SmallVec<[(u32, Range<usize>); 3]>,
    /// Each with the cheapest ways on from where it lands, once a search has taken it.
    pub links: Box<[(Entrance, OnceLock<Ways>)]>,
    pub terminals: usize,
    /// The widest gap between neighbouring stops on a door or a border.
    pub spacing: f64,
    tables: OnceLock<RoomTables>,
}

/// Each has a row as long as the list of stops.
struct RoomTables {
    /// The cost of the taut walk from each stop.
    taut: Box<[f32]>,
    /// From each terminal. A room of one weight needs none, as its taut walks are the cheapest.
    cheapest: Box<[Ways]>,
}

/// The cheapest ways within a room from one place to each stop.
pub struct Ways {
    pub costs: Box<[f32]>,
    before: Box<[u16]>,
}

impl Ways {
    /// The stops of the way to one, from that one backwards.
    pub fn back_from(&self, stop: usize) -> impl Iterator<Item = usize> + '_ {
        let before = |&stop: &usize| {
            self.before.get(stop).filter(|&&before| before != SOURCE).map(|&before| before.into())
        };
        std::iter::successors(Some(stop), before)
    }

    /// Dijkstra's search of a complete graph, from the costs of the taut walks.
    fn improving(mut costs: Box<[f32]>, taut: &[f32]) -> Self {
        let (count, mut before) = (costs.len(), vec![u32::from(SOURCE); costs.len()]);
        let mut is_done = vec![0_u32; count];
        loop {
            let waiting = costs.iter().zip(&is_done).map(|(cost, is_done)| cost.to_bits() | is_done);
            let Some(least) = waiting.clone().min().filter(|&least| least < f32::INFINITY.to_bits()) else {
                break;
            };
            let stop = waiting.take_while(|&bits| bits != least).count();
            is_done[stop] = u32::MAX;
            for ((cost, before), step) in costs.iter_mut().zip(&mut before).zip(&taut[stop * count..]) {
                // A stop that is merely on the way is left out.
                let total = f32::from_bits(least) + step;
                (*cost, *before) =
                    if total < *cost * (1.0 - 1e-5) { (total, stop as u32) } else { (*cost, *before) };
            }
        }
        Self { costs, before: before.into_iter().map(|stop| stop as u16).collect() }
    }
}

impl RoomGraph {
    /// That of a triangle's room, unless the room is too intricate.
    pub fn new(traveller: &Traveller, scratch: &mut Scratch, triangle: u32) -> Option<Self> {
        let planner @ Planner { mesh, rooms, .. } = traveller.planner;
        let (room, triangles) = (rooms.room_of(triangle), triangles_with(planner, triangle)?);
        let within = bounds(triangles.iter().flat_map(|&triangle| mesh.corners(triangle)));
        let shores = traveller
            .may_have_shores(rooms.island_of(triangle), within)
            .filter(|_| traveller.costs.summary().has_weights);
        let is_zoned = shores.is_some();
        let passages = if is_zoned { borders_in(traveller, &triangles, within)? } else { Vec::new() };
        let borders: Box<[ZoneBorder]> = passages.iter().map(|passage| passage.0).collect();
        if shores == Some(true) && has_shore(traveller, &triangles, &borders) {
            return None;
        }
        let weight = || if is_zoned { Stop::at(traveller, mesh.middle(triangles[0])).weight } else { 1.0 };
        let (weight, mut stops, mut doors, mut spacing) =
            (borders.is_empty().then(weight), Vec::new(), SmallVec::new(), 0.0_f64);
        for port in rooms.ports_of(room) {
            let first = stops.len();
            stops::on_door(traveller, port, weight, &mut stops);
            spacing = spacing.max(planner.tables.door(port).width / (SAMPLES - 1) as f64);
            doors.push((port, first..stops.len()));
        }
        let near = padded(within, traveller.link_reach());
        let mut links = Vec::new();
        for link in traveller.costs.link_trees().into_iter().flat_map(|tree| tree.meeting(near)) {
            for entrance in traveller
                .entrances(scratch, link)
                .into_iter()
                .filter(|entrance| rooms.room_of(entrance.ends[0].triangle) == room)
            {
                stops.push(Stop::at(traveller, entrance.ends[0]));
                links.push((entrance, OnceLock::new()));
            }
            (stops.len() <= MOST_STOPS).then_some(())?;
        }
        let terminals = stops.len();
        if !borders.is_empty() {
            let area: f64 = triangles.iter().map(|&triangle| mesh.area(triangle)).sum();
            spacing = spacing.max(SPACING * area.sqrt());
        }
        for (index, (border, passage)) in (0..).zip(&passages) {
            stops::on_border(traveller, scratch, (index, border, passage), spacing, &mut stops);
            (stops.len() <= MOST_STOPS).then_some(())?;
        }
        let layout = (stops.len() <= MOST_STOPS).then(|| RoomLayout::new(planner, stops, borders))?;
        Some(Self { layout, doors, links: links.into(), terminals, spacing, tables: OnceLock::new() })
    }

    pub fn first_link(&self) -> usize {
        self.terminals - self.links.len()
    }

    fn tables(&self, traveller: &Traveller, meter: &mut WalkMeter) -> &RoomTables {
        self.tables.get_or_init(|| {
            let count = self.layout.stops.len();
            let mut taut = vec![f32::INFINITY; count * count];
            for (from, stop) in self.layout.stops.iter().enumerate() {
                meter.measure(
                    (traveller.planner, traveller.radius),
                    &self.layout,
                    (stop, from),
                    |to, cost| (taut[from * count + to], taut[to * count + from]) = (cost, cost),
                );
            }
            let sources = 0..if self.layout.borders.is_empty() { 0 } else { self.first_link() };
            let cheapest =
                sources.map(|from| Ways::improving(taut[from * count..][..count].into(), &taut)).collect();
            RoomTables { taut: taut.into(), cheapest }
        })
    }

    /// The cost of each stop from one on a door.
    #[inline]
    pub fn costs_from(&self, traveller: &Traveller, meter: &mut WalkMeter, stop: usize) -> &[f32] {
        let (tables, count) = (self.tables(traveller, meter), self.layout.stops.len());
        tables.cheapest.get(stop).map_or_else(|| &tables.taut[stop * count..][..count], |ways| &ways.costs)
    }

    /// The ways from a stop on a door, once their costs have been asked for, unless they are all taut.
    pub fn ways_from_door(&self, stop: usize) -> Option<&Ways> {
        self.tables.get()?.cheapest.get(stop)
    }

    pub fn ways_from(&self, traveller: &Traveller, meter: &mut WalkMeter, spot: Spot) -> Ways {
        let mut costs: Box<[f32]> = vec![f32::INFINITY; self.layout.stops.len()].into();
        let source = (&Stop::at(traveller, spot), 0);
        meter.measure((traveller.planner, traveller.radius), &self.layout, source, |to, cost| {
            costs[to] = cost
        });
        if self.layout.borders.is_empty() {
            return Ways { costs, before: Box::default() };
        }
        Ways::improving(costs, &self.tables(traveller, meter).taut)
    }
}

/// Those of a triangle's room, each after the one between it and the junction, unless there are too many.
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

/// Whether the weight changes away from every border, because the floor rises out of a zone or sinks into one.
fn has_shore(traveller: &Traveller, triangles: &[u32], borders: &[ZoneBorder]) -> bool {
    let Planner { mesh, rooms, .. } = traveller.planner;
    let agree = |ends: [Spot; 2]| {
        let weights = ends.map(|end| Stop::at(traveller, end).weight);
        [0, 1].into_iter().all(|from| {
            let (.., beyond) = cross(borders, [ends[from].position, ends[1 - from].position]);
            beyond.unwrap_or(weights[from]) == weights[1 - from]
        })
    };
    !triangles.iter().all(|&triangle| {
        let (middle, up) = (mesh.middle(triangle), rooms.climb(mesh, triangle).next());
        let inset = |corner: DVec2| Spot { triangle, position: corner.lerp(middle.position, 0.05) };
        let others =
            mesh.corners(triangle).map(inset).into_iter().chain(up.map(|up| mesh.middle(mesh.beyond(up))));
        others.into_iter().all(|other| agree([middle, other]))
    })
}
