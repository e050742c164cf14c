//! Where an agent steps to when a change leaves it no room.
//!
//! The step is straight. It may leave the shapes that cover the agent, and must cross no wall and no other shape.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::senses::STEEPEST;
use crate::mesh::carve::Overlay;
use crate::mesh::{ON_SITE, Scratch, Spot};
use crate::route::planner::Planner;
use crate::route::terrain::Terrain;

/// An agent looks this many radii away for floor.
pub const FURTHEST_ESCAPE: f64 = 256.0;
/// The step keeps this share of the radius from walls. With all of it, nobody could be pushed round a corner.
const CLEARANCE: f64 = 0.7;
/// How many directions it tries if the nearest place is out of reach.
const RAYS: usize = 48;
/// Each point that it tries along one is this share further than the last, and half a radius.
const GROWTH: f64 = 0.1;

/// The straight steps from one spot.
pub struct Escape<'a> {
    planner: Planner<'a>,
    overlay: &'a Overlay,
    /// On the base.
    from: Spot,
    /// The same on the overlay.
    over: Spot,
    radius: f64,
    clearance: f64,
}

impl<'a> Escape<'a> {
    /// Nothing where a snap can be trusted: in a world with no shapes, or inside a wall of a new bake.
    ///
    /// The position's height is that of the floor `lag` away from it.
    pub fn new(
        terrain: &'a impl Terrain,
        scratch: &mut Scratch,
        position: DVec3,
        [radius, lag]: [f64; 2],
    ) -> Option<Self> {
        let (planner, here) = (terrain.planner(), position.truncate());
        let (overlay, base) = (planner.overlay?, &planner.base.mesh);
        let sheets = planner.base.tree().sheets(base, scratch, [here - ON_SITE, here + ON_SITE]);
        let floors = sheets.into_iter().filter_map(|sheet| {
            let spot = base.step(scratch, sheet, here)?;
            Some((spot, (terrain.height_on_base(scratch, spot) - position.z).abs()))
        });
        let (from, _) = floors
            .filter(|&(_, rise)| rise <= terrain.step_height() + STEEPEST * lag)
            .min_by(|a, b| a.1.total_cmp(&b.1))?;
        let room = base.nearest_wall(scratch, from, radius).map_or(radius, |(_, room)| room);
        let over = overlay.spot_over(scratch, from);
        Some(Self { planner, overlay, from, over, radius, clearance: CLEARANCE * room })
    }

    pub fn reaches(&self, scratch: &mut Scratch, spot: Spot) -> bool {
        let ends = [self.from, self.planner.to_base(scratch, spot)];
        self.planner.base.mesh.joins(scratch, ends, self.clearance)
            && self.enters_no_shape(scratch, spot.position)
    }

    fn enters_no_shape(&self, scratch: &mut Scratch, to: DVec2) -> bool {
        let Overlay { mesh, covers, .. } = self.overlay;
        let is_in = |shape: &u64| covers[self.over.triangle as usize].contains(shape);
        let passes =
            |gate: u32| covers[mesh.beyond(gate) as usize].iter().all(is_in) && !self.overlay.is_slit(gate);
        mesh.follow_where(scratch, self.over, &[to], None, passes).is_some()
    }

    /// About the nearest spot with room that it reaches.
    pub fn search(&self, scratch: &mut Scratch) -> Option<Spot> {
        let (&Self { planner, from, radius, .. }, mut distance) = (self, 0.0);
        let mut rays: Vec<_> =
            (0..RAYS).map(|ray| DVec2::from_angle(TAU * ray as f64 / RAYS as f64)).collect();
        let mut found = Vec::new();
        while found.is_empty() && !rays.is_empty() && distance < FURTHEST_ESCAPE * radius {
            distance += GROWTH * distance + radius / 2.0;
            rays.retain(|&ray| {
                let point = from.position + ray * distance;
                let on_base = planner.base.mesh.walk(scratch, from, point, 0.0);
                let Some(on_base) = on_base.filter(|_| self.enters_no_shape(scratch, point)) else {
                    return false;
                };
                let open = planner.spot_over(scratch, on_base);
                let spot =
                    open.and_then(|open| planner.mesh.snap(scratch, open, point, radius, 2.0 * radius));
                found.extend(spot.filter(|&spot| self.reaches(scratch, spot)));
                true
            });
        }
        found.into_iter().min_by_key(|spot| spot.position.distance(from.position).to_bits())
    }
}
