//! Triangles joined by gates, and the geometric questions that any such floor can answer.
//!
//! The floor may pass over itself: nothing here looks a triangle up by position, and every
//! question spreads from a known triangle through gates.
//!
//! Edges are directed and numbered three to a triangle, with the floor on their left.
//! An edge with a twin is a *gate*; one without is a *wall*. Vertices are *sites*.

mod arc;
pub mod carve;
mod channel;
mod corner;
pub mod delaunay;
mod disc_funnel;
pub mod editor;
mod exact;
pub mod feet;
mod follow;
pub mod inner_sites;
mod nearby;
mod random;
mod snap;
mod sweep;
mod tangents;
mod trace;
mod tri_mesh;
mod visible;

use std::cell::RefCell;

use glam::DVec2;
use rayon::prelude::*;
use smallvec::SmallVec;

pub use self::channel::{Channel, Portal};
pub use self::snap::ON_SITE;
pub use self::sweep::is_point;
pub use self::tangents::TangentCache;
pub use self::tri_mesh::{PagedMesh, TriMesh};
use crate::base::NONE;
use crate::base::funnel::Funnel;
use crate::base::geom::{TOLERANCE, circumcentre};
use crate::base::paged::Paged;
use crate::base::search::{Marks, Search};

/// A position, with a triangle that holds it to tell which storey it is on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub triangle: u32,
    pub position: DVec2,
}

/// Memory that queries reuse.
#[derive(Default)]
pub struct Scratch {
    pub search: Search,
    pub funnel: Funnel,
    pub channel: Channel,
    reached: sweep::Reached,
    disc_funnel: disc_funnel::DiscFunnel,
    labels: exact::CornerLabels,
    pub marks: Marks,
}

/// A Delaunay mesh whose every site lies on a wall, and whose every narrowest passage is a gate.
#[derive(Clone, Debug, PartialEq)]
pub struct GateMesh {
    tri_mesh: PagedMesh,
    /// The wall that starts at each site, or [`NONE`] where an edit has left a site unused.
    pub walls: Paged<u32>,
}

impl std::ops::Deref for GateMesh {
    type Target = PagedMesh;

    fn deref(&self) -> &PagedMesh {
        &self.tri_mesh
    }
}

#[inline]
pub fn next_edge(edge: u32) -> u32 {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}

#[inline]
pub fn previous_edge(edge: u32) -> u32 {
    if edge.is_multiple_of(3) { edge + 2 } else { edge - 1 }
}

#[inline]
pub fn edges_of(triangle: u32) -> [u32; 3] {
    [triangle * 3, triangle * 3 + 1, triangle * 3 + 2]
}

/// Whether an agent fits through a gap.
#[inline]
pub fn fits(radius: f64, width: f64) -> bool {
    width >= 2.0 * radius - TOLERANCE
}

impl Scratch {
    /// Lends this thread's scratch, so that queries need only `&self` and allocate little but their answers.
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        // Loans nest, so a thread keeps several.
        thread_local!(static SPARE: RefCell<SmallVec<[Box<Scratch>; 4]>> = RefCell::default());
        let mut scratch = SPARE.with_borrow_mut(SmallVec::pop).unwrap_or_default();
        let result = work(&mut scratch);
        SPARE.with_borrow_mut(|spare| spare.push(scratch));
        result
    }
}

impl GateMesh {
    /// Checks the connectivity and the orientation, which keep queries from panicking on arrays from a file.
    ///
    /// It does not check that the mesh is Delaunay or has its feet. Without those, clearances are wrong.
    pub fn new(sites: Vec<DVec2>, origins: Vec<u32>, twins: Vec<u32>) -> Result<Self, &'static str> {
        let (mut walls, tri_mesh) = (vec![NONE; sites.len()], TriMesh::new(sites, origins, twins)?);
        for wall in tri_mesh.edges().filter(|&edge| tri_mesh.twin(edge).is_none()) {
            if std::mem::replace(&mut walls[tri_mesh.origin(wall) as usize], wall) != NONE {
                return Err("two walls start at one site");
            }
        }
        let mesh = Self { tri_mesh: tri_mesh.into(), walls: walls.into() };
        let fans = (0..mesh.sites.len() as u32).into_par_iter().with_min_len(4096);
        let fanned = || fans.map(|site| mesh.fan(site).count()).sum::<usize>();
        if mesh.walls.iter().any(|&wall| wall == NONE) || fanned() != mesh.origins.len() {
            return Err("a site does not lie on exactly one wall");
        }
        Ok(mesh)
    }

    pub fn all_walls(&self) -> impl Iterator<Item = u32> + '_ {
        self.walls.iter().copied().filter(|&wall| wall != NONE)
    }

    /// The edges that start at a site, counter-clockwise from its wall.
    pub fn fan(&self, site: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(self.walls[site as usize]), |&edge| self.twin(previous_edge(edge)))
    }

    /// The sites that share an edge with one, counter-clockwise from along its wall to along the wall before.
    pub fn neighbours(&self, site: u32) -> impl Iterator<Item = u32> + '_ {
        let along_wall = self.target(self.walls[site as usize]);
        std::iter::once(along_wall).chain(self.fan(site).map(|edge| self.origin(previous_edge(edge))))
    }

    /// The offsets from a site to its neighbours.
    fn spokes(&self, site: u32) -> impl Iterator<Item = DVec2> + '_ {
        self.neighbours(site).map(move |other| self.site(other) - self.site(site))
    }

    /// The triangle that a ray from a site enters, if the ray points at floor.
    fn facing(&self, site: u32, direction: DVec2) -> Option<u32> {
        let towards = |other: u32| (self.site(other) - self.site(site)).perp_dot(direction);
        let holds = |&edge: &u32| {
            towards(self.target(edge)) >= -TOLERANCE && towards(self.origin(previous_edge(edge))) <= TOLERANCE
        };
        self.fan(site).find(holds).map(|edge| edge / 3)
    }

    /// The centre of a triangle's circle or the triangle's middle, whichever has more room, and the clearance there.
    pub fn roomiest(&self, scratch: &mut Scratch, triangle: u32) -> (Spot, f64) {
        let middle = self.middle(triangle);
        let centre = self.walk(scratch, middle, self.disc(triangle).0, 0.0).unwrap_or(middle);
        let room = |spot| (spot, self.nearest_wall(scratch, spot, f64::INFINITY).map_or(0.0, |wall| wall.1));
        let [middle, centre] = [middle, centre].map(room);
        if centre.1 >= middle.1 { centre } else { middle }
    }

    /// The centre of the circle through a triangle's sites, and its radius.
    pub fn disc(&self, triangle: u32) -> (DVec2, f64) {
        let corners = self.corners(triangle);
        let centre = circumcentre(corners);
        (centre, centre.distance(corners[0]))
    }
}
