//! How much floor the agents that rest at one goal take up round it.

use std::collections::HashMap;
use std::f64::consts::TAU;

use glam::{DVec2, Vec2};

use super::body::Body;
use super::member::{Claim, Member};
use crate::mesh::{Scratch, Spot};
use crate::route::terrain::Terrain;

/// The share of the floor that agents cover when they stand together at their ease.
const PACKING: f64 = 0.6;

/// How many rays from a goal measure the floor round it.
const RAYS: usize = 24;
/// Walls are taken to spread a group at most this many times as far as on open ground.
const MOST_SPREAD: f64 = 4.0;
/// How many radii outside those who are there a latecomer may rest.
const RING: f64 = 1.5;
/// After this many seconds without getting nearer, it goes straight in.
const SEARCHING: f64 = 3.5;
/// For each second that it has looked for a place, it accepts one this share further out.
const LENIENCE: f64 = 0.007;
/// The sine of the sharpest turn with which it goes round them.
const STEEPEST_TURN: f64 = 0.98;

/// By the names of goals.
#[derive(Default)]
pub struct Gatherings(HashMap<u32, Gathering>);

#[derive(Default)]
struct Gathering {
    count: u32,
    /// The sum of their squared radii.
    area: f64,
    /// How many times as far the walls make them reach, as found when there were `measured_at` of them.
    spread: f64,
    measured_at: u32,
}

impl Gathering {
    fn radius_in_the_open(&self) -> f64 {
        (self.area.max(0.0) / PACKING).sqrt()
    }
}

impl Gatherings {
    /// Counts an agent where it rests now, if anywhere.
    pub fn update(&mut self, member: &mut Member) {
        let now = member.settled_at();
        if member.counted_at == now {
            return;
        }
        match self.0.get_mut(&member.counted_at).filter(|before| before.count > 1) {
            Some(before) => {
                (before.count, before.area) = (before.count - 1, before.area - member.counted_area)
            }
            None => drop(self.0.remove(&member.counted_at)),
        }
        (member.counted_at, member.counted_area) = (now, member.radius * member.radius);
        if now != 0 {
            let gathering = self.0.entry(now).or_default();
            (gathering.count, gathering.area) = (gathering.count + 1, gathering.area + member.counted_area);
        }
    }

    /// Looks at the walls round the goal where an agent rests, each time that the group has grown by an eighth.
    pub fn measure(&mut self, terrain: impl Terrain, member: &Member) {
        let Some((goal, gathering)) = member.goal.zip(self.0.get_mut(&member.counted_at)) else { return };
        if gathering.count <= 1 + gathering.measured_at * 9 / 8 {
            return;
        }
        let (mesh, open) = (terrain.planner().mesh, gathering.radius_in_the_open());
        let rays = Scratch::with(|scratch| {
            let centre: Spot =
                terrain.start(scratch, goal.point, &member.query(terrain.frame())).ok()?.into();
            Some(std::array::from_fn::<f64, RAYS, _>(|ray| {
                let end =
                    centre.position + DVec2::from_angle(TAU * ray as f64 / RAYS as f64) * MOST_SPREAD * open;
                mesh.trace(scratch, centre, end, 0.0)
                    .map_or(end, |hit| hit.position)
                    .distance(centre.position)
                    / open
            }))
        });
        let has_room = |spread: &f64| {
            rays.iter().flatten().map(|ray| ray.min(*spread).powi(2)).sum::<f64>() > 0.999 * RAYS as f64
        };
        let mut spreads = std::iter::successors(Some(1.0), |spread| Some(spread * 1.03))
            .take_while(|&spread| spread < MOST_SPREAD);
        (gathering.spread, gathering.measured_at) =
            (spreads.find(has_room).unwrap_or(MOST_SPREAD), gathering.count);
    }

    /// The turn that takes a latecomer round those at its goal, if they leave no room on this side.
    pub fn way_round<'a>(
        &self,
        member: &Member,
        heading: DVec2,
        seen: impl Iterator<Item = &'a Body>,
    ) -> Option<Vec2> {
        let is_in_line = |other: &&Body| {
            let offset = other.position - member.spot.position;
            heading.dot(offset) > 0.0
                && heading.perp_dot(offset).abs() < member.radius + f64::from(other.radius)
        };
        let settled = seen.filter(|other| member.is_kept_out_by(other)).filter(is_in_line);
        let rim =
            settled.map(|other| f64::from(other.left + other.radius) + member.radius).reduce(f64::max)?;
        let tangent = ((rim + member.radius) / member.left).min(STEEPEST_TURN).asin();
        // A passage has no way round.
        (rim > self.radius(member) && member.stalled < SEARCHING && member.claim != Claim::Held)
            .then(|| Vec2::from_angle(tangent.copysign(heading.perp_dot(member.velocity)) as f32))
    }

    /// How far from an agent's goal those who rest there reach, with a ring of agents round them.
    pub fn radius(&self, member: &Member) -> f64 {
        let gathering = member.goal.and_then(|goal| self.0.get(&goal.name));
        let reach =
            gathering.map_or(0.0, |gathering| gathering.radius_in_the_open() * gathering.spread.max(1.0));
        reach * (1.0 + LENIENCE * member.searched) + RING * member.radius
    }
}
