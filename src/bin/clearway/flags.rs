//! The flags that several commands share.

use clap::Args;
use clearway::{Facing, Query, Route, Up, World};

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
