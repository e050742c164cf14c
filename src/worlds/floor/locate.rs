//! From a caller's point to the nearest place on the right storey where the agent fits.

use glam::{DVec2, DVec3};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::{Floor, LiveFloor};
use crate::base::geom::{TOLERANCE, closest_in_triangle};
use crate::mesh::{Scratch, Spot, TriMesh};
use crate::values::point::Point;
use crate::values::query::Query;

/// A point this near a face's height, in cells, stands on it.
pub const FOOTHOLD: f64 = 0.25;
/// How far a point moves up or down by default, in world units.
const DEFAULT_FALL: f64 = 2.0;
/// Moving sideways counts this much more than falling, so that a point above a slope comes straight down.
const SIDEWAYS: f64 = 8.0;
/// Rising counts this much more, so that a point between two storeys belongs to the lower.
const UPWARDS: f64 = 3.0;
/// A distance in cells that is more than any floor.
const FAR: f64 = 1e6;

/// A spot on the gate mesh, and the face that it is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FacePlace {
    pub spot: Spot,
    pub face: u32,
}

impl From<FacePlace> for Spot {
    fn from(place: FacePlace) -> Self {
        place.spot
    }
}

impl FacePlace {
    pub fn on_face(self) -> Spot {
        Spot { triangle: self.face, ..self.spot }
    }
}

/// The boxes round the faces, in plan view.
pub struct FaceIndex(RTree<GeomWithData<Rectangle<[f64; 2]>, u32>>);

impl FaceIndex {
    pub fn new(faces: &TriMesh) -> Self {
        let boxed = |face| {
            let [a, b, c] = faces.corners(face);
            let [low, high] = [a.min(b).min(c) - TOLERANCE, a.max(b).max(c) + TOLERANCE];
            GeomWithData::new(Rectangle::from_corners(low.into(), high.into()), face)
        };
        Self(RTree::bulk_load(faces.triangles().map(boxed).collect()))
    }
}

impl Floor {
    /// The spot on a face that a point belongs to, among those within `reach` in plan that `accepts` allows.
    pub(super) fn nearest_face(
        &self,
        point: DVec3,
        reach: f64,
        accepts: impl Fn(Spot) -> bool,
    ) -> Option<Spot> {
        let (target, mut best) = (point.truncate(), (f64::INFINITY, None));
        let offer = |best: &mut (f64, Option<Spot>), face: u32| {
            let spot =
                Spot { triangle: face, position: closest_in_triangle(self.faces.corners(face), target) };
            let (aside, fall) = (spot.position.distance(target), point.z - self.height(spot));
            let score = SIDEWAYS * aside + fall.max(-UPWARDS * fall);
            if score < best.0 && aside <= reach + TOLERANCE && accepts(spot) {
                *best = (score, Some(spot));
            }
        };
        self.index.0.locate_all_at_point(&target.into()).for_each(|boxed| offer(&mut best, boxed.data));
        if best.0 <= FOOTHOLD && best.1.is_some_and(|spot| spot.position == target) {
            return best.1;
        }
        for (boxed, squared) in self.index.0.nearest_neighbor_iter_with_distance_2(&target.into()) {
            if squared.sqrt() > (reach + TOLERANCE).min(best.0 / SIDEWAYS) {
                break;
            }
            offer(&mut best, boxed.data);
        }
        best.1
    }

    /// How far in plan a point may still move after going to a spot's height, if it may go there at all.
    fn slack(&self, point: DVec3, spot: Spot, query: &Query) -> Option<f64> {
        let fall = ((point.z - self.height(spot)).abs() - FOOTHOLD).max(0.0);
        match query.snap.map(|snap| self.frame.to_cells(snap)) {
            Some(snap) => (fall <= snap).then(|| (snap * snap - fall * fall).sqrt()),
            None => (fall <= self.frame.to_cells(DEFAULT_FALL))
                .then(|| self.frame.to_cells(query.radius) + self.reach),
        }
    }

    fn entry(&self, point: DVec3, query: &Query, accepts: impl Fn(u32) -> bool) -> Option<Spot> {
        let reach = query
            .snap
            .map_or(self.frame.to_cells(query.radius) + self.reach, |snap| self.frame.to_cells(snap));
        self.nearest_face(point, reach, |spot| {
            accepts(spot.triangle) && self.slack(point, spot, query).is_some()
        })
    }

    /// The face, open or closed, that a point is on, above or below.
    pub fn face_at(&self, point: Point) -> Option<u32> {
        let (point, query) = (self.frame.to_grid(point).ok()?, Query::new());
        self.nearest_face(point, 0.0, |spot| self.slack(point, spot, &query).is_some())
            .map(|spot| spot.triangle)
    }
}

impl LiveFloor {
    pub(super) fn find_place(&self, scratch: &mut Scratch, point: DVec3, query: &Query) -> Option<FacePlace> {
        let entry =
            self.entry(point, query, |face| self.walkable.is_open(face) && !self.live.is_shut(face))?;
        let (target, slack) = (point.truncate(), self.slack(point, entry, query)?);
        // Seen from very far off, rounding hides which place is nearest.
        let target: DVec2 = entry.position.move_towards(target, FAR);
        self.settle(scratch, entry, target, self.frame.to_cells(query.radius), slack)
    }
}
