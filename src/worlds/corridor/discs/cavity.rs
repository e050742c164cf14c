//! Removes the triangles round suspect sites and tiles the holes again, by gift wrapping.

use std::collections::{BTreeMap, BTreeSet};

use glam::I64Vec2;
use petgraph::unionfind::UnionFind;

use super::in_circle;
use crate::grid::outline::Site;

/// Tiling a cavity takes time in the square of its edges. Past this many, starting afresh is quicker.
const MOST_EDGES: usize = 4096;

fn position(site: &Site) -> I64Vec2 {
    I64Vec2::from(site.position.map(i64::from))
}

/// Fails if a cavity is too large.
/// The sites round any cavity that cannot be tiled become the new suspects.
pub fn refill(sites: &[Site], triangles: &mut Vec<[u32; 3]>, suspects: &mut [bool]) -> Option<()> {
    let mut on_rim = suspects.to_vec();
    let mut cavities = UnionFind::<u32>::new(sites.len());
    triangles.retain(|triangle| {
        let doomed = triangle.iter().any(|&site| suspects[site as usize]);
        for &site in triangle.iter().filter(|_| doomed) {
            on_rim[site as usize] = true;
            cavities.union(triangle[0], site);
        }
        !doomed
    });
    let open = open_edges(sites, triangles, &on_rim);
    open.iter().for_each(|&[from, to]| _ = cavities.union(from, to));
    let mut fronts: BTreeMap<u32, Vec<[u32; 2]>> = BTreeMap::new();
    open.into_iter().for_each(|edge| fronts.entry(cavities.find_mut(edge[0])).or_default().push(edge));
    suspects.fill(false);
    for front in fronts.into_values() {
        if front.len() > MOST_EDGES {
            return None;
        }
        match wrap(sites, front.clone()) {
            Some(tiles) => triangles.extend(tiles),
            None => front.iter().for_each(|&[site, _]| suspects[site as usize] = true),
        }
    }
    Some(())
}

/// The directed edges between rim sites that have untiled floor on their left.
fn open_edges(sites: &[Site], triangles: &[[u32; 3]], on_rim: &[bool]) -> Vec<[u32; 2]> {
    let joins_rim = |edge: &[u32; 2]| edge.iter().all(|&site| on_rim[site as usize]);
    let tiled: BTreeSet<[u32; 2]> =
        triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).filter(joins_rim).collect();
    let borders = (0..).zip(sites).map(|(id, site)| [id, site.next]).filter(joins_rim);
    let gates =
        tiled.iter().filter(|&&[from, to]| sites[from as usize].next != to).map(|&[from, to]| [to, from]);
    borders.chain(gates).filter(|edge| !tiled.contains(edge)).collect()
}

/// Closes a front of open edges, one triangle at a time.
fn wrap(sites: &[Site], mut front: Vec<[u32; 2]>) -> Option<Vec<[u32; 3]>> {
    let at = |site: u32| position(&sites[site as usize]);
    let most_tiles = 3 * front.len();
    let mut tiles = Vec::new();
    while let Some([a, b]) = front.pop() {
        let mut candidates: Vec<u32> =
            front.iter().map(|&[site, _]| site).filter(|&site| lies_on_floor(sites, [a, b, site])).collect();
        let c = loop {
            let nearer = |best: u32, other: u32| {
                if in_circle([a, b, best].map(at), at(other)) > 0 { other } else { best }
            };
            let best = candidates.iter().copied().reduce(nearer)?;
            if !front
                .iter()
                .any(|edge| [a, b].into_iter().any(|end| cross(edge.map(at), [end, best].map(at))))
            {
                break best;
            }
            candidates.retain(|&site| site != best);
        };
        tiles.push([a, b, c]);
        for [from, to] in [[b, c], [c, a]] {
            match front.iter().position(|&edge| edge == [from, to]) {
                Some(index) => _ = front.swap_remove(index),
                None => front.push([to, from]),
            }
        }
        if tiles.len() > most_tiles {
            return None;
        }
    }
    Some(tiles)
}

/// Whether two segments cross at a point inside both.
fn cross(one: [I64Vec2; 2], other: [I64Vec2; 2]) -> bool {
    let straddles = |[a, b]: [I64Vec2; 2], [p, q]: [I64Vec2; 2]| {
        (b - a).perp_dot(p - a).signum() * (b - a).perp_dot(q - a).signum() < 0
    };
    straddles(one, other) && straddles(other, one)
}

/// Whether a triangle is counter-clockwise and stays within the fan of floor at each of its sites.
pub fn lies_on_floor(sites: &[Site], triangle: [u32; 3]) -> bool {
    /// The quadrant that starts at or before a direction, counting counter-clockwise from +x.
    fn quadrant(direction: I64Vec2) -> usize {
        match (direction.x.signum(), direction.y.signum()) {
            (1, 0..) => 0,
            (_, 1) => 1,
            (-1, _) => 2,
            _ => 3,
        }
    }
    let corners = triangle.map(|site| position(&sites[site as usize]));
    let within_fan = |index: usize| {
        let (site, here) = (&sites[triangle[index] as usize], corners[index]);
        let border = quadrant(position(&sites[site.next as usize]) - here);
        let (opening, closing) = (corners[(index + 1) % 3] - here, corners[(index + 2) % 3] - here);
        // The closing edge may lie on the far boundary of its quadrant.
        let last = quadrant(closing) + if closing.x * closing.y == 0 { 3 } else { 0 };
        (quadrant(opening) + 4 - border) % 4 <= (last + 4 - border) % 4 && site.has_floor(last % 4)
    };
    (corners[1] - corners[0]).perp_dot(corners[2] - corners[0]) > 0 && (0..3).all(within_fan)
}
