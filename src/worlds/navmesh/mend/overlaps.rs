//! Finds the faces that end in the middle of another, where an author expects a way across and there is none.

use glam::Vec3Swizzles;
use rayon::prelude::*;

use crate::base::geom::{TOLERANCE, triangle_contains};
use crate::mesh::{Spot, next_edge};
use crate::worlds::floor::Floor;
use crate::worlds::floor::point_tree::{PointTree, TurnedBox};

/// `weld` is in cells.
pub fn find(floor: &Floor, weld: f64) -> Vec<u32> {
    let (faces, leeway) = (&floor.faces, 4.0 * weld);
    let just_outside = |wall: u32| {
        let [from, to] = faces.ends(wall);
        let outside = from.midpoint(to) - (to - from).normalize_or_zero().perp() * 2.0 * weld;
        let height = floor.heights[wall as usize].midpoint(floor.heights[next_edge(wall) as usize]);
        (outside.extend(height), wall / 3)
    };
    let walls = faces.edges().filter(|&edge| faces.twin(edge).is_none());
    let probes = PointTree::new(walls.map(just_outside).collect());
    let resting_on = |face: u32| {
        let mut resting = Vec::new();
        let [a, b, c] = floor.corners(face);
        // Any side but the shortest runs along a thin face.
        let corners = if a.xy().distance_squared(b.xy()) > b.xy().distance_squared(c.xy()) {
            [a, b, c]
        } else {
            [b, c, a]
        };
        probes.for_each_in(&TurnedBox::new(corners, 2.0 * TOLERANCE, leeway), |probe, other| {
            let spot = Spot { triangle: face, position: probe.xy() };
            if triangle_contains(faces.corners(face), spot.position)
                && (floor.height(spot) - probe.z).abs() <= leeway
            {
                resting.push(other);
            }
        });
        resting
    };
    faces.triangles().into_par_iter().flat_map_iter(resting_on).collect()
}
