//! Navigation for games and robots.

mod error;
mod point;
mod scene;

pub use error::{Error, QueryError, Result};
pub use point::Point;
pub use scene::Scene;
