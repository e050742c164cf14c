//! Straight links between groups, for a character with no physics.

use rayon::prelude::*;

use super::flight::Flight;
use super::ground::GroundGraph;
use super::link::{MAX_LINKS, PlatformLink};
use super::marks::WaypointPlacer;
use crate::base::search::Search;
use crate::values::error::{Error, Result};
use crate::values::path::MoveKind;

pub fn links(marker: &WaypointPlacer, ground: &GroundGraph, distance: f64) -> Result<Vec<PlatformLink>> {
    let (options, weld) = (marker.options, marker.outline.weld);
    let near = |from: usize| ground.boxes.near([ground.stops[from].position; 2], distance + 2.0 * weld);
    if (0..ground.stops.len()).flat_map(near).nth(MAX_LINKS).is_some() {
        return Err(Error::invalid(format!(
            "over {MAX_LINKS} pairs of waypoints are within reach; lower --link-distance or raise --spacing"
        )));
    }
    let leaving = |search: &mut Search, from: usize| -> Vec<PlatformLink> {
        let start = ground.stops[from];
        let link = |to: u32| {
            let end = ground.stops[to as usize];
            let offset = end.shown - start.shown;
            if end.group == start.group
                || !options.allows(offset, weld)
                || marker.obstacles.blocker(&Flight::straight(start.position, end.position), 1.0).is_some()
            {
                return None;
            }
            let kind = if offset.y < 0.0 && !options.allows(-offset, weld) {
                MoveKind::Drop
            } else {
                MoveKind::Jump
            };
            Some(PlatformLink::straight([from as u32, to], offset, kind, options.run_speed()))
                .filter(|link| !ground.walks_within(search, link, link.duration * 1.001))
        };
        near(from).filter_map(link).collect()
    };
    Ok((0..ground.stops.len()).into_par_iter().map_init(Search::default, leaving).flatten_iter().collect())
}
