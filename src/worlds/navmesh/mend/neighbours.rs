//! Pairs the edges that share both vertices, by a counting sort and then across threads.

use glam::DVec2;
use rayon::prelude::*;

use super::Soup;
use super::risers::Risers;
use crate::base::NONE;
use crate::base::groups::Groups;
use crate::mesh::next_edge;

/// How many faces on one edge are considered for joining.
const MOST_ON_AN_EDGE: usize = 16;
/// Each of the faces round a vertex may be a weld distance higher than the last.
const WELDS_IN_A_SEAM: f64 = 4.0;

pub struct Neighbours {
    pub twins: Vec<u32>,
    /// The edges that have another face on their own side.
    pub crowded: Vec<u32>,
}

impl Soup {
    /// An edge's vertices, and its face's heights there.
    pub(super) fn edge(&self, edge: u32) -> ([u32; 2], [f64; 2]) {
        let (triangle, corners) =
            (&self.triangles[edge as usize / 3], [edge, next_edge(edge)].map(|edge| edge as usize % 3));
        (corners.map(|corner| triangle.vertices[corner]), corners.map(|corner| triangle.heights[corner]))
    }

    /// Whether an agent can cross between two edges that share their vertices.
    /// Stairs at both ends of a ledge make its edges share them too.
    fn can_step(&self, risers: &Risers, edge: u32, twin: u32) -> bool {
        // Both faces must reach the same answer, to the last bit.
        let ((ends, own), (_, [last, first])) = (self.edge(edge.min(twin)), self.edge(edge.max(twin)));
        let (own, other) = (DVec2::from(own), DVec2::new(first, last));
        let rise = (own - other).abs().max_element() - WELDS_IN_A_SEAM * self.weld;
        let [lower, upper] = [own.min(other), own.max(other)];
        rise <= self.steps[0]
            || (rise <= self.steps[1]
                && risers.join(ends.map(|end| self.plan(end)), [lower, upper], self.steps[1]))
    }

    pub(super) fn neighbours(&self) -> Neighbours {
        let risers = &Risers::new(&self.uprights, self.weld);
        let edges = 0..self.triangles.len() as u32 * 3;
        let mut leaving = Groups::new(
            self.vertices.len(),
            edges.clone().map(|edge| {
                let ([from, to], _) = self.edge(edge);
                (from, (to, edge))
            }),
        );
        leaving.sort_each_by_key(|&item| item);
        let between = |from: u32, to: u32| {
            let all = leaving.get(from);
            &all[all.partition_point(|item| item.0 < to)..all.partition_point(|item| item.0 <= to)]
        };
        let pair = |edge: u32| {
            let ([from, to], _) = self.edge(edge);
            match (between(from, to), between(to, from)) {
                ([_], []) => (NONE, false),
                ([_], &[(_, twin)]) => (if self.can_step(risers, edge, twin) { twin } else { NONE }, false),
                (own, other) => (self.best_twin(risers, edge, [own, other]), own.len() > 1),
            }
        };
        let (twins, is_crowded): (Vec<u32>, Vec<bool>) = edges.clone().into_par_iter().map(pair).unzip();
        Neighbours { twins, crowded: edges.filter(|&edge| is_crowded[edge as usize]).collect() }
    }

    /// Where more than two faces meet, the pairs that carry on most smoothly are joined.
    fn best_twin(&self, risers: &Risers, edge: u32, sides: [&[(u32, u32)]; 2]) -> u32 {
        let [own, other] = sides.map(|side| side.iter().take(MOST_ON_AN_EDGE).map(|&(_, edge)| edge));
        if !own.clone().any(|own| own == edge) {
            return NONE;
        }
        let normal = |edge: u32| {
            let [a, b, c] = self.corners(&self.triangles[edge as usize / 3]);
            (b - a).cross(c - a).normalize_or_zero()
        };
        // Both faces rank a pair alike, so they agree on the outcome.
        let rank = |a: u32, b: u32| {
            let ([a0, a1], [b0, b1]) = (self.edge(a).1, self.edge(b).1);
            let step = (a0 - b1).abs() + (a1 - b0).abs();
            (step.to_bits(), normal(a).distance(normal(b)).to_bits(), a.min(b), a.max(b))
        };
        let mut pairs: Vec<_> = own.flat_map(|a| other.clone().map(move |b| (rank(a, b), a, b))).collect();
        pairs.retain(|&(_, a, b)| self.can_step(risers, a, b));
        while let Some(&(_, a, b)) = pairs.iter().min() {
            if a == edge {
                return b;
            }
            pairs.retain(|pair| pair.1 != a && pair.2 != b);
        }
        NONE
    }
}
