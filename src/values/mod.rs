//! The values that callers give and receive in every kind of world, and the `.nav` container.

pub mod agent;
pub mod cone;
pub mod debug;
pub mod edit;
pub mod error;
pub mod filter;
pub mod frame;
pub mod graph;
pub mod link;
#[cfg(feature = "draw")]
mod marked;
pub mod markings;
pub mod obstacle;
pub mod path;
pub mod point;
pub mod pose;
pub mod progress;
pub mod query;
pub mod range;
pub mod scene;
#[cfg(feature = "draw")]
pub mod sketch;
pub mod spelling;
pub mod store;
#[cfg(feature = "draw")]
pub mod storeys;
#[cfg(feature = "draw")]
pub mod view;
pub mod why;
