//! glTF 2.0 and GLB: the triangles of one scene, in world space.

mod accessor;
mod buffers;
mod document;
mod draco;
mod glb;
mod meshopt;
mod nodes;
mod primitive;
mod skin;

#[cfg(test)]
mod tests;

use std::path::Path;

use buffers::Buffers;
use document::{Document, item};
use nodes::Placed;
use skin::Skins;

use super::triangles;
use crate::values::error::{Error, Result};
use crate::values::scene::{Mesh, Part};

pub(super) fn parse(bytes: &[u8], folder: &Path, notes: &mut Vec<String>) -> Result<Mesh> {
    let (json, binary) = glb::split(bytes)?;
    let document = Document::parse(json)?;
    let buffers = Buffers::new(&document, binary, folder);
    let placed = nodes::place_meshes(&document, notes)?;
    let triangle_count = count_triangles(&document, &placed)?;
    if placed.iter().any(|placed| placed.is_morphed(&document)) {
        notes.push("Morph targets are not applied: those meshes are read undeformed.".into());
    }

    let (mut vertices, mut parts) = (Vec::new(), Vec::new());
    let mut triangles = Vec::with_capacity(triangle_count);
    let skins = Skins::new(&document);
    for copies in placed.chunk_by(|a, b| (a.mesh, a.node.skin) == (b.mesh, b.node.skin)) {
        let index = copies[0].mesh;
        let joints =
            copies[0].node.skin.map(|skin| skins.joints(skin, &buffers)).transpose()?.unwrap_or_default();
        let mesh = primitive::read_mesh(&document, &buffers, item(&document.meshes, index, "mesh")?, joints)
            .map_err(|cause| Error::invalid(format!("mesh {index}: {cause}")))?;
        if mesh.triangles.is_empty() {
            continue;
        }
        let start = triangles.len() as u32;
        for placed in copies {
            let node_start = triangles.len() as u32;
            placed.for_each_instance(&document, &buffers, |transform| {
                let shift = triangles.len() as u32;
                mesh.parts.iter().for_each(|part| {
                    add_part(
                        &mut parts,
                        Some(&part.name),
                        shift + part.triangles.start..shift + part.triangles.end,
                    )
                });
                let first = vertices.len() as u32;
                vertices.extend(mesh.vertices.iter().map(|&vertex| transform.transform_point3(vertex)));
                // A mirror turns the winding round, so turn it back.
                let is_mirrored = transform.matrix3.determinant() < 0.0;
                triangles.extend(mesh.triangles.iter().map(|&[a, b, c]| {
                    (if is_mirrored { [a, c, b] } else { [a, b, c] }).map(|vertex| first + vertex)
                }));
            })?;
            add_part(&mut parts, placed.node.name.as_ref(), node_start..triangles.len() as u32);
        }
        add_part(&mut parts, document.meshes[index].name.as_ref(), start..triangles.len() as u32);
    }
    Ok(Mesh { parts, ..Mesh::new(vertices, triangles)? })
}

/// Instancing repeats names without bound, so each is cut to a length that nobody would type.
fn add_part(parts: &mut Vec<Part>, name: Option<&String>, triangles: std::ops::Range<u32>) {
    const LONGEST: usize = 128;
    let Some(name) = name.filter(|name| !name.is_empty()) else { return };
    let name: String = name.chars().take(LONGEST).collect();
    match parts.last_mut() {
        Some(last) if last.name == name && last.triangles.end == triangles.start => {
            last.triangles.end = triangles.end
        }
        _ => parts.push(Part { name, triangles }),
    }
}

/// Counts from the JSON alone, because a small file can instance its way to any size.
fn count_triangles(document: &Document, placed: &[Placed]) -> Result<usize> {
    let mut total = 0_u64;
    for copies in placed.chunk_by(|a, b| a.mesh == b.mesh) {
        let each = primitive::count_triangles(document, item(&document.meshes, copies[0].mesh, "mesh")?)?;
        for placed in copies {
            total = total.saturating_add(each.saturating_mul(placed.instances.into()));
        }
    }
    triangles::check_count(total)?;
    Ok(total as usize)
}
