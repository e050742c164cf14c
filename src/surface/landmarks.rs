//! Lower bounds on the length of a route, from distances to a few landmarks (Goldberg and Harrelson, 2005).
//!
//! Shots zigzag between facing surfaces, so the straight line is a poor estimate.

use glam::{DVec3, Vec3A, Vec4};
use rayon::prelude::*;

use super::cloud::Cloud;
use crate::groups::Groups;
use crate::search::{NONE, Search, Visit};

/// In each island.
const LANDMARKS: usize = 8;

/// All that an estimate needs to know of a point, small and in one place.
#[derive(Clone, Copy)]
pub struct Bearings {
    /// From the first point.
    offset: Vec3A,
    /// The distance to each landmark, and the negative of the distance from each.
    /// No route is shorter than the fall in any of these from its start to its end.
    parts: [Vec4; LANDMARKS / 2],
}

impl Bearings {
    /// Those of a goal that can be reached from any of some points, each with a last shot of this length.
    pub fn beyond(cloud: &Cloud, goal: DVec3, entries: impl Iterator<Item = (Self, f64)>) -> Option<Self> {
        let shifted = entries.map(|(entry, length)| entry.parts.map(|part| part - length as f32));
        let parts = shifted.reduce(|a, b| std::array::from_fn(|part| a[part].max(b[part])))?;
        Some(Self { offset: offset(cloud, goal), parts })
    }

    #[inline]
    pub fn least_distance_to(&self, goal: &Self) -> f64 {
        let straight = Vec4::splat(self.offset.distance(goal.offset));
        let falls = self.parts.iter().zip(&goal.parts).map(|(&own, &goal)| own - goal);
        // The margin covers rounding to single precision.
        f64::from(falls.fold(straight, Vec4::max).max_element() * 0.9999)
    }
}

fn offset(cloud: &Cloud, position: DVec3) -> Vec3A {
    (position - cloud.get(0).position).as_vec3a()
}

pub fn bearings(cloud: &Cloud, links: &Groups<(u32, f32)>, islands: &[u32]) -> Vec<Bearings> {
    let reversed = (0..cloud.len())
        .flat_map(|from| links.get(from).iter().map(move |&(to, length)| (to, (from, length))));
    let (reversed, landmarks) = (Groups::new(islands.len(), reversed), choose(cloud, islands));
    let column = |column: usize| {
        let (links, sign) = if column < LANDMARKS { (&reversed, 1.0) } else { (links, -1.0) };
        let (mut search, mut distances) = (Search::default(), vec![0.0; islands.len()]);
        search.restart();
        for &node in &landmarks[column % LANDMARKS] {
            search.offer(Visit { node, parent: NONE, edge: NONE, cost: 0.0 }, || 0.0);
        }
        while let Some(Visit { node: parent, cost, .. }) = search.pop() {
            distances[parent as usize] = sign * cost as f32;
            for &(node, length) in links.get(parent) {
                search.offer(Visit { node, parent, edge: NONE, cost: cost + f64::from(length) }, || 0.0);
            }
        }
        distances
    };
    let columns: Vec<Vec<f32>> = (0..2 * LANDMARKS).into_par_iter().map(column).collect();
    let part = |point: usize, part: usize| {
        Vec4::from_array(std::array::from_fn(|lane| columns[4 * part + lane][point]))
    };
    let of_point = |point: u32| Bearings {
        offset: offset(cloud, cloud.get(point).position),
        parts: std::array::from_fn(|index| part(point as usize, index)),
    };
    (0..cloud.len()).map(of_point).collect()
}

/// In each round, every island's point that is furthest from those chosen before.
fn choose(cloud: &Cloud, islands: &[u32]) -> Vec<Vec<u32>> {
    let label = |point: u32| islands[point as usize] as usize;
    // An island's label is one of its points, which serves to start from.
    let mut gaps: Vec<f64> =
        (0..cloud.len()).map(|point| cloud.distance([point, label(point) as u32])).collect();
    let round = |round: usize| {
        let mut furthest: Vec<u32> = islands.to_vec();
        for point in 0..cloud.len() {
            if gaps[point as usize] > gaps[furthest[label(point)] as usize] {
                furthest[label(point)] = point;
            }
        }
        for (point, gap) in (0..).zip(&mut gaps) {
            let to_new = cloud.distance([point, furthest[label(point)]]);
            *gap = if round == 0 { to_new } else { gap.min(to_new) };
        }
        (0..cloud.len()).filter(|&point| furthest[label(point)] == point).collect()
    };
    (0..LANDMARKS).map(round).collect()
}
