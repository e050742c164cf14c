//! Baked corridors.

use clearway::{Gate, Island, Map, Up};
use serde_json::{Value, json};

use super::InfoFlags;
use super::islands;
use crate::output::{Digits, Outcome, Output, list};

pub fn describe(map: &Map, request: &InfoFlags, output: &mut Output) -> Outcome {
    let (mut islands, mut bottlenecks) = (map.islands(request.radius)?, map.bottlenecks(request.radius)?);
    if let Some(([low, high], up)) = request.heights.zip(map.up()) {
        let axis = if up == Up::Y { 1 } else { 2 };
        islands.retain(|island| island.heights[0] <= high && island.heights[1] >= low);
        bottlenecks.retain(|gate| gate.ends.iter().any(|end| (low..=high).contains(&end[axis])));
    }
    if request.json {
        output.line(to_json(map, &islands, &bottlenecks))
    } else {
        to_text(output, map, request.radius, &islands, &bottlenecks)
    }
}

fn to_text(output: &mut Output, map: &Map, radius: f64, islands: &[Island], bottlenecks: &[Gate]) -> Outcome {
    let (digits, graph) = (Digits::for_people(map.cell_size() * 100.0), map.graph());
    let ([columns, rows], [low, high]) = (map.cells(), map.bounds().map(|corner| digits.text(corner)));
    output.line(format_args!(
        "corridors: {columns}×{rows} cells of {}, from {low} to {high}",
        map.cell_size()
    ))?;
    output.line(format_args!(
        "waypoints: {}, with {} links",
        graph.nodes().len(),
        graph.edges().len() / 2
    ))?;
    islands::write(output, radius, islands, digits)?;
    if bottlenecks.is_empty() {
        return Ok(());
    }
    let gaps = bottlenecks.iter().map(|gate| {
        format!(
            "{} wide, from {} to {}",
            digits.number(gate.width),
            digits.text(gate.ends[0]),
            digits.text(gate.ends[1])
        )
    });
    list(output, "gaps too narrow to join them", gaps)
}

fn to_json(map: &Map, islands: &[Island], bottlenecks: &[Gate]) -> Value {
    let (digits, graph) = (Digits::for_machines(map.cell_size()), map.graph());
    let bottleneck = |gate: &Gate| json!({"width": digits.number(gate.width), "ends": gate.ends.map(|end| digits.point(end))});
    json!({
        "kind": "corridors",
        "cells": map.cells(),
        "cell": map.cell_size(),
        "bounds": map.bounds().map(|corner| digits.point(corner)),
        "waypoints": graph.nodes().len(),
        "links": graph.edges().len() / 2,
        "obstacles": Value::from_iter(map.obstacles().map(|(id, _)| id)),
        "islands": islands::to_json(islands, digits),
        "bottlenecks": Value::from_iter(bottlenecks.iter().map(bottleneck)),
    })
}
