//! A path as evenly spaced poses, which is how robots' controllers take one.

use crate::values::error::QueryError;
use crate::values::frame::{Axes, Up};
use crate::values::path::Path;
use crate::values::point::Point;

const MAX_POSES: f64 = 1e7;

/// A place on a path, and the way that the path runs there.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// Where it is.
    pub position: Point,
    /// In radians, from the x axis towards the plan's other axis. On a ROS map it is the yaw.
    pub heading: f64,
}

impl Path {
    /// Poses from the start to the goal, at equal distances along the path of no more than `spacing`.
    ///
    /// `up` matters only where points have heights. Every pose is on the path, but the line between two may cut a corner.
    pub fn poses(&self, spacing: f64, up: Up) -> Result<Vec<Pose>, QueryError> {
        let steps = (self.length() / spacing - 1e-9).ceil().max(1.0);
        if !(spacing > 0.0 && steps < MAX_POSES) {
            return Err(QueryError::invalid(format!(
                "the spacing must be more than 0 and give under {MAX_POSES} poses, which {spacing} does not"
            )));
        }
        let axes = if self.points()[0].len() == 2 { Axes::FlatYUp } else { Axes::Solid(up) };
        let mut corners: Vec<_> = self.points().iter().map(|point| axes.upright(point.vector())).collect();
        corners.dedup();
        corners.resize(corners.len().max(2), corners[0]);
        let (mut leg, mut walked) = (0, 0.0);
        let pose = |step: u32| {
            let distance = self.length() * f64::from(step) / steps;
            while leg + 2 < corners.len() && walked + corners[leg].distance(corners[leg + 1]) <= distance {
                walked += corners[leg].distance(corners[leg + 1]);
                leg += 1;
            }
            let (from, to) = (corners[leg], corners[leg + 1]);
            let position = if f64::from(step) == steps {
                to
            } else {
                from + (to - from).normalize_or_zero() * (distance - walked)
            };
            Pose { position: axes.point(position), heading: (to.y - from.y).atan2(to.x - from.x) }
        };
        Ok((0..=steps as u32).map(pose).collect())
    }
}
