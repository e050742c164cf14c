//! The taut distances between door samples across each room, and from a few landmarks.

use glam::DVec2;
use rayon::prelude::*;

use super::arms::Arms;
use super::doors::{Door, Lanes, SAMPLES, lanes, share};
use super::places::TriangleIndex;
use super::rooms::Rooms;
use crate::base::NONE;
use crate::base::funnel::Funnel;
use crate::mesh::{Channel, GateMesh};

pub const LANDMARKS: usize = 8;

/// From each sample of one door to each of another, how much longer than a straight line the way is.
pub type Detours = [Lanes; SAMPLES];

/// The room beyond a port.
#[derive(Clone, Copy, Debug)]
pub struct NextRoom {
    /// Its other ports, padded with [`NONE`].
    pub ports: [u32; 2],
    pub detours: [Detours; 2],
}

#[derive(Debug)]
pub struct Tables {
    pub arms: Arms,
    /// Each door's samples run the way of its even port's gate.
    pub doors: Vec<Door>,
    pub beyond: Vec<NextRoom>,
    /// Each door's distances from its island's landmarks.
    pub landmarks: Vec<[Lanes; LANDMARKS]>,
    pub(super) index: TriangleIndex,
}

impl Tables {
    pub(super) fn without_landmarks(mesh: &GateMesh, rooms: &Rooms) -> Self {
        let others = |port: u32| {
            let mut others = rooms.ports_of(rooms.room_of_port(port ^ 1)).filter(|&other| other != port ^ 1);
            NextRoom { ports: [(); 2].map(|()| others.next().unwrap_or(NONE)), detours: Default::default() }
        };
        let mut tables = Self {
            arms: Arms::new(mesh, rooms),
            doors: rooms.ports.iter().step_by(2).map(|&gate| Door::new(mesh.ends(gate))).collect(),
            beyond: (0..rooms.ports.len() as u32).map(others).collect(),
            landmarks: Vec::new(),
            index: TriangleIndex::default(),
        };
        tables.measure_rooms(mesh, rooms);
        tables
    }

    #[inline(always)]
    pub fn door(&self, port: u32) -> &Door {
        &self.doors[port as usize / 2]
    }

    /// Measures each way across a room in one direction, and mirrors it for the other.
    fn measure_rooms(&mut self, mesh: &GateMesh, rooms: &Rooms) {
        let samples = |port: u32| -> [DVec2; SAMPLES] {
            let [from, to] = mesh.ends(rooms.gate(port & !1));
            std::array::from_fn(|sample| from.lerp(to, share(sample).into()))
        };
        let measure = |(channel, funnel): &mut (Channel, Funnel), (port, beyond): (usize, &mut NextRoom)| {
            let entered = port as u32 ^ 1;
            for (&exit, detours) in beyond
                .ports
                .iter()
                .zip(&mut beyond.detours)
                .filter(|(exit, _)| (entered..NONE).contains(exit))
            {
                channel.restart().retrace(mesh, self.arms.of(entered)).extend(mesh, self.arms.of(exit));
                let targets = samples(exit);
                for (start, row) in samples(entered).into_iter().zip(detours) {
                    channel.pull(funnel, start);
                    *row = lanes(|sample| {
                        (funnel.cost_to(targets[sample]) - start.distance(targets[sample])).max(0.0) as f32
                    });
                }
            }
        };
        self.beyond.par_iter_mut().enumerate().with_min_len(256).for_each_init(Default::default, measure);
        for (port, slot) in (0..self.beyond.len()).flat_map(|port| [(port, 0), (port, 1)]) {
            let (entered, exit) = (port as u32 ^ 1, self.beyond[port].ports[slot]);
            if exit < entered {
                let back = &self.beyond[exit as usize ^ 1];
                let back = back.detours[usize::from(back.ports[1] == entered)];
                self.beyond[port].detours[slot] = std::array::from_fn(|from| lanes(|to| back[to][from]));
            }
        }
    }
}
