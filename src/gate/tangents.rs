//! The tangent graph for one radius: straights between the discs round convex corners.
//!
//! It is built a corner at a time as searches reach it, and kept for later ones.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use glam::DVec2;

use super::arc::STRAIGHT;
use super::corner::Corner;
use super::sweep::{Flood, is_point};
use super::{GateMesh, Scratch, fits};
use crate::funnel::Side;
use crate::geom::{Stroke, angle_between};

/// How many radii keep their graphs.
const CACHED_RADII: usize = 8;

/// The tangent graphs of the radii used most recently.
#[derive(Default)]
pub struct TangentCache {
    corners: OnceLock<Arc<[Option<Corner>]>>,
    graphs: Mutex<Vec<Arc<TangentGraph>>>,
}

/// Where a straight meets the disc round a corner.
#[derive(Clone, Copy)]
pub struct Touch {
    pub site: u32,
    /// The side that the corner is on.
    pub side: Side,
    /// The angle round the disc, rising in the direction of travel.
    pub angle: f64,
}

/// A straight from one disc to another, where either may be an end of the route instead.
pub struct Tangent {
    pub stroke: Stroke,
    pub leaves: Option<Touch>,
    pub meets: Option<Touch>,
    /// Most tangents are never taken, so walls are checked on first use.
    clear: OnceLock<bool>,
}

/// The tangents that leave one corner.
pub struct Departures {
    /// The search id of the first.
    pub first_id: u32,
    /// Sorted by side and then by angle.
    pub tangents: Vec<Tangent>,
    /// The angles, counter-clockwise, at which another site blocks the way round.
    blocks: Vec<f64>,
}

pub struct TangentGraph {
    pub radius: f64,
    corners: Arc<[Option<Corner>]>,
    departures: Vec<OnceLock<Box<Departures>>>,
    ids_used: AtomicU32,
}

impl TangentCache {
    pub(super) fn graph(&self, mesh: &GateMesh, radius: f64) -> Arc<TangentGraph> {
        let radius = if is_point(radius) { 0.0 } else { radius };
        let corners =
            self.corners.get_or_init(|| (0..mesh.sites.len() as u32).map(|site| mesh.corner(site)).collect());
        let mut graphs = self.graphs.lock().unwrap_or_else(PoisonError::into_inner);
        let graph = match graphs.iter().position(|graph| graph.radius == radius) {
            Some(index) => graphs.remove(index),
            None => Arc::new(TangentGraph {
                radius,
                corners: Arc::clone(corners),
                departures: corners.iter().map(|_| OnceLock::new()).collect(),
                ids_used: AtomicU32::new(0),
            }),
        };
        graphs.insert(0, Arc::clone(&graph));
        graphs.truncate(CACHED_RADII);
        graph
    }
}

impl TangentGraph {
    /// Where a straight heading in `direction` touches a corner's disc, unless the corner's own walls forbid it.
    fn touch(&self, site: u32, side: Side, direction: DVec2) -> Option<Touch> {
        let corner = self.corners[site as usize].as_ref()?;
        let spoke = -direction.perp() * side.sign();
        corner.faces(spoke).then(|| Touch {
            site,
            side,
            angle: angle_between(corner.outward, spoke) * side.sign(),
        })
    }

    /// The tangent between two ends, each a corner and its side or else a bare position.
    pub fn tangent(&self, mesh: &GateMesh, from: End, to: End) -> Option<Tangent> {
        let disc = |end: End| match end {
            End::Position(position) => (position, 0.0),
            End::Corner(site, side) => (mesh.site(site), self.radius * side.sign()),
        };
        let ((a, a_radius), (b, b_radius)) = (disc(from), disc(to));
        let stroke = Stroke::tangent(a, a_radius, b, b_radius).filter(|_| a != b)?;
        let touch = |end: End| match end {
            End::Position(_) => Some(None),
            End::Corner(site, side) => self.touch(site, side, stroke.direction).map(Some),
        };
        Some(Tangent { stroke, leaves: touch(from)?, meets: touch(to)?, clear: OnceLock::new() })
    }

    /// Both sides of each corner among some sites.
    pub fn corner_ends(&self, sites: Vec<u32>) -> impl Iterator<Item = End> + '_ {
        let corners = sites.into_iter().filter(|&site| self.corners[site as usize].is_some());
        corners.flat_map(|site| Side::BOTH.map(|side| End::Corner(site, side)))
    }

    pub fn departures(&self, mesh: &GateMesh, scratch: &mut Scratch, site: u32) -> &Departures {
        self.departures[site as usize].get_or_init(|| {
            // A disc's sweep along a tangent covers the line between the two corners, so they see each other.
            let mut tangents: Vec<Tangent> = (self.corner_ends(mesh.visible_from_site(scratch, site)))
                .flat_map(|to| Side::BOTH.map(|side| self.tangent(mesh, End::Corner(site, side), to)))
                .flatten()
                .collect();
            tangents.sort_by(|a, b| a.order().partial_cmp(&b.order()).unwrap_or(std::cmp::Ordering::Equal));
            let outward = self.corners[site as usize].map_or(DVec2::X, |corner| corner.outward);
            let close = mesh.spokes(site).filter(|offset| !fits(self.radius, offset.length()));
            let blocks = close.map(|offset| angle_between(outward, offset)).collect();
            let first_id = self.ids_used.fetch_add(tangents.len() as u32, Ordering::Relaxed);
            Box::new(Departures { first_id, tangents, blocks })
        })
    }

    /// Whether walls leave a tangent free. `triangle` is where it starts if that is not at a corner.
    pub fn is_clear(&self, mesh: &GateMesh, flood: &mut Flood, tangent: &Tangent, triangle: u32) -> bool {
        // For a point, being in sight is enough.
        self.radius == 0.0
            || *tangent.clear.get_or_init(|| {
                let spoke = |touch: Touch| -tangent.stroke.direction.perp() * touch.side.sign();
                let start =
                    tangent.leaves.map_or(Some(triangle), |touch| mesh.facing(touch.site, spoke(touch)));
                start.is_some_and(|start| mesh.is_clear(flood, start, &tangent.stroke, self.radius))
            })
    }
}

/// One end of a tangent.
#[derive(Clone, Copy)]
pub enum End {
    Position(DVec2),
    Corner(u32, Side),
}

impl Tangent {
    fn order(&self) -> (usize, f64) {
        self.leaves.map_or((0, 0.0), |touch| (touch.side as usize, touch.angle))
    }
}

impl Departures {
    /// The index of the first tangent that an agent arriving at `touch` can roll round to.
    pub fn first_after(&self, touch: Touch) -> usize {
        self.tangents
            .partition_point(|tangent| tangent.order() < (touch.side as usize, touch.angle - STRAIGHT))
    }

    /// The angle to roll through from an arrival to a departure at this corner, if the way is open.
    pub fn turn(&self, arrival: Touch, departure: Touch) -> Option<f64> {
        let turn = departure.angle - arrival.angle;
        let blocks = |block: &f64| (arrival.angle..departure.angle).contains(&(block * arrival.side.sign()));
        (arrival.side == departure.side && turn >= -STRAIGHT && !self.blocks.iter().any(blocks))
            .then_some(turn.max(0.0))
    }
}
