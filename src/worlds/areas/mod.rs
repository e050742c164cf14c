//! The world of a point-and-click scene: walkable areas, the gates between them, and exits.

mod borders;
mod file;
mod gates;
mod holes;
mod matrix;
mod paths;
#[cfg(feature = "draw")]
mod picture;
pub(crate) mod plan;
mod route;
mod tiling;

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use glam::DVec2;

use self::gates::Gateway;
use self::matrix::{Enclosures, Matrix, MatrixEntry};
pub use self::plan::AreaPlan;
use self::plan::{MAX_GATES_PER_AREA, check_limit};
use self::tiling::AreaFaces;
use crate::base::NONE;
use crate::values::debug::DebugMesh;
use crate::values::error::{Error, Result};
use crate::values::frame::Axes;
use crate::values::graph::{Edge, Graph, Node};
use crate::values::point::Point;
use crate::worlds::floor::{Floor, LiveFloor, Walkable, frame_around};

/// Walkable areas joined by gates that open and close. It answers queries from any number of threads.
///
/// A clone is a snapshot: it shares the scene's memory, and does not see later changes.
#[derive(Clone)]
pub struct Areas {
    plan: Arc<AreaPlan>,
    /// Of each area, less its holes.
    #[cfg_attr(not(feature = "draw"), allow(dead_code))]
    outlines: Arc<[borders::Rings]>,
    pub(crate) floor: LiveFloor,
    face_areas: Arc<[u32]>,
    gates: Arc<[Gateway]>,
    /// The gate that each edge of a face lies on, or [`NONE`].
    edge_gates: Arc<[u32]>,
    enclosures: Arc<Enclosures>,
    matrix: Arc<Matrix>,
    pub(crate) notes: Vec<String>,
}

/// A gate between two areas.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AreaGate<'a> {
    /// Its id, or else those of its areas: `hall-yard`.
    pub name: &'a str,
    /// The ids of its areas.
    pub between: [&'a str; 2],
    /// Its ends, on their shared border.
    pub ends: [Point; 2],
    /// Whether agents may pass.
    pub is_open: bool,
}

/// An entry of the gate matrix: the shortest way from one gate to another by the middles of open gates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GateRoute {
    /// Its length in world units.
    pub cost: f64,
    /// The index of the gate to take next. From a gate to itself, that gate.
    pub next: usize,
}

impl Areas {
    /// Checks a plan, finds its gates and computes their matrix. An error names the area, gate or exit at fault.
    pub fn new(plan: &AreaPlan) -> Result<Self> {
        let areas = Self::with_closed(plan.clone(), &[])?;
        Ok(Self { notes: areas.note_on_lone_areas().into_iter().collect(), ..areas })
    }

    fn note_on_lone_areas(&self) -> Option<String> {
        let joined: HashSet<&str> = self.gates().flat_map(|gate| gate.between).collect();
        let mut alone = self.areas().filter(|area| self.areas().len() > 1 && !joined.contains(area));
        Some(match (alone.next()?, alone.count()) {
            (first, 0) => format!("No gate leads to area {first:?}."),
            (first, others) => format!("No gate leads to area {first:?} or {others} more."),
        })
    }

    fn with_closed(plan: AreaPlan, closed: &[u32]) -> Result<Self> {
        plan.check()?;
        let points = plan.areas.iter().flat_map(|area| &area.rings).flatten();
        let frame = frame_around(
            if plan.y_is_up { Axes::FlatYUp } else { Axes::FlatYDown },
            points.map(|point| point.extend(0.0)),
        )?;
        let AreaFaces { faces, face_areas, outlines, wanted } = AreaFaces::new(&plan, frame)?;
        let gates = gates::find(&plan, frame, &faces, &face_areas, wanted.as_deref())?;
        let (mut edge_gates, mut counts) = (vec![NONE; faces.origins.len()], vec![0; plan.areas.len()]);
        for (number, gate) in (0..).zip(&gates) {
            gate.areas.iter().for_each(|&area| counts[area as usize] += 1);
            gate.edges
                .iter()
                .flat_map(|&edge| [edge, faces.twins[edge as usize]])
                .for_each(|edge| edge_gates[edge as usize] = number);
        }
        for (area, count) in plan.areas.iter().zip(counts) {
            check_limit(&format!("area {:?}", area.id), "gates", count, MAX_GATES_PER_AREA)?;
        }
        let is_inside = |edge: u32| face_areas[edge as usize / 3] == face_areas[faces.beyond(edge) as usize];
        let enclosures =
            Enclosures::new(Walkable::new(&faces, |_| true, is_inside)?, &faces, plan.areas.len(), &gates);
        let walkable =
            Walkable::new(&faces, |_| true, |edge| edge_gates[edge as usize] != NONE || is_inside(edge))?;
        let heights = vec![0.0; faces.origins.len()];
        let mut areas = Self {
            plan: plan.into(),
            outlines: outlines.into(),
            floor: LiveFloor::new(Floor::new(frame, faces, heights, f64::INFINITY), walkable),
            face_areas: face_areas.into(),
            matrix: Matrix::new(vec![true; gates.len()]).into(),
            gates: gates.into(),
            edge_gates: edge_gates.into(),
            enclosures: enclosures.into(),
            notes: Vec::new(),
        };
        areas.reopen((0..areas.gates.len() as u32).map(|gate| !closed.contains(&gate)).collect());
        Ok(areas)
    }

    /// Opens or closes every gate of a name, and brings the matrix up to date.
    /// `yard-hall` also names the gates between those areas. Any other name is an error.
    pub fn set_open(&mut self, name: &str, is_open: bool) -> Result<()> {
        let has_name = self.gates.iter().any(|gate| gate.name == name);
        let is_between = |[a, b]: [&str; 2]| [[a, b], [b, a]].iter().any(|ids| ids.join("-") == name);
        let is_named = |gate: &AreaGate| if has_name { gate.name == name } else { is_between(gate.between) };
        if !self.gates().any(|gate| is_named(&gate)) {
            return Err(Error::unknown_name("gate", name, self.gates().map(|gate| gate.name).collect()));
        }
        self.reopen(self.gates().map(|gate| if is_named(&gate) { is_open } else { gate.is_open }).collect());
        Ok(())
    }

    fn reopen(&mut self, open: Vec<bool>) {
        let changed = (0..self.gates.len()).filter(|&gate| open[gate] != self.matrix.open[gate]);
        // A floor's faces are shut by their own numbers, so gates come after those.
        let first = self.floor.faces.triangle_count();
        let cuts = changed.map(|gate| ((first + gate) as u32, (!open[gate]).then(|| self.gates[gate].bar())));
        self.floor.change(|live, relief| live.shut(relief, cuts));
        self.matrix = Matrix::new(open).into();
    }

    fn matrix_entry(&self, from: u32, to: u32) -> MatrixEntry {
        self.matrix.entry(&self.enclosures.walks, from, to)
    }

    /// Reads the contents of a `.nav` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        file::decode(bytes)
    }

    /// The contents of a `.nav` file, with the gates as they are now.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::encode(self)
    }

    /// The ids of the areas, in the order given.
    pub fn areas(&self) -> impl ExactSizeIterator<Item = &str> {
        self.plan.areas.iter().map(|area| area.id.as_str())
    }

    /// The id and walk-to point of each exit, in the order given.
    pub fn exits(&self) -> impl ExactSizeIterator<Item = (&str, Point)> {
        self.plan.exits.iter().map(|exit| (exit.id.as_str(), exit.walk_to.to_array().into()))
    }

    /// The gates, in the order that the matrix and the graph number them.
    pub fn gates(&self) -> impl ExactSizeIterator<Item = AreaGate<'_>> {
        self.gates.iter().zip(&self.matrix.open).map(|(gate, &is_open)| AreaGate {
            name: &gate.name,
            between: gate.areas.map(|area| self.area_id(area)),
            ends: gate.ends.map(|end| self.point(end)),
            is_open,
        })
    }

    /// The matrix entry for two of [`Self::gates`], by index. Nothing if there is no way, or no such gate.
    /// It takes no account of obstacles.
    pub fn gate_route(&self, from: usize, to: usize) -> Option<GateRoute> {
        let entry = (from.max(to) < self.gates.len()).then(|| self.matrix_entry(from as u32, to as u32))?;
        let next = if entry.next == NONE { to } else { entry.next as usize };
        entry.cost.is_finite().then_some(GateRoute { cost: entry.cost * self.floor.frame.cell, next })
    }

    pub(crate) fn axes(&self) -> Axes {
        self.floor.frame.axes
    }

    /// The least and greatest corners of the box round the areas.
    pub fn bounds(&self) -> [Point; 2] {
        self.floor.bounds()
    }

    /// The areas in their own colours, the floor's edges and the links between gates, as vertex data.
    pub fn debug_mesh(&self) -> DebugMesh {
        self.floor.debug_mesh(&self.graph(), |face| Some(self.face_areas[face as usize]))
    }

    /// A node at each gate's middle, and an edge for the shortest walk between each two open gates of an area.
    pub fn graph(&self) -> Graph {
        let mut graph = Graph::new(self.floor.frame.axes);
        self.gates
            .iter()
            .for_each(|gate| graph.add_node(Node::at(self.point(gate.ends[0].midpoint(gate.ends[1])))));
        let is_open = |gate: u32| self.matrix.open[gate as usize];
        let among_obstacles = self.enclosures.walks_among(&mut self.floor.clone());
        let walks = among_obstacles.as_ref().unwrap_or(&self.enclosures.walks);
        for from in (0..self.gates.len() as u32).filter(|&gate| is_open(gate)) {
            for walk in walks.get(from).iter().filter(|walk| is_open(walk.to)) {
                graph.add_edge(Edge::between([from, walk.to], walk.cost * self.floor.frame.cell));
            }
        }
        self.floor.marked(graph, &self.loose_links())
    }

    fn area_id(&self, area: u32) -> &str {
        &self.plan.areas[area as usize].id
    }

    fn point(&self, position: DVec2) -> Point {
        self.floor.frame.to_world(position.extend(0.0))
    }
}

impl fmt::Debug for Areas {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Areas")
            .field("areas", &self.plan.areas.len())
            .field("gates", &self.gates.len())
            .finish_non_exhaustive()
    }
}
