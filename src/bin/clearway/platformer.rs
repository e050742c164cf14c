//! `clearway platformer`

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use clearway::{Level, LevelOptions, Material, Platformer, PlatformerOptions};

use crate::flags::EditorFlags;
use crate::output::{Outcome, Output, note, protect};
use crate::values::set;
use crate::worlds::platformer::PlatformerSummary;

/// Build waypoints and jumps for a side-view level
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  clearway platformer cave.tmx -o goblin.nav --layer Ground \
                  --gravity 900 --jump-speed 330 --run-speed 120 --body 12x24 --timestep 1/60"
)]
pub struct BuildPlatformer {
    /// Platformer JSON, a Tiled map (.tmx or JSON) or an LDtk project
    #[arg(value_name = "LEVEL")]
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "F.nav")]
    output: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    character: CharacterFlags,
    #[command(flatten)]
    layers: LayerFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Character, in the level's units and seconds")]
struct CharacterFlags {
    /// Downward acceleration
    #[arg(long, value_name = "G", requires_all = ["jump_speed", "run_speed"])]
    gravity: Option<f64>,
    /// The greatest upward speed at launch
    #[arg(long, value_name = "V", requires_all = ["gravity", "run_speed"])]
    jump_speed: Option<f64>,
    /// The greatest speed along the ground, or sideways in the air
    #[arg(long, value_name = "V", requires_all = ["gravity", "jump_speed"])]
    run_speed: Option<f64>,
    /// Make every jump at the full jump speed
    #[arg(long)]
    fixed_jump: bool,
    /// The game's fixed step, such as 0.02 or 1/60, in which velocity is updated first [default: true parabolas]
    #[arg(long, value_name = "T", value_parser = fraction)]
    timestep: Option<f64>,
    /// The speed to which the game limits a fall [default: none]
    #[arg(long, value_name = "V")]
    max_fall_speed: Option<f64>,
    /// Let the character fall through one-way platforms
    #[arg(long)]
    drop_through: bool,
    /// How far short or long a flight may land and still be on safe floor [default: 0]
    #[arg(long, value_name = "D")]
    margin: Option<f64>,
    /// The size of the character's box [default: a point]
    #[arg(long, value_name = "WxH", value_parser = size, allow_hyphen_values = true)]
    body: Option<[f64; 2]>,
    /// The speed along ladders, or 0 to keep off them [default: half the run speed]
    #[arg(long, value_name = "V")]
    climb_speed: Option<f64>,
    /// The steepest walkable ground [default: 50]
    #[arg(long, value_name = "DEGREES")]
    slope: Option<f64>,
    /// The longest link; without --gravity, links are straight lines between groups
    #[arg(long, value_name = "D")]
    link_distance: Option<f64>,
    /// The most height that a link may gain
    #[arg(long, value_name = "D")]
    max_rise: Option<f64>,
    /// The most height that a link may lose
    #[arg(long, value_name = "D")]
    max_drop: Option<f64>,
    /// The greatest distance between waypoints [default: a quarter of a jump, or half the link distance]
    #[arg(long, value_name = "D")]
    spacing: Option<f64>,
}

#[derive(Args)]
struct LayerFlags {
    #[command(flatten)]
    editor: EditorFlags,
    /// What can be jumped through from below
    #[arg(long, value_name = "NAME")]
    one_way: Vec<String>,
    /// What is climbed
    #[arg(long, value_name = "NAME")]
    ladder: Vec<String>,
    /// What must not be touched
    #[arg(long, value_name = "NAME")]
    hazard: Vec<String>,
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
    let value = top.trim().parse::<f64>().ok().zip(bottom.trim().parse::<f64>().ok());
    value.map(|(top, bottom)| top / bottom).ok_or("give seconds, such as 0.02 or 1/60")
}

fn size(text: &str) -> Result<[f64; 2], &'static str> {
    let sides = text.split_once(['x', 'X', '×', ',']);
    let size =
        sides.and_then(|(width, height)| Some([width.trim().parse().ok()?, height.trim().parse().ok()?]));
    size.ok_or("give a width and a height, such as 12x24")
}

impl CharacterFlags {
    fn options(&self) -> PlatformerOptions {
        let physics = self.gravity.zip(self.jump_speed).zip(self.run_speed);
        let mut options =
            PlatformerOptions::new().fixed_jump(self.fixed_jump).drop_through(self.drop_through);
        options =
            set(options, physics, |options, ((gravity, jump), run)| options.physics(gravity, jump, run));
        options = set(options, self.body, |options, [width, height]| options.body(width, height));
        options = set(options, self.timestep, PlatformerOptions::timestep);
        options = set(options, self.max_fall_speed, PlatformerOptions::max_fall_speed);
        options = set(options, self.margin, PlatformerOptions::margin);
        options = set(options, self.climb_speed, PlatformerOptions::climb_speed);
        options = set(options, self.slope, PlatformerOptions::slope);
        options = set(options, self.link_distance, PlatformerOptions::link_distance);
        options = set(options, self.max_rise, PlatformerOptions::max_rise);
        options = set(options, self.max_drop, PlatformerOptions::max_drop);
        set(options, self.spacing, PlatformerOptions::spacing)
    }
}

impl LayerFlags {
    fn options(&self) -> LevelOptions {
        self.editor.options(&[
            (&self.one_way, Material::OneWay),
            (&self.ladder, Material::Ladder),
            (&self.hazard, Material::Hazard),
        ])
    }
}

impl BuildPlatformer {
    pub fn options(&self) -> (PlatformerOptions, LevelOptions) {
        (self.character.options(), self.layers.options())
    }

    pub fn run(self, output: &mut Output) -> Outcome {
        protect(&self.file, &self.output)?;
        let (character, layers) = self.options();
        let level = Level::import(&self.file, &layers)?;

        let started = Instant::now();
        let world =
            Platformer::new(&level, &character).inspect_err(|_| level.notes().iter().for_each(note))?;
        let milliseconds = started.elapsed().as_micros() as f64 / 1000.0;
        world.notes().iter().for_each(note);
        world.save(&self.output)?;
        let summary = PlatformerSummary::of(&world);
        if !self.json {
            return output
                .line(format_args!("{}: {summary}, built in {milliseconds:.1} ms", self.output.display()));
        }
        let mut report = summary.to_json();
        report["build_ms"] = milliseconds.into();
        output.line(report)
    }
}
