//! The shortest way for a disc through a sleeve: the funnel's string, pushed out by the radius.
//!
//! A funnel over discs goes wrong where a later disc is met before an earlier one. So the funnel
//! runs for a point, and the band is then relaxed: a site that intrudes becomes a contact, and a
//! contact that no longer holds it is let go. Last, every straight is checked against all walls.

use std::f64::consts::{PI, TAU};
use std::ops::ControlFlow;

use glam::DVec2;

use super::arc::{Bend, STRAIGHT};
use super::sweep::{Flood, is_point, reach};
use super::{GateMesh, Scratch, Spot};
use crate::funnel::{Post, Side};
use crate::geom::{Stroke, TOLERANCE};
use crate::search::NONE;

/// How fast the room kept from one wall may change along it. Below 1 no disc swallows its neighbour.
const EASING: f64 = 0.5;

/// A site that the band must pass at a distance. The band's two ends are pegs too, with no site.
#[derive(Clone, Copy)]
struct Peg {
    site: u32,
    position: DVec2,
    /// Positive when the site is on the left.
    radius: f64,
    /// The first gate of the sleeve that ends here.
    gate: u32,
}

/// A peg that the band touches, and the straight that leaves it.
#[derive(Clone, Copy)]
struct Contact {
    peg: Peg,
    /// The legs of the funnel's string that the straights before and after it run beside.
    legs: [usize; 2],
    straight: Stroke,
    /// The straight's angle, unwrapped so that turns past half a circle keep their sign.
    heading: f64,
    state: State,
}

/// What the straight that leaves a contact is known to be clear of.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Nothing,
    Sleeve,
    AllWalls,
}

#[derive(Default)]
pub struct Band {
    /// Every site of the sleeve, in order.
    pegs: Vec<Peg>,
    /// The pegs near each leg of the string; leg `n` has those from `leg_starts[n]`.
    near: Vec<Peg>,
    leg_starts: Vec<usize>,
    contacts: Vec<Contact>,
    widest: f64,
    steps_left: usize,
}

impl GateMesh {
    /// The taut polyline between two legal spots through a sleeve whose gates the disc fits.
    ///
    /// It keeps up to `extra` more from walls where there is room. Returns nothing in the rare case
    /// that the band does not settle.
    pub fn taut(
        &self,
        scratch: &mut Scratch,
        ends: [Spot; 2],
        sleeve: &[u32],
        radius: f64,
        extra: f64,
    ) -> Option<Vec<DVec2>> {
        let [start, goal] = ends.map(|end| end.position);
        self.pull(&mut scratch.funnel, start, sleeve);
        let bends = scratch.funnel.finish(goal);
        let mut line = vec![start];
        if is_point(radius + extra) {
            line.extend(bends.iter().map(|post| post.position).chain([goal]));
            return Some(line);
        }
        let band = &mut scratch.band;
        band.list_pegs(self, sleeve, radius);
        if extra > 0.0 {
            band.widen(self, sleeve, [start, goal], radius, extra);
        }
        band.widest = radius + extra;
        band.lay(self, sleeve, [start, goal], bends);
        band.relax()?;
        while extra == 0.0 && !band.verify(self, &mut scratch.flood, ends, radius)? {
            band.relax()?;
        }
        let clear = band.flatten(self, &mut line);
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

impl Band {
    fn list_pegs(&mut self, mesh: &GateMesh, sleeve: &[u32], radius: f64) {
        self.pegs.clear();
        mesh.for_each_post(sleeve, |site, Post { position, side, gate }| {
            self.pegs.push(Peg { site, position, radius: radius * side.sign(), gate });
        });
    }

    /// Grows each peg by up to `extra`, as far as its gates and the band's ends allow.
    fn widen(&mut self, mesh: &GateMesh, sleeve: &[u32], ends: [DVec2; 2], radius: f64, extra: f64) {
        for side in Side::BOTH {
            let on_side = |peg: &&mut Peg| peg.radius.is_sign_positive() == (side == Side::Left);
            let mut wall: Vec<&mut Peg> = self.pegs.iter_mut().filter(on_side).collect();
            let mut room: Vec<f64> = (wall.iter())
                .map(|peg| {
                    let gates = sleeve[peg.gate as usize..]
                        .iter()
                        .take_while(|&&gate| mesh.post_site(gate, side) == peg.site);
                    let limits = gates
                        .map(|&gate| mesh.width(gate) / 2.0)
                        .chain(ends.map(|end| end.distance(peg.position)));
                    limits.fold(radius + extra, f64::min)
                })
                .collect();
            let forwards = (1..wall.len()).map(|index| (index - 1, index));
            for (from, to) in forwards.clone().chain(forwards.rev().map(|(a, b)| (b, a))) {
                room[to] =
                    room[to].min(room[from] + EASING * wall[from].position.distance(wall[to].position));
            }
            wall.iter_mut().zip(room).for_each(|(peg, room)| peg.radius = room.max(radius) * side.sign());
        }
    }

    /// Starts from the funnel's string, and lists the pegs that are near enough each leg to matter.
    fn lay(&mut self, mesh: &GateMesh, sleeve: &[u32], [start, goal]: [DVec2; 2], bends: &[Post]) {
        let end = |position, gate| Peg { site: NONE, position, radius: 0.0, gate };
        let first_at = |pegs: &[Peg], gate: u32| pegs.partition_point(|peg| peg.gate < gate);
        let peg_at = |post: &Post| {
            // The first gate brings two pegs, left then right; every other gate brings one.
            self.pegs[post.gate as usize + usize::from(post.gate > 0 || post.side == Side::Right)]
        };
        let pegs = [end(start, 0)]
            .into_iter()
            .chain(bends.iter().map(peg_at))
            .chain([end(goal, sleeve.len() as u32)]);
        self.contacts.clear();
        self.contacts.extend(pegs.enumerate().map(|(index, peg)| Contact {
            peg,
            legs: [index.saturating_sub(1), index],
            straight: Stroke::default(),
            heading: 0.0,
            state: State::Nothing,
        }));
        self.near.clear();
        self.leg_starts.clear();
        let mut heading = 0.0;
        for index in 0..self.contacts.len() - 1 {
            let [from, to] = [index, index + 1].map(|index| self.contacts[index].peg);
            let leg = Stroke::between(from.position, to.position);
            // The string turns towards each peg by up to half a circle.
            heading = unwrap(leg.direction.to_angle(), heading + from.radius.signum() * PI / 2.0);
            self.contacts[index].heading = heading;
            self.leg_starts.push(self.near.len());

            let holds_to = |gate: &&u32| mesh.origin(**gate) == to.site || mesh.target(**gate) == to.site;
            let past_to = to.gate + sleeve[to.gate as usize..].iter().take_while(holds_to).count() as u32;
            let first = first_at(&self.pegs, from.gate);
            let opposite = self.pegs[..first].iter().rfind(|peg| peg.radius.signum() != from.radius.signum());
            let window = &self.pegs[first..first_at(&self.pegs, past_to + 1).max(first)];
            self.near.extend(opposite.into_iter().chain(window).filter(|peg| {
                let local = leg.local(peg.position);
                leg.squared_gap(local) < 4.0 * self.widest * self.widest
                    && local.y * peg.radius.signum() > -TOLERANCE
            }));
        }
        self.leg_starts.push(self.near.len());
        self.steps_left = 64 + 8 * (self.contacts.len() + self.near.len());
    }

    /// Adds and drops contacts until the band is taut and clear of the sleeve's pegs.
    fn relax(&mut self) -> Option<()> {
        let mut index = 0;
        while index + 1 < self.contacts.len() {
            let next = self.contacts[index + 1].peg;
            let contact = &mut self.contacts[index];
            if contact.state == State::Nothing {
                self.steps_left = self.steps_left.checked_sub(1)?;
                contact.straight =
                    Stroke::tangent(contact.peg.position, contact.peg.radius, next.position, next.radius)?;
                contact.heading = unwrap(contact.straight.direction.to_angle(), contact.heading);
            }
            if index > 0 && self.turn_at(index) < -STRAIGHT {
                let slack = self.contacts.remove(index);
                index -= 1;
                self.contacts[index].heading = self.contacts[index].heading.midpoint(slack.heading);
                self.contacts[index].state = State::Nothing;
            } else if self.contacts[index].state != State::Nothing {
                index += 1;
            } else if let Some((peg, leg)) = self.deepest_peg(index) {
                self.insert_after(index, peg, [leg, leg]);
            } else {
                self.contacts[index].state = State::Sleeve;
            }
        }
        Some(())
    }

    fn turn_at(&self, index: usize) -> f64 {
        (self.contacts[index].heading - self.contacts[index - 1].heading)
            * self.contacts[index].peg.radius.signum()
    }

    fn insert_after(&mut self, index: usize, peg: Peg, legs: [usize; 2]) {
        self.contacts[index].state = State::Nothing;
        self.contacts.insert(index + 1, Contact { peg, legs, ..self.contacts[index] });
    }

    /// The peg that intrudes furthest on a straight, and its leg.
    fn deepest_peg(&self, index: usize) -> Option<(Peg, usize)> {
        let (from, to) = (&self.contacts[index], &self.contacts[index + 1]);
        let mut deepest = (TOLERANCE, None);
        for leg in from.legs[1].min(to.legs[0])..=from.legs[1].max(to.legs[0]) {
            for peg in &self.near[self.leg_starts[leg]..self.leg_starts[leg + 1]] {
                let local = from.straight.local(peg.position);
                let gap = local.y * peg.radius.signum();
                // A peg far over on the wrong side belongs to the other leg of a hairpin.
                let beside = local.x > 0.0 && local.x < from.straight.length && gap > -1.5 * self.widest;
                if beside && peg.radius.abs() - gap > deepest.0 {
                    deepest = (peg.radius.abs() - gap, Some((*peg, leg)));
                }
            }
        }
        deepest.1
    }

    /// Checks the straights against every wall, since those outside the sleeve can intrude near its ends.
    /// Says whether all are clear; if not, the first intruder has become a contact.
    fn verify(&mut self, mesh: &GateMesh, flood: &mut Flood, ends: [Spot; 2], radius: f64) -> Option<bool> {
        for index in 0..self.contacts.len() - 1 {
            let (from, to) = (self.contacts[index], self.contacts[index + 1]);
            if from.state == State::AllWalls {
                continue;
            }
            let triangle_by = |peg: Peg, end: Spot| match peg.site {
                NONE => Some(end.triangle),
                site => mesh.facing(site, -from.straight.direction.perp() * peg.radius.signum()),
            };
            let mut nearest = (f64::INFINITY, NONE);
            let _ = mesh.sweep::<()>(
                flood,
                triangle_by(from.peg, ends[0])?,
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
                let peg = Peg {
                    site,
                    position,
                    radius: radius.copysign(from.straight.local(position).y),
                    gate: NONE,
                };
                self.insert_after(index, peg, [to.legs[0], from.legs[1]]);
                return (gap.sqrt() <= reach(radius)).then_some(false);
            }
            if !flood.seen.contains(triangle_by(to.peg, ends[1])?) {
                return None;
            }
            self.contacts[index].state = State::AllWalls;
        }
        Some(true)
    }

    fn flatten(&self, mesh: &GateMesh, line: &mut Vec<DVec2>) -> bool {
        (1..self.contacts.len() - 1).fold(true, |clear, index| {
            let (Peg { site, radius, .. }, arrival) =
                (self.contacts[index].peg, self.contacts[index - 1].straight.direction);
            mesh.flatten(&Bend { site, radius, arrival, turn: self.turn_at(index) }, line) && clear
        })
    }
}

/// The angle that points the same way as `angle` and is nearest to `hint`.
fn unwrap(angle: f64, hint: f64) -> f64 {
    angle + TAU * ((hint - angle) / TAU).round()
}
