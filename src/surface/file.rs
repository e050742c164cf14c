//! A surface graph's payload in a `.nav` file. `docs/surface.md` gives the layout.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::cloud::Cloud;
use super::options::LARGEST;
use super::space::{Perch, Space, face_of};
use super::{Settings, Surface};
use crate::error::Result;
use crate::frame::Up;
use crate::groups::Groups;
use crate::scene::Mesh;
use crate::store::{Kind, Reader, Writer, damaged};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct HeaderV1 {
    /// 0 for Y and 1 for Z.
    up: u64,
    spacing: f64,
    range: f64,
    radius: f64,
}

pub fn encode(surface: &Surface) -> Vec<u8> {
    let (Settings { up, spacing, range }, cloud) = (surface.settings, &surface.cloud);
    let links = (0..cloud.len()).map(|point| surface.links.get(point));
    let perches = cloud.perches.iter().map(|perch| [perch.position.to_array(), perch.normal.to_array()]);
    let mut writer = Writer::new(Kind::Surface);
    writer
        .value(HeaderV1 { up: u64::from(up == Up::Z), spacing, range, radius: surface.radius() })
        .array(&surface.mesh.vertices.iter().map(DVec3::to_array).collect::<Vec<_>>())
        .array(&surface.mesh.triangles)
        .array(&perches.collect::<Vec<_>>())
        .array(&links.clone().map(|links| links.len() as u32).collect::<Vec<_>>())
        .array(&links.flatten().map(|&(to, _)| to).collect::<Vec<_>>());
    writer.finish()
}

pub fn decode(bytes: &[u8]) -> Result<Surface> {
    let mut reader = Reader::new(bytes, Kind::Surface)?;
    let HeaderV1 { up, spacing, range, radius } = reader.value()?;
    let (vertices, triangles): (Vec<[f64; 3]>, Vec<[u32; 3]>) = (reader.array()?, reader.array()?);
    let perches: Vec<[[f64; 3]; 2]> = reader.array()?;
    let (counts, targets): (Vec<u32>, Vec<u32>) = (reader.array()?, reader.array()?);
    reader.finish()?;

    let is_length = |length: f64| (1.0 / LARGEST..=LARGEST).contains(&length);
    if up > 1 || !is_length(spacing) || !is_length(range) || !(0.0..=LARGEST).contains(&radius) {
        return Err(damaged("its options are out of range"));
    }
    let is_in_range = |point: &DVec3| point.abs().cmple(DVec3::splat(LARGEST)).all();
    let mesh = Mesh::new(vertices.into_iter().map(DVec3::from).collect(), triangles).ok().filter(|mesh| {
        mesh.vertices.iter().all(is_in_range)
            && mesh.triangles.iter().all(|&triangle| face_of(mesh, triangle).is_some())
    });
    let mesh = mesh.ok_or_else(|| damaged("its mesh is unusable"))?;
    let perches: Vec<Perch> = perches
        .into_iter()
        .map(|[at, normal]| Perch { position: at.into(), normal: normal.into() })
        .collect();
    if !perches.iter().all(|perch| is_in_range(&perch.position) && perch.normal.is_normalized()) {
        return Err(damaged("a point is out of range"));
    }
    if counts.len() != perches.len()
        || counts.iter().map(|&count| u64::from(count)).sum::<u64>() != targets.len() as u64
        || targets.iter().any(|&to| to as usize >= perches.len())
    {
        return Err(damaged("its links do not fit its points"));
    }
    let owners = (0..).zip(&counts).flat_map(|(from, &count)| std::iter::repeat_n(from, count as usize));
    let links = Groups::new(perches.len(), owners.zip(targets.iter().copied()));
    let (settings, space) =
        (Settings { up: [Up::Y, Up::Z][up as usize], spacing, range }, Space::new(&mesh, radius, spacing));
    Ok(Surface::assemble(settings, mesh, space, Cloud::new(perches), links))
}
