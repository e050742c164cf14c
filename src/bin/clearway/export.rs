//! `clearway export`

use std::path::PathBuf;

use clap::Args;
use clearway::{Point, QueryError};

use crate::changes::Changes;
use crate::flags::{AgentFlags, RouteFlags};
use crate::output::Outcome;
use crate::source::WorldSource;
use crate::unused::{BAKED, note_unused};
use crate::values::point;

/// Write the waypoint graph, and a path if one is asked for, for other programs
///
/// With --radius, only the parts of a baked map's graph that such an agent fits are written.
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
    #[command(flatten)]
    agent: AgentFlags,
    #[command(flatten)]
    route: RouteFlags,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    source: WorldSource,
}

impl Export {
    pub fn run(self) -> Outcome {
        self.source.protect_from(&self.output)?;
        let world = self.source.open(&self.changes)?;
        let query = self.route.apply(self.agent.query(), &world);
        note_unused(&world, &[("--radius", self.agent.radius > 0.0 && self.from.is_none(), BAKED)]);
        let answer = self.from.zip(self.to).map(|(from, to)| world.path(from, to, &query)).transpose();
        let paths = match &answer {
            Ok(path) => path.as_slice(),
            Err(QueryError::Partial(path)) => std::slice::from_ref(path),
            Err(error) => return Err(error.clone().into()),
        };
        world.graph().for_radius(self.agent.radius)?.export(&self.output, paths)?;
        Ok(answer.map(drop)?)
    }
}
