//! A spatial index of axis-aligned boxes.

use glam::DVec2;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::base::geom::bounds;

pub struct Boxes(RTree<GeomWithData<Rectangle<[f64; 2]>, u32>>);

impl Boxes {
    /// Each item is its number and two opposite corners.
    pub fn new(items: impl Iterator<Item = (u32, [DVec2; 2])>) -> Self {
        let item = |(index, [a, b]): (u32, [DVec2; 2])| {
            GeomWithData::new(Rectangle::from_corners(a.into(), b.into()), index)
        };
        Self(RTree::bulk_load(items.map(item).collect()))
    }

    /// The items within `margin` of the box between two corners.
    pub fn near(&self, corners: [DVec2; 2], margin: f64) -> impl Iterator<Item = u32> + '_ {
        let [low, high] = bounds(corners);
        let window = AABB::from_corners((low - margin).into(), (high + margin).into());
        self.0.locate_in_envelope_intersecting(&window).map(|item| item.data)
    }
}
