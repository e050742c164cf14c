//! `clearway draw`

use std::path::PathBuf;

use clap::Args;
use clearway::{Point, Stage, View, World};

use crate::changes::Changes;
use crate::output::Outcome;
use crate::source::WorldSource;
use crate::unused::{AREAS, BAKED, SOLID, STOREYS, note_unused};
use crate::values::{distance, one_of, point, range, set};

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
    #[arg(long, value_name = "R", default_value_t = 0.0, value_parser = distance)]
    radius: f64,
    #[command(flatten)]
    view: ViewFlags,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    source: WorldSource,
}

#[derive(Args, Default, PartialEq)]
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
    active: Option<Point>,
}

impl ViewFlags {
    /// `start` is where the path being drawn starts.
    pub fn view(&self, world: &World, radius: f64, start: Option<Point>) -> View {
        note_unused(
            world,
            &[
                ("--stage", self.stage != Stage::default(), BAKED),
                ("--heights", self.heights.is_some(), SOLID),
                ("--storey", self.storey.is_some(), STOREYS),
                ("--active", self.active.is_some(), AREAS),
            ],
        );
        let view = set(View::new().stage(self.stage).radius(radius), self.heights, |view, [low, high]| {
            view.heights(low, high)
        });
        set(
            set(set(view, self.storey, View::storey), self.pixels, View::pixels),
            self.active.or(start),
            View::active,
        )
    }
}

impl Draw {
    pub fn run(self) -> Outcome {
        self.source.protect_from(&self.output)?;
        self.changes.files.protect_from(&self.output)?;
        let world = self.source.open(&self.changes)?;
        note_unused(&world, &[("--radius", self.radius > 0.0, BAKED)]);
        Ok(world.sketch(&self.view.view(&world, self.radius, None))?.save(&self.output)?)
    }
}
