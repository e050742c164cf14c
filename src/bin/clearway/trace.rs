//! `clearway trace`

use clap::Args;
use clearway::Point;
use serde_json::json;

use crate::answers::status_of;
use crate::changes::Changes;
use crate::flags::AgentFlags;
use crate::output::{Digits, Outcome, Output};
use crate::source::WorldSource;
use crate::values::point;
use crate::worlds::grain;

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
    /// Sweep a fan this wide, and report the nearest hit and the most open direction
    #[arg(long, value_name = "DEGREES")]
    cone: Option<f64>,
    #[command(flatten)]
    agent: AgentFlags,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    source: WorldSource,
}

impl Trace {
    pub fn run(self, output: &mut Output) -> Outcome {
        let world = self.source.open(&self.changes)?;
        let digits = if self.json { Digits::for_machines } else { Digits::for_people };
        let (lengths, directions) = (digits(grain(&world)), digits(1.0));
        let query = self.agent.query();
        let traced = match self.cone {
            Some(degrees) => {
                world.trace_cone(self.from, self.to, degrees, &query).map(|cone| (cone.nearest, Some(cone)))
            }
            None => world.trace(self.from, self.to, &query).map(|hit| (hit, None)),
        };
        let (hit, cone) = match traced {
            Ok(traced) => traced,
            Err(error) => {
                let status = status_of(&error)?;
                output.line(if self.json { json!({"status": status}).to_string() } else { status.into() })?;
                return Err(error.into());
            }
        };
        if self.json {
            let mut answer = hit.map_or(json!({"hit": false}), |hit| {
                let (point, normal) = (lengths.point(hit.point), directions.point(hit.normal));
                json!({"hit": true, "point": point, "normal": normal, "distance": lengths.number(hit.distance)})
            });
            if let Some(cone) = cone {
                answer["open_direction"] = directions.point(cone.open_direction).into();
                answer["open_distance"] = lengths.number(cone.open_distance).into();
            }
            return output.line(answer);
        }
        output.line(hit.map_or("clear".into(), |hit| {
            let (point, normal) = (lengths.text(hit.point), directions.text(hit.normal));
            format!("hit at {point} after {}, normal {normal}", lengths.number(hit.distance))
        }))?;
        let Some(cone) = cone else { return Ok(()) };
        let (direction, distance) =
            (directions.text(cone.open_direction), lengths.number(cone.open_distance));
        output.line(format_args!("most open towards {direction}, for {distance}"))
    }
}
