//! The world of a navigation mesh that an artist or an engine already made.

mod closing;
mod faces;
mod file;
mod mend;
mod options;
mod patches;
mod paths;
#[cfg(feature = "draw")]
mod picture;
mod report;

use std::fmt;
use std::sync::Arc;

pub use self::faces::{Face, FaceId};
pub use self::options::NavmeshOptions;
pub use self::report::{Flaw, FlawKind, NavmeshReport};
use crate::base::paged::Paged;
use crate::mesh::Scratch;
use crate::route::terrain::Terrain;
use crate::values::debug::DebugMesh;
use crate::values::error::{Error, Result};
use crate::values::frame::{Axes, Up};
use crate::values::graph::{Edge, Graph, Node};
use crate::values::point::Point;
use crate::values::scene::{Part, Scene, Shape};
use crate::worlds::floor::{Floor, LiveFloor, Walkable};

/// The most triangles in a navmesh. Each takes about 400 bytes while it is built.
const MAX_TRIANGLES: usize = 20_000_000;
/// How far beyond the radius a point snaps by default, in world units.
const DEFAULT_REACH: f64 = 0.5;

/// Walkable triangles, each with a weight and open or closed. It answers queries from any number of threads.
///
/// A clone is a snapshot: it shares the navmesh's memory, and does not see later changes.
#[derive(Clone)]
pub struct Navmesh {
    pub(crate) floor: LiveFloor,
    /// The input triangle that each face came from, in rising order.
    sources: Arc<[u32]>,
    parts: Arc<[Part]>,
    weights: Paged<f32>,
    open: Paged<bool>,
    report: Option<Arc<NavmeshReport>>,
    pub(crate) notes: Vec<String>,
}

impl Navmesh {
    /// Welds and joins a mesh's triangles. All of them are walkable, whichever way they are wound.
    pub fn new(scene: &Scene, options: &NavmeshOptions) -> Result<Self> {
        options.check()?;
        let Shape::Mesh(mesh) = &scene.shape else {
            return Err(Error::invalid("a navmesh is made from a mesh; bake a heightmap or a plan instead"));
        };
        if mesh.triangles.len() > MAX_TRIANGLES {
            return Err(Error::invalid(format!(
                "the mesh has {} triangles and a navmesh's limit is {MAX_TRIANGLES}; bake it instead",
                mesh.triangles.len()
            )));
        }
        let mend::Mended { floor, sources, parts, report } = mend::mend(mesh, options)?;
        let (weights, open) = (vec![1.0; sources.len()], vec![true; sources.len()]);
        let (report, notes) = (Some(report.into()), scene.notes.clone());
        Ok(Self { report, notes, ..Self::assemble(floor, sources, parts, weights, open)? })
    }

    fn assemble(
        floor: Floor,
        sources: Vec<u32>,
        parts: Vec<Part>,
        weights: Vec<f32>,
        open: Vec<bool>,
    ) -> Result<Self> {
        let walkable = Walkable::new(&floor.faces, |_| true, |_| true)?;
        let mut navmesh = Self {
            floor: LiveFloor::new(floor, walkable),
            open: Paged::filled(true, sources.len()),
            sources: sources.into(),
            parts: parts.into(),
            weights: weights.into(),
            report: None,
            notes: Vec::new(),
        };
        navmesh.share_faces(&[]);
        let closed = (0..).zip(open.iter()).filter(|(_, is_open)| !**is_open).map(|(face, _)| face);
        navmesh.toggle(&closed.collect::<Vec<u32>>())?;
        Ok(navmesh)
    }

    /// Reads the contents of a `.nav` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        file::decode(bytes)
    }

    /// The contents of a `.nav` file, with the weights and closed faces as they are now.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::encode(self)
    }

    /// What the import found and mended. A loaded navmesh has no report.
    pub fn report(&self) -> Option<&NavmeshReport> {
        self.report.as_deref()
    }

    /// The axis that points up.
    pub fn up(&self) -> Up {
        if let Axes::Solid(up) = self.floor.frame.axes { up } else { Up::Y }
    }

    pub(crate) fn axes(&self) -> Axes {
        self.floor.frame.axes
    }

    /// The least and greatest corners of the box round the faces.
    pub fn bounds(&self) -> [Point; 2] {
        self.floor.bounds()
    }

    /// The open faces, their edges and the links between their centres, as vertex data.
    /// Faces that weigh more or less than 1 have colours of their own.
    pub fn debug_mesh(&self) -> DebugMesh {
        let piece = |weight: f32| u32::from(weight < 1.0) + 3 * u32::from(weight > 1.0);
        self.floor.debug_mesh(&self.graph(), |face| {
            self.open[face as usize].then(|| piece(self.weights[face as usize]))
        })
    }

    /// A node at each face's centre, in the order of [`Self::faces`], and edges between open neighbours
    /// with no obstacle in the way.
    /// An edge costs the walk by way of the middle of their gate, times each face's weight.
    pub fn graph(&self) -> Graph {
        let (faces, mut graph) = (&self.floor.faces, Graph::new(self.floor.frame.axes));
        self.faces().for_each(|face| graph.add_node(Node::at(face.centre)));
        let gates = faces.triangles().flat_map(|face| faces.gates(face));
        for gate in gates.filter(|&gate| gate < faces.twins[gate as usize]) {
            let ([a, b], sides) = (faces.ends(gate), [gate / 3, faces.beyond(gate)]);
            let cost = |face: u32| {
                faces.middle(face).position.distance(a.midpoint(b)) * f64::from(self.weights[face as usize])
            };
            if sides.iter().all(|&face| self.open[face as usize] && self.is_clear(face, a.midpoint(b))) {
                let cost = (cost(sides[0]) + cost(sides[1])) * self.floor.frame.cell;
                [sides, [sides[1], sides[0]]]
                    .into_iter()
                    .for_each(|ends| graph.add_edge(Edge::between(ends, cost)));
            }
        }
        self.floor.marked(graph, &self.loose_links())
    }

    /// Whether no obstacle lies between a face's centre and a position on it.
    fn is_clear(&self, face: u32, to: glam::DVec2) -> bool {
        let floor = &self.floor;
        let walk = |scratch: &mut Scratch| {
            let centre = floor.place_on(scratch, floor.faces.middle(face))?;
            floor.planner().mesh.step(scratch, centre.spot, to)
        };
        floor.planner().overlay.is_none() || Scratch::with(walk).is_some()
    }
}

impl fmt::Debug for Navmesh {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Navmesh").field("faces", &self.sources.len()).finish_non_exhaustive()
    }
}
