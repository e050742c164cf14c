//! The small changes to an overlay that every cut is made of: splits and flips.

use glam::DVec2;

use super::overlay::{Cover, Overlay};
use crate::base::NONE;
use crate::base::geom::orient;
use crate::mesh::delaunay::{Ties, flip, should_flip};
use crate::mesh::{Scratch, Spot, edges_of, next_edge, previous_edge};

/// No triangle is made thinner than this, in cells, so rounding cannot turn one inside out.
pub const THINNEST: f64 = 1e-9;

/// Whether a triangle is counter-clockwise and at least about this thick.
#[inline]
pub fn is_thick([a, b, c]: [DVec2; 3], thickness: f64) -> bool {
    orient(a, b, c) > thickness * (a.max(b).max(c) - a.min(b).min(c)).max_element()
}

pub struct Cutter<'a> {
    pub overlay: &'a mut Overlay,
    pub scratch: &'a mut Scratch,
    /// Each triangle that has been changed, made or emptied, once for each time.
    pub touched: Vec<u32>,
    /// Sites that are no longer used. They are not used again before the change is over.
    pub dropped: Vec<u32>,
    /// The triangles in `touched` before this index are known to be Delaunay.
    settled: usize,
}

impl<'a> Cutter<'a> {
    pub fn new(overlay: &'a mut Overlay, scratch: &'a mut Scratch) -> Self {
        Self { overlay, scratch, touched: Vec::with_capacity(256), dropped: Vec::new(), settled: 0 }
    }

    pub fn touch(&mut self, triangle: u32) {
        self.touched.push(triangle);
        for edge in edges_of(triangle) {
            self.overlay.spokes[self.overlay.mesh.origin(edge) as usize] = edge;
        }
    }

    /// A site that no triangle uses yet, in a triangle of the base.
    pub fn new_site(&mut self, position: DVec2, home: u32) -> u32 {
        let Overlay { base, mesh, spokes, homes, spare_sites, .. } = self.overlay;
        let site = spare_sites.pop().unwrap_or_else(|| {
            mesh.sites.push(position);
            spokes.push(NONE);
            homes.push(NONE);
            spokes.len() as u32 - 1
        });
        (mesh.sites[site as usize], homes[site as usize - base.sites.len()]) = (position, home);
        site
    }

    fn site_at(&mut self, spot: Spot) -> u32 {
        let home = self.overlay.to_base(self.scratch, spot).triangle;
        self.new_site(spot.position, home)
    }

    /// A slot with the same cover as a triangle.
    fn new_triangle(&mut self, like: u32) -> u32 {
        let Overlay { mesh, covers, spare_triangles, .. } = self.overlay;
        let triangle = spare_triangles.pop().unwrap_or_else(|| {
            covers.push(Cover::new());
            [&mut mesh.origins, &mut mesh.twins]
                .into_iter()
                .for_each(|list| list.grow(covers.len() * 3, NONE));
            covers.len() as u32 - 1
        });
        covers[triangle as usize] = covers[like as usize].clone();
        triangle
    }

    pub fn empty(&mut self, triangle: u32) {
        let Overlay { mesh, covers, spare_triangles, .. } = self.overlay;
        for edge in edges_of(triangle) {
            (mesh.origins[edge as usize], mesh.twins[edge as usize]) = (NONE, NONE);
        }
        covers[triangle as usize].clear();
        spare_triangles.push(triangle);
        self.touched.push(triangle);
    }

    /// Gives a slot its sites, and each of its edges a twin or [`NONE`].
    pub fn fill(&mut self, triangle: u32, corners: [(u32, u32); 3]) {
        for (edge, (site, twin)) in edges_of(triangle).into_iter().zip(corners) {
            self.overlay.mesh.origins[edge as usize] = site;
            self.overlay.mesh.join(edge, twin);
        }
        self.touch(triangle);
    }

    /// Replaces some triangles by a fan from a new site to each of some of their edges, which run round it in order.
    /// Declines if one would be flat.
    fn fan_out(&mut self, spot: Spot, rim: &[u32], is_closed: bool) -> Option<u32> {
        let mesh = &self.overlay.mesh;
        let is_sound = |&edge: &u32| {
            let [from, to] = mesh.ends(edge);
            is_thick([spot.position, from, to], THINNEST)
        };
        if !rim.iter().all(is_sound) {
            return None;
        }
        let mut old = [[NONE; 3]; 4];
        for (old, &edge) in old.iter_mut().zip(rim) {
            *old = [mesh.origin(edge), mesh.target(edge), mesh.twins[edge as usize]];
        }
        let (site, mut before) = (self.site_at(spot), NONE);
        for (index, (&edge, [from, to, outside])) in rim.iter().zip(old).enumerate() {
            let is_taken = index > 0 && rim[index - 1] / 3 == edge / 3;
            let triangle = if is_taken { self.new_triangle(edge / 3) } else { edge / 3 };
            let after = if is_closed && index + 1 == rim.len() { rim[0] / 3 * 3 } else { NONE };
            self.fill(triangle, [(site, before), (from, outside), (to, after)]);
            before = triangle * 3 + 2;
        }
        Some(site)
    }

    pub fn split_triangle(&mut self, spot: Spot) -> Option<u32> {
        self.fan_out(spot, &edges_of(spot.triangle), true)
    }

    pub fn split_edge(&mut self, edge: u32, position: DVec2) -> Option<u32> {
        let (twin, own) = (self.overlay.mesh.twin(edge), [next_edge(edge), previous_edge(edge)]);
        let spot = Spot { triangle: edge / 3, position };
        match twin {
            Some(twin) => self.fan_out(spot, &[own[0], own[1], next_edge(twin), previous_edge(twin)], true),
            None => self.fan_out(spot, &own, false),
        }
    }

    pub fn flip(&mut self, gate: u32) {
        let beyond = self.overlay.mesh.beyond(gate);
        flip(&mut self.overlay.mesh, &mut [], gate);
        self.touch(gate / 3);
        self.touch(beyond);
    }

    pub fn restore_delaunay(&mut self) {
        while let Some(&triangle) = self.touched.get(self.settled) {
            self.settled += 1;
            let (overlay, mesh) = (&*self.overlay, &self.overlay.mesh);
            let is_due = |&gate: &u32| {
                should_flip(mesh, gate, mesh.twins[gate as usize], Ties::Keep) && !overlay.is_fixed(gate)
            };
            let due = mesh.gates(triangle).find(is_due);
            due.into_iter().for_each(|gate| self.flip(gate));
        }
    }

    /// The sites of the triangles touched since `touched` had some length, each once.
    pub fn sites_since(&self, start: usize) -> Vec<u32> {
        let edges = distinct(self.touched[start..].to_vec()).into_iter().flat_map(edges_of);
        distinct(edges.map(|edge| self.overlay.mesh.origin(edge)).filter(|&site| site != NONE).collect())
    }
}

pub fn distinct(mut numbers: Vec<u32>) -> Vec<u32> {
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}
