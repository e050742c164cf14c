//! `clearway path`

use std::path::PathBuf;

use clap::Args;
use clearway::{Point, View, World};

use crate::answers::Printer;
use crate::changes::Changes;
use crate::draw::ViewFlags;
use crate::explain::Explainer;
use crate::flags::{AgentFlags, RouteFlags};
use crate::output::{Outcome, Output, note};
use crate::session::Session;
use crate::source::WorldSource;
use crate::unused::{Test, WALKED, note_unused};
use crate::values::point;

/// Find a path, or answer a file of queries
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  clearway path level.nav --from 1,0,2 --to 9,3,-4 --radius 0.4 --draw path.png"
)]
pub struct FindPath {
    /// The start, such as 3,4 or 3,-0.5,4
    #[arg(long, value_name = "P", value_parser = point, allow_hyphen_values = true, requires = "to", required_unless_present = "queries")]
    from: Option<Point>,
    /// The goal
    #[arg(long, value_name = "P", value_parser = point, allow_hyphen_values = true, requires = "from")]
    to: Option<Point>,
    /// A point to pass on the way; may be repeated, in order
    #[arg(long, value_name = "P", value_parser = point, allow_hyphen_values = true, conflicts_with = "queries")]
    via: Vec<Point>,
    /// Print poses with headings, evenly spaced along each path and at most this far apart
    #[arg(long, value_name = "D")]
    spacing: Option<f64>,
    /// JSON Lines, a JSON array or CSV with from, to and an optional radius, or a Moving AI .scen file. With -, each JSON line of standard input is answered at once. A line {"edit": {...}} changes the world
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    queries: Option<PathBuf>,
    #[command(flatten)]
    agent: AgentFlags,
    #[command(flatten)]
    route: RouteFlags,
    /// Also print the discs and gates along each path
    #[arg(long, requires = "json")]
    corridor: bool,
    /// Give only the fewest points that keep the radius, for engines that smooth turns themselves
    #[arg(long)]
    corners: bool,
    /// Say why a query has no route, where, and what value would pass. For a level, it may bake several times
    #[arg(long, conflicts_with = "via")]
    explain: bool,
    /// Print a line of JSON for each query
    #[arg(long)]
    json: bool,
    /// Draw the paths on the map
    #[arg(long, value_name = "F.png|F.svg")]
    draw: Option<PathBuf>,
    #[command(flatten)]
    view: ViewFlags,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    source: WorldSource,
}

impl FindPath {
    pub fn run(self, output: &mut Output) -> Outcome {
        self.draw.iter().try_for_each(|file| self.source.protect_from(file))?;
        let is_stream = self.queries.as_ref().is_some_and(|file| file.as_os_str() == "-");
        let file = self.queries.as_deref().filter(|_| !is_stream);
        let (lines, notes) = file.map(clearway::read_requests).transpose()?.unwrap_or_default();
        notes.iter().for_each(note);
        let mut session = self.start()?;
        let outcome = match (self.from.zip(self.to), file) {
            (Some(ends), _) => session.answer_one(output, ends.into(), &self.via)?,
            (None, Some(file)) => Ok(session.answer_file(output, file, lines)?),
            (None, None) => Ok(session.answer_stream(output, std::io::stdin().lock())?),
        };
        if let Some((file, drawn)) = self.draw.as_ref().zip(session.drawn) {
            let view = self.view.view(&session.world, self.agent.radius, self.from);
            let view = drawn.iter().flat_map(|(_, path)| path).fold(view, View::storeys_of);
            let mut sketch = session.world.sketch(&view)?;
            for (asked, path) in drawn {
                match path {
                    Some(path) => sketch.add_path(&path, asked.radius),
                    None => sketch.add_ends(asked.ends[0], asked.ends[1]),
                }
            }
            sketch.save(file)?;
        }
        Ok(outcome?)
    }

    fn start(&self) -> Outcome<Session> {
        let world = self.source.open(&self.changes)?;
        if self.draw.is_none() && self.view != ViewFlags::default() {
            note("The picture's options have no effect without --draw.");
        }
        let has_radius: Test = |world| !matches!(world, World::Platformer(_));
        note_unused(
            &world,
            &[
                ("--corners", self.corners, WALKED),
                ("--corridor", self.corridor, WALKED),
                ("--radius", self.agent.radius > 0.0, has_radius),
            ],
        );
        Ok(Session {
            query: self.route.apply(self.agent.query(), &world).corridor(self.corridor).corners(self.corners),
            radius: self.agent.radius,
            explainer: self.explain.then(|| Explainer::new(&self.source)).transpose()?,
            printer: Printer::new(&world, self.json, self.queries.is_some())
                .with_poses(&world, self.spacing)?,
            drawn: self.draw.as_ref().map(|_| Vec::new()),
            world,
        })
    }
}
