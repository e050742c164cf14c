//! Stages 3 and 4 written plainly, as the reference for their shaders.
//!
//! The CPU backend has no use for them: it reaches the same discs sooner from the runs.

use super::borders::{Cell, Linked};
use super::outline::{Site, borders_before};
use super::{SOUTH, WEST};
use crate::search::NONE;

/// Every floor, numbered as the shaders number them.
pub struct Floors<'a> {
    linked: &'a Linked,
    sites: &'a [Site],
    pub cells: Vec<Cell>,
    row_starts: Vec<usize>,
    first_sites: Vec<u32>,
    /// The number of each floor's west-east run, and the first floor of its south-north run.
    runs: Vec<[u32; 2]>,
}

impl<'a> Floors<'a> {
    pub fn new(linked: &'a Linked, sites: &'a [Site]) -> Self {
        let mut floors = Self {
            linked,
            sites,
            cells: Vec::new(),
            row_starts: Vec::new(),
            first_sites: Vec::new(),
            runs: Vec::new(),
        };
        let (mut site_count, mut run_count) = (0, 0);
        for y in 0..linked.size[1] {
            floors.row_starts.push(floors.cells.len());
            linked.for_each_in_row(y, |cell, links| {
                let inherited = |side, axis: usize| {
                    linked.across(cell, side).map(|other| floors.runs[floors.id(other)][axis])
                };
                let runs = [
                    inherited(WEST, 0).unwrap_or(run_count),
                    inherited(SOUTH, 1).unwrap_or(floors.cells.len() as u32),
                ];
                run_count = run_count.max(runs[0] + 1);
                floors.runs.push(runs);
                floors.cells.push(cell);
                floors.first_sites.push(site_count);
                site_count += borders_before(links, 4);
            });
        }
        floors
    }

    fn id(&self, cell: Cell) -> usize {
        self.row_starts[cell.y as usize] + cell.index as usize
    }

    fn column(&self, x: u32, y: u32) -> impl Iterator<Item = usize> + '_ {
        let row = self.linked.rows.get(y as usize).filter(|_| x < self.linked.size[0]);
        let indices = row.map_or(0..0, |row| row.starts[x as usize]..row.starts[x as usize + 1]);
        indices.map(move |index| self.id(Cell { x, y, index }))
    }

    fn site_at(&self, cell: Cell, corner: usize) -> Option<u32> {
        let (cell, side) = self.linked.border_at(cell, corner)?;
        Some(self.first_sites[self.id(cell)] + borders_before(self.linked.links(cell), side))
    }

    pub fn squared_distance(&self, cell: Cell, site: u32) -> u32 {
        let [x, y] = self.sites[site as usize].position.map(u32::from);
        x.abs_diff(cell.x).pow(2) + y.abs_diff(cell.y).pow(2)
    }

    /// Whether walking along y and then along x leads from a floor to a site.
    fn reaches(&self, cell: Cell, site: u32) -> bool {
        let site = &self.sites[site as usize];
        let [x, y] = site.position.map(u32::from);
        let corner = [[0, 1], [3, 2]][usize::from(y > cell.y)][usize::from(x > cell.x)];
        let wanted = [site.runs[corner], self.runs[self.id(cell)][1]];
        self.column(cell.x, y - u32::from(y > cell.y)).any(|floor| self.runs[floor] == wanted)
    }

    /// The site nearest to each floor's corner 0, as far as jumps of these sizes find it.
    pub fn flood(&self, jumps: &[u32]) -> Vec<u32> {
        let seed = |&cell: &Cell| {
            let run_start =
                |side| std::iter::successors(Some(cell), |&cell| self.linked.across(cell, side)).last();
            let ends = [WEST, SOUTH].into_iter().filter_map(|side| self.site_at(run_start(side)?, 0));
            let near = (0..4).filter_map(|corner| self.site_at(cell, corner)).chain(ends);
            self.site_at(cell, 0)
                .or(near.min_by_key(|&site| (self.squared_distance(cell, site), site)))
                .unwrap_or(NONE)
        };
        let mut seeds: Vec<u32> = self.cells.iter().map(seed).collect();
        for &jump in jumps {
            let improve = |(&cell, &own): (&Cell, &u32)| {
                if (jump / 2).max(1).pow(2) > self.squared_distance(cell, own) {
                    return own;
                }
                let shifts = [jump.wrapping_neg(), 0, jump];
                let jump_along = |axis: usize, from: usize| {
                    let Cell { x, y, .. } = self.cells[from];
                    let columns = shifts.map(|shift| {
                        if axis == 0 { (x.wrapping_add(shift), y) } else { (x, y.wrapping_add(shift)) }
                    });
                    columns
                        .into_iter()
                        .flat_map(|(x, y)| self.column(x, y))
                        .filter(move |&to| self.runs[to][axis] == self.runs[from][axis])
                };
                let offered = jump_along(1, self.id(cell))
                    .flat_map(|turning| jump_along(0, turning))
                    .map(|floor| seeds[floor]);
                let usable = offered.filter(|&site| self.reaches(cell, site)).chain([own]);
                usable.min_by_key(|&site| (self.squared_distance(cell, site), site)).unwrap_or(own)
            };
            seeds = self.cells.iter().zip(&seeds).map(improve).collect();
        }
        seeds
    }

    /// The three sites of each half cell whose corners all have different ones.
    pub fn axis(&self, seeds: &[u32]) -> Vec<[u32; 3]> {
        let halves = |&cell: &Cell| {
            let [a, b, c, d] = [&[][..], &[1], &[1, 2], &[2]]
                .map(|sides| sides.iter().try_fold(cell, |cell, &side| self.linked.across(cell, side)));
            let seed = |corner, floor: Option<Cell>| {
                self.site_at(cell, corner).or(floor.map(|floor| seeds[self.id(floor)])).unwrap_or(NONE)
            };
            let [a, b, c, d] = [seed(0, a), seed(1, b), seed(2, c), seed(3, d)];
            [[a, b, c], [a, c, d]]
        };
        self.cells.iter().flat_map(halves).filter(|[a, b, c]| a != b && b != c && c != a).collect()
    }
}
