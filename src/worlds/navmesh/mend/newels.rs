//! Opens a small hole where the treads of a spiral stair meet at one vertex.
//!
//! Queries tell the faces round a vertex apart by their direction, so those must not make more than one turn.

use std::f64::consts::TAU;

use super::{Soup, SoupTriangle};
use crate::base::NONE;
use crate::base::geom::angle_between;
use crate::mesh::previous_edge;

/// The hole's radius, in weld distances.
const HOLE: f64 = 2.0;

impl Soup {
    /// Says whether it changed anything.
    pub(super) fn open_newels(&mut self, twins: &[u32]) -> bool {
        let next = |&edge: &u32| Some(twins[previous_edge(edge) as usize]).filter(|&twin| twin != NONE);
        let fan = |wall: u32| std::iter::successors(Some(wall), next);
        let angle = |edge: u32| {
            let [centre, first, second] = self.turned_to(edge).vertices.map(|vertex| self.plan(vertex));
            angle_between(first - centre, second - centre)
        };
        let walls = (0..twins.len() as u32).filter(|&edge| twins[edge as usize] == NONE);
        let newels: Vec<u32> = walls.filter(|&wall| fan(wall).map(angle).sum::<f64>() > TAU + 1e-9).collect();
        let mut is_trimmed = vec![false; self.triangles.len()];
        for &wall in &newels {
            if !fan(wall).any(|edge| is_trimmed[edge as usize / 3]) {
                fan(wall).for_each(|edge| is_trimmed[edge as usize / 3] = true);
                self.trim(fan(wall));
            }
        }
        !newels.is_empty()
    }

    /// An edge's triangle, with the edge first.
    fn turned_to(&self, edge: u32) -> SoupTriangle {
        let mut triangle = self.triangles[edge as usize / 3];
        triangle.vertices.rotate_left(edge as usize % 3);
        triangle.heights.rotate_left(edge as usize % 3);
        triangle
    }

    /// Cuts the tip off each face of a fan.
    fn trim(&mut self, fan: impl Iterator<Item = u32>) {
        let mut shared = None;
        for edge in fan {
            let whole @ SoupTriangle { vertices: [_, first, second], heights, .. } = self.turned_to(edge);
            let [centre, ends @ ..] = self.corners(&whole);
            let [near, far] = ends.map(|end| {
                centre.lerp(end, (HOLE * self.weld / (end - centre).truncate().length()).min(0.25))
            });
            let mut add = |position| {
                self.vertices.push(position);
                self.vertices.len() as u32 - 1
            };
            let (from, to) = (shared.unwrap_or_else(|| add(near)), add(far));
            shared = Some(to);
            self.triangles[edge as usize / 3] = SoupTriangle {
                vertices: [from, first, second],
                heights: [near.z, heights[1], heights[2]],
                ..whole
            };
            self.triangles.push(SoupTriangle {
                vertices: [from, second, to],
                heights: [near.z, heights[2], far.z],
                ..whole
            });
        }
    }
}
