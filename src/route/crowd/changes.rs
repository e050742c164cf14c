//! Keeps a crowd in step with a world that changes.

use rayon::prelude::*;

use super::Crowd;
use super::boundary::Boundary;
use super::cohorts::CrowdWorld;
use super::course::Onward;
use super::escape::{Escape, FURTHEST_ESCAPE};
use super::member::{Member, Wish};
use super::touched::{Touched, WorldMark, place_again};
use crate::mesh::Scratch;
use crate::route::terrain::Terrain;
use crate::values::agent::AgentState;
use crate::values::error::QueryError;
use crate::values::frame::Frame;
use crate::values::point::Point;

/// The least seconds between tries by those who have no route, in a world that keeps changing.
const RETRY_SECONDS: f64 = 0.5;
/// A thread takes at least this many agents.
const AGENTS_PER_TASK: usize = 1024;

impl Crowd {
    /// For a world with no floor left.
    pub(super) fn lose_floor(&mut self) {
        self.mark = self.mark.map(WorldMark::forgotten);
        for (slot, member) in (0..).zip(&mut self.members) {
            let Some(member) = member else { continue };
            self.turns.release(member);
            member.strand();
            self.bodies[slot as usize] = member.body(slot);
        }
    }

    pub(super) fn follow_changes(&mut self, world: &impl CrowdWorld) -> Result<(), QueryError> {
        let before = *self.mark.get_or_insert_with(|| WorldMark::of(world.ground()));
        if before.frame.axes.is_flat() != world.ground().frame().axes.is_flat() && !self.is_empty() {
            return Err(QueryError::invalid(
                "a crowd cannot move between a flat world and one with heights; remove its agents first",
            ));
        }
        let Some(touched) = before.touched_since(world.ground()) else { return Ok(()) };
        self.cohorts.renew(world)?;
        self.mark = Some(WorldMark::of(world.ground()));
        self.queue.dead_ends.forget();
        self.is_retry_owed = true;
        let worlds = self.cohorts.worlds(world);
        let members = self.members.par_iter_mut().enumerate().with_min_len(AGENTS_PER_TASK);
        let concerned = members.filter_map(|(slot, member)| {
            let member = member.as_mut()?;
            let terrain = worlds.of(member.cohort).ground();
            let upset = Scratch::with(|scratch| member.take_in(terrain, scratch, before.frame, &touched));
            (upset != Upset::None).then_some((slot, upset))
        });
        for (slot, upset) in concerned.collect::<Vec<_>>() {
            let Some(member) = &mut self.members[slot] else { continue };
            if upset != Upset::Concerned {
                self.turns.release(member);
            }
            match upset {
                Upset::Stranded => member.strand(),
                Upset::Lost => member.restart(),
                _ => member.ask_for(Wish::Any),
            }
            self.gatherings.update(member);
            self.queue.offer(member, slot as u32);
            self.bodies[slot] = member.body(slot as u32);
        }
        Ok(())
    }

    /// Any change may have opened a route.
    pub(super) fn retry_routes(&mut self) {
        if !self.is_retry_owed || self.clock < self.retried_at + RETRY_SECONDS {
            return;
        }
        self.is_retry_owed = false;
        for (slot, member) in (0..).zip(&mut self.members) {
            let Some(member) = member.as_mut().filter(|member| member.state == AgentState::NoRoute) else {
                continue;
            };
            member.ask_for(Wish::Any);
            self.queue.offer(member, slot);
            self.retried_at = self.clock;
        }
    }
}

/// What a change did to an agent.
#[derive(Clone, Copy, PartialEq)]
enum Upset {
    None,
    /// It walks on until it has a new course.
    Concerned,
    /// Its course is of no use.
    Lost,
    Stranded,
}

impl Member {
    /// `frame` is the one that its numbers are in.
    fn take_in<T: Terrain>(
        &mut self,
        terrain: T,
        scratch: &mut Scratch,
        frame: Frame,
        touched: &Touched,
    ) -> Upset {
        let ([shown, landing], was_at) =
            ([self.shown(), self.position()].map(|at| frame.to_world(at)), self.spot.position);
        let is_lost = frame != terrain.frame() || self.state == AgentState::OffMap;
        if frame != terrain.frame() {
            self.change_frame(frame, terrain.frame());
        }
        // One that is on a link is shown far from its body.
        let (from, lag) =
            if self.state == AgentState::Crossing { (landing, 0.0) } else { (shown, self.lag.length()) };
        let is_near = touched.is_near(was_at, self.radius + self.boundary.known.max(lag));
        if is_near {
            self.boundary = Boundary::default();
        }
        let (mesh, query) = (terrain.planner().mesh, self.query(terrain.frame()));
        let kept = place_again(terrain, scratch, self.spot, self.height)
            .filter(|_| !is_lost && (!is_near || mesh.has_room(scratch, self.spot, terrain.radius(&query))));
        // A door may shut on the way of one that is still stepping out.
        let is_barred = |scratch: &mut Scratch, place: T::Place| {
            self.escape(&terrain, scratch, from, lag)
                .is_some_and(|escape| !escape.reaches(scratch, place.into()))
        };
        let kept = kept.filter(|&place| !(is_near && lag > 0.0 && is_barred(scratch, place)));
        if let Some(place) = kept {
            self.stand_at(terrain, place);
        } else {
            let Some(place) = self.way_out(terrain, scratch, from, lag) else { return Upset::Stranded };
            self.stand_at(terrain, place);
            self.boundary = Boundary::default();
            self.step_out_from(terrain.frame().to_grid(shown).unwrap_or(self.position()));
        }
        let is_cut = || {
            self.course
                .as_ref()
                .is_some_and(|course| touched.meets(course, (was_at, self.cursor.next), self.radius))
        };
        let is_cut_beyond = |onward: &Onward| touched.meets(&onward.course, (was_at, 1), self.radius);
        match self.state {
            _ if is_lost => Upset::Lost,
            AgentState::NoRoute => Upset::None,
            AgentState::Crossing if self.onward().is_some_and(is_cut_beyond) => Upset::Concerned,
            _ if kept.is_none() && is_near => Upset::Concerned,
            _ if self.is_on_its_way() && self.wish.is_none() && is_cut() => Upset::Concerned,
            _ => Upset::None,
        }
    }

    fn escape<'a>(
        &self,
        terrain: &'a impl Terrain,
        scratch: &mut Scratch,
        from: Point,
        lag: f64,
    ) -> Option<Escape<'a>> {
        let from = terrain.frame().to_grid(from).ok().filter(|_| !self.is_driven)?;
        Escape::new(terrain, scratch, from, [terrain.radius(&self.query(terrain.frame())), lag])
    }

    /// The nearest place with room that it can step straight to.
    fn way_out<T: Terrain>(
        &self,
        terrain: T,
        scratch: &mut Scratch,
        from: Point,
        lag: f64,
    ) -> Option<T::Place> {
        let query = self.query(terrain.frame());
        let far = query.snap(FURTHEST_ESCAPE * self.radius * terrain.frame().cell);
        let nearest =
            terrain.start(scratch, from, &query).or_else(|_| terrain.start(scratch, from, &far)).ok()?;
        match self.escape(&terrain, scratch, from, lag) {
            Some(escape) if !escape.reaches(scratch, nearest.into()) => {
                escape.search(scratch).map(|spot| terrain.place_at(scratch, spot))
            }
            _ => Some(nearest),
        }
    }

    /// Puts its numbers in the cells of another grid.
    fn change_frame(&mut self, from: Frame, to: Frame) {
        let position = to.to_grid(from.to_world(self.shown())).unwrap_or(self.position());
        (self.spot.position, self.height, self.lag) = (position.truncate(), position.z, Default::default());
        let scale = from.cell / to.cell;
        self.velocity = (from.heading.rotate(self.velocity) * scale).rotate(to.heading.with_y(-to.heading.y));
        for length in [&mut self.radius, &mut self.speed, &mut self.acceleration] {
            *length *= scale;
        }
    }

    /// It must hold no claim.
    fn strand(&mut self) {
        self.restart();
        (self.state, self.wish, self.velocity) = (AgentState::OffMap, None, Default::default());
    }
}
