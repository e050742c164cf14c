//! Makes every narrowest passage a gate, so that gate widths mean clearance (Lens and Boigelot, 2016).
//!
//! A passage is narrowest between two corners, where Delaunay has a gate already, or between a corner and
//! its foot on a wall. So each such foot becomes a site.

use glam::DVec2;
use rayon::prelude::*;

use super::delaunay::Ties;
use super::editor::MeshEditor;
use super::{GateMesh, next_edge, previous_edge};
use crate::base::geom::Stroke;
use crate::base::search::Marks;

/// A foot this near a site, in cells, would change no width by much more than the tolerance.
pub(super) const LEAST_SPACING: f64 = 1e-3;

/// Splits the walls of a Delaunay mesh. `on_split` is told the site that each new one's wall starts at.
pub fn add_feet(mesh: GateMesh, mut on_split: impl FnMut(u32)) -> GateMesh {
    let sites = (0..mesh.sites.len() as u32).into_par_iter().with_min_len(4096);
    let searches = sites.fold(FootSearch::default, |search, site| search.add(&mesh, site));
    let feet = in_order(searches.flat_map_iter(|search| search.feet).collect());
    let (mut editor, mut pending) = (MeshEditor::of(&mesh, Ties::Keep), Vec::new());
    drop(mesh);
    for on_wall in feet.chunk_by(|a, b| a.0 == b.0) {
        let [from, to] = editor.mesh.ends(editor.wall(on_wall[0].0));
        let stroke = Stroke::between(from, to);
        // Middle first, because in order each foot would flip most of the last one's gates again.
        pending.push((on_wall[0].0, on_wall));
        while let Some((start, feet)) = pending.pop() {
            let (early, [(site, along), late @ ..]) = feet.split_at(feet.len() / 2) else { continue };
            let foot = editor.split_wall(start, stroke.at(*along)).inspect(|_| on_split(*site));
            pending.extend([(start, early), (foot.unwrap_or(start), late)]);
        }
    }
    editor.into_gate_mesh()
}

/// The feet that some sites lack, in order. Each is the site that its wall starts at, and how far along it is.
pub(super) fn missing_feet(mesh: &GateMesh, marks: &mut Marks, sites: &[u32]) -> Vec<(u32, f64)> {
    let search = FootSearch { seen: std::mem::take(marks), ..FootSearch::default() };
    let search = sites.iter().fold(search, |search, &site| search.add(mesh, site));
    *marks = search.seen;
    in_order(search.feet)
}

fn in_order(mut feet: Vec<(u32, f64)>) -> Vec<(u32, f64)> {
    feet.sort_unstable_by_key(|&(site, along)| (site, along.to_bits()));
    feet.dedup_by(|later, earlier| later.0 == earlier.0 && later.1 - earlier.1 <= LEAST_SPACING);
    feet
}

#[derive(Default)]
struct FootSearch {
    /// Each as the site that its wall starts at, and how far along it is.
    feet: Vec<(u32, f64)>,
    pending: Vec<u32>,
    seen: Marks,
}

impl FootSearch {
    fn add(mut self, mesh: &GateMesh, site: u32) -> Self {
        let (position, mut corner) = (mesh.site(site), None);
        self.seen.restart(mesh.triangle_count());
        self.pending.extend(mesh.fan(site).map(next_edge));
        // A foot lies in a direction that leads away from both of the corner's walls.
        let ends = [mesh.origin(self.pending[0]), mesh.target(self.pending[self.pending.len() - 1])];
        let [ahead, behind] = [mesh.site(ends[0]) - position, mesh.site(ends[1]) - position];
        if ahead.perp_dot(behind) > LEAST_SPACING {
            self.pending.clear();
        }
        // If the circle on a corner and its foot is empty, the corner has a foot on every gate between them too.
        while let Some(edge) = self.pending.pop() {
            let [from, to] = mesh.ends(edge);
            let (span, offset) = (to - from, position - from);
            let is_towards = |wall: DVec2| wall.dot(offset).max(wall.dot(position - to)) < -LEAST_SPACING;
            if is_towards(ahead)
                || is_towards(behind)
                || span.perp_dot(offset) <= 0.0
                || span.dot(offset) <= 0.0
                || span.dot(position - to) >= 0.0
            {
                continue;
            }
            if let Some(twin) = mesh.twin(edge) {
                if self.seen.insert(twin / 3) {
                    self.pending.extend([next_edge(twin), previous_edge(twin)]);
                }
                continue;
            }
            let Some(corner) = corner.get_or_insert_with(|| mesh.corner(site)) else { continue };
            let stroke = Stroke::between(from, to);
            let along = stroke.local(position).x;
            let is_apart = along > LEAST_SPACING && along < stroke.length - LEAST_SPACING;
            if is_apart && corner.faces(-stroke.direction.perp(), 0.0) {
                self.feet.push((mesh.origin(edge), along));
            }
        }
        self
    }
}
