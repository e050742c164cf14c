//! The whole floor with outlines laid over it, and the way between its triangles and those of the mesh it came from.

use std::sync::Arc;

use glam::DVec2;
use smallvec::SmallVec;

use super::ring::ON_OUTLINE;
use crate::base::NONE;
use crate::base::box_tree::BoxTree;
use crate::base::geom::{TOLERANCE, distance_to_segment, orient};
use crate::base::paged::Paged;
use crate::mesh::{GateMesh, PagedMesh, Scratch, Spot, edges_of, next_edge, previous_edge};

/// The numbers of the shapes over a triangle, in rising order.
pub type Cover = SmallVec<[u64; 2]>;
pub type Fan = SmallVec<[u32; 16]>;

/// Delaunay between its walls and its *fixed* edges, which are those between different covers or along slits.
///
/// It keeps every site of its base, by the same number. A triangle that no cut has touched keeps its number too.
#[derive(Clone, Debug)]
pub struct Overlay {
    pub base: Arc<GateMesh>,
    pub mesh: PagedMesh,
    pub covers: Paged<Cover, 64>,
    /// Walls of no thickness, on every storey.
    pub(super) slits: Arc<BoxTree<[DVec2; 2]>>,
    /// An edge out of each site, or [`NONE`] if no triangle uses it.
    pub(super) spokes: Paged<u32>,
    /// For each site after the base's own, a triangle of the base that holds it.
    pub(super) homes: Paged<u32>,
    pub(super) spare_triangles: Vec<u32>,
    pub(super) spare_sites: Vec<u32>,
}

impl Overlay {
    pub fn new(base: Arc<GateMesh>) -> Self {
        Self {
            mesh: PagedMesh::clone(&base),
            covers: Paged::filled(Cover::new(), base.triangle_count()),
            slits: Arc::default(),
            spokes: base.walls.clone(),
            homes: Paged::default(),
            spare_triangles: Vec::new(),
            spare_sites: Vec::new(),
            base,
        }
    }

    #[inline]
    pub fn is_covered(&self, triangle: u32) -> bool {
        !self.covers[triangle as usize].is_empty()
    }

    /// Whether an edge is a wall or part of an outline.
    #[inline]
    pub(super) fn is_fixed(&self, edge: u32) -> bool {
        let differs = |twin: u32| self.covers[edge as usize / 3] != self.covers[twin as usize / 3];
        self.mesh.twin(edge).is_none_or(differs) || self.is_slit(edge)
    }

    #[inline]
    pub fn is_slit(&self, edge: u32) -> bool {
        let lies_on_one = |ends @ [from, to]: [DVec2; 2]| {
            let mut slits = self.slits.meeting([from.midpoint(to); 2]);
            slits.any(|&slit| ends.into_iter().all(|end| distance_to_segment(end, slit) <= ON_OUTLINE))
        };
        !self.slits.is_empty() && lies_on_one(self.mesh.ends(edge))
    }

    /// The edges out of a site, counter-clockwise, starting at its wall if it has one.
    pub(super) fn fan(&self, site: u32) -> Fan {
        let (mesh, first, mut fan) = (&self.mesh, self.spokes[site as usize], Fan::new());
        let mut next = Some(first);
        while let Some(edge) = next {
            fan.push(edge);
            next = mesh.twin(previous_edge(edge));
            if next == Some(first) {
                return fan;
            }
        }
        let later = fan.len();
        fan.extend(std::iter::successors(Some(first), |&edge| mesh.twin(edge).map(next_edge)).skip(1));
        fan[later..].reverse();
        fan.rotate_left(later);
        fan
    }

    /// A triangle of the base that holds a site.
    pub fn home(&self, site: u32) -> u32 {
        let added = (site as usize).checked_sub(self.base.sites.len());
        added.map_or_else(|| self.base.walls[site as usize] / 3, |index| self.homes[index])
    }

    fn is_as_in_base(&self, triangle: u32) -> bool {
        self.base.triangles().contains(&triangle)
            && edges_of(triangle).into_iter().all(|edge| self.mesh.origin(edge) == self.base.origin(edge))
    }

    /// The same spot on the base.
    pub fn to_base(&self, scratch: &mut Scratch, spot: Spot) -> Spot {
        if self.is_as_in_base(spot.triangle) {
            return spot;
        }
        transfer(scratch, [&self.mesh, &self.base], spot, |site| self.home(site))
    }

    /// The same spot here as one on the base. Its triangle may be covered.
    pub fn spot_over(&self, scratch: &mut Scratch, spot: Spot) -> Spot {
        if self.is_as_in_base(spot.triangle) {
            return spot;
        }
        transfer(scratch, [&self.base, &self.mesh], spot, |site| self.spokes[site as usize] / 3)
    }

    /// The triangles, covered or not, that overlap one of the base's.
    pub fn triangles_over(&self, scratch: &mut Scratch, triangle: u32) -> Vec<u32> {
        if self.is_as_in_base(triangle) {
            return vec![triangle];
        }
        let corners @ [a, b, c] = self.base.corners(triangle);
        let enters = |gate: u32| {
            let [from, to] = self.mesh.ends(gate);
            let is_outside = |[p, q]: [DVec2; 2]| orient(p, q, from).max(orient(p, q, to)) < -TOLERANCE;
            let sides = corners.map(|corner| orient(from, to, corner));
            ![[a, b], [b, c], [c, a]].into_iter().any(is_outside)
                && sides.iter().any(|&side| side > 0.0)
                && sides.iter().any(|&side| side < 0.0)
        };
        let middle = self.spot_over(scratch, self.base.middle(triangle));
        self.mesh.region(scratch, middle.triangle, enters)
    }
}

/// Finds a spot of one mesh on another of the same floor, by walking from the nearest site of its triangle.
fn transfer(
    scratch: &mut Scratch,
    [from, to]: [&PagedMesh; 2],
    spot: Spot,
    holder: impl Fn(u32) -> u32,
) -> Spot {
    let sites = edges_of(spot.triangle).map(|edge| from.origin(edge));
    let distance = |&site: &u32| from.site(site).distance_squared(spot.position).to_bits();
    let site = sites.into_iter().min_by_key(distance).unwrap_or(sites[0]);
    // Going by way of the inside keeps to the right side of a wall of no thickness.
    let inside = spot.position.lerp(from.middle(spot.triangle).position, 0.1);
    let start = Spot { triangle: holder(site), position: from.site(site) };
    debug_assert_ne!(start.triangle, NONE / 3);
    let reached =
        [inside, spot.position].into_iter().fold(start, |at, next| to.step(scratch, at, next).unwrap_or(at));
    Spot { triangle: reached.triangle, ..spot }
}
