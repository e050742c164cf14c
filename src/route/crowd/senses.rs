//! What one agent finds round it in a step: walls, the agents that it almost touches, and those further off.

use std::ops::ControlFlow;

use glam::DVec2;
use smallvec::SmallVec;

use super::body::Body;
use super::buckets::Buckets;
use super::course::name_of;
use super::jostle::{HEADWAY, Nearby};
use super::lanes::Oncoming;
use super::limits::Limit;
use super::member::Member;
use crate::base::geom::{TOLERANCE, closest_on_segment, orient};
use crate::mesh::Scratch;
use crate::route::terrain::Terrain;

/// The furthest that it minds another agent's speed, in radii.
const LONGEST_HEADWAY: f64 = 2.5;
/// In a heap of agents that were put on one spot, each minds only this many.
const MOST_OVERLAPS: usize = 16;
/// How many agents it looks ahead at.
const MOST_WATCHED: usize = 10;
/// How many it chooses those from, which bounds the work in a heap.
const MOST_SEEN: usize = 512;
/// The most that a floor rises for each unit walked.
pub const STEEPEST: f64 = 2.0;

/// The lists are reused from agent to agent.
pub struct Senses<'a, T> {
    terrain: T,
    buckets: &'a Buckets,
    step_height: f64,
    /// Those of the walls that were found, and then those of other agents.
    pub limits: SmallVec<[Limit; 64]>,
    walls: SmallVec<[[DVec2; 2]; 32]>,
    has_found_walls: bool,
    /// Nearest first.
    pub nearby: SmallVec<[Nearby<'a>; 32]>,
    /// The bits of each one's squared distance from a point ahead and then its slot, least first.
    pub watched: SmallVec<[(u64, &'a Body); MOST_WATCHED + 1]>,
}

impl<'a, T: Terrain> Senses<'a, T> {
    pub fn new(terrain: T, buckets: &'a Buckets) -> Self {
        Self {
            terrain,
            buckets,
            step_height: terrain.step_height(),
            limits: SmallVec::new(),
            walls: SmallVec::new(),
            has_found_walls: false,
            nearby: SmallVec::new(),
            watched: SmallVec::new(),
        }
    }

    pub fn restart(&mut self, terrain: T) {
        self.terrain = terrain;
        self.limits.clear();
        self.walls.clear();
        self.has_found_walls = false;
    }

    /// Finds the walls that could matter within a stride, unless none can or they have been found.
    pub fn find_walls(&mut self, scratch: &mut Scratch, member: &mut Member, stride: f64) {
        if member.boundary.gap >= stride || std::mem::replace(&mut self.has_found_walls, true) {
            return;
        }
        let (here, radius, mut gap) = (member.spot.position, member.radius, f64::INFINITY);
        member.boundary.visit(
            (self.terrain.planner().mesh, scratch),
            member.spot,
            [radius, stride],
            |wall| {
                let offset = closest_on_segment(here, wall) - here;
                let distance = offset.length();
                // More than a path takes from each side of a gap, and less than counts as having no room.
                let room = (distance - radius + 0.75 * TOLERANCE).max(0.0);
                gap = gap.min(room);
                self.limits.push(Limit { towards: offset / distance.max(f64::MIN_POSITIVE), room });
                self.walls.push(wall);
            },
        );
        member.boundary.gap = gap.min(member.boundary.known);
    }

    /// Whether another agent is on this one's storey. Height tells, except on a slope.
    #[inline]
    fn shares_storey(&self, scratch: &mut Scratch, member: &Member, other: &Body, squared: f64) -> bool {
        let rise = (f64::from(other.height) - member.height).abs() - self.step_height;
        let is_there =
            |place| (self.terrain.height_of(place) - f64::from(other.height)).abs() <= self.step_height;
        rise <= 0.0
            || (rise * rise <= STEEPEST * STEEPEST * squared
                && self.terrain.walk(scratch, member.place::<T>(), other.position, 0.0).is_some_and(is_there))
    }

    /// Whether one of the walls that were found lies between two positions.
    pub fn is_screened(&self, from: DVec2, to: DVec2) -> bool {
        let is_between = |&[a, b]: &[DVec2; 2]| {
            orient(a, b, from) * orient(a, b, to) < 0.0 && orient(from, to, a) * orient(from, to, b) <= 0.0
        };
        self.walls.iter().any(is_between)
    }

    /// Finds the agents within the headway, or that a stride could bring into contact.
    pub fn find_nearby(&mut self, scratch: &mut Scratch, member: &mut Member, slot: u32, stride: f64) {
        let (here, mut overlaps) = (member.spot.position, 0);
        let sight = (2.0 * stride).max((1.25 * HEADWAY * member.speed).min(LONGEST_HEADWAY * member.radius));
        self.nearby.clear();
        let _ = self.buckets.visit(here, member.radius + sight, |body, squared| {
            if body.slot == slot || !self.shares_storey(scratch, member, body, squared) {
                return ControlFlow::Continue(());
            }
            let (distance, reach) = (squared.sqrt(), member.radius + f64::from(body.radius));
            let away = if distance > TOLERANCE {
                (here - body.position) / distance
            } else {
                apart([slot, body.slot])
            };
            let other = Nearby { body, away, reach, gap: distance - reach };
            overlaps += usize::from(!other.is_solid());
            self.nearby.push(other);
            if overlaps < MOST_OVERLAPS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        // The grid's order depends on agents elsewhere, which must not change this one's track.
        self.nearby.sort_unstable_by(|a, b| a.gap.total_cmp(&b.gap).then(a.body.slot.cmp(&b.body.slot)));
        if !self.nearby.is_empty() {
            self.find_walls(scratch, member, stride.max(member.radius));
            self.drop_screened(here, stride);
        }
    }

    /// Those behind a wall matter only if the two could meet round its end.
    fn drop_screened(&mut self, here: DVec2, stride: f64) {
        for index in (0..self.nearby.len()).rev() {
            if self.is_screened(here, self.nearby[index].body.position) {
                let other = self.nearby.remove(index);
                self.limits.extend((other.gap < 2.0 * stride).then(|| other.limit()));
            }
        }
    }

    /// Finds the agents in a circle that are nearest to a focus.
    pub fn watch(
        &mut self,
        scratch: &mut Scratch,
        member: &Member,
        slot: u32,
        circle: (DVec2, f64),
        focus: DVec2,
        oncoming: &mut Oncoming,
    ) {
        let mut seen = 0;
        self.watched.clear();
        let _ = self.buckets.visit(circle.0, circle.1, |body, _| {
            let key = u64::from((body.position.distance_squared(focus) as f32).to_bits()) << 32
                | u64::from(body.slot);
            if body.slot != slot
                && self.watched.get(MOST_WATCHED - 1).is_none_or(|last| key < last.0)
                && self.shares_storey(
                    scratch,
                    member,
                    body,
                    body.position.distance_squared(member.spot.position),
                )
            {
                self.watched
                    .insert(self.watched.iter().take_while(|other| other.0 < key).count(), (key, body));
                self.watched.truncate(MOST_WATCHED);
            }
            if oncoming.faces(body)
                && self.shares_storey(
                    scratch,
                    member,
                    body,
                    body.position.distance_squared(member.spot.position),
                )
            {
                oncoming.count(body);
            }
            seen += 1;
            if seen < MOST_SEEN { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }
}

/// The way for the first of two agents on one spot to leave the second, which goes the opposite way.
fn apart([own, other]: [u32; 2]) -> DVec2 {
    let turn = name_of([own.min(other), own.max(other)]) as f64 / u64::MAX as f64;
    DVec2::from_angle(turn * std::f64::consts::TAU) * if own < other { 1.0 } else { -1.0 }
}
