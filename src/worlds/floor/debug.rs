//! A floor as lines and triangles.

use super::LiveFloor;
use crate::base::NONE;
use crate::route::planner::Planner;
use crate::route::terrain::Terrain;
use crate::values::debug::{DebugMesh, WALL};
use crate::values::graph::Graph;

impl LiveFloor {
    /// A graph with the floor's zones and links.
    pub fn marked(&self, graph: Graph, loose_links: &[&str]) -> Graph {
        graph.marked(self.frame, self.live.markings(loose_links), |position| self.heights_at(position))
    }

    /// `piece` numbers each face's colour, or leaves the face out.
    pub fn debug_mesh(&self, graph: &Graph, piece: impl Fn(u32) -> Option<u32>) -> DebugMesh {
        let mut debug = DebugMesh::of_graph(graph);
        for (face, number) in self.faces.triangles().filter_map(|face| Some((face, piece(face)?))) {
            let corners = self.corners(face).map(|corner| self.frame.to_world(corner));
            debug.add_triangle(corners, number);
            for side in 0..3 {
                let twin = self.walkable.faces.twins[face as usize * 3 + side];
                if twin == NONE || piece(twin / 3).is_none() {
                    debug.add_line([corners[side], corners[(side + 1) % 3]], WALL);
                }
            }
        }
        let Planner { mesh, overlay, .. } = self.live.mesh.planner();
        for wall in
            mesh.all_walls().filter(|&wall| overlay.is_some_and(|overlay| overlay.mesh.twin(wall).is_some()))
        {
            debug.add_line(self.gate(wall).ends, WALL);
        }
        debug
    }
}
