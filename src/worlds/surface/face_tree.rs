//! The faces in a bounding volume hierarchy, and where the bot fits among them.

use glam::{DVec3, Vec3A};
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::leaf_collapser::collapse;
use obvhs::bvh2::reinsertion::ReinsertionOptimizer;
use obvhs::ploc::PlocBuilder;
use smallvec::SmallVec;

use super::face::SurfaceFace;
use crate::base::geom::bounds;
use crate::values::scene::Mesh;

/// A shot leaves and arrives at an angle whose sine is at least this.
const LEAST_ANGLE: f64 = 0.02;

/// A place on a face.
#[derive(Clone, Copy, Debug)]
pub struct FacePoint {
    pub position: DVec3,
    pub normal: DVec3,
}

impl FacePoint {
    /// Whether a shot between the two would leave the front of one and arrive at the front of the other.
    pub fn faces(&self, other: &Self) -> bool {
        let offset = other.position - self.position;
        let least = self.normal.dot(offset).min(-other.normal.dot(offset));
        least > 0.0 && least * least >= LEAST_ANGLE * LEAST_ANGLE * offset.length_squared()
    }
}

pub struct FaceTree {
    pub faces: Vec<SurfaceFace>,
    /// The tree only narrows the search. Its boxes are single precision, so it is not asked about triangles.
    tree: Bvh2,
    pub bounds: [DVec3; 2],
    /// The tree's units for each of the world's, from the least corner.
    scale: f64,
    pub radius: f64,
    /// The bot rests this far off a face, so that it is on one side of it.
    pub skin: f64,
}

/// The steps of `obvhs`'s own builder, which reads a clock that a browser does not have.
fn tree_of(boxes: &[Aabb]) -> Bvh2 {
    let (fast, mut optimiser) = (BvhBuildParams::fast_build(), ReinsertionOptimizer::default());
    let mut tree = PlocBuilder::with_capacity(boxes.len()).build(
        fast.ploc_search_distance,
        boxes,
        (0..boxes.len() as u32).collect::<Vec<_>>(),
        fast.sort_precision,
        fast.search_depth_threshold,
    );
    optimiser.run(&mut tree, fast.reinsertion_batch_ratio, None);
    collapse(&mut tree, 2, 1.0);
    let ratio = fast.reinsertion_batch_ratio * fast.post_collapse_reinsertion_batch_ratio_multiplier;
    optimiser.run(&mut tree, ratio, None);
    tree
}

impl FaceTree {
    /// Every triangle of the mesh must have an area.
    pub fn new(mesh: &Mesh, radius: f64, spacing: f64) -> Self {
        let mut faces: Vec<SurfaceFace> =
            mesh.triangles.iter().filter_map(|&triangle| face_of(mesh, triangle)).collect();
        (0..).zip(&mut faces).for_each(|(index, face)| face.index = index);
        let [low, high] = bounds(faces.iter().flat_map(|face| face.corners));
        let scale = 1.0 / (high - low).max_element();
        let to_box = |face: &SurfaceFace| {
            Aabb::from_points(&face.corners.map(|corner| ((corner - low) * scale).as_vec3a()))
        };
        let boxes: Vec<Aabb> = faces.iter().map(to_box).collect();
        let skin = (spacing.min(1.0 / scale) * 1e-4).max(low.abs().max(high.abs()).max_element() * 1e-12);
        Self { tree: tree_of(&boxes), faces, bounds: [low, high], scale, radius, skin }
    }

    /// Offers every face within `reach` of a segment, and some others, roughly in order along it.
    /// The visitor returns the share of the segment that still matters, or a negative number to stop.
    fn traverse<'a>(&'a self, ends: [DVec3; 2], reach: f64, mut visit: impl FnMut(&'a SurfaceFace) -> f32) {
        let [from, to] = ends.map(|end| ((end - self.bounds[0]) * self.scale).as_vec3a());
        let pad = (reach * self.scale) as f32 + 1e-6 * from.abs().max(to.abs()).max_element().max(1.0);
        let span = to - from;
        let inverse = Vec3A::select(span.abs().cmplt(Vec3A::splat(1e-20)), Vec3A::splat(1e20), span.recip());
        let (near, far) = (from + pad, from - pad);
        let entry = |index: u32| {
            let bounds = self.tree.nodes[index as usize].aabb();
            let (one, other) = ((bounds.min - near) * inverse, (bounds.max - far) * inverse);
            let share = one.min(other).max(Vec3A::ZERO).max_element();
            (if share <= one.max(other).min_element() { share } else { f32::MAX }, index)
        };
        let (mut open, mut limit) = (SmallVec::<[(f32, u32); 64]>::new(), 1.0);
        let mut next = Some((0.0, 0));
        while let Some((share, index)) = next.take().or_else(|| open.pop()) {
            if share > limit {
                continue;
            }
            let node = &self.tree.nodes[index as usize];
            if !node.is_leaf() {
                let (left, right) = (entry(node.first_index), entry(node.first_index + 1));
                let (sooner, later) = if left.0 <= right.0 { (left, right) } else { (right, left) };
                if later.0 <= limit {
                    open.push(later);
                }
                next = Some(sooner);
                continue;
            }
            for &face in &self.tree.primitive_indices[node.first_index as usize..][..node.prim_count as usize]
            {
                limit = visit(&self.faces[face as usize]);
                if limit < 0.0 {
                    return;
                }
            }
        }
    }

    /// A face that passes a test. Every face within `reach` of the segment is tried.
    pub fn find(
        &self,
        ends: [DVec3; 2],
        reach: f64,
        test: impl Fn(&SurfaceFace) -> bool,
    ) -> Option<&SurfaceFace> {
        let mut found = None;
        self.traverse(ends, reach, |face| {
            found = Some(face).filter(|face| test(face));
            if found.is_some() { -1.0 } else { 1.0 }
        });
        found
    }

    /// Visits every face within `reach` of a segment, and some others.
    pub fn visit<'a>(&'a self, ends: [DVec3; 2], reach: f64, mut visit: impl FnMut(&'a SurfaceFace)) {
        self.traverse(ends, reach, |face| {
            visit(face);
            1.0
        });
    }

    /// How far a ray goes before it meets the front of a face, with that face's normal, and before it meets
    /// a back. The further is right only if it is within the skin of the nearer.
    pub fn cast(&self, from: DVec3, direction: DVec3) -> ((f64, DVec3), f64) {
        let length = self.bounds[0].distance(self.bounds[1]);
        let ends = [from, from + direction * length];
        let (mut front, mut back) = ((f64::INFINITY, DVec3::ZERO), f64::INFINITY);
        self.traverse(ends, 0.0, |face| {
            match face.crossing(ends, 0.0).map(|share| share * length) {
                Some(distance) if face.normal.dot(direction) > 0.0 => back = back.min(distance),
                Some(distance) if distance < front.0 => front = (distance, face.normal),
                _ => {}
            }
            (((front.0.min(back) + self.skin) / length) as f32 + 1e-6).min(1.0)
        });
        (front, back)
    }

    /// How far the bot's centre keeps from every face.
    pub fn reach(&self) -> f64 {
        self.radius + 0.99 * self.skin
    }

    /// Where the bot's centre is while it rests on a face point.
    pub fn centre(&self, face_point: &FacePoint) -> DVec3 {
        face_point.position + face_point.normal * (self.radius + self.skin)
    }

    /// A face that the bot would touch as its centre moves along a segment.
    pub fn blocker(&self, centres: [DVec3; 2]) -> Option<&SurfaceFace> {
        let reach = self.reach();
        self.find(centres, reach, |face| face.is_within(centres, reach))
    }

    pub fn fits(&self, face_point: &FacePoint) -> bool {
        self.blocker([self.centre(face_point); 2]).is_none()
    }

    pub fn can_shoot(&self, from: &FacePoint, to: &FacePoint) -> bool {
        from.faces(to) && self.blocker([self.centre(from), self.centre(to)]).is_none()
    }
}

pub fn face_of(mesh: &Mesh, triangle: [u32; 3]) -> Option<SurfaceFace> {
    SurfaceFace::new(triangle.map(|vertex| mesh.vertices[vertex as usize]))
}
