//! The agent and the options of a query.

use crate::values::error::QueryError;
use crate::values::store::Kind;

/// Which of the ways between two points to take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Route {
    /// A taut path from the quickest search, on average within 0.1% of the shortest.
    #[default]
    Short,
    /// The shortest path in plan view. Each radius builds a graph as it goes, so early queries are slower.
    Exact,
    /// From waypoint to waypoint, as far from walls as the corridor allows. Elsewhere, by the middles of gates.
    Centre,
    /// Only between [`Areas`](crate::Areas): aims at the goal, and crosses each gate as near that line as it can.
    Direct,
}

/// Which way a face of a [`Surface`](crate::Surface) looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Facing {
    /// Within 45° of straight up.
    Floor,
    /// Neither a floor nor a ceiling.
    Wall,
    /// Within 45° of straight down.
    Ceiling,
}

/// The agent and the options of a query. Distances are in world units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Query {
    pub(crate) radius: f64,
    pub(crate) route: Route,
    pub(crate) preferred_clearance: f64,
    pub(crate) snap: Option<f64>,
    pub(crate) partial: bool,
    pub(crate) corridor: bool,
    pub(crate) corners: bool,
    pub(crate) fewest_hops: bool,
    /// A bit for each [`Facing`].
    avoided: u8,
}

impl Query {
    /// A [`Route::Short`] query for an agent of no size.
    pub fn new() -> Self {
        Self::default()
    }

    /// The distance that the agent's centre must keep from walls and drops: 0 or more.
    pub fn radius(self, radius: f64) -> Self {
        Self { radius, ..self }
    }

    /// The kind of route.
    pub fn route(self, route: Route) -> Self {
        Self { route, ..self }
    }

    /// A further distance to keep where there is room: 0 or more. It never closes a route.
    pub fn preferred_clearance(self, preferred_clearance: f64) -> Self {
        Self { preferred_clearance, ..self }
    }

    /// How far a point where the agent does not fit may move: 0 or more.
    /// In a [`Map`](crate::Map) the default is the radius and three cells, and the agent's height downwards.
    /// Each other world's `path` gives its own.
    pub fn snap(self, distance: f64) -> Self {
        Self { snap: Some(distance), ..self }
    }

    /// Whether a goal out of reach gives [`QueryError::Partial`], with a path to the nearest place in reach.
    pub fn partial(self, partial: bool) -> Self {
        Self { partial, ..self }
    }

    /// Whether the path should carry its [`Corridor`](crate::Corridor).
    pub fn corridor(self, corridor: bool) -> Self {
        Self { corridor, ..self }
    }

    /// Whether the path should have only its corners, for an engine that smooths turns itself.
    /// Platformers and surfaces ignore this.
    ///
    /// Each arc becomes as few points as keep the radius from every wall. None is further outside the arc than
    /// the radius and the preferred clearance, so a hairpin takes two. No points are added for height: each is
    /// on the ground, but a segment may pass through a hill or over a dip, and the length leaves that climb out.
    pub fn corners(self, corners: bool) -> Self {
        Self { corners, ..self }
    }

    /// Only in a [`Surface`](crate::Surface): whether to take the fewest shots, and only then the shortest way.
    pub fn fewest_hops(self, fewest_hops: bool) -> Self {
        Self { fewest_hops, ..self }
    }

    /// Only in a [`Surface`](crate::Surface): adds a kind of face not to stop on between the start and the goal.
    pub fn avoid(self, facing: Facing) -> Self {
        Self { avoided: self.avoided | 1 << facing as u8, ..self }
    }

    pub(crate) fn avoids(&self, facing: Facing) -> bool {
        self.avoided & 1 << facing as u8 != 0
    }

    pub(crate) fn check(&self) -> Result<(), QueryError> {
        check_distance("the radius", self.radius)?;
        check_distance("the preferred clearance", self.preferred_clearance)?;
        check_distance("the snap distance", self.snap.unwrap_or(0.0))
    }

    /// Refuses a way of choosing the route that this kind of world would have to ignore.
    pub(crate) fn check_route(&self, kind: Kind) -> Result<(), QueryError> {
        if self.route == Route::Direct && kind != Kind::Areas {
            return Err(QueryError::invalid("only areas have a direct route"));
        }
        if (self.fewest_hops || self.avoided != 0) && kind != Kind::Surface {
            return Err(QueryError::invalid("only a surface graph counts hops or avoids faces"));
        }
        Ok(())
    }
}

pub(crate) fn check_distance(name: &str, distance: f64) -> Result<(), QueryError> {
    if distance.is_finite() && distance >= 0.0 {
        Ok(())
    } else {
        Err(QueryError::invalid(format!("{name} must be a finite number, 0 or more, not {distance}")))
    }
}
