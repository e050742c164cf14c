//! The agents of a crowd, as JSON Lines.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::text::{self, error_at, quote};
use super::{edits, file, json};
use crate::values::agent::Agent;
use crate::values::edit::Edit;
use crate::values::error::{Error, Result};
use crate::values::point::Point;

/// One agent from a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AgentLine {
    /// What to add to a crowd.
    pub agent: Agent,
    /// How near its goal counts as there, in world units. The default is twice its radius.
    pub within: f64,
    /// Whether it is to be removed once it is there.
    pub leaves: bool,
    /// The line of the file, counted from 1.
    pub line: usize,
}

/// A change to the world from a file of agents.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EditLine {
    /// The second at which it is made.
    pub time: f64,
    /// What changes.
    pub edit: Edit,
    /// The line of the file, counted from 1.
    pub line: usize,
}

/// What a file says of a crowd.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CrowdScript {
    /// In the file's order.
    pub agents: Vec<AgentLine>,
    /// In order of time.
    pub edits: Vec<EditLine>,
}

impl CrowdScript {
    /// Reads JSON Lines such as `{"from": [1, 2], "to": [18, 2], "radius": 0.3, "speed": 1.34}`.
    ///
    /// Only `from` is needed. The other keys are `acceleration`, `priority`, `within`, `leaves`, `weights`, `close` and
    /// `agent_height`, and any more are ignored. `{"time": 5, "edit": {…}}` is an edit.
    /// A malformed line is an error that names the line.
    pub fn import(path: impl AsRef<Path>) -> Result<Self> {
        parse(&file::read(path.as_ref())?).map_err(|error| error.in_file(path.as_ref()))
    }
}

#[derive(Deserialize)]
struct AgentJson {
    #[serde(alias = "From", alias = "FROM")]
    from: Option<Vec<f64>>,
    #[serde(alias = "To", alias = "TO")]
    to: Option<Vec<f64>>,
    #[serde(alias = "Radius", alias = "RADIUS")]
    radius: Option<f64>,
    #[serde(alias = "Speed", alias = "SPEED")]
    speed: Option<f64>,
    #[serde(alias = "Acceleration", alias = "ACCELERATION")]
    acceleration: Option<f64>,
    #[serde(alias = "Priority", alias = "PRIORITY")]
    priority: Option<f64>,
    #[serde(alias = "Within", alias = "WITHIN")]
    within: Option<f64>,
    #[serde(alias = "Leaves", alias = "LEAVES")]
    leaves: Option<bool>,
    weights: Option<BTreeMap<String, f64>>,
    close: Option<Vec<String>>,
    agent_height: Option<f64>,
    time: Option<Value>,
    edit: Option<Value>,
}

pub(super) fn parse(bytes: &[u8]) -> Result<CrowdScript> {
    let (text, mut script) = (text::decode(bytes)?, CrowdScript::default());
    for (line, content) in text::lines(&text).filter(|(_, content)| !text::is_comment(content)) {
        add_line(&mut script, line, content).map_err(|cause| error_at(line, cause))?;
    }
    script.edits.sort_by(|a, b| a.time.total_cmp(&b.time));
    Ok(script)
}

fn add_line(script: &mut CrowdScript, line: usize, content: &str) -> Result<()> {
    if !content.starts_with('{') {
        let example = r#"{"from": [1, 2], "to": [3, 4]}"#;
        return Err(Error::invalid(format!("an agent is one line like {example}, not {}", quote(content))));
    }
    let fields: AgentJson = serde_json::from_str(content).map_err(json::in_line)?;
    json::check_keys_are_unique(content).map_err(json::in_line)?;
    match &fields.edit {
        Some(edit) if fields.from.is_none() => {
            let time = fields.time.as_ref().and_then(Value::as_f64).filter(|&time| time >= 0.0);
            let time =
                time.ok_or_else(|| Error::invalid("an edit needs a \"time\" in seconds, 0 or more"))?;
            script.edits.push(EditLine { time, edit: edits::from_value(edit)?, line });
        }
        Some(Value::Object(_)) => return Err(Error::invalid("an edit and an agent need a line each")),
        _ if fields.time.as_ref().and_then(Value::as_f64).is_some_and(|time| time.abs() > 0.0) => {
            return Err(Error::invalid("only an edit can have a \"time\": every agent starts at 0"));
        }
        _ => script.agents.push(read_agent(line, fields)?),
    }
    Ok(())
}

fn read_agent(line: usize, json: AgentJson) -> Result<AgentLine> {
    let from = json.from.ok_or_else(|| Error::invalid("missing field `from`"))?;
    let mut agent = Agent::new(Point::try_from(&from[..])?);
    agent.filter.weights = json.weights.unwrap_or_default();
    agent.filter.closed.extend(json.close.into_iter().flatten());
    agent.filter.agent_height = json.agent_height;
    agent.filter.check()?;
    agent.goal = json.to.map(|to| Point::try_from(&to[..])).transpose()?;
    (agent.radius, agent.speed) = (json.radius.unwrap_or(agent.radius), json.speed.unwrap_or(agent.speed));
    agent.acceleration = json.acceleration;
    agent.check()?;
    let (priority, within) = (json.priority.unwrap_or(0.0), json.within.unwrap_or(2.0 * agent.radius));
    agent.priority = priority as u8;
    if f64::from(agent.priority) != priority {
        return Err(Error::invalid(format!("a priority is a whole number from 0 to 255, not {priority}")));
    }
    if within <= 0.0 {
        return Err(Error::invalid(format!("\"within\" must be above 0, not {within}")));
    }
    Ok(AgentLine { agent, within, leaves: json.leaves.unwrap_or(false), line })
}
