//! Finds the faces that end in the middle of another, where an author expects a way across and there is none.

use rayon::prelude::*;

use crate::mesh::next_edge;
use crate::worlds::floor::Floor;

/// `weld` is in cells.
pub fn find(floor: &Floor, weld: f64) -> Vec<u32> {
    let faces = &floor.faces;
    let rests_on_a_face = |&wall: &u32| {
        let [from, to] = faces.ends(wall);
        let outside = from.midpoint(to) - (to - from).normalize_or_zero().perp() * 2.0 * weld;
        let height = floor.heights[wall as usize].midpoint(floor.heights[next_edge(wall) as usize]);
        floor.faces_over(outside).any(|spot| (floor.height(spot) - height).abs() <= 4.0 * weld)
    };
    let walls = faces.edges().into_par_iter().filter(|&edge| faces.twin(edge).is_none());
    walls.filter(rests_on_a_face).map(|wall| wall / 3).collect()
}
