//! What importing a navmesh found and mended.

use crate::values::point::Point;

/// How the import of a navmesh went.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct NavmeshReport {
    /// How many vertices were merged into another.
    pub welded: usize,
    /// How many times an edge was split at another face's vertex.
    pub t_junctions: usize,
    /// The triangles that were left out or could not be joined, by kind and then in the input's order.
    pub flaws: Vec<Flaw>,
}

/// A triangle of the input that its author may want to look at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flaw {
    /// What is wrong.
    pub kind: FlawKind,
    /// Its index among the input's triangles, from 0, once polygons are cut up.
    pub triangle: usize,
    /// Its centre.
    pub position: Point,
}

/// What is wrong with a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FlawKind {
    /// It has no area, and was left out.
    Degenerate,
    /// It repeats an earlier triangle, and was left out.
    Duplicate,
    /// It stands on edge, and was left out. Floors are still joined across it if it is no higher than a step.
    Upright,
    /// It shares an edge with another face on the same side, so it has a wall there.
    NonManifold,
    /// It has a wall that rests on another face, as a rug does. The two are not joined there.
    Overlapping,
}
