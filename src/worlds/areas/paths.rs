//! Paths, islands and what lies at a point in a scene of areas.

use super::Areas;
use super::borders::encloses;
use super::plan::ExitOutline;
use crate::values::error::QueryError;
use crate::values::path::{Island, Passage, Path};
use crate::values::point::Point;
use crate::values::query::Query;
use crate::values::store::Kind;
use crate::worlds::floor::LiveFloor;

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
        query.check_route(Kind::Areas)?;
        let to = to.into();
        let exit = self.exit_holding(to);
        let mut crossed = Vec::new();
        let ends = [from.into(), exit.map_or(to, |exit| exit.walk_to.to_array().into())];
        let mut answer = self.floor.path(
            ends,
            query,
            |scratch, path_ends| self.line(scratch, path_ends, query.route),
            |scratch, path_ends, line| crossed.extend(self.gates_crossed(scratch, path_ends, line)),
        );
        let exit = exit.filter(|_| answer.is_ok()).map(|exit| exit.id.clone());
        if let Ok(path) | Err(QueryError::Partial(path)) = &mut answer {
            let gates = crossed.iter().map(|&gate| &self.gates[gate as usize]);
            let (names, ends) =
                gates.map(|gate| (gate.name.clone(), gate.ends.map(|end| self.point(end)))).unzip();
            path.passage = Some(Box::new(Passage { names, ends, exit }));
        }
        answer
    }

    pub(crate) fn terrain(&self, query: &Query) -> Result<&LiveFloor, QueryError> {
        self.floor.terrain(query)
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
