//! Platformer graphs.

use std::collections::HashSet;
use std::fmt;

use clearway::{Graph, Hit, MoveKind, Path, Platformer, Point, Query, QueryError, Sketch, View};
use serde_json::{Value, json};

use super::World;
use crate::info::Info;
use crate::output::{Digits, Outcome, Output};

impl World for Platformer {
    fn dimensions(&self) -> usize {
        2
    }

    fn grain(&self) -> f64 {
        self.spacing()
    }

    fn has_moves(&self) -> bool {
        true
    }

    fn paths(&self, queries: &[(Point, Point, Query)]) -> Vec<Result<Path, QueryError>> {
        self.paths(queries)
    }

    fn trace(&self, _: Point, _: Point, _: &Query) -> Result<Option<Hit>, QueryError> {
        Err(QueryError::Invalid("a platformer graph has no straight moves to trace; use `clearway path`"))
    }

    fn sketch(&self, view: &View) -> clearway::Result<Sketch> {
        self.sketch(view)
    }

    fn graph(&self) -> Graph {
        self.graph()
    }

    fn describe(&self, request: &Info, output: &mut Output) -> Outcome {
        let summary = Summary::of(self);
        if request.json {
            return output.line(summary.to_json());
        }
        let digits = Digits::for_people(self.spacing());
        let ([low, high], spacing) =
            (self.bounds().map(|corner| digits.text(corner)), digits.number(self.spacing()));
        output.line(format_args!("platformer: from {low} to {high}, spacing {spacing}\n{summary}"))
    }
}

pub struct Summary<'a> {
    world: &'a Platformer,
    waypoints: usize,
    groups: usize,
    links: [(MoveKind, usize); 4],
}

impl<'a> Summary<'a> {
    pub fn of(world: &'a Platformer) -> Self {
        let graph = world.graph();
        let count = |kind| (kind, graph.edges().filter(|edge| edge.kind == Some(kind)).count());
        Self {
            world,
            waypoints: graph.nodes().len(),
            groups: graph.nodes().map(|node| node.group).collect::<HashSet<_>>().len(),
            links: [MoveKind::Walk, MoveKind::Jump, MoveKind::Drop, MoveKind::Climb].map(count),
        }
    }

    pub fn to_json(&self) -> Value {
        json!({
            "kind": "platformer",
            "bounds": self.world.bounds().map(|corner| corner.to_vec()),
            "spacing": self.world.spacing(),
            "waypoints": self.waypoints,
            "groups": self.groups,
            "links": Value::from_iter(self.links.map(|(kind, count)| (kind.to_string(), count))),
        })
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} waypoints in {} groups", self.waypoints, self.groups)?;
        self.links.iter().try_for_each(|(kind, count)| write!(formatter, ", {count} {kind}s"))
    }
}
