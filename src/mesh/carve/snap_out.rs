//! Snapping from a spot that a shape may cover.

use glam::DVec2;

use super::open::CarvedMesh;
use crate::base::NONE;
use crate::base::geom::{TOLERANCE, closest_on_segment};
use crate::base::search::Visit;
use crate::mesh::{Scratch, Spot};

/// How many of the nearest walls a point inside a shape tries to leave by.
const EXITS_TRIED: usize = 16;

impl CarvedMesh {
    /// As `GateMesh::snap` on the open mesh, from a spot of the base.
    pub fn snap(
        &self,
        scratch: &mut Scratch,
        entry: Spot,
        target: DVec2,
        radius: f64,
        limit: f64,
    ) -> Option<Spot> {
        // An entry some way from the target may be on the far side of a shape.
        let base = &self.overlay.base;
        let entry = base.step(scratch, entry, target).unwrap_or_else(|| {
            let hit = base.trace(scratch, entry, target, 0.0);
            let against = hit.map(|hit| Spot { triangle: hit.wall / 3, position: hit.position });
            against.filter(|&spot| base.holds(spot)).unwrap_or(entry)
        });
        let entry = self.overlay.spot_over(scratch, entry);
        if !self.overlay.is_covered(entry.triangle) {
            return self.open.snap(scratch, entry, target, radius, limit);
        }
        let (mut best, mut limit) = (None, limit);
        for exit in self.exits(scratch, entry.triangle, target, limit) {
            if exit.position.distance(target) <= limit + TOLERANCE
                && let Some(spot) = self.open.snap(scratch, exit, target, radius, limit)
            {
                (best, limit) = (Some(spot), spot.position.distance(target) - 2.0 * TOLERANCE);
            }
        }
        best
    }

    /// The nearest spots of the walls round some covered floor.
    fn exits(&self, scratch: &mut Scratch, triangle: u32, target: DVec2, limit: f64) -> Vec<Spot> {
        let (mesh, search, mut exits) = (&self.overlay.mesh, &mut scratch.search, Vec::new());
        let nearest = |edge: u32| closest_on_segment(target, mesh.ends(edge));
        search.restart();
        search.offer(Visit { node: triangle, parent: NONE, edge: NONE, cost: 0.0 }, || 0.0);
        while let Some(Visit { node, edge, .. }) =
            search.pop_below(limit + TOLERANCE).filter(|_| exits.len() < EXITS_TRIED)
        {
            if !self.overlay.is_covered(node) {
                exits.push(Spot { triangle: node, position: nearest(edge) });
                continue;
            }
            for edge in mesh.gates(node) {
                let cost = nearest(edge).distance(target);
                search.offer(Visit { node: mesh.beyond(edge), parent: node, edge, cost }, || 0.0);
            }
        }
        exits
    }
}
