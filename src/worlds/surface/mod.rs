//! The surface world: points on floors, walls and ceilings, joined by straight shots.

mod build;
mod buried;
mod face;
mod face_tree;
mod file;
mod landmarks;
mod links;
mod locate;
mod options;
mod patches;
mod paths;
#[cfg(feature = "draw")]
mod picture;
mod point_index;
mod sample_points;

use std::fmt;
use std::sync::Arc;

use glam::DVec3;
use petgraph::unionfind::UnionFind;

use self::face_tree::FaceTree;
use self::landmarks::LandmarkDistances;
pub use self::options::SurfaceOptions;
use self::point_index::PointIndex;
use crate::base::groups::Groups;
use crate::values::debug::DebugMesh;
use crate::values::error::Result;
use crate::values::frame::{Axes, Up};
use crate::values::graph::{Edge, Graph, Node};
use crate::values::point::Point;
use crate::values::query::Facing;
use crate::values::scene::{Mesh, Scene};

#[derive(Clone, Copy)]
struct Settings {
    up: Up,
    spacing: f64,
    range: f64,
}

/// The ways for a bot that shoots itself in straight lines and sticks to floors, walls and ceilings.
///
/// Positions are where the bot touches a face. Its centre is its radius further along the normal.
/// It answers queries from any number of threads.
///
/// ```
/// use clearway::{Query, Scene, Surface, SurfaceOptions};
///
/// // A floor, and a ceiling above it.
/// let vertices = [[0, 0, 0], [0, 0, 9], [9, 0, 0], [0, 3, 0], [9, 3, 0], [0, 3, 9]];
/// let surface = Surface::new(&Scene::mesh(&vertices, &[[0, 1, 2], [3, 4, 5]])?, &SurfaceOptions::new().spacing(1.0))?;
/// let path = surface.path([1.0, 0.0, 1.0], [6.0, 0.0, 1.0], &Query::new())?;
/// assert_eq!(*path.normals()[1], [0.0, -1.0, 0.0]);
/// # Ok::<(), clearway::Error>(())
/// ```
#[derive(Clone)]
pub struct Surface {
    settings: Settings,
    mesh: Mesh,
    face_tree: Arc<FaceTree>,
    point_index: Arc<PointIndex>,
    /// By the point that they leave: the point reached, and the distance.
    links: Groups<(u32, f32)>,
    /// Points with different labels have no route between them.
    islands: Vec<u32>,
    bearings: Vec<LandmarkDistances>,
    pub(crate) notes: Vec<String>,
}

impl Surface {
    /// Builds the graph for a mesh, across rayon's threads.
    pub fn new(scene: &Scene, options: &SurfaceOptions) -> Result<Self> {
        build::build(scene, options)
    }

    fn assemble(
        settings: Settings,
        mesh: Mesh,
        face_tree: FaceTree,
        point_index: PointIndex,
        links: Groups<u32>,
    ) -> Self {
        let pairs = (0..point_index.len()).flat_map(|from| links.get(from).iter().map(move |&to| [from, to]));
        let mut sets = UnionFind::new(point_index.face_points.len());
        for [from, to] in pairs.clone() {
            sets.union(from, to);
        }
        let links = Groups::new(
            point_index.face_points.len(),
            pairs.map(|ends| (ends[0], (ends[1], point_index.distance(ends) as f32))),
        );
        let islands = sets.into_labeling();
        let bearings = landmarks::bearings(&point_index, &links, &islands);
        let (face_tree, point_index) = (face_tree.into(), point_index.into());
        Self { settings, mesh, face_tree, point_index, links, islands, bearings, notes: Vec::new() }
    }

    /// Reads the contents of a `.nav` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        file::decode(bytes)
    }

    /// The contents of a `.nav` file: the same for any number of threads.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::encode(self)
    }

    /// The side of the grid of points, in world units.
    pub fn spacing(&self) -> f64 {
        self.settings.spacing
    }

    /// The longest shot, in world units.
    pub fn range(&self) -> f64 {
        self.settings.range
    }

    /// The radius of the bot, in world units.
    pub fn radius(&self) -> f64 {
        self.face_tree.radius
    }

    pub(crate) fn axes(&self) -> Axes {
        Axes::Solid(self.settings.up)
    }

    /// The least and greatest corners of the box round the mesh.
    pub fn bounds(&self) -> [Point; 2] {
        self.face_tree.bounds.map(to_point)
    }

    /// The points with their normals, and the shots between them.
    /// Two nodes have the same group exactly when a route joins them.
    pub fn graph(&self) -> Graph {
        let mut graph = Graph::new(Axes::Solid(self.settings.up));
        let (mut groups, mut unused) = (vec![None; self.islands.len()], 0..);
        for (face_point, &island) in self.point_index.face_points.iter().zip(&self.islands) {
            let group = &mut groups[island as usize];
            *group = group.or_else(|| unused.next());
            graph.add_node(Node {
                normal: Some(to_point(face_point.normal)),
                group: *group,
                ..Node::at(to_point(face_point.position))
            });
        }
        for from in 0..self.point_index.len() {
            for &(to, _) in self.links.get(from) {
                graph.add_edge(Edge::between([from, to], self.point_index.distance([from, to])));
            }
        }
        graph
    }

    /// The shots, and the faces coloured by which way they face, as vertex data.
    pub fn debug_mesh(&self) -> DebugMesh {
        let mut debug = DebugMesh::of_graph(&self.graph());
        for triangle in &self.mesh.triangles {
            let [a, b, c] = triangle.map(|vertex| self.mesh.vertices[vertex as usize]);
            debug.add_triangle(
                [a, b, c].map(to_point),
                self.facing((b - a).cross(c - a).normalize_or_zero()) as u32,
            );
        }
        debug
    }

    fn facing(&self, normal: DVec3) -> Facing {
        // A little under the cosine of 45°, so that a ramp of exactly that is a floor.
        match Axes::Solid(self.settings.up).upright(normal).z {
            0.707.. => Facing::Floor,
            ..-0.707 => Facing::Ceiling,
            _ => Facing::Wall,
        }
    }
}

fn to_point(vector: DVec3) -> Point {
    vector.to_array().into()
}

impl fmt::Debug for Surface {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Surface")
            .field("points", &self.point_index.len())
            .field("spacing", &self.spacing())
            .finish_non_exhaustive()
    }
}
