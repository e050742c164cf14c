//! The world of medial-axis corridors, baked from a level.

mod axis;
pub(crate) mod baked;
mod centre;
pub(crate) mod cuts;
mod debug;
pub(crate) mod discs;
mod drape;
mod edits;
mod file;
pub(crate) mod ground;
mod islands;
pub(crate) mod layout;
mod levels;
mod locate;
mod paths;
#[cfg(feature = "draw")]
mod picture;
#[cfg(feature = "export")]
mod polygons;
pub(crate) mod recipe;
mod runs;
pub(crate) mod solids;
mod terrain;
mod tolerance;
mod waypoints;

use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::DVec3;

use self::axis::Axis;
use self::ground::in_cells;
use self::layout::Layout;
use self::waypoints::Waypoints;
use crate::base::geom::bounds;
use crate::mesh::{GateMesh, Scratch, Spot};
use crate::route::live::{Live, Setting};
use crate::route::planner::planned::PlannedMesh;
use crate::values::error::Result;
use crate::values::frame::{Axes, Up};
use crate::values::graph::{Graph, Node};
use crate::values::path::Disc;
use crate::values::point::Point;
use crate::values::progress::{BakeReport, Stages};

/// A baked level. It answers queries for agents of any radius, from any number of threads.
///
/// A clone is a snapshot: it shares the map's memory, and does not see later edits.
#[derive(Clone)]
pub struct Map {
    layout: Arc<Layout>,
    /// Each island's one height, if it is level.
    levels: Arc<[Option<u32>]>,
    pub(crate) live: Live,
    /// Only centre routes, islands, pictures and exports need these, so they are made when first asked for.
    medial: Arc<(OnceLock<Axis>, OnceLock<Waypoints>)>,
    pub(crate) report: Option<BakeReport>,
    pub(crate) notes: Vec<String>,
}

impl Map {
    pub(crate) fn new(layout: Layout, stages: &mut Stages) -> Self {
        let planned = PlannedMesh::new(layout.mesh.clone(), stages);
        let (levels, extent) =
            rayon::join(|| levels::of_islands(&layout, &planned.rooms), || levels::extent(&layout));
        let [step, headroom] = [layout.ground.climb, layout.ground.headroom].map(in_cells);
        let setting = Setting {
            frame: layout.frame,
            extent,
            step,
            headroom,
            snap: layout.snap_limit(0.0, None).distance,
        };
        let (medial, report, notes) = Default::default();
        Self {
            layout: layout.into(),
            levels: levels.into(),
            live: Live::new(planned.into(), setting),
            medial,
            report,
            notes,
        }
    }

    pub(crate) fn baked_layout(&self) -> &Layout {
        &self.layout
    }

    /// Reads the contents of a `.nav` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (layout, edit) = file::decode(bytes)?;
        let mut map = Self::new(layout, &mut Stages::default());
        map.change(|live, relief| live.restore(relief, edit)).map(|()| map)
    }

    /// The contents of a `.nav` file: the same for any backend and any number of threads.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::encode(&self.layout, &self.live)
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

    pub(crate) fn axes(&self) -> Axes {
        self.layout.frame.axes
    }

    /// The least and greatest corners of the box round every floor.
    pub fn bounds(&self) -> [Point; 2] {
        let Layout { frame, mesh, .. } = &*self.layout;
        let heights = self.live.setting.extent.map(|corner| corner.z);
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
        let floors = |at: glam::DVec2| self.layout.ground.floors_in(at.floor().as_ivec2());
        graph.marked(self.layout.frame, self.live.markings(&self.loose_links()), |at| {
            floors(at).map(|floor| in_cells(floor.1)).collect()
        })
    }

    /// How many waypoints the graph has. They are pruned from the axis when first needed.
    pub fn waypoint_count(&self) -> usize {
        self.waypoints().waypoints.len()
    }

    fn waypoints(&self) -> &Waypoints {
        self.medial.1.get_or_init(|| Waypoints::new(self.mesh(), self.axis()))
    }

    fn axis(&self) -> &Axis {
        self.medial.0.get_or_init(|| Axis::new(self.mesh()))
    }

    /// With the obstacles cut out, unlike the layout's.
    fn mesh(&self) -> &GateMesh {
        self.live.mesh.planner().mesh
    }

    /// The one height of a triangle's island, if it is level.
    fn level_at(&self, triangle: u32) -> Option<u32> {
        self.levels[self.live.mesh.planner().rooms.island_of(triangle) as usize]
    }

    /// In units.
    fn floor_height(&self, spot: Spot) -> u32 {
        let on_base = || Scratch::with(|scratch| self.live.mesh.planner().to_base(scratch, spot));
        self.level_at(spot.triangle).unwrap_or_else(|| self.layout.height_at(on_base()))
    }

    /// Where an edge starts, with its height, in cells.
    fn origin_position(&self, edge: u32) -> DVec3 {
        let (mesh, site) = (self.mesh(), self.mesh().origin(edge));
        if (site as usize) < self.layout.mesh.sites.len() {
            return self.layout.site_position(site);
        }
        let inside = mesh.site(site).move_towards(mesh.middle(edge / 3).position, layout::INSIDE);
        mesh.site(site).extend(in_cells(self.floor_height(Spot { triangle: edge / 3, position: inside })))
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
