//! A Tiled map's objects as the areas, holes and exits of a point-and-click scene.

use std::path::Path;

use glam::DVec2;
use serde_json::Value;

use super::layer_tree::{self, Layer};
use super::objects;
use super::templates::Templates;
use crate::base::geom::{bounds, orient};
use crate::io::import::level::fields::{JsonFields, within};
use crate::io::import::text::quote;
use crate::values::error::{Error, Result};
use crate::worlds::areas::plan::{AreaOutline, AreaPlan, ExitOutline, MAX_POINTS};
use crate::worlds::platformer::level::{LARGEST, Material, Polygon, is_in_range};

pub fn parse(map: &Value, folder: &Path, names: &[&str], notes: &mut Vec<String>) -> Result<AreaPlan> {
    let (mut plan, mut holes, mut templates, mut skipped) =
        (AreaPlan::new(), Vec::new(), Templates::new(folder), 0);
    for layer in choose_layers(map, names)? {
        for instance in layer.contents.list("objects")? {
            let (object, _) = templates.complete(instance).map_err(within(layer.title()))?;
            let shape = objects::shape(&object).map_err(within(layer.title()))?;
            let Some(shape) = shape.filter(|shape| shape.is_closed && object.field("gid").is_none()) else {
                skipped += 1;
                continue;
            };
            let polygon = shape.moved(|point| point + layer.offset).points;
            if !polygon.iter().all(|&point| is_in_range(point)) {
                return Err(within(layer.title())(Error::invalid(format!(
                    "a shape is not within ±{LARGEST:e}"
                ))));
            }
            let id = match object.text("name") {
                "" => object.number("id")?.to_string(),
                name => name.into(),
            };
            let is = |class: &str| {
                ["type", "class"].iter().any(|key| object.text(key).eq_ignore_ascii_case(class))
            };
            if is("hole") {
                holes.push((id, polygon));
            } else if is("exit") {
                let [low, high] = bounds(polygon.iter().copied());
                plan.exits.push(ExitOutline { id, polygon, walk_to: low.midpoint(high) });
            } else {
                plan.areas.push(AreaOutline { id, rings: vec![polygon] });
            }
        }
    }
    if skipped > 0 {
        notes.push(format!(
            "{skipped} objects were skipped, since points, lines, text and tiles are not areas."
        ));
    }
    cut_holes(&mut plan, &holes, notes)?;
    Ok(plan)
}

fn choose_layers<'a>(map: &'a Value, names: &[&str]) -> Result<Vec<Layer<'a>>> {
    let mut layers = layer_tree::flatten(map)?;
    layers.retain(|layer| !layer.has_tiles());
    let is_called = |layer: &Layer, name: &str| {
        layer
            .labels
            .names
            .iter()
            .chain(&layer.labels.tags)
            .any(|own| own.to_lowercase() == name.to_lowercase())
    };
    let all: Vec<&str> = layers.iter().map(|layer| layer.contents.text("name")).collect();
    if let Some(name) = names.iter().find(|name| !layers.iter().any(|layer| is_called(layer, name))) {
        return Err(Error::unknown_name("object layer", name, all));
    }
    if names.is_empty() && all.len() > 1 {
        return Err(Error::invalid(format!(
            "it is not clear which layer holds the areas; give --layer once or more, from {all:?}"
        )));
    }
    layers.retain(|layer| names.is_empty() || names.iter().any(|name| is_called(layer, name)));
    Ok(layers)
}

/// Gives each hole to the areas that it overlaps.
fn cut_holes(plan: &mut AreaPlan, holes: &[(String, Vec<DVec2>)], notes: &mut Vec<String>) -> Result<()> {
    let rings = plan.areas.iter().map(|area| &area.rings[0]).chain(holes.iter().map(|(_, hole)| hole));
    if rings.map(Vec::len).sum::<usize>() > MAX_POINTS {
        return Err(Error::invalid(format!(
            "the areas and holes have more than the limit of {MAX_POINTS} points"
        )));
    }
    let polygon = |corners: &[DVec2]| Polygon { corners: corners.into(), material: Material::Solid };
    let outlines: Vec<Polygon> = plan.areas.iter().map(|area| polygon(&area.rings[0])).collect();
    for (id, corners) in holes {
        let hole = polygon(corners);
        let areas = plan.areas.iter_mut().zip(&outlines).filter(|(_, outline)| overlaps(&hole, outline));
        if areas.map(|(area, _)| area.rings.push(corners.clone())).count() == 0 {
            notes.push(format!("The hole {} is in no area.", quote(id)));
        }
    }
    Ok(())
}

/// Touching is not overlapping.
fn overlaps(hole: &Polygon, area: &Polygon) -> bool {
    let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| orient(a, b, c) * orient(a, b, d) < 0.0;
    let crosses =
        |side: [DVec2; 2]| area.sides().any(|other| straddles(side, other) && straddles(other, side));
    // One of these is just inside the polygon that the side belongs to.
    let beside = |[a, b]: [DVec2; 2]| [1e-6, -1e-6].map(|share| a.midpoint(b) + (b - a).perp() * share);
    let mut samples = hole.sides().chain(area.sides().take(1)).flat_map(beside);
    hole.sides().any(crosses) || samples.any(|point| area.contains(point) && hole.contains(point))
}
