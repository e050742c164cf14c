//! The tangent graph for one radius: straights between the discs round convex corners.
//!
//! It is built a corner at a time as searches reach it, and kept for later ones.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::DVec2;

use super::corner::Corner;
use super::sweep::is_point;
use super::{GateMesh, Scratch, fits};
use crate::base::NONE;
use crate::base::funnel::Side;
use crate::base::geom::{Stroke, TOLERANCE, angle_between};
use crate::base::groups::Groups;

/// How many radii keep their graphs.
const CACHED_RADII: usize = 8;
/// The most bytes of tangents that a world keeps between queries.
const CACHED_BYTES: usize = 256 << 20;
/// Angles in single precision that differ by less than this are equal.
pub const SAME_ANGLE: f32 = 1e-6;

/// The tangent graphs of the radii used most recently.
#[derive(Default)]
pub struct TangentCache {
    corners: OnceLock<Arc<Corners>>,
    graphs: Mutex<Vec<Arc<TangentGraph>>>,
}

pub struct Corners {
    /// Each site's number among the corners, or [`NONE`].
    pub numbers: Vec<u32>,
    pub sites: Vec<u32>,
    pub positions: Vec<DVec2>,
    shapes: Vec<Corner>,
}

/// The disc round a corner, and the side that it is passed on.
#[derive(Clone, Copy, PartialEq)]
pub struct Pivot(u32);

/// One end of a tangent.
#[derive(Clone, Copy)]
pub enum TangentEnd {
    Position(DVec2),
    Pivot(Pivot),
}

/// A straight from one disc to another. Angles run round each disc, rising in the direction of travel.
pub struct Tangent {
    pub leaves_at: f32,
    pub to: Pivot,
    pub meets_at: f32,
    pub length: f32,
    /// Most tangents are never taken, so walls are checked on first use.
    pub walls: AtomicU8,
}

pub const UNCHECKED: u8 = 0;
pub const CLEAR: u8 = 1;
pub const BLOCKED: u8 = 2;

pub struct TangentGraph {
    pub radius: f64,
    pub corners: Arc<Corners>,
    /// The tangents that leave each side of each corner, sorted by angle.
    departures: Vec<OnceLock<[Box<[Tangent]>; 2]>>,
    /// The bits of the greatest angle that a tangent leaves each pivot at, or of infinity until that is known.
    last_departures: Vec<AtomicU32>,
    /// The angles, counter-clockwise, at which another site blocks the way round each corner.
    blocks: Groups<f32>,
    /// The size of the departures so far.
    bytes: AtomicUsize,
}

impl Pivot {
    pub fn both(corner: u32) -> [Self; 2] {
        [Self(2 * corner), Self(2 * corner + 1)]
    }

    pub fn corner(self) -> usize {
        self.0 as usize / 2
    }

    pub fn side(self) -> Side {
        if self.0 & 1 == 0 { Side::Left } else { Side::Right }
    }

    /// An angle of travel as one that is counter-clockwise.
    pub fn round(self, angle: f32) -> f32 {
        f32::from_bits(angle.to_bits() ^ (self.0 << 31))
    }
}

impl TangentCache {
    pub(super) fn graph(&self, mesh: &GateMesh, radius: f64) -> Arc<TangentGraph> {
        let radius = if is_point(radius) { 0.0 } else { radius };
        let corners = self.corners.get_or_init(|| Arc::new(Corners::new(mesh)));
        let mut graphs = self.graphs.lock().unwrap_or_else(PoisonError::into_inner);
        let graph = match graphs.iter().position(|graph| graph.radius == radius) {
            Some(index) => graphs.remove(index),
            None => Arc::new(TangentGraph::new(mesh, Arc::clone(corners), radius)),
        };
        graphs.insert(0, Arc::clone(&graph));
        graphs.truncate(CACHED_RADII);
        graph
    }

    /// Forgets the graphs used least recently, and even the latest, until the rest fit the limit.
    pub(super) fn trim(&self) {
        let (mut graphs, mut bytes) = (self.graphs.lock().unwrap_or_else(PoisonError::into_inner), 0);
        graphs.retain(|graph| {
            bytes += graph.bytes.load(Relaxed);
            bytes <= CACHED_BYTES
        });
    }
}

impl Corners {
    fn new(mesh: &GateMesh) -> Self {
        let (sites, shapes): (Vec<u32>, _) = mesh
            .all_walls()
            .map(|wall| mesh.origin(wall))
            .filter_map(|site| Some((site, mesh.corner(site)?)))
            .unzip();
        let mut numbers = vec![NONE; mesh.sites.len()];
        (0..).zip(&sites).for_each(|(number, &site)| numbers[site as usize] = number);
        Self { numbers, positions: sites.iter().map(|&site| mesh.site(site)).collect(), sites, shapes }
    }

    pub fn among(&self, sites: Vec<u32>) -> impl Iterator<Item = u32> {
        sites.into_iter().map(|site| self.numbers[site as usize]).filter(|&corner| corner != NONE)
    }
}

impl TangentGraph {
    fn new(mesh: &GateMesh, corners: Arc<Corners>, radius: f64) -> Self {
        let mut blocks = Vec::new();
        for (corner, (&site, shape)) in
            (0..).zip(corners.sites.iter().zip(&corners.shapes)).filter(|_| radius > 0.0)
        {
            let close = mesh
                .spokes(site)
                .filter(|offset| !fits(radius, offset.length()) && shape.faces(offset.normalize(), 0.0));
            blocks.extend(close.map(|offset| (corner, angle_between(shape.outward, offset) as f32)));
        }
        let count = corners.sites.len();
        Self {
            radius,
            corners,
            departures: (0..count).map(|_| OnceLock::new()).collect(),
            last_departures: (0..2 * count).map(|_| f32::INFINITY.to_bits().into()).collect(),
            bytes: AtomicUsize::new(0),
            blocks: Groups::new(count, blocks.iter().copied()),
        }
    }

    /// The direction from a pivot's corner to where a straight touches its disc.
    pub fn spoke(pivot: Pivot, stroke: &Stroke) -> DVec2 {
        -stroke.direction.perp() * pivot.side().sign()
    }

    pub fn angle(&self, pivot: Pivot, stroke: &Stroke) -> f32 {
        (angle_between(self.corners.shapes[pivot.corner()].outward, Self::spoke(pivot, stroke))
            * pivot.side().sign()) as f32
    }

    /// The straight between two ends, unless a corner's own walls forbid it.
    #[inline]
    pub fn stroke(&self, from: TangentEnd, to: TangentEnd) -> Option<Stroke> {
        let disc = |end: TangentEnd| match end {
            TangentEnd::Position(position) => (position, 0.0),
            TangentEnd::Pivot(pivot) => {
                (self.corners.positions[pivot.corner()], self.radius * pivot.side().sign())
            }
        };
        let ((a, a_radius), (b, b_radius)) = (disc(from), disc(to));
        let stroke = Stroke::tangent(a, a_radius, b, b_radius).filter(|_| a != b)?;
        // An end that touches a disc may be this far round behind it and still count as clear of the wall.
        let is_an_end = matches!(from, TangentEnd::Position(_)) || matches!(to, TangentEnd::Position(_));
        let leeway =
            if is_an_end && self.radius > 0.0 { (4.0 * TOLERANCE / self.radius).sqrt() } else { 0.0 };
        let allows = |end: TangentEnd| match end {
            TangentEnd::Position(_) => true,
            TangentEnd::Pivot(pivot) => {
                self.corners.shapes[pivot.corner()].faces(Self::spoke(pivot, &stroke), leeway)
            }
        };
        (allows(from) && allows(to)).then_some(stroke)
    }

    pub fn departures(&self, mesh: &GateMesh, scratch: &mut Scratch, from: Pivot) -> &[Tangent] {
        let build = || {
            // A disc's sweep along a tangent covers the line between the two corners, so they see each other.
            let seen: Vec<u32> = self
                .corners
                .among(mesh.visible_from_site(scratch, self.corners.sites[from.corner()]))
                .collect();
            Pivot::both(from.corner() as u32).map(|from| {
                let tangent = |to: Pivot| {
                    let stroke = self.stroke(TangentEnd::Pivot(from), TangentEnd::Pivot(to))?;
                    // For a point, being in sight is enough.
                    let walls = AtomicU8::new(if self.radius == 0.0 { CLEAR } else { UNCHECKED });
                    Some(Tangent {
                        leaves_at: self.angle(from, &stroke),
                        to,
                        meets_at: self.angle(to, &stroke),
                        length: stroke.length as f32,
                        walls,
                    })
                };
                let mut tangents: Vec<Tangent> =
                    seen.iter().flat_map(|&corner| Pivot::both(corner)).filter_map(tangent).collect();
                tangents.sort_by(|a, b| a.leaves_at.total_cmp(&b.leaves_at));
                let last = tangents.last().map_or(f32::NEG_INFINITY, |last| last.leaves_at);
                self.last_departures[from.0 as usize].store(last.to_bits(), Relaxed);
                self.bytes.fetch_add(size_of_val(&tangents[..]), Relaxed);
                tangents.into_boxed_slice()
            })
        };
        &self.departures[from.corner()].get_or_init(build)[from.side() as usize]
    }

    /// Whether an arrival is known to have no tangent to roll on to. On a ragged wall most have none.
    #[inline]
    pub fn is_dead_end(&self, pivot: Pivot, angle: f32) -> bool {
        f32::from_bits(self.last_departures[pivot.0 as usize].load(Relaxed)) < angle - SAME_ANGLE
    }

    /// The least and greatest angles that an agent at an angle on a pivot can roll to.
    #[inline]
    pub fn roll_range(&self, pivot: Pivot, angle: f32) -> [f32; 2] {
        let blocks = self.blocks.get(pivot.corner() as u32).iter().map(|&block| pivot.round(block));
        blocks.fold([f32::NEG_INFINITY, f32::INFINITY], |[low, high], block| {
            if block < angle { [low.max(block), high] } else { [low, high.min(block)] }
        })
    }
}
