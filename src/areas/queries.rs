//! What a scene of areas can be asked.

use glam::DVec2;

use super::Areas;
use super::borders::sides;
use super::plan::ExitOutline;
use crate::cone::Cone;
use crate::error::QueryError;
use crate::geom::orient;
use crate::path::{Hit, Island, Passage, Path};
use crate::point::Point;
use crate::query::Query;

impl Areas {
    /// A path between two points, or why there is none. It lists its [`gates`](Path::gates).
    ///
    /// A goal inside an exit becomes that exit's walk-to point. Any other point off the floor moves to
    /// the nearest place on it, however far that is, unless the query sets a snap distance.
    pub fn path(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
    ) -> Result<Path, QueryError> {
        let to = to.into();
        let exit = self.exit_holding(to);
        let mut crossed = Vec::new();
        let ends = [from.into(), exit.map_or(to, |exit| exit.walk_to.to_array().into())];
        let mut answer = self.floor.path(ends, query, |scratch, trip| {
            self.line(scratch, trip, query.route)
                .inspect(|line| crossed = self.gates_crossed(scratch, trip, line))
        });
        let exit = exit.filter(|_| answer.is_ok()).map(|exit| exit.id.clone());
        if let Ok(path) | Err(QueryError::Partial(path)) = &mut answer {
            let gates = crossed.iter().map(|&gate| &self.gates[gate as usize]);
            let (names, ends) =
                gates.map(|gate| (gate.name.clone(), gate.ends.map(|end| self.point(end)))).unzip();
            path.passage = Some(Box::new(Passage { names, ends, exit }));
        }
        answer
    }

    /// The nearest point on the floor where the agent fits.
    pub fn nearest(&self, point: impl Into<Point>, query: &Query) -> Result<Point, QueryError> {
        self.floor.nearest(point.into(), query)
    }

    /// Moves the agent in a straight line, and returns the wall or closed gate that stops it, if any does.
    pub fn trace(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        query: &Query,
    ) -> Result<Option<Hit>, QueryError> {
        self.floor.trace(from.into(), to.into(), query)
    }

    /// Traces a fan of rays as long as `from → to`, across 0 to 360 degrees centred on it.
    pub fn trace_cone(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
        degrees: f64,
        query: &Query,
    ) -> Result<Cone, QueryError> {
        self.floor.trace_cone(from.into(), to.into(), degrees, query)
    }

    /// A uniformly random point that the agent can reach from `from`, at most `within` from it.
    ///
    /// `within` is in world units and may be infinite. The same seed gives the same point.
    pub fn random_point(
        &self,
        from: impl Into<Point>,
        within: f64,
        seed: u64,
        query: &Query,
    ) -> Result<Point, QueryError> {
        self.floor.random_point(from.into(), within, seed, query)
    }

    /// The stretches of floor that an agent of this radius can stand on but not walk between, largest first.
    pub fn islands(&self, radius: f64) -> Result<Vec<Island>, QueryError> {
        self.floor.islands(radius)
    }

    /// The id of the area that a point is in.
    pub fn area_at(&self, point: impl Into<Point>) -> Option<&str> {
        self.floor.face_at(point.into()).map(|face| self.area_id(self.face_areas[face as usize]))
    }

    /// The id of the exit that a point is in. Of several, the one given first.
    pub fn exit_at(&self, point: impl Into<Point>) -> Option<&str> {
        self.exit_holding(point.into()).map(|exit| exit.id.as_str())
    }

    fn exit_holding(&self, point: Point) -> Option<&ExitOutline> {
        let point = self.floor.frame.axes.read(point).ok()?.truncate();
        self.plan.exits.iter().find(|exit| encloses(&exit.polygon, point))
    }
}

/// By the even-odd rule.
fn encloses(ring: &[DVec2], point: DVec2) -> bool {
    let crosses = |&[a, b]: &[DVec2; 2]| {
        (a.y > point.y) != (b.y > point.y) && (orient(a, b, point) > 0.0) == (b.y > a.y)
    };
    sides(ring).filter(crosses).count() % 2 == 1
}
