//! The sections of a map in format 2. Numbers are stored as differences, which are small and so compress well.

use glam::DVec2;
use rayon::prelude::*;

use super::StoredGround;
use crate::grid::HeightStep;
use crate::grid::outline::Run;
use crate::mesh::TriMesh;
use crate::values::error::Result;
use crate::values::store::{Reader, Writer, damaged};
use crate::worlds::corridor::discs::WallLoops;
use crate::worlds::corridor::ground::Ground;

fn differences(values: impl IntoIterator<Item = i32>) -> impl Iterator<Item = i32> {
    values.into_iter().scan(0_i32, |last, value| Some(value.wrapping_sub(std::mem::replace(last, value))))
}

fn sums(mut differences: Vec<i32>) -> Vec<i32> {
    (1..differences.len())
        .for_each(|index| differences[index] = differences[index].wrapping_add(differences[index - 1]));
    differences
}

/// Reads some lists of numbers that must be equally long.
fn columns<const N: usize>(reader: &mut Reader) -> Result<[Vec<i32>; N]> {
    let mut lists = [const { Vec::new() }; N];
    lists.iter_mut().try_for_each(|list| reader.numbers().map(|numbers| *list = numbers))?;
    if lists.iter().all(|list| list.len() == lists[0].len()) {
        Ok(lists)
    } else {
        Err(damaged("its lists differ in length"))
    }
}

/// The mesh must be in order: its sites loop by loop, and its triangles by their first site.
pub fn write_mesh(writer: &mut Writer, mesh: &TriMesh, heights: &[u32]) {
    let closes_loop = |&edge: &u32| mesh.twin(edge).is_none() && mesh.target(edge) < mesh.origin(edge);
    let mut loop_ends: Vec<i32> =
        mesh.edges().filter(closes_loop).map(|edge| mesh.origin(edge) as i32 + 1).collect();
    loop_ends.sort_unstable();
    let triangles = || mesh.origins.as_chunks::<3>().0.iter().map(|sites| sites.map(|site| site as i32));
    writer
        .section(b"WALL")
        .numbers(differences(loop_ends))
        .numbers(differences(mesh.sites.iter().map(|site| site.x as i32)))
        .numbers(differences(mesh.sites.iter().map(|site| site.y as i32)))
        .numbers(differences(heights.iter().map(|&height| height as i32)))
        .section(b"TRIS")
        .numbers(differences(triangles().map(|[a, _, _]| a)))
        .numbers(triangles().map(|[a, b, _]| b - a))
        .numbers(triangles().map(|[_, b, c]| c - b));
}

pub fn read_mesh(reader: &mut Reader) -> Result<(TriMesh, Vec<u32>)> {
    let loop_lengths = reader.section(b"WALL")?.numbers()?;
    let [xs, ys, heights] = columns(reader)?.map(sums);
    if loop_lengths.iter().any(|&length| length < 2)
        || loop_lengths.iter().copied().map(i64::from).sum::<i64>() != xs.len() as i64
    {
        return Err(damaged("its walls do not close"));
    }
    let mut nexts = Vec::with_capacity(xs.len());
    for length in loop_lengths {
        let first = nexts.len() as u32;
        nexts.extend((first + 1..first + length as u32).chain([first]));
    }
    let [firsts, seconds, thirds] = columns(reader.section(b"TRIS")?)?;
    let triangle = |((a, b), c): ((i32, i32), i32)| {
        [a, a.wrapping_add(b), a.wrapping_add(b).wrapping_add(c)].map(|site| site as u32)
    };
    let triangles: Vec<[u32; 3]> = sums(firsts).into_iter().zip(seconds).zip(thirds).map(triangle).collect();
    if triangles.as_flattened().iter().any(|&site| site as usize >= nexts.len()) {
        return Err(damaged("a triangle uses a site that does not exist"));
    }
    let positions = xs.into_iter().zip(ys).map(|(x, y)| DVec2::new(x.into(), y.into())).collect();
    let mesh = WallLoops::new(positions, nexts)
        .stitch(&triangles)
        .map_err(|_| damaged("its triangles do not fit its walls"))?;
    Ok((mesh, heights.into_iter().map(|height| height as u32).collect()))
}

/// `names` gives each corner's number in the file.
pub fn write_ground(writer: &mut Writer, ground: &Ground, names: &[u32], corner_heights: &[u32]) {
    let mut by_wall: Vec<(u32, u32)> =
        (0..).zip(&ground.runs).map(|(id, run)| (names[run.west_site as usize], id)).collect();
    by_wall.sort_unstable();
    let runs = || by_wall.iter().map(|&(wall, id)| (wall, ground.runs[id as usize], ground.steps.get(id)));
    let pairs = || runs().map(|(.., steps)| steps.iter().zip(&steps[1..]));
    let rises =
        pairs().flat_map(|pairs| differences(pairs.map(|(a, b)| b.height.wrapping_sub(a.height) as i32)));
    writer
        .section(b"RUNS")
        .numbers(differences(runs().map(|(wall, ..)| wall as i32)))
        .numbers(differences(runs().map(|(_, run, _)| run.start[1].into())))
        .numbers(differences(runs().map(|(_, run, _)| run.start[0].into())))
        .numbers(differences(runs().map(|(_, run, _)| run.end as i32)))
        .numbers(
            runs().map(|(wall, _, steps)| steps[0].height.wrapping_sub(corner_heights[wall as usize]) as i32),
        )
        .numbers(runs().map(|(.., steps)| steps.len() as i32 - 1))
        .section(b"STEP")
        .numbers(pairs().flatten().map(|(a, b)| i32::from(b.x - a.x)))
        .numbers(rises);
}

pub fn read_ground(reader: &mut Reader, corner_heights: &[u32]) -> Result<StoredGround> {
    let [walls, rows, starts, ends, heights, counts] = columns(reader.section(b"RUNS")?)?;
    let [walls, rows, starts, ends] = [walls, rows, starts, ends].map(sums);
    let [widths, bends] = columns(reader.section(b"STEP")?)?;
    let (mut runs, mut used) = (Vec::with_capacity(walls.len()), 0);
    for index in 0..walls.len() {
        let run = Run {
            start: [starts[index] as u16, rows[index] as u16],
            end: ends[index] as u32,
            west_site: walls[index] as u32,
        };
        let base = corner_heights
            .get(run.west_site as usize)
            .filter(|_| counts[index] as usize <= widths.len() - used);
        let height = base
            .ok_or_else(|| damaged("its floors do not fit its walls"))?
            .wrapping_add_signed(heights[index]);
        runs.push((run, height, used as u32..(used + counts[index] as usize) as u32));
        used += counts[index] as usize;
    }
    runs.sort_unstable_by_key(|(run, height, _)| {
        u64::from(run.start[1]) << 48 | u64::from(run.start[0]) << 32 | u64::from(*height)
    });
    let mut steps = Vec::with_capacity(runs.len() + used);
    for (run, height, changes) in &runs {
        let (mut step, mut rise) = (HeightStep { x: run.start[0], height: *height }, 0_i32);
        steps.push(step);
        for index in changes.clone().map(|index| index as usize) {
            rise = rise.wrapping_add(bends[index]);
            step = HeightStep {
                x: step.x.wrapping_add(widths[index] as u16),
                height: step.height.wrapping_add_signed(rise),
            };
            steps.push(step);
        }
    }
    Ok((runs.into_iter().map(|(run, _, changes)| (run, changes.len() as u32 + 1)).collect(), steps))
}

pub fn write_solids(writer: &mut Writer, triangles: &[[[i32; 3]; 3]]) {
    // The order that re-bakes leave them in must not show.
    let mut triangles = triangles.to_vec();
    triangles.par_sort_unstable();
    writer.section(b"SOLI");
    (0..3).for_each(|axis| {
        _ = writer.numbers(differences(triangles.as_flattened().iter().map(|corner| corner[axis])))
    });
}

pub fn read_solids(reader: &mut Reader) -> Result<Vec<[[i32; 3]; 3]>> {
    let axes = columns::<3>(reader.section(b"SOLI")?)?.map(sums);
    let corner = |index: usize| axes.each_ref().map(|values| values[index]);
    Ok((0..axes[0].len() / 3).map(|triangle| [0, 1, 2].map(|nth| corner(triangle * 3 + nth))).collect())
}
