//! A surface graph's payload in a `.nav` file. `docs/nav-format.md` gives the layout.

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::face_tree::{FacePoint, FaceTree, face_of};
use super::options::LARGEST;
use super::point_index::PointIndex;
use super::{Settings, Surface};
use crate::base::groups::Groups;
use crate::values::error::Result;
use crate::values::frame::Up;
use crate::values::scene::Mesh;
use crate::values::store::{Kind, Reader, Writer, damaged};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SurfaceHeader {
    /// 0 for Y and 1 for Z.
    up: u64,
    spacing: f64,
    range: f64,
    radius: f64,
}

pub fn encode(surface: &Surface) -> Vec<u8> {
    let (Settings { up, spacing, range }, point_index) = (surface.settings, &surface.point_index);
    let links = (0..point_index.len()).map(|point| surface.links.get(point));
    let face_points = point_index
        .face_points
        .iter()
        .map(|face_point| [face_point.position.to_array(), face_point.normal.to_array()]);
    let mut writer = Writer::new(Kind::Surface);
    writer
        .value(SurfaceHeader { up: u64::from(up == Up::Z), spacing, range, radius: surface.radius() })
        .array(&surface.mesh.vertices.iter().map(DVec3::to_array).collect::<Vec<_>>())
        .array(&surface.mesh.triangles)
        .array(&face_points.collect::<Vec<_>>())
        .array(&links.clone().map(|links| links.len() as u32).collect::<Vec<_>>())
        .array(&links.flatten().map(|&(to, _)| to).collect::<Vec<_>>());
    writer.finish()
}

pub fn decode(bytes: &[u8]) -> Result<Surface> {
    let mut reader = Reader::new(bytes, Kind::Surface)?;
    let SurfaceHeader { up, spacing, range, radius } = reader.value()?;
    let (vertices, triangles): (Vec<[f64; 3]>, Vec<[u32; 3]>) = (reader.array()?, reader.array()?);
    let face_points: Vec<[[f64; 3]; 2]> = reader.array()?;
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
    let face_points: Vec<FacePoint> = face_points
        .into_iter()
        .map(|[at, normal]| FacePoint { position: at.into(), normal: normal.into() })
        .collect();
    if !face_points
        .iter()
        .all(|face_point| is_in_range(&face_point.position) && face_point.normal.is_normalized())
    {
        return Err(damaged("a point is out of range"));
    }
    if counts.len() != face_points.len()
        || counts.iter().map(|&count| u64::from(count)).sum::<u64>() != targets.len() as u64
        || targets.iter().any(|&to| to as usize >= face_points.len())
    {
        return Err(damaged("its links do not fit its points"));
    }
    let owners = (0..).zip(&counts).flat_map(|(from, &count)| std::iter::repeat_n(from, count as usize));
    let links = Groups::new(face_points.len(), owners.zip(targets.iter().copied()));
    let (settings, face_tree) =
        (Settings { up: [Up::Y, Up::Z][up as usize], spacing, range }, FaceTree::new(&mesh, radius, spacing));
    Ok(Surface::assemble(settings, mesh, face_tree, PointIndex::new(face_points), links))
}
