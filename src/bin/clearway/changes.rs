//! Opening, closing and weighting parts of a world for one run.

use clap::Args;

use crate::output::Outcome;
use crate::worlds::World;

#[derive(Args)]
#[command(next_help_heading = "Changes")]
pub struct Changes {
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
    pub fn apply(&self, world: &mut dyn World) -> Outcome {
        self.weight.iter().try_for_each(|(name, weight)| world.set_weight(name, *weight))?;
        let lists = [(&self.open, true), (&self.close, false)].into_iter();
        lists
            .filter(|(names, _)| !names.is_empty())
            .try_for_each(|(names, is_open)| world.set_open(names, is_open))
    }
}
