#![cfg_attr(all(feature = "import", feature = "draw"), doc = include_str!("../README.md"))]
#![cfg_attr(not(all(feature = "import", feature = "draw")), doc = "Navigation for games and robots.")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![cfg_attr(target_family = "wasm", allow(dead_code, reason = "embedding needs threads, and is left out"))]

// Each folder imports only from those before it, which `tests/all/layout.rs` checks.
mod base;

mod values;

mod grid;

mod gpu;

mod mesh;

mod route;

mod worlds;

mod io;

mod bake;

#[cfg(all(feature = "wgpu-31", target_family = "wasm"))]
pub use bake::bake_async;
#[cfg(feature = "import")]
pub use bake::bake_file;
#[cfg(all(feature = "wgpu-29", not(target_family = "wasm")))]
pub use bake::majors::wgpu29;
#[cfg(all(feature = "wgpu-30", not(target_family = "wasm")))]
pub use bake::majors::wgpu30;
#[cfg(all(feature = "wgpu-31", not(target_family = "wasm")))]
pub use bake::majors::wgpu31;
pub use bake::{Backend, BakeOptions, adapters, bake};
pub use grid::driver::Adapter;
#[cfg(feature = "import")]
pub use io::import::{
    AgentLine, ByteOrder, CrowdScript, EditLine, ImageKind, LevelOptions, QueryLine, Request, RequestLine,
    read_queries, read_queries_with_notes, read_requests, stream_requests, with_files,
};
pub use route::crowd::{Crowd, Follower};
pub use values::agent::{Agent, AgentId, AgentState, AgentStatus, LinkCrossing};
pub use values::cone::Cone;
pub use values::debug::{DebugMesh, DebugVertex};
pub use values::edit::{Change, Edit};
pub use values::error::{Error, ErrorCode, QueryError, Result};
pub use values::filter::Filter;
pub use values::frame::Up;
pub use values::graph::{Edge, Graph, Node};
pub use values::link::Link;
pub use values::obstacle::Obstacle;
#[cfg(feature = "__gpu")]
pub use values::obstacle::ObstacleId;
pub use values::path::{Corridor, Disc, Gate, Hit, Island, Move, MoveKind, Path, WallSegment};
pub use values::point::Point;
pub use values::pose::Pose;
pub use values::progress::BakeReport;
pub use values::query::{Facing, Query, Route};
pub use values::scene::Scene;
#[cfg(feature = "draw")]
pub use values::sketch::Sketch;
pub use values::spelling::respell;
#[cfg(feature = "draw")]
pub use values::view::{Stage, View};
pub use values::why::{Cause, Why};
pub use worlds::areas::{AreaGate, AreaPlan, Areas, GateRoute};
pub use worlds::corridor::Map;
pub use worlds::navmesh::{Face, FaceId, Flaw, FlawKind, Navmesh, NavmeshOptions, NavmeshReport};
pub use worlds::platformer::{Level, Material, Platformer, PlatformerOptions};
pub use worlds::surface::{Surface, SurfaceOptions};
pub use worlds::worker::{Answer, Ticket, Worker, WorkerFull};
pub use worlds::world::{World, WorldRef};
