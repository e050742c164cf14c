//! Merges vertices that nearly coincide, and finds those that lie on another face's edge.

use glam::{DVec3, I64Vec3};
use rayon::prelude::*;

use super::point_tree::{PointTree, TurnedBox};
use crate::base::geom::{Stroke, TOLERANCE};
use crate::base::groups::Groups;

/// The side of a hashed box, in weld distances. Most vertices are then too far from its sides to look beyond them.
const BOX_SIDE: f64 = 13.0;

/// For each vertex, the first of those that it is welded to. Distances decide, not the boxes that they fall in.
pub fn weld(vertices: &[DVec3], distance: f64) -> Vec<u32> {
    let (side, buckets) = (BOX_SIDE * distance.max(1e-6), vertices.len().next_power_of_two());
    let box_of = |position: DVec3| (position / side).round().as_i64vec3();
    let bucket = |at: I64Vec3| {
        let mix =
            |hash: u64, value: i64| (hash.rotate_left(29) ^ value as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (at.to_array().into_iter().fold(0, mix) >> 32) as u32 & (buckets - 1) as u32
    };
    let keys: Vec<u32> = vertices.par_iter().map(|&vertex| bucket(box_of(vertex))).collect();
    let hashed = Groups::new(buckets, keys.iter().copied().zip(0_u32..));
    let first_near = |(index, &vertex): (usize, &DVec3)| {
        let (low, high, mut first) = (box_of(vertex - distance), box_of(vertex + distance), index as u32);
        for x in low.x..=high.x {
            for y in low.y..=high.y {
                for z in low.z..=high.z {
                    let others = hashed.get(bucket(I64Vec3::new(x, y, z))).iter().copied();
                    let is_near = |&other: &u32| vertices[other as usize].distance(vertex) <= distance;
                    first = others.take_while(|&other| other < first).find(is_near).unwrap_or(first);
                }
            }
        }
        first
    };
    let mut firsts: Vec<u32> = vertices.par_iter().enumerate().map(first_near).collect();
    (0..firsts.len()).for_each(|index| firsts[index] = firsts[firsts[index] as usize]);
    firsts
}

/// The points within a distance of an edge in plan view, each after its share of the way along, in that order.
/// Those more than `rise` above or below both of its ends are left out.
pub fn points_along(points: &PointTree, edge: [DVec3; 2], distance: f64, rise: f64) -> Vec<(f64, u32)> {
    let (stroke, mut found) = (Stroke::between(edge[0].truncate(), edge[1].truncate()), Vec::new());
    points.for_each_in(&TurnedBox::new(edge, distance + TOLERANCE, rise + TOLERANCE), |point, id| {
        let local = stroke.local(point.truncate());
        found.extend(
            (stroke.squared_gap(local) <= distance * distance).then(|| (local.x / stroke.length, id)),
        );
    });
    found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn welding_matches_comparing_every_pair() {
        let mut random = fastrand::Rng::with_seed(3);
        let vertices: Vec<DVec3> =
            (0..1500).map(|_| DVec3::from([(); 3].map(|()| random.f64() * 30.0))).collect();
        let mut expected: Vec<u32> = Vec::new();
        for (index, vertex) in (0..).zip(&vertices) {
            let first = vertices.iter().position(|other| other.distance(*vertex) <= 1.0).unwrap();
            expected.push(expected.get(first).copied().unwrap_or(index));
        }
        assert!((0..).zip(&expected).filter(|(index, first)| index != *first).count() > 50);
        assert_eq!(weld(&vertices, 1.0), expected);
    }
}
