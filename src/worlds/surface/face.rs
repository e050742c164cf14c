//! One triangle, and distances to it.

use glam::DVec3;

#[derive(Clone, Copy)]
pub struct SurfaceFace {
    /// Its place among the mesh's faces.
    pub index: u32,
    pub corners: [DVec3; 3],
    /// Towards the side from which the corners run counter-clockwise.
    pub normal: DVec3,
    /// For each edge, the unit vector in the plane that points away from the triangle.
    outwards: [DVec3; 3],
}

impl SurfaceFace {
    /// `None` for a triangle with no area.
    pub fn new(corners: [DVec3; 3]) -> Option<Self> {
        let edges = [0, 1, 2].map(|index| corners[(index + 1) % 3] - corners[index]);
        let (cross, longest) =
            (edges[0].cross(edges[1]), edges.map(DVec3::length_squared).into_iter().fold(0.0, f64::max));
        let normal = cross.try_normalize().filter(|_| cross.length() > longest * 1e-12)? + 0.0;
        Some(Self {
            index: 0,
            corners,
            normal,
            outwards: edges.map(|edge| edge.cross(normal).normalize_or_zero()),
        })
    }

    pub fn edges(&self) -> [[DVec3; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }

    pub fn area(&self) -> f64 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).length() / 2.0
    }

    pub fn longest_edge(&self) -> f64 {
        self.edges().map(|[a, b]| a.distance(b)).into_iter().fold(0.0, f64::max)
    }

    /// How far a point is in front of the plane.
    pub fn height_of(&self, point: DVec3) -> f64 {
        self.normal.dot(point - self.corners[0])
    }

    /// Whether a point's foot on the plane is in the triangle, grown by a margin.
    pub fn is_under(&self, point: DVec3, margin: f64) -> bool {
        (0..3).all(|edge| self.outwards[edge].dot(point - self.corners[edge]) <= margin)
    }

    pub fn closest(&self, point: DVec3) -> DVec3 {
        if self.is_under(point, 0.0) {
            return point - self.normal * self.height_of(point);
        }
        let [a, b, c] = self.edges().map(|edge| closest_on_segment(point, edge));
        let nearer =
            |p: DVec3, q: DVec3| if p.distance_squared(point) <= q.distance_squared(point) { p } else { q };
        nearer(nearer(a, b), c)
    }

    /// The share of a segment at which it crosses the triangle, grown by a margin.
    pub fn crossing(&self, [from, to]: [DVec3; 2], margin: f64) -> Option<f64> {
        let [start, end] = [from, to].map(|point| self.height_of(point));
        let share = ((start > 0.0) != (end > 0.0)).then(|| start / (start - end));
        share.filter(|&share| self.is_under(from.lerp(to, share), margin))
    }

    /// Whether a segment comes nearer than `reach`. With any reach, nothing slips between two triangles.
    pub fn is_within(&self, [from, to]: [DVec3; 2], reach: f64) -> bool {
        let [start, end] = [from, to].map(|point| self.height_of(point));
        if start.min(end) >= reach || start.max(end) <= -reach {
            return false;
        }
        // Only the part of the segment that is near the plane matters.
        let [first, last] = match end - start {
            0.0 => [from, to],
            rise => [-reach, reach].map(|height| from.lerp(to, ((height - start) / rise).clamp(0.0, 1.0))),
        };
        let is_beyond =
            |edge: usize, point: DVec3| self.outwards[edge].dot(point - self.corners[edge]) >= reach;
        if (0..3).any(|edge| is_beyond(edge, first) && is_beyond(edge, last)) {
            return false;
        }
        self.is_under(first, 0.0)
            || self.is_under(last, 0.0)
            || self.edges().into_iter().any(|edge| squared_gap([first, last], edge) < reach * reach)
    }
}

fn closest_on_segment(point: DVec3, [a, b]: [DVec3; 2]) -> DVec3 {
    let squared = a.distance_squared(b);
    if squared == 0.0 { a } else { a.lerp(b, ((point - a).dot(b - a) / squared).clamp(0.0, 1.0)) }
}

/// The squared distance between two segments (Ericson, Real-Time Collision Detection, 5.1.9).
fn squared_gap([a, b]: [DVec3; 2], [c, d]: [DVec3; 2]) -> f64 {
    let across = (b - a).cross(d - c);
    let squared = across.length_squared();
    let share =
        if squared > 0.0 { ((c - a).cross(d - c).dot(across) / squared).clamp(0.0, 1.0) } else { 0.0 };
    let on_second = closest_on_segment(a.lerp(b, share), [c, d]);
    closest_on_segment(on_second, [a, b]).distance_squared(on_second)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reach_of_a_segment_agrees_with_sampling() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..3000 {
            let [a, b, c, from, to] = [(); 5].map(|()| DVec3::new(random.f64(), random.f64(), random.f64()));
            let face = SurfaceFace::new([a, b, c]).unwrap();
            let points = (0..=400).map(|step| from.lerp(to, f64::from(step) / 400.0));
            let distance = points.map(|point| face.closest(point).distance(point)).fold(f64::MAX, f64::min);
            assert!(face.is_within([from, to], distance + 1e-9));
            assert!(distance < 0.004 || !face.is_within([from, to], distance - 0.003));
        }
    }
}
