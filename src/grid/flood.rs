//! Stages 4 and 5 written plainly, as the reference for their shaders.
//!
//! The CPU backend has no use for them: it reaches the same discs sooner from the runs.

use std::collections::HashMap;

use super::borders::{FloorCell, LinkedFloors};
use super::outline::Outline;
use super::straighten::{borders_between, pieces, walls};
use super::{SOUTH, WEST};
use crate::base::NONE;

/// Every floor, numbered as the shaders number them.
pub struct Floors<'a> {
    linked: &'a LinkedFloors,
    outline: &'a Outline,
    pub cells: Vec<FloorCell>,
    /// The number of each floor, in the order that `linked` keeps them.
    ids: Vec<usize>,
    columns: HashMap<[u32; 2], Vec<usize>>,
    first_sites: Vec<u32>,
    /// The number of each floor's west-east run, and the first floor of its south-north run.
    runs: Vec<[u32; 2]>,
}

impl<'a> Floors<'a> {
    pub fn new(linked: &'a LinkedFloors, outline: &'a Outline) -> Self {
        let runs = (0..).zip(&linked.runs);
        let mut cells: Vec<FloorCell> = runs
            .flat_map(|(run, strip)| (strip.start..strip.end).map(move |x| FloorCell { run, x }))
            .collect();
        cells.sort_by_key(|&cell| {
            (linked.runs[cell.run as usize].y, cell.x, linked.heights[linked.index(cell)])
        });
        let (ids, columns, first_sites, runs) = (vec![0; cells.len()], HashMap::new(), vec![0], Vec::new());
        let mut floors = Self { linked, outline, cells, ids, columns, first_sites, runs };
        for (id, cell) in floors.cells.clone().into_iter().enumerate() {
            floors.ids[linked.index(cell)] = id;
            floors.columns.entry(floors.position(cell)).or_default().push(id);
            floors.first_sites.push(floors.first_sites[id] + floors.borders_before(cell, 4));
            let south = linked.across(cell, SOUTH).map(|south| floors.runs[floors.id(south)][1]);
            floors.runs.push([cell.run, south.unwrap_or(id as u32)]);
        }
        floors
    }

    fn id(&self, cell: FloorCell) -> usize {
        self.ids[self.linked.index(cell)]
    }

    pub fn position(&self, cell: FloorCell) -> [u32; 2] {
        [cell.x, self.linked.runs[cell.run as usize].y]
    }

    fn column(&self, x: u32, y: u32) -> impl Iterator<Item = usize> + '_ {
        self.columns.get(&[x, y]).into_iter().flatten().copied()
    }

    /// For each side, which of the next column's floors it leads to, or 255 for a border.
    pub fn links(&self, cell: FloorCell) -> [u8; 4] {
        let storey = |other: FloorCell| (self.id(other) - self.columns[&self.position(other)][0]) as u8;
        [0, 1, 2, 3].map(|side| self.linked.across(cell, side).map_or(u8::MAX, storey))
    }

    fn borders_before(&self, cell: FloorCell, side: usize) -> u32 {
        (0..side).filter(|&side| self.linked.across(cell, side).is_none()).count() as u32
    }

    fn site_at(&self, cell: FloorCell, corner: usize) -> Option<u32> {
        let (cell, side) = self.linked.border_at(cell, corner)?;
        Some(self.first_sites[self.id(cell)] + self.borders_before(cell, side))
    }

    pub fn squared_distance(&self, cell: FloorCell, site: u32) -> u32 {
        let [x, y] = self.outline.sites[site as usize].position.map(u32::from);
        x.abs_diff(cell.x).pow(2) + y.abs_diff(self.position(cell)[1]).pow(2)
    }

    /// Whether walking along y and then along x leads from a floor to a site.
    fn reaches(&self, cell: FloorCell, site: u32) -> bool {
        let [x, y] = self.outline.sites[site as usize].position.map(u32::from);
        let is_north = y > self.position(cell)[1];
        let corner = [[0, 1], [3, 2]][usize::from(is_north)][usize::from(x > cell.x)];
        let wanted = [self.outline.fans[site as usize][corner], self.runs[self.id(cell)][1]];
        self.column(cell.x, y - u32::from(is_north)).any(|floor| self.runs[floor] == wanted)
    }

    /// The site nearest to each floor's corner 0, as far as jumps of these sizes find it.
    pub fn flood(&self, jumps: &[u32]) -> Vec<u32> {
        let seed = |&cell: &FloorCell| {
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
            let improve = |(&cell, &own): (&FloorCell, &u32)| {
                if (jump / 2).max(1).pow(2) > self.squared_distance(cell, own) {
                    return own;
                }
                let shifts = [jump.wrapping_neg(), 0, jump];
                let jump_along = |axis: usize, from: usize| {
                    let [x, y] = self.position(self.cells[from]);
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

    /// For each site, the nearest end of a piece of its straight wall.
    fn nodes(&self, fills_notches: bool) -> Vec<u32> {
        let at = |site: u32| &self.outline.sites[site as usize];
        let (ends, walls) = walls(&self.outline.sites, fills_notches);
        let counts = ends.iter().map(|&(start, end)| pieces(at(start), at(end)));
        let firsts: Vec<u32> =
            counts.scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count))).collect();
        let node = |(site, &wall): (u32, &u32)| {
            let (start, end) = ends[wall as usize];
            let share = f64::from(borders_between(at(start), at(site)))
                / f64::from(borders_between(at(start), at(end)));
            let count = pieces(at(start), at(end));
            let piece = (share * f64::from(count)).round() as u32;
            if piece == count { firsts[walls[end as usize] as usize] } else { firsts[wall as usize] + piece }
        };
        (0..).zip(&walls).map(node).collect()
    }

    /// The three nodes of each half cell whose corners all have different ones.
    pub fn axis(&self, seeds: &[u32], fills_notches: bool) -> Vec<[u32; 3]> {
        let nodes = self.nodes(fills_notches);
        let halves = |&cell: &FloorCell| {
            let [a, b, c, d] = [&[][..], &[1], &[1, 2], &[2]]
                .map(|sides| sides.iter().try_fold(cell, |cell, &side| self.linked.across(cell, side)));
            let seed = |corner, floor: Option<FloorCell>| {
                self.site_at(cell, corner).or(floor.map(|floor| seeds[self.id(floor)])).unwrap_or(NONE)
            };
            let [a, b, c, d] =
                [seed(0, a), seed(1, b), seed(2, c), seed(3, d)].map(|site| nodes[site as usize]);
            [[a, b, c], [a, c, d]]
        };
        self.cells.iter().flat_map(halves).filter(|[a, b, c]| a != b && b != c && c != a).collect()
    }
}
