//! A mesh's triangle lists, strips and fans, in the mesh's own space or posed by its skin.

use glam::{DAffine3, DVec3};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{self, Document, Primitive, item};
use super::draco::DracoMesh;
use super::skin;
use crate::io::import::triangles;
use crate::values::error::{Error, Result};
use crate::values::scene::{Mesh, Part};

/// Each set has four joints for a vertex, and no engine uses this many.
const MAX_JOINT_SETS: u32 = 16;

#[derive(Clone, Copy, PartialEq)]
enum Topology {
    List,
    Strip,
    Fan,
}

/// A primitive that has triangles.
struct TrianglePrimitive<'a> {
    json: &'a Primitive,
    topology: Topology,
    positions: usize,
    triangles: u32,
}

pub(super) fn count_triangles(document: &Document, mesh: &document::MeshJson) -> Result<u64> {
    surfaces(document, mesh).map(|surface| Ok(u64::from(surface?.triangles))).sum()
}

/// The result has no triangles when the mesh is only points and lines. With no skin there are no joints.
pub(super) fn read_mesh(
    document: &Document,
    buffers: &Buffers,
    mesh: &document::MeshJson,
    joints: &[DAffine3],
) -> Result<Mesh> {
    let mut whole = Mesh::default();
    for surface in surfaces(document, mesh) {
        let (surface, first) = (surface?, whole.triangles.len() as u32);
        surface.append_to(&mut whole, document, buffers, joints)?;
        let end = whole.triangles.len() as u32;
        let name = surface.json.material.and_then(|index| document.materials.get(index)?.name.clone());
        whole.parts.extend(name.map(|name| Part { name, triangles: first..end }));
    }
    Ok(whole)
}

fn surfaces<'a>(
    document: &Document,
    mesh: &'a document::MeshJson,
) -> impl Iterator<Item = Result<TrianglePrimitive<'a>>> {
    mesh.primitives.iter().filter_map(|primitive| TrianglePrimitive::of(primitive, document).transpose())
}

impl<'a> TrianglePrimitive<'a> {
    fn of(primitive: &'a Primitive, document: &Document) -> Result<Option<Self>> {
        let topology = match primitive.mode {
            Some(0..=3) => return Ok(None),
            Some(4) | None => Topology::List,
            Some(5) => Topology::Strip,
            Some(6) => Topology::Fan,
            Some(mode) => return Err(Error::invalid(format!("{mode} is not a primitive mode"))),
        };
        let Some(&positions) = primitive.attributes.get("POSITION") else {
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
        Ok((triangles > 0).then_some(Self { json: primitive, topology, positions, triangles }))
    }

    fn corners(&self, triangle: u32) -> [u32; 3] {
        match self.topology {
            Topology::List => [0, 1, 2].map(|corner| 3 * triangle + corner),
            Topology::Strip => [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
            Topology::Fan => [triangle + 1, triangle + 2, 0],
        }
    }

    /// The compressed mesh, unless the file has the same without compression.
    fn draco(&self, document: &Document, buffers: &Buffers) -> Result<Option<DracoMesh<'a>>> {
        let positions = item(&document.accessors, self.positions, "accessor")?;
        let json = self.json.extensions.as_ref().and_then(|extensions| extensions.draco.as_ref());
        let json = json.filter(|_| positions.buffer_view.is_none());
        json.map(|json| DracoMesh::decode(json, buffers, self.triangles, positions.count)).transpose()
    }

    fn plain_triangles(&self, document: &Document, buffers: &Buffers) -> Result<Vec<[u32; 3]>> {
        let indices =
            self.json.indices.map(|index| Accessor::<1>::open(document, buffers, index)).transpose()?;
        if indices.as_ref().is_some_and(|indices| !indices.holds_indices()) {
            return Err(Error::invalid("indices must be unsigned whole numbers"));
        }
        let vertex_at = |corner| indices.as_ref().map_or(corner, |indices| indices.get(corner)[0] as u32);
        Ok((0..self.triangles).map(|triangle| self.corners(triangle).map(vertex_at)).collect())
    }

    fn attribute<'b, const N: usize>(
        &self,
        name: &str,
        draco: Option<&DracoMesh>,
        document: &Document,
        buffers: &'b Buffers,
    ) -> Result<Accessor<'b, N>> {
        let &index =
            self.json.attributes.get(name).ok_or_else(|| Error::invalid(format!("it has no {name}")))?;
        match draco.map(|draco| draco.attribute(name, N)).transpose()?.flatten() {
            Some(values) => Accessor::with_values(document, index, values),
            None => Accessor::open(document, buffers, index),
        }
    }

    fn append_to(
        &self,
        mesh: &mut Mesh,
        document: &Document,
        buffers: &Buffers,
        joints: &[DAffine3],
    ) -> Result<()> {
        let draco = self.draco(document, buffers)?;
        let draco = draco.as_ref();
        let positions = self.attribute::<3>("POSITION", draco, document, buffers)?;
        let mut triangles =
            draco.map_or_else(|| self.plain_triangles(document, buffers), |it| Ok(it.triangles()))?;

        let is_used =
            |set: &u32| !joints.is_empty() && self.json.attributes.contains_key(&format!("JOINTS_{set}"));
        let influence = |set| {
            let open = |name| self.attribute::<4>(&format!("{name}_{set}"), draco, document, buffers);
            Ok([open("JOINTS")?, open("WEIGHTS")?])
        };
        let influences: Vec<_> =
            (0..MAX_JOINT_SETS).take_while(is_used).map(influence).collect::<Result<_>>()?;
        let count = influences.iter().flatten().map(|it| it.count).fold(positions.count, u32::min);
        // A mirrored skeleton turns the winding round, so turn it back.
        if !influences.is_empty() && joints[0].matrix3.determinant() < 0.0 {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }

        let first = mesh.vertices.len() as u32;
        for vertex in triangles::renumber(&mut triangles) {
            if vertex >= count {
                return Err(Error::invalid(format!("a triangle uses vertex {vertex} of {count}")));
            }
            let position = skin::pose(DVec3::from(positions.get(vertex)), vertex, &influences, joints)?;
            if !position.is_finite() {
                return Err(Error::invalid(format!("vertex {vertex} is not finite: {position}")));
            }
            mesh.vertices.push(position);
        }
        mesh.triangles.extend(triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
        Ok(())
    }
}
