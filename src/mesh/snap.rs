//! The nearest place where a disc fits, reached without crossing a wall.
//!
//! The answer touches one wall or two. Candidates are tried nearest first, and each failure
//! names a wall, whose offset curve at the disc's radius yields more candidates. Round a spike they can run out
//! before every wall that matters is named, so then the nearest walls are added and it goes on.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use glam::DVec2;

use super::{GateMesh, Scratch, Spot, edges_of, is_point};
use crate::base::geom::{Stroke, TOLERANCE, closest_on_outline, distance_to_segment, orient};

/// A point agent this near a site stands on it: from any nearer, rounding decides the site's direction.
pub const ON_SITE: f64 = 100.0 * TOLERANCE;
/// How many of the nearest walls are added when the candidates run out.
const WALLS_ADDED: usize = 24;

/// Part of the curve that a disc's centre follows as it rolls along a wall.
#[derive(Clone, Copy)]
enum OffsetCurve {
    Circle(DVec2),
    Line(Stroke),
}

struct Candidates {
    target: DVec2,
    limit: f64,
    radius: f64,
    /// The bits of each candidate's distance, x and y.
    queue: BinaryHeap<Reverse<[u64; 3]>>,
    curves: Vec<OffsetCurve>,
    walls: Vec<[DVec2; 2]>,
    known_walls: HashSet<u32>,
    known_sites: HashSet<u32>,
}

impl Candidates {
    fn offer(&mut self, point: DVec2) {
        let distance = point.distance(self.target);
        // Outlines that do not meet give NaN, which fails this test too.
        if distance <= self.limit + TOLERANCE {
            self.queue.push(Reverse([distance, point.x, point.y].map(f64::to_bits)));
        }
    }

    fn pop(&mut self) -> Option<DVec2> {
        self.queue.pop().map(|Reverse([_, x, y])| DVec2::new(f64::from_bits(x), f64::from_bits(y)))
    }

    fn add_wall(&mut self, mesh: &GateMesh, wall: u32) {
        if !self.known_walls.insert(wall) {
            return;
        }
        let [a, b] = mesh.ends(wall);
        self.walls.push([a, b]);
        let shift = (b - a).normalize().perp() * self.radius;
        self.add_curve(OffsetCurve::Line(Stroke::between(a + shift, b + shift)));
        for site in [mesh.origin(wall), mesh.target(wall)] {
            if self.known_sites.insert(site) {
                self.add_curve(OffsetCurve::Circle(mesh.site(site)));
            }
        }
    }

    fn add_curve(&mut self, curve: OffsetCurve) {
        self.offer(match curve {
            OffsetCurve::Circle(centre) => {
                centre + (self.target - centre).normalize_or(DVec2::X) * self.radius
            }
            OffsetCurve::Line(line) => line.at(line.local(self.target).x),
        });
        for index in 0..self.curves.len() {
            for point in crossings(curve, self.curves[index], self.radius).into_iter().flatten() {
                self.offer(point);
            }
        }
        self.curves.push(curve);
    }
}

fn crossings(first: OffsetCurve, second: OffsetCurve, radius: f64) -> [Option<DVec2>; 2] {
    let half_chord =
        |gap: f64| (gap.abs() <= radius + TOLERANCE).then(|| (radius * radius - gap * gap).max(0.0).sqrt());
    let on =
        |line: Stroke, at: f64| (-TOLERANCE..=line.length + TOLERANCE).contains(&at).then(|| line.at(at));
    match (first, second) {
        (OffsetCurve::Circle(a), OffsetCurve::Circle(b)) => [1.0, -1.0].map(|sign| {
            half_chord(a.distance(b) / 2.0)
                .map(|half| a.midpoint(b) + (b - a).normalize().perp() * half * sign)
        }),
        (OffsetCurve::Circle(centre), OffsetCurve::Line(line))
        | (OffsetCurve::Line(line), OffsetCurve::Circle(centre)) => {
            let centre = line.local(centre);
            [1.0, -1.0].map(|sign| half_chord(centre.y).and_then(|half| on(line, centre.x + half * sign)))
        }
        (OffsetCurve::Line(a), OffsetCurve::Line(b)) => {
            [on(a, (b.from - a.from).perp_dot(b.direction) / a.direction.perp_dot(b.direction)), None]
        }
    }
}

impl GateMesh {
    /// The spot nearest `target`, at most `limit` from it, that is in sight of `entry` and has room for a disc.
    pub fn snap(
        &self,
        scratch: &mut Scratch,
        entry: Spot,
        target: DVec2,
        radius: f64,
        limit: f64,
    ) -> Option<Spot> {
        if entry.position == target && self.has_room(scratch, entry, radius) {
            return Some(self.seat(entry, radius));
        }
        self.nearest_room(scratch, entry, target, radius, limit, f64::INFINITY)
    }

    /// Takes the rounding out of where a point agent stands, which has no radius to keep it on its side of a wall.
    fn seat(&self, spot: Spot, radius: f64) -> Spot {
        if !is_point(radius) {
            return spot;
        }
        let (corners @ [a, b, c], at) = (self.corners(spot.triangle), spot.position);
        let is_inside = orient(a, b, at).min(orient(b, c, at)).min(orient(c, a, at)) >= 0.0;
        let site = corners.into_iter().find(|corner| corner.distance_squared(at) <= ON_SITE * ON_SITE);
        let position = site.unwrap_or_else(|| if is_inside { at } else { closest_on_outline(corners, at) });
        Spot { position, ..spot }
    }

    /// As [`Self::snap`], for a target at any distance, but staying within the disc's width of `entry`.
    pub fn snap_beside(
        &self,
        scratch: &mut Scratch,
        entry: Spot,
        target: DVec2,
        radius: f64,
    ) -> Option<Spot> {
        self.nearest_room(scratch, entry, target, radius, f64::INFINITY, 2.0 * radius + TOLERANCE)
    }

    fn nearest_room(
        &self,
        scratch: &mut Scratch,
        entry: Spot,
        target: DVec2,
        radius: f64,
        limit: f64,
        stray: f64,
    ) -> Option<Spot> {
        let mut candidates = Candidates {
            target,
            limit,
            radius,
            queue: BinaryHeap::new(),
            curves: Vec::new(),
            walls: Vec::new(),
            known_walls: HashSet::new(),
            known_sites: HashSet::new(),
        };
        candidates.offer(target);
        candidates.offer(entry.position);
        self.first_with_room(scratch, entry, &mut candidates, stray).or_else(|| {
            let walls = stray.is_infinite().then(|| self.walls_within(scratch, entry, limit + radius))?;
            walls.into_iter().take(WALLS_ADDED).for_each(|wall| candidates.add_wall(self, wall));
            self.first_with_room(scratch, entry, &mut candidates, stray)
        })
    }

    fn first_with_room(
        &self,
        scratch: &mut Scratch,
        entry: Spot,
        candidates: &mut Candidates,
        stray: f64,
    ) -> Option<Spot> {
        let needed = candidates.radius - TOLERANCE / 2.0;
        while let Some(point) = candidates.pop() {
            if point.distance(entry.position) > stray
                || candidates.walls.iter().rev().any(|&wall| distance_to_segment(point, wall) < needed)
            {
                continue;
            }
            let obstacle = match self.walk(scratch, entry, point, 0.0) {
                None => self.trace(scratch, entry, point, 0.0).map(|stop| stop.wall),
                Some(spot) => match self.nearest_wall(scratch, spot, needed) {
                    None => return Some(self.seat(spot, candidates.radius)),
                    Some((wall, _)) => Some(wall),
                },
            };
            obstacle.into_iter().for_each(|wall| candidates.add_wall(self, wall));
        }
        None
    }

    /// The walls within a distance of a spot, by way of gates that are as near. The nearest is first.
    pub fn walls_within(&self, scratch: &mut Scratch, spot: Spot, distance: f64) -> Vec<u32> {
        let gap = |edge: u32| distance_to_segment(spot.position, self.ends(edge));
        let edges =
            self.region(scratch, spot.triangle, |gate| gap(gate) <= distance).into_iter().flat_map(edges_of);
        let mut walls: Vec<u32> =
            edges.filter(|&edge| self.twin(edge).is_none() && gap(edge) <= distance).collect();
        walls.sort_by_cached_key(|&wall| gap(wall).to_bits());
        walls
    }
}
