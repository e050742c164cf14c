//! Finds the borders that a map's runs do not show.
//!
//! Runs hold no ceilings. So where two floors in neighbouring rows are a step apart but too low to pass between,
//! only the wall between them says so.

use glam::IVec2;

use super::ground::Ground;
use crate::grid::outline::Site;

/// The row, column and height of a floor that does not lead to the floor within a step to its south.
pub type Parting = [u32; 3];

/// Adds the cuts along the wall from one corner to the next. It may have had notches filled, but no tolerance.
pub fn find_cuts(ground: &Ground, [from, to]: [Site; 2], cuts: &mut Vec<Parting>) {
    let (start, span) = (from.at(), to.at() - from.at());
    // The cells that a wall crosses are the floors along the staircase that it stands for.
    let row_at = |x: i32| start.y + (span.y * (x - start.x)).div_euclid(span.x);
    let (mut cell, mut height) = (start - IVec2::Y * i32::from(span.y < 0), from.height());
    for x in start.x..start.x + span.x {
        let target = IVec2::new(x, row_at(x).min(row_at(x + 1)));
        while cell != target {
            let goes_east = cell.x < x && cell.y >= target.y;
            cell += if goes_east { IVec2::X } else { IVec2::Y * (target.y - cell.y).signum() };
            height = ground.floor_near(cell, height).map_or(height, |(_, next)| next);
        }
        if ground.floor_near(cell - IVec2::Y, height).is_some() {
            cuts.push([cell.y as u32, x as u32, height]);
        }
    }
}
