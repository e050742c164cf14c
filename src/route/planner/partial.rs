//! Finds places that an agent can reach: where a partial path ends, and random points.

use std::cell::Cell;

use glam::DVec2;

use super::Planner;
use crate::base::geom::closest_in_triangle;
use crate::mesh::{Scratch, Spot, fits};

/// A region of this many triangles is quicker to list than to pick out of its island.
const SMALL_REGION: usize = 256;
/// After this many random points of an island that the agent cannot reach, its own part of it is listed instead.
const DRAWS: u32 = 256;

impl Planner<'_> {
    /// The triangles that an agent can reach, each with a distance from a point that it is no nearer than.
    fn in_reach_nearest_first(
        &self,
        scratch: &mut Scratch,
        from: u32,
        point: DVec2,
        radius: f64,
    ) -> Box<dyn Iterator<Item = (u32, f64)> + '_> {
        let (mesh, crossed) = (self.mesh, Cell::new(0));
        let passes =
            |gate| fits(radius, mesh.width(gate)) && crossed.replace(crossed.get() + 1) < 2 * SMALL_REGION;
        let region = mesh.region(scratch, from, passes);
        if crossed.get() > 2 * SMALL_REGION {
            let base = self.base;
            let island = base.index.nearest_first(&base.mesh, &base.rooms, self.rooms.island_of(from), point);
            let is_in_reach = move |&(triangle, _): &(u32, f64)| {
                mesh.is_filled(triangle) && self.connects([from, triangle], radius)
            };
            let Some(overlay) = self.overlay else { return Box::new(island.filter(is_in_reach)) };
            let over = move |(triangle, distance): (u32, f64)| {
                let mut over = Scratch::with(|scratch| overlay.triangles_over(scratch, triangle));
                over.sort_by_cached_key(|&over| {
                    closest_in_triangle(overlay.mesh.corners(over), point).distance(point).to_bits()
                });
                over.into_iter().map(move |over| (over, distance))
            };
            return Box::new(island.flat_map(over).filter(is_in_reach));
        }
        let distance =
            |triangle: u32| (triangle, closest_in_triangle(mesh.corners(triangle), point).distance(point));
        let mut region: Vec<(u32, f64)> = region.into_iter().map(distance).collect();
        region.sort_by(|a, b| a.1.total_cmp(&b.1));
        Box::new(region.into_iter())
    }

    /// A uniformly random spot that an agent can reach without straying further than `within`.
    pub fn random_spot(
        &self,
        scratch: &mut Scratch,
        from: Spot,
        radius: f64,
        within: f64,
        seed: u64,
    ) -> Spot {
        /// No mesh is this many cells across.
        const ANYWHERE: f64 = 5e4;
        let (mesh, island, mut random) =
            (self.mesh, self.rooms.island_of(from.triangle), fastrand::Rng::with_seed(seed));
        for _ in 0..if within >= ANYWHERE { DRAWS } else { 0 } {
            let triangle = self.base.index.at_share(&self.base.mesh, &self.base.rooms, island, random.f64());
            let [a, b, c] = self.base.mesh.corners(triangle);
            let spot = Spot { triangle, position: a.lerp(b.lerp(c, random.f64()), random.f64().sqrt()) };
            if let Some(spot) = self.spot_over(scratch, spot)
                && self.connects([from.triangle, spot.triangle], radius)
                && mesh.has_room(scratch, spot, radius)
            {
                return spot;
            }
        }
        mesh.random_spot(scratch, from, radius, within, seed)
    }

    /// The spot nearest a point that an agent can get to, given how far above the point each spot is.
    ///
    /// It is under the point, or else touches a wall. Then it is near where the agent would touch
    /// a site of some triangle in reach, if it moved there from that triangle's disc.
    pub fn nearest_in_reach(
        &self,
        scratch: &mut Scratch,
        start: Spot,
        goal: DVec2,
        radius: f64,
        rise: impl Fn(Spot) -> f64,
    ) -> Spot {
        let mesh = self.mesh;
        let gap = |spot: Spot| (spot.position - goal).extend(rise(spot)).length();
        let closest =
            |triangle: u32| Spot { triangle, position: closest_in_triangle(mesh.corners(triangle), goal) };
        let mut best = start;
        for (triangle, distance) in self.in_reach_nearest_first(scratch, start.triangle, goal, radius) {
            if distance - radius >= gap(best) {
                break;
            }
            let closest = closest(triangle);
            if closest.position.distance(goal) - radius >= gap(best)
                || gap(closest) - 2.0 * radius >= gap(best)
            {
                continue;
            }
            let (centre, _) = mesh.disc(closest.triangle);
            let touching = mesh.corners(closest.triangle).map(|site| {
                let middle = mesh.middle(closest.triangle);
                mesh.walk(scratch, middle, site.move_towards(centre, radius), 0.0).unwrap_or(middle)
            });
            for entry in touching.into_iter().chain([closest]) {
                if entry.position.distance(goal) - 2.0 * radius < gap(best)
                    && let Some(found) = mesh.snap_beside(scratch, entry, goal, radius)
                    && gap(found) < gap(best)
                    && self.connects([start.triangle, found.triangle], radius)
                {
                    best = found;
                }
            }
        }
        best
    }
}
