//! Reads the rest of a map in format 1, where every cell of wall is a site.

use bytemuck::{Pod, Zeroable};
use glam::DVec2;

use super::StoredGround;
use crate::grid::outline::Run;
use crate::mesh::TriMesh;
use crate::values::error::Result;
use crate::values::store::Reader;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct RunV1 {
    row: u16,
    start: u16,
    end: u16,
    step_count: u16,
    west_site: u32,
}

pub fn read_mesh(reader: &mut Reader) -> Result<(TriMesh, Vec<u32>)> {
    let (sites, heights): (Vec<[u16; 2]>, _) = (reader.array()?, reader.array()?);
    let sites = sites.iter().map(|site| DVec2::from(site.map(f64::from))).collect();
    Ok((TriMesh { sites, origins: reader.array()?, twins: reader.array()? }, heights))
}

pub fn read_ground(reader: &mut Reader) -> Result<StoredGround> {
    let run = |RunV1 { row, start, end, step_count, west_site }| {
        (Run { start: [start, row], end: end.into(), west_site }, step_count.into())
    };
    Ok((reader.array()?.into_iter().map(run).collect(), reader.array()?))
}
