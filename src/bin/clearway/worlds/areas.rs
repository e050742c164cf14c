//! Areas joined by gates.

use clearway::{AreaGate, Areas, GateRoute, Island};
use serde_json::{Value, json};

use super::InfoFlags;
use super::{grain_within, islands};
use crate::output::{Digits, Outcome, Output, list};

pub fn describe(areas: &Areas, request: &InfoFlags, output: &mut Output) -> Outcome {
    let islands = areas.islands(request.radius)?;
    if request.json {
        let mut answer = summary(areas, &islands);
        if request.matrix {
            let digits = Digits::for_machines(grain_within(areas.bounds()));
            let entry = |route: Option<GateRoute>| {
                route.map(|route| json!({"cost": digits.number(route.cost), "next": route.next}))
            };
            answer["matrix"] = rows(areas).map(|row| Value::from_iter(row.map(entry))).collect();
        }
        return output.line(answer);
    }
    let digits = Digits::for_people(grain_within(areas.bounds()) * 100.0);
    list(output, "areas", areas.areas().map(|id| id.escape_debug().to_string()))?;
    let gate = |AreaGate { name, ends: [from, to], is_open, .. }| {
        format!(
            "{}: {} to {}{}",
            name.escape_debug(),
            digits.text(from),
            digits.text(to),
            if is_open { "" } else { ", closed" }
        )
    };
    list(output, "gates", areas.gates().map(gate))?;
    list(
        output,
        "exits",
        areas.exits().map(|(id, walk_to)| format!("{}: walk to {}", id.escape_debug(), digits.text(walk_to))),
    )?;
    islands::write(output, request.radius, &islands, digits)?;
    if request.matrix { write_matrix(output, areas, digits) } else { Ok(()) }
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
    let digits = Digits::for_machines(grain_within(areas.bounds()));
    let gate = |gate: AreaGate| json!({"id": gate.name, "between": gate.between, "segment": gate.ends.map(|end| digits.point(end)), "open": gate.is_open});
    json!({
        "kind": "areas",
        "bounds": areas.bounds().map(|corner| digits.point(corner)),
        "areas": Value::from_iter(areas.areas()),
        "gates": Value::from_iter(areas.gates().map(gate)),
        "exits": Value::from_iter(areas.exits().map(|(id, walk_to)| json!({"id": id, "walk_to": *walk_to}))),
        "obstacles": Value::from_iter(areas.obstacles().map(|(id, _)| id)),
        "islands": islands::to_json(islands, digits),
    })
}
