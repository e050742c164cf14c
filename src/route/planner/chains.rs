//! Splits part of the triangle graph into the unbranched chains between its junctions.

use crate::mesh::GateMesh;

/// Visits each chain of the triangles that are `kept`, as the gates along it in order.
///
/// A chain runs between triangles that do not have exactly two kept neighbours. A ring with no
/// such triangle is one chain that ends where it starts.
pub fn for_each_chain(mesh: &GateMesh, kept: &[bool], visit: impl FnMut(&[u32])) {
    let exits = |triangle: u32| {
        GateSet::of(mesh, triangle, |beyond| kept[triangle as usize] && kept[beyond as usize])
    };
    follow_chains(mesh, mesh.triangles().map(exits).collect(), visit);
}

/// A set of a triangle's gates.
#[derive(Clone, Copy)]
pub struct GateSet(u8);

impl GateSet {
    #[inline]
    pub fn of(mesh: &GateMesh, triangle: u32, accepts: impl Fn(u32) -> bool) -> Self {
        let bit = |side: u32| {
            u8::from(mesh.twin(triangle * 3 + side).is_some_and(|twin| accepts(twin / 3))) << side
        };
        Self(bit(0) | bit(1) | bit(2))
    }

    #[inline]
    pub fn len(self) -> u8 {
        (self.0 & 1) + (self.0 >> 1 & 1) + (self.0 >> 2)
    }

    /// The first of a triangle's gates in the set.
    pub fn first(self, triangle: u32) -> Option<u32> {
        (self.0 != 0).then(|| triangle * 3 + self.0.trailing_zeros())
    }

    pub fn remove(&mut self, gate: u32) {
        self.0 &= !(1 << (gate % 3));
    }

    /// Takes a triangle's first gate out of its set, and the gate's twin out of its own. Returns the two.
    #[inline]
    pub fn take_first(all: &mut [Self], mesh: &GateMesh, triangle: u32) -> [u32; 2] {
        let gate = triangle * 3 + all[triangle as usize].0.trailing_zeros();
        let twin = mesh.twins[gate as usize];
        all[triangle as usize].remove(gate);
        all[twin as usize / 3].remove(twin);
        [gate, twin]
    }
}

/// As [`for_each_chain`], along the given ways out of each triangle.
pub fn follow_chains(mesh: &GateMesh, mut ways: Vec<GateSet>, mut visit: impl FnMut(&[u32])) {
    let is_junction: Vec<bool> = ways.iter().map(|ways| ways.len() != 2).collect();
    let mut chain = Vec::new();
    for start in mesh.triangles().filter(|&triangle| is_junction[triangle as usize]).chain(mesh.triangles()) {
        while ways[start as usize].len() > 0 {
            chain.clear();
            let mut at = start;
            while chain.is_empty() || (!is_junction[at as usize] && ways[at as usize].len() > 0) {
                let [gate, twin] = GateSet::take_first(&mut ways, mesh, at);
                chain.push(gate);
                at = twin / 3;
            }
            visit(&chain);
        }
    }
}

/// The index of a chain's narrowest gate; of equals, the one nearest the middle.
pub fn narrowest(mesh: &GateMesh, chain: &[u32]) -> usize {
    let rank = |&index: &usize| (mesh.squared_width(chain[index]).to_bits(), index.abs_diff(chain.len() / 2));
    (0..chain.len()).min_by_key(rank).unwrap_or(0)
}
