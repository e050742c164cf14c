//! Navigation for games and robots.

mod error;
#[cfg(feature = "import")]
mod import;
mod point;
mod scene;

pub use error::{Error, QueryError, Result};
#[cfg(feature = "import")]
pub use import::{ImageKind, QueryLine, read_queries};
pub use point::Point;
pub use scene::Scene;
