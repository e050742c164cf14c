//! Gathers faces into patches: connected surfaces with no sharp crease.

use glam::DVec3;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::face::SurfaceFace;
use super::face_tree::FaceTree;

/// Faces whose normals have at least this dot product count as one surface where they meet: 40°.
pub const ALIKE: f64 = 0.766;
/// At a vertex, a face is compared with this many others. More meet only at the hub of a fan.
const COMPARED: usize = 24;

/// Each patch's faces, largest first.
pub fn patches(face_tree: &FaceTree) -> Vec<Vec<u32>> {
    let faces = &face_tree.faces;
    let mut corners: Vec<[u64; 3]> = faces
        .iter()
        .flat_map(|face| face.corners)
        .map(|corner| corner.to_array().map(f64::to_bits))
        .collect();
    corners.par_sort_unstable();
    corners.dedup();
    // Asking the tree, and not the indices, also joins faces that meet in a T.
    let joins_at = |corner: &[u64; 3]| {
        let (corner, mut meeting, mut joins) =
            (DVec3::from(corner.map(f64::from_bits)), Vec::new(), Vec::new());
        face_tree.visit([corner; 2], face_tree.skin, |face| {
            if face.is_within([corner; 2], face_tree.skin) {
                let alike = meeting
                    .iter()
                    .rev()
                    .take(COMPARED)
                    .filter(|other: &&&SurfaceFace| other.normal.dot(face.normal) >= ALIKE);
                joins.extend(alike.map(|other| [face.index, other.index]));
                meeting.push(face);
            }
        });
        joins
    };
    let mut sets = UnionFind::<u32>::new(faces.len());
    for [face, other] in corners.par_iter().flat_map_iter(joins_at).collect::<Vec<_>>() {
        sets.union(face, other);
    }
    // Exporters seal seams with triangles as thin as a rounding error, whose normals mean nothing.
    let has_width = |face: &SurfaceFace| 2.0 * face.area() >= face.longest_edge() * face_tree.skin;
    let labelled = sets.into_labeling().into_iter().zip(0..).zip(faces).filter(|(_, face)| has_width(face));
    let mut order: Vec<_> =
        labelled.map(|((patch, index), face)| (patch, !face.area().to_bits(), index)).collect();
    order.par_sort_unstable();
    order.chunk_by(|a, b| a.0 == b.0).map(|patch| patch.iter().map(|&(.., face)| face).collect()).collect()
}
