//! One room as a small graph, with a table of the cheapest ways between its doors and to its links.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::DVec2;
use smallvec::SmallVec;

use super::borders::{ZoneBorder, borders_in, cross};
use super::contents::{MOST_STOPS, RoomContents};
use super::stops::{self, Stop};
use super::walks::{RoomLayout, WalkMeter};
use crate::mesh::{Scratch, Spot};
use crate::route::cheapest::flights::Entrance;
use crate::route::cheapest::traveller::Traveller;
use crate::route::planner::Planner;
use crate::route::planner::doors::SAMPLES;

/// Stops on borders are at most this share of the side of a square as large as the room apart.
const SPACING: f64 = 0.2;
/// The stop before the first of a way.
const SOURCE: u16 = u16::MAX;

/// The stops are those on doors, then those where links start, and then those on borders. The first two kinds are *terminals*.
pub struct RoomGraph {
    pub layout: RoomLayout,
    /// The port out through each door, and the door's stops.
    pub doors: SmallVec<[(u32, Range<usize>); 3]>,
    pub links: Box<[RoomLink]>,
    pub terminals: usize,
    /// The widest gap between neighbouring stops on a door or a border.
    pub spacing: f64,
    /// That of the contents that it was made from.
    pub fingerprint: u64,
    tables: OnceLock<RoomTables>,
}

pub struct RoomLink {
    pub entrance: Entrance,
    /// The ways on from where it lands, once a search has taken it, and the fingerprint of the graph that they are in.
    onward: Mutex<Option<(u64, Arc<Ways>)>>,
}

/// Each has a row as long as the list of stops.
struct RoomTables {
    /// The cost of the taut walk from each stop.
    taut: Box<[f32]>,
    /// From each stop on a door. A room of one weight needs none, as its taut walks are the cheapest.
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

impl RoomLink {
    /// The cheapest ways from its landing, given the graph of the room there.
    pub fn ways_on(&self, traveller: &Traveller, meter: &mut WalkMeter, beyond: &RoomGraph) -> Arc<Ways> {
        let onward = || self.onward.lock().unwrap_or_else(PoisonError::into_inner);
        let known = onward().clone().filter(|known| known.0 == beyond.fingerprint);
        known.map(|known| known.1).unwrap_or_else(|| {
            let ways = Arc::new(beyond.ways_from(traveller, meter, self.entrance.ends[1]));
            *onward() = Some((beyond.fingerprint, ways.clone()));
            ways
        })
    }
}

impl RoomGraph {
    /// Nothing if the room is too intricate.
    pub fn new(
        traveller: &Traveller,
        scratch: &mut Scratch,
        RoomContents { room, triangles, within, shores, entrances }: RoomContents,
        fingerprint: u64,
    ) -> Option<Self> {
        let planner @ Planner { mesh, rooms, .. } = traveller.planner;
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
        stops.extend(entrances.iter().map(|entrance| Stop::at(traveller, entrance.ends[0])));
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
        let links =
            entrances.into_iter().map(|entrance| RoomLink { entrance, onward: Mutex::default() }).collect();
        Some(Self { layout, doors, links, terminals, spacing, fingerprint, tables: OnceLock::new() })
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
