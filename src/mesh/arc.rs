//! Approximates the arc round a corner by straight segments that stay outside it.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec2;

use super::{GateMesh, fits};
use crate::base::funnel::Side;
use crate::base::geom::angle_between;

/// The turn at each point of a flattened arc, which lengthens the arc by 0.14%.
const TURN_PER_POINT: f64 = 7.5_f64.to_radians();
/// Small arcs may take fewer points, as long as they bulge by less than this.
const SMALL_BULGE: f64 = 5e-4;
/// Turns smaller than this are rounding.
pub const STRAIGHT: f64 = 1e-9;

/// A roll round a site.
pub struct Bend {
    pub site: u32,
    /// The side that the site is on.
    pub side: Side,
    /// The direction of travel on arrival.
    pub arrival: DVec2,
    /// How far the direction turns towards the site, in radians.
    pub turn: f64,
}

/// How the arcs of one radius are cut up.
pub struct ArcSteps {
    pub radius: f64,
    most_turn: f64,
    /// A site further than this from the centre is clear of any bulge.
    close: f64,
}

impl ArcSteps {
    pub fn new(radius: f64) -> Self {
        let most_turn =
            (2.0 * (radius / (radius + SMALL_BULGE)).acos()).clamp(TURN_PER_POINT, FRAC_PI_2 + 1e-6);
        Self { radius, most_turn, close: 2.0 * radius / (most_turn / 2.0).cos() }
    }
}

impl GateMesh {
    /// Appends the points of a bend. Says whether the arc is clear, given that its ends are.
    ///
    /// In a Delaunay mesh only a site's neighbours can be nearer to the arc than the site is.
    /// Where one comes close the polyline touches the arc, so that the bulge cannot reach it.
    pub(super) fn flatten(
        &self,
        bend: &Bend,
        &ArcSteps { radius, most_turn, close }: &ArcSteps,
        line: &mut Vec<DVec2>,
    ) -> bool {
        let (centre, sign) = (self.site(bend.site), bend.side.sign());
        if bend.turn.abs() < STRAIGHT {
            return true;
        }
        // A turn that rounding made negative is a single point of contact.
        if radius == 0.0 || bend.turn < 0.0 {
            line.push(centre - bend.arrival.perp() * sign * radius);
            return true;
        }
        let outward = -bend.arrival.perp() * sign;
        let angle_to = |offset: DVec2| (angle_between(outward, offset) * sign).rem_euclid(TAU);
        // Each end is a quarter turn or more from the site's own walls, so only half a turn can reach across them.
        let mut clear = bend.turn < 3.0
            || angle_to(self.site(self.target(self.walls[bend.site as usize])) - centre) > bend.turn;
        let mut stops = Vec::new();

        for spoke in self.fan(bend.site).skip(1) {
            let offset = self.site(self.target(spoke)) - centre;
            if offset.length_squared() >= close * close {
                continue;
            }
            let angle = angle_to(offset);
            if angle > STRAIGHT && angle < bend.turn - STRAIGHT {
                clear &= fits(radius, offset.length());
                stops.push(angle);
            }
        }
        stops.sort_by(f64::total_cmp);
        let (mut done, mut spoke) = (0.0, outward);
        for stop in stops.into_iter().chain([bend.turn]) {
            let count = ((stop - done) / most_turn) as u32 + 1;
            let half = DVec2::from_angle((stop - done) / f64::from(2 * count) * sign);
            for _ in 0..count {
                let between = half.rotate(spoke);
                line.push(centre + between * (radius / half.x));
                spoke = half.rotate(between);
            }
            done = stop;
        }
        clear
    }
}
