//! A triangle mesh with adjacency. Unlike a `GateMesh`, it may have vertices away from its walls.

use glam::DVec2;

use super::{Portal, Spot, edges_of, next_edge};
use crate::base::NONE;
use crate::base::geom::{orient, triangle_contains};
use crate::base::paged::{List, Paged};

/// Counter-clockwise triangles in plan view. It answers for a point; a disc needs a `GateMesh`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TriMesh<P = Vec<DVec2>, I = Vec<u32>> {
    pub sites: P,
    /// The site each edge starts at.
    pub origins: I,
    /// The same edge in the neighbouring triangle, or [`NONE`].
    pub twins: I,
}

/// A mesh whose clones share what neither has changed.
pub type PagedMesh = TriMesh<Paged<DVec2>, Paged<u32>>;

impl From<TriMesh> for PagedMesh {
    fn from(TriMesh { sites, origins, twins }: TriMesh) -> Self {
        Self { sites: sites.into(), origins: origins.into(), twins: twins.into() }
    }
}

impl PagedMesh {
    pub fn unpaged(&self) -> TriMesh {
        TriMesh { sites: self.sites.to_vec(), origins: self.origins.to_vec(), twins: self.twins.to_vec() }
    }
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
}

impl<P: List<DVec2>, I: List<u32>> TriMesh<P, I> {
    /// Makes two edges twins, or the first a wall if the second is [`NONE`].
    pub fn join(&mut self, edge: u32, twin: u32) {
        self.twins[edge as usize] = twin;
        if twin != NONE {
            self.twins[twin as usize] = edge;
        }
    }

    pub fn edges(&self) -> std::ops::Range<u32> {
        0..self.origins.count() as u32
    }

    pub fn triangle_count(&self) -> usize {
        self.origins.count() / 3
    }

    pub fn triangles(&self) -> std::ops::Range<u32> {
        0..self.triangle_count() as u32
    }

    /// An edit leaves empty slots among the triangles, with [`NONE`] for their sites and twins.
    #[inline]
    pub fn is_filled(&self, triangle: u32) -> bool {
        self.origin(triangle * 3) != NONE
    }

    pub fn filled_triangles(&self) -> impl Iterator<Item = u32> + Clone + '_ {
        self.triangles().filter(|&triangle| self.is_filled(triangle))
    }

    /// Whether a spot from before an edit still names a triangle that holds its position.
    pub fn holds(&self, Spot { triangle, position }: Spot) -> bool {
        self.triangles().contains(&triangle)
            && self.is_filled(triangle)
            && triangle_contains(self.corners(triangle), position)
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
