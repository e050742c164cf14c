//! Distances from a few doors to every other, which bound any route from below (Goldberg and Harrelson, 2005).

use super::door_search::DoorSearch;
use super::doors::{Lanes, SAMPLES, UNREACHED, lanes, least, lesser};
use super::rooms::Rooms;
use super::tables::{LANDMARKS, Tables};
use crate::base::NONE;
use crate::mesh::GateMesh;

impl Tables {
    /// The search tables of a mesh, with their landmarks.
    pub fn new(mesh: &GateMesh, rooms: &Rooms) -> Self {
        let mut tables = Self::without_landmarks(mesh, rooms);
        tables.landmarks = tables.place_landmarks(rooms).into();
        tables
    }

    /// Puts each landmark at the door furthest from the earlier ones, on every island at once.
    fn place_landmarks(&self, rooms: &Rooms) -> Vec<[Lanes; LANDMARKS]> {
        let (mut door_search, mut landmarks) =
            (DoorSearch::default(), vec![[UNREACHED; LANDMARKS]; self.doors.len()]);
        let mut nearest = vec![f32::INFINITY; self.doors.len()];
        let islands: Vec<u32> = rooms.ports.iter().step_by(2).map(|gate| rooms.island_of(gate / 3)).collect();
        for landmark in 0..LANDMARKS {
            let mut furthest = vec![(-1.0, NONE); rooms.islands.len()];
            for (port, (&island, &distance)) in (0..).step_by(2).zip(islands.iter().zip(&nearest)) {
                if distance > furthest[island as usize].0 {
                    furthest[island as usize] = (distance, port);
                }
            }
            door_search.restart(self, 0.0);
            for (_, port) in furthest.into_iter().filter(|&(_, port)| port != NONE) {
                let crossing = self.door(port).crossing(0.0);
                door_search.start_both_ways(port, crossing.distances(crossing.position(0)));
            }
            while let Some(port) = door_search.pop_below(f32::INFINITY) {
                door_search.spread(self, port, |_, _| [0.0; SAMPLES]);
            }
            for (port, (distances, nearest)) in (0..).step_by(2).zip(landmarks.iter_mut().zip(&mut nearest)) {
                let [there, back] = [door_search.costs(port), door_search.costs(port + 1)];
                distances[landmark] = lanes(|sample| lesser(there[sample], back[sample]));
                *nearest = nearest.min(least(distances[landmark]));
            }
        }
        landmarks
    }
}
