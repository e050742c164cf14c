//! Finds the place on a face that a point stands for, and what a shot would hit.

use glam::DVec3;

use super::face_tree::FacePoint;
use super::options::LARGEST;
use super::{Surface, to_point};
use crate::values::error::QueryError;
use crate::values::frame::Axes;
use crate::values::path::Hit;
use crate::values::point::Point;
use crate::values::query::Query;

/// A point may be this share of the spacing behind a face and still be moved onto it.
const BEHIND: f64 = 0.01;

/// An end of a path.
#[derive(Clone, Copy)]
pub struct PathEnd {
    pub face_point: FacePoint,
    /// The graph's point that it is, if it is one.
    pub point: Option<u32>,
}

impl Surface {
    /// Where a path from this point would start.
    pub fn nearest(&self, point: impl Into<Point>, query: &Query) -> Result<Point, QueryError> {
        let end = self.locate(self.read(point.into())?, query)?.ok_or(QueryError::StartOffMap)?;
        Ok(to_point(end.face_point.position))
    }

    /// What stops the bot on a straight shot, or `None` if nothing does. The range does not apply.
    ///
    /// An end on a face stands for the bot resting there, and any other for its centre.
    /// A hit gives the centre, and the distance in three dimensions.
    pub fn trace(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
    ) -> Result<Option<Hit>, QueryError> {
        let centre = |point: Point| {
            let position = self.read(point)?;
            let resting = self.locate(position, &query.snap(0.0))?;
            Ok(resting.map_or(position, |end| self.face_tree.centre(&end.face_point)))
        };
        let [from, to]: [DVec3; 2] = [centre(from.into())?, centre(to.into())?];
        let Some(mut face) = self.face_tree.blocker([from, to]) else { return Ok(None) };
        let (mut clear, mut blocked) = (from, to);
        for _ in 0..64 {
            let middle = clear.midpoint(blocked);
            match self.face_tree.blocker([clear, middle]) {
                Some(nearer) => (blocked, face) = (middle, nearer),
                None => clear = middle,
            }
        }
        let normal = (clear - face.closest(clear)).normalize_or(face.normal);
        Ok(Some(Hit { point: to_point(clear), normal: to_point(normal), distance: from.distance(clear) }))
    }

    pub(super) fn read(&self, point: Point) -> Result<DVec3, QueryError> {
        Axes::Solid(self.settings.up).read(point)?;
        Ok(point.vector().clamp(DVec3::splat(-10.0 * LARGEST), DVec3::splat(10.0 * LARGEST)))
    }

    /// The nearest place within the snap distance where the bot fits, and that is not behind another face.
    pub(super) fn locate(&self, position: DVec3, query: &Query) -> Result<Option<PathEnd>, QueryError> {
        query.check()?;

        if query.radius > self.radius() {
            return Err(QueryError::invalid(format!(
                "this graph was built for a radius of {}; build it again for {}",
                self.radius(),
                query.radius
            )));
        }
        let skin = self.face_tree.skin;
        if let Some(point) = self.point_index.at(position, skin / 1000.0) {
            return Ok(Some(PathEnd {
                face_point: FacePoint { position, ..*self.point_index.get(point) },
                point: Some(point),
            }));
        }
        let snap = query.snap.unwrap_or(self.spacing() + self.radius()).min(100.0 * LARGEST) + skin;
        let mut reach = skin;
        loop {
            let found = self.nearest_within(position, reach);
            if found.is_some() || reach >= snap {
                return Ok(found);
            }
            reach = (reach * 4.0).max(self.spacing() / 2.0).min(snap);
        }
    }

    fn nearest_within(&self, position: DVec3, reach: f64) -> Option<PathEnd> {
        let (face_tree, mut ends) = (&self.face_tree, Vec::new());
        face_tree.visit([position; 2], reach, |face| {
            let closest = face.closest(position);
            // A legal end does not move, even by a rounding error.
            let position =
                if closest.distance(position) <= face_tree.skin / 1000.0 { position } else { closest };
            ends.push(PathEnd { face_point: FacePoint { position, normal: face.normal }, point: None });
        });
        // The nearest place on a face may be too deep in a corner for the bot, and the graph's points never are.
        ends.extend(
            self.point_index
                .within(position, reach)
                .map(|point| PathEnd { face_point: *self.point_index.get(point), point: Some(point) }),
        );
        let height = |end: &PathEnd| end.face_point.normal.dot(position - end.face_point.position);
        let distance = |end: &PathEnd| end.face_point.position.distance(position);
        ends.retain(|end| distance(end) <= reach && height(end) >= -BEHIND * self.spacing());
        ends.sort_by_cached_key(|end| {
            (distance(end) + if height(end) < 0.0 { face_tree.skin } else { 0.0 }).to_bits()
        });
        ends.into_iter().find(|end| {
            let face_point = &end.face_point;
            // Both ends of the sight line are off the face, and a position that is behind it comes through.
            let target = face_point.position + face_point.normal * face_tree.skin;
            let raised = position + face_point.normal * (face_tree.skin - height(end)).max(0.0);
            let sight = [raised.move_towards(target, face_tree.skin), target];
            let heading =
                if raised == position { (target - position).normalize_or_zero() } else { face_point.normal };
            let first_step = [
                position - heading * face_tree.skin / 2.0,
                if raised == position { sight[0] } else { raised },
            ];
            face_tree.fits(face_point)
                && !self.enters_a_face(first_step, heading)
                && face_tree
                    .find(sight, 0.0, |face| face.crossing(sight, face_tree.skin / 100.0).is_some())
                    .is_none()
        })
    }

    /// Whether a step goes in at the front of a face that has no back to come out of.
    fn enters_a_face(&self, step: [DVec3; 2], heading: DVec3) -> bool {
        let (face_tree, mut normals) = (&self.face_tree, Vec::new());
        face_tree.visit(step, 0.0, |face| {
            normals.extend(face.crossing(step, face_tree.skin / 100.0).map(|_| face.normal))
        });
        let has_back = |front: &DVec3| normals.iter().any(|other| other.dot(*front) < -0.99);
        normals.iter().any(|normal| normal.dot(heading) < -0.01 && !has_back(normal))
    }
}
