//! A map as lines and triangles.

use glam::DVec3;

use super::Map;
use super::ground::in_cells;
use crate::mesh::edges_of;
use crate::route::planner::Planner;
use crate::values::debug::{DebugMesh, WALL};

impl Map {
    /// The floors, their edges and the links between waypoints, as vertex data.
    pub fn debug_mesh(&self) -> DebugMesh {
        let (layout, Planner { mesh, rooms, base, .. }) = (&self.layout, self.live.mesh.planner());
        let mut debug = DebugMesh::of_graph(&self.graph());
        let origin = |edge: u32| layout.frame.to_world(self.origin_position(edge));
        for wall in mesh.all_walls() {
            debug.add_line([wall, crate::mesh::next_edge(wall)].map(origin), WALL);
        }
        for triangle in mesh.filled_triangles().filter(|&triangle| self.level_at(triangle).is_some()) {
            debug.add_triangle(edges_of(triangle).map(origin), rooms.island_of(triangle));
        }
        // Triangles run from wall to wall and would cut through hills, so uneven floors are drawn by their runs.
        for (index, run) in (0..).zip(&layout.ground.runs) {
            let island = base.rooms.island_of(base.mesh.walls[run.west_site as usize] / 3);
            for (columns, height) in
                layout.ground.levels_of(index).filter(|_| self.levels[island as usize].is_none())
            {
                let [a, b, c, d] =
                    [(columns.start, 0), (columns.end, 0), (columns.end, 1), (columns.start, 1)]
                        .map(|(x, side)| DVec3::new(x.into(), (run.start[1] + side).into(), in_cells(height)))
                        .map(|corner| layout.frame.to_world(corner));
                [[a, b, c], [a, c, d]].into_iter().for_each(|half| debug.add_triangle(half, island));
            }
        }
        debug
    }
}
