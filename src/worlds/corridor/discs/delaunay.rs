//! Triangles on integer sites while they are being flipped, and their canonical order afterwards.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::I64Vec2;
use rayon::prelude::*;

use super::{Discs, in_circle};
use crate::base::NONE;
use crate::grid::outline::Site;
use crate::mesh::delaunay::{Flippable, flip_pending};
use crate::mesh::{edges_of, next_edge, previous_edge};

/// Triangles under construction. The cells are atomic so that threads can flip separate parts.
///
/// Twins past the last edge are *hooks*. An edge hung on one cannot flip, and can be found again
/// however its triangle changes.
pub struct Tiling {
    positions: Vec<[u16; 2]>,
    origins: Vec<AtomicU32>,
    twins: Vec<AtomicU32>,
}

fn unset(count: usize) -> Vec<AtomicU32> {
    (0..count).into_par_iter().map(|_| AtomicU32::new(NONE)).collect()
}

impl Tiling {
    pub fn new(sites: &[Site], edges: usize, hooks: usize) -> Self {
        Self {
            positions: sites.par_iter().map(|site| site.position).collect(),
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

    /// One side of each edge that is not Delaunay.
    pub fn flaws(&self) -> Vec<u32> {
        (0..self.edge_count())
            .into_par_iter()
            .filter(|&edge| edge < self.twin(edge) && self.flaw(edge).is_some())
            .collect()
    }

    pub fn flip_all(&self, pending: &mut Vec<u32>) {
        flip_pending(&mut &*self, pending);
    }

    /// Orders triangles by their lowest site and then counter-clockwise round it.
    pub fn finish(&self) -> Discs {
        let walls = unset(self.positions.len());
        let edges = (0..self.edge_count()).into_par_iter();
        edges
            .filter(|&edge| self.twin(edge) == NONE)
            .for_each(|edge| walls[self.origin(edge) as usize].store(edge, Relaxed));
        let leading = |wall: &AtomicU32| {
            let onward = |&edge: &u32| Some(self.twin(previous_edge(edge))).filter(|&edge| edge != NONE);
            let is_lowest = |&edge: &u32| {
                self.origin(edge) < self.origin(next_edge(edge)).min(self.origin(previous_edge(edge)))
            };
            std::iter::successors(Some(wall.load(Relaxed)), onward).filter(is_lowest)
        };
        let order: Vec<u32> = walls.par_iter().flat_map_iter(leading).collect();
        // Each triangle's new first edge, plus how far round its old first edge has moved.
        let renamed = unset(order.len());
        order.par_iter().enumerate().for_each(|(new, &old)| {
            renamed[old as usize / 3].store(new as u32 * 3 + (3 - old % 3) % 3, Relaxed)
        });
        let rename = |edge: u32| {
            let first = renamed.get(edge as usize / 3).map(|first| first.load(Relaxed));
            first.map_or(NONE, |first| first / 3 * 3 + (first + edge) % 3)
        };
        let (origins, twins): (Vec<[u32; 3]>, Vec<[u32; 3]>) = (order.par_iter())
            .map(|&edge| [edge, next_edge(edge), previous_edge(edge)])
            .map(|edges| (edges.map(|edge| self.origin(edge)), edges.map(|edge| rename(self.twin(edge)))))
            .unzip();
        Discs { origins: origins.into_flattened(), twins: twins.into_flattened() }
    }
}

impl Flippable for &Tiling {
    #[inline]
    fn flaw(&self, edge: u32) -> Option<u32> {
        let twin = Some(self.twin(edge)).filter(|&twin| twin < self.edge_count())?;
        let sites = [
            self.origin(edge),
            self.origin(twin),
            self.origin(previous_edge(edge)),
            self.origin(previous_edge(twin)),
        ];
        let at = |site: u32| {
            let [x, y] = self.positions[site as usize];
            I64Vec2::new(x.into(), y.into())
        };
        should_flip([at(sites[0]), at(sites[1]), at(sites[2]), at(sites[3])]).then_some(twin)
    }

    fn edge(&self, edge: u32) -> [u32; 2] {
        [self.origin(edge), self.twin(edge)]
    }

    fn set_origin(&mut self, edge: u32, site: u32) {
        self.origins[edge as usize].store(site, Relaxed);
    }

    fn join(&mut self, edge: u32, twin: u32) {
        self.link(edge, twin);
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
