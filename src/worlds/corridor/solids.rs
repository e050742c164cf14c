//! The source triangles, kept so that a point in a wall's own cell snaps out on its own side.

use std::sync::OnceLock;

use glam::{DVec3, IVec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::grid::UNITS_PER_CELL;

type Boxed = GeomWithData<Rectangle<[f64; 3]>, u32>;

#[derive(Debug, Default)]
pub struct Solids {
    /// In grid units. Empty unless the map came from a mesh.
    pub triangles: Vec<[[i32; 3]; 3]>,
    /// Built on first need, since legal endpoints never use it.
    tree: OnceLock<RTree<Boxed>>,
}

impl Solids {
    pub fn new(triangles: Vec<[[i32; 3]; 3]>) -> Self {
        Self { triangles, tree: OnceLock::new() }
    }

    fn corners(&self, index: u32) -> [DVec3; 3] {
        self.triangles[index as usize]
            .map(|vertex| IVec3::from(vertex).as_dvec3() / f64::from(UNITS_PER_CELL))
    }

    /// The triangles that may reach into the box between two corners. All are in cells.
    pub fn within(&self, [one, other]: [DVec3; 2]) -> impl Iterator<Item = [DVec3; 3]> + '_ {
        let tree = self.tree.get_or_init(|| {
            let boxed = |index| {
                Boxed::new(
                    Rectangle::from_aabb(AABB::from_points(&self.corners(index).map(Into::into))),
                    index,
                )
            };
            RTree::bulk_load((0..self.triangles.len() as u32).map(boxed).collect())
        });
        let near = tree.locate_in_envelope_intersecting(&AABB::from_corners(one.into(), other.into()));
        near.map(|boxed| self.corners(boxed.data))
    }

    /// Whether a triangle lies between two points, given in cells. One that `from` is on does not.
    pub fn separate(&self, from: DVec3, to: DVec3) -> bool {
        self.within([from, to]).any(|triangle| pierces(from, to, triangle))
    }
}

/// Neighbouring triangles compute the same volume for their shared edge, so nothing slips between them.
fn pierces(from: DVec3, to: DVec3, triangle: [DVec3; 3]) -> bool {
    let [a, b, c] = triangle.map(|corner| corner - from);
    let (ray, normal) = (to - from, (b - a).cross(c - a));
    let share = normal.dot(a) / normal.dot(ray);
    let volumes = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(ray));
    share > 1e-9
        && share <= 1.0
        && (volumes.iter().all(|&volume| volume >= 0.0) || volumes.iter().all(|&volume| volume <= 0.0))
}
