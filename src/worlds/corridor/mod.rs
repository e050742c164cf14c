//! The world of medial-axis corridors, baked from a level.

mod axis;
pub(crate) mod baked;
mod centre;
pub(crate) mod cuts;
mod debug;
pub(crate) mod discs;
mod drape;
mod file;
pub(crate) mod ground;
mod islands;
pub(crate) mod layout;
mod levels;
mod locate;
mod paths;
#[cfg(feature = "draw")]
mod picture;
pub(crate) mod recipe;
mod runs;
pub(crate) mod solids;
mod terrain;
mod tolerance;
mod waypoints;

use std::fmt;
use std::sync::OnceLock;

use self::axis::Axis;
use self::ground::in_cells;
use self::layout::Layout;
use self::waypoints::Waypoints;
use crate::base::geom::bounds;
use crate::mesh::{Spot, TangentCache};
use crate::route::planner::rooms::Rooms;
use crate::route::planner::tables::Tables;
use crate::values::error::Result;
use crate::values::frame::{Axes, Up};
use crate::values::graph::{Graph, Node};
use crate::values::path::Disc;
use crate::values::point::Point;
use crate::values::progress::{BakeReport, Stages};

/// A baked level. It answers queries for agents of any radius, from any number of threads.
pub struct Map {
    layout: Layout,
    rooms: Rooms,
    tables: Tables,
    /// Each island's one height, if it is level.
    levels: Vec<Option<u32>>,
    /// Only centre routes, islands, pictures and exports need these two, so they are made when first asked for.
    axis: OnceLock<Axis>,
    waypoints: OnceLock<Waypoints>,
    tangents: TangentCache,
    pub(crate) report: Option<BakeReport>,
    pub(crate) notes: Vec<String>,
}

impl Map {
    pub(crate) fn new(layout: Layout, stages: &mut Stages) -> Self {
        let rooms = stages.time("rooms", || Rooms::new(&layout.mesh));
        let (tables, levels) = stages.time("tables", || {
            rayon::join(|| Tables::new(&layout.mesh, &rooms), || levels::of_islands(&layout, &rooms))
        });
        Self {
            levels,
            layout,
            rooms,
            tables,
            axis: OnceLock::new(),
            waypoints: OnceLock::new(),
            tangents: TangentCache::default(),
            report: None,
            notes: Vec::new(),
        }
    }

    pub(crate) fn baked_layout(&self) -> &Layout {
        &self.layout
    }

    pub(crate) fn replace_layout(
        &mut self,
        layout: Layout,
        touched: [glam::DVec3; 2],
    ) -> crate::values::edit::Change {
        let corners = touched.map(|corner| layout.frame.to_upright(corner));
        let bounds = bounds(corners).map(|corner| layout.frame.axes.point(corner));
        *self = Self::new(layout, &mut Stages::default());
        crate::values::edit::Change { bounds: Some(bounds) }
    }

    /// Reads the contents of a `.nav` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self::new(file::decode(bytes)?, &mut Stages::default()))
    }

    /// The contents of a `.nav` file: the same for any backend and any number of threads.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::encode(&self.layout)
    }

    /// How the bake went. A loaded map has no report.
    pub fn report(&self) -> Option<&BakeReport> {
        self.report.as_ref()
    }

    /// The axis that points up, unless the map is flat.
    pub fn up(&self) -> Option<Up> {
        if let Axes::Solid(up) = self.layout.frame.axes { Some(up) } else { None }
    }

    /// A cell's side in world units.
    pub fn cell_size(&self) -> f64 {
        self.layout.frame.cell
    }

    /// The grid's columns and rows.
    pub fn cells(&self) -> [u32; 2] {
        self.layout.ground.size
    }

    /// The least and greatest corners of the box round every floor.
    pub fn bounds(&self) -> [Point; 2] {
        let Layout { frame, mesh, ground, .. } = &self.layout;
        let heights = || ground.steps.items().iter().map(|step| step.height);
        let heights = [heights().min(), heights().max()].map(|height| in_cells(height.unwrap_or(0)));
        let corners =
            mesh.sites.iter().flat_map(|site| heights.map(|height| frame.to_upright(site.extend(height))));
        bounds(corners).map(|corner| frame.axes.point(corner))
    }

    /// The waypoints and the links between them.
    pub fn graph(&self) -> Graph {
        let (waypoints, cell) = (self.waypoints(), self.cell_size());
        let mut graph = Graph::new(self.layout.frame.axes);
        for waypoint in &waypoints.waypoints {
            let position = self.point_at(waypoint.spot());
            graph.add_node(Node { radius: Some(waypoint.radius * cell), ..Node::at(position) });
        }
        waypoints.links.iter().for_each(|link| graph.link_both_ways(link.ends, link.clearance * cell));
        graph
    }

    /// How many waypoints the graph has. They are pruned from the axis when first needed.
    pub fn waypoint_count(&self) -> usize {
        self.waypoints().waypoints.len()
    }

    fn waypoints(&self) -> &Waypoints {
        self.waypoints.get_or_init(|| Waypoints::new(&self.layout, self.axis()))
    }

    fn axis(&self) -> &Axis {
        self.axis.get_or_init(|| Axis::new(&self.layout))
    }

    /// The one height of a triangle's island, if it is level.
    fn level_at(&self, triangle: u32) -> Option<u32> {
        self.levels[self.rooms.island_of(triangle) as usize]
    }

    /// In units.
    fn floor_height(&self, spot: Spot) -> u32 {
        self.level_at(spot.triangle).unwrap_or_else(|| self.layout.height_at(spot))
    }

    fn point_at(&self, spot: Spot) -> Point {
        self.layout.frame.to_world(spot.position.extend(in_cells(self.floor_height(spot))))
    }

    fn disc_at(&self, (spot, radius): (Spot, f64)) -> Disc {
        Disc { centre: self.point_at(spot), radius: radius * self.cell_size() }
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Map")
            .field("cells", &self.cells())
            .field("cell_size", &self.cell_size())
            .finish_non_exhaustive()
    }
}
