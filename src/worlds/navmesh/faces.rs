//! A navmesh's triangles as callers see and change them.

use glam::DVec3;

use super::Navmesh;
use super::patches::faces_of;
use crate::base::geom::bounds;
use crate::mesh::carve::distinct;
use crate::values::error::{Error, Result};
use crate::values::point::Point;

/// The weights that a face may have.
pub(super) const WEIGHTS: std::ops::RangeInclusive<f32> = 1e-3..=1e6;

/// Names a face of the navmesh that gave it, and of any saved copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FaceId(u32);

/// A triangle of a navmesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Face {
    /// Its name, for changing it.
    pub id: FaceId,
    /// The index of the input's triangle that it is, or is a part of where a T-junction cut that up.
    pub triangle: usize,
    /// Its vertices.
    pub corners: [Point; 3],
    /// The mean of its vertices.
    pub centre: Point,
    /// The unit vector at right angles to it, on its upper side.
    pub normal: Point,
    /// The cost of each unit walked on it, in plan view. It starts at 1.
    pub weight: f64,
    /// Whether agents may walk on it.
    pub is_open: bool,
}

impl Navmesh {
    /// Every face.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = Face> + '_ {
        self.floor.faces.triangles().map(|face| self.face(face))
    }

    /// The face, open or closed, that a point is on or within 2 units above or below.
    pub fn face_at(&self, point: impl Into<Point>) -> Option<Face> {
        self.floor.face_at(point.into()).map(|face| self.face(face))
    }

    /// The names of the input's OBJ objects, groups and materials, or glTF nodes, meshes and materials, sorted.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.parts.iter().map(|part| part.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The faces that go by one of [`Self::names`]. Any other name is an error, as is one with no faces left.
    pub fn faces_named(&self, name: &str) -> Result<Vec<FaceId>> {
        let mut parts = self.parts.iter().filter(|part| part.name == name).peekable();
        if parts.peek().is_none() {
            return Err(Error::unknown_name("group or material", name, self.names()));
        }
        let mut faces: Vec<FaceId> =
            parts.flat_map(|part| faces_of(&self.sources, part)).map(FaceId).collect();
        faces.sort_unstable();
        faces.dedup();
        if faces.is_empty() {
            return Err(Error::invalid(format!(
                "every face of {name:?} was left out for having no area from above"
            )));
        }
        Ok(faces)
    }

    /// Sets the cost of each unit walked on some faces: 0.001 to 1,000,000.
    pub fn set_weight(&mut self, faces: &[FaceId], weight: f64) -> Result<()> {
        self.check(faces)?;
        if !WEIGHTS.contains(&(weight as f32)) {
            return Err(Error::invalid(format!(
                "a weight must be {} to {}, not {weight}",
                WEIGHTS.start(),
                WEIGHTS.end()
            )));
        }
        faces.iter().for_each(|face| self.weights[face.0 as usize] = weight as f32);
        let touched = bounds(faces.iter().flat_map(|face| self.floor.corners(face.0)));
        self.share_faces(&[touched][..faces.len().min(1)]);
        Ok(())
    }

    /// Opens or closes some faces. A few take as long as obstacles do. Many work out the walls afresh, so
    /// change them in one call.
    pub fn set_open(&mut self, faces: &[FaceId], is_open: bool) -> Result<()> {
        self.check(faces)?;
        let changed = faces.iter().map(|face| face.0).filter(|&face| self.open[face as usize] != is_open);
        self.toggle(&distinct(changed.collect()))
    }

    fn check(&self, faces: &[FaceId]) -> Result<()> {
        match faces.iter().find(|face| face.0 as usize >= self.sources.len()) {
            Some(face) => Err(Error::invalid(format!("face {} belongs to another navmesh", face.0))),
            None => Ok(()),
        }
    }

    fn face(&self, face: u32) -> Face {
        let (frame, corners @ [a, b, c], index) = (self.floor.frame, self.floor.corners(face), face as usize);
        Face {
            id: FaceId(face),
            triangle: self.sources[index] as usize,
            corners: corners.map(|corner| frame.to_world(corner)),
            centre: frame.to_world((a + b + c) / 3.0),
            normal: frame.direction_to_world((b - a).cross(c - a).normalize_or(DVec3::Z)),
            weight: self.weights[index].into(),
            is_open: self.open[index],
        }
    }
}
