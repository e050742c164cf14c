//! Traces the loops of wall that come near a re-baked box from the new runs, and keeps all the others.
//!
//! A loop is traced whole, because straightening one stretch of it can depend on any other.

use glam::IVec2;

use super::cells::CellBox;
use crate::base::NONE;
use crate::grid::HeightStep;
use crate::grid::bands::outline_in_bands;
use crate::grid::outline::{Run, Site};
use crate::grid::straighten::{Walls, straighten};
use crate::grid::{CORNERS, EAST, NORTH, SOUTH, Volume, WEST};
use crate::values::error::{Error, Result};
use crate::worlds::corridor::cuts::Parting;
use crate::worlds::corridor::ground::Ground;

/// A floor changes the links next to it, those the spirals a cell further, and those which sites are cramped.
pub const INFLUENCE: i32 = 3;

/// The box round the wall that starts at a corner.
pub fn extent(corners: &[Site], corner: u32) -> CellBox {
    let from = corners[corner as usize];
    CellBox::between(from.at(), corners[from.next as usize].at())
}

/// Each loop's corners in turn, from its lowest number.
fn loops(corners: &[Site]) -> Vec<Vec<u32>> {
    let (mut is_seen, mut loops) = (vec![false; corners.len()], Vec::new());
    for first in 0..corners.len() as u32 {
        let along = std::iter::successors(Some(first), |&corner| Some(corners[corner as usize].next));
        let ring: Vec<u32> =
            along.take_while(|&corner| !std::mem::replace(&mut is_seen[corner as usize], true)).collect();
        loops.extend((!ring.is_empty()).then_some(ring));
    }
    loops
}

/// The old walls, sorted into those that stay and those that must be traced again.
pub struct WallSplice<'a> {
    old: &'a [Site],
    kept: Vec<Vec<u32>>,
    /// A loop with no wall that meets this is the same before and after.
    zone: CellBox,
    /// Holds every other loop, old or new.
    pub area: CellBox,
}

impl<'a> WallSplice<'a> {
    pub fn new(old: &'a [Site], cells: CellBox) -> Self {
        let zone = cells.grown(INFLUENCE);
        let (changed, kept): (Vec<_>, _) = loops(old).into_iter().partition(|ring| meets(old, ring, zone));
        let area = changed.iter().flatten().fold(zone, |area, &corner| area.with(extent(old, corner)));
        Self { old, kept, zone, area }
    }

    /// The whole map's walls in a whole bake's order, given those traced round the area.
    pub fn finish(self, traced: &Walls, ground: Ground) -> Result<Walls> {
        let (sources, mut corners) = ([self.old, &traced.corners], Vec::with_capacity(self.old.len()));
        // The rest follow the sides of what was traced.
        let is_new = |ring: &Vec<u32>| {
            meets(sources[1], ring, self.zone)
                && ring.iter().all(|&corner| self.area.with(extent(sources[1], corner)) == self.area)
        };
        let new = loops(sources[1]).into_iter().filter(is_new).map(|ring| (1, ring));
        let mut rings: Vec<_> = self.kept.into_iter().map(|ring| (0, ring)).chain(new).collect();
        rings.sort_by_cached_key(|(source, ring)| first_border(sources[*source], ring[0]));
        let mut names = sources.map(|corners| vec![NONE; corners.len()]);
        for (source, ring) in rings {
            let first = corners.len() as u32;
            for (&corner, next) in ring.iter().zip((first + 1..first + ring.len() as u32).chain([first])) {
                names[source][corner as usize] = corners.len() as u32;
                corners.push(Site { next, ..sources[source][corner as usize] });
            }
        }
        let corner_runs = corners.iter().map(|corner| run_at_tip(&ground, &corners, corner)).collect();
        let Ground { mut runs, steps, .. } = ground;
        for (id, run) in (0..).zip(&mut runs) {
            let kept = names[0].get(run.west_site as usize).filter(|&&name| name != NONE);
            let name = kept.or_else(|| Some(&names[1][traced_wall(traced, run, steps.get(id))? as usize]));
            run.west_site = *name
                .filter(|&&name| name != NONE)
                .ok_or_else(|| Error::invalid("the re-bake went wrong: a floor has no wall"))?;
        }
        Ok(Walls { corners, corner_runs, runs, steps })
    }
}

fn meets(corners: &[Site], ring: &[u32], zone: CellBox) -> bool {
    ring.iter().any(|&corner| extent(corners, corner).meets(zone))
}

/// The row, column, height and side of the first border that a wall stands for. A bake numbers corners in this order.
fn first_border(corners: &[Site], corner: u32) -> (i32, i32, u32, usize) {
    let from = corners[corner as usize];
    let side = match (corners[from.next as usize].at() - from.at()).signum().to_array() {
        [1, 0 | 1] => SOUTH,
        [-1 | 0, 1] => EAST,
        [-1, -1 | 0] => NORTH,
        _ => WEST,
    };
    let cell = from.at() - IVec2::from(CORNERS[side].map(|offset| offset as i32));
    (cell.y, cell.x, from.height(), side)
}

/// The run to the north-west of a corner that could be the southern tip of a hole. The sweep asks for no others.
fn run_at_tip(ground: &Ground, corners: &[Site], corner: &Site) -> u32 {
    let ahead = corners[corner.next as usize].at() - corner.at();
    let floor =
        ((ahead.y, ahead.x) > (0, 0)).then(|| ground.floor_near(corner.at() - IVec2::X, corner.height()));
    floor.flatten().map_or(NONE, |(run, _)| run)
}

/// The western wall of the traced run that starts where another does.
fn traced_wall(traced: &Walls, run: &Run, steps: &[HeightStep]) -> Option<u32> {
    let first =
        traced.runs.partition_point(|other| (other.start[1], other.start[0]) < (run.start[1], run.start[0]));
    let mut stacked =
        (first as u32..).zip(&traced.runs[first..]).take_while(|(_, other)| other.start == run.start);
    stacked.find(|&(id, _)| traced.steps.get(id)[0] == steps[0]).map(|(_, other)| other.west_site)
}

/// The walls of the floors in some cells, as if there were none beyond. The cuts must be in order.
pub fn trace(ground: &Ground, cuts: &[Parting], volume: &Volume, cells: CellBox) -> Result<Walls> {
    let (west, east) = (cells.low.x, cells.high.x);
    let clipped = |id: u32| {
        let (run, steps) = (ground.runs[id as usize], ground.steps.get(id));
        let start = u32::from(run.start[0]).max(west as u32);
        let first = steps.partition_point(|step| u32::from(step.x) <= start) - 1;
        (start..run.end.min(east as u32), &steps[first..])
    };
    let outline = outline_in_bands(cells.rows(), volume.fills_notches, |_, rows, _, linked| {
        for y in rows {
            let mut runs: Vec<_> = ground.runs_across(y as i32, west..east).map(clipped).collect();
            runs.sort_unstable_by_key(|(columns, steps)| (columns.start, steps[0].height));
            linked.add_runs(y, &runs, volume.agent)?;
            let in_row = cuts[cuts.partition_point(|cut| cut[0] < y)..].iter().take_while(|cut| cut[0] == y);
            in_row.for_each(|&[_, x, height]| linked.cut_south(x, height));
        }
        Ok(())
    })?;
    Ok(straighten(outline, volume.fills_notches))
}
