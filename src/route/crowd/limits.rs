//! The moves that cannot end in a collision, and the nearest of them to the one that an agent wants.
//!
//! A wall allows a move towards it as long as the gap. Another agent allows half the gap and keeps the rest for
//! itself (buffered Voronoi cells: Zhou, Wang, Bandyopadhyay and Schwager, 2017). Each is a half-plane that
//! allows standing still, so unlike ORCA's they always have an answer.

use glam::DVec2;

/// A move may pass a limit by this many cells, which is rounding.
const ROUNDING: f64 = 1e-12;

/// A move may go at most `room` along the unit vector `towards`. The room is never negative.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub towards: DVec2,
    pub room: f64,
}

/// The allowed move that is nearest to the wanted one. It is no longer.
pub fn nearest_allowed(limits: &[Limit], wanted: DVec2) -> DVec2 {
    let mut best = wanted;
    for (index, limit) in limits.iter().enumerate() {
        if best.dot(limit.towards) <= limit.room + ROUNDING {
            continue;
        }
        // The answer so far is out, so the new one is on this limit's edge.
        let (origin, along) = (limit.towards * limit.room, limit.towards.perp());
        let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
        for earlier in &limits[..index] {
            let slope = along.dot(earlier.towards);
            let spare = earlier.room + ROUNDING / 2.0 - origin.dot(earlier.towards);
            if slope > 0.0 {
                high = high.min(spare / slope);
            } else if slope < 0.0 {
                low = low.max(spare / slope);
            }
        }
        if low > high {
            return DVec2::ZERO;
        }
        best = origin + along * wanted.dot(along).clamp(low, high);
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_sampled_move_is_allowed_and_nearer() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..500 {
            // Whole eighths of a turn and no room make limits that are parallel, opposite and the same.
            let mut limit = || match round % 2 {
                0 => Limit { towards: DVec2::from_angle(random.f64() * 7.0), room: random.f64() },
                _ => Limit {
                    towards: DVec2::from_angle(f64::from(random.u8(..8)) * std::f64::consts::FRAC_PI_4),
                    room: f64::from(random.u8(..2)) / 2.0,
                },
            };
            let limits: Vec<Limit> = (0..round % 7).map(|_| limit()).collect();
            let wanted = DVec2::from_angle(random.f64() * 7.0) * 2.0;
            let allows =
                |step: DVec2| limits.iter().all(|limit| step.dot(limit.towards) <= limit.room + 1e-11);
            let best = nearest_allowed(&limits, wanted);
            let samples =
                (0..41 * 41).map(|at| DVec2::new(f64::from(at % 41), f64::from(at / 41)) / 10.0 - 2.0);
            let nearest = samples.filter(|&step| allows(step)).map(|step| step.distance(wanted));
            assert!(
                allows(best) && best.distance(wanted) <= nearest.fold(2.0, f64::min) + 1e-9,
                "{limits:?}"
            );
        }
    }
}
