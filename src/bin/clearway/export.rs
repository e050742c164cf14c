//! `clearway export`

use std::path::PathBuf;

use clap::Args;
use clearway::{Graph, Point, QueryError, World};

use crate::changes::Changes;
use crate::flags::{AgentFlags, RouteFlags};
use crate::output::{Failure, Outcome, note, warn};
use crate::source::WorldSource;
use crate::unused::{BAKED, note_unused};
use crate::values::point;

/// Nav2's route messages hold an id in 16 bits.
const NAV2_IDS: usize = 1 << 16;

/// Write the waypoint graph, and a path if one is asked for, for other programs
///
/// With --radius, only the parts of a baked map's graph that such an agent fits are written.
/// As GeoJSON, that is a sparse Nav2 route graph of straight edges.
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  clearway export level.nav -o overlay.obj --from 1,0,2 --to 9,3,-4 --radius 0.4"
)]
pub struct Export {
    /// The file to write
    #[arg(short, long, value_name = "F.json|F.geojson|F.obj")]
    output: PathBuf,
    /// The start of a path to include
    #[arg(long, value_name = "P", value_parser = point, allow_hyphen_values = true, requires = "to")]
    from: Option<Point>,
    /// Its goal
    #[arg(long, value_name = "P", value_parser = point, allow_hyphen_values = true, requires = "from")]
    to: Option<Point>,
    /// Write a baked map's sparse route graph [default: for GeoJSON with --radius]
    #[arg(long)]
    sparse: bool,
    /// A named node of the sparse graph, such as dock=1.5,-2; may be repeated
    #[arg(long, value_name = "NAME=P", value_parser = named_point)]
    station: Vec<(String, Point)>,
    #[command(flatten)]
    agent: AgentFlags,
    #[command(flatten)]
    route: RouteFlags,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    source: WorldSource,
}

fn named_point(text: &str) -> Result<(String, Point), String> {
    let parts = text.rsplit_once('=').filter(|(name, _)| !name.is_empty());
    let (name, position) = parts.ok_or("give a name and a point, such as dock=1.5,-2")?;
    Ok((name.into(), point(position)?))
}

impl Export {
    pub fn run(self) -> Outcome {
        self.source.protect_from(&self.output)?;
        self.changes.files.protect_from(&self.output)?;
        let world = self.source.open(&self.changes)?;
        let query = self.route.apply(self.agent.query(), &world);
        note_unused(&world, &[("--radius", self.agent.radius > 0.0 && self.from.is_none(), BAKED)]);
        let answer = self.from.zip(self.to).map(|(from, to)| world.path(from, to, &query)).transpose();
        let paths = match &answer {
            Ok(path) => path.as_slice(),
            Err(QueryError::Partial(path)) => std::slice::from_ref(path),
            Err(error) => return Err(error.clone().into()),
        };
        self.graph(&world)?.export(&self.output, paths)?;
        Ok(answer.map(drop)?)
    }

    fn graph(&self, world: &World) -> Outcome<Graph> {
        let (radius, is_asked) = (self.agent.radius, self.sparse || !self.station.is_empty());
        let is_geojson =
            self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("geojson"));
        let graph = match world {
            World::Corridors(map) if is_asked || (is_geojson && radius > 0.0) => {
                let stations: Vec<_> =
                    self.station.iter().map(|(name, point)| (name.as_str(), *point)).collect();
                let graph = map.route_graph(radius, &stations)?;
                let islands = map.islands(radius)?.len();
                if stations.is_empty() && islands > 1 {
                    note(format_args!(
                        "The graph covers the largest of {islands} islands; a --station on another chooses that."
                    ));
                }
                graph
            }
            _ if is_asked => return Err(Failure::Usage("--sparse and --station need a baked map".into())),
            World::Corridors(map) if is_geojson => {
                note("These are all the waypoints; for a route graph that Nav2 can follow, give --radius.");
                map.graph()
            }
            _ => world.graph().for_radius(radius)?,
        };
        let ids = graph.nodes().len() + graph.edges().len();
        if is_geojson && ids > NAV2_IDS {
            warn(format_args!(
                "The graph needs {ids} ids and Nav2's messages hold {NAV2_IDS}; crop the map, or use a larger --radius."
            ));
        }
        Ok(graph)
    }
}
