//! The side-view world: waypoints on platforms, joined by walks, jumps, drops and climbs.

mod aim;
mod boxes;
mod debug;
mod file;
mod flight;
mod ground;
mod jumps;
mod landings;
pub(crate) mod level;
mod lines;
mod link;
mod locate;
mod marks;
mod network;
mod obstacles;
mod options;
mod outline;
mod paths;
#[cfg(feature = "draw")]
mod picture;
mod tracks;

use std::fmt;
use std::sync::Arc;

pub use self::level::{Level, Material};
use self::link::PlatformLink;
use self::locate::Locator;
use self::network::Network;
pub use self::options::PlatformerOptions;
use crate::base::geom::bounds;
use crate::values::error::Result;
use crate::values::frame::Axes;
use crate::values::graph::{Edge, Graph, Node};
use crate::values::point::Point;

/// The ways that one kind of character can move about a side-view [`Level`].
///
/// Positions are the middle of the feet. It answers queries from any number of threads.
///
/// ```
/// use clearway::{Level, Material, MoveKind, Platformer, PlatformerOptions, Query};
///
/// let mut level = Level::new();
/// level.add_segment(Material::Solid, [[0, 0], [10, 0]]).add_segment(Material::Solid, [[12, 1], [18, 1]]);
/// let goblin = PlatformerOptions::new().physics(20.0, 10.0, 4.0).body(0.6, 1.2).timestep(1.0 / 60.0);
/// let path = Platformer::new(&level, &goblin)?.path([1.0, 0.0], [17.0, 1.0], &Query::new())?;
/// assert_eq!(path.moves()[1].kind, MoveKind::Jump);
/// # Ok::<(), clearway::Error>(())
/// ```
#[derive(Clone)]
pub struct Platformer {
    network: Arc<Network>,
    /// Where each waypoint's links start, and then their count.
    starts: Vec<u32>,
    locator: Arc<Locator>,
    /// No link covers a unit of x in less time than this.
    pace: f64,
    pub(crate) notes: Vec<String>,
}

impl Platformer {
    /// Builds the graph for one character, across rayon's threads.
    pub fn new(level: &Level, options: &PlatformerOptions) -> Result<Self> {
        let (network, notes) = Network::build(level, options)?;
        Ok(Self { notes: [level.notes(), &notes].concat(), ..Self::assemble(network) })
    }

    fn assemble(network: Network) -> Self {
        let start =
            |waypoint: usize| network.links.partition_point(|link| (link.from as usize) < waypoint) as u32;
        let pace = |link: &PlatformLink| {
            let [from, to] = network.ends(link);
            link.duration / (to.x - from.x).abs()
        };
        Self {
            starts: (0..=network.waypoints.len()).map(start).collect(),
            locator: Locator::new(&network).into(),
            pace: network.links.iter().map(pace).fold(level::LARGEST, f64::min),
            notes: Vec::new(),
            network: network.into(),
        }
    }

    /// Reads the contents of a `.nav` file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        file::decode(bytes).map(Self::assemble)
    }

    /// The contents of a `.nav` file: the same for any order of segments and any number of threads.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::encode(&self.network)
    }

    /// The greatest distance between neighbouring waypoints, in the level's units.
    pub fn spacing(&self) -> f64 {
        self.network.spacing
    }

    pub(crate) fn axes(&self) -> Axes {
        self.network.axes
    }

    /// The least and greatest corners of the box round the level.
    pub fn bounds(&self) -> [Point; 2] {
        let ends = self.network.segments.iter().flat_map(|segment| segment.ends);
        bounds(ends.map(|end| level::flip(self.network.axes, end))).map(|corner| corner.to_array().into())
    }

    /// The waypoints and every move between them. An edge's cost is its duration in seconds.
    pub fn graph(&self) -> Graph {
        let network = &self.network;
        let mut graph = Graph::new(network.axes);
        if network.gravity.pull > 0.0 {
            graph.gravity =
                Some((network.point(glam::DVec2::NEG_Y * network.gravity.pull), network.gravity.timestep));
        }
        graph.max_fall_speed = network.gravity.max_fall_speed;
        for waypoint in &network.waypoints {
            graph.add_node(Node {
                group: Some(waypoint.group as usize),
                ..Node::at(network.point(waypoint.position))
            });
        }
        for link in &network.links {
            let (kind, velocity) = (Some(link.kind), Some(network.point(link.velocity)));
            graph.add_edge(Edge { kind, velocity, ..Edge::between([link.from, link.to], link.duration) });
        }
        graph
    }

    /// The links that leave a waypoint, with their numbers.
    fn leaving(&self, waypoint: u32) -> impl Iterator<Item = (u32, &PlatformLink)> {
        let numbers = self.starts[waypoint as usize]..self.starts[waypoint as usize + 1];
        numbers.map(|number| (number, &self.network.links[number as usize]))
    }

    /// The walk or climb that undoes another.
    fn reverse(&self, link: &PlatformLink) -> Option<&PlatformLink> {
        let mut back = self.leaving(link.to).map(|(_, back)| back);
        back.find(|back| back.to == link.from && back.is_airborne() == link.is_airborne())
    }
}

impl fmt::Debug for Platformer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Platformer")
            .field("waypoints", &self.network.waypoints.len())
            .field("links", &self.network.links.len())
            .finish_non_exhaustive()
    }
}
