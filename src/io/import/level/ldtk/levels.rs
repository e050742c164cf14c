//! Which levels of an LDtk project make up the map.

use std::collections::BTreeSet;

use glam::DVec2;
use serde_json::Value;

use crate::io::import::level::fields::JsonFields;
use crate::io::import::level::options::LevelOptions;
use crate::io::import::text::quote;
use crate::values::error::{Error, Result};

#[derive(Clone, Copy)]
struct LdtkLevel<'a> {
    contents: &'a Value,
    origin: DVec2,
    depth: i32,
    /// Levels fit together only within one world, and only where its layout places them.
    space: (usize, Option<usize>),
}

/// The levels to read, each with the position of its corner.
pub fn choose<'a>(
    project: &'a Value,
    options: &LevelOptions,
    notes: &mut Vec<String>,
) -> Result<Vec<(&'a Value, DVec2)>> {
    let mut levels = list(project)?;
    let depths: BTreeSet<i32> = levels.iter().map(|level| level.depth).collect();
    let depth = options.depth.or((options.levels.is_empty() && depths.len() > 1).then_some(0));
    if let Some(depth) = depth {
        if !depths.contains(&depth) {
            return Err(Error::invalid(format!(
                "no level is at depth {depth}; give --depth, from {depths:?}"
            )));
        }
        levels.retain(|level| level.depth == depth);
        if options.depth.is_none() {
            notes.push(format!(
                "The levels are at the depths {depths:?}, and depth 0 was read; --depth or --level chooses."
            ));
        }
    }
    if !options.levels.is_empty() {
        let named = |name: &String| {
            let found =
                levels.iter().find(|level| level.contents.text("identifier").eq_ignore_ascii_case(name));
            let place = depth.map_or(String::new(), |depth| format!(" at depth {depth}"));
            let missing =
                || format!("no level{place} is called {}; the levels are {}", quote(name), names(&levels));
            found.copied().ok_or_else(|| Error::invalid(missing()))
        };
        levels = options.levels.iter().map(named).collect::<Result<_>>()?;
    }
    if levels.iter().any(|level| level.space != levels[0].space) {
        return Err(Error::invalid(format!(
            "the levels do not form one map; give --level, from {}",
            names(&levels)
        )));
    }
    Ok(levels.iter().map(|level| (level.contents, level.origin)).collect())
}

fn list(project: &Value) -> Result<Vec<LdtkLevel<'_>>> {
    let mut levels = Vec::new();
    for (index, world) in [project].into_iter().chain(project.list("worlds")?).enumerate() {
        let is_placed = !world.text("worldLayout").starts_with("Linear");
        for contents in world.list("levels")? {
            let origin = if is_placed { contents.pair(["worldX", "worldY"])? } else { DVec2::ZERO };
            let (depth, space) =
                (contents.number("worldDepth")? as i32, (index, (!is_placed).then_some(levels.len())));
            levels.push(LdtkLevel { contents, origin, depth, space });
        }
    }
    Ok(levels)
}

fn names(levels: &[LdtkLevel]) -> String {
    levels.iter().map(|level| quote(level.contents.text("identifier"))).collect::<Vec<_>>().join(", ")
}
