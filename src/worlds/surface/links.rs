//! Links each point to its nearest clear shots, without cutting the graph.
//!
//! A shot is clear both ways or neither. So if every edge of a spanning forest of all the clear shots is
//! kept in both directions, the cap changes no component. The other places go to the nearest.

use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::face::SurfaceFace;
use super::face_tree::FaceTree;
use super::point_index::PointIndex;
use crate::base::groups::Groups;
use crate::values::error::{Error, Result};

const MAX_LINKS: f64 = 2e8;
/// The most pairs of points that may be within range.
const MAX_PAIRS: f64 = 4e9;
/// How many faces that blocked recent shots are tried before the tree is.
const REMEMBERED: usize = 6;

pub struct Linker<'a> {
    pub face_tree: &'a FaceTree,
    pub point_index: &'a PointIndex,
    pub spacing: f64,
    pub range: f64,
    pub cap: usize,
}

impl Linker<'_> {
    /// Judges by a sample of the points.
    pub fn check_size(&self) -> Result<()> {
        let sample =
            self.point_index.face_points.iter().step_by(self.point_index.face_points.len().div_ceil(32));
        let in_range: usize = sample
            .clone()
            .map(|face_point| self.point_index.within(face_point.position, self.range).count())
            .sum();
        let (points, mean) = (f64::from(self.point_index.len()), in_range as f64 / sample.len() as f64);
        if points * mean > MAX_PAIRS || points * mean.min(self.cap as f64) > MAX_LINKS {
            return Err(Error::invalid(format!(
                "each of {points} points has about {mean:.0} others in range, which is too many; \
                 lower --range or --neighbours, or raise --spacing"
            )));
        }
        Ok(())
    }

    /// Calls `take` with each clear shot to a point that is `wanted`, nearest first, until it says to stop.
    fn shoot(&self, from: u32, wanted: impl Fn(u32) -> bool, mut take: impl FnMut(u32) -> bool) {
        let (face_point, reach) = (*self.point_index.get(from), self.face_tree.reach());
        let (centre, mut blockers) =
            (self.face_tree.centre(&face_point), Vec::<&SurfaceFace>::with_capacity(REMEMBERED + 1));
        // Growing shells keep a long range cheap where there are near neighbours enough.
        let mut shell = [0.0, (3.0 * self.spacing).min(self.range)];
        while shell[0] < self.range {
            let mut targets: Vec<(f64, u32)> =
                self.point_index.facing(face_point, shell).filter(|&(_, to)| wanted(to)).collect();
            targets.sort_unstable_by_key(|&(distance, to)| (distance.to_bits(), to));
            for (_, to) in targets {
                let centres = [centre, self.face_tree.centre(self.point_index.get(to))];
                if let Some(again) = blockers.iter().position(|face| face.is_within(centres, reach)) {
                    blockers[..=again].rotate_right(1);
                } else if let Some(face) = self.face_tree.blocker(centres) {
                    blockers.insert(0, face);
                    blockers.truncate(REMEMBERED);
                } else if !take(to) {
                    return;
                }
            }
            let covers_all = shell[1] > self.face_tree.bounds[0].distance(self.face_tree.bounds[1]);
            shell = [if covers_all { self.range } else { shell[1] }, (shell[1] * 2.0).min(self.range)];
        }
    }

    /// Each point's clear shots, nearest first, up to the cap.
    pub fn nearest(&self) -> Vec<Vec<u32>> {
        let of_point = |from: u32| {
            let mut found = Vec::new();
            self.shoot(
                from,
                |_| true,
                |to| {
                    found.push(to);
                    found.len() < self.cap
                },
            );
            found
        };
        (0..self.point_index.len()).into_par_iter().map(of_point).collect()
    }

    /// The final links of each point, nearest first.
    pub fn connect(&self, nearest: &[Vec<u32>]) -> Groups<u32> {
        let mut forest =
            Forest { sets: UnionFind::new(nearest.len()), kept: vec![Vec::new(); nearest.len()] };
        // Taking every point's nearest before any point's second spreads the forest's edges out.
        let deepest = nearest.iter().map(Vec::len).max().unwrap_or(0);
        for rank in 0..deepest {
            for (from, shots) in (0..).zip(nearest).filter(|(_, shots)| rank < shots.len()) {
                forest.join([from, shots[rank]], self.cap);
            }
        }
        for most in [self.cap, usize::MAX] {
            let bridges = self.bridges(&forest, nearest);
            bridges.iter().for_each(|&ends| forest.join(ends, most));
            if bridges.iter().all(|&[from, to]| forest.sets.equiv(from, to)) {
                break;
            }
        }
        let of_point = |(from, (mut links, shots)): (usize, (Vec<u32>, &Vec<u32>))| {
            let spare = self.cap.saturating_sub(links.len());
            let others: Vec<u32> =
                shots.iter().copied().filter(|to| !links.contains(to)).take(spare).collect();
            links.extend(others);
            links.sort_by_cached_key(|&to| (self.point_index.distance([from as u32, to]).to_bits(), to));
            links
        };
        let links: Vec<Vec<u32>> =
            forest.kept.into_par_iter().zip(nearest).enumerate().map(of_point).collect();
        Groups::new(
            links.len(),
            (0..).zip(&links).flat_map(|(from, links)| links.iter().map(move |&to| (from, to))),
        )
    }

    /// Clear shots between the forest's trees, shortest first: for each point, one to each tree that it sees,
    /// and where that one's far end has no place to spare, more until one has.
    fn bridges(&self, forest: &Forest, nearest: &[Vec<u32>]) -> Vec<[u32; 2]> {
        let trees = forest.sets.clone().into_labeling();
        let mut sizes = vec![0_u32; trees.len()];
        trees.iter().for_each(|&tree| sizes[tree as usize] += 1);
        let rank = |point: u32| (sizes[trees[point as usize] as usize], trees[point as usize]);
        let largest = (0..self.point_index.len()).map(rank).max();
        let leaving = |from: u32| {
            let (mut found, mut reached) = (Vec::new(), Vec::new());
            let mut take = |to: u32| {
                if !reached.contains(&rank(to)) {
                    found.push([from, to]);
                    reached.extend((forest.kept[to as usize].len() < self.cap).then(|| rank(to)));
                }
                true
            };
            // The smaller tree does the looking, and a point under the cap has seen all that it can.
            let (shots, is_larger) = (&nearest[from as usize], |to: u32| rank(to) > rank(from));
            if shots.len() < self.cap {
                shots.iter().copied().filter(|&to| is_larger(to)).all(&mut take);
            } else if Some(rank(from)) != largest {
                self.shoot(from, is_larger, take);
            }
            found
        };
        let mut bridges: Vec<[u32; 2]> =
            (0..self.point_index.len()).into_par_iter().flat_map_iter(leaving).collect();
        bridges.sort_by_cached_key(|&ends| self.point_index.distance(ends).to_bits());
        bridges
    }
}

struct Forest {
    sets: UnionFind<u32>,
    /// Each point's neighbours in it.
    kept: Vec<Vec<u32>>,
}

impl Forest {
    /// Adds an edge if it joins two trees and each end has fewer than `most` edges.
    fn join(&mut self, [a, b]: [u32; 2], most: usize) {
        if self.kept[a as usize].len().max(self.kept[b as usize].len()) < most && self.sets.union(a, b) {
            self.kept[a as usize].push(b);
            self.kept[b as usize].push(a);
        }
    }
}
