//! The centre route.

use glam::DVec2;

use super::Map;
use super::waypoints::Waypoint;
use crate::mesh::{Scratch, Spot};
use crate::route::terrain::Terrain;

impl Map {
    /// Goes through the waypoints of the short route, bending between two only where a wall forces it to.
    pub(super) fn centre_line(
        &self,
        scratch: &mut Scratch,
        [start, goal]: [Spot; 2],
        radius: f64,
    ) -> Option<Vec<DVec2>> {
        /// The middle of a gate is near the axis if it is this share of the gate's width from every wall.
        const NEAR_AXIS: f64 = 0.4;
        // Making the whole axis again after each edit would stall a frame.
        if self.planner().overlay.is_some() {
            return self.planner().line_by_middles(scratch, [start, goal], radius, NEAR_AXIS);
        }
        let (axis, line) = (self.axis(), self.planner().short_line(scratch, [start, goal], radius)?);
        let Some(on_axis) = axis.spot_from(self.mesh(), scratch, start) else { return Some(line) };
        let sleeve = axis.mesh.sleeve_along(scratch, on_axis, &line[1..]);
        let mut waypoints = self.waypoints().along(axis, on_axis, &sleeve);
        waypoints.retain(|waypoint| waypoint.radius >= radius);
        // A waypoint that lies behind the start or past the goal would be a detour.
        for end in [goal, start] {
            waypoints.reverse();
            let is_behind = |pair: &&[Waypoint]| {
                let [this, next] = [pair[0].centre, pair[1].centre];
                (this - end.position).dot(next - this) <= 0.0
            };
            waypoints.drain(..waypoints.windows(2).take_while(is_behind).count());
        }
        if let [only] = waypoints[..]
            && (only.centre - start.position).dot(goal.position - only.centre) <= 0.0
        {
            waypoints.clear();
        }
        let stops: Vec<Spot> = waypoints.iter().map(Waypoint::spot).chain([goal]).collect();
        self.planner().line_through(scratch, start, &stops, radius)
    }
}
