//! Editing, opening, closing and weighting parts of a world for one run.

use std::path::{Path, PathBuf};

use clap::Args;
use clearway::{Change, Edit, Filter, World};

use crate::output::{Failure, Outcome, note, protect};
use crate::values::set;

#[derive(Args)]
#[command(next_help_heading = "Changes")]
pub struct EditFiles {
    /// Obstacles, zones, links and weights to add, move or remove; may be repeated, in order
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
    /// Close the zones and links of a kind or an id, a group or material, or a gate between areas; may be repeated
    #[arg(long, value_name = "KIND|ID")]
    close: Vec<String>,
    /// Open a gate or a navmesh's group that was saved closed; may be repeated
    #[arg(long, value_name = "NAME")]
    open: Vec<String>,
    /// Multiply the cost of the zones and links of a kind, or of a group or material; may be repeated
    #[arg(long, value_name = "KIND=W", value_parser = named_number)]
    weight: Vec<(String, f64)>,
    /// The agent's height, for a map baked with --low-height [default: the bake's --height]
    #[arg(long, value_name = "H")]
    agent_height: Option<f64>,
}

fn named_number(text: &str) -> Result<(String, f64), String> {
    let parsed =
        text.rsplit_once('=').and_then(|(name, number)| Some((name.into(), number.trim().parse().ok()?)));
    parsed.ok_or_else(|| "give a name and a number, such as swamp=5".into())
}

/// Whether a name is one that the world's own faces or gates are changed by.
fn is_part(world: &World, name: &str) -> bool {
    match world {
        World::Navmesh(navmesh) => navmesh.names().contains(&name),
        World::Areas(areas) => areas.clone().set_open(name, true).is_ok(),
        _ => false,
    }
}

fn is_kind_or_id(world: &World, name: &str) -> bool {
    world.kinds().contains(&name)
        || world.zones().any(|zone| zone.0 == name)
        || world.links().any(|link| link.0 == name)
}

fn unknown_name(world: &World, name: &str) -> Failure {
    let by_parts = match world {
        World::Navmesh(navmesh) => navmesh.faces_named(name).err(),
        World::Areas(areas) => areas.clone().set_open(name, true).err(),
        _ => None,
    };
    let cause = by_parts
        .map_or_else(|| format!("no kind, zone or link is named {name:?}"), |error| error.to_string());
    Failure::Usage(format!("{cause}; `clearway info` lists the names"))
}

fn set_open(world: &mut World, names: &[&String], is_open: bool) -> Outcome {
    match world {
        _ if names.is_empty() => {}
        World::Navmesh(navmesh) => {
            let faces = names.iter().map(|name| navmesh.faces_named(name)).collect::<Result<Vec<_>, _>>()?;
            navmesh.set_open(&faces.concat(), is_open)?;
        }
        World::Areas(areas) => names.iter().try_for_each(|name| areas.set_open(name, is_open))?,
        _ => return Err(Failure::Usage("--open needs areas or a navmesh".into())),
    }
    Ok(())
}

impl Changes {
    /// Refuses a name that is probably misspelt, unless a later edit may bring it.
    pub fn check_names(&self, world: &World, may_come_later: bool) -> Outcome {
        let unknown_kinds =
            self.weight.iter().map(|(kind, _)| kind).filter(|kind| !world.kinds().contains(&kind.as_str()));
        let unknown_closed =
            self.close.iter().filter(|name| !is_kind_or_id(world, name) && !is_part(world, name));
        for name in unknown_closed.chain(unknown_kinds) {
            match name {
                _ if may_come_later => note(format_args!("Nothing is named {name:?} yet.")),
                _ if is_kind_or_id(world, name) => {
                    return Err(Failure::Usage(format!("--weight takes a kind, and {name:?} is an id")));
                }
                _ => return Err(unknown_name(world, name)),
            }
        }
        Ok(())
    }

    /// Weighs, opens and closes a navmesh's faces and the gates between areas.
    fn change_parts(&self, world: &mut World) -> Outcome {
        if let World::Navmesh(navmesh) = world {
            for (name, weight) in &self.weight {
                if navmesh.names().contains(&name.as_str()) {
                    navmesh.set_weight(&navmesh.faces_named(name)?, *weight)?;
                }
            }
        }
        let closed: Vec<&String> = self.close.iter().filter(|name| is_part(world, name)).collect();
        set_open(world, &Vec::from_iter(&self.open), true)?;
        set_open(world, &closed, false)
    }

    pub fn filter(&self) -> Filter {
        let filter =
            self.weight.iter().fold(Filter::new(), |filter, (kind, weight)| filter.weight(kind, *weight));
        set(self.close.iter().fold(filter, Filter::close), self.agent_height, Filter::agent_height)
    }

    /// All but the edits, for a world that is only queried.
    pub fn apply(&self, mut world: World) -> Outcome<World> {
        self.change_parts(&mut world)?;
        Ok(if self.filter() == Filter::new() { world } else { world.filtered(&self.filter())? })
    }

    /// All but the edits, for a world that is to be saved.
    pub fn apply_for_good(&self, world: &mut World) -> Outcome {
        self.check_names(world, false)?;
        let closed =
            self.close.iter().find(|name| !is_part(world, name)).map(|name| format!("--close {name}"));
        if let Some(flag) = closed.or(self.agent_height.map(|_| "--agent-height".into())) {
            return Err(Failure::Usage(format!(
                "{flag} is not saved, so give it to the command that queries"
            )));
        }
        self.change_parts(world)?;
        for (kind, weight) in &self.weight {
            if !is_part(world, kind) || world.zones().any(|zone| zone.1 == kind) {
                world.edit(&Edit::new().weight(kind, *weight))?;
            }
        }
        Ok(())
    }
}
