//! The cheapest costs by brute force: Dijkstra's search over a dense lattice of points, in 48 directions.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use glam::{DVec2, IVec2};

pub struct Lattice {
    pub origin: DVec2,
    pub spacing: f64,
    pub size: IVec2,
    /// Infinite where the agent does not fit.
    pub weights: Vec<f32>,
    /// Where the links from a point lead. Each costs its length.
    pub links: HashMap<IVec2, Vec<IVec2>>,
}

impl Lattice {
    pub fn position(&self, point: IVec2) -> DVec2 {
        self.origin + point.as_dvec2() * self.spacing
    }

    pub fn index(&self, point: IVec2) -> Option<usize> {
        (point.cmpge(IVec2::ZERO).all() && point.cmplt(self.size).all())
            .then(|| (point.y * self.size.x + point.x) as usize)
    }

    fn weight(&self, point: IVec2) -> f64 {
        self.index(point).map_or(f64::INFINITY, |index| self.weights[index].into())
    }

    /// The cost from one point to each, by index.
    pub fn costs_from(&self, start: IVec2) -> Vec<f64> {
        let is_simplest = |step: &IVec2| (2..=4).all(|factor| *step % factor != IVec2::ZERO);
        let with_points_between = |step: IVec2| {
            let count = step.abs().max_element();
            let between = (1..count)
                .map(|nth| (step.as_dvec2() * f64::from(nth) / f64::from(count)).round().as_ivec2());
            (step, step.as_dvec2().length() * self.spacing / f64::from(count), Vec::from_iter(between))
        };
        let steps = (-4..=4).flat_map(|y| (-4..=4).map(move |x| IVec2::new(x, y)));
        let steps: Vec<_> = steps.filter(is_simplest).map(with_points_between).collect();
        let mut costs = vec![f64::INFINITY; self.weights.len()];
        let mut queue = BinaryHeap::from([(Reverse(0), start.to_array())]);
        self.index(start).into_iter().for_each(|index| costs[index] = 0.0);
        while let Some((Reverse(cost), point)) = queue.pop() {
            let (cost, point) = (f64::from_bits(cost), IVec2::from(point));
            if self.index(point).is_none_or(|index| cost > costs[index]) {
                continue;
            }
            let walks = steps.iter().map(|(step, stride, between)| {
                let ends = self.weight(point).midpoint(self.weight(point + step));
                (
                    point + step,
                    stride * (ends + between.iter().map(|offset| self.weight(point + offset)).sum::<f64>()),
                )
            });
            let links = self.links.get(&point).into_iter().flatten();
            for (next, extra) in
                walks.chain(links.map(|&to| (to, self.position(to).distance(self.position(point)))))
            {
                if let Some(index) = self.index(next).filter(|&index| cost + extra < costs[index]) {
                    costs[index] = cost + extra;
                    queue.push((Reverse(costs[index].to_bits()), next.to_array()));
                }
            }
        }
        costs
    }
}
