//! Platformer graphs.

use std::collections::HashSet;
use std::fmt;

use clearway::{MoveKind, Platformer};
use serde_json::{Value, json};

use super::InfoFlags;
use crate::output::{Digits, Outcome, Output};

pub fn describe(platformer: &Platformer, request: &InfoFlags, output: &mut Output) -> Outcome {
    let summary = PlatformerSummary::of(platformer);
    if request.json {
        return output.line(summary.to_json());
    }
    let digits = Digits::for_people(platformer.spacing());
    let ([low, high], spacing) =
        (platformer.bounds().map(|corner| digits.text(corner)), digits.number(platformer.spacing()));
    output.line(format_args!("platformer: from {low} to {high}, spacing {spacing}\n{summary}"))
}

pub struct PlatformerSummary<'a> {
    world: &'a Platformer,
    waypoints: usize,
    groups: usize,
    links: Vec<(MoveKind, usize)>,
}

impl<'a> PlatformerSummary<'a> {
    pub fn of(world: &'a Platformer) -> Self {
        let graph = world.graph();
        let count = |kind| (kind, graph.edges().filter(|edge| edge.kind == Some(kind)).count());
        let usual = [MoveKind::Walk, MoveKind::Jump, MoveKind::Drop, MoveKind::Climb].map(count);
        let optional = Some(count(MoveKind::DropThrough)).filter(|&(_, count)| count > 0);
        Self {
            world,
            waypoints: graph.nodes().len(),
            groups: graph.nodes().map(|node| node.group).collect::<HashSet<_>>().len(),
            links: usual.into_iter().chain(optional).collect(),
        }
    }

    pub fn to_json(&self) -> Value {
        json!({
            "kind": "platformer",
            "bounds": self.world.bounds().map(|corner| corner.to_vec()),
            "spacing": self.world.spacing(),
            "waypoints": self.waypoints,
            "groups": self.groups,
            "links": Value::from_iter(self.links.iter().map(|&(kind, count)| (kind.to_string(), count))),
        })
    }
}

impl fmt::Display for PlatformerSummary<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} waypoints in {} groups", self.waypoints, self.groups)?;
        self.links.iter().try_for_each(|(kind, count)| write!(formatter, ", {count} {kind}s"))
    }
}
