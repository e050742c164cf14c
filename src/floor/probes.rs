//! The queries that need no search.

use glam::DVec3;

use super::Floor;
use super::locate::FOOTHOLD;
use crate::cone::{self, Cone};
use crate::error::QueryError;
use crate::gate::Scratch;
use crate::path::Hit;
use crate::point::Point;
use crate::query::{Query, check_range};

impl Floor {
    pub fn nearest(&self, point: Point, query: &Query) -> Result<Point, QueryError> {
        Scratch::with(|scratch| self.start(scratch, point, query))
            .map(|(_, place)| self.point_used(point, place))
    }

    pub fn trace(&self, from: Point, to: Point, query: &Query) -> Result<Option<Hit>, QueryError> {
        let target = self.frame.to_grid(to)?;
        Scratch::with(|scratch| {
            let (walkable, start) = self.start(scratch, from, query)?;
            let stop =
                walkable.mesh.trace(scratch, start.spot, target.truncate(), self.in_cells(query.radius));
            let end = stop.as_ref().map_or(target.truncate(), |stop| stop.position);
            let height = self
                .height(walkable.faces.walk(scratch, start.on_face(), end, 0.0).unwrap_or(start.on_face()));
            let rise = || {
                self.nearest_face(target, 0.0, |_| true).map_or(0.0, |storey| height - self.height(storey))
            };
            let normal = match stop {
                Some(stop) => stop.normal.extend(0.0),
                None if rise().abs() > FOOTHOLD => DVec3::Z * rise().signum(),
                None => return Ok(None),
            };
            Ok(Some(Hit {
                point: self.frame.to_world(end.extend(height)),
                normal: self.frame.direction_to_world(normal),
                distance: start.spot.position.distance(end) * self.frame.cell,
            }))
        })
    }

    pub fn trace_cone(
        &self,
        from: Point,
        to: Point,
        degrees: f64,
        query: &Query,
    ) -> Result<Cone, QueryError> {
        let start = self.nearest(from, query)?;
        cone::sweep(self.frame.axes, [start, to], degrees, |end| self.trace(from, end, query))
    }

    pub fn random_point(
        &self,
        from: Point,
        within: f64,
        seed: u64,
        query: &Query,
    ) -> Result<Point, QueryError> {
        check_range(within)?;
        Scratch::with(|scratch| {
            let (walkable, start) = self.start(scratch, from, query)?;
            let [radius, within] = [query.radius, within].map(|distance| self.in_cells(distance));
            let spot = walkable.mesh.random_spot(scratch, start.spot, radius, within, seed);
            Ok(self.point(walkable.place_at(scratch, spot).on_face()))
        })
    }
}
