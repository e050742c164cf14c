//! Why a query has no route.

use super::point::Point;

/// What stands between a start and a goal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Why {
    /// What kind of thing it is.
    pub cause: Cause,
    /// Where it is.
    pub at: Point,
    /// The value that would give a route, if one is known. Each cause says of what.
    pub needs: Option<f64>,
}

/// A reason for having no route. It displays as its name in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// A passage is too narrow, and needs this radius or less. With no value the floors are apart, and it is where they come nearest.
    Gap,
    /// A ledge needs this step.
    Step,
    /// The ground needs this slope, in degrees.
    Slope,
    /// A ceiling needs this height or less.
    Headroom,
    /// A crack needs [`BakeOptions::close_cracks`](crate::BakeOptions::close_cracks) of this width.
    Crack,
    /// A face, gate, zone or link is closed.
    Closed,
    /// An obstacle from an edit is in the way.
    Obstacle,
    /// The agent fits nowhere near an end. It is at the nearest floor where it does, which needs this snap distance.
    OffMap,
}

impl std::fmt::Display for Cause {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Gap => "gap",
            Self::Step => "step",
            Self::Slope => "slope",
            Self::Headroom => "headroom",
            Self::Crack => "crack",
            Self::Closed => "closed",
            Self::Obstacle => "obstacle",
            Self::OffMap => "off_map",
        })
    }
}
