//! Removes the triangles round suspect sites and fills the cavities again, by cutting ears and by gift wrapping.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::f64::consts::TAU;

use glam::DVec2;
use petgraph::unionfind::UnionFind;

use super::WallLoops;
use crate::base::geom::{angle_between, depth_in_circle, orient};

/// Tiling a cavity takes time in the square of its edges. Past this many, starting afresh is quicker.
const MOST_EDGES: usize = 4096;

/// Fails if a cavity is too large.
/// The sites round any part that cannot be filled become the new suspects, or if it `widens`, those round the whole cavity.
pub fn refill(
    loops: &WallLoops,
    triangles: &mut Vec<[u32; 3]>,
    suspects: &mut [bool],
    widens: bool,
) -> Option<()> {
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
    for front in fronts.into_values().flat_map(|front| separate(loops, front)) {
        if front.len() > MOST_EDGES {
            return None;
        }
        let left = wrap(loops, front.clone(), triangles);
        let whole = front.iter().filter(|_| widens && !left.is_empty());
        whole.chain(&left).for_each(|&[site, _]| suspects[site as usize] = true);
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

/// Cavities that share a site may be on storeys that overlap. So each closed loop is its own front, unless one is a hole.
fn separate(loops: &WallLoops, front: Vec<[u32; 2]>) -> Vec<Vec<[u32; 2]>> {
    let (mut unused, mut cycles) = (BTreeSet::from_iter(front.iter().copied()), Vec::new());
    while let Some(first) = unused.first().copied() {
        let mut cycle = Vec::new();
        let mut edge = Some(first);
        while let Some([from, to]) = edge.filter(|edge| unused.remove(edge)) {
            cycle.push([from, to]);
            let back = loops.at(from) - loops.at(to);
            let clockwise = |edge: &[u32; 2]| {
                (angle_between(loops.at(edge[1]) - loops.at(to), back) - 1e-12).rem_euclid(TAU).to_bits()
            };
            edge = unused
                .range([to, 0]..=[to, u32::MAX])
                .copied()
                .chain((first[0] == to).then_some(first))
                .min_by_key(clockwise);
        }
        cycles.push(cycle);
    }
    let is_outer = |cycle: &Vec<[u32; 2]>| {
        let origin = loops.at(cycle[0][0]);
        cycle.iter().map(|&[from, to]| orient(origin, loops.at(from), loops.at(to))).sum::<f64>() > 0.0
    };
    if cycles.iter().all(is_outer) { cycles } else { vec![front] }
}

/// Closes a front of open edges, one triangle at a time. Returns the edges that it could not close.
fn wrap(loops: &WallLoops, front: Vec<[u32; 2]>, triangles: &mut Vec<[u32; 3]>) -> VecDeque<[u32; 2]> {
    let (most, mut front, mut failures) = (triangles.len() + 3 * front.len(), VecDeque::from(front), 0);
    while failures < 2 * front.len() && triangles.len() < most {
        let Some([a, b]) = front.pop_back() else { break };
        // A far site could be on another storey, so one is taken only when no edge has an ear, as round a hole.
        let found =
            if failures <= front.len() { ear(loops, &front, [a, b]) } else { apex(loops, &front, [a, b]) };
        let Some(c) = found else {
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

/// The end of the edge that follows another, if the two make a triangle that the rest of the front stays out of.
fn ear(loops: &WallLoops, front: &VecDeque<[u32; 2]>, [a, b]: [u32; 2]) -> Option<u32> {
    let is_clear = |c: u32| {
        let (a, b, c) = (loops.at(a), loops.at(b), loops.at(c));
        let is_inside =
            |site: DVec2| orient(a, b, site) > 0.0 && orient(b, c, site) > 0.0 && orient(c, a, site) >= 0.0;
        !front
            .iter()
            .any(|&[from, to]| is_inside(loops.at(from)) || cross([loops.at(from), loops.at(to)], [c, a]))
    };
    front
        .iter()
        .filter(|edge| edge[0] == b)
        .map(|edge| edge[1])
        .find(|&c| loops.holds([a, b, c]) && is_clear(c))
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
