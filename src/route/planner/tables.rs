//! The taut distances between door samples across each room, and from a few landmarks.

use glam::DVec2;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::arms::Arms;
use super::doors::{Door, Lanes, SAMPLES, lanes, share};
use super::rooms::Rooms;
use crate::base::NONE;
use crate::base::funnel::Funnel;
use crate::base::paged::Paged;
use crate::mesh::{Channel, GateMesh};

pub const LANDMARKS: usize = 8;

/// From each sample of one door to each of another, how much longer than a straight line the way is.
pub type Detours = [Lanes; SAMPLES];

/// The room beyond a port.
#[derive(Clone, Copy, Debug, Default)]
pub struct NextRoom {
    /// Its other ports, padded with [`NONE`].
    pub ports: [u32; 2],
    pub detours: [Detours; 2],
}

#[derive(Clone, Debug)]
pub struct Tables {
    pub arms: Arms,
    /// Each door's samples run the way of its even port's gate.
    pub doors: Paged<Door, 256>,
    pub beyond: Paged<NextRoom, 64>,
    /// Each door's distances from its island's landmarks.
    pub landmarks: Paged<[Lanes; LANDMARKS], 64>,
}

impl Tables {
    pub(super) fn without_landmarks(mesh: &GateMesh, rooms: &Rooms) -> Self {
        let arms = Arms::new(mesh, rooms);
        let doors: Vec<Door> = rooms.ports.iter().step_by(2).map(|&gate| Door::new(mesh, gate)).collect();
        let mut beyond = Paged::filled(NextRoom::default(), rooms.ports.len());
        // Measuring a batch at a time keeps down the memory that waits to be copied in.
        for first in (0..rooms.rooms.len()).step_by(1 << 14) {
            let batch = (first..rooms.rooms.len().min(first + (1 << 14))).into_par_iter().with_min_len(128);
            let measure = |meter: &mut RoomMeter, room: usize| meter.measure(mesh, rooms, &arms, room as u32);
            for (port, next_room) in
                batch.map_init(RoomMeter::default, measure).collect::<Vec<_>>().iter().flatten()
            {
                beyond[*port as usize] = *next_room;
            }
        }
        Self { arms, doors: doors.into(), beyond, landmarks: Paged::default() }
    }

    /// Measures some new rooms, whose doors are known already.
    pub(super) fn remeasure(
        &mut self,
        mesh: &GateMesh,
        rooms: &Rooms,
        new: impl Iterator<Item = u32> + Clone,
    ) {
        self.arms.redraw(mesh, rooms, new.clone().flat_map(|room| rooms.ports_of(room)));
        self.beyond.grow(rooms.ports.len(), NextRoom::default());
        let mut meter = RoomMeter::default();
        for (port, next_room) in new.flat_map(|room| meter.measure(mesh, rooms, &self.arms, room)) {
            self.beyond[port as usize] = next_room;
        }
    }

    #[inline(always)]
    pub fn door(&self, port: u32) -> &Door {
        &self.doors[port as usize / 2]
    }
}

/// Where a door's samples are.
pub fn samples_of(mesh: &GateMesh, rooms: &Rooms, port: u32) -> [DVec2; SAMPLES] {
    let [from, to] = mesh.ends(rooms.gate(port & !1));
    std::array::from_fn(|sample| from.lerp(to, share(sample).into()))
}

/// Memory that is reused from one room to the next.
#[derive(Default)]
struct RoomMeter {
    channel: Channel,
    funnel: Funnel,
}

impl RoomMeter {
    /// Each port into a room, and what lies beyond it. Each way across is measured once, and mirrored.
    fn measure(
        &mut self,
        mesh: &GateMesh,
        rooms: &Rooms,
        arms: &Arms,
        room: u32,
    ) -> SmallVec<[(u32, NextRoom); 3]> {
        let unmeasured = |port: u32| (port ^ 1, NextRoom { ports: [NONE; 2], detours: Default::default() });
        let mut entries: SmallVec<[_; 3]> = rooms.ports_of(room).map(unmeasured).collect();
        for [first, second] in [[0, 1], [0, 2], [1, 2]].into_iter().take([0, 0, 1, 3][entries.len()]) {
            let [entered, exit] = [first, second].map(|index: usize| entries[index].0 ^ 1);
            self.channel.restart().retrace(mesh, arms.of(entered)).extend(mesh, arms.of(exit));
            let targets = samples_of(mesh, rooms, exit);
            let detours = samples_of(mesh, rooms, entered).map(|start| {
                self.channel.pull(&mut self.funnel, start);
                lanes(|sample| {
                    (self.funnel.cost_to(targets[sample]) - start.distance(targets[sample])).max(0.0) as f32
                })
            });
            (entries[first].1.ports[second - 1], entries[first].1.detours[second - 1]) = (exit, detours);
            let mirrored = std::array::from_fn(|from| lanes(|to| detours[to][from]));
            (entries[second].1.ports[first], entries[second].1.detours[first]) = (entered, mirrored);
        }
        entries
    }
}
