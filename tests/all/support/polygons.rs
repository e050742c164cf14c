//! Slow answers among polygons that may overlap, sharing no code with the library.

use glam::DVec2;

use super::brute_force::crosses;

type Side = [DVec2; 2];

pub fn nearest_on(point: DVec2, [a, b]: Side) -> DVec2 {
    a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b).max(1e-30)).clamp(0.0, 1.0))
}

pub fn sides(polygon: &[DVec2]) -> impl Iterator<Item = Side> + '_ {
    (0..polygon.len()).map(|index| [polygon[index], polygon[(index + 1) % polygon.len()]])
}

pub fn is_inside(polygon: &[DVec2], point: DVec2) -> bool {
    let is_left = |&[a, b]: &Side| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
    };
    sides(polygon).filter(is_left).count() % 2 == 1
}

fn cut(one: Side, other: Side) -> bool {
    crosses(one[0].into(), one[1].into(), other[0].into(), other[1].into())
}

/// The point of each side that is nearest to the other.
fn nearest_pair(one @ [a, b]: Side, other @ [c, d]: Side) -> Side {
    let pairs = [
        [a, nearest_on(a, other)],
        [b, nearest_on(b, other)],
        [nearest_on(c, one), c],
        [nearest_on(d, one), d],
    ];
    let best = pairs.into_iter().min_by_key(|pair| pair[0].distance_squared(pair[1]).to_bits()).unwrap();
    if cut(one, other) && best[0].distance(best[1]) > 1e-9 {
        return [a.lerp(b, (c - a).perp_dot(d - c) / (b - a).perp_dot(d - c)); 2];
    }
    best
}

/// A floor with solid polygons on it.
#[derive(Clone, Debug)]
pub struct Yard {
    pub outline: Vec<DVec2>,
    pub solids: Vec<Vec<DVec2>>,
}

impl Yard {
    fn walls(&self) -> impl Iterator<Item = Side> + '_ {
        self.solids.iter().chain([&self.outline]).flat_map(|polygon| sides(polygon))
    }

    /// Off the floor it is 0 or less.
    pub fn clearance(&self, point: DVec2) -> f64 {
        let signed = |polygon: &[DVec2]| {
            let gap = sides(polygon)
                .map(|side| nearest_on(point, side).distance(point))
                .fold(f64::INFINITY, f64::min);
            if is_inside(polygon, point) { gap } else { -gap }
        };
        self.solids.iter().map(|solid| -signed(solid)).fold(signed(&self.outline), f64::min)
    }

    /// Whether a disc that starts on the floor can slide along a segment. With no radius it may graze walls by as much.
    pub fn admits(&self, leg @ [from, to]: Side, radius: f64) -> bool {
        if radius <= 0.0 {
            return (0..=40).all(|step| self.clearance(from.lerp(to, f64::from(step) / 40.0)) >= radius);
        }
        let [low, high] = [from.min(to) - radius, from.max(to) + radius];
        let mut near = self.walls().filter(|&[a, b]| a.min(b).cmple(high).all() && a.max(b).cmpge(low).all());
        near.all(|wall| {
            let [here, there] = nearest_pair(leg, wall);
            here.distance(there) >= radius
        })
    }

    /// The radius must be above 0.
    pub fn connects(&self, ends: Side, radius: f64) -> bool {
        let walls: Vec<Side> = self.walls().collect();
        super::barriers::are_connected(walls.len(), |index, other| {
            let [one @ [a, b], two @ [c, d]] = [walls[index], walls[other]];
            if (a.min(b) - c.max(d)).max(c.min(d) - a.max(b)).max_element() > 2.0 * radius {
                return None;
            }
            let [near, far] = nearest_pair(one, two);
            let link = [[a, near], [near, far], [far, c]];
            (near.distance(far) < 2.0 * radius)
                .then(|| link.into_iter().filter(|&leg| cut(leg, ends)).count())
        })
    }

    /// Places where a disc fits, in a ring round each corner.
    pub fn turning_points(&self, radius: f64) -> Vec<DVec2> {
        let step = std::f64::consts::TAU / 16.0;
        let ring = (0..16)
            .map(|index| DVec2::from_angle(step * f64::from(index)) * radius * 1.0001 / (step / 2.0).cos());
        let points =
            self.solids.iter().flatten().flat_map(|&corner| ring.clone().map(move |offset| corner + offset));
        points.filter(|&point| self.clearance(point) > radius).collect()
    }

    /// The length of a legal path by way of those places, if there is one. It is near the least.
    pub fn short_way(&self, [start, goal]: Side, radius: f64) -> Option<f64> {
        let mut open: Vec<_> = self
            .turning_points(radius)
            .into_iter()
            .chain([goal])
            .map(|point| (f64::INFINITY, point))
            .collect();
        let mut at = (0.0_f64, start);
        while at.1 != goal && at.0.is_finite() {
            for (cost, point) in &mut open {
                let through = at.0 + at.1.distance(*point);
                if through < *cost && self.admits([at.1, *point], radius) {
                    *cost = through;
                }
            }
            at = open.swap_remove(
                (0..open.len())
                    .min_by_key(|&index| (open[index].0 + open[index].1.distance(goal)).to_bits())?,
            );
        }
        at.0.is_finite().then_some(at.0)
    }
}
