//! Triangulates on the CPU backend: tile each run, then join the rows by divide and conquer.

use std::ops::Range;

use super::Discs;
use super::delaunay::Tiling;
use crate::base::NONE;
use crate::base::groups::Groups;
use crate::grid::outline::{Outline, Site};

/// Bands of fewer triangles than this are not worth another thread.
const TRIANGLES_PER_TASK: u32 = 4096;

struct Rows<'a> {
    sites: &'a [Site],
    /// The sites along each run's south side and then its north side, from west to east.
    sides: Groups<u32>,
    first_triangles: Vec<u32>,
    /// The first run of each row.
    first_runs: Vec<usize>,
    tiling: Tiling,
}

pub fn from_rows(outline: &Outline) -> Discs {
    let Outline { sites, fans, runs, .. } = outline;
    let sides_touched = |(id, &[north_east, north_west, south_west, south_east]): (u32, &[u32; 4])| {
        let unless_same = |run, other| if run == other { NONE } else { run };
        let touched = [
            (north_east, 0),
            (unless_same(north_west, north_east), 0),
            (south_east, 1),
            (unless_same(south_west, south_east), 1),
        ];
        touched.into_iter().filter(|&(run, _)| run != NONE).map(move |(run, side)| (run * 2 + side, id))
    };
    let mut sides = Groups::new(runs.len() * 2, (0..).zip(fans).flat_map(sides_touched));
    sides.sort_each_by_key(|&site| sites[site as usize].position[0]);
    let first_triangles: Vec<u32> =
        (0..=runs.len() as u32).map(|run| sides.start(run * 2) - run * 2).collect();
    let row_count = runs.last().map_or(0, |run| usize::from(run.start[1]) + 1);
    let first_runs =
        (0..=row_count).map(|y| runs.partition_point(|run| usize::from(run.start[1]) < y)).collect();
    let tiling = Tiling::new(sites, first_triangles[runs.len()] as usize * 3, sites.len() * 2);
    let rows = Rows { sites, sides, first_triangles, first_runs, tiling };
    rows.tile(0..row_count, &mut Vec::new());
    rows.tiling.finish()
}

impl Rows<'_> {
    fn runs_in(&self, row: usize) -> Range<u32> {
        self.first_runs[row] as u32..self.first_runs[row + 1] as u32
    }

    /// Where the open edge that runs east from a site hangs: 0 for the run north of it, 1 for the one south.
    fn hook(&self, west: u32, side: u32) -> u32 {
        self.tiling.edge_count() + west * 2 + side
    }

    /// Makes a band of rows Delaunay, as if walls ran along its top and bottom.
    fn tile(&self, band: Range<usize>, pending: &mut Vec<u32>) {
        if band.len() <= 1 {
            band.flat_map(|row| self.runs_in(row)).for_each(|run| self.tile_run(run, pending));
            return self.tiling.flip_all(pending);
        }
        let middle = band.start.midpoint(band.end);
        let [first, end] = [band.start, band.end].map(|row| self.first_triangles[self.first_runs[row]]);
        if end - first > TRIANGLES_PER_TASK {
            rayon::join(
                || self.tile(band.start..middle, pending),
                || self.tile(middle..band.end, &mut Vec::new()),
            );
        } else {
            self.tile(band.start..middle, pending);
            self.tile(middle..band.end, pending);
        }
        for run in self.runs_in(middle) {
            for pair in
                self.sides.get(run * 2).windows(2).filter(|pair| self.sites[pair[0] as usize].next != pair[1])
            {
                let [edge, twin] = [0, 1].map(|side| self.tiling.twin(self.hook(pair[0], side)));
                self.tiling.link(edge, twin);
                pending.push(edge);
                self.tiling.flip_all(pending);
            }
        }
    }

    /// Zips a run's two sides together from west to east.
    fn tile_run(&self, run: u32, pending: &mut Vec<u32>) {
        let (mut south, mut north) = (self.sides.get(run * 2), self.sides.get(run * 2 + 1));
        let middle = |side: &[u32]| {
            side.get(..2).map_or(NONE, |pair| {
                pair.iter().map(|&site| u32::from(self.sites[site as usize].position[0])).sum()
            })
        };
        let mut crossing = NONE;
        for triangle in self.first_triangles[run as usize]..self.first_triangles[run as usize + 1] {
            let edge = triangle * 3;
            let (sites, hook, [behind, ahead]) = if middle(south) <= middle(north) {
                let step = ([south[0], south[1], north[0]], self.hook(south[0], 0), [edge + 2, edge + 1]);
                south = &south[1..];
                step
            } else {
                let step = ([north[1], north[0], south[0]], self.hook(north[0], 1), [edge + 1, edge + 2]);
                north = &north[1..];
                step
            };
            self.tiling.set_triangle(triangle, sites);
            if self.sites[sites[0] as usize].next != sites[1] {
                self.tiling.link(edge, hook);
            }
            self.tiling.link(behind, crossing);
            pending.push(behind);
            crossing = ahead;
        }
    }
}
