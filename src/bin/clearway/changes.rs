//! Editing, opening, closing and weighting parts of a world for one run.

use std::path::{Path, PathBuf};

use clap::Args;
use clearway::{Change, Edit, Navmesh, World};

use crate::output::{Failure, Outcome, protect};

#[derive(Args)]
#[command(next_help_heading = "Changes")]
pub struct EditFiles {
    /// Obstacles to add, move or remove; may be repeated, in order
    #[arg(long, value_name = "F.json")]
    edits: Vec<PathBuf>,
}

/// Edits that were read before the world, so that a mistake in one does not wait for a bake.
pub struct ReadEdits<'a>(Vec<(&'a Path, Edit)>);

impl EditFiles {
    pub fn read(&self) -> Outcome<ReadEdits<'_>> {
        let edits = self.edits.iter().map(|file| Ok((file.as_path(), Edit::import(file)?)));
        edits.collect::<Outcome<_>>().map(ReadEdits)
    }

    pub fn protect_from(&self, output: &Path) -> Outcome {
        self.edits.iter().try_for_each(|file| protect(file, output))
    }
}

impl ReadEdits<'_> {
    pub fn apply(&self, mut apply: impl FnMut(&Edit) -> clearway::Result<Change>) -> Outcome<Vec<Change>> {
        let named = |file: &Path, error| Failure::Usage(format!("{}: {error}", file.display()));
        self.0.iter().map(|(file, edit)| apply(edit).map_err(|error| named(file, error))).collect()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Changes")]
pub struct Changes {
    #[command(flatten)]
    pub files: EditFiles,
    /// Close a gate between areas, or a navmesh's group or material; may be repeated
    #[arg(long, value_name = "NAME")]
    close: Vec<String>,
    /// Open one that was saved closed; may be repeated
    #[arg(long, value_name = "NAME")]
    open: Vec<String>,
    /// Set the cost of each unit walked on a navmesh's group or material; may be repeated
    #[arg(long, value_name = "NAME=W", value_parser = named_number)]
    weight: Vec<(String, f64)>,
}

fn named_number(text: &str) -> Result<(String, f64), String> {
    let parsed =
        text.rsplit_once('=').and_then(|(name, number)| Some((name.into(), number.trim().parse().ok()?)));
    parsed.ok_or_else(|| "give a name and a number, such as swamp=5".into())
}

impl Changes {
    /// All but the edits.
    pub fn apply(&self, world: &mut World) -> Outcome {
        match world {
            World::Navmesh(navmesh) => self.apply_to_navmesh(navmesh),
            _ if !self.weight.is_empty() => Err(Failure::Usage("--weight needs a navmesh".into())),
            World::Areas(areas) => {
                for (names, is_open) in self.switches() {
                    names.iter().try_for_each(|name| areas.set_open(name, is_open))?;
                }
                Ok(())
            }
            _ if self.switches().next().is_some() => {
                Err(Failure::Usage("--close and --open need areas or a navmesh".into()))
            }
            _ => Ok(()),
        }
    }

    pub fn apply_to_navmesh(&self, navmesh: &mut Navmesh) -> Outcome {
        for (name, weight) in &self.weight {
            navmesh.set_weight(&navmesh.faces_named(name)?, *weight)?;
        }
        for (names, is_open) in self.switches() {
            let faces = names.iter().map(|name| navmesh.faces_named(name)).collect::<Result<Vec<_>, _>>()?;
            navmesh.set_open(&faces.concat(), is_open)?;
        }
        Ok(())
    }

    /// The names to open and then those to close, where there are any.
    fn switches(&self) -> impl Iterator<Item = (&[String], bool)> {
        [(&self.open[..], true), (&self.close[..], false)].into_iter().filter(|(names, _)| !names.is_empty())
    }
}
