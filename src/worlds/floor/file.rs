//! A floor's part of a `.nav` payload.

use glam::{DVec2, DVec3};

use super::{CELLS, Floor, SIZES};
use crate::mesh::TriMesh;
use crate::values::error::Result;
use crate::values::frame::{Axes, Frame};
use crate::values::store::{Reader, Writer, damaged};

pub fn encode(floor: &Floor, writer: &mut Writer) {
    writer
        .value(floor.frame.origin.extend(floor.frame.cell).to_array())
        .array(&floor.faces.sites.iter().map(DVec2::to_array).collect::<Vec<_>>())
        .array(&floor.faces.origins)
        .array(&floor.faces.twins)
        .array(&floor.heights);
}

pub fn decode(reader: &mut Reader, axes: Axes, reach: f64) -> Result<Floor> {
    let [x, y, z, cell] = reader.value::<[f64; 4]>()?;
    let frame = Frame { axes, origin: DVec3::new(x, y, z), cell, heading: DVec2::X };
    if !frame.origin.is_finite() || !(SIZES.start() / CELLS..=*SIZES.end()).contains(&cell) {
        return Err(damaged("its frame is unusable"));
    }
    let (sites, origins, twins, heights): (Vec<[f64; 2]>, Vec<u32>, _, Vec<f64>) =
        (reader.array()?, reader.array()?, reader.array()?, reader.array()?);
    let in_frame = |value: &f64| (-1.0..=2.0 * CELLS).contains(value);
    if heights.len() != origins.len() || !sites.as_flattened().iter().chain(&heights).all(in_frame) {
        return Err(damaged("its vertices do not fit its frame"));
    }
    let faces =
        TriMesh::new(sites.into_iter().map(DVec2::from).collect(), origins, twins).map_err(damaged)?;
    Ok(Floor::new(frame, faces, heights, reach))
}
