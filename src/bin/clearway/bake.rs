//! `clearway bake`

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use crate::changes::EditFiles;
use crate::output::{Outcome, Output, milliseconds};
use crate::source::WorldSource;
use crate::worlds::contents::warn_of_loose;

/// Bake corridors from a mesh, heightmap, depth image, plan, grid map, ROS map or top-down tile map
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  clearway bake level.obj -o level.nav --cell 0.1 --height 2"
)]
#[command(mut_arg("file", |file| file.value_name("INPUT").help("A .obj, .gltf or .glb mesh, an image, a Moving AI .map, a ROS .yaml, or a Tiled or LDtk map")))]
pub struct Bake {
    /// The file to write
    #[arg(short, long, value_name = "F.nav")]
    output: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    edits: EditFiles,
    #[command(flatten)]
    pub source: WorldSource,
}

impl Bake {
    pub fn run(self, output: &mut Output) -> Outcome {
        self.source.protect_from(&self.output)?;
        self.edits.protect_from(&self.output)?;
        let (edits, mut map) = (self.edits.read()?, self.source.bake(self.json)?);
        edits.apply(|edit| map.edit(edit))?;
        map.save(&self.output)?;
        warn_of_loose(&map.loose_links());
        let Some(report) = map.report() else { return Ok(()) };
        let ([columns, rows], cell, total) = (map.cells(), map.cell_size(), milliseconds(report.duration));
        if !self.json {
            let (file, device) = (self.output.display(), report.adapter.as_deref().unwrap_or("the CPU"));
            return output.line(format_args!(
                "{file}: {columns}×{rows} cells of {cell}, {} waypoints, baked in {total:.1} ms on {device}",
                map.waypoint_count()
            ));
        }
        output.line(json!({
            "backend": if report.adapter.is_some() { "gpu" } else { "cpu" },
            "adapter": report.adapter,
            "cells": [columns, rows],
            "cell": cell,
            "waypoints": map.waypoint_count(),
            "read_back_bytes": report.bytes_read_back,
            "bake_ms": total,
            "stages_ms": Value::from_iter(report.stages.iter().map(|&(name, duration)| (name, milliseconds(duration)))),
        }))
    }
}
