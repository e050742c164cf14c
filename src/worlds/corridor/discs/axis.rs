//! Triangulates on the GPU backend: checks and repairs the triangles that the flood found.
//!
//! Counted with their signs, the flood's triangles always add up to the floor. Where the flood
//! erred some are folded over; those and their neighbours are removed and the cavity is tiled again.

use rayon::prelude::*;

use super::Discs;
use super::cavity::{lies_on_floor, refill};
use super::delaunay::Tiling;
use crate::base::groups::Groups;
use crate::grid::outline::Site;

/// How many times a cavity that cannot be tiled is widened.
const ATTEMPTS: usize = 6;

/// The discs, unless the flood's triangles cannot be mended.
pub fn from_axis(sites: &[Site], found: &[[u32; 3]]) -> Option<Discs> {
    if found.as_flattened().iter().any(|&site| site as usize >= sites.len()) {
        return None;
    }
    let mut suspects = vec![false; sites.len()];
    let mut triangles = cancel_opposites(sites, found, &mut suspects);
    for _ in 0..ATTEMPTS {
        if suspects.contains(&true) {
            refill(sites, &mut triangles, &mut suspects)?;
        }
        if suspects.contains(&true) {
            continue;
        }
        if let Some(tiling) = stitch(sites, &triangles, &mut suspects) {
            tiling.flip_all(&mut tiling.flaws());
            return Some(tiling.finish());
        }
    }
    None
}

/// The triangles left when each has cancelled its mirror image. Marks the sites of those that are wrong.
fn cancel_opposites(sites: &[Site], found: &[[u32; 3]], suspects: &mut [bool]) -> Vec<[u32; 3]> {
    let by_lowest = |&[a, b, c]: &[u32; 3]| match a.min(b).min(c) {
        lowest if lowest == a => (a, [b, c]),
        lowest if lowest == b => (b, [c, a]),
        _ => (c, [a, b]),
    };
    let unordered = |&[b, c]: &[u32; 2]| [b.min(c), b.max(c)];
    let mut groups = Groups::new(sites.len(), found.iter().map(by_lowest));
    groups.sort_each_by_key(unordered);
    let nets = |a: u32| {
        groups.get(a).chunk_by(move |one, other| unordered(one) == unordered(other)).filter_map(
            move |copies| {
                let net: i32 = copies.iter().map(|[b, c]| if b < c { 1 } else { -1 }).sum();
                let [b, c] = unordered(&copies[0]);
                let triangle = if net > 0 { [a, b, c] } else { [a, c, b] };
                (net != 0).then(|| (triangle, net.abs() == 1 && lies_on_floor(sites, triangle)))
            },
        )
    };
    let (triangles, sound): (Vec<[u32; 3]>, Vec<bool>) =
        (0..sites.len() as u32).into_par_iter().flat_map_iter(nets).unzip();
    let wrong = triangles.iter().zip(sound).filter(|&(_, is_sound)| !is_sound);
    wrong.flat_map(|(triangle, _)| triangle).for_each(|&site| suspects[site as usize] = true);
    triangles
}

/// Joins triangles along their edges. Fails, marking the sites at fault, unless every border is
/// the edge of exactly one and every other edge has exactly one twin.
fn stitch(sites: &[Site], triangles: &[[u32; 3]], suspects: &mut [bool]) -> Option<Tiling> {
    let edges = (0_u32..).zip(triangles).flat_map(|(index, &[a, b, c])| {
        [(a, [b, index * 3]), (b, [c, index * 3 + 1]), (c, [a, index * 3 + 2])]
    });
    let mut leaving = Groups::new(sites.len(), edges);
    leaving.sort_each_by_key(|&[target, _]| target);
    let find = |from: u32, to: u32| {
        let edges = leaving.get(from);
        edges.binary_search_by_key(&to, |&[target, _]| target).ok().map(|index| edges[index][1])
    };
    let tiling = Tiling::new(sites, triangles.len() * 3, 0);
    triangles
        .par_iter()
        .enumerate()
        .for_each(|(index, &triangle)| tiling.set_triangle(index as u32, triangle));
    (0..sites.len() as u32).into_par_iter().zip(sites).zip(&mut *suspects).for_each(
        |((from, site), is_suspect)| {
            let edges = leaving.get(from);
            let mut sound =
                find(from, site.next).is_some() && edges.windows(2).all(|pair| pair[0][0] != pair[1][0]);
            for &[to, edge] in edges.iter().filter(|&&[to, _]| to != site.next) {
                match find(to, from).filter(|_| sites[to as usize].next != from) {
                    Some(twin) => tiling.link(edge, twin),
                    None => sound = false,
                }
            }
            *is_suspect = !sound;
        },
    );
    (!suspects.contains(&true)).then_some(tiling)
}
