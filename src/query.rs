//! What a caller asks of a world.

use crate::error::QueryError;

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

pub(crate) const ONLY_AREAS_ARE_DIRECT: QueryError = QueryError::Invalid("only areas have a direct route");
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
    /// The default is the radius and three cells, and the agent's height downwards.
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

    /// In a [`Surface`](crate::Surface), whether to take the fewest shots, and only then the shortest way.
    pub fn fewest_hops(self, fewest_hops: bool) -> Self {
        Self { fewest_hops, ..self }
    }

    /// In a [`Surface`](crate::Surface), adds a kind of face not to stop on between the start and the goal.
    pub fn avoid(self, facing: Facing) -> Self {
        Self { avoided: self.avoided | 1 << facing as u8, ..self }
    }

    pub(crate) fn avoids(&self, facing: Facing) -> bool {
        self.avoided & 1 << facing as u8 != 0
    }

    pub(crate) fn check(&self) -> Result<(), QueryError> {
        check_distance(self.radius, "the radius must be a finite number, 0 or more")?;
        check_distance(
            self.preferred_clearance,
            "the preferred clearance must be a finite number, 0 or more",
        )?;
        check_distance(self.snap.unwrap_or(0.0), "the snap distance must be a finite number, 0 or more")
    }
}

pub(crate) fn check_distance(distance: f64, complaint: &'static str) -> Result<(), QueryError> {
    if distance.is_finite() && distance >= 0.0 { Ok(()) } else { Err(QueryError::Invalid(complaint)) }
}

pub(crate) fn check_range(within: f64) -> Result<(), QueryError> {
    if within >= 0.0 {
        Ok(())
    } else {
        Err(QueryError::Invalid("the distance to a random point must be 0 or more"))
    }
}
