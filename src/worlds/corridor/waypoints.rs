//! Stage 8: the medial axis pruned to a sparse graph of discs, with every loop and bottleneck kept.

use std::collections::HashMap;

use glam::DVec2;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::axis::Axis;
use crate::base::geom::{TOLERANCE, closest_on_segment};
use crate::mesh::{GateMesh, Scratch, Spot};
use crate::route::planner::chains::{for_each_chain, narrowest};

/// A dead end is on the axis if it reaches this share of a disc's radius beyond it. A square corner reaches 0.41.
const PROTRUSION: f64 = 0.5;
/// A dead end is on the axis too if it opens out to this many times the width of its entrance.
const OPENING: f64 = 1.25;

#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub centre: DVec2,
    /// The distance to the nearest wall.
    pub radius: f64,
    /// The map's triangle that holds the centre. While the graph is being built, the axis's whose disc does.
    triangle: u32,
}

impl Waypoint {
    pub fn spot(&self) -> Spot {
        Spot { triangle: self.triangle, position: self.centre }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct WaypointLink {
    pub ends: [u32; 2],
    /// Half the width of the narrowest gate that it stands for.
    pub clearance: f64,
}

/// What a waypoint stands at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Station {
    Disc(u32),
    /// The lower of a gate's two edges.
    Bottleneck(u32),
}

#[derive(Debug, Default)]
pub struct Waypoints {
    pub waypoints: Vec<Waypoint>,
    pub links: Vec<WaypointLink>,
    /// Whether each triangle's disc is on the pruned axis.
    #[cfg_attr(not(feature = "draw"), expect(dead_code))]
    pub on_axis: Vec<bool>,
    stations: HashMap<Station, u32>,
}

impl Waypoints {
    pub fn new(mesh: &GateMesh, axis: &Axis) -> Self {
        let discs: Vec<(DVec2, f64)> =
            axis.mesh.triangles().map(|triangle| axis.mesh.disc(triangle)).collect();
        let on_axis = prune_dead_ends(axis, &discs);
        let mut graph = Self::default();
        for_each_chain(&axis.mesh, &on_axis, |chain| graph.add_chain(axis, &discs, chain));
        // An island too compact to have a chain is one disc.
        for island in axis.rooms.islands.iter() {
            if on_axis[island.roomiest as usize]
                && axis.mesh.gates(island.roomiest).all(|gate| !on_axis[axis.mesh.beyond(gate) as usize])
            {
                let (centre, radius) = discs[island.roomiest as usize];
                graph.add(
                    Station::Disc(island.roomiest),
                    Waypoint { centre, radius, triangle: island.roomiest },
                );
            }
        }
        graph.merge_coincident();
        graph.waypoints.par_iter_mut().with_min_len(1024).for_each_init(
            Scratch::default,
            |scratch, waypoint| {
                let spot = axis.spot_on(mesh, scratch, waypoint.triangle, waypoint.centre);
                let radius =
                    mesh.nearest_wall(scratch, spot, f64::INFINITY).map_or(0.0, |(_, distance)| distance);
                *waypoint = Waypoint { centre: spot.position, radius, triangle: spot.triangle };
            },
        );
        Self { on_axis, ..graph }
    }

    fn add(&mut self, station: Station, waypoint: Waypoint) -> u32 {
        *self.stations.entry(station).or_insert_with(|| {
            self.waypoints.push(waypoint);
            self.waypoints.len() as u32 - 1
        })
    }

    /// Keeps a chain's ends and narrowest point, and between them each disc whose successor would leave the last one kept.
    fn add_chain(&mut self, axis: &Axis, discs: &[(DVec2, f64)], chain: &[u32]) {
        let mesh = &axis.mesh;
        let disc = |triangle: u32| {
            let (centre, radius) = discs[triangle as usize];
            (Station::Disc(triangle), Waypoint { centre, radius, triangle })
        };
        // Each stop, with the clearance of the way to it.
        let mut stops: Vec<_> =
            chain.iter().map(|&gate| (disc(mesh.beyond(gate)), mesh.width(gate) / 2.0)).collect();
        let door = narrowest(mesh, chain);
        let (gate, [a, b]) = (chain[door], mesh.ends(chain[door]));
        let centre = closest_on_segment(
            a.midpoint(b),
            [gate / 3, mesh.beyond(gate)].map(|triangle| discs[triangle as usize].0),
        );
        let station = Station::Bottleneck(gate.min(mesh.twins[gate as usize]));
        let triangle =
            if centre == discs[mesh.beyond(gate) as usize].0 { mesh.beyond(gate) } else { gate / 3 };
        stops.insert(
            door,
            ((station, Waypoint { centre, radius: centre.distance(a), triangle }), stops[door].1),
        );

        let (station, mut last) = disc(chain[0] / 3);
        let (mut last_id, mut clearance) = (self.add(station, last), f64::INFINITY);
        for (index, &((station, waypoint), passage)) in stops.iter().enumerate() {
            clearance = clearance.min(passage);
            let next_is_inside = stops
                .get(index + 1)
                .is_some_and(|((_, next), _)| next.centre.distance(last.centre) <= last.radius);
            if index == door || !next_is_inside {
                let id = self.add(station, waypoint);
                self.links.push(WaypointLink { ends: [last_id, id], clearance });
                (last, last_id, clearance) = (waypoint, id, f64::INFINITY);
            }
        }
    }

    /// Sites on one circle give several triangles the same disc, and a door can be at a disc's centre.
    fn merge_coincident(&mut self) {
        let mut same = UnionFind::<u32>::new(self.waypoints.len());
        let waypoints = std::mem::take(&mut self.waypoints);
        self.links.retain(|&WaypointLink { ends: [a, b], .. }| {
            !(waypoints[a as usize].centre.distance(waypoints[b as usize].centre) < TOLERANCE
                && same.union(a, b))
        });
        let leaders = same.into_labeling();
        let mut names = vec![0; waypoints.len()];
        for id in (0..waypoints.len()).filter(|&id| leaders[id] as usize == id) {
            names[id] = self.waypoints.len() as u32;
            self.waypoints.push(waypoints[id]);
        }
        let ids = self.links.iter_mut().flat_map(|link| &mut link.ends).chain(self.stations.values_mut());
        ids.for_each(|id| *id = names[leaders[*id as usize] as usize]);
    }

    /// The waypoints met on the way from a spot through a sleeve, both on the axis's mesh.
    pub fn along(&self, axis: &Axis, start: Spot, sleeve: &[u32]) -> Vec<Waypoint> {
        let mesh = &axis.mesh;
        let stations = sleeve.iter().flat_map(|&gate| {
            [Station::Bottleneck(gate.min(mesh.twins[gate as usize])), Station::Disc(mesh.beyond(gate))]
        });
        let mut ids: Vec<u32> = [Station::Disc(start.triangle)]
            .into_iter()
            .chain(stations)
            .filter_map(|station| self.stations.get(&station).copied())
            .collect();
        ids.dedup();
        ids.into_iter().map(|id| self.waypoints[id as usize]).collect()
    }
}

/// Which triangles stay on the axis: all on loops, and the dead ends that are more than a dent in a wall.
fn prune_dead_ends(Axis { mesh, rooms, .. }: &Axis, discs: &[(DVec2, f64)]) -> Vec<bool> {
    let mut on_axis = vec![true; discs.len()];
    // For each triangle: how far the floor below it in the tree extends, the largest disc there, and whether it opens out.
    let mut below: Vec<(f64, f64, bool)> = discs.iter().map(|&(_, radius)| (radius, radius, false)).collect();
    for &triangle in rooms.dead_ends.iter() {
        let up = rooms.branches[triangle as usize].up;
        let parent = mesh.beyond(up) as usize;
        let (extent, widest, opens) = below[triangle as usize];
        let extent = extent + discs[triangle as usize].0.distance(discs[parent].0);
        // Only a gate that the axis crosses is a true neck.
        let [a, b] = mesh.ends(up);
        let neck =
            closest_on_segment(a.midpoint(b), [discs[triangle as usize].0, discs[parent].0]).distance(a);
        let opens = opens || widest > OPENING * neck + 0.5;
        on_axis[triangle as usize] = opens || extent > (1.0 + PROTRUSION) * discs[parent].1 + 1.0;
        below[parent] = (below[parent].0.max(extent), below[parent].1.max(widest), below[parent].2 || opens);
    }
    for &triangle in rooms.dead_ends.iter().rev() {
        on_axis[triangle as usize] &= on_axis[mesh.beyond(rooms.branches[triangle as usize].up) as usize];
    }
    on_axis
}
