//! The upright faces that were left out, which still join the floors above and below them.

use glam::{DVec2, DVec3, Vec3Swizzles};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::base::geom::{Stroke, bounds, clip_to_box, closest_in_triangle, orient};

pub struct Risers {
    tree: RTree<GeomWithData<Rectangle<[f64; 3]>, [DVec3; 3]>>,
    weld: f64,
}

impl Risers {
    pub fn new(faces: &[[DVec3; 3]], weld: f64) -> Self {
        let boxed = |&corners: &[DVec3; 3]| {
            let [low, high] = bounds(corners);
            GeomWithData::new(Rectangle::from_corners((low - weld).into(), (high + weld).into()), corners)
        };
        Self { tree: RTree::bulk_load(faces.iter().map(boxed).collect()), weld }
    }

    /// The faces along an edge that reach between two heights, seen from the front: x is along the edge, and y is up.
    fn along(&self, [from, to]: [DVec2; 2], [a, b]: [f64; 2]) -> impl Iterator<Item = [DVec2; 3]> {
        let (edge, [low, high]) = (Stroke::between(from, to), bounds([from.extend(a), to.extend(b)]));
        let local = move |corner: DVec3| edge.local(corner.truncate()).extend(corner.z);
        // Only the part beside the edge counts, because a short edge that was rounded does not point along a long face.
        let is_along = move |corners: &[DVec3; 3]| {
            let (low, high) = (DVec3::MIN.with_x(self.weld), DVec3::MAX.with_x(edge.length - self.weld));
            let beside = clip_to_box(corners.into(), low, high);
            !beside.is_empty() && beside.iter().all(|corner| corner.y.abs() <= self.weld)
        };
        let near = self.tree.locate_in_envelope_intersecting(&AABB::from_corners(low.into(), high.into()));
        near.map(move |face| face.data.map(local)).filter(is_along).map(|corners| corners.map(DVec3::xz))
    }

    /// Whether one stands between two heights, at a share of the way along an edge.
    pub fn stands_at(&self, ends: [DVec2; 2], share: f64, heights: [f64; 2]) -> bool {
        let between = DVec2::new(share * ends[0].distance(ends[1]), heights[0].midpoint(heights[1]));
        self.along(ends, heights).any(|[a, b, c]| {
            closest_in_triangle(if orient(a, b, c) > 0.0 { [a, b, c] } else { [a, c, b] }, between)
                .distance(between)
                <= self.weld
        })
    }

    /// Whether one joins a lower and an upper floor along an edge, and none there is more than a step tall.
    pub fn join(&self, ends: [DVec2; 2], [lower, upper]: [DVec2; 2], step: f64) -> bool {
        let length = ends[0].distance(ends[1]);
        let is_low = |face: [DVec2; 3]| {
            let above_floor = |corner: DVec2| corner.y - lower[0] - (lower[1] - lower[0]) * corner.x / length;
            let face = face.map(|corner| corner.with_y(above_floor(corner)).extend(0.0));
            let too_high = DVec3::new(self.weld, step + 2.0 * self.weld, -1.0);
            clip_to_box(face.into(), too_high, DVec3::new(length - self.weld, f64::MAX, 1.0)).is_empty()
        };
        self.stands_at(ends, 0.5, [lower, upper].map(|heights| heights.element_sum() / 2.0))
            && self.along(ends, [lower.min_element(), upper.max_element()]).all(is_low)
    }
}
