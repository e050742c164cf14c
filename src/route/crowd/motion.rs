//! One agent's step: aim along the course, swerve, give way, brake, and move as far as is safe.

use glam::{DVec2, DVec3, Vec2};

use super::body::{Body, Rank, Standing};
use super::cursor::Lookout;
use super::gatherings::Gatherings;
use super::jostle::{self, Jostler, Nearby};
use super::lanes::Oncoming;
use super::limits::{Limit, nearest_allowed};
use super::member::{Claim, LOOK_SECONDS, Member, Wish};
use super::senses::Senses;
use super::swerve::{HORIZON, Swerves, Threat};
use crate::mesh::Scratch;
use crate::route::terrain::Terrain;
use crate::values::agent::AgentState;

/// The share of its acceleration that an agent plans to stop with.
const BRAKING: f64 = 0.7;
/// It looks at the agents that it would meet if they stood still for this share of the horizon, or came towards it.
const FORESIGHT: f64 = 1.2;
/// The furthest that it looks, in radii.
const LONGEST_SIGHT: f64 = 24.0;
/// It passes others at this many times the sum of their radii.
const BERTH: f32 = 1.2;
/// When it is losing this share of its speed, it stops swerving and queues.
const OUT_OF_PATIENCE: f64 = 0.7;
/// Within this many radii of its goal, it leaves its lane.
const LAST_STRETCH: f64 = 8.0;
/// It remembers turning aside for about this many seconds.
const DRIFT_SECONDS: f64 = 1.5;
/// A speed below this share of its own is rest.
const AT_REST: f64 = 1e-3;

/// What all agents share in one step.
pub struct Motion<'a, T> {
    pub terrain: T,
    pub seconds: f64,
    pub gatherings: &'a Gatherings,
    pub swerves: &'a Swerves,
}

impl<T: Terrain> Motion<'_, T> {
    /// Moves an agent, and replaces its body.
    pub fn advance(
        &self,
        scratch: &mut Scratch,
        senses: &mut Senses<T>,
        member: &mut Member,
        body: &mut Body,
    ) {
        if member.is_dozing && member.look_in > self.seconds && member.lag == DVec3::ZERO {
            member.look_in -= self.seconds;
            body.has_request = false;
            return;
        }
        if !member.is_driven && member.state != AgentState::OffMap {
            senses.restart(self.terrain);
            senses.find_nearby(scratch, member, body.slot, member.speed * self.seconds);
            if member.state != AgentState::Crossing {
                return self.walk_on(scratch, senses, member, body);
            }
            if !member.has_manual_links {
                member.cross(jostle::overlaps(&senses.nearby), self.seconds);
            }
        }
        *body = member.body(body.slot);
    }

    fn walk_on(&self, scratch: &mut Scratch, senses: &mut Senses<T>, member: &mut Member, body: &mut Body) {
        let (slot, seconds, stride) = (body.slot, self.seconds, member.speed * self.seconds);
        let top_speed = member.speed - member.step_out(stride) / seconds;
        let (heading, pace) = self.aim(scratch, member, stride);
        member.look_in -= seconds;
        if member.look_in <= 0.0 {
            member.look_in = member.look_in.rem_euclid(LOOK_SECONDS);
            self.look_ahead(scratch, senses, member, slot, (heading, pace));
        }
        let mut intent = heading.rotate(member.lane.rotate(member.swerve).as_dvec2()) * pace;
        let (mut jostler, mut pushed_by) = (None, None);
        if !senses.nearby.is_empty() {
            let queued_for = (member.state == AgentState::Waiting).then_some(heading);
            let (rank, rim_of) = (body.rank.max(member.rank(slot)), member.rim_of(self.gatherings));
            let jostler = jostler.insert(Jostler { rank, speed: member.speed, queued_for, rim_of });
            (intent, pushed_by) = jostler.give_way(&senses.nearby, intent);
        }
        let is_against = |pusher: &Body| pusher.intent.dot(heading.as_vec2()) < 0.0;
        let shover = pushed_by.filter(|pusher| pusher.insists);
        if intent != DVec2::ZERO || member.velocity != DVec2::ZERO {
            senses.find_walls(scratch, member, stride);
            // Between two corners that it just fits, the moves allowed are tiny but lead through.
            let (mut velocity, is_urged) =
                (intent, intent.length_squared() >= (AT_REST * member.speed).powi(2));
            if let Some(jostler) = jostler {
                let away = |pusher: &Body| (member.spot.position - pusher.position).normalize_or_zero();
                let backing = pushed_by
                    .filter(|pusher| pusher.insists || pusher.rank.is_at_least(Standing::Passing))
                    .filter(|pusher| member.is_on_its_way() && is_against(pusher))
                    .and_then(|pusher| jostle::back_out(&senses.limits, pusher, away(pusher), intent));
                intent = backing.map_or(intent, |backing| backing.clamp_length_max(member.speed));
                intent = jostler.along_walls(&senses.limits, intent, shover.map(away), seconds);
                velocity = jostler.brake(&senses.nearby, intent);
            }
            self.walk(scratch, senses, member, (velocity, is_urged), top_speed);
        }
        if member.course.is_some() {
            member.mind_pinning(shover.is_some_and(is_against), seconds);
            let left = member.cursor.left(member.spot.position);
            member.review(left, pushed_by.is_some(), &senses.nearby, self.gatherings, seconds);
        }
        member.is_dozing = senses.nearby.is_empty()
            && member.velocity == DVec2::ZERO
            && !member.is_walking()
            && member.return_in.is_none();
        if member.ends_at_link {
            member.try_link(self.terrain, scratch, stride);
        }
        *body = member.body(slot);
        if member.state != AgentState::Crossing {
            body.heading = if member.is_on_its_way() { heading.as_vec2() } else { Vec2::ZERO };
            body.has_request |= member.has_turn_to_settle();
            push(member, body, (intent, pushed_by), &senses.nearby);
        }
    }

    /// The direction and speed that it would take alone.
    fn aim(&self, scratch: &mut Scratch, member: &mut Member, stride: f64) -> (DVec2, f64) {
        let Some(course) = member.course.as_deref().filter(|_| member.is_walking()) else {
            return (DVec2::X, 0.0);
        };
        let (here, radius, mesh) = (member.spot.position, member.radius, self.terrain.planner().mesh);
        let lookout =
            Lookout { clearance: 0.7 * radius, leeway: 0.3 * radius, slack: radius, sight: 16.0 * radius };
        member.cursor.pass_bends(course, here, stride.clamp(0.1 * radius, radius));
        // One that is lost has asked for a path already, and looking in every step would be slow.
        let is_in_sight = member.wish == Some(Wish::Own)
            || member.cursor.keep_in_sight(mesh, scratch, course, member.spot, lookout);
        let aim = member.cursor.aim();
        let room =
            member.room_to_queue().unwrap_or(member.left + if member.ends_at_link { radius } else { 0.0 });
        let pace =
            member.speed.min((2.0 * BRAKING * member.acceleration * room).sqrt()).min(room / self.seconds);
        if !is_in_sight {
            member.ask_for(Wish::Own);
        }
        ((aim - here).normalize_or(DVec2::X), pace)
    }

    /// Chooses the lane and the swerve that keep it clear of others.
    fn look_ahead(
        &self,
        scratch: &mut Scratch,
        senses: &mut Senses<T>,
        member: &mut Member,
        slot: u32,
        (heading, pace): (DVec2, f64),
    ) {
        let before = std::mem::replace(&mut member.swerve, Vec2::X);
        member.drift += (before.y - member.drift) * (LOOK_SECONDS / DRIFT_SECONDS) as f32;
        (member.lane, member.is_skirting) = (Vec2::X, false);
        if pace < AT_REST * member.speed || member.state == AgentState::Arrived {
            return;
        }
        let (here, radius) = (member.spot.position, member.radius);
        let sight = (FORESIGHT * f64::from(HORIZON) * pace).min(LONGEST_SIGHT * radius);
        let circle = (here + heading * (0.4 * sight), 0.5 * sight + radius);
        let mut oncoming = Oncoming::new(here, heading, radius);
        senses.watch(scratch, member, slot, circle, here + heading * (2.0 * radius), &mut oncoming);
        if senses.watched.is_empty() {
            return;
        }
        let way_round =
            self.gatherings.way_round(member, heading, senses.watched.iter().map(|&(_, other)| other));
        let lane =
            oncoming.turn().filter(|_| member.claim == Claim::None && member.left > LAST_STRETCH * radius);
        (member.lane, member.is_skirting) = (way_round.or(lane).unwrap_or(Vec2::X), way_round.is_some());
        if member.impatience < OUT_OF_PATIENCE {
            senses.find_walls(scratch, member, (member.speed * self.seconds).max(radius));
            member.swerve =
                self.swerve(senses, member, (heading.rotate(member.lane.as_dvec2()), pace), before);
        }
    }

    /// The turn and share of its pace that best avoid those that it watches.
    fn swerve(
        &self,
        senses: &Senses<T>,
        member: &Member,
        (heading, pace): (DVec2, f64),
        before: Vec2,
    ) -> Vec2 {
        let (here, own) = (member.spot.position, DVec2::new(heading.x, -heading.y));
        let (scaled, weight) = ((own / pace).as_vec2(), (1.0 - member.impatience / OUT_OF_PATIENCE) as f32);
        let threat = |other: &Body| Threat {
            offset: scaled.rotate((other.position - here).as_vec2()),
            velocity: scaled.rotate(other.velocity),
            berth: BERTH * (member.radius as f32 + other.radius) / pace as f32,
            weight,
        };
        let will_swerve = |other: &Body| {
            other.rank.priority() < member.priority && other.heading.dot(heading.as_vec2()) < 0.0
        };
        let minded = senses
            .watched
            .iter()
            .filter(|(_, other)| !will_swerve(other) && !senses.is_screened(here, other.position));
        let wall = |wall: &Limit| Limit { towards: own.rotate(wall.towards), room: wall.room / pace };
        let (threats, walls) = (minded.map(|(_, other)| threat(other)), senses.limits.iter().map(wall));
        self.swerves.choose(threats, walls, (before, member.drift), (member.left / pace) as f32)
    }

    /// Moves as near to a velocity as its acceleration, the walls and the other agents allow.
    fn walk(
        &self,
        scratch: &mut Scratch,
        senses: &mut Senses<T>,
        member: &mut Member,
        (velocity, is_urged): (DVec2, bool),
        top_speed: f64,
    ) {
        let (seconds, stride) = (self.seconds, member.speed * self.seconds);
        let within_reach = senses.nearby.iter().take_while(|other| other.gap < 2.0 * stride);
        senses.limits.extend(within_reach.filter(|other| other.is_solid()).map(Nearby::limit));
        let wanted = nearest_allowed(&senses.limits, velocity * seconds) / seconds;
        let reached = member.velocity.move_towards(wanted, member.acceleration * seconds);
        let step = nearest_allowed(&senses.limits, reached.clamp_length_max(top_speed.max(0.0)) * seconds);
        let is_at_rest = !is_urged && reached.length_squared() < (AT_REST * member.speed).powi(2);
        let has_moved = !is_at_rest && member.walk_to(self.terrain, scratch, member.spot.position + step);
        let step = if has_moved { step } else { DVec2::ZERO };
        member.velocity = step / seconds;
        member.boundary.allow_for(step.length());
    }
}

/// Writes on an agent's body what it asks of the others, for itself or for the one that pushes it.
fn push(member: &Member, body: &mut Body, (intent, pushed_by): (DVec2, Option<&Body>), others: &[Nearby]) {
    body.insists = member.insists();
    if jostle::overlaps(others) {
        // Those who stand round it must make room.
        body.rank = body.rank.max(Rank::new(Standing::Passing, member.priority, member.left, body.slot));
        body.insists = true;
    }
    if let Some((pusher, rank)) = pushed_by.and_then(|pusher| Some((pusher, pusher.rank.passed_on()?))) {
        (body.rank, body.bound_for, body.insists) = (body.rank.max(rank), pusher.bound_for, pusher.insists);
    }
    let is_meek = member.is_settling || (member.is_skirting && !body.insists);
    body.intent = if is_meek && pushed_by.is_none() { Vec2::ZERO } else { intent.as_vec2() };
}
