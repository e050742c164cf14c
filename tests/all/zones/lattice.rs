//! The cheapest costs on a dense lattice, by Dijkstra, sharing no code with the library.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2, ivec2};

use crate::edits::random::SIZE;
use crate::support::polygons::{Yard, is_inside, nearest_on, sides};
use crate::support::walked::Placing;

const SPACING: f64 = 0.25;
/// How many nodes away a straight step may go.
const STRIDE: i32 = 4;

/// Polygons with weights. The last that holds a point counts.
pub struct Weights(pub Vec<(Vec<DVec2>, f64)>);

impl Weights {
    fn at(&self, point: DVec2) -> f64 {
        self.0.iter().rfind(|zone| is_inside(&zone.0, point)).map_or(1.0, |zone| zone.1)
    }

    fn borders(&self) -> impl Iterator<Item = [DVec2; 2]> + '_ {
        self.0.iter().flat_map(|zone| sides(&zone.0))
    }

    /// Along a border, the least weight counts that is on the floor at one of some distances to the side.
    pub fn cost(&self, yard: &Yard, [from, to]: [DVec2; 2], asides: &[f64]) -> f64 {
        let shares = self.borders().map(|[a, b]| (a - from).perp_dot(b - a) / (to - from).perp_dot(b - a));
        let mut shares: Vec<f64> =
            shares.filter(|share| *share > 0.0 && *share < 1.0).chain([0.0, 1.0]).collect();
        shares.sort_by(f64::total_cmp);
        let aside = (to - from).normalize_or_zero().perp();
        let piece = |pair: &[f64]| {
            let middle = from.lerp(to, pair[0].midpoint(pair[1]));
            let mut sides: Vec<_> = asides.iter().flat_map(|by| [middle + aside * by, middle - aside * by]).map(|side| (self.at(side), side)).collect();
            sides.sort_by(|a, b| a.0.total_cmp(&b.0));
            let dearest = sides[sides.len() - 1].0;
            (pair[1] - pair[0]) * sides.iter().find(|side| side.0 == dearest || yard.clearance(side.1) > 0.0).unwrap().0
        };
        shares.windows(2).map(piece).sum::<f64>() * from.distance(to)
    }
}

pub struct Lattice {
    size: IVec2,
    pub points: Vec<DVec2>,
    pub clearances: Vec<f64>,
}

impl Lattice {
    pub fn new(placing: Placing, yard: &Yard) -> Self {
        let size = (SIZE / SPACING).as_ivec2();
        let point = |index: i32| {
            placing.at((ivec2(index % size.x, index / size.x).as_dvec2() + DVec2::new(0.47, 0.51)) * SPACING)
        };
        let points: Vec<DVec2> = (0..size.x * size.y).map(point).collect();
        Self { size, clearances: points.iter().map(|&point| yard.clearance(point)).collect(), points }
    }

    /// Each link leads from one node to another at a cost.
    pub fn costs_from(
        &self,
        start: usize,
        (yard, weights): (&Yard, &Weights),
        links: &[(usize, usize, f64)],
        radius: f64,
    ) -> Vec<f64> {
        let reach = -STRIDE..=STRIDE;
        let is_coprime =
            |step: &IVec2| (2..=STRIDE).all(|factor| step.x % factor != 0 || step.y % factor != 0);
        let steps: Vec<IVec2> =
            reach.clone().flat_map(|x| reach.clone().map(move |y| ivec2(x, y))).filter(is_coprime).collect();
        let (mut costs, mut open) =
            (vec![f64::INFINITY; self.points.len()], BinaryHeap::from([Reverse((0, start))]));
        let (mut offers, least) =
            (costs.clone(), weights.0.iter().fold(1.0, |least, zone| zone.1.min(least)));
        while let Some(Reverse((bits, node))) = open.pop() {
            if costs[node].is_finite() {
                continue;
            }
            let (cost, here) = (f64::from_bits(bits), self.points[node]);
            costs[node] = cost;
            let to_border = weights
                .borders()
                .map(|side| nearest_on(here, side).distance(here))
                .fold(f64::INFINITY, f64::min);
            let (weight, at) =
                (weights.at(here), ivec2(node as i32 % self.size.x, node as i32 / self.size.x));
            open.extend(
                links
                    .iter()
                    .filter(|link| link.0 == node)
                    .map(|link| Reverse(((cost + link.2).to_bits(), link.1))),
            );
            for next in steps
                .iter()
                .map(|step| at + step)
                .filter(|next| next.cmpge(IVec2::ZERO).all() && next.cmplt(self.size).all())
            {
                let next = (next.x + next.y * self.size.x) as usize;
                let (leg, length) = ([here, self.points[next]], here.distance(self.points[next]));
                if cost + least * length >= offers[next]
                    || costs[next].is_finite()
                    || self.clearances[next] < radius
                {
                    continue;
                }
                let through =
                    cost + if length < to_border { length * weight } else { weights.cost(yard, leg, &[0.0]) };
                if through < offers[next]
                    && (self.clearances[node] > radius + length || yard.admits(leg, radius))
                {
                    offers[next] = through;
                    open.push(Reverse((through.to_bits(), next)));
                }
            }
        }
        costs
    }
}
