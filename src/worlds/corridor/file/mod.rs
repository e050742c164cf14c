//! A corridor map's payload in a `.nav` file. `docs/nav-format.md` gives the layout.

mod format1;
mod format2;
mod recipe;

use bytemuck::{Pod, Zeroable};
use glam::DVec2;

use super::baked::BakedMap;
use super::ground::Ground;
use super::layout::Layout;
use super::solids::Solids;
use crate::base::groups::Groups;
use crate::grid::HeightStep;
use crate::grid::MAX_HEIGHT;
use crate::grid::outline::Run;
use crate::route::live::{Live, SavedEdits};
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

/// Each run with its number of steps, and the steps.
type StoredGround = (Vec<(Run, u32)>, Vec<HeightStep>);

pub fn encode(layout: &Layout, live: &Live) -> Vec<u8> {
    let Layout { frame, ground, solids, .. } = layout;
    let header = MapHeader {
        origin: frame.origin.into(),
        cell: frame.cell,
        heading: frame.heading.into(),
        axes: AXES.iter().take_while(|&&axes| axes != frame.axes).count() as u64,
        size: ground.size,
        climb: ground.climb,
        headroom: ground.headroom,
    };
    let ((mesh, names), mut writer) = (layout.without_feet(|_| true), Writer::new(Kind::Corridors));
    let heights = layout.heights_by(&names);
    format2::write_mesh(writer.value(header), &mesh, &heights);
    writer.section(b"BAKE").value(layout.tolerance);
    layout.recipe.iter().for_each(|recipe| recipe::write(&mut writer, recipe));
    format2::write_ground(&mut writer, ground, &names, &heights);
    format2::write_solids(&mut writer, &solids.triangles);
    live.write(&mut writer);
    writer.finish()
}

pub fn decode(bytes: &[u8]) -> Result<(Layout, SavedEdits)> {
    let mut reader = Reader::new(bytes, Kind::Corridors)?;
    let header: MapHeader = reader.value()?;
    let (frame, is_format_1) = (decode_frame(&header)?, reader.version == 1);
    let (mesh, heights) =
        if is_format_1 { format1::read_mesh(&mut reader) } else { format2::read_mesh(&mut reader) }?;
    let far_corner = DVec2::from(header.size.map(f64::from));
    if heights.len() != mesh.sites.len()
        || mesh.sites.iter().any(|&site| site.clamp(DVec2::ZERO, far_corner) != site)
    {
        return Err(damaged("its sites do not fit its grid"));
    }
    let (runs, steps) = if is_format_1 {
        format1::read_ground(&mut reader)
    } else {
        format2::read_ground(&mut reader, &heights)
    }?;
    let ground = decode_ground(runs, steps, &header, heights.len())?;
    let solids = Solids::new(if is_format_1 { reader.array() } else { format2::read_solids(&mut reader) }?);
    let tolerance: f64 = if is_format_1 { 0.0 } else { reader.section(b"BAKE")?.value()? };
    if !(0.0..=1e6).contains(&tolerance) {
        return Err(damaged("its tolerance is unusable"));
    }
    let recipe = (!is_format_1 && !reader.is_at_end()).then(|| recipe::read(&mut reader)).transpose()?;
    let edit = SavedEdits::read(&mut reader)?;
    reader.finish()?;
    Ok((
        Layout::new(BakedMap { frame, mesh, heights, tolerance, ground, solids, recipe }).map_err(damaged)?,
        edit,
    ))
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

fn decode_ground(
    runs: Vec<(Run, u32)>,
    steps: Vec<HeightStep>,
    header: &MapHeader,
    corners: usize,
) -> Result<Ground> {
    let mut unread = &steps[..];
    let is_sound = |(run, count): &(Run, u32)| {
        let Some(steps @ &[first, ..]) = unread.split_off(..*count as usize) else { return false };
        first.x == run.start[0]
            && steps.iter().map(|step| u32::from(step.x)).chain([run.end]).is_sorted_by(|a, b| a < b)
            && run.end <= header.size[0]
            && u32::from(run.start[1]) < header.size[1]
            && (run.west_site as usize) < corners
    };
    if !runs.iter().all(is_sound)
        || !unread.is_empty()
        || !runs.is_sorted_by_key(|(run, _)| [run.start[1], run.start[0]])
    {
        return Err(damaged("its floors do not fit its walls"));
    }
    let ends = runs.iter().scan(0, |end, (_, count)| {
        *end += count;
        Some(*end)
    });
    let steps = Groups::from_parts([0].into_iter().chain(ends).collect(), steps);
    Ok(Ground::new(
        header.size,
        [header.climb, header.headroom],
        runs.iter().map(|(run, _)| *run).collect(),
        steps,
    ))
}
