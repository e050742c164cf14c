//! Splits part of the triangle graph into the unbranched chains between its junctions.

use crate::gate::GateMesh;

/// Visits each chain of the triangles that are `kept`, as the gates along it in order.
///
/// A chain runs between triangles that do not have exactly two kept neighbours. A ring with no
/// such triangle is one chain that ends where it starts.
pub fn for_each_chain(mesh: &GateMesh, kept: &[bool], mut visit: impl FnMut(&[u32])) {
    let exits = |triangle: u32| mesh.gates(triangle).filter(|&gate| kept[mesh.beyond(gate) as usize]);
    let is_junction = |triangle: u32| exits(triangle).count() != 2;
    let mut walked = vec![false; mesh.origins.len()];
    let mut chain = Vec::new();
    let triangles = || mesh.triangles().filter(|&triangle| kept[triangle as usize]);
    for start in triangles().filter(|&triangle| is_junction(triangle)).chain(triangles()) {
        for first in exits(start) {
            chain.clear();
            let mut next = Some(first);
            while let Some(gate) = next.filter(|&gate| !walked[gate as usize]) {
                let (back, reached) = (mesh.twins[gate as usize], mesh.beyond(gate));
                (walked[gate as usize], walked[back as usize]) = (true, true);
                chain.push(gate);
                next = exits(reached).find(|&exit| exit != back).filter(|_| !is_junction(reached));
            }
            if !chain.is_empty() {
                visit(&chain);
            }
        }
    }
}

/// The index of a chain's narrowest gate; of equals, the one nearest the middle.
pub fn narrowest(mesh: &GateMesh, chain: &[u32]) -> usize {
    let rank = |&index: &usize| (mesh.width(chain[index]).to_bits(), index.abs_diff(chain.len() / 2));
    (0..chain.len()).min_by_key(rank).unwrap_or(0)
}
