//! A navmesh's weighted and named faces, as zones.

use std::sync::Arc;

use glam::DVec3;

use super::Navmesh;
use crate::base::geom::bounds;
use crate::base::paged::Paged;
use crate::route::live::{FacePatches, Patch, PatchTag};
use crate::values::scene::Part;
use crate::worlds::floor::Floor;

struct NavmeshFaces {
    floor: Arc<Floor>,
    sources: Arc<[u32]>,
    parts: Arc<[Part]>,
    weights: Paged<f32>,
}

impl Navmesh {
    /// Tells queries of the faces' weights, which have changed in some boxes.
    pub(super) fn share_faces(&mut self, touched: &[[DVec3; 2]]) {
        let (sources, parts, weights) = (self.sources.clone(), self.parts.clone(), self.weights.clone());
        let faces = NavmeshFaces { floor: self.floor.shared(), sources, parts, weights };
        self.floor.live.set_faces(Arc::new(faces), touched);
    }
}

/// The faces that a part's triangles became.
pub(super) fn faces_of(sources: &[u32], part: &Part) -> std::ops::Range<u32> {
    let first_face = |triangle: u32| sources.partition_point(|&source| source < triangle) as u32;
    first_face(part.triangles.start)..first_face(part.triangles.end)
}

impl FacePatches for NavmeshFaces {
    fn patches(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<(u32, Patch)> {
        let weighted = (0..).zip(self.weights.iter()).filter(|(_, weight)| **weight != 1.0);
        let named = self.parts.iter().filter(|part| is_wanted(&part.name));
        let named = named.flat_map(|part| {
            faces_of(&self.sources, part).map(|face| (face, PatchTag::Kind(part.name.clone())))
        });
        let patch = |(face, tag): (u32, PatchTag)| {
            let heights = bounds(self.floor.corners(face)).map(|corner| corner.z);
            (face, Patch { tag, outline: self.floor.faces.corners(face).into(), heights })
        };
        weighted
            .map(|(face, &weight)| (face, PatchTag::Weight(weight.into())))
            .chain(named)
            .map(patch)
            .collect()
    }

    fn names(&self) -> Vec<&str> {
        self.parts.iter().map(|part| part.name.as_str()).collect()
    }
}
