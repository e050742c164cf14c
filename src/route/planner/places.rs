//! Indexes of a mesh's triangles by area and by position, made when a random point or a partial path first needs them.

use std::sync::OnceLock;

use glam::DVec2;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::rooms::Rooms;
use crate::base::groups::Groups;
use crate::mesh::GateMesh;

type BoxedTriangle = GeomWithData<Rectangle<[f64; 2]>, u32>;

#[derive(Debug, Default)]
pub struct TriangleIndex {
    /// Each island's triangles, each with the area of those up to and including it.
    areas: OnceLock<Groups<(u32, f64)>>,
    trees: OnceLock<Vec<OnceLock<RTree<BoxedTriangle>>>>,
}

impl TriangleIndex {
    fn triangles_of(&self, mesh: &GateMesh, rooms: &Rooms, island: u32) -> &[(u32, f64)] {
        let by_island = || {
            let mut totals = vec![0.0; rooms.islands.len()];
            let entry = |triangle: u32| {
                let island = rooms.island_of(triangle);
                totals[island as usize] += mesh.area(triangle);
                (island, (triangle, totals[island as usize]))
            };
            Groups::new(rooms.islands.len(), mesh.triangles().map(entry).collect::<Vec<_>>().into_iter())
        };
        self.areas.get_or_init(by_island).get(island)
    }

    /// The triangle that a share of an island's area comes before.
    pub fn at_share(&self, mesh: &GateMesh, rooms: &Rooms, island: u32, share: f64) -> u32 {
        let triangles = self.triangles_of(mesh, rooms, island);
        let (last, total) = (triangles.len() - 1, triangles[triangles.len() - 1].1);
        triangles[triangles.partition_point(|&(_, area)| area < share * total).min(last)].0
    }

    /// An island's triangles, each with the distance to its box, nearest first.
    pub fn nearest_first(
        &self,
        mesh: &GateMesh,
        rooms: &Rooms,
        island: u32,
        point: DVec2,
    ) -> impl Iterator<Item = (u32, f64)> {
        let boxed = |&(triangle, _): &(u32, f64)| {
            GeomWithData::new(
                Rectangle::from_aabb(AABB::from_points(&mesh.corners(triangle).map(Into::into))),
                triangle,
            )
        };
        let trees = self.trees.get_or_init(|| rooms.islands.iter().map(|_| OnceLock::new()).collect());
        let tree = trees[island as usize].get_or_init(|| {
            RTree::bulk_load(self.triangles_of(mesh, rooms, island).iter().map(boxed).collect())
        });
        tree.nearest_neighbor_iter_with_distance_2(&point.into())
            .map(|(boxed, squared)| (boxed.data, squared.sqrt()))
    }
}
