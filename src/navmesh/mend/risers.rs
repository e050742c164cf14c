//! The upright faces that were left out, which still join the floors above and below them.

use glam::{DVec2, DVec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::geom::{Stroke, bounds, closest_in_triangle, orient};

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

    /// Whether one stands along an edge, between two heights at a position on it, and none there is taller than a step.
    pub fn join(&self, [from, to]: [DVec2; 2], position: DVec2, [a, b]: [f64; 2], step: f64) -> bool {
        let (edge, [low, high]) = (Stroke::between(from, to), bounds([from.extend(a), to.extend(b)]));
        let from_front = |point: DVec3| edge.local(point.truncate()).with_y(point.z);
        let is_along = |corners: &[DVec3; 3]| {
            let [least, most] = bounds(corners.map(|corner| edge.local(corner.truncate())));
            least.y.abs().max(most.y.abs()) <= self.weld
                && most.x > self.weld
                && least.x < edge.length - self.weld
        };
        let near = self.tree.locate_in_envelope_intersecting(&AABB::from_corners(low.into(), high.into()));
        let faces: Vec<[DVec2; 3]> =
            near.map(|face| face.data).filter(is_along).map(|corners| corners.map(from_front)).collect();
        let between = from_front(position.extend(a.midpoint(b)));
        let holds = |&[a, b, c]: &[DVec2; 3]| {
            closest_in_triangle(if orient(a, b, c) > 0.0 { [a, b, c] } else { [a, c, b] }, between)
                .distance(between)
                <= self.weld
        };
        faces.iter().any(holds)
            && faces.as_flattened().iter().all(|corner| corner.y <= low.z + step + self.weld)
    }
}
