//! Other programs' file formats: levels and queries in, pictures and graphs out.

#[cfg(feature = "draw")]
mod draw;
#[cfg(feature = "export")]
mod export;
#[cfg(feature = "import")]
pub mod import;
