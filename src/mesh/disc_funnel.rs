//! The shortest line for a disc through a row of gates, treating each corner as a disc of the agent's radius.
//!
//! The plain funnel goes wrong on discs where a later one is met before an earlier one. So it
//! runs for a point, and its line is then relaxed: a site that intrudes becomes a contact, and a
//! contact that no longer holds it is let go. Last, every straight is checked against all walls.

use std::f64::consts::{PI, TAU};
use std::ops::ControlFlow;

use glam::DVec2;

use super::arc::{ArcSteps, Bend, STRAIGHT};
use super::sweep::{Reached, is_point, reach};
use super::{Channel, GateMesh, Scratch, Spot};
use crate::base::NONE;
use crate::base::funnel::{GateEnd, Side};
use crate::base::geom::{Stroke, TOLERANCE, angle_between};

/// How fast the room kept from one wall may change along it. Below 1 no disc swallows its neighbour.
const EASING: f64 = 0.5;

/// In the units of [`bearing`].
const HALF_TURN: f64 = 2.0;

/// A site that the line must pass at a distance. The line's two ends count too, with no site.
#[derive(Clone, Copy)]
struct KeepOut {
    site: u32,
    position: DVec2,
    /// Positive when the site is on the left.
    radius: f64,
    /// Its place among the channel's posts, if it is one.
    post: u32,
}

/// A keep-out disc that the line touches, and the straight that leaves it.
#[derive(Clone, Copy)]
struct Contact {
    keep_out: KeepOut,
    /// The legs of the funnel's string that the straights before and after it run beside.
    legs: [usize; 2],
    straight: Stroke,
    /// The straight's bearing, unwrapped so that turns past half a circle keep their sign.
    heading: f64,
    state: Checked,
}

/// What the straight that leaves a contact is known to be clear of.
#[derive(Clone, Copy, PartialEq)]
enum Checked {
    Nothing,
    Sleeve,
    AllWalls,
}

#[derive(Default)]
pub struct DiscFunnel {
    /// The distance to keep from each of the channel's posts, if they differ.
    rooms: Vec<f64>,
    /// The keep-out discs near each leg of the string; leg `n` has those from `leg_starts[n]`.
    near: Vec<KeepOut>,
    leg_starts: Vec<usize>,
    contacts: Vec<Contact>,
    widest: f64,
    steps_left: usize,
}

impl GateMesh {
    /// The taut polyline between two legal spots through a sleeve whose gates the disc fits.
    ///
    /// It keeps up to `extra` more from walls where there is room. Returns nothing in the rare case
    /// that the line does not settle.
    pub fn taut(
        &self,
        scratch: &mut Scratch,
        ends: [Spot; 2],
        sleeve: &[u32],
        radius: f64,
        extra: f64,
    ) -> Option<Vec<DVec2>> {
        scratch.channel.restart().extend_gates(self, sleeve);
        self.taut_in_channel(scratch, ends, radius, extra)
    }

    /// As [`Self::taut`], through the scratch's channel.
    pub fn taut_in_channel(
        &self,
        scratch: &mut Scratch,
        ends: [Spot; 2],
        radius: f64,
        extra: f64,
    ) -> Option<Vec<DVec2>> {
        let ([start, goal], channel) = (ends.map(|end| end.position), &scratch.channel);
        channel.pull(&mut scratch.funnel, start);
        let bends = scratch.funnel.finish(goal);
        let mut line = Vec::with_capacity(if is_point(radius) { 1 } else { 4 } * bends.len() + 2);
        line.push(start);
        if is_point(radius + extra) {
            line.extend(bends.iter().map(|post| post.position).chain([goal]));
            return Some(line);
        }
        let disc_funnel = &mut scratch.disc_funnel;
        disc_funnel.rooms.clear();
        if extra > 0.0 {
            disc_funnel.widen(channel, [start, goal], radius, extra);
        }
        disc_funnel.widest = radius + extra;
        disc_funnel.lay(channel, [start, goal], bends);
        disc_funnel.relax()?;
        while extra == 0.0 && !disc_funnel.verify(self, channel, &mut scratch.reached, ends, radius)? {
            disc_funnel.relax()?;
        }
        let clear = disc_funnel.flatten(self, &mut line);
        line.push(goal);
        // Arcs of mixed radii have no shortcut to being checked.
        let arrives = |scratch: &mut Scratch| {
            let last_bend = line[1..line.len() - 1]
                .iter()
                .try_fold(ends[0], |at, &next| self.walk(scratch, at, next, radius));
            last_bend.is_some_and(|at| self.joins(scratch, [at, ends[1]], radius))
        };
        (if extra > 0.0 { arrives(scratch) } else { clear }).then_some(line)
    }
}

impl DiscFunnel {
    fn keep_out(&self, &GateEnd { position, side, site, index }: &GateEnd) -> KeepOut {
        let room = self.rooms.get(index as usize).copied().unwrap_or(self.widest);
        KeepOut { site, position, radius: room * side.sign(), post: index }
    }

    /// Grows each keep-out disc by up to `extra`, as far as its gates and the line's ends allow.
    fn widen(&mut self, channel: &Channel, ends: [DVec2; 2], radius: f64, extra: f64) {
        let (posts, rooms) = (&channel.posts, &mut self.rooms);
        rooms.extend(
            posts.iter().map(|post| {
                ends.iter().map(|end| end.distance(post.position)).fold(radius + extra, f64::min)
            }),
        );
        for portal in (1..posts.len()).map(|index| channel.portal_at(index)) {
            let half = portal[0].position.distance(portal[1].position) / 2.0;
            portal.iter().for_each(|post| rooms[post.index as usize] = rooms[post.index as usize].min(half));
        }
        for side in Side::BOTH {
            let wall: Vec<&GateEnd> = posts.iter().filter(|post| post.side == side).collect();
            let forwards = wall.windows(2).map(|pair| (pair[0], pair[1]));
            for (from, to) in forwards.clone().chain(forwards.rev().map(|(a, b)| (b, a))) {
                let eased = rooms[from.index as usize] + EASING * from.position.distance(to.position);
                rooms[to.index as usize] = rooms[to.index as usize].min(eased);
            }
        }
        rooms.iter_mut().for_each(|room| *room = room.max(radius));
    }

    /// Starts from the funnel's string, and lists the keep-out discs that are near enough each leg to matter.
    fn lay(&mut self, Channel { posts, .. }: &Channel, [start, goal]: [DVec2; 2], bends: &[GateEnd]) {
        let end = |position| KeepOut { site: NONE, position, radius: 0.0, post: NONE };
        let (mut contacts, mut near) = (std::mem::take(&mut self.contacts), std::mem::take(&mut self.near));
        let keep_outs =
            [end(start)].into_iter().chain(bends.iter().map(|post| self.keep_out(post))).chain([end(goal)]);
        contacts.clear();
        contacts.extend(keep_outs.enumerate().map(|(index, keep_out)| Contact {
            keep_out,
            legs: [index.saturating_sub(1), index],
            straight: Stroke::default(),
            heading: 0.0,
            state: Checked::Nothing,
        }));
        near.clear();
        self.leg_starts.clear();
        let mut heading = 0.0;
        for index in 0..contacts.len() - 1 {
            let (from, to) = (contacts[index].keep_out, contacts[index + 1].keep_out);
            let leg = Stroke::between(from.position, to.position);
            // The string turns towards each keep-out disc by up to half a circle.
            heading = unwrap(bearing(leg.direction), heading + from.radius.signum() * HALF_TURN / 2.0);
            contacts[index].heading = heading;
            self.leg_starts.push(near.len());

            // The leg runs beside every post from the portal where its first end comes in to where its last drops out.
            let (first, after) =
                (if index == 0 { 0 } else { from.post as usize }, (to.post as usize).saturating_add(1));
            let last = (after..posts.len())
                .find(|&next| posts[next].side == posts[after - 1].side)
                .map_or(posts.len(), |next| next + 1);
            let opposite = posts[..first].iter().rfind(|post| post.side != posts[first].side);
            let is_near = |post: &&GateEnd| {
                let local = leg.local(post.position);
                leg.squared_gap(local) < 4.0 * self.widest * self.widest
                    && local.y * post.side.sign() > -TOLERANCE
            };
            near.extend(
                opposite
                    .into_iter()
                    .chain(&posts[first..last.max(first)])
                    .filter(is_near)
                    .map(|post| self.keep_out(post)),
            );
        }
        self.leg_starts.push(near.len());
        (self.contacts, self.near) = (contacts, near);
        self.steps_left = 64 + 8 * (self.contacts.len() + self.near.len());
    }

    /// Adds and drops contacts until the line is taut and clear of the sleeve's keep-out discs.
    fn relax(&mut self) -> Option<()> {
        let mut index = 0;
        while index + 1 < self.contacts.len() {
            let next = self.contacts[index + 1].keep_out;
            let contact = &mut self.contacts[index];
            if contact.state == Checked::Nothing {
                self.steps_left = self.steps_left.checked_sub(1)?;
                contact.straight = Stroke::tangent(
                    contact.keep_out.position,
                    contact.keep_out.radius,
                    next.position,
                    next.radius,
                )?;
                contact.heading = unwrap(bearing(contact.straight.direction), contact.heading);
            }
            if index > 0 && self.turn_at(index) < -STRAIGHT {
                let slack = self.contacts.remove(index);
                index -= 1;
                self.contacts[index].heading = self.contacts[index].heading.midpoint(slack.heading);
                self.contacts[index].state = Checked::Nothing;
            } else if self.contacts[index].state != Checked::Nothing {
                index += 1;
            } else if let Some((keep_out, leg)) = self.deepest_keep_out(index) {
                self.insert_after(index, keep_out, [leg, leg]);
            } else {
                self.contacts[index].state = Checked::Sleeve;
            }
        }
        Some(())
    }

    fn turn_at(&self, index: usize) -> f64 {
        (self.contacts[index].heading - self.contacts[index - 1].heading)
            * self.contacts[index].keep_out.radius.signum()
    }

    fn insert_after(&mut self, index: usize, keep_out: KeepOut, legs: [usize; 2]) {
        self.contacts[index].state = Checked::Nothing;
        self.contacts.insert(index + 1, Contact { keep_out, legs, ..self.contacts[index] });
    }

    /// The keep-out disc that intrudes furthest on a straight, and its leg.
    fn deepest_keep_out(&self, index: usize) -> Option<(KeepOut, usize)> {
        let (from, to) = (&self.contacts[index], &self.contacts[index + 1]);
        let mut deepest = (TOLERANCE, None);
        for leg in from.legs[1].min(to.legs[0])..=from.legs[1].max(to.legs[0]) {
            for keep_out in &self.near[self.leg_starts[leg]..self.leg_starts[leg + 1]] {
                let local = from.straight.local(keep_out.position);
                let gap = local.y * keep_out.radius.signum();
                // A keep-out disc far over on the wrong side belongs to the other leg of a hairpin.
                let beside = local.x > 0.0 && local.x < from.straight.length && gap > -1.5 * self.widest;
                if beside && keep_out.radius.abs() - gap > deepest.0 {
                    deepest = (keep_out.radius.abs() - gap, Some((*keep_out, leg)));
                }
            }
        }
        deepest.1
    }

    /// Checks the straights against every wall, since those outside the sleeve can intrude near its ends.
    /// Says whether all are clear; if not, the first intruder has become a contact.
    fn verify(
        &mut self,
        mesh: &GateMesh,
        channel: &Channel,
        reached: &mut Reached,
        ends: [Spot; 2],
        radius: f64,
    ) -> Option<bool> {
        for index in 0..self.contacts.len() - 1 {
            let (from, to) = (self.contacts[index], self.contacts[index + 1]);
            if from.state == Checked::AllWalls
                || channel.surrounds(&from.straight, reach(radius), [from.keep_out.post, to.keep_out.post])
            {
                self.contacts[index].state = Checked::AllWalls;
                continue;
            }
            let triangle_by = |keep_out: KeepOut, end: Spot| match keep_out.site {
                NONE => Some(end.triangle),
                site => mesh.facing(site, -from.straight.direction.perp() * keep_out.radius.signum()),
            };
            let mut nearest = (f64::INFINITY, NONE);
            let _ = mesh.sweep::<()>(
                reached,
                triangle_by(from.keep_out, ends[0])?,
                &from.straight,
                reach(radius),
                |wall| {
                    for site in [mesh.origin(wall), mesh.target(wall)] {
                        let gap = from.straight.squared_gap(from.straight.local(mesh.site(site)));
                        if gap < nearest.0 {
                            nearest = (gap, site);
                        }
                    }
                    ControlFlow::Continue(())
                },
            );
            let (gap, site) = nearest;
            if site != NONE {
                let position = mesh.site(site);
                let keep_out = KeepOut {
                    site,
                    position,
                    radius: radius.copysign(from.straight.local(position).y),
                    post: NONE,
                };
                self.insert_after(index, keep_out, [to.legs[0], from.legs[1]]);
                return (gap.sqrt() <= reach(radius)).then_some(false);
            }
            if !reached.seen.contains(triangle_by(to.keep_out, ends[1])?) {
                return None;
            }
            self.contacts[index].state = Checked::AllWalls;
        }
        Some(true)
    }

    fn flatten(&self, mesh: &GateMesh, line: &mut Vec<DVec2>) -> bool {
        let mut steps = ArcSteps::new(self.widest);
        (1..self.contacts.len() - 1).fold(true, |clear, index| {
            let (Contact { keep_out, straight, .. }, arrival) =
                (&self.contacts[index], self.contacts[index - 1].straight.direction);
            if keep_out.radius.abs() != steps.radius {
                steps = ArcSteps::new(keep_out.radius.abs());
            }
            let side = if keep_out.radius.is_sign_positive() { Side::Left } else { Side::Right };
            // Bearings count the whole turns, and the directions give the exact angle.
            let (rough, angle) = (
                self.turn_at(index) / HALF_TURN * PI,
                angle_between(arrival, straight.direction) * side.sign(),
            );
            let turn = if (rough - angle).abs() < PI {
                angle
            } else {
                angle + TAU * ((rough - angle) / TAU).round()
            };
            mesh.flatten(&Bend { site: keep_out.site, side, arrival, turn }, &steps, line) && clear
        })
    }
}

/// Rises with a direction's angle, by a half turn in each half of the circle, and needs no trigonometry.
fn bearing(direction: DVec2) -> f64 {
    (1.0 - direction.x / (direction.x.abs() + direction.y.abs())).copysign(direction.y)
}

/// The bearing that points the same way as `bearing` and is nearest to `hint`.
fn unwrap(bearing: f64, hint: f64) -> f64 {
    let turns = (hint - bearing) / (2.0 * HALF_TURN);
    bearing + 2.0 * HALF_TURN * f64::from((turns + 0.5_f64.copysign(turns)) as i32)
}
