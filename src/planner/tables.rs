//! Sample points on each door, the taut distances between them across each room, and landmarks.

use std::ops::Range;

use glam::DVec2;
use rayon::prelude::*;

use super::rooms::Rooms;
use crate::funnel::Funnel;
use crate::gate::{GateMesh, fits};
use crate::search::{NONE, Search, Visit};

pub const LANDMARKS: usize = 8;
/// The spacing of samples on a door, in cells, until there are the most allowed.
const SAMPLE_SPACING: f64 = 1.0;
const MOST_SAMPLES_PER_HALF: f64 = 4.0;
/// An agent skips a sample that lies beyond its reach by more than this share of the spacing.
const MOST_SHIFT: f64 = 0.75;

#[derive(Clone, Copy, Debug)]
pub struct Door {
    /// The ends of its even port's gate. The samples run evenly from one to the other, an odd number of them.
    ends: [DVec2; 2],
    pub width: f64,
    pub first_sample: u32,
    pub sample_count: u32,
}

impl Door {
    pub fn samples(&self) -> Range<u32> {
        self.first_sample..self.first_sample + self.sample_count
    }

    pub fn position(&self, sample: u32) -> DVec2 {
        self.ends[0]
            .lerp(self.ends[1], f64::from(sample - self.first_sample) / f64::from(self.sample_count - 1))
    }

    /// Where an agent can cross, if it fits.
    #[inline]
    pub fn crossing(&self, radius: f64) -> Option<Crossing> {
        let (margin, gaps) = ((radius / self.width).min(0.5), self.sample_count - 1);
        let skipped = (margin * f64::from(gaps) + 1.0 - MOST_SHIFT) as u32;
        let (count, span) = (self.sample_count - 2 * skipped, self.ends[1] - self.ends[0]);
        let (margin, spacing) =
            if count == 1 { (0.5, 0.0) } else { (margin, (1.0 - 2.0 * margin) / f64::from(count - 1)) };
        fits(radius, self.width).then(|| Crossing {
            first_sample: self.first_sample + skipped,
            count,
            start: self.ends[0] + span * margin,
            stride: span * spacing,
        })
    }
}

/// The samples of a door that one agent uses, each moved a little so that they span just where its centre can go.
#[derive(Clone, Copy)]
pub struct Crossing {
    first_sample: u32,
    count: u32,
    start: DVec2,
    stride: DVec2,
}

impl Crossing {
    pub fn samples(self) -> Range<u32> {
        self.first_sample..self.first_sample + self.count
    }

    pub fn position(self, sample: u32) -> DVec2 {
        self.start + self.stride * f64::from(sample - self.first_sample)
    }
}

#[derive(Debug)]
pub struct Tables {
    pub doors: Vec<Door>,
    /// For each port, a row for each of its samples: how much longer than a straight line the way is to
    /// every sample of the room's other ports.
    detours: Vec<Box<[f32]>>,
    /// Each sample's distance from its island's landmarks.
    pub landmarks: Vec<[f32; LANDMARKS]>,
}

impl Tables {
    pub fn new(mesh: &GateMesh, rooms: &Rooms) -> Self {
        let mut first_sample = 0;
        let mut door = |&gate: &u32| {
            let width = mesh.width(gate);
            let sample_count =
                2 * (width / (2.0 * SAMPLE_SPACING)).ceil().min(MOST_SAMPLES_PER_HALF) as u32 + 1;
            first_sample += sample_count;
            Door { ends: mesh.ends(gate), width, first_sample: first_sample - sample_count, sample_count }
        };
        let doors = rooms.ports.iter().step_by(2).map(&mut door).collect();
        let mut tables =
            Self { doors, detours: Vec::new(), landmarks: vec![[0.0; LANDMARKS]; first_sample as usize] };
        let detours =
            |scratch: &mut (Funnel, Vec<u32>), port| tables.detours_from(mesh, rooms, port, scratch);
        tables.detours =
            (0..rooms.ports.len() as u32).into_par_iter().map_init(Default::default, detours).collect();
        tables.place_landmarks(rooms);
        tables
    }

    pub fn door(&self, port: u32) -> &Door {
        &self.doors[port as usize / 2]
    }

    fn detours_from(
        &self,
        mesh: &GateMesh,
        rooms: &Rooms,
        port: u32,
        (funnel, sleeve): &mut (Funnel, Vec<u32>),
    ) -> Box<[f32]> {
        let others = rooms.ports_of(rooms.room_of_port(port)).filter(|&other| other != port);
        let row_length: usize = others.clone().map(|other| self.door(other).samples().len()).sum();
        let (door, mut column) = (self.door(port), 0);
        let mut detours = vec![0.0; door.samples().len() * row_length];
        for other in others {
            sleeve.clear();
            rooms.extend_through(mesh, sleeve, rooms.gate(port) / 3, other);
            for (sample, row) in door.samples().zip(detours.chunks_mut(row_length)) {
                mesh.pull(funnel, door.position(sample), sleeve);
                for (target, detour) in self.door(other).samples().zip(&mut row[column..]) {
                    let target = self.door(other).position(target);
                    *detour =
                        (funnel.cost_to(target) - target.distance(door.position(sample))).max(0.0) as f32;
                }
            }
            column += self.door(other).samples().len();
        }
        detours.into()
    }

    /// Each other port of the room that `entered` leads out of, with the detours to its samples from one of `entered`'s.
    #[inline]
    pub fn onward(&self, rooms: &Rooms, entered: u32, sample: u32) -> impl Iterator<Item = (u32, &[f32])> {
        let (door, detours) = (self.door(entered), &self.detours[entered as usize]);
        let mut row =
            &detours[detours.len() / door.sample_count as usize * (sample - door.first_sample) as usize..];
        let others = rooms.ports_of(rooms.room_of_port(entered)).filter(move |&other| other != entered);
        others
            .map(move |other| (other, row.split_off(..self.door(other).samples().len()).unwrap_or_default()))
    }

    /// Puts each landmark at the sample furthest from the earlier ones, on every island at once.
    fn place_landmarks(&mut self, rooms: &Rooms) {
        let mut search = Search::default();
        let mut nearest = vec![f32::INFINITY; self.landmarks.len()];
        for landmark in 0..LANDMARKS {
            let mut furthest: Vec<Option<(f32, u32, u32)>> = vec![None; rooms.islands.len()];
            for (port, door) in (0..).step_by(2).zip(&self.doors) {
                let (best, sample) = (
                    &mut furthest[rooms.island_of(rooms.gate(port) / 3) as usize],
                    door.first_sample + door.sample_count / 2,
                );
                if best.is_none_or(|(distance, ..)| nearest[sample as usize] > distance) {
                    *best = Some((nearest[sample as usize], sample, port));
                }
            }
            search.restart();
            for (_, node, edge) in furthest.into_iter().flatten() {
                search.offer(Visit { node, parent: NONE, edge, cost: 0.0 }, || 0.0);
            }
            while let Some(visit) = search.pop() {
                self.landmarks[visit.node as usize][landmark] = visit.cost as f32;
                nearest[visit.node as usize] = nearest[visit.node as usize].min(visit.cost as f32);
                let from = self.door(visit.edge).position(visit.node);
                let sides =
                    [visit.edge ^ 1, visit.edge].into_iter().take(if visit.parent == NONE { 2 } else { 1 });
                for (edge, detours) in sides.flat_map(|port| self.onward(rooms, port, visit.node)) {
                    for (node, &detour) in self.door(edge).samples().zip(detours) {
                        let cost =
                            visit.cost + from.distance(self.door(edge).position(node)) + f64::from(detour);
                        search.offer(Visit { node, parent: visit.node, edge, cost }, || 0.0);
                    }
                }
                // A landmark's own door has no other way to its neighbouring samples.
                for node in self.door(visit.edge).samples().filter(|_| visit.parent == NONE) {
                    let cost = self.door(visit.edge).position(node).distance(from);
                    search.offer(Visit { node, parent: visit.node, edge: visit.edge, cost }, || 0.0);
                }
            }
        }
    }
}
