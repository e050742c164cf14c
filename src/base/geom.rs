//! Plane geometry shared by every kind of world.

use glam::{DVec2, DVec3};

/// Distances that differ by less than this are equal, so a gap of exactly twice the radius passes.
pub const TOLERANCE: f64 = 1e-7;

/// Twice the signed area of a triangle: positive when `c` is to the left of `a → b`.
#[inline]
pub fn orient(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - a)
}

fn exact(point: DVec2) -> robust::Coord<f64> {
    robust::Coord { x: point.x, y: point.y }
}

/// As [`orient`], with a sign that rounding never gets wrong (Shewchuk, 1997).
#[inline]
pub fn orient_exactly(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    robust::orient2d(exact(a), exact(b), exact(c))
}

/// Positive if a point is inside the circle through a counter-clockwise triangle, and 0 only if exactly on it.
#[inline]
pub fn depth_in_circle([a, b, c]: [DVec2; 3], point: DVec2) -> f64 {
    robust::incircle(exact(a), exact(b), exact(c), exact(point))
}

#[inline]
pub fn closest_on_segment(point: DVec2, [a, b]: [DVec2; 2]) -> DVec2 {
    let along = (point - a).dot(b - a);
    let squared = a.distance_squared(b);
    match along {
        _ if along <= 0.0 => a,
        _ if along >= squared => b,
        _ => a + (b - a) * (along / squared),
    }
}

#[inline]
pub fn distance_to_segment(point: DVec2, segment: [DVec2; 2]) -> f64 {
    closest_on_segment(point, segment).distance(point)
}

/// A vector of two or three numbers.
pub trait BoxCorner: Copy + Default {
    /// The box round a box and a point.
    fn widen(bounds: [Self; 2], point: Self) -> [Self; 2];
}

impl BoxCorner for DVec2 {
    fn widen([low, high]: [Self; 2], point: Self) -> [Self; 2] {
        [low.min(point), high.max(point)]
    }
}

impl BoxCorner for DVec3 {
    fn widen([low, high]: [Self; 2], point: Self) -> [Self; 2] {
        [low.min(point), high.max(point)]
    }
}

/// The least and greatest corners of the box round some points. With none, both are the origin.
pub fn bounds<V: BoxCorner>(points: impl IntoIterator<Item = V>) -> [V; 2] {
    let mut points = points.into_iter();
    let first = points.next().unwrap_or_default();
    points.fold([first; 2], V::widen)
}

/// Whether two boxes meet.
#[inline]
pub fn boxes_meet([low, high]: [DVec2; 2], other: [DVec2; 2]) -> bool {
    (low.cmple(other[1]) & other[0].cmple(high)).all()
}

/// The distance between two boxes.
#[inline]
pub fn gap_between([low, high]: [DVec2; 2], other: [DVec2; 2]) -> f64 {
    (low - other[1]).max(other[0] - high).max(DVec2::ZERO).length()
}

/// A box with a margin round it.
pub fn padded([low, high]: [DVec2; 2], margin: f64) -> [DVec2; 2] {
    [low - margin, high + margin]
}

/// The part of a range in which a linear function is not negative, given its value at 0 and its slope.
/// An empty range starts after it ends.
#[inline]
pub fn clip_range([low, high]: [f64; 2], value: f64, slope: f64) -> [f64; 2] {
    match -value / slope {
        root if slope > 0.0 => [low.max(root), high],
        root if slope < 0.0 => [low, high.min(root)],
        _ if value >= 0.0 => [low, high],
        _ => [f64::INFINITY, f64::NEG_INFINITY],
    }
}

/// Whether a segment meets a box.
pub fn segment_meets_box([a, b]: [DVec2; 2], [low, high]: [DVec2; 2]) -> bool {
    boxes_meet([a.min(b), a.max(b)], [low, high])
        && orient(a, b, low.midpoint(high)).abs() <= (b - a).perp().abs().dot(high - low) / 2.0
}

/// The least and greatest of some numbers. With none, the first is the greater.
pub fn range_of(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], value: f64| [low.min(value), high.max(value)];
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen)
}

/// A polyline's length.
pub fn length_of(line: &[DVec2]) -> f64 {
    line.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// Whether a counter-clockwise triangle holds the point, or comes within the tolerance of it.
pub fn triangle_contains([a, b, c]: [DVec2; 3], point: DVec2) -> bool {
    let mut is_inside = true;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let side = orient(from, to, point);
        if side < 0.0 && side * side > TOLERANCE * TOLERANCE * from.distance_squared(to) {
            return false;
        }
        is_inside &= side >= 0.0;
    }
    // Beyond a sharp corner, a point is near the lines of both edges but far from either.
    is_inside || closest_on_outline([a, b, c], point).distance(point) <= TOLERANCE
}

pub fn closest_in_triangle(corners: [DVec2; 3], point: DVec2) -> DVec2 {
    if triangle_contains(corners, point) { point } else { closest_on_outline(corners, point) }
}

pub fn closest_on_outline([a, b, c]: [DVec2; 3], point: DVec2) -> DVec2 {
    let nearer =
        |p: DVec2, q: DVec2| if p.distance_squared(point) <= q.distance_squared(point) { p } else { q };
    let [p, q, r] = [[a, b], [b, c], [c, a]].map(|edge| closest_on_segment(point, edge));
    nearer(nearer(p, q), r)
}

pub fn circumcentre([a, b, c]: [DVec2; 3]) -> DVec2 {
    let (b, c) = (b - a, c - a);
    a + (b * c.length_squared() - c * b.length_squared()).perp() / (2.0 * b.perp_dot(c))
}

/// The signed angle that turns `from` onto `to`, counter-clockwise positive.
pub fn angle_between(from: DVec2, to: DVec2) -> f64 {
    from.perp_dot(to).atan2(from.dot(to))
}

/// The part of a convex polygon inside an axis-aligned box (Sutherland and Hodgman, 1974).
pub fn clip_to_box(mut polygon: Vec<DVec3>, low: DVec3, high: DVec3) -> Vec<DVec3> {
    for axis in 0..3 {
        for (bound, sign) in [(low[axis], 1.0), (high[axis], -1.0)] {
            let depth = |point: DVec3| (point[axis] - bound) * sign;
            if polygon.iter().all(|&point| depth(point) >= 0.0) {
                continue;
            }
            polygon = clip_to_side(&polygon, depth);
        }
    }
    polygon
}

/// The part of a convex polygon where a linear function is not negative.
pub fn clip_to_side(polygon: &[DVec3], depth: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (index, &from) in polygon.iter().enumerate() {
        let to = polygon[(index + 1) % polygon.len()];
        if depth(from) >= 0.0 {
            kept.push(from);
        }
        if depth(from) * depth(to) < 0.0 {
            kept.push(from.lerp(to, depth(from) / (depth(from) - depth(to))));
        }
    }
    kept
}

/// A directed segment, with a frame in which it runs from the origin along +x.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stroke {
    pub from: DVec2,
    pub direction: DVec2,
    pub length: f64,
}

impl Stroke {
    #[inline]
    pub fn between(from: DVec2, to: DVec2) -> Self {
        let length = from.distance(to);
        Self { from, direction: if length > 0.0 { (to - from) / length } else { DVec2::X }, length }
    }

    /// The tangent from one disc to another, if neither is in the other's way.
    /// A positive radius keeps that disc on the left and a negative one on the right.
    #[inline]
    pub fn tangent(from: DVec2, from_radius: f64, to: DVec2, to_radius: f64) -> Option<Self> {
        let (span, shift) = (to - from, to_radius - from_radius);
        let squared = span.length_squared();
        let spare = squared - shift * shift;
        if squared == 0.0 {
            return (shift == 0.0).then_some(Self { from, direction: DVec2::X, length: 0.0 });
        }
        if spare < -4.0 * TOLERANCE * shift.abs() {
            return None;
        }
        let length = spare.max(0.0).sqrt();
        let direction = (span * length - span.perp() * shift).normalize();
        Some(Self { from: from - direction.perp() * from_radius, direction, length })
    }

    pub fn at(&self, distance: f64) -> DVec2 {
        self.from + self.direction * distance
    }

    /// How far along the stroke a point is, and how far to its left.
    #[inline]
    pub fn local(&self, point: DVec2) -> DVec2 {
        let offset = point - self.from;
        DVec2::new(self.direction.dot(offset), self.direction.perp_dot(offset))
    }

    /// The squared distance to a point given in the stroke's frame.
    #[inline]
    pub fn squared_gap(&self, local: DVec2) -> f64 {
        (local - DVec2::new(local.x.clamp(0.0, self.length), 0.0)).length_squared()
    }

    /// Whether a segment, given in the stroke's frame, comes within `reach` of the stroke.
    #[inline]
    pub fn touches(&self, [p, q]: [DVec2; 2], reach: f64) -> bool {
        let (low, high) = (p.min(q), p.max(q));
        let is_far = (low.y > reach) | (high.y < -reach) | (low.x > self.length + reach) | (high.x < -reach);
        !is_far && ((low.x >= 0.0 && high.x <= self.length) || self.touches_near_an_end([p, q], reach))
    }

    fn touches_near_an_end(&self, [p, q]: [DVec2; 2], reach: f64) -> bool {
        let crosses =
            p.y * q.y < 0.0 && (0.0..=self.length).contains(&(p.x + (q.x - p.x) * p.y / (p.y - q.y)));
        let near = |end: DVec2| closest_on_segment(end, [p, q]).distance_squared(end) <= reach * reach;
        crosses
            || self.squared_gap(p).min(self.squared_gap(q)) <= reach * reach
            || near(DVec2::ZERO)
            || near(DVec2::new(self.length, 0.0))
    }

    /// The distances along the stroke's line at which it is within `reach` of a segment, if there are any.
    pub fn range_near(&self, segment: [DVec2; 2], reach: f64) -> Option<[f64; 2]> {
        let ends @ [p, q] = segment.map(|point| self.local(point));
        let side = Stroke::between(p, q);
        let (at, slope) = (side.local(DVec2::ZERO), DVec2::new(side.direction.x, -side.direction.y));
        let limits = [
            (at.x, slope.x),
            (side.length - at.x, -slope.x),
            (reach + at.y, slope.y),
            (reach - at.y, -slope.y),
        ];
        let whole = [f64::NEG_INFINITY, f64::INFINITY];
        let beside = limits.into_iter().fold(whole, |range, (value, slope)| clip_range(range, value, slope));
        let round_ends =
            ends.map(|end| [-1.0, 1.0].map(|sign| end.x + sign * (reach * reach - end.y * end.y).sqrt()));
        // A miss is NaN, which fails the test.
        let ranges = round_ends.into_iter().chain([beside]).filter(|range| range[0] <= range[1]);
        ranges.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// How far a disc of radius `reach` travels along the stroke before it touches a segment.
    pub fn first_touch(&self, segment: [DVec2; 2], reach: f64) -> Option<f64> {
        let [p, q] = segment.map(|point| self.local(point));
        if distance_to_segment(DVec2::ZERO, [p, q]) <= reach {
            return Some(0.0);
        }
        let against_end = |end: DVec2| end.x - (reach * reach - end.y * end.y).sqrt();
        let against_side = |shift: DVec2| {
            let (p, q) = (p + shift, q + shift);
            if p.y * q.y <= 0.0 { p.x + (q.x - p.x) * p.y / (p.y - q.y) } else { f64::NAN }
        };
        let shift = (q - p).normalize_or_zero().perp() * reach;
        // A miss is NaN, which no range contains. A touch at the very start may be rounded to just behind it.
        [against_end(p), against_end(q), against_side(shift), against_side(-shift)]
            .into_iter()
            .filter(|distance| (-TOLERANCE..=self.length).contains(distance))
            .min_by(f64::total_cmp)
            .map(|distance| distance.max(0.0))
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    #[test]
    fn circumcentre_is_equidistant() {
        let centre = circumcentre([dvec2(0.0, 0.0), dvec2(4.0, 0.0), dvec2(0.0, 2.0)]);
        assert_eq!(centre, dvec2(2.0, 1.0));
    }

    #[test]
    fn tangents_keep_each_disc_on_its_side() {
        let (a, b) = (dvec2(1.0, 2.0), dvec2(7.0, -1.0));
        let stroke = Stroke::tangent(a, 1.5, b, -2.0).unwrap();
        assert!(stroke.local(a).abs_diff_eq(dvec2(0.0, 1.5), 1e-12));
        assert!(stroke.local(b).abs_diff_eq(dvec2(stroke.length, -2.0), 1e-12));
        assert!(Stroke::tangent(a, 4.0, b, -4.0).is_none());
    }

    #[test]
    fn touch_tests_agree_with_sampling() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = || dvec2(random.f64(), random.f64()) * 10.0;
        for _ in 0..500 {
            let (stroke, segment) = (Stroke::between(point(), point()), [point(), point()]);
            let steps = (0..=2000).map(|step| stroke.length * f64::from(step) / 2000.0);
            let sampled = steps.into_iter().find(|&at| distance_to_segment(stroke.at(at), segment) <= 1.0);
            assert_eq!(stroke.touches(segment.map(|end| stroke.local(end)), 1.0), sampled.is_some());
            let exact = stroke.first_touch(segment, 1.0);
            assert!((exact.unwrap_or(-1.0) - sampled.unwrap_or(-1.0)).abs() < 0.01);
        }
    }
}
