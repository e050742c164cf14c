#![cfg_attr(all(feature = "import", feature = "draw"), doc = include_str!("../README.md"))]
#![cfg_attr(not(all(feature = "import", feature = "draw")), doc = "Navigation for games and robots.")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod areas;
mod bake;
mod cone;
mod corridor;
mod debug;
#[cfg(feature = "draw")]
mod draw;
mod error;
#[cfg(feature = "export")]
mod export;
mod field;
mod floor;
mod frame;
mod funnel;
mod gate;
mod geom;
mod graph;
mod groups;
#[cfg(feature = "import")]
mod import;
mod majors;
mod navmesh;
mod obstacle;
mod path;
mod planner;
mod platformer;
mod point;
mod profile;
mod progress;
mod query;
mod range;
mod scene;
mod search;
#[cfg(feature = "draw")]
mod sketch;
mod store;
mod surface;
mod terrain;
#[cfg(feature = "draw")]
mod view;
mod worker;
mod world;

pub use areas::{AreaGate, AreaPlan, Areas, GateRoute};
#[cfg(feature = "import")]
pub use bake::bake_file;
pub use bake::{Adapter, Backend, BakeOptions, adapters, bake};
pub use cone::Cone;
pub use corridor::Map;
pub use debug::{DebugMesh, DebugVertex};
pub use error::{Error, QueryError, Result};
pub use frame::Up;
pub use graph::{Edge, Graph, Node};
#[cfg(feature = "import")]
pub use import::{ByteOrder, ImageKind, LevelOptions, QueryLine, read_queries};
#[cfg(feature = "wgpu-29")]
pub use majors::wgpu29;
#[cfg(feature = "wgpu-30")]
pub use majors::wgpu30;
#[cfg(feature = "wgpu-31")]
pub use majors::wgpu31;
pub use navmesh::{Face, FaceId, Flaw, FlawKind, Navmesh, NavmeshOptions, NavmeshReport};
pub use obstacle::Obstacle;
#[cfg(feature = "__gpu")]
pub use obstacle::ObstacleId;
pub use path::{Corridor, Disc, Gate, Hit, Island, Move, MoveKind, Path};
pub use platformer::{Level, Material, Platformer, PlatformerOptions};
pub use point::Point;
pub use progress::BakeReport;
pub use query::{Facing, Query, Route};
pub use scene::Scene;
#[cfg(feature = "draw")]
pub use sketch::Sketch;
pub use surface::{Surface, SurfaceOptions};
#[cfg(feature = "draw")]
pub use view::{Stage, View};
pub use worker::{Answer, Ticket, Worker, WorkerFull};
pub use world::World;
