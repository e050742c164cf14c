//! The sites in sight of a point, by triangular expansion (Bungiu and others, 2014).

use glam::DVec2;

use super::{GateMesh, Scratch, Spot, edges_of, next_edge, previous_edge};
use crate::base::geom::{TOLERANCE, distance_to_segment};

/// Rounding must not hide a site that is in line with a cone's side, as along a straight wall.
fn is_within(inside: f64, side: DVec2, ray: DVec2) -> bool {
    const GRAZE: f64 = TOLERANCE / 8.0;
    inside >= 0.0
        || (inside * inside <= GRAZE * GRAZE * side.length_squared().max(ray.length_squared())
            && side.dot(ray) > 0.0)
}

impl GateMesh {
    pub(super) fn visible_from_site(&self, scratch: &mut Scratch, site: u32) -> Vec<u32> {
        self.look_through(scratch, self.site(site), self.fan(site).map(next_edge), |_| true)
    }

    /// Looks only through the gates whose ends `is_near` accepts.
    pub(super) fn visible_from_spot(
        &self,
        scratch: &mut Scratch,
        spot: Spot,
        is_near: impl Fn([DVec2; 2]) -> bool,
    ) -> Vec<u32> {
        // A spot on a gate or a site looks out from every triangle that holds it.
        let passes_spot = |edge: u32| distance_to_segment(spot.position, self.ends(edge)) <= TOLERANCE;
        let holding = self.region(scratch, spot.triangle, passes_spot);
        let windows = holding.into_iter().flat_map(edges_of).filter(|&edge| !passes_spot(edge));
        self.look_through(scratch, spot.position, windows, is_near)
    }

    fn look_through(
        &self,
        scratch: &mut Scratch,
        eye: DVec2,
        windows: impl Iterator<Item = u32>,
        is_near: impl Fn([DVec2; 2]) -> bool,
    ) -> Vec<u32> {
        let mut seen = Vec::new();
        scratch.marks.restart(self.sites.len());
        let mut see = |site: u32| seen.extend(scratch.marks.insert(site).then_some(site));
        // An edge, and the right and left rays of the cone that looks through it.
        let mut views: Vec<(u32, [DVec2; 2])> = Vec::new();
        for edge in windows {
            see(self.origin(edge));
            see(self.target(edge));
            views.push((edge, self.ends(edge).map(|end| end - eye)));
        }
        while let Some((edge, [right, left])) = views.pop() {
            let Some(twin) = self.twin(edge).filter(|_| is_near(self.ends(edge))) else { continue };
            let site = self.origin(previous_edge(twin));
            let ray = self.site(site) - eye;
            let (past_right, short_of_left) = (right.perp_dot(ray), ray.perp_dot(left));
            if is_within(past_right, right, ray) && is_within(short_of_left, left, ray) {
                see(site);
            }
            if past_right > 0.0 {
                views.push((next_edge(twin), [right, if short_of_left > 0.0 { ray } else { left }]));
            }
            if short_of_left > 0.0 {
                views.push((previous_edge(twin), [if past_right > 0.0 { ray } else { right }, left]));
            }
        }
        seen
    }
}
