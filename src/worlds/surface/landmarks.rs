//! Lower bounds on the length of a route, from distances to a few landmarks (Goldberg and Harrelson, 2005).
//!
//! Shots zigzag between facing surfaces, so the straight line is a poor estimate.

use glam::{DVec3, Vec3A, Vec4};
use rayon::prelude::*;

use super::point_index::PointIndex;
use crate::base::NONE;
use crate::base::groups::Groups;
use crate::base::search::{Search, Visit};

/// In each island.
const LANDMARKS: usize = 8;

/// All that an estimate needs to know of a point, small and in one place.
#[derive(Clone, Copy)]
pub struct LandmarkDistances {
    /// From the first point.
    offset: Vec3A,
    /// The distance to each landmark, and the negative of the distance from each.
    /// No route is shorter than the fall in any of these from its start to its end.
    parts: [Vec4; LANDMARKS / 2],
}

impl LandmarkDistances {
    /// Those of a goal that can be reached from any of some points, each with a last shot of this length.
    pub fn beyond(
        point_index: &PointIndex,
        goal: DVec3,
        entries: impl Iterator<Item = (Self, f64)>,
    ) -> Option<Self> {
        let shifted = entries.map(|(entry, length)| entry.parts.map(|part| part - length as f32));
        let parts = shifted.reduce(|a, b| std::array::from_fn(|part| a[part].max(b[part])))?;
        Some(Self { offset: offset(point_index, goal), parts })
    }

    #[inline]
    pub fn least_distance_to(&self, goal: &Self) -> f64 {
        let straight = Vec4::splat(self.offset.distance(goal.offset));
        let falls = self.parts.iter().zip(&goal.parts).map(|(&own, &goal)| own - goal);
        // The margin covers rounding to single precision.
        f64::from(falls.fold(straight, Vec4::max).max_element() * 0.9999)
    }
}

fn offset(point_index: &PointIndex, position: DVec3) -> Vec3A {
    (position - point_index.get(0).position).as_vec3a()
}

pub fn bearings(
    point_index: &PointIndex,
    links: &Groups<(u32, f32)>,
    islands: &[u32],
) -> Vec<LandmarkDistances> {
    let reversed = (0..point_index.len())
        .flat_map(|from| links.get(from).iter().map(move |&(to, length)| (to, (from, length))));
    let (reversed, landmarks) = (Groups::new(islands.len(), reversed), choose(point_index, islands));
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
    let of_point = |point: u32| LandmarkDistances {
        offset: offset(point_index, point_index.get(point).position),
        parts: std::array::from_fn(|index| part(point as usize, index)),
    };
    (0..point_index.len()).map(of_point).collect()
}

/// In each round, every island's point that is furthest from those chosen before.
fn choose(point_index: &PointIndex, islands: &[u32]) -> Vec<Vec<u32>> {
    let label = |point: u32| islands[point as usize] as usize;
    // An island's label is one of its points, which serves to start from.
    let mut gaps: Vec<f64> =
        (0..point_index.len()).map(|point| point_index.distance([point, label(point) as u32])).collect();
    let round = |round: usize| {
        let mut furthest: Vec<u32> = islands.to_vec();
        for point in 0..point_index.len() {
            if gaps[point as usize] > gaps[furthest[label(point)] as usize] {
                furthest[label(point)] = point;
            }
        }
        for (point, gap) in (0..).zip(&mut gaps) {
            let to_new = point_index.distance([point, furthest[label(point)]]);
            *gap = if round == 0 { to_new } else { gap.min(to_new) };
        }
        (0..point_index.len()).filter(|&point| furthest[label(point)] == point).collect()
    };
    (0..LANDMARKS).map(round).collect()
}
