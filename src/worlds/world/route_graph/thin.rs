//! Thins lanes out: removes short dead ends, straightens chains and merges junctions that are close.

use super::lanes::LaneGraph;

/// A new lane keeps this share of the room that the medial axis has to spare,
const SPARE_KEPT: f64 = 0.5;
/// but need not keep more than this many radii.
const ENOUGH_SPARE: f64 = 1.5;
/// Two junctions merge if they are within this many times the room at the tighter one,
const MERGE_REACH: f64 = 1.5;
/// and within this many radii, or routes across a hall would all bend through one hub.
const FURTHEST_MERGE: f64 = 6.0;

pub fn thin(lanes: &mut LaneGraph) {
    remove_stubs(lanes);
    while merge_neighbours(lanes) {}
    remove_stubs(lanes);
    while merge_neighbours(lanes) {}
}

/// Removes each dead end that takes the robot no more than its own length beyond the room at its junction.
fn remove_stubs(lanes: &mut LaneGraph) {
    let stubs: Vec<(Vec<usize>, usize)> =
        (0..lanes.nodes.len()).filter_map(|tip| dead_end(lanes, tip)).collect();
    for (stub, junction) in stubs {
        let reach = lanes.nodes[junction].room + 2.0 * lanes.radius;
        if lanes.nodes[junction].lanes.len() > 1
            && stub.iter().all(|&node| lanes.distance(node, junction) <= reach)
        {
            stub.into_iter().for_each(|node| _ = lanes.remove(node));
        }
    }
}

/// The nodes from the tip of a dead end up to its junction, and that junction. One with a station does not count.
fn dead_end(lanes: &LaneGraph, tip: usize) -> Option<(Vec<usize>, usize)> {
    let (mut stub, mut node) = (Vec::new(), tip);
    loop {
        let here = &lanes.nodes[node];
        let mut onward = here.lanes.keys().filter(|&next| Some(next) != stub.last());
        match (onward.next(), onward.next()) {
            (Some(&next), None) if !here.is_station => stub.push(std::mem::replace(&mut node, next)),
            (Some(_), Some(_)) if node != tip => return Some((stub, node)),
            _ => return None,
        }
    }
}

/// Tries every node, tightest first. Returns whether any node went.
fn merge_neighbours(lanes: &mut LaneGraph) -> bool {
    let ends = lanes.nodes.iter().enumerate().flat_map(|(a, node)| node.lanes.keys().map(move |&b| (a, b)));
    let mut pairs: Vec<(usize, usize)> = ends.collect();
    // Corners and junctions are roomier than the passages between them, and are the nodes worth keeping.
    let key = |&(a, b): &(usize, usize)| [lanes.nodes[a].room, lanes.distance(a, b)].map(f64::to_bits);
    pairs.sort_by_cached_key(key);
    let mut has_merged = false;
    for (gone, kept) in pairs {
        if let Some(moved) = merged_lanes(lanes, gone, kept) {
            lanes.remove(gone);
            moved.into_iter().for_each(|(other, room)| lanes.link(kept, other, room));
            has_merged = true;
        }
    }
    has_merged
}

/// The lanes that one node would take over from its neighbour, if the robot could drive them in comfort.
fn merged_lanes(lanes: &LaneGraph, gone: usize, kept: usize) -> Option<Vec<(usize, f64)>> {
    let (old, new) = (&lanes.nodes[gone], &lanes.nodes[kept]);
    let between = *old.lanes.get(&kept)?;
    let furthest = FURTHEST_MERGE * lanes.radius.max(lanes.map.cell_size());
    let is_close = lanes.distance(gone, kept) <= furthest.min(MERGE_REACH * old.room.min(new.room));
    // Merging two corners of a triangle loses a way round, which is harmless only where they are close.
    let closes_loop = old.lanes.keys().any(|other| new.lanes.contains_key(other));
    if old.is_station || old.lanes.len() < 2 || ((old.lanes.len() > 2 || closes_loop) && !is_close) {
        return None;
    }
    let moved = old.lanes.iter().filter(|&(&other, _)| other != kept && !new.lanes.contains_key(&other));
    let lane = |(&other, &room): (&usize, &f64)| {
        let (room, far) = (room.min(between), &lanes.nodes[other]);
        let spare = ((room.min(new.room).min(far.room) - lanes.radius) * SPARE_KEPT)
            .clamp(0.0, ENOUGH_SPARE * lanes.radius);
        // A lane that strayed further might pass the other side of a pillar.
        let [a, b, c] = [new, far, old].map(|node| node.position.vector());
        let is_near = (c - a).reject_from(b - a).length() <= old.room;
        (is_near && lanes.is_clear([new.position, far.position], lanes.radius + spare))
            .then_some((other, room))
    };
    moved.map(lane).collect()
}
