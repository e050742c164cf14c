//! `clearway draw`

use std::path::PathBuf;

use clap::Args;
use clearway::{Point, Stage, View};

use crate::changes::Changes;
use crate::output::Outcome;
use crate::source::Source;
use crate::values::{one_of, point, range, set};

const STAGES: &[(&str, Stage)] = &[
    ("height", Stage::Height),
    ("borders", Stage::Borders),
    ("distance", Stage::Distance),
    ("axis", Stage::Axis),
    ("corridors", Stage::Corridors),
];

/// Draw a world, or a stage of its bake
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  clearway draw level.nav -o ground-floor.png --heights -1,2 --radius 0.4"
)]
pub struct Draw {
    /// The picture to write
    #[arg(short, long, value_name = "F.png|F.svg")]
    output: PathBuf,
    /// Show the islands of an agent this size, and in red the gaps that it cannot pass
    #[arg(long, value_name = "R", default_value_t = 0.0)]
    radius: f64,
    #[command(flatten)]
    view: ViewFlags,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    source: Source,
}

#[derive(Args)]
#[command(next_help_heading = "Picture")]
pub struct ViewFlags {
    /// The stage to draw
    #[arg(long, default_value = "corridors", value_parser = one_of(STAGES))]
    stage: Stage,
    /// Show only floors between two heights
    #[arg(long, value_name = "LOW,HIGH", value_parser = range, allow_hyphen_values = true)]
    heights: Option<[f64; 2]>,
    /// Show only one floor of each column, counting from 0 for the lowest
    #[arg(long, value_name = "N")]
    storey: Option<usize>,
    /// The length of the picture's longer side [default: 1400]
    #[arg(long, value_name = "N")]
    pixels: Option<u32>,
    /// For areas, pick out the one at this point and its neighbours [default: a path's start]
    #[arg(long, value_name = "P", value_parser = point, allow_hyphen_values = true)]
    pub active: Option<Point>,
}

impl ViewFlags {
    pub fn view(&self, radius: f64) -> View {
        let view = set(View::new().stage(self.stage).radius(radius), self.heights, |view, [low, high]| {
            view.heights(low, high)
        });
        set(set(set(view, self.storey, View::storey), self.pixels, View::pixels), self.active, View::active)
    }
}

impl Draw {
    pub fn run(self) -> Outcome {
        self.source.protect_from(&self.output)?;
        Ok(self.source.open(&self.changes)?.sketch(&self.view.view(self.radius))?.save(&self.output)?)
    }
}
