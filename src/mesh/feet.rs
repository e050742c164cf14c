//! Makes every narrowest passage a gate, so that gate widths mean clearance (Lens and Boigelot, 2016).
//!
//! A passage is narrowest between two corners, where Delaunay has a gate already, or between a corner and
//! its foot on a wall. So each such foot becomes a site.

use glam::DVec2;

use crate::base::NONE;
use crate::base::geom::{Stroke, orient};
use crate::base::search::Marks;
use crate::mesh::{GateMesh, TriMesh, next_edge, previous_edge};

/// A foot this near a site, in cells, would change no width by much more than the tolerance.
const LEAST_SPACING: f64 = 1e-3;

/// Splits the walls of a Delaunay mesh. `on_split` is told the site that each new one's wall starts at.
pub fn add_feet(mesh: GateMesh, mut on_split: impl FnMut(u32)) -> TriMesh {
    let mut feet = find_feet(&mesh);
    // Furthest first, so that what is left to split is always the wall's first part.
    feet.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    let (mut tri_mesh, mut walls) = mesh.into_parts();
    for on_wall in feet.chunk_by(|a, b| a.0 == b.0) {
        let (site, wall) = (on_wall[0].0, walls[on_wall[0].0 as usize]);
        let [from, to] = tri_mesh.ends(wall);
        let stroke = Stroke::between(from, to);
        let mut end = stroke.length;
        for &(_, along) in on_wall {
            if along > LEAST_SPACING
                && along < end - LEAST_SPACING
                && split(&mut tri_mesh, &mut walls, wall, stroke.at(along))
            {
                end = along;
                on_split(site);
            }
        }
    }
    tri_mesh
}

/// Each foot as the site that its wall starts at, and how far along it is.
fn find_feet(mesh: &GateMesh) -> Vec<(u32, f64)> {
    let (mut feet, mut pending, mut seen) = (Vec::new(), Vec::new(), Marks::default());
    for site in 0..mesh.sites.len() as u32 {
        let Some(corner) = mesh.corner(site) else { continue };
        seen.restart(mesh.origins.len());
        pending.extend(mesh.fan(site).map(next_edge));
        // If the circle on a corner and its foot is empty, the corner has a foot on every gate between them too.
        while let Some(edge) = pending.pop() {
            let [from, to] = mesh.ends(edge);
            let stroke = Stroke::between(from, to);
            let local = stroke.local(mesh.site(site));
            if local.y <= 0.0 || local.x <= 0.0 || local.x >= stroke.length || !seen.insert(edge) {
                continue;
            }
            match mesh.twin(edge) {
                Some(twin) => pending.extend([next_edge(twin), previous_edge(twin)]),
                None if corner.faces(-stroke.direction.perp(), 0.0) => {
                    feet.push((mesh.origin(edge), local.x))
                }
                None => {}
            }
        }
    }
    feet
}

/// The wall keeps its first part, and a new triangle takes the rest. Declines if either would be flat.
fn split(tri_mesh: &mut TriMesh, walls: &mut [u32], wall: u32, position: DVec2) -> bool {
    let (after, apex, [from, to]) =
        (next_edge(wall), tri_mesh.origin(previous_edge(wall)), tri_mesh.ends(wall));
    if orient(from, position, tri_mesh.site(apex)) <= 0.0 || orient(position, to, tri_mesh.site(apex)) <= 0.0
    {
        return false;
    }
    let (site, first, end) =
        (tri_mesh.sites.len() as u32, tri_mesh.origins.len() as u32, tri_mesh.origin(after));
    let outside = tri_mesh.twins[after as usize];
    tri_mesh.sites.push(position);
    tri_mesh.origins.extend([site, end, apex]);
    tri_mesh.twins.extend([NONE; 3]);
    tri_mesh.origins[after as usize] = site;
    tri_mesh.join(first + 1, outside);
    tri_mesh.join(first + 2, after);
    if let Some(moved) = walls.get_mut(end as usize).filter(|moved| **moved == after) {
        *moved = first + 1;
    }
    true
}
