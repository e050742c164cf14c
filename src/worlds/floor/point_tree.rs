//! A k-d tree of points, for finding those on a long thin shape (Bentley, 1975).
//!
//! The box round such a shape may hold most of the points, so each node is tested against the shape itself.

use glam::{DVec2, DVec3, Vec2Swizzles, Vec3Swizzles};

use crate::base::geom::{Stroke, bounds};

const LEAF_SIZE: usize = 8;

pub struct PointTree {
    /// Each node has a range of these, and its children have the two halves.
    points: Vec<(DVec3, u32)>,
    /// The box of each node. The children of node `n` are `2n + 1` and `2n + 2`.
    boxes: Vec<[DVec3; 2]>,
}

/// An upright box that may be turned in plan view.
pub struct TurnedBox {
    axis: Stroke,
    /// The least and greatest corners in the axis's frame.
    local: [DVec3; 2],
    /// The same in the grid's.
    around: [DVec3; 2],
}

impl TurnedBox {
    /// The box along the line from the first point to the second that holds all of them, and a margin.
    pub fn new<const N: usize>(points: [DVec3; N], aside: f64, upwards: f64) -> Self {
        let (axis, margin) =
            (Stroke::between(points[0].xy(), points[1].xy()), DVec2::splat(aside).extend(upwards));
        let widened = |[low, high]: [DVec3; 2]| [low - margin, high + margin];
        let local = points.map(|point| axis.local(point.xy()).extend(point.z));
        Self { axis, local: widened(bounds(local)), around: widened(bounds(points)) }
    }

    fn meets(&self, [low, high]: [DVec3; 2]) -> bool {
        if low.cmpgt(self.around[1]).any() || high.cmplt(self.around[0]).any() {
            return false;
        }
        let (centre, half) = (self.axis.local(low.midpoint(high).xy()), (high - low).xy() / 2.0);
        let direction = self.axis.direction.abs();
        let reach = DVec2::new(half.dot(direction), half.dot(direction.yx()));
        (centre - reach).cmple(self.local[1].xy()).all() && (centre + reach).cmpge(self.local[0].xy()).all()
    }
}

impl PointTree {
    pub fn new(mut points: Vec<(DVec3, u32)>) -> Self {
        let leaves = points.len().div_ceil(LEAF_SIZE).next_power_of_two();
        let mut boxes = vec![[DVec3::ZERO; 2]; 2 * leaves];
        split(&mut points, &mut boxes, 0);
        Self { points, boxes }
    }

    /// Visits each point in a box, with its id.
    pub fn for_each_in(&self, shape: &TurnedBox, mut visit: impl FnMut(DVec3, u32)) {
        self.descend(0, &self.points, shape, &mut visit);
    }

    fn descend(
        &self,
        node: usize,
        points: &[(DVec3, u32)],
        shape: &TurnedBox,
        visit: &mut impl FnMut(DVec3, u32),
    ) {
        if !shape.meets(self.boxes[node]) {
            return;
        }
        if points.len() <= LEAF_SIZE {
            let inside = points.iter().filter(|&&(point, _)| shape.meets([point; 2]));
            return inside.for_each(|&(point, id)| visit(point, id));
        }
        let (early, late) = points.split_at(points.len() / 2);
        self.descend(2 * node + 1, early, shape, visit);
        self.descend(2 * node + 2, late, shape, visit);
    }
}

fn split(points: &mut [(DVec3, u32)], boxes: &mut [[DVec3; 2]], node: usize) {
    boxes[node] = bounds(points.iter().map(|&(point, _)| point));
    if points.len() > LEAF_SIZE {
        let (axis, middle) = ((boxes[node][1] - boxes[node][0]).max_position(), points.len() / 2);
        points.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (early, late) = points.split_at_mut(middle);
        split(early, boxes, 2 * node + 1);
        split(late, boxes, 2 * node + 2);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geom::distance_to_segment;

    #[test]
    fn it_finds_every_point_beside_a_segment_and_few_others() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut point = || DVec3::from([(); 3].map(|()| f64::from(random.u8(..40))));
        for count in [0, 1, 8, 9, 17, 2000] {
            let points: Vec<(DVec3, u32)> = (0..count).map(|id| (point(), id)).collect();
            let tree = PointTree::new(points.clone());
            for ends in (0..50).map(|_| [point(), point()]) {
                let mut found = Vec::new();
                tree.for_each_in(&TurnedBox::new(ends, 1.0, 2.0), |_, id| found.push(id));
                for &(point, id) in &points {
                    let gap = distance_to_segment(point.xy(), ends.map(DVec3::truncate));
                    let is_level =
                        (ends[0].z.min(ends[1].z) - 2.0..=ends[0].z.max(ends[1].z) + 2.0).contains(&point.z);
                    assert!(if found.contains(&id) {
                        is_level && gap < 1.5
                    } else {
                        !is_level || gap > 0.999
                    });
                }
            }
        }
    }
}
