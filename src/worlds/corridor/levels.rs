//! The heights of a whole map: their range, and the islands that are level, whose paths need no draping.

use glam::DVec3;

use super::ground::in_cells;
use super::layout::Layout;
use crate::base::geom::bounds;
use crate::route::planner::rooms::{IslandRoot, Rooms};

/// Each island's one height, if it has only one.
pub fn of_islands(layout: &Layout, rooms: &Rooms) -> Vec<Option<u32>> {
    let mesh = &layout.mesh;
    let height = |island: &IslandRoot| {
        Some(layout.corner_heights[layout.corner_of(mesh.origin(island.roomiest * 3)) as usize])
    };
    let mut levels: Vec<Option<u32>> = rooms.islands.iter().map(height).collect();
    let island = |corner: usize| rooms.island_of(mesh.walls[corner] / 3);
    let islands: Vec<u32> = (0..layout.corner_heights.len()).map(island).collect();
    for (index, run) in (0..).zip(&layout.ground.runs) {
        let level = &mut levels[islands[run.west_site as usize] as usize];
        *level =
            level.filter(|&level| layout.ground.steps.get(index).iter().all(|step| step.height == level));
    }
    levels
}

/// The box round every floor, in cells.
pub fn extent(Layout { mesh, ground, .. }: &Layout) -> [DVec3; 2] {
    let heights = || ground.steps.items().iter().map(|step| step.height);
    let [low, high] = bounds(mesh.sites.iter().copied());
    [(low, heights().min()), (high, heights().max())]
        .map(|(corner, height)| corner.extend(in_cells(height.unwrap_or(0))))
}
