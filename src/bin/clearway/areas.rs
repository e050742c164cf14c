//! `clearway areas`

use std::path::PathBuf;

use clap::Args;
use clearway::Areas;

use crate::output::{Outcome, Output, note, protect};
use crate::worlds::areas::summary;

/// Build a point-and-click scene from its areas, gates and exits
#[derive(Args)]
#[command(after_help = "Example:\n  clearway areas manor.json -o manor.nav --close back-door")]
pub struct BuildAreas {
    /// JSON such as {"areas": [{"id": "hall", "polygon": [[0,0],[4,0],[4,2],[0,2]]}]}, or a Tiled map
    #[arg(value_name = "SCENE")]
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "F.nav")]
    output: PathBuf,
    /// An object layer of a Tiled map that holds areas; may be repeated [default: the only one]
    #[arg(long, value_name = "NAME")]
    layer: Vec<String>,
    /// Save a gate closed; may be repeated
    #[arg(long, value_name = "GATE")]
    close: Vec<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl BuildAreas {
    pub fn run(self, output: &mut Output) -> Outcome {
        protect(&self.file, &self.output)?;
        let layers: Vec<&str> = self.layer.iter().map(String::as_str).collect();
        let mut areas = if layers.is_empty() {
            Areas::import(&self.file)
        } else {
            Areas::import_tiled(&self.file, &layers)
        }?;
        self.close.iter().try_for_each(|gate| areas.set_open(gate, false))?;
        areas.save(&self.output)?;
        areas.notes().iter().for_each(note);
        if self.json {
            return output.line(summary(&areas, &areas.islands(0.0)?));
        }
        let [area_count, gates, exits] = [areas.areas().len(), areas.gates().len(), areas.exits().len()];
        output
            .line(format_args!("{}: {area_count} areas, {gates} gates, {exits} exits", self.output.display()))
    }
}
