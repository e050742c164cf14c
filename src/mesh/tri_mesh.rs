//! A triangle mesh with adjacency. Unlike a `GateMesh`, it may have vertices away from its walls.

use glam::DVec2;

use super::{Portal, Spot, edges_of, next_edge};
use crate::base::NONE;
use crate::base::geom::orient;

/// Counter-clockwise triangles in plan view. It answers for a point; a disc needs a `GateMesh`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TriMesh {
    pub sites: Vec<DVec2>,
    /// The site each edge starts at.
    pub origins: Vec<u32>,
    /// The same edge in the neighbouring triangle, or [`NONE`].
    pub twins: Vec<u32>,
}

impl TriMesh {
    /// Checks the indices, the twins and the orientation, so that the arrays may come from a file.
    pub fn new(sites: Vec<DVec2>, origins: Vec<u32>, twins: Vec<u32>) -> Result<Self, &'static str> {
        if origins.is_empty() || !origins.len().is_multiple_of(3) || twins.len() != origins.len() {
            return Err("the triangle arrays have the wrong length");
        }
        if origins.iter().any(|&site| site as usize >= sites.len()) {
            return Err("a triangle uses a site that does not exist");
        }
        let tri_mesh = Self { sites, origins, twins };
        let agrees = |(edge, &twin): (u32, &u32)| {
            twin == NONE
                || (tri_mesh.twins.get(twin as usize) == Some(&edge)
                    && tri_mesh.origin(twin) == tri_mesh.target(edge))
        };
        if !(0..).zip(&tri_mesh.twins).all(agrees) {
            return Err("two triangles disagree about their gate");
        }
        if !tri_mesh.triangles().all(|triangle| tri_mesh.area(triangle) > 0.0) {
            return Err("a triangle is flat or inside out");
        }
        Ok(tri_mesh)
    }

    /// The same mesh with only some triangles, in the same order.
    pub fn keeping(self, keeps: impl Fn(u32) -> bool) -> Self {
        let kept: Vec<u32> = self.edges().filter(|edge| keeps(edge / 3)).collect();
        let mut names = vec![NONE; self.origins.len()];
        (0..).zip(&kept).for_each(|(name, &edge)| names[edge as usize] = name);
        Self {
            origins: kept.iter().map(|&edge| self.origin(edge)).collect(),
            twins: kept
                .iter()
                .map(|&edge| self.twin(edge).map_or(NONE, |twin| names[twin as usize]))
                .collect(),
            sites: self.sites,
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.sites.shrink_to_fit();
        self.origins.shrink_to_fit();
        self.twins.shrink_to_fit();
    }

    /// Makes two edges twins, or the first a wall if the second is [`NONE`].
    pub fn join(&mut self, edge: u32, twin: u32) {
        self.twins[edge as usize] = twin;
        if twin != NONE {
            self.twins[twin as usize] = edge;
        }
    }

    pub fn edges(&self) -> std::ops::Range<u32> {
        0..self.origins.len() as u32
    }

    pub fn triangle_count(&self) -> usize {
        self.origins.len() / 3
    }

    pub fn triangles(&self) -> std::ops::Range<u32> {
        0..self.triangle_count() as u32
    }

    #[inline]
    pub fn site(&self, site: u32) -> DVec2 {
        self.sites[site as usize]
    }

    #[inline]
    pub fn origin(&self, edge: u32) -> u32 {
        self.origins[edge as usize]
    }

    #[inline]
    pub fn target(&self, edge: u32) -> u32 {
        self.origin(next_edge(edge))
    }

    #[inline]
    pub fn twin(&self, edge: u32) -> Option<u32> {
        Some(self.twins[edge as usize]).filter(|&twin| twin != NONE)
    }

    /// The triangle beyond a gate.
    #[inline]
    pub fn beyond(&self, gate: u32) -> u32 {
        self.twins[gate as usize] / 3
    }

    /// The gates out of a triangle.
    #[inline]
    pub fn gates(&self, triangle: u32) -> impl Iterator<Item = u32> + '_ {
        edges_of(triangle).into_iter().filter(|&edge| self.twin(edge).is_some())
    }

    /// An edge's ends. Seen on leaving its triangle, they are the right one and then the left.
    #[inline]
    pub fn ends(&self, edge: u32) -> [DVec2; 2] {
        [self.site(self.origin(edge)), self.site(self.target(edge))]
    }

    #[inline]
    pub fn width(&self, edge: u32) -> f64 {
        self.squared_width(edge).sqrt()
    }

    #[inline]
    pub fn squared_width(&self, edge: u32) -> f64 {
        let [a, b] = self.ends(edge);
        a.distance_squared(b)
    }

    #[inline]
    pub fn corners(&self, triangle: u32) -> [DVec2; 3] {
        let [a, b, c] = edges_of(triangle);
        [self.site(self.origin(a)), self.site(self.origin(b)), self.site(self.origin(c))]
    }

    /// The spot at a triangle's centroid.
    #[inline]
    pub fn middle(&self, triangle: u32) -> Spot {
        Spot { triangle, position: self.corners(triangle).into_iter().sum::<DVec2>() / 3.0 }
    }

    #[inline]
    pub fn area(&self, triangle: u32) -> f64 {
        let [a, b, c] = self.corners(triangle);
        orient(a, b, c) / 2.0
    }

    #[inline]
    pub fn portal(&self, gate: u32) -> Portal {
        [self.target(gate), self.origin(gate)]
    }

    /// Adds a gate to a sleeve, or drops the last one if this only steps back through it.
    pub fn extend_sleeve(&self, sleeve: &mut Vec<u32>, gate: u32) {
        if sleeve.last().copied() == self.twin(gate) {
            sleeve.pop();
        } else {
            sleeve.push(gate);
        }
    }
}
