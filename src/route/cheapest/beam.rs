//! Straight rays from one point through part of a window, and how they bend at a border.

use glam::DVec2;

use crate::base::geom::{Stroke, clip_range};

/// The cost of a point in the lit part of a window is the apex's and that of a straight walk from there.
#[derive(Clone, Copy)]
pub struct Beam {
    pub apex: DVec2,
    pub cost: f64,
    pub weight: f64,
    /// As distances along the window.
    pub lit: [f64; 2],
}

impl Beam {
    #[inline]
    pub fn cost_at(&self, position: DVec2) -> f64 {
        self.cost + self.weight * self.apex.distance(position)
    }

    /// The part of a further window that it lights through its own.
    pub fn lights(&self, own: &Stroke, further: &Stroke) -> [f64; 2] {
        let turn = own.local(self.apex).y.signum();
        self.lit.into_iter().zip([turn, -turn]).fold([0.0, further.length], |range, (end, sign)| {
            let ray = (own.at(end) - self.apex) * sign;
            clip_range(range, ray.perp_dot(further.from - self.apex), ray.perp_dot(further.direction))
        })
    }
}

/// Where the cheapest way between two points meets the x axis, given the weight of the walk to each (Snell's law).
#[inline]
pub fn refraction([from, to]: [DVec2; 2], [before, after]: [f64; 2]) -> f64 {
    const STEPS: usize = 6;
    if before == after {
        let across = from.y.abs() + to.y.abs();
        return if across > 0.0 { from.x + (to.x - from.x) * (from.y.abs() / across) } else { from.x };
    }
    let (cheap, dear, ratio) =
        if before < after { (from, to, before / after) } else { (to, from, after / before) };
    let (apart, depth) = ((cheap.x - dear.x).abs(), dear.y.abs() * ratio);
    let (height, flattening) = (cheap.y.abs().max(apart * 1e-9).max(f64::MIN_POSITIVE), 1.0 - ratio * ratio);
    // The distance covered is concave in the slope on the cheap side, so Newton's method never overshoots.
    let (mut slope, mut shrink) = (0.0, 1.0);
    for _ in 0..STEPS {
        let short = apart - slope * (height + depth * shrink);
        if short <= apart * 1e-4 {
            break;
        }
        slope += short / (height + depth * shrink * shrink * shrink);
        shrink = (1.0 + flattening * slope * slope).sqrt().recip();
    }
    dear.x + (depth * slope * shrink).min(apart).copysign(cheap.x - dear.x)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_crossing_is_much_cheaper_than_the_refracted_one() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let ends = [1.0, -1.0].map(|side| {
                DVec2::new(random.f64() * 10.0, side * [0.0, 0.01, random.f64() * 9.0][random.usize(..3)])
            });
            let weights = [(); 2].map(|()| [1.0, 1.01, 0.2, 5.0, 1e6][random.usize(..5)]);
            let cost =
                |x: f64| (0..2).map(|end| weights[end] * ends[end].distance(DVec2::X * x)).sum::<f64>();
            let least = (0..=1000).map(|step| cost(f64::from(step) / 100.0)).fold(f64::INFINITY, f64::min);
            assert!(cost(refraction(ends, weights)) <= least * 1.001, "{ends:?} {weights:?}");
        }
    }
}
