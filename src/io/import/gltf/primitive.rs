//! A mesh's triangle lists, strips and fans, in the mesh's own space.

use glam::DVec3;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{self, Document, Primitive, item};
use crate::io::import::triangles;
use crate::values::error::{Error, Result};
use crate::values::scene::{Mesh, Part};

#[derive(Clone, Copy, PartialEq)]
enum Topology {
    List,
    Strip,
    Fan,
}

/// A primitive that has triangles.
struct TrianglePrimitive {
    topology: Topology,
    positions: usize,
    indices: Option<usize>,
    material: Option<usize>,
    triangles: u32,
}

pub(super) fn count_triangles(document: &Document, mesh: &document::MeshJson) -> Result<u64> {
    surfaces(document, mesh).map(|surface| Ok(u64::from(surface?.triangles))).sum()
}

/// The result has no triangles when the mesh is only points and lines.
pub(super) fn read_mesh(document: &Document, buffers: &Buffers, mesh: &document::MeshJson) -> Result<Mesh> {
    let mut whole = Mesh::default();
    for surface in surfaces(document, mesh) {
        let (surface, first) = (surface?, whole.triangles.len() as u32);
        surface.append_to(&mut whole, document, buffers)?;
        let name = surface.material.and_then(|index| document.materials.get(index)?.name.clone());
        whole.parts.extend(name.map(|name| Part { name, triangles: first..first + surface.triangles }));
    }
    Ok(whole)
}

fn surfaces(
    document: &Document,
    mesh: &document::MeshJson,
) -> impl Iterator<Item = Result<TrianglePrimitive>> {
    mesh.primitives.iter().filter_map(|primitive| TrianglePrimitive::of(primitive, document).transpose())
}

impl TrianglePrimitive {
    fn of(primitive: &Primitive, document: &Document) -> Result<Option<Self>> {
        let topology = match primitive.mode {
            Some(0..=3) => return Ok(None),
            Some(4) | None => Topology::List,
            Some(5) => Topology::Strip,
            Some(6) => Topology::Fan,
            Some(mode) => return Err(Error::invalid(format!("{mode} is not a primitive mode"))),
        };
        let Some(positions) = primitive.attributes.position else {
            return Ok(None);
        };
        let source = primitive.indices.unwrap_or(positions);
        let corners = item(&document.accessors, source, "accessor")?.count;
        if topology == Topology::List && corners % 3 != 0 {
            return Err(Error::invalid(format!(
                "accessor {source} has {corners} corners, which is not whole triangles"
            )));
        }
        let triangles = if topology == Topology::List { corners / 3 } else { corners.saturating_sub(2) };
        Ok((triangles > 0).then_some(Self {
            topology,
            positions,
            indices: primitive.indices,
            material: primitive.material,
            triangles,
        }))
    }

    fn corners(&self, triangle: u32) -> [u32; 3] {
        match self.topology {
            Topology::List => [0, 1, 2].map(|corner| 3 * triangle + corner),
            Topology::Strip => [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
            Topology::Fan => [triangle + 1, triangle + 2, 0],
        }
    }

    fn append_to(&self, mesh: &mut Mesh, document: &Document, buffers: &Buffers) -> Result<()> {
        let positions = Accessor::<3>::open(document, buffers, self.positions)?;
        let indices = self.indices.map(|index| Accessor::<1>::open(document, buffers, index)).transpose()?;
        if indices.as_ref().is_some_and(|indices| !indices.holds_indices()) {
            return Err(Error::invalid("indices must be unsigned whole numbers"));
        }
        let vertex_at = |corner| indices.as_ref().map_or(corner, |indices| indices.get(corner)[0] as u32);
        let mut triangles: Vec<_> =
            (0..self.triangles).map(|triangle| self.corners(triangle).map(vertex_at)).collect();

        let first = mesh.vertices.len() as u32;
        for vertex in triangles::renumber(&mut triangles) {
            if vertex >= positions.count {
                return Err(Error::invalid(format!(
                    "a triangle uses vertex {vertex} of {}",
                    positions.count
                )));
            }
            let position = DVec3::from(positions.get(vertex));
            if !position.is_finite() {
                return Err(Error::invalid(format!("vertex {vertex} is not finite: {position}")));
            }
            mesh.vertices.push(position);
        }
        mesh.triangles.extend(triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
        Ok(())
    }
}
