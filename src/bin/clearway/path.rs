//! `clearway path`

use std::path::PathBuf;

use clap::Args;
use clearway::{Cause, Path, Point, Query, QueryError, View, World};

use crate::answers::{Printer, path_of};
use crate::changes::Changes;
use crate::draw::ViewFlags;
use crate::explain::Explainer;
use crate::flags::{AgentFlags, RouteFlags};
use crate::output::{Failure, Outcome, Output, note};
use crate::source::WorldSource;
use crate::unused::{Test, WALKED, note_unused};
use crate::values::point;

/// Queries are answered this many at a time, so that a long file neither waits nor fills memory.
const BATCH: usize = 4096;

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
    /// JSON Lines, a JSON array or CSV with from, to and an optional radius, or a Moving AI .scen file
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

/// One query, and where it was written.
struct AskedQuery {
    ends: [Point; 2],
    radius: f64,
    line: usize,
}

impl FindPath {
    pub fn run(self, output: &mut Output) -> Outcome {
        self.draw.iter().try_for_each(|file| self.source.protect_from(file))?;
        let requests = self.requests()?;
        let world = self.source.open(&self.changes)?;
        let dimensions = world.bounds()[0].len();
        if let Some(file) = &self.queries
            && let Some(odd) =
                requests.iter().find(|request| request.ends.iter().any(|end| end.len() != dimensions))
        {
            return Err(Failure::Usage(format!(
                "{}: line {}: a point in this world has {dimensions} numbers",
                file.display(),
                odd.line
            )));
        }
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
        let query =
            self.route.apply(self.agent.query(), &world).corridor(self.corridor).corners(self.corners);
        let mut explainer = self.explain.then(|| Explainer::new(&world, &self.source)).transpose()?;
        let mut drawn = Vec::new();
        let printer = Printer::new(&world, self.json, self.queries.is_some()).with_poses(self.spacing)?;
        let mut last = Ok(());
        for batch in requests.chunks(BATCH) {
            let queries: Vec<_> = batch
                .iter()
                .map(|request| (request.ends[0], request.ends[1], query.radius(request.radius)))
                .collect();
            for (request, answer) in batch.iter().zip(self.answer(&world, &queries)) {
                let (query, explainer) =
                    (query.radius(request.radius), explainer.as_mut().filter(|_| answer.is_err()));
                let why = explainer.map_or(Ok(None), |explainer| explainer.explain(request.ends, &query))?;
                printer.print(output, &answer, why)?;
                let is_off_map = matches!(answer, Err(QueryError::StartOffMap | QueryError::GoalOffMap));
                if is_off_map && why.is_none() && self.queries.is_none() {
                    let nearest = world.explain(request.ends[0], request.ends[1], &query).ok().flatten();
                    nearest
                        .filter(|why| why.cause == Cause::OffMap)
                        .iter()
                        .for_each(|why| note(printer.describe(why)));
                }
                drawn.extend(self.draw.as_ref().map(|_| (request, path_of(&answer).cloned())));
                last = answer.map(drop);
            }
        }
        if let Some(file) = &self.draw {
            let view = self.view.view(&world, self.agent.radius, self.from);
            let view = drawn.iter().flat_map(|(_, path)| path).fold(view, View::storeys_of);
            let mut sketch = world.sketch(&view)?;
            for (request, path) in drawn {
                match path {
                    Some(path) => sketch.add_path(&path, request.radius),
                    None => sketch.add_ends(request.ends[0], request.ends[1]),
                }
            }
            sketch.save(file)?;
        }
        if self.queries.is_some() { Ok(()) } else { Ok(last?) }
    }

    fn answer(&self, world: &World, queries: &[(Point, Point, Query)]) -> Vec<Result<Path, QueryError>> {
        if self.via.is_empty() {
            return world.paths(queries);
        }
        let through = |(from, to, query): &(Point, Point, Query)| {
            for stop in
                self.via.iter().filter(|&&stop| world.nearest(stop, query) == Err(QueryError::StartOffMap))
            {
                note(format_args!("The agent fits nowhere within the snap distance of --via {stop:?}."));
            }
            world.path_via(*from, &self.via, *to, query)
        };
        queries.iter().map(through).collect()
    }

    fn requests(&self) -> Outcome<Vec<AskedQuery>> {
        let single = self.from.zip(self.to).map(|ends| AskedQuery {
            ends: ends.into(),
            radius: self.agent.radius,
            line: 0,
        });
        let (lines, notes) =
            self.queries.as_ref().map(clearway::read_queries_with_notes).transpose()?.unwrap_or_default();
        notes.iter().for_each(note);
        let listed = lines.iter().map(|line| AskedQuery {
            ends: [line.from, line.to],
            radius: line.radius.unwrap_or(self.agent.radius),
            line: line.line,
        });
        Ok(single.into_iter().chain(listed).collect())
    }
}
