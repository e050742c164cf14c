//! Triangles joined by gates, and the geometric questions that any such floor can answer.
//!
//! The floor may pass over itself: nothing here looks a triangle up by position, and every
//! question spreads from a known triangle through gates.
//!
//! Edges are directed and numbered three to a triangle, with the floor on their left.
//! An edge with a twin is a *gate*; one without is a *wall*. Vertices are *sites*.

mod arc;
mod band;
mod exact;
mod random;
mod snap;
mod sweep;
mod tangents;
mod trace;
mod visible;

use std::cell::Cell;

use glam::DVec2;

pub use self::tangents::TangentCache;
use crate::funnel::{Funnel, Post, Side};
use crate::geom::{TOLERANCE, orient};
use crate::search::{Marks, NONE, Search};

/// A position, with a triangle that holds it to tell which storey it is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub triangle: u32,
    pub position: DVec2,
}

/// Memory that queries reuse.
#[derive(Default)]
pub struct Scratch {
    pub search: Search,
    pub funnel: Funnel,
    flood: sweep::Flood,
    band: band::Band,
    sites: Marks,
}

/// A triangulated floor whose every site lies on a wall.
#[derive(Clone, Debug, PartialEq)]
pub struct GateMesh {
    pub sites: Vec<DVec2>,
    /// The site each edge starts at.
    pub origins: Vec<u32>,
    /// The same edge in the neighbouring triangle, or [`NONE`].
    pub twins: Vec<u32>,
    /// The wall that starts at each site.
    pub walls: Vec<u32>,
}

pub fn next_edge(edge: u32) -> u32 {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}

pub fn previous_edge(edge: u32) -> u32 {
    if edge.is_multiple_of(3) { edge + 2 } else { edge - 1 }
}

pub fn edges_of(triangle: u32) -> [u32; 3] {
    [0, 1, 2].map(|side| triangle * 3 + side)
}

/// Whether an agent fits through a gap.
pub fn fits(radius: f64, width: f64) -> bool {
    width >= 2.0 * radius - TOLERANCE
}

impl Scratch {
    /// Lends this thread's scratch, so that queries need only `&self` and allocate little but their answers.
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SPARE: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });
        let mut scratch = SPARE.take().unwrap_or_default();
        let result = work(&mut scratch);
        SPARE.set(Some(scratch));
        result
    }
}

impl GateMesh {
    /// Checks every rule that queries rely on, so that the arrays may come from a file.
    pub fn new(sites: Vec<DVec2>, origins: Vec<u32>, twins: Vec<u32>) -> Result<Self, &'static str> {
        if origins.is_empty() || !origins.len().is_multiple_of(3) || twins.len() != origins.len() {
            return Err("the triangle arrays have the wrong length");
        }
        if origins.iter().any(|&site| site as usize >= sites.len()) {
            return Err("a triangle uses a site that does not exist");
        }
        let mut mesh = Self { walls: vec![NONE; sites.len()], sites, origins, twins };
        for edge in 0..mesh.origins.len() as u32 {
            let twin = mesh.twins[edge as usize];
            if twin == NONE {
                if std::mem::replace(&mut mesh.walls[mesh.origins[edge as usize] as usize], edge) != NONE {
                    return Err("two walls start at one site");
                }
            } else if mesh.twins.get(twin as usize) != Some(&edge) || mesh.origin(twin) != mesh.target(edge) {
                return Err("two triangles disagree about their gate");
            }
        }
        if mesh.triangles().map(|triangle| mesh.area(triangle)).any(|area| area <= 0.0) {
            return Err("a triangle is flat or inside out");
        }
        let fanned = || (0..mesh.sites.len() as u32).map(|site| mesh.fan(site).count()).sum::<usize>();
        if mesh.walls.contains(&NONE) || fanned() != mesh.origins.len() {
            return Err("a site does not lie on exactly one wall");
        }
        Ok(mesh)
    }

    pub fn triangle_count(&self) -> usize {
        self.origins.len() / 3
    }

    pub fn triangles(&self) -> std::ops::Range<u32> {
        0..self.triangle_count() as u32
    }

    pub fn site(&self, site: u32) -> DVec2 {
        self.sites[site as usize]
    }

    pub fn origin(&self, edge: u32) -> u32 {
        self.origins[edge as usize]
    }

    pub fn target(&self, edge: u32) -> u32 {
        self.origin(next_edge(edge))
    }

    pub fn twin(&self, edge: u32) -> Option<u32> {
        Some(self.twins[edge as usize]).filter(|&twin| twin != NONE)
    }

    /// The triangle beyond a gate.
    pub fn beyond(&self, gate: u32) -> u32 {
        self.twins[gate as usize] / 3
    }

    /// The gates out of a triangle.
    pub fn gates(&self, triangle: u32) -> impl Iterator<Item = u32> + '_ {
        edges_of(triangle).into_iter().filter(|&edge| self.twin(edge).is_some())
    }

    /// An edge's ends. Seen on leaving its triangle, they are the right one and then the left.
    pub fn ends(&self, edge: u32) -> [DVec2; 2] {
        [self.site(self.origin(edge)), self.site(self.target(edge))]
    }

    pub fn width(&self, edge: u32) -> f64 {
        let [a, b] = self.ends(edge);
        a.distance(b)
    }

    pub fn corners(&self, triangle: u32) -> [DVec2; 3] {
        edges_of(triangle).map(|edge| self.site(self.origin(edge)))
    }

    pub fn area(&self, triangle: u32) -> f64 {
        let [a, b, c] = self.corners(triangle);
        orient(a, b, c) / 2.0
    }

    /// The edges that start at a site, counter-clockwise from its wall.
    pub fn fan(&self, site: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(self.walls[site as usize]), |&edge| self.twin(previous_edge(edge)))
    }

    /// The sites that share an edge with one, counter-clockwise from along its wall to along the wall before.
    pub fn neighbours(&self, site: u32) -> impl Iterator<Item = u32> + '_ {
        let along_wall = self.target(self.walls[site as usize]);
        std::iter::once(along_wall).chain(self.fan(site).map(|edge| self.origin(previous_edge(edge))))
    }

    /// The offsets from a site to its neighbours.
    fn spokes(&self, site: u32) -> impl Iterator<Item = DVec2> + '_ {
        self.neighbours(site).map(move |other| self.site(other) - self.site(site))
    }

    /// The triangle that a ray from a site enters, if the ray points at floor.
    fn facing(&self, site: u32, direction: DVec2) -> Option<u32> {
        let towards = |other: u32| (self.site(other) - self.site(site)).perp_dot(direction);
        let holds = |&edge: &u32| {
            towards(self.target(edge)) >= -TOLERANCE && towards(self.origin(previous_edge(edge))) <= TOLERANCE
        };
        self.fan(site).find(holds).map(|edge| edge / 3)
    }

    /// The site at one end of a gate, as seen on passing through it.
    fn post_site(&self, gate: u32, side: Side) -> u32 {
        if side == Side::Left { self.target(gate) } else { self.origin(gate) }
    }

    /// Runs the funnel from `start` through a sleeve: a row of gates, each out of the last one's triangle.
    pub fn pull(&self, funnel: &mut Funnel, start: DVec2, sleeve: &[u32]) {
        funnel.restart(start);
        self.for_each_post(sleeve, |_, post| funnel.push(post));
    }

    /// Visits each site of a sleeve as it first appears.
    #[inline]
    fn for_each_post(&self, sleeve: &[u32], mut visit: impl FnMut(u32, Post)) {
        let mut latest = [NONE; 2];
        for (gate, &edge) in (0..).zip(sleeve) {
            for side in Side::BOTH {
                let site = self.post_site(edge, side);
                if std::mem::replace(&mut latest[side as usize], site) != site {
                    visit(site, Post { position: self.site(site), side, gate });
                }
            }
        }
    }

    /// Adds a gate to a sleeve, or drops the last one if this only steps back through it.
    pub fn extend_sleeve(&self, sleeve: &mut Vec<u32>, gate: u32) {
        if sleeve.last().copied() == self.twin(gate) {
            sleeve.pop();
        } else {
            sleeve.push(gate);
        }
    }
}
