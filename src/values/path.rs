//! The results of queries: paths, hits, walls, corridors and islands.

use glam::DVec3;

use crate::values::point::Point;

/// A polyline that an agent can follow as it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    points: Vec<Point>,
    length: f64,
    pub(crate) moves: Vec<Move>,
    pub(crate) corridor: Option<Box<Corridor>>,
    pub(crate) passage: Option<Box<Passage>>,
    pub(crate) origin: PathOrigin,
    /// What zones and links add to its length to make its cost.
    pub(crate) surcharge: f64,
    rare: Option<Box<RareDetails>>,
}

/// What most paths lack. It is boxed because a path is also part of an error, which should be small.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct RareDetails {
    pub normals: Vec<Point>,
    pub hops: Vec<Hop>,
    pub low_stretches: Vec<[Point; 2]>,
}

/// A segment of a path that is a link, a jump or a drop.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hop {
    /// The index of the point that it starts at.
    pub index: usize,
    pub link: Option<String>,
    /// Where its link starts and ends on the grid, which tells that from any other.
    pub anchors: [DVec3; 2],
}

/// What tells whether a change concerns a path. It is no part of the path's value, so all are equal.
#[derive(Clone, Copy, Default)]
pub(crate) struct PathOrigin {
    /// Of the world as it was.
    pub stamp: u64,
    /// The agent's radius and preferred clearance.
    pub reach: f64,
    pub follows_ground: bool,
}

impl PartialEq for PathOrigin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for PathOrigin {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("..")
    }
}

/// The gates that a path through areas crosses, and the exit that it ends at.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Passage {
    pub names: Vec<String>,
    pub ends: Vec<[Point; 2]>,
    pub exit: Option<String>,
}

impl Path {
    pub(crate) fn new(points: Vec<Point>) -> Self {
        let length = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let (moves, corridor, passage, origin, surcharge, rare) = Default::default();
        Self { points, length, moves, corridor, passage, origin, surcharge, rare }
    }

    pub(crate) fn hops(&self) -> &[Hop] {
        self.rare.as_ref().map_or(&[], |rare| &rare.hops)
    }

    pub(crate) fn rare_mut(&mut self) -> &mut RareDetails {
        self.rare.get_or_insert_default()
    }

    /// The same details with other points.
    pub(crate) fn along(self, points: Vec<Point>) -> Self {
        let Self { points, length, .. } = Self::new(points);
        Self { points, length, ..self }
    }

    /// Two or more points, from the start that was used to the goal that was used.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The polyline's length in world units, in 3D where it has heights.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// Its length, with each stretch in a zone multiplied by that zone's weight, and each link counted at its cost.
    pub fn cost(&self) -> f64 {
        (self.length + self.surcharge).max(0.0)
    }

    /// The id of the link that each of its moves of [`MoveKind::Link`] takes, in order.
    pub fn links(&self) -> impl Iterator<Item = &str> {
        self.hops().iter().filter_map(|hop| hop.link.as_deref())
    }

    /// Where each stretch starts and ends in which the agent is under a ceiling too low to stand under.
    pub fn low_stretches(&self) -> &[[Point; 2]] {
        self.rare.as_ref().map_or(&[], |rare| &rare.low_stretches)
    }

    /// What the agent does from start to goal, in order. Outside a [`Platformer`](crate::Platformer) it is empty
    /// unless the path takes a link, a jump or a drop.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// In a [`Surface`](crate::Surface), the unit normal of the face at each point. Empty in other worlds.
    pub fn normals(&self) -> &[Point] {
        self.rare.as_ref().map_or(&[], |rare| &rare.normals)
    }

    /// The free space that the path runs through, if [`Query::corridor`](crate::Query::corridor) asked for it.
    pub fn corridor(&self) -> Option<&Corridor> {
        self.corridor.as_deref()
    }

    /// In [`Areas`](crate::Areas), the names of the gates that it crosses, in order. Empty in other worlds.
    pub fn gates(&self) -> &[String] {
        self.passage.as_ref().map_or(&[], |passage| &passage.names)
    }

    /// In [`Areas`](crate::Areas), the id of the exit that the goal was in.
    pub fn exit(&self) -> Option<&str> {
        self.passage.as_ref()?.exit.as_deref()
    }
}

/// The free space along a path, for a crowd to spread across.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Corridor {
    /// In order from start to goal.
    pub discs: Vec<Disc>,
    /// Gate `n` lies between discs `n` and `n + 1`.
    pub gates: Vec<Gate>,
}

/// A circle of floor with no wall in it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Disc {
    /// On the floor.
    pub centre: Point,
    /// In world units.
    pub radius: f64,
}

/// A line across the floor from wall to wall. An agent passes when it is at least twice its radius wide.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gate {
    /// Along a corridor, every gate's first end is on the same side.
    pub ends: [Point; 2],
    /// In plan view, in world units.
    pub width: f64,
}

/// Where a straight move stops short.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The agent's position as it touches the obstacle.
    pub point: Point,
    /// The unit vector from the obstacle towards the agent.
    pub normal: Point,
    /// How far the agent moved in plan view, in world units.
    pub distance: f64,
}

/// A straight stretch of wall, or of the edge of a drop.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallSegment {
    /// On the floor. They may lie beyond the distance that was asked for.
    pub ends: [Point; 2],
    /// The level unit vector from the wall towards its floor.
    pub normal: Point,
    /// From the agent's centre in plan view, in world units.
    pub distance: f64,
}

/// A stretch of floor that an agent cannot leave.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Island {
    /// Its area in plan view up to the walls, in square world units.
    pub area: f64,
    /// Its roomiest place.
    pub widest: Disc,
    /// The heights of its lowest and highest points, in world units. Both are 0 in a flat world.
    pub heights: [f64; 2],
}

/// One step of a path. Only a side-view level gives it a velocity and a duration; elsewhere they are 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Move {
    /// What the character does.
    pub kind: MoveKind,
    /// Where the middle of the feet starts.
    pub from: Point,
    /// Where it ends.
    pub to: Point,
    /// At the start, in units a second. In the air only gravity changes it.
    pub velocity: Point,
    /// In seconds.
    pub duration: f64,
}

impl Move {
    pub(crate) fn between(kind: MoveKind, [from, to]: [Point; 2]) -> Self {
        let velocity = if from.len() == 2 { [0.0; 2].into() } else { [0.0; 3].into() };
        Self { kind, from, to, velocity, duration: 0.0 }
    }
}

/// A way of moving. It displays as its name in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MoveKind {
    /// Along a floor.
    #[default]
    Walk,
    /// Through the air, from a floor or ladder.
    Jump,
    /// Off a ledge, with no upward speed.
    Drop,
    /// Along a ladder.
    Climb,
    /// Down through the one-way platform underfoot, with no upward speed.
    DropThrough,
    /// By a [`Link`](crate::Link).
    Link,
}

impl std::fmt::Display for MoveKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Walk => "walk",
            Self::Jump => "jump",
            Self::Drop => "drop",
            Self::Climb => "climb",
            Self::DropThrough => "drop_through",
            Self::Link => "link",
        })
    }
}
