//! What a polyline costs.

use glam::DVec2;
use smallvec::{SmallVec, smallvec};

use super::cells::THIN;
use super::shores::{finest, last_alike};
use super::traveller::Traveller;
use crate::base::geom::{Stroke, bounds, boxes_meet, closest_on_segment, padded};
use crate::mesh::{Scratch, Spot};

/// A line this near a border, in cells, runs along it, and pays the lesser weight.
const ON_BORDER: f64 = 1.5 * THIN;
/// The most heights that one segment is checked at, before its shores are narrowed down.
const MOST_SAMPLES: f64 = 64.0;

/// Keeps a spot on a polyline, and moves it only when a storey or a wall matters.
#[derive(Clone, Copy)]
struct LineWalker<'a> {
    at: Spot,
    line: &'a [DVec2],
    /// The index of the last point that it has passed.
    passed: usize,
}

impl LineWalker<'_> {
    fn spot(&mut self, traveller: &Traveller, scratch: &mut Scratch, leg: usize, position: DVec2) -> Spot {
        for &next in self.line[self.passed + 1..=leg.max(self.passed)].iter().chain([&position]) {
            self.at = traveller.planner.mesh.step(scratch, self.at, next).unwrap_or(self.at);
        }
        self.passed = leg;
        self.at
    }
}

impl Traveller<'_> {
    pub fn cost_of(&self, scratch: &mut Scratch, start: Spot, line: &[DVec2]) -> f64 {
        let mut cost = 0.0;
        self.weigh(scratch, start, line, |leg, weight| cost += line[leg].distance(line[leg + 1]) * weight);
        cost
    }

    /// Gives the index and the mean weight of each segment of a legal polyline.
    pub fn weigh(
        &self,
        scratch: &mut Scratch,
        start: Spot,
        line: &[DVec2],
        mut visit: impl FnMut(usize, f64),
    ) {
        /// Testing this many segments at once passes quickly over those far from any zone.
        const BATCH: usize = 8;
        let (mut walker, count) = (LineWalker { at: start, line, passed: 0 }, line.len().saturating_sub(1));
        let (island, has_weights) =
            (self.planner.rooms.island_of(start.triangle), self.costs.summary().has_weights);
        // The weight of the last segment, if that met no border.
        let (mut near, mut even) = (Vec::new(), None);
        for legs in (0..count).step_by(BATCH).map(|first| first..count.min(first + BATCH)) {
            let within = padded(bounds(line[legs.start..=legs.end].iter().copied()), ON_BORDER);
            let Some(has_shores) = has_weights.then(|| self.may_have_shores(island, within)).flatten() else {
                legs.for_each(|leg| visit(leg, 1.0));
                even = Some(1.0);
                continue;
            };
            near.clear();
            near.extend(self.borders_meeting(within));
            for leg in legs {
                let within = padded(bounds([line[leg], line[leg + 1]]), ON_BORDER);
                let borders = near.iter().copied().filter(|&border| boxes_meet(bounds(border), within));
                visit(leg, self.mean_weight(scratch, &mut walker, leg, (borders, has_shores), &mut even));
            }
        }
    }

    fn mean_weight(
        &self,
        scratch: &mut Scratch,
        walker: &mut LineWalker,
        leg: usize,
        (borders, has_shores): (impl Iterator<Item = [DVec2; 2]>, bool),
        even: &mut Option<f64>,
    ) -> f64 {
        let [from, to] = [walker.line[leg], walker.line[leg + 1]];
        let (stroke, mut cuts): (_, SmallVec<[f64; 16]>) = (Stroke::between(from, to), smallvec![0.0, 1.0]);
        let mut beside = SmallVec::<[[DVec2; 2]; 4]>::new();
        for border in borders {
            let [p, q] = border.map(|end| stroke.local(end));
            if p.y.min(q.y) <= ON_BORDER && p.y.max(q.y) >= -ON_BORDER {
                let is_along = (p.y - q.y).abs() <= 2.0 * ON_BORDER + 1e-4 * p.distance(q);
                let crossing = p.x + (q.x - p.x) * (p.y / (p.y - q.y)).clamp(0.0, 1.0);
                let places = [crossing, p.x, q.x].into_iter().take(if is_along { 3 } else { 1 });
                cuts.extend(
                    places.map(|place| place / stroke.length).filter(|share| *share > 0.0 && *share < 1.0),
                );
                beside.push(border);
            }
        }
        let island = self.planner.rooms.island_of(walker.at.triangle);
        if beside.is_empty() && !has_shores {
            return *even.get_or_insert_with(|| self.weight_at(island, from.midpoint(to), || 0.0).0);
        }
        *even = None;
        cuts.sort_unstable_by(f64::total_cmp);
        let checks_heights = |share: f64| self.weight_at(island, from.lerp(to, share), || 0.0).1;
        let middles = cuts.windows(2).filter(|_| has_shores).map(|shares| shares[0].midpoint(shares[1]));
        // Where the floor may rise out of a zone, the border is found by sampling.
        if let Some(size) = middles.filter_map(checks_heights).reduce(f64::min) {
            let mut scout = *walker;
            let count = (stroke.length / finest(size)).min(MOST_SAMPLES).ceil();
            let mut weight_at = |along: f64| {
                let position = stroke.at(along);
                self.weight_at(island, position, || {
                    (self.height_at)(scout.spot(self, scratch, leg, position))
                })
                .0
            };
            let mut last = (0.0, weight_at(0.0));
            for along in (1..=count as u32).map(|index| stroke.length * f64::from(index) / count) {
                let weight = weight_at(along);
                if weight != last.1 {
                    cuts.push(
                        last_alike([last.0, along], |along| weight_at(along) == last.1) / stroke.length,
                    );
                }
                last = (along, weight);
            }
            cuts.sort_unstable_by(f64::total_cmp);
        }
        let mut piece = |shares: &[f64]| {
            let middle = from.lerp(to, shares[0].midpoint(shares[1]));
            let mut weight_at = |position: DVec2| {
                self.weight_at(island, position, || (self.height_at)(walker.spot(self, scratch, leg, middle)))
                    .0
            };
            let mut sides = SmallVec::<[(f64, DVec2); 4]>::new();
            for &border @ [a, b] in &beside {
                let (foot, aside) =
                    (closest_on_segment(middle, border), (b - a).normalize().perp() * THIN / 2.0);
                if foot.distance_squared(middle) <= ON_BORDER * ON_BORDER {
                    sides.extend([foot + aside, foot - aside].map(|side| (weight_at(side), side)));
                }
            }
            if sides.is_empty() {
                return weight_at(middle);
            }
            sides.sort_by(|a, b| a.0.total_cmp(&b.0));
            // A cheaper side may be inside a wall.
            let (spot, dearest) = (walker.spot(self, scratch, leg, middle), sides[sides.len() - 1].0);
            let is_floor = |side: &&(f64, DVec2)| {
                side.0 == dearest || self.planner.mesh.step(scratch, spot, side.1).is_some()
            };
            sides.iter().find(is_floor).map_or(dearest, |side| side.0)
        };
        cuts.windows(2)
            .filter(|shares| shares[1] > shares[0])
            .map(|shares| (shares[1] - shares[0]) * piece(shares))
            .sum()
    }
}
