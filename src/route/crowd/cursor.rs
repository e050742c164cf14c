//! An agent's place on its course.
//!
//! The point that it heads for is dropped as soon as the line to the one after passes outside it. At that moment
//! the two lines are the same, so what was in sight stays in sight, and no walls need be looked at.
//! Only an agent that has been pushed off its leg looks, now and then, for a wall in its way.

use glam::DVec2;

use super::course::Course;
use crate::base::geom::{closest_on_segment, orient};
use crate::mesh::{GateMesh, Scratch, Spot};

/// How many legs it tries to get back to.
const LEGS_TRIED: usize = 8;
/// How many of a course's points it passes in looking for those.
const POINTS_PASSED: usize = 256;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    /// The point that it is heading for.
    pub next: usize,
    /// Where to meet the course, while that point is out of sight.
    pub rejoin: Option<DVec2>,
    /// The line that it found clear when it last looked.
    seen: Option<[DVec2; 2]>,
    /// Copies of what it needs of the course in every step, which would otherwise be fetched from far off in memory.
    leg: [DVec2; 2],
    after: Option<DVec2>,
    left_after_leg: f64,
}

/// How an agent looks for walls.
#[derive(Clone, Copy)]
pub struct Lookout {
    /// The room that a line needs. It is less than the radius, since an agent slides past what it only grazes.
    pub clearance: f64,
    /// How far off its leg an agent may be without looking.
    pub leeway: f64,
    /// How far it may stray from the line that it last found clear.
    pub slack: f64,
    /// How far ahead it looks.
    pub sight: f64,
}

impl Cursor {
    pub fn new(course: &Course, next: usize) -> Self {
        let (leg, after) = (course.leg(next), course.points.get(next + 1).map(|point| point.position));
        Self { next, rejoin: None, seen: None, leg, after, left_after_leg: course.points[next].left }
    }

    /// The point to head for.
    pub fn aim(&self) -> DVec2 {
        self.rejoin.unwrap_or(self.leg[1])
    }

    /// Drops the points that are no longer in the way. One that is within `near` has been reached.
    pub fn pass_bends(&mut self, course: &Course, position: DVec2, near: f64) {
        let is_near = |point: DVec2| point.distance_squared(position) <= near * near;
        self.rejoin = self.rejoin.filter(|&point| !is_near(point));
        while self.rejoin.is_none()
            && let Some(after) = self.after
        {
            let [before, bend] = self.leg;
            let passes_outside = orient(before, bend, after) * orient(position, after, bend) >= 0.0;
            let is_beyond =
                (position - bend).dot(bend - before).min((position - bend).dot(after - bend)) > 0.0;
            if !(passes_outside || is_beyond || is_near(bend)) {
                break;
            }
            *self = Self { seen: self.seen, ..Self::new(course, self.next + 1) };
        }
    }

    /// The length of the way that is left.
    pub fn left(&self, position: DVec2) -> f64 {
        let via = |point: DVec2| position.distance(point) + point.distance(self.leg[1]);
        self.left_after_leg + self.rejoin.map_or_else(|| position.distance(self.leg[1]), via)
    }

    /// Leads the agent back if a wall has come between it and its aim. Returns false if it sees no way back.
    pub fn keep_in_sight(
        &mut self,
        mesh: &GateMesh,
        scratch: &mut Scratch,
        course: &Course,
        spot: Spot,
        Lookout { clearance, leeway, slack, sight }: Lookout,
    ) -> bool {
        let here = spot.position;
        let is_within = |line: [DVec2; 2], reach: f64| {
            closest_on_segment(here, line).distance_squared(here) <= reach * reach
        };
        if is_within(self.leg, leeway) {
            self.rejoin = None;
            return true;
        }
        if self.seen.is_some_and(|line| is_within(line, slack)) {
            return true;
        }
        let mut sees = |point: DVec2| mesh.walk(scratch, spot, point, clearance).is_some();
        let ahead = here.move_towards(self.leg[1], sight);
        if sees(ahead) {
            (self.seen, self.rejoin) = (Some([here, here.midpoint(ahead)]), None);
            return true;
        }
        // The points of an arc are so close together that one serves for several.
        let mut tried = DVec2::INFINITY;
        let meetings = (1..=self.next).rev().take(POINTS_PASSED).filter_map(|next| {
            let point = closest_on_segment(here, course.leg(next));
            (point.distance(tried) > clearance).then(|| {
                tried = point;
                (next, point)
            })
        });
        let Some((next, point)) = meetings.take(LEGS_TRIED).find(|&(_, point)| sees(point)) else {
            return false;
        };
        // It looks again halfway, by when the bend may be in sight.
        *self =
            Self { rejoin: Some(point), seen: Some([here, here.midpoint(point)]), ..Self::new(course, next) };
        true
    }
}
