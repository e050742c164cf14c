//! Stage 3: reduces an outline to its corners, and turns the staircases that straight walls leave back into straight walls.
//!
//! A *notch* is an inner corner with a side of one cell. Filling it takes floor and never adds any. Neighbouring
//! fills join for as long as their cells could have come from one straight line, which is when they spell a Christoffel
//! word (Brlek, Lachaud, Provençal and Reutenauer, 2009). A new wall then crosses only the floors that touch the sites
//! it replaces, and since none of those is cramped, it meets no other wall.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use glam::IVec2;
use rayon::prelude::*;

use super::HeightStep;
use super::outline::{Outline, Run, Site};
use crate::base::NONE;
use crate::base::groups::Groups;

/// A notch with no neighbours is more likely a real ledge than a slant, so only this many cells of it are filled.
const RAMP: u32 = 8;
/// The longest piece that a wall is cut into for the flood's triangles, which would fold over between far corners.
const PIECE: u32 = 32;
const SITES_PER_TASK: usize = 1 << 14;

/// An outline with only its corners for sites.
#[derive(Debug, PartialEq)]
pub struct Walls {
    pub corners: Vec<Site>,
    /// For each corner, the run of the floor to its north-west, or [`NONE`].
    pub corner_runs: Vec<u32>,
    /// Their west sites are corners.
    pub runs: Vec<Run>,
    pub steps: Groups<HeightStep>,
}

fn offset(from: &Site, to: &Site) -> IVec2 {
    to.at() - from.at()
}

/// How many borders lead from one site of a staircase to another.
pub(super) fn borders_between(from: &Site, to: &Site) -> u32 {
    offset(from, to).abs().element_sum() as u32
}

/// How many equal pieces a wall has. A power of two keeps their ends exact in floating point.
pub fn pieces(from: &Site, to: &Site) -> u32 {
    (offset(from, to).abs().max_element() as u32).div_ceil(PIECE).next_power_of_two()
}

pub fn straighten(outline: Outline, fills_notches: bool) -> Walls {
    const NORTH_WEST: usize = 1;
    let Outline { sites, fans, mut runs, steps } = outline;
    let (kept, walls) = walls(&sites, fills_notches);
    runs.par_iter_mut()
        .with_min_len(SITES_PER_TASK)
        .for_each(|run| run.west_site = walls[run.west_site as usize]);
    let corner = |&(site, end): &(u32, u32)| {
        (Site { next: walls[end as usize], ..sites[site as usize] }, fans[site as usize][NORTH_WEST])
    };
    let (corners, corner_runs) = kept.par_iter().with_min_len(SITES_PER_TASK).map(corner).unzip();
    Walls { corners, corner_runs, runs, steps }
}

/// The sites at which each straight wall starts and ends, in order, and the wall that stands for each site's border.
pub(super) fn walls(sites: &[Site], fills_notches: bool) -> (Vec<(u32, u32)>, Vec<u32>) {
    // For each site, the site at which its wall starts.
    let walls: Vec<AtomicU32> = sites.par_iter().map(|_| NONE.into()).collect();
    let share = sites.len().div_ceil(rayon::current_num_threads()).max(SITES_PER_TASK);
    let some = |(part, own): (usize, &[Site])| {
        let (start, mut is_seen) = (part * share, vec![false; own.len()]);
        let (mut ends, mut ring) = (Vec::new(), BorderLoop::default());
        for (first, site) in own.iter().enumerate() {
            if is_seen[first] || site.floors() == 2 {
                continue;
            }
            ring.follow(sites, (start + first) as u32);
            let in_part = ring.sites.iter().map(|&site| (site as usize).wrapping_sub(start));
            in_part.filter(|&site| site < own.len()).for_each(|site| is_seen[site] = true);
            // A loop belongs to the part that has its first corner.
            if ring.corners.iter().all(|corner| ring.sites[corner.index] as usize >= start) {
                if fills_notches {
                    ring.fill_notches();
                }
                ring.list_walls(&walls, &mut ends);
            }
        }
        ends
    };
    let mut ends: Vec<(u32, u32)> = sites.par_chunks(share).enumerate().flat_map_iter(some).collect();
    ends.par_sort_unstable_by_key(|&(start, _)| start);
    let mut names = vec![0; sites.len()];
    (0..).zip(&ends).for_each(|(name, &(start, _))| names[start as usize] = name);
    (ends, walls.into_par_iter().map(|start| names[start.into_inner() as usize]).collect())
}

#[derive(Clone, Copy)]
struct LoopCorner {
    site: Site,
    /// Its place among the loop's sites.
    index: usize,
    /// Whether a cramped site lies between it and the next corner.
    passes_cramped: bool,
    is_step: bool,
    is_notch: bool,
}

/// One closed loop of borders.
#[derive(Default)]
struct BorderLoop {
    sites: Vec<u32>,
    is_kept: Vec<bool>,
    corners: Vec<LoopCorner>,
    /// A staircase's walls so far: the corner that each starts at, and how often its pattern repeats.
    stack: Vec<(usize, i32)>,
}

impl BorderLoop {
    /// Starts from a corner.
    fn follow(&mut self, sites: &[Site], first: u32) {
        self.sites.clear();
        self.is_kept.clear();
        self.corners.clear();
        let mut id = first;
        while id != first || self.sites.is_empty() {
            let (site, index) = (sites[id as usize], self.sites.len());
            match self.corners.last_mut().filter(|_| site.floors() == 2) {
                Some(last) => last.passes_cramped |= site.is_cramped(),
                None => self.corners.push(LoopCorner {
                    site,
                    index,
                    passes_cramped: false,
                    is_step: false,
                    is_notch: false,
                }),
            }
            self.is_kept.push(site.floors() != 2);
            self.sites.push(std::mem::replace(&mut id, site.next));
        }
    }

    /// Adds each wall's two ends to a list, and tells each site where its wall starts.
    fn list_walls(&self, starts: &[AtomicU32], ends: &mut Vec<(u32, u32)>) {
        let mut start = self.sites[self.is_kept.iter().rposition(|&is_kept| is_kept).unwrap_or(0)];
        for (&site, &is_kept) in self.sites.iter().zip(&self.is_kept) {
            if is_kept {
                ends.push((std::mem::replace(&mut start, site), site));
            }
            starts[site as usize].store(start, Relaxed);
        }
    }

    /// The corners before and after one.
    #[inline]
    fn neighbours(&self, corner: usize) -> [usize; 2] {
        let last = self.corners.len() - 1;
        [if corner == 0 { last } else { corner - 1 }, if corner == last { 0 } else { corner + 1 }]
    }

    /// The lengths of the two sides at a corner.
    #[inline]
    fn sides(&self, corner: usize) -> [u32; 2] {
        let ([before, after], site) = (self.neighbours(corner), &self.corners[corner].site);
        [borders_between(site, &self.corners[before].site), borders_between(site, &self.corners[after].site)]
    }

    /// The notch that carries a staircase on from another: 0 backwards, 1 forwards.
    #[inline]
    fn onward(&self, notch: usize, way: usize) -> Option<usize> {
        let between = self.neighbours(notch)[way];
        let is_open = self.corners[between].site.floors() == 3 && !self.corners[between].site.is_cramped();
        Some(self.neighbours(between)[way]).filter(|&other| is_open && self.corners[other].is_notch)
    }

    fn fill_notches(&mut self) {
        let corners = 0..self.corners.len();
        for corner in corners.clone() {
            self.corners[corner].is_step =
                self.corners[corner].site.floors() == 1 && self.sides(corner).contains(&1);
        }
        for corner in corners.clone() {
            let [before, after] = self.neighbours(corner);
            let (before, here, after) = (&self.corners[before], &self.corners[corner], &self.corners[after]);
            let is_cramped = here.site.is_cramped() | before.passes_cramped | here.passes_cramped;
            // Of two steps that share a side, the first is filled. If the side is long they are a recess, and neither is.
            let is_recess = after.is_step && self.sides(corner)[1] > RAMP;
            self.corners[corner].is_notch = here.is_step & !is_cramped & !before.is_step & !is_recess;
        }
        for first in corners {
            if self.corners[first].is_notch && self.onward(first, 0).is_none() {
                self.fill_staircase(first);
            }
        }
    }

    fn fill_staircase(&mut self, first: usize) {
        if self.onward(first, 1).is_none() {
            let (index, count) = (self.corners[first].index, self.sites.len());
            match self.sides(first) {
                [before, _] if before > RAMP => self.is_kept[(index + count - RAMP as usize) % count] = true,
                [_, after] if after > RAMP => self.is_kept[(index + RAMP as usize) % count] = true,
                _ => {}
            }
        }
        self.stack.clear();
        let mut next = Some(first);
        while let Some(notch) = next {
            let ([mut start, end], mut repeats) = (self.neighbours(notch), 1);
            while let Some(&(earlier, count)) = self.stack.last().filter(|_| repeats == 1) {
                let at = |corner: usize| &self.corners[corner].site;
                let turn = offset(at(earlier), at(start)).perp_dot(offset(at(start), at(end)));
                if turn != 0 && turn != count {
                    break;
                }
                self.is_kept[self.corners[start].index] = false;
                (start, repeats) = (earlier, if turn == 0 { count + 1 } else { 1 });
                self.stack.pop();
            }
            self.stack.push((start, repeats));
            self.is_kept[self.corners[notch].index] = false;
            next = self.onward(notch, 1);
        }
    }
}
