//! The least that the rest of a journey can cost.
//!
//! With no walls, and no weights above 1, the only ways to beat a straight line are cheap links and cheap zones. Each
//! query finds the best chain of those from each to its goal. If none of them could help, the planner's landmarks hold too.

use glam::DVec2;

use super::traveller::Traveller;
use crate::base::geom::gap_between;
use crate::mesh::{Scratch, Spot};
use crate::route::live::Shortcut;
use crate::route::planner::doors::{greater, lanes, least};
use crate::route::planner::tables::{LANDMARKS, Tables};

/// With more cheap links than this, chaining them costs more than it saves.
const MOST_CHAINED: usize = 1024;

/// Boxes from which the goal may be nearer than it looks, each with the least that it costs from there.
#[derive(Default)]
struct Chains(Vec<([DVec2; 2], f64)>);

pub struct Outlook {
    goal: DVec2,
    /// How much a straight line is worth.
    scale: f64,
    /// Any floor weighs at least this. The rest of its weight is paid only outside cheap zones.
    least_weight: f64,
    by_links: Chains,
    by_links_and_zones: Chains,
    /// Whether a link or a cheap zone may lie on a journey that costs less than the bound.
    pub has_shortcuts: bool,
    /// The goal's distances from the landmarks, if there are no shortcuts.
    bearings: Option<[f32; LANDMARKS]>,
}

impl Chains {
    fn new<'a>(shortcuts: impl Iterator<Item = &'a Shortcut>, goal: DVec2, bound: f64) -> Self {
        let mut open: Vec<_> = shortcuts
            .map(|shortcut| (shortcut.cost + gap_between(shortcut.exit, [goal; 2]), shortcut))
            .collect();
        let mut chains = Self::default();
        while let Some(index) = (0..open.len())
            .min_by_key(|&index| open[index].0.to_bits())
            .filter(|&index| open[index].0 < bound)
        {
            let (rest, &Shortcut { entry, .. }) = open.swap_remove(index);
            let otherwise = chains.least(entry[0]).min(entry[0].distance(goal)) + entry[0].distance(entry[1]);
            if rest < otherwise {
                open.iter_mut().for_each(|(best, other)| {
                    *best = best.min(other.cost + gap_between(other.exit, entry) + rest)
                });
                chains.0.push((entry, rest));
            }
        }
        chains
    }

    #[inline]
    fn least(&self, position: DVec2) -> f64 {
        let mut least = f64::INFINITY;
        for &([low, high], rest) in &self.0 {
            // They are in order of rest, so none after this can do better.
            if rest >= least {
                break;
            }
            let squared = position.distance_squared(position.max(low).min(high));
            if squared < (least - rest) * (least - rest) {
                least = rest + squared.sqrt();
            }
        }
        least
    }
}

impl Outlook {
    /// Journeys that cost `bound` or more do not matter. With no goal every estimate is 0.
    pub fn new(
        traveller: &Traveller,
        scratch: &mut Scratch,
        start: Spot,
        goal: Option<Spot>,
        bound: f64,
    ) -> Self {
        let summary = traveller.costs.summary();
        let (mut links, mut scale) = (&summary.links[..summary.cheap_links], f64::from(goal.is_some()));
        if links.len() > MOST_CHAINED || goal.is_none() {
            let worth = |link: &Shortcut| link.cost / gap_between(link.entry, link.exit);
            scale = std::mem::take(&mut links).iter().map(worth).fold(scale, f64::min);
        }
        let (target, least_weight) = (goal.unwrap_or(start).position, summary.least_weight);
        let by_links = Chains::new(links.iter(), target, bound / least_weight);
        let both = (least_weight < 1.0).then(|| {
            Chains::new(links.iter().chain(&summary.cheap_zones), target, bound / (1.0 - least_weight))
        });
        let mut outlook = Self {
            goal: target,
            scale,
            least_weight,
            by_links,
            by_links_and_zones: both.unwrap_or_default(),
            has_shortcuts: true,
            bearings: None,
        };
        // The first shortcut of a journey is reached on foot.
        let could_help = |&Shortcut { entry, exit: [low, high], cost }: &Shortcut| {
            let before = gap_between([start.position; 2], entry) + cost
                - 2.0 * traveller.link_reach() * f64::from(cost > 0.0 || low == high);
            before < bound
                && before + (outlook.estimate(low.midpoint(high)) - low.distance(high) / 2.0).max(0.0) < bound
        };
        outlook.has_shortcuts = summary.cheap_zones.iter().chain(&summary.links).any(could_help);
        let is_walked = !outlook.has_shortcuts && bound.is_finite() && summary.has_weights;
        outlook.bearings =
            goal.filter(|_| is_walked).map(|goal| traveller.planner.bearings_of(scratch, goal));
        outlook
    }

    pub fn estimate(&self, position: DVec2) -> f64 {
        self.estimates(position, [position])[0]
    }

    /// For some positions near a middle one.
    #[inline]
    pub fn estimates<const N: usize>(&self, middle: DVec2, positions: [DVec2; N]) -> [f64; N] {
        if !self.has_shortcuts {
            return positions.map(|position| position.distance(self.goal));
        }
        let [by_links, by_both] =
            [&self.by_links, &self.by_links_and_zones].map(|chains| chains.least(middle));
        positions.map(|position| {
            let (straight, aside) = (position.distance(self.goal), position.distance(middle));
            let [by_links, by_both] =
                [by_links, by_both].map(|chained| straight.min((chained - aside).max(0.0)));
            self.scale * (by_both + (by_links - by_both) * self.least_weight)
        })
    }

    /// For anywhere on a door.
    pub fn at_door(&self, tables: &Tables, port: u32) -> f64 {
        let door = tables.door(port);
        (self.estimate(door.middle().as_dvec2()) - door.width / 2.0).max(self.by_landmarks(tables, port))
    }

    /// A further estimate for anywhere on a door.
    pub fn by_landmarks(&self, tables: &Tables, port: u32) -> f64 {
        let Some(bearings) = &self.bearings else { return 0.0 };
        let known = bearings.iter().zip(&tables.landmarks[port as usize / 2]);
        let bounds = known.fold([0.0; 4], |bounds, (goal, door)| {
            lanes(|sample| greater((door[sample] - goal).abs(), bounds[sample]))
        });
        least(bounds).into()
    }
}
