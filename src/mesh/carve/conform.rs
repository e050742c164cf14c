//! Changes an overlay's triangles until an outline runs along their edges.
//!
//! The outline is never followed, since it may leave the floor and come back on any storey. Instead each corner and
//! side is tested against the triangles near it.

use glam::DVec2;

use super::cutter::{Cutter, is_thick};
use super::ring::{ON_OUTLINE, Ring, WELD};
use crate::base::geom::{Stroke, bounds, boxes_meet, closest_on_segment, triangle_contains};
use crate::mesh::{Spot, edges_of, previous_edge};

/// Every triangle near an outline, with its box. One that has changed is there again, so its old box does no harm.
struct NearTriangles {
    boxed: Vec<(u32, [DVec2; 2])>,
    /// How many of the cutter's touched triangles have been added.
    known: usize,
    within: [DVec2; 2],
}

impl NearTriangles {
    fn add(&mut self, cutter: &Cutter, triangles: &[u32]) {
        let boxed =
            triangles.iter().map(|&triangle| (triangle, bounds(cutter.overlay.mesh.corners(triangle))));
        self.boxed.extend(boxed.filter(|boxed| boxes_meet(boxed.1, self.within)));
    }

    fn catch_up(&mut self, cutter: &Cutter) {
        let known = std::mem::replace(&mut self.known, cutter.touched.len());
        self.add(cutter, &cutter.touched[known..]);
    }

    fn meeting(&self, [from, to]: [DVec2; 2]) -> impl Iterator<Item = u32> + '_ {
        let near = [from.min(to) - ON_OUTLINE, from.max(to) + ON_OUTLINE];
        self.boxed.iter().filter(move |boxed| boxes_meet(boxed.1, near)).map(|boxed| boxed.0)
    }
}

impl Cutter<'_> {
    /// `sheet` has all the triangles of one stretch of floor in the outline's box. The result is not Delaunay yet.
    pub fn conform(&mut self, sheet: &[u32], ring: &Ring) {
        let mut near = NearTriangles { boxed: Vec::new(), known: self.touched.len(), within: ring.bounds };
        near.add(self, sheet);
        let mut pending = Vec::new();
        for corner in ring.sides.iter().map(|side| side.from) {
            pending.extend(near.meeting([corner; 2]));
            pending.iter().for_each(|&triangle| self.weld_corner(triangle, corner));
            pending.drain(..).for_each(|triangle| self.insert_corner(triangle, corner));
            self.restore_delaunay();
            near.catch_up(self);
        }
        for side in &ring.sides {
            pending.extend(near.meeting([side.from, side.at(side.length)]));
            // Each step leaves one crossing fewer.
            while let Some(triangle) = pending.pop() {
                let start = self.touched.len();
                edges_of(triangle).into_iter().any(|edge| self.uncross(edge, side));
                pending.extend(&self.touched[start..]);
            }
            near.catch_up(self);
        }
    }

    fn has_site_at(&self, triangle: u32, position: DVec2) -> bool {
        self.overlay
            .mesh
            .corners(triangle)
            .into_iter()
            .any(|site| site.distance_squared(position) <= WELD * WELD)
    }

    /// Each edge of a triangle that passes near a position, with its nearest point.
    fn edges_near(&self, triangle: u32, position: DVec2) -> impl Iterator<Item = (u32, DVec2)> + use<> {
        let nearest = |edge: u32| (edge, closest_on_segment(position, self.overlay.mesh.ends(edge)));
        edges_of(triangle)
            .map(nearest)
            .into_iter()
            .filter(move |near| near.1.distance_squared(position) <= WELD * WELD)
    }

    /// The corner moves onto the fixed edge, so that no run of edits can bend that.
    fn weld_corner(&mut self, triangle: u32, corner: DVec2) {
        if !self.has_site_at(triangle, corner)
            && let Some((edge, on_edge)) =
                self.edges_near(triangle, corner).find(|near| self.overlay.is_fixed(near.0))
        {
            self.split_edge(edge, on_edge);
        }
    }

    fn insert_corner(&mut self, triangle: u32, corner: DVec2) {
        if self.has_site_at(triangle, corner)
            || !triangle_contains(self.overlay.mesh.corners(triangle), corner)
        {
            return;
        }
        let mut near = self.edges_near(triangle, corner);
        if !near.any(|(edge, _)| !self.overlay.is_fixed(edge) && self.split_edge(edge, corner).is_some())
            && self.split_triangle(Spot { triangle, position: corner }).is_none()
        {
            self.edges_near(triangle, corner).any(|(edge, on_edge)| self.split_edge(edge, on_edge).is_some());
        }
    }

    /// Flips or splits an edge that a side crosses. Says whether it did.
    fn uncross(&mut self, edge: u32, side: &Stroke) -> bool {
        let mesh = &self.overlay.mesh;
        let ends @ [from, to] = mesh.ends(edge);
        let Some(share) = crossing(side, ends) else { return false };
        if !self.overlay.is_fixed(edge) {
            let apexes @ [own, other] =
                [edge, mesh.twins[edge as usize]].map(|edge| mesh.site(mesh.origin(previous_edge(edge))));
            let is_convex =
                is_thick([from, other, own], WELD / 16.0) && is_thick([to, own, other], WELD / 16.0);
            if is_convex && crossing(side, apexes).is_none() {
                self.flip(edge);
                return true;
            }
        }
        self.split_edge(edge, from.lerp(to, share)).is_some()
    }
}

/// How far along a segment a side crosses it, unless an end of the segment is on the side's line.
fn crossing(side: &Stroke, ends: [DVec2; 2]) -> Option<f64> {
    let [p, q] = ends.map(|end| side.local(end));
    let share = p.y / (p.y - q.y);
    let is_across = p.y.min(q.y) < -ON_OUTLINE && p.y.max(q.y) > ON_OUTLINE;
    (is_across && (0.0..=side.length).contains(&(p.x + (q.x - p.x) * share))).then_some(share)
}
