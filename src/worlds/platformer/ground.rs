//! Waypoints, and the walks and climbs between neighbours.

use glam::DVec2;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::boxes::Boxes;
use super::flight::Flight;
use super::link::PlatformLink;
use super::marks::{Footing, Mark, WaypointPlacer};
use super::tracks::Track;
use crate::base::NONE;
use crate::base::geom::distance_to_segment;
use crate::base::groups::Groups;
use crate::base::search::{Search, Visit};
use crate::values::path::MoveKind;

#[derive(Clone, Copy)]
pub struct GroundNode {
    /// Where flights are planned from.
    pub position: DVec2,
    /// The same, unless an end of a segment is within the weld distance.
    pub shown: DVec2,
    pub group: u32,
    pub footing: Footing,
}

pub struct GroundGraph {
    /// From left to right.
    pub stops: Vec<GroundNode>,
    pub boxes: Boxes,
    /// By the stop that they leave.
    pub links: Groups<PlatformLink>,
    /// By stop, the landings that probes found.
    pub probed: Groups<u32>,
}

impl GroundGraph {
    pub fn new(marker: &WaypointPlacer, mut marks: Vec<Mark>) -> Self {
        marks.par_sort_by(|a, b| {
            a.position.x.total_cmp(&b.position.x).then(a.position.y.total_cmp(&b.position.y))
        });
        let (tracks, weld) = (marker.tracks, marker.outline.weld);
        let boxes = Boxes::new((0..).zip(marks.iter().map(|mark| [mark.position; 2])));
        let position = |mark: u32| marks[mark as usize].position;
        let neighbours = |track: &Track| {
            let is_on = |&mark: &u32| distance_to_segment(position(mark), track.ends) <= tracks.tolerance;
            let mut on: Vec<u32> = boxes.near(track.ends, tracks.tolerance).filter(is_on).collect();
            let along = |mark: u32| (position(mark) - track.ends[0]).dot(track.ends[1] - track.ends[0]);
            on.sort_unstable_by(|&a, &b| along(a).total_cmp(&along(b)).then(a.cmp(&b)));
            let is_ladder = track.is_ladder;
            (1..on.len()).map(move |next| ([on[next - 1], on[next]], is_ladder))
        };
        let pairs: Vec<([u32; 2], bool)> = tracks.all.par_iter().flat_map_iter(neighbours).collect();

        // Merging only along tracks keeps the two sides of a thin wall apart.
        let mut sets = UnionFind::<u32>::new(marks.len());
        for &([a, b], _) in
            pairs.iter().filter(|&&([a, b], _)| position(a).distance(position(b)) <= 2.0 * weld)
        {
            sets.union(a, b);
        }
        let (stops, stop_of) = merge(marker, &marks, &sets.into_labeling());

        let mut steps: Vec<([u32; 2], bool)> = pairs
            .iter()
            .map(|&(ends, is_ladder)| (ends.map(|mark| stop_of[mark as usize]), is_ladder))
            .flat_map(|([a, b], is_ladder)| [([a, b], is_ladder), ([b, a], is_ladder)])
            .filter(|([a, b], _)| a != b)
            .collect();
        steps.sort_unstable();
        steps.dedup_by_key(|(ends, _)| *ends);
        let links: Vec<PlatformLink> =
            steps.par_iter().filter_map(|&step| link(marker, &stops, step)).collect();

        let launch = |from: DVec2| boxes.near([from; 2], 0.0).next().map(|mark| stop_of[mark as usize]);
        let probed: Vec<(u32, u32)> = marks
            .iter()
            .zip(&stop_of)
            .filter_map(|(mark, &to)| Some((launch(mark.reached_from?)?, to)))
            .collect();
        Self {
            boxes: Boxes::new((0..).zip(stops.iter().map(|stop| [stop.position; 2]))),
            links: Groups::new(stops.len(), links.iter().map(|&link| (link.from, link))),
            probed: Groups::new(stops.len(), probed.iter().copied()),
            stops,
        }
    }

    pub fn walks(&self, stop: u32) -> impl Iterator<Item = &PlatformLink> {
        self.links.get(stop).iter().filter(|link| link.kind == MoveKind::Walk)
    }

    /// Whether a stop is on a ladder and no floor.
    pub fn is_rung(&self, stop: u32) -> bool {
        self.links.get(stop).iter().all(|link| link.kind == MoveKind::Climb)
    }

    /// Whether walking and climbing get between a link's ends within this time.
    pub fn walks_within(&self, search: &mut Search, link: &PlatformLink, time: f64) -> bool {
        search.restart();
        // The search's memory follows the largest id, so ids count from the link's start, in turn left and right.
        let id =
            |stop: u32| if stop >= link.from { 2 * (stop - link.from) } else { 2 * (link.from - stop) - 1 };
        search.offer(Visit { node: 0, parent: NONE, edge: link.from, cost: 0.0 }, || 0.0);
        while let Some(Visit { node: parent, edge: stop, cost, .. }) = search.pop_below(time) {
            if stop == link.to {
                return true;
            }
            for walk in self.links.get(stop) {
                search.offer(
                    Visit { node: id(walk.to), parent, edge: walk.to, cost: cost + walk.duration },
                    || 0.0,
                );
            }
        }
        false
    }
}

/// One stop for each set of marks, and each mark's stop.
fn merge(marker: &WaypointPlacer, marks: &[Mark], sets: &[u32]) -> (Vec<GroundNode>, Vec<u32>) {
    let (mut stops, mut stop_of_set) = (Vec::new(), vec![NONE; marks.len()]);
    for (&Mark { position, segment, footing, is_end, .. }, &set) in marks.iter().zip(sets) {
        let (group, index) = (marker.outline.groups[segment as usize], &mut stop_of_set[set as usize]);
        if *index == NONE {
            *index = stops.len() as u32;
            stops.push(GroundNode { position, shown: position, group, footing });
        }
        let stop = &mut stops[*index as usize];
        // Ladders are numbered after surfaces, so the foot of one belongs to the floor.
        stop.group = stop.group.min(group);
        if footing > stop.footing {
            (stop.footing, stop.position) = (footing, position);
        }
        if is_end {
            stop.shown = position;
        }
    }
    (stops, sets.iter().map(|&set| stop_of_set[set as usize]).collect())
}

fn link(
    marker: &WaypointPlacer,
    stops: &[GroundNode],
    ([from, to], is_ladder): ([u32; 2], bool),
) -> Option<PlatformLink> {
    let [start, end] = [from, to].map(|stop| stops[stop as usize]);
    let (kind, speed) = match is_ladder {
        true => (MoveKind::Climb, marker.options.ladder_speed()),
        false => (MoveKind::Walk, marker.options.run_speed()),
    };
    // A one-way platform that meets a slope catches whoever walks down it.
    if !is_ladder && end.position.y < start.position.y {
        let line = Flight::straight(start.position, end.position);
        let short_of_end = 1.0 - 4.0 * marker.outline.weld / start.position.distance(end.position);
        let mut hulls = marker.obstacles.near([start.position, end.position]);
        if hulls.any(|hull| {
            hull.material == super::Material::OneWay
                && marker.obstacles.contact(hull, &line, [0.0, short_of_end]).is_some()
        }) {
            return None;
        }
    }
    Some(PlatformLink::straight([from, to], end.shown - start.shown, kind, speed))
}
