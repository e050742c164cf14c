//! Plane geometry, search and containers. Nothing here knows about worlds or files.

pub mod box_tree;
pub mod funnel;
pub mod geom;
pub mod groups;
pub mod paged;
pub mod profile;
pub mod search;

/// Stands for a missing index.
pub const NONE: u32 = u32::MAX;
