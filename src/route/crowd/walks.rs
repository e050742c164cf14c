//! Cuts a path at its links, jumps and drops.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::course::{Course, Onward};
use crate::base::geom::range_of;
use crate::route::terrain::{Terrain, drop_straight};
use crate::values::agent::LinkCrossing;
use crate::values::error::QueryError;
use crate::values::path::{MoveKind, Path};
use crate::values::point::Point;

/// A stretch of a path that is on the floor.
pub struct PathWalk {
    /// Two or more, as the path gives them and in plan view on the grid.
    pub bends: Vec<Point>,
    pub line: Vec<DVec2>,
    pub heights: [f64; 2],
    /// What comes after it, and the length of walk that takes as long.
    pub exit: Option<(LinkCrossing, f64)>,
}

pub fn walks_of(terrain: impl Terrain, path: &Path) -> Result<Vec<PathWalk>, QueryError> {
    let (frame, mut first) = (terrain.frame(), 0);
    let on_grid = |&point: &Point| Ok((point, frame.to_grid(point)?));
    let points = path.points().iter().map(on_grid).collect::<Result<Vec<(Point, DVec3)>, QueryError>>()?;
    let kinds = path.moves().iter().map(|step| step.kind).filter(|&kind| kind != MoveKind::Walk);
    let exits = path.hops().iter().zip(kinds).map(Some).chain([None]);
    let walks = exits.map(|exit| {
        let last = exit.map_or(points.len() - 1, |(hop, _)| hop.index);
        let walked = &points[std::mem::replace(&mut first, last + 1)..=last];
        let (bends, line) = drop_straight(walked, |(_, grid)| grid.truncate())
            .into_iter()
            .map(|(point, grid)| (point, grid.truncate()))
            .unzip();
        let heights = match path.origin.follows_ground {
            true => range_of(walked.iter().map(|(_, grid)| grid.z)),
            false => [f64::NEG_INFINITY, f64::INFINITY],
        };
        let exit = exit.map(|(hop, kind)| {
            let [(from, take_off), (to, landing)] = [points[last], points[last + 1]];
            let trees = terrain.state().costs.link_trees();
            let mut links = trees.into_iter().flat_map(|tree| tree.meeting([hop.anchors[0].truncate(); 2]));
            let cost = links
                .find(|link| link.id == hop.link && link.anchors() == hop.anchors)
                .and_then(|link| link.cost);
            let length = take_off.distance(landing).min(cost.unwrap_or(f64::INFINITY));
            (LinkCrossing { kind, from, to, link: hop.link.clone() }, length)
        });
        PathWalk { bends, line, heights, exit }
    });
    Ok(walks.collect())
}

/// Makes a course of each walk, lets `finish` add to it, and joins them.
pub fn join(walks: &[PathWalk], mut finish: impl FnMut(usize, &mut Course)) -> Option<Arc<Course>> {
    walks.iter().enumerate().rev().fold(None, |after, (index, walk)| {
        let mut course = Course::new(&walk.line, walk.heights);
        course.onward = walk
            .exit
            .clone()
            .zip(after)
            .map(|((crossing, length), course)| Box::new(Onward { crossing, length, course }));
        finish(index, &mut course);
        Some(Arc::new(course))
    })
}
