//! `clearway trace`

use clap::Args;
use clearway::Point;
use serde_json::json;

use crate::output::{Digits, Outcome, Output};
use crate::path::{AgentFlags, status_of};
use crate::source::Source;
use crate::values::point;

/// Move in a straight line, and report what is in the way
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  clearway trace level.nav --from 1,0,2 --to 9,0,2 --radius 0.4"
)]
pub struct Trace {
    /// The start, such as 3,4 or 3,-0.5,4
    #[arg(long, value_name = "P", value_parser = point, allow_hyphen_values = true)]
    from: Point,
    /// The point to move towards
    #[arg(long, value_name = "P", value_parser = point, allow_hyphen_values = true)]
    to: Point,
    #[command(flatten)]
    agent: AgentFlags,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
}

impl Trace {
    pub fn run(self, output: &mut Output) -> Outcome {
        let world = self.source.open()?;
        let digits = if self.json { Digits::for_machines } else { Digits::for_people };
        let (lengths, directions) = (digits(world.grain()), digits(1.0));
        match world.trace(self.from, self.to, &self.agent.query()) {
            Ok(None) if self.json => output.line(json!({"hit": false})),
            Ok(None) => output.line("clear"),
            Ok(Some(hit)) if self.json => {
                output.line(json!({"hit": true, "point": lengths.point(hit.point), "normal": directions.point(hit.normal), "distance": lengths.number(hit.distance)}))
            }
            Ok(Some(hit)) => output.line(format_args!("hit at {} after {}, normal {}", lengths.text(hit.point), lengths.number(hit.distance), directions.text(hit.normal))),
            Err(error) => {
                let status = status_of(&error)?;
                output.line(if self.json { json!({"status": status}).to_string() } else { status.into() })?;
                Err(error.into())
            }
        }
    }
}
