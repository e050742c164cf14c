//! The taut distances between door samples across each room, and from a few landmarks.

use glam::DVec2;
use rayon::prelude::*;

use super::arms::Arms;
use super::doors::{Door, Lanes, SAMPLES, UNREACHED, lanes, least, lesser, share};
use super::rooms::Rooms;
use super::wave::Wave;
use crate::funnel::Funnel;
use crate::gate::{Channel, GateMesh};
use crate::search::NONE;

pub const LANDMARKS: usize = 8;

/// From each sample of one door to each of another, how much longer than a straight line the way is.
pub type Detours = [Lanes; SAMPLES];

/// The room beyond a port.
#[derive(Clone, Copy, Debug)]
pub struct Beyond {
    /// Its other ports, padded with [`NONE`].
    pub ports: [u32; 2],
    pub detours: [Detours; 2],
}

#[derive(Debug)]
pub struct Tables {
    pub arms: Arms,
    /// Each door's samples run the way of its even port's gate.
    pub doors: Vec<Door>,
    pub beyond: Vec<Beyond>,
    /// Each door's distances from its island's landmarks.
    pub landmarks: Vec<[Lanes; LANDMARKS]>,
}

impl Tables {
    pub fn new(mesh: &GateMesh, rooms: &Rooms) -> Self {
        let others = |port: u32| {
            let mut others = rooms.ports_of(rooms.room_of_port(port ^ 1)).filter(|&other| other != port ^ 1);
            Beyond { ports: [(); 2].map(|()| others.next().unwrap_or(NONE)), detours: Default::default() }
        };
        let mut tables = Self {
            arms: Arms::new(mesh, rooms),
            doors: rooms.ports.iter().step_by(2).map(|&gate| Door::new(mesh.ends(gate))).collect(),
            beyond: (0..rooms.ports.len() as u32).map(others).collect(),
            landmarks: Vec::new(),
        };
        tables.measure_rooms(mesh, rooms);
        tables.landmarks = tables.place_landmarks(rooms);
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
        let measure = |(channel, funnel): &mut (Channel, Funnel), (port, beyond): (usize, &mut Beyond)| {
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

    /// Puts each landmark at the door furthest from the earlier ones, on every island at once.
    fn place_landmarks(&self, rooms: &Rooms) -> Vec<[Lanes; LANDMARKS]> {
        let (mut wave, mut landmarks) = (Wave::default(), vec![[UNREACHED; LANDMARKS]; self.doors.len()]);
        let mut nearest = vec![f32::INFINITY; self.doors.len()];
        let islands: Vec<u32> = rooms.ports.iter().step_by(2).map(|gate| rooms.island_of(gate / 3)).collect();
        for landmark in 0..LANDMARKS {
            let mut furthest = vec![(-1.0, NONE); rooms.islands.len()];
            for (port, (&island, &distance)) in (0..).step_by(2).zip(islands.iter().zip(&nearest)) {
                if distance > furthest[island as usize].0 {
                    furthest[island as usize] = (distance, port);
                }
            }
            wave.restart(self, 0.0);
            for (_, port) in furthest.into_iter().filter(|&(_, port)| port != NONE) {
                let crossing = self.door(port).crossing(0.0);
                wave.start_both_ways(port, crossing.distances(crossing.position(0)));
            }
            while let Some(port) = wave.pop_below(f32::INFINITY) {
                wave.spread(self, port, |_, _| [0.0; SAMPLES]);
            }
            for (port, (distances, nearest)) in (0..).step_by(2).zip(landmarks.iter_mut().zip(&mut nearest)) {
                let [there, back] = [wave.costs(port), wave.costs(port + 1)];
                distances[landmark] = lanes(|sample| lesser(there[sample], back[sample]));
                *nearest = nearest.min(least(distances[landmark]));
            }
        }
        landmarks
    }
}
