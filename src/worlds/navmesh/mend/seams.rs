//! Closes the seams that welding leaves: T-junctions, and steps whose edges meet only in plan view.

use std::collections::HashMap;

use glam::DVec3;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::risers::Risers;
use super::{FLAT, Soup, SoupTriangle};
use crate::base::NONE;
use crate::mesh::edges_of;
use crate::worlds::floor::point_tree::PointTree;
use crate::worlds::floor::weld::points_along;

/// A vertex on another face's wall, and that face's height there.
type SeamCut = (u32, f64);

/// The vertices of other faces that lie on one wall.
#[derive(Default)]
struct Touches {
    /// In order along the wall.
    cuts: Vec<SeamCut>,
    /// Pairs of an end of the wall and a vertex a step above or below it.
    stacked: Vec<[u32; 2]>,
}

impl Soup {
    /// Makes walls that run together share their vertices. Returns how many were split, if anything changed.
    pub(super) fn close_seams(&mut self, twins: &[u32]) -> Option<usize> {
        let walls: Vec<u32> =
            (0..).zip(twins).filter(|&(_, &twin)| twin == NONE).map(|(edge, _)| edge).collect();
        let index = PointTree::new(walls.iter().map(|&wall| (self.edge_ends(wall)[0], wall)).collect());
        let risers = Risers::new(&self.uprights, self.weld);
        let touched = |&wall: &u32| {
            Some((wall, self.touches(&index, &risers, wall)))
                .filter(|(_, found)| found.cuts.len() + found.stacked.len() > 0)
        };
        let touches: Vec<(u32, Touches)> = walls.par_iter().filter_map(touched).collect();
        if touches.is_empty() {
            return None;
        }
        let mut same = UnionFind::<u32>::new(self.vertices.len());
        touches.iter().flat_map(|(_, found)| &found.stacked).for_each(|&[a, b]| _ = same.union(a, b));
        let names = same.into_labeling();
        let mut cuts: HashMap<u32, Vec<SeamCut>> =
            touches.into_iter().map(|(wall, found)| (wall, found.cuts)).collect();
        for on_wall in cuts.values_mut() {
            on_wall.iter_mut().for_each(|cut| cut.0 = names[cut.0 as usize]);
            on_wall.dedup_by_key(|cut| cut.0);
        }
        let mut pieces = Vec::with_capacity(self.triangles.len());
        for (face, &triangle) in (0..).zip(&self.triangles) {
            let on = |edge: u32| {
                if twins[edge as usize] == NONE {
                    cuts.get(&edge).map_or(&[][..], Vec::as_slice)
                } else {
                    &[]
                }
            };
            let vertices = triangle.vertices.map(|vertex| names[vertex as usize]);
            self.split(SoupTriangle { vertices, ..triangle }, edges_of(face).map(on), &mut pieces);
        }
        self.triangles = pieces;
        Some(cuts.values().map(Vec::len).sum())
    }

    fn edge_ends(&self, edge: u32) -> [DVec3; 2] {
        let (ends, heights) = self.edge(edge);
        [0, 1].map(|end| self.plan(ends[end]).extend(heights[end]))
    }

    fn touches(&self, index: &PointTree, risers: &Risers, wall: u32) -> Touches {
        let ((ends, heights), mut touches) = (self.edge(wall), Touches::default());
        let [from, to] = self.edge_ends(wall);
        // A vertex may be a weld beyond the wall's end, where its slope carries on.
        let slope = (to.z - from.z).abs() / (to - from).truncate().length().max(f64::MIN_POSITIVE);
        let reach = self.steps[0].max(self.steps[1]) + self.weld * (1.0 + slope);
        for (share, other) in points_along(index, [from, to], self.weld, reach) {
            let (([vertex, _], [height, _]), own) =
                (self.edge(other), heights[0] + (heights[1] - heights[0]) * share);
            let on_riser = || risers.stands_at(ends.map(|end| self.plan(end)), share, [height, own]);
            let rise = (height - own).abs();
            let [is_within_any_step, is_within_a_riser] = self.steps.map(|step| rise <= self.weld + step);
            if self.triangles[wall as usize / 3].vertices.contains(&vertex)
                || !(is_within_any_step || (is_within_a_riser && on_riser()))
            {
                continue;
            }
            match ends.into_iter().find(|&end| self.plan(end).distance(self.plan(vertex)) <= self.weld) {
                Some(end) => touches.stacked.push([end, vertex]),
                None => touches.cuts.push((vertex, if rise <= self.weld { height } else { own })),
            }
        }
        touches
    }

    /// Appends the pieces of a triangle with some cuts on each edge. Those with no area are left out.
    fn split(&self, triangle: SoupTriangle, cuts: [&[SeamCut]; 3], pieces: &mut Vec<SoupTriangle>) {
        let Some(side) = (0..3).find(|&side| !cuts[side].is_empty()) else {
            return pieces.extend(Some(triangle).filter(|triangle| self.thickness(triangle) > FLAT / 100.0));
        };
        let (next, middle) = ((side + 1) % 3, cuts[side].len() / 2);
        // Each half moves one end of the edge to the cut, and gets a new edge with no cuts.
        for (moved, kept, new_edge) in
            [(next, &cuts[side][..middle], next), (side, &cuts[side][middle + 1..], (side + 2) % 3)]
        {
            let (mut half, mut left) = (triangle, cuts);
            (half.vertices[moved], half.heights[moved]) = cuts[side][middle];
            (left[side], left[new_edge]) = (kept, &[]);
            self.split(half, left, pieces);
        }
    }
}
