//! Triangulates on the GPU backend: checks and repairs the triangles that the flood found.
//!
//! Counted with their signs, the flood's triangles always add up to the floor. Some are folded over, where the flood
//! erred or a site stands far from its node. Those and their neighbours are removed, and the cavity is filled again.

use glam::DVec2;
use rayon::prelude::*;

use super::WallLoops;
use super::cavity::refill;
use crate::base::groups::Groups;
use crate::grid::outline::Site;
use crate::grid::straighten::{Walls, pieces};
use crate::mesh::delaunay::{Ties, flip_all};
use crate::mesh::editor::MeshEditor;
use crate::mesh::{TriMesh, next_edge, previous_edge};

/// How many times a cavity that cannot be filled is widened.
const ATTEMPTS: usize = 16;

/// The corners' triangles, unless the flood's cannot be repaired. Those join *nodes*: the ends of the walls' pieces.
pub fn from_axis(walls: &Walls, found: &[[u32; 3]]) -> Option<TriMesh> {
    let (loops, names) = nodes(&walls.corners)?;
    let rename = |&[a, b, c]: &[u32; 3]| {
        Some([*names.get(a as usize)?, *names.get(b as usize)?, *names.get(c as usize)?])
    };
    let found: Vec<[u32; 3]> = found.iter().map(rename).collect::<Option<_>>()?;
    let mut suspects = vec![false; names.len()];
    let mut triangles = cancel_opposites(&loops, &found, &mut suspects);
    for attempt in 0..ATTEMPTS {
        if suspects.contains(&true) {
            refill(&loops, &mut triangles, &mut suspects, attempt >= 2)?;
        }
        if suspects.contains(&true) {
            continue;
        }
        match loops.stitch(&triangles) {
            Ok(mesh) => return between_corners(mesh, walls),
            Err(faults) => faults.into_iter().for_each(|site| suspects[site as usize] = true),
        }
    }
    None
}

/// Loops through every node, with the corners first, and each node's place there by the shaders' number for it.
fn nodes(corners: &[Site]) -> Option<(WallLoops, Vec<u32>)> {
    let (mut positions, mut nexts): (Vec<DVec2>, Vec<u32>) =
        corners.iter().map(|corner| (DVec2::from(corner.position.map(f64::from)), corner.next)).unzip();
    let mut names = Vec::with_capacity(corners.len());
    for (id, corner) in corners.iter().enumerate() {
        let count = pieces(corner, corners.get(corner.next as usize)?);
        let (from, to, mut last) = (positions[id], positions[corner.next as usize], id);
        names.push(id as u32);
        for piece in 1..count {
            nexts[std::mem::replace(&mut last, positions.len())] = positions.len() as u32;
            names.push(last as u32);
            positions.push(from + (to - from) * (f64::from(piece) / f64::from(count)));
            nexts.push(corner.next);
        }
    }
    Some((WallLoops::new(positions, nexts), names))
}

/// Removes the nodes that are not corners.
fn between_corners(mut mesh: TriMesh, walls: &Walls) -> Option<TriMesh> {
    flip_all(&mut mesh, Ties::Break);
    let (mut editor, count) = (MeshEditor::new(mesh, Ties::Break), walls.corners.len() as u32);
    let is_on_its_storey = |editor: &MeshEditor, site: u32| {
        let run = walls.runs.get(walls.corner_runs[site as usize] as usize);
        wall_west_of_hole(editor, site).is_none_or(|wall| run.is_some_and(|run| run.west_site == wall))
    };
    let is_sound = editor.remove_sites_from(count)
        && (0..count).into_par_iter().with_min_len(4096).all(|site| is_on_its_storey(&editor, site));
    is_sound.then(|| editor.finish(count as usize))
}

/// At the southern tip of a hole, the wall that a ray to the west meets.
///
/// Filling a cavity goes by position, and so could join two storeys. Given the walls, these rays alone decide which
/// floor lies where, so they are checked against the grid.
fn wall_west_of_hole(editor: &MeshEditor, site: u32) -> Option<u32> {
    let (mesh, tip) = (&editor.mesh, editor.mesh.site(site));
    let is_north = |site: u32| (mesh.site(site).y, mesh.site(site).x) > (tip.y, tip.x);
    if !is_north(editor.next(site)) || !is_north(mesh.origin(previous_edge(editor.fan(site).last()?))) {
        return None;
    }
    let mut edge = editor
        .fan(site)
        .map(next_edge)
        .find(|&edge| is_north(mesh.origin(edge)) && !is_north(mesh.target(edge)))?;
    while let Some(twin) = mesh.twin(edge) {
        edge = if is_north(mesh.origin(previous_edge(twin))) { previous_edge(twin) } else { next_edge(twin) };
    }
    Some(mesh.origin(edge))
}

/// The triangles left when each has cancelled its mirror image. Marks the sites of those that are wrong.
fn cancel_opposites(loops: &WallLoops, found: &[[u32; 3]], suspects: &mut [bool]) -> Vec<[u32; 3]> {
    let by_lowest = |&[a, b, c]: &[u32; 3]| match a.min(b).min(c) {
        lowest if lowest == a => (a, [b, c]),
        lowest if lowest == b => (b, [c, a]),
        _ => (c, [a, b]),
    };
    let unordered = |&[b, c]: &[u32; 2]| [b.min(c), b.max(c)];
    let mut groups = Groups::new(suspects.len(), found.iter().map(by_lowest));
    groups.sort_each_by_key(unordered);
    let nets = |a: u32| {
        groups.get(a).chunk_by(move |one, other| unordered(one) == unordered(other)).filter_map(
            move |copies| {
                let net: i32 = copies.iter().map(|[b, c]| if b < c { 1 } else { -1 }).sum();
                let [b, c] = unordered(&copies[0]);
                let triangle = if net > 0 { [a, b, c] } else { [a, c, b] };
                // The two sides of a wall of no thickness can cancel too, and leave it tied to nothing.
                let is_slit = |site: u32| loops.next(loops.next(site)) == site;
                (net != 0 || triangle.into_iter().any(is_slit))
                    .then(|| (triangle, net.abs() == 1 && loops.holds(triangle)))
            },
        )
    };
    let (triangles, sound): (Vec<[u32; 3]>, Vec<bool>) =
        (0..suspects.len() as u32).into_par_iter().flat_map_iter(nets).unzip();
    let wrong = triangles.iter().zip(sound).filter(|&(_, is_sound)| !is_sound);
    wrong.flat_map(|(triangle, _)| triangle).for_each(|&site| suspects[site as usize] = true);
    triangles
}
