//! Areas joined by gates.

use clearway::{
    AreaGate, Areas, Cone, GateRoute, Graph, Hit, Island, Path, Point, Query, QueryError, Sketch, View,
};
use serde_json::{Value, json};

use super::{World, grain_within, islands};
use crate::info::{Info, list};
use crate::output::{Digits, Outcome, Output};

impl World for Areas {
    fn dimensions(&self) -> usize {
        2
    }

    fn grain(&self) -> f64 {
        grain_within(self.bounds())
    }

    fn has_gates(&self) -> bool {
        true
    }

    fn paths(&self, queries: &[(Point, Point, Query)]) -> Vec<Result<Path, QueryError>> {
        self.paths(queries)
    }

    fn trace(&self, from: Point, to: Point, query: &Query) -> Result<Option<Hit>, QueryError> {
        self.trace(from, to, query)
    }

    fn trace_cone(&self, from: Point, to: Point, degrees: f64, query: &Query) -> Result<Cone, QueryError> {
        self.trace_cone(from, to, degrees, query)
    }

    fn sketch(&self, view: &View) -> clearway::Result<Sketch> {
        self.sketch(view)
    }

    fn graph(&self) -> Graph {
        self.graph()
    }

    fn set_open(&mut self, names: &[String], is_open: bool) -> Outcome {
        Ok(names.iter().try_for_each(|name| self.set_open(name, is_open))?)
    }

    fn describe(&self, request: &Info, output: &mut Output) -> Outcome {
        let islands = self.islands(request.radius)?;
        if request.json {
            let mut answer = summary(self, &islands);
            if request.matrix {
                let digits = Digits::for_machines(self.grain());
                let entry = |route: Option<GateRoute>| {
                    route.map(|route| json!({"cost": digits.number(route.cost), "next": route.next}))
                };
                answer["matrix"] = rows(self).map(|row| Value::from_iter(row.map(entry))).collect();
            }
            return output.line(answer);
        }
        let digits = Digits::for_people(self.grain() * 100.0);
        list(output, "areas", self.areas().map(|id| id.escape_debug().to_string()))?;
        let gate = |AreaGate { name, ends: [from, to], is_open, .. }| {
            format!(
                "{}: {} to {}{}",
                name.escape_debug(),
                digits.text(from),
                digits.text(to),
                if is_open { "" } else { ", closed" }
            )
        };
        list(output, "gates", self.gates().map(gate))?;
        list(
            output,
            "exits",
            self.exits()
                .map(|(id, walk_to)| format!("{}: walk to {}", id.escape_debug(), digits.text(walk_to))),
        )?;
        islands::write(output, request.radius, &islands, digits)?;
        if request.matrix { write_matrix(output, self, digits) } else { Ok(()) }
    }
}

fn rows(areas: &Areas) -> impl Iterator<Item = impl Iterator<Item = Option<GateRoute>>> {
    let count = areas.gates().len();
    (0..count).map(move |from| (0..count).map(move |to| areas.gate_route(from, to)))
}

fn write_matrix(output: &mut Output, areas: &Areas, digits: Digits) -> Outcome {
    let names: Vec<String> = areas.gates().map(|gate| gate.name.escape_debug().to_string()).collect();
    let cell = |route: Option<GateRoute>| match route {
        Some(route) if route.cost > 0.0 => format!("{} ({})", digits.number(route.cost), names[route.next]),
        Some(_) => "0".into(),
        None => "-".into(),
    };
    let width = rows(areas)
        .flatten()
        .map(cell)
        .chain(names.iter().cloned())
        .map(|cell| cell.chars().count())
        .max()
        .unwrap_or(0);
    let line = |first: &str, cells: Vec<String>| {
        let cells: String = [first]
            .into_iter()
            .chain(cells.iter().map(String::as_str))
            .map(|cell| format!("  {cell:width$}"))
            .collect();
        cells.trim_end().to_owned()
    };
    output.line("matrix: the cost from each row's gate to each column's (and the gate to take next)")?;
    output.line(line("", names.clone()))?;
    names.iter().zip(rows(areas)).try_for_each(|(name, row)| output.line(line(name, row.map(cell).collect())))
}

pub fn summary(areas: &Areas, islands: &[Island]) -> Value {
    let digits = Digits::for_machines(areas.grain());
    let gate = |gate: AreaGate| json!({"id": gate.name, "between": gate.between, "segment": gate.ends.map(|end| digits.point(end)), "open": gate.is_open});
    json!({
        "kind": "areas",
        "bounds": areas.bounds().map(|corner| digits.point(corner)),
        "areas": Value::from_iter(areas.areas()),
        "gates": Value::from_iter(areas.gates().map(gate)),
        "exits": Value::from_iter(areas.exits().map(|(id, walk_to)| json!({"id": id, "walk_to": *walk_to}))),
        "islands": islands::to_json(islands, digits),
    })
}
