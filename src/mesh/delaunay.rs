//! Flips edges until a mesh is Delaunay between its walls (Lawson, 1977).

use super::{TriMesh, next_edge, previous_edge};
use crate::base::geom::{is_in_circle, orient};

/// Triangles whose shared edges can flip.
pub trait Flippable {
    /// An edge's twin, if the edge is free to flip and is not Delaunay.
    fn flaw(&self, edge: u32) -> Option<u32>;

    /// The site that an edge starts at, and its twin.
    fn edge(&self, edge: u32) -> [u32; 2];

    fn set_origin(&mut self, edge: u32, site: u32);

    fn join(&mut self, edge: u32, twin: u32);
}

/// Flips until the pending edges, and all that this disturbs, are Delaunay.
pub fn flip_pending(mesh: &mut impl Flippable, pending: &mut Vec<u32>) {
    while let Some(gate) = pending.pop() {
        let Some(twin) = mesh.flaw(gate) else { continue };
        // The edges before the gate and its twin become the new gate, and hand their neighbours to the old one.
        let [before_gate, before_twin] = [gate, twin].map(previous_edge);
        for (edge, [origin, outside]) in [(gate, mesh.edge(before_twin)), (twin, mesh.edge(before_gate))] {
            mesh.set_origin(edge, origin);
            mesh.join(edge, outside);
        }
        mesh.join(before_gate, before_twin);
        pending.extend([gate, twin, next_edge(gate), next_edge(twin)]);
    }
}

pub fn flip_all(mesh: &mut TriMesh) {
    let mut pending = Vec::new();
    for first in mesh.edges() {
        pending.extend(mesh.twin(first).filter(|&twin| twin > first));
        flip_pending(mesh, &mut pending);
    }
}

impl Flippable for TriMesh {
    fn flaw(&self, gate: u32) -> Option<u32> {
        let twin = self.twin(gate)?;
        let ([a, b], [c, d]) =
            (self.ends(gate), [gate, twin].map(|edge| self.site(self.origin(previous_edge(edge)))));
        // Queries divide by a triangle's rounded area, so that too must stay above 0.
        (is_in_circle([a, b, c], d) && orient(a, d, c) > 0.0 && orient(b, c, d) > 0.0).then_some(twin)
    }

    fn edge(&self, edge: u32) -> [u32; 2] {
        [self.origin(edge), self.twins[edge as usize]]
    }

    fn set_origin(&mut self, edge: u32, site: u32) {
        self.origins[edge as usize] = site;
    }

    fn join(&mut self, edge: u32, twin: u32) {
        Self::join(self, edge, twin);
    }
}
