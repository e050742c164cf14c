//! `clearway info`

use clap::Args;

use crate::changes::Changes;
use crate::output::{Outcome, Output};
use crate::source::Source;
use crate::unused::{STOREYS, WALKED, note_unused};
use crate::values::{distance, range};
use crate::worlds;

/// How many items of a list the text shows. The JSON has them all.
const LISTED: usize = 12;

/// Describe a world, its islands, and what keeps them apart
#[derive(Args)]
#[command(allow_negative_numbers = true, after_help = "Example:\n  clearway info level.nav --radius 0.6")]
pub struct Info {
    /// List the islands of an agent this size, and the gaps that it cannot pass
    #[arg(long, value_name = "R", default_value_t = 0.0, value_parser = distance)]
    pub radius: f64,
    /// List only what lies between two heights
    #[arg(long, value_name = "LOW,HIGH", value_parser = range, allow_hyphen_values = true)]
    pub heights: Option<[f64; 2]>,
    /// For areas, also print the cost between every two gates, and the gate to take next
    #[arg(long)]
    pub matrix: bool,
    /// Print the description as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    source: Source,
}

impl Info {
    pub fn run(self, output: &mut Output) -> Outcome {
        let world = self.source.open(&self.changes)?;
        note_unused(
            &world,
            &[("--radius", self.radius > 0.0, WALKED), ("--heights", self.heights.is_some(), STOREYS)],
        );
        worlds::describe(&world, &self, output)
    }
}

pub fn list(output: &mut Output, heading: &str, items: impl ExactSizeIterator<Item = String>) -> Outcome {
    let count = items.len();
    output.line(format_args!("{heading}: {count}"))?;
    let rest = (count > LISTED).then(|| format!("and {} more; --json lists them all", count - LISTED));
    items.take(LISTED).chain(rest).try_for_each(|item| output.line(format_args!("  {item}")))
}
