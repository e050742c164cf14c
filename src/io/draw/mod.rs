//! Writes sketches as pictures.

mod png;
mod svg;
mod text;

use crate::values::error::{Error, Result};
use crate::values::sketch::Sketch;
use crate::values::store;

impl Sketch {
    /// The contents of a `.png` file.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        png::encode(self, &self.shapes, &self.labels)
    }

    /// The contents of an `.svg` file.
    pub fn to_svg(&self) -> Result<String> {
        svg::encode(self)
    }

    /// Writes a `.png` or `.svg` file. If that fails, any file already there is left whole.
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
        let path = path.as_ref();
        let bytes = match store::extension(path).as_str() {
            "png" => self.to_png(),
            "svg" => self.to_svg().map(String::into_bytes),
            _ => Err(Error::invalid("a picture's name must end in .png or .svg")),
        };
        store::write_whole(path, &bytes.map_err(|error| error.in_file(path))?)
    }
}
