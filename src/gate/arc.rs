//! Turns a disc's roll round a site into straight segments that stay outside the arc.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec2;

use super::{GateMesh, fits};
use crate::geom::angle_between;

/// The turn at each point of a flattened arc, which lengthens the arc by 0.14%.
const TURN_PER_POINT: f64 = 7.5_f64.to_radians();
/// Small arcs may take fewer points, as long as they bulge by less than this.
const SMALL_BULGE: f64 = 5e-4;
/// Turns smaller than this are rounding.
pub const STRAIGHT: f64 = 1e-9;

/// A roll round a site.
pub struct Bend {
    pub site: u32,
    /// Positive when the site is on the left.
    pub radius: f64,
    /// The direction of travel on arrival.
    pub arrival: DVec2,
    /// How far the direction turns towards the site, in radians.
    pub turn: f64,
}

impl GateMesh {
    /// Appends the points of a bend. Says whether the arc is clear, given that its ends are.
    ///
    /// In a Delaunay mesh only a site's neighbours can be nearer to the arc than the site is.
    /// Where one comes close the polyline touches the arc, so that the bulge cannot reach it.
    pub(super) fn flatten(&self, bend: &Bend, line: &mut Vec<DVec2>) -> bool {
        let (centre, radius, sign) = (self.site(bend.site), bend.radius.abs(), bend.radius.signum());
        if bend.turn < STRAIGHT {
            return true;
        }
        if radius == 0.0 {
            line.push(centre);
            return true;
        }
        let outward = -bend.arrival.perp() * sign;
        let most_turn =
            (2.0 * (radius / (radius + SMALL_BULGE)).acos()).clamp(TURN_PER_POINT, FRAC_PI_2 + 1e-6);
        let close = 2.0 * radius / (most_turn / 2.0).cos();
        let mut clear = true;
        let mut stops = Vec::new();
        for offset in self.spokes(bend.site).filter(|offset| offset.length_squared() < close * close) {
            let angle = (angle_between(outward, offset) * sign).rem_euclid(TAU);
            if angle > STRAIGHT && angle < bend.turn - STRAIGHT {
                clear &= fits(radius, offset.length());
                stops.push(angle);
            }
        }
        stops.sort_by(f64::total_cmp);
        let mut done = 0.0;
        for stop in stops.into_iter().chain([bend.turn]) {
            let count = ((stop - done) / most_turn).ceil();
            let step = (stop - done) / count;
            let first =
                DVec2::from_angle((done + step / 2.0) * sign).rotate(outward) * radius / (step / 2.0).cos();
            let rotation = DVec2::from_angle(step * sign);
            let spokes = std::iter::successors(Some(first), |&spoke| Some(rotation.rotate(spoke)));
            line.extend(spokes.take(count as usize).map(|spoke| centre + spoke));
            done = stop;
        }
        clear
    }
}
