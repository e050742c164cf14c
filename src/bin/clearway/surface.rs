//! `clearway surface`

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use clearway::{Surface, SurfaceOptions};

use crate::flags::MeshFlags;
use crate::output::{Outcome, Output, note, protect};
use crate::progress::Progress;
use crate::values::set;
use crate::worlds::surface::SurfaceSummary;

/// Build points and straight shots on the floors, walls and ceilings of a mesh
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  clearway surface level.obj -o spider.nav --spacing 1 --range 8 --radius 0.2"
)]
pub struct BuildSurface {
    /// A .obj, .gltf or .glb mesh
    #[arg(value_name = "MESH")]
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "F.nav")]
    output: PathBuf,
    /// The side of the grid of points [default: about 4,000 squares cover the mesh]
    #[arg(long, value_name = "D")]
    spacing: Option<f64>,
    /// The longest shot [default: six spacings]
    #[arg(long, value_name = "D")]
    range: Option<f64>,
    /// The most links that leave a point [default: 48]
    #[arg(long, value_name = "N")]
    neighbours: Option<usize>,
    /// The radius of the bot [default: 0]
    #[arg(long, value_name = "R")]
    radius: Option<f64>,
    /// Stick to both sides of each face, for a mesh whose winding cannot be trusted
    #[arg(long)]
    two_sided: bool,
    #[command(flatten)]
    mesh: MeshFlags,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl BuildSurface {
    pub fn options(&self) -> SurfaceOptions {
        let mut options = SurfaceOptions::new().two_sided(self.two_sided);
        options = set(options, self.spacing, SurfaceOptions::spacing);
        options = set(options, self.range, SurfaceOptions::range);
        options = set(options, self.neighbours, SurfaceOptions::neighbours);
        options = set(options, self.radius, SurfaceOptions::radius);
        self.mesh.apply(options, SurfaceOptions::up, SurfaceOptions::scale)
    }

    pub fn run(self, output: &mut Output) -> Outcome {
        protect(&self.file, &self.output)?;
        let (progress, started) = (Progress::start(), Instant::now());
        let surface = Surface::import(&self.file, &self.options().on_stage(progress.listener()));
        drop(progress);
        let (surface, milliseconds) = (surface?, started.elapsed().as_micros() as f64 / 1000.0);
        surface.notes().iter().for_each(note);
        surface.save(&self.output)?;
        let summary = SurfaceSummary::of(&surface);
        if !self.json {
            return output.line(format_args!(
                "{}: {summary}, read and built in {milliseconds:.1} ms",
                self.output.display()
            ));
        }
        let mut report = summary.to_json();
        report["build_ms"] = milliseconds.into();
        output.line(report)
    }
}
