//! From the world's path to an agent's course.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::course::Course;
use super::detour;
use super::member::{Member, Wish};
use crate::base::geom::range_of;
use crate::mesh::{Scratch, Spot};
use crate::route::terrain::{Terrain, drop_straight};
use crate::values::error::QueryError;
use crate::values::path::Path;
use crate::values::point::Point;
use crate::values::query::Query;

/// A world's own `path`, which knows its weights and exits.
pub trait FindsPaths: Fn(Point, Point, &Query) -> Result<Path, QueryError> + Sync {}

impl<F: Fn(Point, Point, &Query) -> Result<Path, QueryError> + Sync> FindsPaths for F {}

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
    pub fn find(terrain: impl Terrain, path: &impl FindsPaths, member: &Member, is_hurried: bool) -> Option<Self> {
        let (frame, mesh, goal) = (terrain.frame(), terrain.planner().mesh, member.goal?.point);
        let path_to = |to: Point| path(frame.to_world(member.position()), to, &member.query(frame)).ok();
        let start = is_hurried.then(|| path_to(head_start(terrain, member, goal)?)).flatten();
        let (is_head_start, path) = (start.is_some(), start.or_else(|| path_to(goal))?);

        let points: Vec<DVec3> = path.points().iter().filter_map(|&point| frame.to_grid(point).ok()).collect();
        let heights = range_of(points.iter().map(|point| point.z));
        let mut line: Vec<DVec2> = drop_straight(&points, DVec3::truncate).into_iter().map(DVec3::truncate).collect();
        line[0] = member.spot.position;
        Scratch::with(|scratch| {
            if member.wish == Some(Wish::Detour) {
                line = detour::find(mesh, scratch, member, &line).unwrap_or(line);
            }
            let mut course = Course::new(&line, heights);
            let gates = mesh.follow(scratch, member.spot, &line[1..], None).unwrap_or_default();
            course.find_narrows(mesh, &gates, member.radius);
            let first_bend = mesh.walk(scratch, member.spot, line[1], 0.0);
            let gates = gates.len().saturating_sub(line.len() - 2);
            Some(Self { course: Arc::new(course), first_bend, is_head_start, gates })
        })
    }
}

fn head_start(terrain: impl Terrain, member: &Member, goal: Point) -> Option<Point> {
    let frame = terrain.frame();
    let spot = Scratch::with(|scratch| {
        let goal = terrain.start(scratch, goal, &member.query(frame)).ok()?;
        terrain.planner().head_start(scratch, [member.spot, goal.into()], member.radius)
    })?;
    Some(frame.to_world(spot.position.extend(terrain.height_at(spot))))
}
