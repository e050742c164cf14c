//! `clearway path`

use std::path::PathBuf;

use clap::Args;
use clearway::{Facing, Move, Path, Point, Query, QueryError, Route, Sketch};
use serde_json::{Value, json};

use crate::changes::Changes;
use crate::draw::ViewFlags;
use crate::output::{Digits, Failure, Outcome, Output};
use crate::source::Source;
use crate::values::{one_of, point, set};
use crate::worlds::World;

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
    /// JSON Lines or CSV with from, to and an optional radius, or a Moving AI .scen file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    queries: Option<PathBuf>,
    #[command(flatten)]
    agent: AgentFlags,
    #[command(flatten)]
    route: RouteFlags,
    /// Also print the discs and gates along each path
    #[arg(long, requires = "json")]
    corridor: bool,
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
    source: Source,
}

#[derive(Args)]
pub struct AgentFlags {
    /// The distance that the agent keeps from walls and drops
    #[arg(long, value_name = "R", default_value_t = 0.0)]
    pub radius: f64,
    /// How far a point where the agent does not fit may move [default: the radius and three cells]
    #[arg(long, value_name = "D")]
    snap: Option<f64>,
}

#[derive(Args)]
pub struct RouteFlags {
    /// The quickest to find, the shortest, the furthest from walls, or (for areas) aimed at the goal
    #[arg(long, default_value = "short", value_parser = one_of(&[("short", Route::Short), ("exact", Route::Exact), ("centre", Route::Centre), ("direct", Route::Direct)]))]
    route: Route,
    /// A further distance to keep from walls where there is room
    #[arg(long, value_name = "D", default_value_t = 0.0)]
    clearance: f64,
    /// If the goal is out of reach, go as near to it as possible
    #[arg(long)]
    partial: bool,
    /// On a surface graph, take the fewest shots instead of the shortest way
    #[arg(long)]
    fewest_hops: bool,
    /// On a surface graph, a kind of face not to stop on; may be repeated
    #[arg(long, value_name = "FACES", value_delimiter = ',', value_parser = one_of(&[("floors", Facing::Floor), ("walls", Facing::Wall), ("ceilings", Facing::Ceiling)]))]
    avoid: Vec<Facing>,
}

impl AgentFlags {
    pub fn query(&self) -> Query {
        set(Query::new().radius(self.radius), self.snap, Query::snap)
    }
}

impl RouteFlags {
    pub fn apply(&self, query: Query) -> Query {
        let query = self.avoid.iter().copied().fold(query.fewest_hops(self.fewest_hops), Query::avoid);
        query.route(self.route).preferred_clearance(self.clearance).partial(self.partial)
    }
}

/// One query, and where it was written.
struct Request {
    ends: [Point; 2],
    radius: f64,
    line: usize,
}

impl FindPath {
    pub fn run(mut self, output: &mut Output) -> Outcome {
        self.draw.iter().try_for_each(|file| self.source.protect_from(file))?;
        let requests = self.requests()?;
        let world = self.source.open(&self.changes)?;
        if let Some(file) = &self.queries
            && let Some(odd) =
                requests.iter().find(|request| request.ends.iter().any(|end| end.len() != world.dimensions()))
        {
            return Err(Failure::Usage(format!(
                "{}: line {}: a point in this world has {} numbers",
                file.display(),
                odd.line,
                world.dimensions()
            )));
        }
        self.view.active = self.view.active.or(self.from);
        let mut sketch =
            self.draw.as_ref().map(|_| world.sketch(&self.view.view(self.agent.radius))).transpose()?;
        let query = self.route.apply(self.agent.query()).corridor(self.corridor);
        let mut last = Ok(());
        for batch in requests.chunks(BATCH) {
            let queries: Vec<_> = batch
                .iter()
                .map(|request| (request.ends[0], request.ends[1], query.radius(request.radius)))
                .collect();
            for (request, answer) in batch.iter().zip(world.paths(&queries)) {
                self.report(output, &*world, request, &answer, sketch.as_mut())?;
                last = answer.map(drop);
            }
        }
        sketch.zip(self.draw).map(|(sketch, file)| sketch.save(file)).transpose()?;
        if self.queries.is_some() { Ok(()) } else { Ok(last?) }
    }

    fn requests(&self) -> Outcome<Vec<Request>> {
        let single = self.from.zip(self.to).map(|ends| Request {
            ends: ends.into(),
            radius: self.agent.radius,
            line: 0,
        });
        let lines = self.queries.as_ref().map(clearway::read_queries).transpose()?.unwrap_or_default();
        let listed = lines.iter().map(|line| Request {
            ends: [line.from, line.to],
            radius: line.radius.unwrap_or(self.agent.radius),
            line: line.line,
        });
        Ok(single.into_iter().chain(listed).collect())
    }

    fn report(
        &self,
        output: &mut Output,
        world: &dyn World,
        request: &Request,
        answer: &Result<Path, QueryError>,
        sketch: Option<&mut Sketch>,
    ) -> Outcome {
        let (status, path) = match answer {
            Ok(path) => ("ok", Some(path)),
            Err(error @ QueryError::Partial(path)) => (status_of(error)?, Some(path)),
            Err(error) => (status_of(error)?, None),
        };
        match (sketch, path) {
            (Some(sketch), Some(path)) => sketch.add_path(path, request.radius),
            (Some(sketch), None) => sketch.add_ends(request.ends[0], request.ends[1]),
            (None, _) => {}
        }
        let digits = Digits::for_people(world.grain());
        match path {
            _ if self.json => output.line(to_json(status, path, world)),
            None => output.line(status),
            Some(path) if !path.moves().is_empty() => {
                let seconds: f64 = path.moves().iter().map(|step| step.duration).sum();
                output.line(format_args!("{status}: {seconds:.3} s, {} moves", path.moves().len()))?;
                let mut moves = path.moves().iter().filter(|_| self.queries.is_none());
                moves.try_for_each(|step| {
                    let [from, to, velocity] = [step.from, step.to, step.velocity].map(|it| digits.text(it));
                    output.line(format_args!(
                        "{:5} {from} to {to} at {velocity} for {:.3} s",
                        step.kind, step.duration
                    ))
                })
            }
            Some(path) => {
                output.line(format_args!(
                    "{status}: length {}, {} points",
                    digits.number(path.length()),
                    path.points().len()
                ))?;
                if self.queries.is_none() && world.has_gates() {
                    let gates: Vec<String> =
                        path.gates().iter().map(|gate| gate.escape_debug().to_string()).collect();
                    output.line(format_args!(
                        "gates: {}",
                        if gates.is_empty() { "none".into() } else { gates.join(", ") }
                    ))?;
                    path.exit()
                        .map(|exit| output.line(format_args!("exit: {}", exit.escape_debug())))
                        .transpose()?;
                }
                path.points()
                    .iter()
                    .filter(|_| self.queries.is_none())
                    .try_for_each(|&point| output.line(digits.text(point)))
            }
        }
    }
}

pub fn status_of(error: &QueryError) -> Outcome<&'static str> {
    match error {
        QueryError::StartOffMap => Ok("start_off_map"),
        QueryError::GoalOffMap => Ok("goal_off_map"),
        QueryError::Unreachable => Ok("unreachable"),
        QueryError::Partial(_) => Ok("partial"),
        other => Err(Failure::Usage(other.to_string())),
    }
}

fn to_json(status: &str, path: Option<&Path>, world: &dyn World) -> Value {
    let digits = Digits::for_machines(world.grain());
    let Some(path) = path else { return json!({"status": status}) };
    let points: Value = path.points().iter().map(|&point| digits.point(point)).collect();
    let mut answer = json!({"status": status, "length": digits.number(path.length()), "points": points});
    if !path.normals().is_empty() {
        answer["normals"] =
            path.normals().iter().map(|&normal| Digits::for_machines(1.0).point(normal)).collect();
    }
    if world.has_moves() {
        let to_json = |step: &Move| {
            let [from, to] = [step.from, step.to].map(|end| digits.point(end));
            json!({"kind": step.kind.to_string(), "from": from, "to": to, "velocity": *step.velocity, "duration": step.duration})
        };
        answer["moves"] = path.moves().iter().map(to_json).collect();
    }
    if world.has_gates() {
        answer["gates"] = path.gates().into();
    }
    if let Some(exit) = path.exit() {
        answer["exit"] = exit.into();
    }
    if let Some(corridor) = path.corridor() {
        let discs = corridor
            .discs
            .iter()
            .map(|disc| json!({"centre": digits.point(disc.centre), "radius": digits.number(disc.radius)}));
        let gates = corridor.gates.iter().map(|gate| json!(gate.ends.map(|end| digits.point(end))));
        answer["corridor"] = json!({"discs": Value::from_iter(discs), "gates": Value::from_iter(gates)});
    }
    answer
}
