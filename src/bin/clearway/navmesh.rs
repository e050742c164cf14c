//! `clearway navmesh`

use std::path::PathBuf;

use clap::Args;
use clearway::{Flaw, FlawKind, Navmesh, NavmeshOptions, World};
use serde_json::{Value, json};

use crate::changes::Changes;
use crate::flags::MeshFlags;
use crate::output::{Digits, Outcome, Output, note, protect, warn};
use crate::values::set;
use crate::worlds::contents::warn_of_loose;
use crate::worlds::grain_within;
use crate::worlds::navmesh::{summary, write_summary};

/// How many positions a warning gives. The JSON has them all.
const POSITIONS: usize = 5;

/// Import a navigation mesh that an artist or an engine made
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  clearway navmesh level.nav.obj -o level.nav --weight swamp=5 --close drawbridge"
)]
pub struct BuildNavmesh {
    /// A .obj, .gltf or .glb mesh whose every face is walkable
    #[arg(value_name = "MESH")]
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "F.nav")]
    output: PathBuf,
    /// Join vertices this near each other or another face's edge [default: 0.001, less for a small mesh]
    #[arg(long, value_name = "D")]
    weld: Option<f64>,
    /// Join edges that meet from above and are this close in height [default: 0.5, only across an upright face]
    #[arg(long, value_name = "S")]
    step: Option<f64>,
    #[command(flatten)]
    mesh: MeshFlags,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
}

/// A flaw's name in JSON, and what a warning says of it.
fn words(kind: FlawKind) -> (&'static str, &'static str) {
    match kind {
        FlawKind::Degenerate => ("degenerate", "left out for having no area"),
        FlawKind::Duplicate => ("duplicate", "left out as a copy"),
        FlawKind::Upright => ("upright", "left out for standing on edge (see --up and --step)"),
        FlawKind::Overlapping => {
            ("overlapping", "not joined to the face beneath (see --weld, or bake the mesh)")
        }
        _ => ("non-manifold", "not joined along an edge where another face overlaps"),
    }
}

impl BuildNavmesh {
    pub fn options(&self) -> NavmeshOptions {
        let options =
            set(set(NavmeshOptions::new(), self.weld, NavmeshOptions::weld), self.step, NavmeshOptions::step);
        self.mesh.apply(options, NavmeshOptions::up, NavmeshOptions::scale)
    }

    pub fn run(self, output: &mut Output) -> Outcome {
        protect(&self.file, &self.output)?;
        self.changes.files.protect_from(&self.output)?;
        let mut navmesh = Navmesh::import(&self.file, &self.options())?;
        self.changes.files.read()?.apply(|edit| navmesh.edit(edit))?;
        let mut world = World::from(navmesh);
        self.changes.apply_for_good(&mut world)?;
        warn_of_loose(&world.loose_links());
        let World::Navmesh(navmesh) = world else { unreachable!("changes keep a world's kind") };
        navmesh.save(&self.output)?;
        let Some(report) = navmesh.report() else { return Ok(()) };
        navmesh.notes().iter().for_each(note);
        let digits = Digits::for_people(grain_within(navmesh.bounds()));
        for flaws in report.flaws.chunk_by(|a, b| a.kind == b.kind) {
            let ((name, outcome), count) = (words(flaws[0].kind), flaws.len());
            let positions: Vec<String> =
                flaws.iter().take(POSITIONS).map(|flaw| digits.text(flaw.position)).collect();
            let (faces, more) = (
                if count == 1 { "face" } else { "faces" },
                if count > POSITIONS { "; --json lists the rest" } else { "" },
            );
            warn(format_args!("{count} {name} {faces} {outcome}, at {}{more}", positions.join("; ")));
        }
        let islands = navmesh.islands(0.0)?;
        if !self.json {
            let (file, welded, closed) = (self.output.display(), report.welded, report.t_junctions);
            output.line(format_args!("{file}: {welded} vertices welded, {closed} T-junctions closed"))?;
            return write_summary(output, &navmesh, 0.0, &islands);
        }
        let flaw = |flaw: &Flaw| json!({"kind": words(flaw.kind).0, "triangle": flaw.triangle, "position": digits.point(flaw.position)});
        let mut answer = summary(&navmesh, &islands);
        (answer["welded"], answer["t_junctions"]) = (report.welded.into(), report.t_junctions.into());
        answer["flaws"] = Value::from_iter(report.flaws.iter().map(flaw));
        output.line(answer)
    }
}
