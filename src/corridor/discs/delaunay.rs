//! Flips any tiling of the floor into the Delaunay one (Lawson, 1977).

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::I64Vec2;

use super::{Discs, in_circle};
use crate::field::outline::Site;
use crate::gate::{edges_of, next_edge, previous_edge};
use crate::search::NONE;

/// Triangles under construction. The cells are atomic so that threads can flip separate parts.
///
/// Twins past the last edge are *hooks*. An edge hung on one cannot flip, and can be found again
/// however its triangle changes.
pub struct Tiling {
    positions: Vec<[u16; 2]>,
    origins: Vec<AtomicU32>,
    twins: Vec<AtomicU32>,
}

impl Tiling {
    pub fn new(sites: &[Site], edges: usize, hooks: usize) -> Self {
        let unset = |count| (0..count).map(|_| AtomicU32::new(NONE)).collect();
        Self {
            positions: sites.iter().map(|site| site.position).collect(),
            origins: unset(edges),
            twins: unset(edges + hooks),
        }
    }

    pub fn edge_count(&self) -> u32 {
        self.origins.len() as u32
    }

    fn origin(&self, edge: u32) -> u32 {
        self.origins[edge as usize].load(Relaxed)
    }

    pub fn twin(&self, edge: u32) -> u32 {
        self.twins[edge as usize].load(Relaxed)
    }

    pub fn set_triangle(&self, triangle: u32, sites: [u32; 3]) {
        edges_of(triangle)
            .into_iter()
            .zip(sites)
            .for_each(|(edge, site)| self.origins[edge as usize].store(site, Relaxed));
    }

    pub fn link(&self, edge: u32, twin: u32) {
        self.twins[edge as usize].store(twin, Relaxed);
        if twin != NONE {
            self.twins[twin as usize].store(edge, Relaxed);
        }
    }

    /// Flips until the pending edges, and all that this disturbs, are Delaunay.
    pub fn flip_all(&self, pending: &mut Vec<u32>) {
        while let Some(edge) = pending.pop() {
            let twin = self.twin(edge);
            if twin >= self.edge_count() {
                continue;
            }
            let (before, twin_before) = (previous_edge(edge), previous_edge(twin));
            let sites = [edge, twin, before, twin_before].map(|edge| self.origin(edge));
            if !should_flip(sites.map(|site| I64Vec2::from(self.positions[site as usize].map(i64::from)))) {
                continue;
            }
            self.origins[edge as usize].store(sites[3], Relaxed);
            self.origins[twin as usize].store(sites[2], Relaxed);
            let (outer, twin_outer) = (self.twin(before), self.twin(twin_before));
            self.link(edge, twin_outer);
            self.link(twin, outer);
            self.link(before, twin_before);
            pending.extend([edge, next_edge(edge), twin, next_edge(twin)]);
        }
    }

    /// Orders triangles by their lowest site and then counter-clockwise round it.
    pub fn finish(&self) -> Discs {
        let mut walls = vec![NONE; self.positions.len()];
        for edge in (0..self.edge_count()).filter(|&edge| self.twin(edge) == NONE) {
            walls[self.origin(edge) as usize] = edge;
        }
        let mut order = Vec::with_capacity(self.origins.len());
        for (site, &wall) in (0..).zip(&walls) {
            let mut edge = wall;
            while edge != NONE {
                let (after, before) = (next_edge(edge), previous_edge(edge));
                if site < self.origin(after) && site < self.origin(before) {
                    order.extend([edge, after, before]);
                }
                edge = self.twin(before);
            }
        }
        let mut renamed = vec![NONE; self.origins.len()];
        (0..).zip(&order).for_each(|(new, &old)| renamed[old as usize] = new);
        Discs {
            origins: order.iter().map(|&edge| self.origin(edge)).collect(),
            twins: order
                .iter()
                .map(|&edge| renamed.get(self.twin(edge) as usize).copied().unwrap_or(NONE))
                .collect(),
        }
    }
}

/// Whether the edge `a → b`, with `c` on its left and `d` on its right, should become `c – d`.
/// Among four sites on one circle, the edge goes to the lowest position.
fn should_flip([a, b, c, d]: [I64Vec2; 4]) -> bool {
    match in_circle([a, b, c], d) {
        0 => c.to_array().min(d.to_array()) < a.to_array().min(b.to_array()),
        depth => depth > 0,
    }
}
