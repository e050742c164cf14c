//! The medial axis of straight walls, as the centres of the triangles of a finer mesh.
//!
//! A triangle's circle is a disc of floor only where the walls beside it are short. So each wall is split until
//! it is short beside its circle, or one cell long.

use glam::DVec2;

use crate::base::NONE;
use crate::base::geom::TOLERANCE;
use crate::mesh::delaunay::Ties;
use crate::mesh::editor::MeshEditor;
use crate::mesh::{GateMesh, Scratch, Spot, edges_of, previous_edge};
use crate::route::planner::rooms::Rooms;

/// The tangent of the widest angle that a wall may span at the site opposite. The circle then overshoots it by 1.5%.
const WIDEST_ANGLE: f64 = 0.176;

pub struct Axis {
    /// Its first sites are the map's, unless an edit has left some of those unused.
    pub mesh: GateMesh,
    pub rooms: Rooms,
    /// For each site, the map's site whose wall it lies on.
    owners: Vec<u32>,
}

impl Axis {
    pub fn new(coarse: &GateMesh) -> Self {
        let mut editor = MeshEditor::of(coarse, Ties::Keep);
        let mut owners: Vec<u32> = (0..coarse.sites.len() as u32).collect();
        if coarse.walls.iter().any(|&wall| wall == NONE)
            || coarse.filled_triangles().count() < coarse.triangle_count()
        {
            let (packed, names) = editor.in_order(|_| true);
            owners.retain(|&site| names[site as usize] != NONE);
            owners.sort_unstable_by_key(|&site| names[site as usize]);
            editor = MeshEditor::new(packed, Ties::Keep);
        }
        // A split changes the triangles across the way too, so passes repeat until one splits nothing.
        let mut count = 0;
        while count < owners.len() {
            count = owners.len();
            for site in 0..count as u32 {
                if middle_if_long(&editor, site).and_then(|middle| editor.split_wall(site, middle)).is_some()
                {
                    owners.push(owners[site as usize]);
                }
            }
        }
        let mesh = editor.into_gate_mesh();
        Self { rooms: Rooms::new(&mesh), mesh, owners }
    }

    /// The spot on the map's mesh at a position in the circle of one of the axis's triangles.
    pub fn spot_on(&self, coarse: &GateMesh, scratch: &mut Scratch, triangle: u32, position: DVec2) -> Spot {
        let site = self.mesh.origin(triangle * 3);
        let start = Spot {
            triangle: coarse.walls[self.owners[site as usize] as usize] / 3,
            position: self.mesh.site(site),
        };
        let middle = coarse.walk(scratch, start, self.mesh.middle(triangle).position, 0.0).unwrap_or(start);
        coarse.walk(scratch, middle, position, 0.0).unwrap_or(middle)
    }

    /// The same spot on the axis's mesh as one on an unedited map's.
    pub fn spot_from(&self, coarse: &GateMesh, scratch: &mut Scratch, spot: Spot) -> Option<Spot> {
        let site = coarse.origin(edges_of(spot.triangle)[0]);
        let start = Spot { triangle: self.mesh.walls[site as usize] / 3, position: self.mesh.site(site) };
        let stops = [coarse.middle(spot.triangle).position, spot.position];
        stops.into_iter().try_fold(start, |at, next| self.mesh.walk(scratch, at, next, 0.0))
    }
}

/// Where to split a site's wall, if it is too long. Along the grid's axes that is a cell's corner.
fn middle_if_long(editor: &MeshEditor, site: u32) -> Option<DVec2> {
    let wall = editor.wall(site);
    let ([from, to], apex) =
        (editor.mesh.ends(wall), editor.mesh.site(editor.mesh.origin(previous_edge(wall))));
    let length = from.distance(to);
    if length <= 1.0 + TOLERANCE
        || (from - apex).perp_dot(to - apex) <= WIDEST_ANGLE * (from - apex).dot(to - apex)
    {
        return None;
    }
    Some(from + (to - from) / length * if length < 2.0 { length / 2.0 } else { (length / 2.0).floor() })
}
