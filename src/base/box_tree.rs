//! Items by their boxes in plan view.

use glam::DVec2;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::geom::gap_between;

type BoxedItem<T> = GeomWithData<Rectangle<[f64; 2]>, T>;

#[derive(Clone, Debug)]
pub struct BoxTree<T>(RTree<BoxedItem<T>>);

fn boxed<T>(([low, high], item): ([DVec2; 2], T)) -> BoxedItem<T> {
    GeomWithData::new(Rectangle::from_corners(low.into(), high.into()), item)
}

impl<T> Default for BoxTree<T> {
    fn default() -> Self {
        Self(RTree::new())
    }
}

impl<T> FromIterator<([DVec2; 2], T)> for BoxTree<T> {
    fn from_iter<I: IntoIterator<Item = ([DVec2; 2], T)>>(items: I) -> Self {
        Self(RTree::bulk_load(items.into_iter().map(boxed).collect()))
    }
}

impl<T> BoxTree<T> {
    pub fn is_empty(&self) -> bool {
        self.0.size() == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|boxed| &boxed.data)
    }

    /// Adds an item, or takes out one that is equal to it and has the same box.
    pub fn set(&mut self, bounds: [DVec2; 2], item: T, is_present: bool)
    where
        T: PartialEq,
    {
        if is_present {
            self.0.insert(boxed((bounds, item)))
        } else {
            _ = self.0.remove(&boxed((bounds, item)))
        }
    }

    pub fn meeting(&self, [low, high]: [DVec2; 2]) -> impl Iterator<Item = &T> {
        self.0
            .locate_in_envelope_intersecting(&AABB::from_corners(low.into(), high.into()))
            .map(|boxed| &boxed.data)
    }

    /// The distance from a box to the nearest item's.
    pub fn gap_to(&self, within @ [low, high]: [DVec2; 2]) -> f64 {
        let mut least = f64::INFINITY;
        for (boxed, squared) in self.0.nearest_neighbor_iter_with_distance_2(&low.midpoint(high).into()) {
            least =
                least.min(gap_between(within, [boxed.geom().lower().into(), boxed.geom().upper().into()]));
            if least <= (squared.sqrt() - low.distance(high) / 2.0).max(0.0) {
                break;
            }
        }
        least
    }
}
