//! The upright faces that were left out, which still join the floors above and below them.

use glam::{DVec2, DVec3};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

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

    /// Whether one stands between two heights at a position. One that goes on above them is a wall.
    pub fn join(&self, position: DVec2, [a, b]: [f64; 2]) -> bool {
        self.hold(position.extend(a.midpoint(b))) && !self.hold(position.extend(a.max(b) + 4.0 * self.weld))
    }

    fn hold(&self, point: DVec3) -> bool {
        self.tree.locate_all_at_point(&point.into()).any(|face| {
            let [a, b, c] = face.data.map(DVec3::truncate);
            let foot = Stroke::between(a, if a.distance(b) > a.distance(c) { b } else { c });
            let from_front = |point: DVec3| foot.local(point.truncate()).with_y(point.z);
            let ([a, b, c], seen) = (face.data.map(from_front), from_front(point));
            let nearest =
                closest_in_triangle(if orient(a, b, c) > 0.0 { [a, b, c] } else { [a, c, b] }, seen);
            nearest.distance(seen).max(foot.local(point.truncate()).y.abs()) <= self.weld
        })
    }
}
