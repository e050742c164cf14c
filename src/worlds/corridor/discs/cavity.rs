//! Removes the triangles round suspect sites and tiles the holes again, by gift wrapping.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::DVec2;
use petgraph::unionfind::UnionFind;

use super::WallLoops;
use crate::base::geom::{depth_in_circle, orient};

/// Tiling a cavity takes time in the square of its edges. Past this many, starting afresh is quicker.
const MOST_EDGES: usize = 4096;

/// Fails if a cavity is too large.
/// The sites round any part that cannot be filled become the new suspects.
pub fn refill(loops: &WallLoops, triangles: &mut Vec<[u32; 3]>, suspects: &mut [bool]) -> Option<()> {
    let mut on_rim = suspects.to_vec();
    let mut cavities = UnionFind::<u32>::new(suspects.len());
    triangles.retain(|triangle| {
        let doomed = triangle.iter().any(|&site| suspects[site as usize]);
        for &site in triangle.iter().filter(|_| doomed) {
            on_rim[site as usize] = true;
            cavities.union(triangle[0], site);
        }
        !doomed
    });
    let open = open_edges(loops, triangles, &on_rim);
    open.iter().for_each(|&[from, to]| _ = cavities.union(from, to));
    let mut fronts: BTreeMap<u32, Vec<[u32; 2]>> = BTreeMap::new();
    open.into_iter().for_each(|edge| fronts.entry(cavities.find_mut(edge[0])).or_default().push(edge));
    suspects.fill(false);
    for front in fronts.into_values() {
        if front.len() > MOST_EDGES {
            return None;
        }
        wrap(loops, front, triangles).into_iter().for_each(|[site, _]| suspects[site as usize] = true);
    }
    Some(())
}

/// The directed edges between rim sites that have untiled floor on their left.
fn open_edges(loops: &WallLoops, triangles: &[[u32; 3]], on_rim: &[bool]) -> Vec<[u32; 2]> {
    let joins_rim = |edge: &[u32; 2]| edge.iter().all(|&site| on_rim[site as usize]);
    let tiled: BTreeSet<[u32; 2]> =
        triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).filter(joins_rim).collect();
    let borders = (0..).zip(&loops.nexts).map(|(site, &next)| [site, next]).filter(joins_rim);
    let gates = tiled.iter().filter(|&&[from, to]| loops.next(from) != to).map(|&[from, to]| [to, from]);
    borders.chain(gates).filter(|edge| !tiled.contains(edge)).collect()
}

/// Closes a front of open edges, one triangle at a time. Returns the edges that it could not close.
fn wrap(loops: &WallLoops, front: Vec<[u32; 2]>, triangles: &mut Vec<[u32; 3]>) -> VecDeque<[u32; 2]> {
    let (most, mut front, mut failures) = (triangles.len() + 3 * front.len(), VecDeque::from(front), 0);
    while failures < front.len() && triangles.len() < most {
        let Some([a, b]) = front.pop_back() else { break };
        // Another storey's edges may be in the way, until its part of the cavity is filled.
        let Some(c) = apex(loops, &front, [a, b]) else {
            front.push_front([a, b]);
            failures += 1;
            continue;
        };
        failures = 0;
        triangles.push([a, b, c]);
        for [from, to] in [[b, c], [c, a]] {
            match front.iter().position(|&edge| edge == [from, to]) {
                Some(index) => _ = front.remove(index),
                None => front.push_back([to, from]),
            }
        }
    }
    front
}

/// The site that makes a Delaunay triangle with an edge, if the front does not cut through it.
fn apex(loops: &WallLoops, front: &VecDeque<[u32; 2]>, [a, b]: [u32; 2]) -> Option<u32> {
    const TRIES: usize = 8;
    let at = |site: u32| loops.at(site);
    let mut candidates: Vec<u32> =
        front.iter().map(|&[site, _]| site).filter(|&site| loops.holds([a, b, site])).collect();
    for _ in 0..TRIES {
        let nearer = |best: u32, other: u32| {
            if depth_in_circle([at(a), at(b), at(best)], at(other)) > 0.0 { other } else { best }
        };
        let best = candidates.iter().copied().reduce(nearer)?;
        let is_cut = |&[from, to]: &[u32; 2]| {
            [a, b].into_iter().any(|end| cross([at(from), at(to)], [at(end), at(best)]))
        };
        if !front.iter().any(is_cut) {
            return Some(best);
        }
        candidates.retain(|&site| site != best);
    }
    None
}

/// Whether two segments cross at a point inside both.
fn cross(one: [DVec2; 2], other: [DVec2; 2]) -> bool {
    let straddles = |[a, b]: [DVec2; 2], [p, q]: [DVec2; 2]| orient(a, b, p) * orient(a, b, q) < 0.0;
    straddles(one, other) && straddles(other, one)
}
