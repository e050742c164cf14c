//! From the world's path to an agent's course.

use std::sync::Arc;

use glam::DVec2;

use super::cohorts::CrowdWorld;
use super::course::Course;
use super::member::{Member, Wish};
use super::walks::PathWalk;
use super::{detour, walks};
use crate::mesh::{Scratch, Spot};
use crate::route::terrain::Terrain;
use crate::values::point::Point;

/// In radii.
const LEAST_LEG: f64 = 0.4;

pub struct CoursePlan {
    pub course: Arc<Course>,
    /// The end of its first leg. Whoever sees that can take the course.
    pub first_bend: Option<Spot>,
    /// Whether it stops short of the goal.
    pub is_head_start: bool,
    /// How many it crosses.
    pub gates: usize,
}

impl CoursePlan {
    pub fn find(world: &impl CrowdWorld, member: &Member, is_hurried: bool) -> Option<Self> {
        let (terrain, goal) = (world.ground(), member.goal?.point);
        let (frame, mesh, query) = (terrain.frame(), terrain.planner().mesh, member.query(terrain.frame()));
        let start = is_hurried.then(|| head_start(terrain, member, goal)).flatten();
        let (is_head_start, mut crossed) = (start.is_some(), 0);
        let mut walks = start.map(|walk| vec![walk]).or_else(|| {
            walks::walks_of(
                terrain,
                &world.find_path([frame.to_world(member.position()), goal], &query).ok()?,
            )
            .ok()
        })?;
        Scratch::with(|scratch| {
            let first = &mut walks[0].line;
            first[0] = member.spot.position;
            if let Some(line) = (member.wish == Some(Wish::Detour))
                .then(|| detour::find(mesh, scratch, member, first))
                .flatten()
            {
                *first = line;
            }
            walks.iter_mut().for_each(|walk| thin(&mut walk.line, member.radius));
            let first_bend = mesh.walk(scratch, member.spot, walks[0].line[1], 0.0);
            let course = walks::join(&walks, |index, course| {
                let walk = &walks[index];
                let start = if index == 0 {
                    Ok(member.spot)
                } else {
                    terrain.start(scratch, walk.bends[0], &query).map(Into::into)
                };
                let gates = start
                    .ok()
                    .and_then(|start| mesh.follow(scratch, start, &walk.line[1..], None))
                    .unwrap_or_default();
                course.find_narrows(mesh, &gates, member.radius);
                crossed += gates.len().saturating_sub(walk.line.len() - 2);
            })?;
            Some(Self { course, first_bend, is_head_start, gates: crossed })
        })
    }
}

/// Drops the points of arcs that are too close together to matter. Sliding makes up for the corner that this cuts.
fn thin(line: &mut Vec<DVec2>, radius: f64) {
    let Some(last) = line.pop() else { return };
    line.dedup_by(|point, kept| point.distance(*kept) < LEAST_LEG * radius);
    line.push(last);
}

/// Among zones and links, the shortest walk says too little of the right way.
fn head_start(terrain: impl Terrain, member: &Member, goal: Point) -> Option<PathWalk> {
    let frame = Some(terrain.frame()).filter(|_| terrain.state().costs.are_plain())?;
    let line = Scratch::with(|scratch| {
        let goal = terrain.start(scratch, goal, &member.query(frame)).ok()?;
        terrain.planner().head_start(scratch, [member.spot, goal.into()], member.radius)
    });
    let (bends, heights) = (Vec::new(), [f64::NEG_INFINITY, f64::INFINITY]);
    Some(PathWalk { bends, line: line.filter(|line| line.len() > 1)?, heights, exit: None })
}
