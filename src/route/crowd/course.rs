//! A path as an agent keeps it: its bends in plan view, and the passages on it that take one agent at a time.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use glam::DVec2;

use crate::base::NONE;
use crate::base::geom::{Stroke, bounds, segment_meets_box};
use crate::mesh::GateMesh;
use crate::values::agent::LinkCrossing;

/// Two agents cannot pass each other comfortably in a gap of fewer radii than this.
const SINGLE_FILE: f64 = 4.2;
/// Between two passages that are fewer radii apart than this, there is no room to wait.
const WAITING_ROOM: f64 = 8.0;

/// Agents wait this many radii nearer to a link than to a passage.
const NEARER_AT_LINK: f64 = 2.5;

#[derive(Clone, Copy, Debug)]
pub struct CoursePoint {
    pub position: DVec2,
    /// The length of the course after it.
    pub left: f64,
}

/// A gate and a way through it. It is named by its ends, because an edit renumbers gates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GateWay {
    pub name: u64,
    pub is_reversed: bool,
    /// A link takes one agent at a time.
    pub is_link: bool,
}

/// A passage that takes agents in single file, a link, or the one leading to the other.
#[derive(Clone, Debug)]
pub struct Narrows {
    /// The length of the course after its first gate, and after its last.
    pub left: [f64; 2],
    pub gates: Vec<GateWay>,
}

#[derive(Clone, Debug)]
pub struct Course {
    /// Two or more.
    pub points: Vec<CoursePoint>,
    pub narrows: Vec<Narrows>,
    pub bounds: [DVec2; 2],
    /// The least and greatest height along it.
    pub heights: [f64; 2],
    pub onward: Option<Box<Onward>>,
}

/// The link at the end of a course, and the course after it.
#[derive(Clone, Debug)]
pub struct Onward {
    pub crossing: LinkCrossing,
    /// The length of walk that takes as long.
    pub length: f64,
    pub course: Arc<Course>,
}

impl Course {
    pub fn new(line: &[DVec2], heights: [f64; 2]) -> Self {
        let mut points: Vec<_> = line.iter().map(|&position| CoursePoint { position, left: 0.0 }).collect();
        for index in (1..points.len()).rev() {
            points[index - 1].left = points[index].left + line[index - 1].distance(line[index]);
        }
        Self { points, narrows: Vec::new(), bounds: bounds(line.iter().copied()), heights, onward: None }
    }

    /// `gates` are those that it crosses, with [`NONE`] at each bend.
    pub fn find_narrows(&mut self, mesh: &GateMesh, gates: &[u32], radius: f64) {
        let (mut next, mut is_between_walls) = (1, false);
        for &gate in gates {
            if gate == NONE {
                next += 1;
                continue;
            }
            let (ends @ [right, left], width) = (mesh.ends(gate), SINGLE_FILE * radius);
            let leg = || Stroke::between(self.points[next - 1].position, self.points[next].position);
            if right.distance_squared(left) >= width * width {
                // Inside a long passage the gates are long too, but they run along it.
                is_between_walls = is_between_walls && leg().direction.perp_dot(left - right).abs() < width;
                continue;
            }
            let leg = leg();
            let along = leg.local(right.midpoint(left)).x.clamp(0.0, leg.length);
            let left = self.points[next - 1].left - along;
            match self.narrows.last_mut() {
                Some(last) if is_between_walls || last.left[1] - left < WAITING_ROOM * radius => {
                    last.left[1] = left;
                    last.gates.push(GateWay::through(ends));
                }
                _ => self.narrows.push(Narrows { left: [left; 2], gates: vec![GateWay::through(ends)] }),
            }
            is_between_walls = true;
        }
        if let Some(Onward { crossing, .. }) = self.onward.as_deref() {
            // Where an agent gets on and off depends on its radius. A ledge has no id, and many places to jump from.
            let [a, b] = [crossing.from, crossing.to].map(|end| end.vector().to_array().map(f64::to_bits));
            let name = crossing.link.as_ref().map_or_else(|| name_of([a.min(b), a.max(b)]), name_of);
            let link = GateWay { name, is_reversed: a > b, is_link: true };
            let left = -NEARER_AT_LINK * radius;
            match self.narrows.last_mut().filter(|last| last.left[1] < WAITING_ROOM * radius) {
                Some(last) => {
                    last.left[1] = left;
                    last.gates.push(link);
                }
                None => self.narrows.push(Narrows { left: [left; 2], gates: vec![link] }),
            }
        }
    }

    pub fn and_later(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |course| Some(&course.onward.as_ref()?.course))
    }

    /// The segment that ends at a point.
    pub fn leg(&self, next: usize) -> [DVec2; 2] {
        [self.points[next - 1].position, self.points[next].position]
    }

    /// Whether any leg meets a box in plan view, from a position on the way to the point `next`.
    pub fn enters(&self, (position, next): (DVec2, usize), near: [DVec2; 2]) -> bool {
        segment_meets_box([position, self.points[next].position], near)
            || (next + 1..self.points.len()).any(|next| segment_meets_box(self.leg(next), near))
    }
}

impl GateWay {
    fn through(ends: [DVec2; 2]) -> Self {
        let [a, b] = ends.map(|end| end.to_array().map(f64::to_bits));
        Self { name: name_of([a.min(b), a.max(b)]), is_reversed: a > b, is_link: false }
    }
}

/// A hash that is the same in every run.
pub fn name_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
