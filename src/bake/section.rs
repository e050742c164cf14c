//! Vertical cuts through a mesh, for following its surface a short way in one direction.

use glam::{DVec2, DVec3, IVec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::grid::Triangle;

/// A face whose normal rises less than this is upright, and has no top.
const UPRIGHT: f64 = 0.02;

/// A face that has a top, in units.
#[derive(Clone, Copy)]
pub struct TopFace {
    pub corners: [DVec3; 3],
    pub is_walkable: bool,
    /// The rise for each unit moved along x and along y.
    pub gradient: DVec2,
}

/// Where a face meets a vertical plane: two ends, each a distance along the plane and a height. The nearer is first.
#[derive(Clone, Copy)]
pub struct SurfaceCut {
    pub ends: [DVec2; 2],
    pub is_walkable: bool,
}

impl SurfaceCut {
    pub fn height_at(&self, distance: f64) -> f64 {
        let [near, far] = self.ends;
        near.y + (far.y - near.y) * ((distance - near.x) / (far.x - near.x)).clamp(0.0, 1.0)
    }
}

impl TopFace {
    pub fn of(triangle: &Triangle) -> Option<Self> {
        let corners @ [a, b, c] = triangle.vertices.map(|vertex| IVec3::from(vertex).as_dvec3());
        let normal = (b - a).cross(c - a);
        let gradient = -normal.truncate() / normal.z;
        (normal.z.abs() > UPRIGHT * normal.length()).then_some(Self {
            corners,
            is_walkable: triangle.walkable == 1,
            gradient,
        })
    }

    /// `direction` has a length of 1.
    pub fn cut(&self, from: DVec2, direction: DVec2) -> Option<SurfaceCut> {
        let local = |corner: DVec3| {
            let offset = corner.truncate() - from;
            DVec3::new(direction.dot(offset), corner.z, direction.perp_dot(offset))
        };
        let [a, b, c] = self.corners.map(local);
        let crossing = |[p, q]: [DVec3; 2]| {
            ((p.z < 0.0) != (q.z < 0.0)).then(|| p.lerp(q, p.z / (p.z - q.z)).truncate())
        };
        let mut crossings = [[a, b], [b, c], [c, a]].into_iter().filter_map(crossing);
        let (one, other) = (crossings.next()?, crossings.next()?);
        let ends = if one.x < other.x { [one, other] } else { [other, one] };
        (ends[0].x < ends[1].x).then_some(SurfaceCut { ends, is_walkable: self.is_walkable })
    }
}

pub struct TopFaces<'a> {
    faces: &'a [TopFace],
    tree: RTree<GeomWithData<Rectangle<[f32; 3]>, u32>>,
}

impl<'a> TopFaces<'a> {
    pub fn new(faces: &'a [TopFace]) -> Self {
        let boxed = |(index, face): (u32, &TopFace)| {
            let corners = face.corners.map(|corner| corner.as_vec3().to_array());
            GeomWithData::new(Rectangle::from_aabb(AABB::from_points(&corners)), index)
        };
        Self { faces, tree: RTree::bulk_load((0..).zip(faces).map(boxed).collect()) }
    }

    /// The cuts up to `reach` from a point in one direction, through the faces that come within `rise` of its height.
    pub fn cuts(&self, from: DVec3, direction: DVec2, [reach, rise]: [f64; 2]) -> Vec<SurfaceCut> {
        let ends = [from, from + (direction * reach).extend(0.0)];
        let [low, high] =
            [ends[0].min(ends[1]) - DVec3::Z * rise - 1.0, ends[0].max(ends[1]) + DVec3::Z * rise + 1.0];
        let around = AABB::from_corners(low.as_vec3().into(), high.as_vec3().into());
        let near = self.tree.locate_in_envelope_intersecting(&around);
        let cuts = near.filter_map(|boxed| self.faces[boxed.data as usize].cut(from.truncate(), direction));
        cuts.filter(|cut| cut.ends[1].x > 0.0 && cut.ends[0].x <= reach).collect()
    }
}
