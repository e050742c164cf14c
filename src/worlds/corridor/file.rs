//! A corridor map's payload in a `.nav` file. `docs/nav-format.md` gives the layout.

use bytemuck::{Pod, Zeroable};
use glam::DVec2;

use super::ground::Ground;
use super::layout::Layout;
use super::solids::Solids;
use crate::base::groups::Groups;
use crate::grid::MAX_HEIGHT;
use crate::grid::outline::{HeightStep, Run};
use crate::mesh::GateMesh;
use crate::values::error::Result;
use crate::values::frame::{Axes, Frame, Up};
use crate::values::scene::check_size;
use crate::values::store::{Kind, Reader, Writer, damaged};

/// In the order of their numbers in the file.
const AXES: [Axes; 4] = [Axes::FlatYDown, Axes::FlatYUp, Axes::Solid(Up::Y), Axes::Solid(Up::Z)];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MapHeader {
    origin: [f64; 3],
    cell: f64,
    heading: [f64; 2],
    axes: u64,
    size: [u32; 2],
    climb: u32,
    headroom: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct RunV1 {
    row: u16,
    start: u16,
    end: u16,
    step_count: u16,
    west_site: u32,
}

pub fn encode(layout: &Layout) -> Vec<u8> {
    let Layout { frame, mesh, site_heights, ground, solids } = layout;
    let header = MapHeader {
        origin: frame.origin.into(),
        cell: frame.cell,
        heading: frame.heading.into(),
        axes: AXES.iter().take_while(|&&axes| axes != frame.axes).count() as u64,
        size: ground.size,
        climb: ground.climb,
        headroom: ground.headroom,
    };
    let run = |(index, &Run { start: [start, row], end, west_site })| RunV1 {
        row,
        start,
        end: end as u16,
        step_count: ground.steps.get(index).len() as u16,
        west_site,
    };
    let mut writer = Writer::new(Kind::Corridors);
    writer
        .value(header)
        .array(&mesh.sites.iter().map(|site| site.as_u16vec2().to_array()).collect::<Vec<_>>())
        .array(site_heights)
        .array(&mesh.origins)
        .array(&mesh.twins)
        .array(&(0..).zip(&ground.runs).map(run).collect::<Vec<_>>())
        .array(ground.steps.items())
        .array(&solids.triangles);
    writer.finish()
}

pub fn decode(bytes: &[u8]) -> Result<Layout> {
    let mut reader = Reader::new(bytes, Kind::Corridors)?;
    let header: MapHeader = reader.value()?;
    let frame = decode_frame(&header)?;
    let (sites, site_heights): (Vec<[u16; 2]>, Vec<u32>) = (reader.array()?, reader.array()?);
    let on_grid = |site: &[u16; 2]| (0..2).all(|axis| u32::from(site[axis]) <= header.size[axis]);
    if site_heights.len() != sites.len() || !sites.iter().all(on_grid) {
        return Err(damaged("its sites do not fit its grid"));
    }
    let sites = sites.iter().map(|site| DVec2::from(site.map(f64::from))).collect();
    let mesh = GateMesh::new(sites, reader.array()?, reader.array()?).map_err(damaged)?;
    let ground = decode_ground(&mut reader, &header, &mesh)?;
    let solids = Solids::new(reader.array()?);
    reader.finish()?;
    Ok(Layout { frame, mesh, site_heights, ground, solids })
}

fn decode_frame(header: &MapHeader) -> Result<Frame> {
    check_size(header.size)?;
    let axes = *AXES.get(header.axes as usize).ok_or_else(|| damaged("its axes are unknown"))?;
    let frame =
        Frame { axes, origin: header.origin.into(), cell: header.cell, heading: header.heading.into() };
    let sound = frame.origin.is_finite()
        && frame.cell.is_normal()
        && frame.cell > 0.0
        && frame.heading.is_normalized();
    if sound && header.climb < header.headroom && header.headroom <= MAX_HEIGHT {
        Ok(frame)
    } else {
        Err(damaged("its frame is unusable"))
    }
}

fn decode_ground(reader: &mut Reader, header: &MapHeader, mesh: &GateMesh) -> Result<Ground> {
    let (runs, steps): (Vec<RunV1>, Vec<HeightStep>) = (reader.array()?, reader.array()?);
    let mut unread = &steps[..];
    let mut is_sound = |run: &RunV1| {
        let Some(steps @ &[first, ..]) = unread.split_off(..usize::from(run.step_count)) else {
            return false;
        };
        let [x, y] = [run.start, run.row].map(f64::from);
        let wall = mesh.walls.get(run.west_site as usize).map(|&wall| mesh.ends(wall));
        first.x == run.start
            && steps.iter().map(|step| step.x).chain([run.end]).is_sorted_by(|a, b| a < b)
            && u32::from(run.end) <= header.size[0]
            && wall == Some([DVec2::new(x, y + 1.0), DVec2::new(x, y)])
    };
    if !runs.iter().all(&mut is_sound)
        || !unread.is_empty()
        || !runs.is_sorted_by_key(|run| [run.row, run.start])
    {
        return Err(damaged("its floors do not fit its walls"));
    }
    let ends = runs.iter().scan(0, |end, run| {
        *end += u32::from(run.step_count);
        Some(*end)
    });
    let steps = Groups::from_parts([0].into_iter().chain(ends).collect(), steps);
    let runs = runs
        .iter()
        .map(|run| Run { start: [run.start, run.row], end: run.end.into(), west_site: run.west_site })
        .collect();
    Ok(Ground::new(header.size, [header.climb, header.headroom], runs, steps))
}
