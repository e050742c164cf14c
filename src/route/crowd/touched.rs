//! Where a world has changed since a crowd or a follower last saw it.

use glam::{DVec2, DVec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::course::Course;
use crate::mesh::{Scratch, Spot};
use crate::route::terrain::Terrain;
use crate::values::frame::Frame;

/// A course that bends round a shape touches it but for rounding, which is less than this share of the radius.
const SLACK: f64 = 0.01;

/// One state of one world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorldMark {
    pub frame: Frame,
    pub stamp: u64,
    /// The mesh's address, which tells one filter of that state from another.
    pub mesh: usize,
}

/// Boxes in plan view, each with the heights of the floors that it concerns. With none, anything may have changed.
pub struct Touched(Option<RTree<TouchedBox>>);

type TouchedBox = GeomWithData<Rectangle<[f64; 2]>, [f64; 2]>;

impl WorldMark {
    pub fn of(terrain: impl Terrain) -> Self {
        let mesh = std::ptr::from_ref(terrain.planner().mesh).addr();
        Self { frame: terrain.frame(), stamp: terrain.changes().stamp(), mesh }
    }

    /// A mark that no world has.
    pub fn forgotten(self) -> Self {
        Self { stamp: 0, ..self }
    }

    /// Nothing if the world is as it was.
    pub fn touched_since(self, terrain: impl Terrain) -> Option<Touched> {
        let step = terrain.step_height();
        let boxed = |[low, high]: [DVec3; 2]| {
            let plan = Rectangle::from_corners(low.truncate().into(), high.truncate().into());
            TouchedBox::new(plan, [low.z - step, high.z + step])
        };
        let now = Self::of(terrain);
        (self != now).then(|| {
            let boxes = terrain
                .changes()
                .since(self.stamp)
                .filter(|_| self.frame == now.frame && self.stamp != now.stamp);
            Touched(boxes.map(|boxes| RTree::bulk_load(boxes.map(boxed).collect())))
        })
    }
}

impl Touched {
    pub fn is_near(&self, position: DVec2, reach: f64) -> bool {
        self.any_within([position; 2], reach, |_, _| true)
    }

    /// Whether a box is within an agent's reach of a course or those after it, from a position on the way to a point.
    pub fn meets(&self, course: &Course, mut from: (DVec2, usize), radius: f64) -> bool {
        course.and_later().any(|course| {
            let take_off = course.points[course.points.len() - 1].position;
            self.meets_walk(course, std::mem::replace(&mut from, (take_off, 0)), radius)
        })
    }

    fn meets_walk(&self, course: &Course, from: (DVec2, usize), radius: f64) -> bool {
        let [low, high] = course.heights;
        self.any_within(
            [course.bounds[0].min(from.0), course.bounds[1].max(from.0)],
            radius,
            |near, [least, most]| least <= high && most >= low && course.enters(from, near),
        )
    }

    fn any_within(
        &self,
        [low, high]: [DVec2; 2],
        reach: f64,
        test: impl Fn([DVec2; 2], [f64; 2]) -> bool,
    ) -> bool {
        let Some(boxes) = &self.0 else { return true };
        let reach = reach * (1.0 + SLACK) + SLACK;
        let round = AABB::from_corners((low - reach).into(), (high + reach).into());
        boxes.locate_in_envelope_intersecting(&round).any(|found| {
            test(
                [DVec2::from(found.geom().lower()) - reach, DVec2::from(found.geom().upper()) + reach],
                found.data,
            )
        })
    }
}

/// The place of a spot from before a change, if its triangle's number still means the same floor.
pub fn place_again<T: Terrain>(
    terrain: T,
    scratch: &mut Scratch,
    spot: Spot,
    height: f64,
) -> Option<T::Place> {
    let place = terrain.planner().mesh.holds(spot).then(|| terrain.place_at(scratch, spot))?;
    ((terrain.height_of(place) - height).abs() <= terrain.step_height()).then_some(place)
}
