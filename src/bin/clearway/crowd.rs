//! `clearway crowd`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use clearway::{AgentId, AgentLine, AgentState, AgentStatus, Crowd, CrowdScript, Point, QueryError, World};
use serde_json::json;

use crate::changes::Changes;
use crate::draw::ViewFlags;
use crate::output::{Digits, Failure, Outcome, Output, list, note, protect};
use crate::source::WorldSource;
use crate::unused::WALKED;
use crate::values::distance;
use crate::worlds::grain;

/// A drawn track gains a point each time that its agent has moved this many radii.
const TRACK_SPACING: f64 = 0.3;

/// Walk a crowd of agents to their goals
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  clearway crowd level.nav --agents agents.jsonl --seconds 60 --draw tracks.png"
)]
pub struct WalkCrowd {
    /// JSON Lines with from, and optionally to, radius, speed, acceleration, priority, within, leaves and a filter; or time and edit
    #[arg(long, value_name = "F.jsonl")]
    agents: PathBuf,
    /// How long to run for
    #[arg(long, value_name = "T", value_parser = distance)]
    seconds: f64,
    /// Steps in a second, from 1 to 1000
    #[arg(long, value_name = "N", default_value_t = 30.0, value_parser = rate)]
    rate: f64,
    /// Print every agent's position at each step, and then a summary, as lines of JSON
    #[arg(long)]
    json: bool,
    /// Draw the tracks on the map
    #[arg(long, value_name = "F.png|F.svg")]
    draw: Option<PathBuf>,
    #[command(flatten)]
    view: ViewFlags,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    source: WorldSource,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|rate| (1.0..=1000.0).contains(rate))
        .ok_or("give a number from 1 to 1000")
}

/// An agent of the file.
struct Walker {
    id: AgentId,
    asked: AgentLine,
    /// As it was last seen, which outlasts its leaving.
    status: AgentStatus,
    has_left: bool,
    track: Vec<Point>,
}

impl Walker {
    fn is_within(&self) -> bool {
        self.status.goal.is_some_and(|goal| goal.distance(self.status.position) <= self.asked.within)
    }

    fn has_arrived(&self) -> bool {
        match self.status.state {
            AgentState::Arrived => true,
            AgentState::Stuck => self.has_left,
            _ => self.is_within(),
        }
    }

    fn catch_up(&mut self, crowd: &mut Crowd, is_drawn: bool) {
        let Some(status) = crowd.get(self.id) else { return };
        self.status = status;
        let has_moved = |last: &Point| last.distance(status.position) > TRACK_SPACING * status.radius;
        if is_drawn && self.track.last().is_none_or(has_moved) {
            self.track.push(status.position);
        }
        self.has_left = self.asked.leaves && self.is_within() && crowd.remove(self.id);
    }
}

impl WalkCrowd {
    pub fn run(self, output: &mut Output) -> Outcome {
        if let Some(file) = &self.draw {
            self.source.protect_from(file)?;
            self.changes.files.protect_from(file)?;
            protect(&self.agents, file)?;
        }
        if self.draw.is_none() && self.view != ViewFlags::default() {
            note("The picture's options have no effect without --draw.");
        }
        let script = CrowdScript::import(&self.agents)?;
        let mut world = self.source.open(&self.changes)?;
        if !WALKED(&world) {
            return Err(Failure::Usage("a crowd needs corridors, a navmesh or areas".into()));
        }
        let mut edits = script.edits.iter().peekable();
        let mut edit_until = |world: &mut World, time: f64| {
            while let Some(due) = edits.next_if(|due| due.time <= time) {
                world.edit(&due.edit).map_err(|error| self.failure_at(due.line, error))?;
            }
            Outcome::Ok(())
        };
        edit_until(&mut world, 0.0)?;
        let mut crowd = Crowd::new();
        let add = |asked: AgentLine| {
            let id = crowd.add(&world, asked.agent.clone()).map_err(|error| match error {
                QueryError::StartOffMap => {
                    self.failure_at(asked.line, "the agent fits nowhere near its start, \"from\"")
                }
                error => self.failure_at(asked.line, error),
            })?;
            let status = crowd.get(id).expect("the agent was just added");
            Ok(Walker { id, asked, status, has_left: false, track: vec![status.position] })
        };
        let mut walkers = script.agents.into_iter().map(add).collect::<Outcome<Vec<_>>>()?;

        let (steps, digits) =
            ((self.seconds * self.rate).round() as u64, Digits::for_machines(grain(&world)));
        let mut spent = Duration::ZERO;
        self.print_frame(output, 0.0, &walkers, digits)?;
        for step in 1..=steps {
            edit_until(&mut world, (step - 1) as f64 / self.rate)?;
            let started = Instant::now();
            crowd.step(&world, 1.0 / self.rate)?;
            spent += started.elapsed();
            walkers.iter_mut().for_each(|walker| walker.catch_up(&mut crowd, self.draw.is_some()));
            self.print_frame(output, step as f64 / self.rate, &walkers, digits)?;
        }
        self.print_summary(output, &walkers, spent.as_secs_f64() * 1e3 / steps.max(1) as f64)?;
        self.draw_tracks(&world, walkers)
    }

    fn failure_at(&self, line: usize, cause: impl std::fmt::Display) -> Failure {
        Failure::Usage(format!("{}: line {line}: {cause}", self.agents.display()))
    }

    fn print_frame(&self, output: &mut Output, time: f64, walkers: &[Walker], digits: Digits) -> Outcome {
        if !self.json {
            return Ok(());
        }
        let position = |walker: &Walker| (!walker.has_left).then(|| digits.point(walker.status.position));
        let positions: Vec<_> = walkers.iter().map(position).collect();
        output.line(json!({"time": Digits::for_machines(1.0).number(time), "positions": positions}))
    }

    fn print_summary(&self, output: &mut Output, walkers: &[Walker], step_ms: f64) -> Outcome {
        let arrived = walkers.iter().filter(|walker| walker.has_arrived()).count();
        let step_ms = Digits::for_people(0.1).number(step_ms);
        if self.json {
            let mut states = BTreeMap::<String, usize>::new();
            for walker in walkers.iter().filter(|walker| !walker.has_left) {
                *states.entry(walker.status.state.to_string()).or_default() += 1;
            }
            return output.line(json!({"arrived": arrived, "step_ms": step_ms, "states": states}));
        }
        let late = walkers.iter().filter(|walker| walker.status.goal.is_some() && !walker.has_arrived());
        let late: Vec<_> =
            late.map(|walker| format!("line {}: {}", walker.asked.line, walker.status.state)).collect();
        output.line(format_args!("arrived: {arrived} of {}", arrived + late.len()))?;
        if !late.is_empty() {
            list(output, "not there", late.into_iter())?;
        }
        output.line(format_args!("a step: {step_ms} ms"))
    }

    fn draw_tracks(&self, world: &World, walkers: Vec<Walker>) -> Outcome {
        let Some(file) = &self.draw else { return Ok(()) };
        let mut sketch = world.sketch(&self.view.view(world, 0.0, None))?;
        let tracks = walkers.into_iter().map(|Walker { mut track, status, has_left, .. }| {
            track.push(status.position);
            (track, if has_left { 0.0 } else { status.radius })
        });
        sketch.add_tracks(tracks);
        Ok(sketch.save(file)?)
    }
}
