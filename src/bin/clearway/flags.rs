//! The flags that several commands share.

use clap::Args;
use clearway::{Facing, LevelOptions, Material, Query, Route, Up, World};

use crate::unused::{WALKED, note_unused};
use crate::values::{distance, one_of, set};

#[derive(Args)]
pub struct AgentFlags {
    /// The distance that the agent keeps from walls and drops
    #[arg(long, value_name = "R", default_value_t = 0.0, value_parser = distance)]
    pub radius: f64,
    /// How far a point where the agent does not fit may move [default: on a baked map, the radius and three cells]
    #[arg(long, value_name = "D")]
    snap: Option<f64>,
}

#[derive(Args)]
pub struct RouteFlags {
    /// The quickest to find, the shortest, the furthest from walls, or (for areas) aimed at the goal
    #[arg(long, default_value = "short", value_parser = one_of(&[("short", Route::Short), ("exact", Route::Exact), ("centre", Route::Centre), ("center", Route::Centre), ("direct", Route::Direct)]))]
    route: Route,
    /// A further distance to keep from walls where there is room
    #[arg(long, value_name = "D", default_value_t = 0.0)]
    clearance: f64,
    /// If the goal is out of reach, go as near to it as possible
    #[arg(long)]
    partial: bool,
    /// On a surface graph, take the fewest shots instead of the shortest way
    #[arg(long)]
    fewest_hops: bool,
    /// On a surface graph, a kind of face not to stop on; may be repeated
    #[arg(long, value_name = "FACES", value_delimiter = ',', value_parser = one_of(&[("floors", Facing::Floor), ("walls", Facing::Wall), ("ceilings", Facing::Ceiling)]))]
    avoid: Vec<Facing>,
}

impl AgentFlags {
    pub fn query(&self) -> Query {
        set(Query::new().radius(self.radius), self.snap, Query::snap)
    }
}

impl RouteFlags {
    pub fn apply(&self, query: Query, world: &World) -> Query {
        let is_chosen = matches!(self.route, Route::Exact | Route::Centre);
        note_unused(world, &[("--route", is_chosen, WALKED), ("--clearance", self.clearance > 0.0, WALKED)]);
        let query = self.avoid.iter().copied().fold(query.fewest_hops(self.fewest_hops), Query::avoid);
        query.route(self.route).preferred_clearance(self.clearance).partial(self.partial)
    }
}

#[derive(Args, Clone, Copy, Default, PartialEq)]
pub struct MeshFlags {
    /// The axis that points up [default: y]
    #[arg(long, value_parser = one_of(&[("y", Up::Y), ("z", Up::Z)]))]
    up: Option<Up>,
    /// Multiplies a mesh's coordinates, before any other option applies
    #[arg(long, value_name = "K")]
    scale: Option<f64>,
}

impl MeshFlags {
    pub fn apply<O>(&self, options: O, up: fn(O, Up) -> O, scale: fn(O, f64) -> O) -> O {
        set(set(options, self.up, up), self.scale, scale)
    }
}

#[derive(Args, Clone, Default, PartialEq)]
#[command(
    next_help_heading = "Tiled and LDtk, where a NAME is a layer, class, IntGrid value or ids such as 3-7,12, and may be repeated"
)]
pub struct EditorFlags {
    /// What is solid [default: the only layer, or the one named for collisions]
    #[arg(long, value_name = "NAME")]
    layer: Vec<String>,
    /// What to leave out
    #[arg(long, value_name = "NAME")]
    ignore: Vec<String>,
    /// A level of an LDtk project; may be repeated [default: all, each at its place in the world]
    #[arg(long, value_name = "LEVEL")]
    level: Vec<String>,
    /// The depth of an LDtk world to read [default: 0, where there are several]
    #[arg(long, value_name = "N")]
    depth: Option<i32>,
}

impl EditorFlags {
    /// `others` are the names of what is made of other materials.
    pub fn options(&self, others: &[(&[String], Material)]) -> LevelOptions {
        let mut options = set(LevelOptions::new().levels(&self.level), self.depth, LevelOptions::depth);
        for &(names, material) in [(&self.layer[..], Material::Solid)].iter().chain(others) {
            options = names.iter().fold(options, |options, name| options.layer(name, material));
        }
        self.ignore.iter().fold(options, LevelOptions::ignore)
    }
}
