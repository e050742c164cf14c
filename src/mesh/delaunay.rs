//! Flips gates until a mesh is Delaunay between its walls (Lawson, 1977).

use glam::DVec2;

use super::{TriMesh, next_edge, previous_edge};
use crate::base::NONE;
use crate::base::geom::{depth_in_circle, orient};
use crate::base::paged::List;

/// What to do with a gate whose four sites lie on one circle.
#[derive(Clone, Copy, PartialEq)]
pub enum Ties {
    Keep,
    /// The gate goes to the lowest position, so that every triangulation of some sites ends as the same one.
    Break,
}

/// Makes each triangle Delaunay with those before it, in turn.
pub fn flip_all(mesh: &mut TriMesh, ties: Ties) {
    let mut pending = Vec::new();
    for first in mesh.triangles().map(|triangle| triangle * 3) {
        pending.extend((first..first + 3).filter(|&edge| mesh.twins[edge as usize] < first));
        flip_pending(mesh, &mut [], &mut pending, ties, first + 3);
    }
}

/// Flips until the pending gates, and all that this disturbs, are Delaunay. Edges from `end` on stay as they are.
pub(super) fn flip_pending(
    mesh: &mut TriMesh,
    walls: &mut [u32],
    pending: &mut Vec<u32>,
    ties: Ties,
    end: u32,
) {
    while let Some(gate) = pending.pop() {
        let twin = mesh.twins[gate as usize];
        if twin < end && should_flip(mesh, gate, twin, ties) {
            flip(mesh, walls, gate);
            pending.extend([gate, twin, next_edge(gate), next_edge(twin)]);
        }
    }
}

#[inline]
pub(super) fn should_flip(
    mesh: &TriMesh<impl List<DVec2>, impl List<u32>>,
    gate: u32,
    twin: u32,
    ties: Ties,
) -> bool {
    let at = |edge: u32| mesh.site(mesh.origin(edge));
    let (a, b, c, d) = (at(gate), at(twin), at(previous_edge(gate)), at(previous_edge(twin)));
    // Queries divide by a triangle's rounded area, so that must stay above 0.
    if orient(a, d, c) <= 0.0 || orient(b, c, d) <= 0.0 {
        return false;
    }
    let depth = depth_in_circle([a, b, c], d);
    let is_lowest = |site: DVec2| site.to_array() < a.to_array() && site.to_array() < b.to_array();
    depth > 0.0 || (depth == 0.0 && ties == Ties::Break && (is_lowest(c) || is_lowest(d)))
}

/// The edges before the gate and its twin become the new gate, and hand their neighbours to the old one.
/// `walls` has the wall that starts at each site, or is empty.
#[inline]
pub(super) fn flip(mesh: &mut TriMesh<impl List<DVec2>, impl List<u32>>, walls: &mut [u32], gate: u32) {
    let twin = mesh.twins[gate as usize];
    let (before_gate, before_twin) = (previous_edge(gate), previous_edge(twin));
    let outer = |edge: u32| (mesh.origin(edge), mesh.twins[edge as usize]);
    for (edge, (origin, outside)) in [(gate, outer(before_twin)), (twin, outer(before_gate))] {
        mesh.origins[edge as usize] = origin;
        mesh.join(edge, outside);
        if let Some(wall) = walls.get_mut(origin as usize).filter(|_| outside == NONE) {
            *wall = edge;
        }
    }
    mesh.join(before_gate, before_twin);
}
