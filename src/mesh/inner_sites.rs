//! Removes the sites that are not on a wall, in rounds of those with few neighbours (Kirkpatrick, 1983).

use crate::base::NONE;
use crate::base::geom::{TOLERANCE, orient};
use crate::mesh::{TriMesh, edges_of, next_edge, previous_edge};

/// Ears are first cut only if they are this thick, in cells, so that sites in line make no sliver.
const THICK: f64 = 1e-4;

/// A site round a hole, and the edge that faces its side of the hole from outside.
#[derive(Clone, Copy)]
struct RimSite {
    site: u32,
    outside: u32,
}

/// Removes every site from `first_inner` on, leaving [`NONE`] for the sites of spare triangles.
/// Fails with those that the floor winds round more than once.
pub fn remove(tri_mesh: &mut TriMesh, first_inner: u32) -> Result<(), Vec<u32>> {
    let mut spokes = vec![NONE; tri_mesh.sites.len()];
    tri_mesh
        .edges()
        .filter(|&edge| tri_mesh.origin(edge) != NONE)
        .for_each(|edge| spokes[tri_mesh.origin(edge) as usize] = edge);
    let mut inner: Vec<u32> = (first_inner..tri_mesh.sites.len() as u32).collect();
    let (mut touched, mut most_spokes) = (vec![0_u32; spokes.len()], 8);
    let (mut fan, mut rim, mut ears, mut stuck) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for round in 1.. {
        let before = inner.len();
        inner.retain(|&site| {
            if touched[site as usize] == round {
                return true;
            }
            let first = spokes[site as usize];
            let turn = |&edge: &u32| tri_mesh.twin(previous_edge(edge)).filter(|&next| next != first);
            fan.clear();
            fan.extend(std::iter::successors(Some(first), turn).take(most_spokes + 1));
            if fan.len() > most_spokes {
                return true;
            }
            rim.clear();
            rim.extend(fan.iter().map(|&spoke| RimSite {
                site: tri_mesh.target(spoke),
                outside: tri_mesh.twins[next_edge(spoke) as usize],
            }));
            rim.iter().for_each(|rim| touched[rim.site as usize] = round);
            match cut_ears(tri_mesh, site, &fan, &mut rim, &mut ears) {
                Some(()) => fill(tri_mesh, &mut spokes, &fan, &ears),
                None => stuck.push(site),
            }
            false
        });
        match inner.len() {
            0 => break,
            left if (before - left) * 16 < before => {
                most_spokes = most_spokes.saturating_mul(2).min(spokes.len() * 4)
            }
            _ => {}
        }
    }
    tri_mesh.sites.truncate(first_inner as usize);
    if stuck.is_empty() { Ok(()) } else { Err(stuck) }
}

/// Triangulates the hole that a site leaves. Ear `n` will take the place of the fan's triangle `n`.
///
/// The site sees the whole rim, so an ear is free of the rest if it is convex and does not hold the site.
fn cut_ears(
    tri_mesh: &TriMesh,
    site: u32,
    fan: &[u32],
    rim: &mut Vec<RimSite>,
    ears: &mut Vec<[RimSite; 3]>,
) -> Option<()> {
    let is_ear = |ear: [RimSite; 3], thickness: f64| {
        let [a, b, c] = ear.map(|rim| tri_mesh.site(rim.site));
        let base = a.distance(c);
        orient(a, b, c) > thickness * base && orient(a, c, tri_mesh.site(site)) >= -TOLERANCE * 1e-3 * base
    };
    ears.clear();
    let mut thickness = THICK;
    while rim.len() > 3 {
        let (count, mut read, mut kept) = (rim.len(), 0, 0);
        while read < count {
            let mut first = rim[read];
            if read + 1 < count && count - (read - kept) > 3 {
                let ear = [first, rim[read + 1], RimSite { outside: NONE, ..rim[(read + 2) % count] }];
                if is_ear(ear, thickness) {
                    first.outside = fan[ears.len()] / 3 * 3 + 2;
                    ears.push(ear);
                    read += 1;
                }
            }
            rim[kept] = first;
            (read, kept) = (read + 1, kept + 1);
        }
        rim.truncate(kept);
        // The pass never tries the ear whose tip is first.
        if kept == count && !is_ear([rim[count - 1], rim[0], rim[1]], thickness) {
            thickness = (thickness > 0.0).then_some(0.0)?;
        }
        rim.rotate_right(1);
    }
    let last: [RimSite; 3] = rim[..].try_into().ok()?;
    let [a, b, c] = last.map(|rim| tri_mesh.site(rim.site));
    ears.push(last);
    (orient(a, b, c) > 0.0).then_some(())
}

fn fill(tri_mesh: &mut TriMesh, spokes: &mut [u32], fan: &[u32], ears: &[[RimSite; 3]]) {
    for (ear, &spoke) in ears.iter().zip(fan) {
        for (edge, rim) in edges_of(spoke / 3).into_iter().zip(ear) {
            (tri_mesh.origins[edge as usize], spokes[rim.site as usize]) = (rim.site, edge);
            tri_mesh.join(edge, rim.outside);
        }
    }
    fan[ears.len()..].iter().for_each(|&spoke| tri_mesh.origins[spoke as usize / 3 * 3..][..3].fill(NONE));
}
