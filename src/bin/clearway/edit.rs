//! `clearway edit`

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use clearway::{Point, World};
use serde_json::json;

use crate::changes::Changes;
use crate::output::{Digits, Failure, Outcome, Output, milliseconds, note};
use crate::source::WorldSource;
use crate::worlds::grain;

/// Add, move and remove obstacles, or bake a box of a map again from a changed level
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Examples:\n  clearway edit level.nav -o crated.nav --edits crates.json\n  \
                  clearway edit level.nav -o level.nav --rebake breached.obj --bounds 8,2,12,6"
)]
#[command(mut_arg("bounds", |bounds| bounds.requires("rebake").help_heading(None::<&str>).help("Two corners of the box to bake again, on every storey: X0,Z0,X1,Z1 in plan, or X0,Y0,Z0,X1,Y1,Z1")))]
pub struct EditWorld {
    /// The file to write, which may be the .nav file that is read
    #[arg(short, long, value_name = "F.nav")]
    output: PathBuf,
    /// The changed level. It is baked with the map's own options, before any edits
    #[arg(long, value_name = "LEVEL", requires = "bounds")]
    rebake: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    source: WorldSource,
}

impl EditWorld {
    pub fn run(mut self, output: &mut Output) -> Outcome {
        let rebake = self.rebake.take().map(|file| self.source.split_off(file));
        let unbaked = Some(&self.source).filter(|source| !source.is_baked());
        let mut levels = rebake.iter().map(|(level, _)| level).chain(unbaked);
        levels.try_for_each(|level| level.protect_from(&self.output))?;
        self.changes.files.protect_from(&self.output)?;
        let (edits, mut world) = (self.changes.files.read()?, self.source.load_or_bake()?);
        let (mut started, mut changes) = (Instant::now(), Vec::new());
        if let Some((level, Some([corner, opposite]))) = rebake {
            let World::Corridors(map) = &mut world else {
                return Err(Failure::Usage("--rebake needs a baked map".into()));
            };
            let scene = level.scene_for(map)?;
            started = Instant::now();
            changes.push(map.rebake(&scene, corner, opposite)?);
            map.notes().iter().for_each(note);
        }
        changes.extend(edits.apply(|edit| world.edit(edit))?);
        self.changes.apply(&mut world)?;
        let time = milliseconds(started.elapsed());
        world.save(&self.output)?;

        let (touched, count) =
            (changes.iter().filter_map(|change| change.bounds).reduce(union), world.obstacles().count());
        if self.json {
            let digits = Digits::for_machines(grain(&world));
            let bounds = touched.map(|corners| corners.map(|corner| digits.point(corner)));
            return output.line(json!({"edit_ms": time, "bounds": bounds, "obstacles": count}));
        }
        let (file, digits) = (self.output.display(), Digits::for_people(grain(&world) * 100.0));
        let place =
            touched.map(|[low, high]| format!(", from {} to {}", digits.text(low), digits.text(high)));
        output.line(format_args!(
            "{file}: edited in {time:.2} ms{}; obstacles: {count}",
            place.unwrap_or_default()
        ))
    }
}

fn union(one: [Point; 2], other: [Point; 2]) -> [Point; 2] {
    [0, 1].map(|corner| {
        let pick = [f64::min, f64::max][corner];
        let numbers: Vec<f64> = one[corner].iter().zip(&*other[corner]).map(|(&a, &b)| pick(a, b)).collect();
        Point::try_from(&numbers[..]).unwrap_or(one[corner])
    })
}
