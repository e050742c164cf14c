//! Primitives packed by Draco: `KHR_draco_mesh_compression`.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

use super::buffers::{Buffers, MAX_UNPACKED_BYTES};
use super::document::DracoJson;
use crate::values::error::{Error, Result};

/// More than all the attributes of any real vertex.
const MAX_VERTEX_BYTES: u64 = 512;

pub(super) struct DracoMesh<'a> {
    json: &'a DracoJson,
    mesh: Mesh,
}

impl<'a> DracoMesh<'a> {
    /// The counts are those of the primitive's accessors. They bound the work, since a few bytes can describe any size.
    pub fn decode(json: &'a DracoJson, buffers: &Buffers, triangles: u32, vertices: u32) -> Result<Self> {
        let points = u64::from(vertices).max(3 * u64::from(triangles));
        let limits = DecodeLimits::default()
            .with_max_faces(triangles.into())
            .with_max_points(points)
            .with_max_decoded_bytes((points * MAX_VERTEX_BYTES).min(MAX_UNPACKED_BYTES as u64));
        let (mut packed, mut mesh) =
            (DecoderBuffer::new(buffers.view(json.buffer_view)?.0).with_limits(limits), Mesh::new());
        MeshDecoder::new()
            .decode(&mut packed, &mut mesh)
            .map_err(|cause| Error::invalid(format!("its Draco data cannot be decoded: {cause}")))?;
        if mesh.num_faces() > triangles as usize || mesh.num_points() as u64 > points {
            return Err(Error::invalid("its Draco data is larger than its accessors say"));
        }
        buffers.count_unpacked(mesh.num_points().saturating_mul(size_of::<[f32; 3]>()))?;
        Ok(Self { json, mesh })
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.mesh.faces().iter().map(|face| face.map(|corner| corner.0)).collect()
    }

    /// `width` numbers for each vertex, unless the attribute is stored outside the compressed mesh.
    pub fn attribute(&self, name: &str, width: usize) -> Result<Option<Vec<f32>>> {
        let Some(&id) = self.json.attributes.get(name) else { return Ok(None) };
        match self
            .mesh
            .attribute_by_unique_id(id)
            .filter(|found| usize::from(found.num_components()) == width)
        {
            Some(attribute) => Ok(Some(attribute.read_f32s(self.mesh.num_points(), width))),
            None => Err(Error::invalid(format!("its Draco data has no {name} of {width} numbers"))),
        }
    }
}
