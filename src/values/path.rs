//! The results of queries: paths, hits, walls, corridors and islands.

use crate::values::point::Point;

/// A polyline that an agent can follow as it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    points: Vec<Point>,
    length: f64,
    pub(crate) moves: Vec<Move>,
    pub(crate) normals: Vec<Point>,
    pub(crate) corridor: Option<Box<Corridor>>,
    pub(crate) passage: Option<Box<Passage>>,
    pub(crate) origin: PathOrigin,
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
        let (moves, normals, corridor, passage, origin) = Default::default();
        Self { points, length, moves, normals, corridor, passage, origin }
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

    /// In a [`Platformer`](crate::Platformer), what the character does, in order. Empty in other worlds.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// In a [`Surface`](crate::Surface), the unit normal of the face at each point. Empty in other worlds.
    pub fn normals(&self) -> &[Point] {
        &self.normals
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

/// One step of a path through a side-view level.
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

/// A way of moving in a side-view level. It displays as its name in lower case.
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
}

impl std::fmt::Display for MoveKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Walk => "walk",
            Self::Jump => "jump",
            Self::Drop => "drop",
            Self::Climb => "climb",
            Self::DropThrough => "drop_through",
        })
    }
}
