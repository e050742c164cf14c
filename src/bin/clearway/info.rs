//! `clearway info`

use clap::Args;

use crate::changes::Changes;
use crate::output::{Outcome, Output, list};
use crate::source::WorldSource;
use crate::unused::{STOREYS, WALKED, note_unused};
use crate::worlds::{self, InfoFlags};

/// Describe a world, its islands, and what keeps them apart
#[derive(Args)]
#[command(allow_negative_numbers = true, after_help = "Example:\n  clearway info level.nav --radius 0.6")]
pub struct Info {
    #[command(flatten)]
    wanted: InfoFlags,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    source: WorldSource,
}

impl Info {
    pub fn run(self, output: &mut Output) -> Outcome {
        let world = self.source.open(&self.changes)?;
        note_unused(
            &world,
            &[
                ("--radius", self.wanted.radius > 0.0, WALKED),
                ("--heights", self.wanted.heights.is_some(), STOREYS),
            ],
        );
        worlds::describe(&world, &self.wanted, output)?;
        let ids: Vec<String> = world.obstacles().map(|(id, _)| id.escape_debug().to_string()).collect();
        if self.wanted.json || ids.is_empty() { Ok(()) } else { list(output, "obstacles", ids.into_iter()) }
    }
}
