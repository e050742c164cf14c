//! Reading levels and queries from files, one module per format.
//!
//! Readers take a file's contents and fail with [`Error::Invalid`]; the entry points add its name.

mod agents;
mod areas;
mod csv;
mod edits;
mod elevation;
mod file;
mod gltf;
mod image;
mod json;
mod keepout;
mod level;
mod memory;
mod moving_ai;
mod obj;
pub(crate) mod options;
mod polygon;
mod queries;
mod raster;
mod requests;
mod ros;
mod speed;
mod text;
mod triangles;
mod worlds;

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub use agents::{AgentLine, CrowdScript, EditLine};
pub use elevation::raw::ByteOrder;
pub use image::ImageKind;
pub use level::LevelOptions;
pub use memory::with_files;
pub use queries::{read_queries, read_queries_with_notes, read_requests};
pub use requests::{QueryLine, Request, RequestLine, stream_requests};

use crate::values::error::{Error, Result};
use crate::values::scene::{Scene, Shape};

/// How to read what a file leaves open.
#[derive(Clone, Debug, Default)]
pub(crate) struct ImportOptions {
    /// What an image shows. Without it, the pixels decide.
    pub image: Option<ImageKind>,
    /// Lets agents onto a ROS map's unknown cells and a plan's transparent pixels.
    pub unknown_is_free: bool,
    /// The stored value of a heightmap's pixels that have no floor.
    pub no_data: Option<f64>,
    /// The width of a headerless heightmap that is not square.
    pub columns: Option<u32>,
    pub bits: Option<u32>,
    pub byte_order: Option<ByteOrder>,
    /// Masks whose occupied cells close those of a ROS map.
    pub keepouts: Vec<PathBuf>,
    /// Masks that limit the speed on a ROS map.
    pub speed_masks: Vec<PathBuf>,
    /// What blocks in a Tiled map or an LDtk project.
    pub layers: LevelOptions,
    /// A cell's side, for the formats that are shapes until their reader makes cells of them.
    pub cell: Option<f64>,
}

impl ImportOptions {
    /// The flags without which the same file would give other floors on the same grid. Maps store these words.
    pub fn flags(&self) -> Vec<String> {
        let given = [
            (self.image == Some(ImageKind::Depth)).then(|| "--image depth".into()),
            self.unknown_is_free.then(|| "--unknown-is-free".into()),
            self.no_data.map(|value| format!("--no-data {value}")),
            (self.byte_order == Some(ByteOrder::Big)).then(|| "--byte-order big".into()),
            (!self.keepouts.is_empty()).then(|| "--keepout".into()),
            (!self.speed_masks.is_empty()).then(|| "--speed".into()),
            (self.layers != LevelOptions::new()).then(|| "--layer, --ignore, --level or --depth".into()),
        ];
        given.into_iter().flatten().collect()
    }

    fn notes_on_unused(&self, format: Format) -> Vec<String> {
        let is_raw = matches!(format, Format::Raw(_));
        let is_image = is_raw || format == Format::Image;
        let unused = [
            ("--image", self.image.is_some() && !is_image),
            ("--no-data", self.no_data.is_some() && !is_image),
            ("--unknown-is-free", self.unknown_is_free && !is_image && format != Format::Ros),
            ("--columns", self.columns.is_some() && !is_raw),
            ("--bits", self.bits.is_some() && !is_raw),
            ("--byte-order", self.byte_order.is_some() && !is_raw),
            ("Choosing layers or levels", self.layers != LevelOptions::new() && format != Format::Editor),
        ];
        unused
            .iter()
            .filter(|(_, is_unused)| *is_unused)
            .map(|(flag, _)| format!("{flag} has no effect on this kind of file."))
            .collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Obj,
    Gltf,
    Image,
    /// With the bytes in each number, where the extension tells.
    Raw(Option<usize>),
    MovingAi,
    Ros,
    /// Tiled or LDtk.
    Editor,
}

const FORMATS: &[(&str, Format)] = &[
    ("obj", Format::Obj),
    ("gltf", Format::Gltf),
    ("glb", Format::Gltf),
    ("png", Format::Image),
    ("pgm", Format::Image),
    ("pbm", Format::Image),
    ("ppm", Format::Image),
    ("bmp", Format::Image),
    ("jpg", Format::Image),
    ("jpeg", Format::Image),
    ("tif", Format::Image),
    ("tiff", Format::Image),
    ("exr", Format::Image),
    ("raw", Format::Raw(None)),
    ("r16", Format::Raw(Some(2))),
    ("r32", Format::Raw(Some(4))),
    ("map", Format::MovingAi),
    ("yaml", Format::Ros),
    ("yml", Format::Ros),
    ("tmx", Format::Editor),
    ("tmj", Format::Editor),
    ("json", Format::Editor),
    ("ldtk", Format::Editor),
];

/// Reads a level of any format, chosen by its extension.
pub(crate) fn read_scene(path: &Path, options: &ImportOptions) -> Result<Scene> {
    read(path, options, |_| true)
}

/// Reads an OBJ, glTF or GLB file.
fn read_mesh_scene(path: &Path) -> Result<Scene> {
    read(path, &ImportOptions::default(), |format| matches!(format, Format::Obj | Format::Gltf))
}

#[cfg(test)]
pub(crate) fn read_mesh(path: &Path) -> Result<crate::values::scene::Mesh> {
    match read_mesh_scene(path)?.shape {
        Shape::Mesh(mesh) => Ok(mesh),
        _ => Err(Error::invalid("this is not a mesh").in_file(path)),
    }
}

fn read(path: &Path, options: &ImportOptions, accepts: fn(Format) -> bool) -> Result<Scene> {
    let format = choose_format(path, accepts).map_err(|error| error.in_file(path))?;
    let folder = path.parent().unwrap_or(Path::new(""));
    parse(format, &file::read(path)?, folder, options).map_err(|error| error.in_file(path))
}

fn choose_format(path: &Path, accepts: fn(Format) -> bool) -> Result<Format> {
    let accepted = || FORMATS.iter().filter(|(_, format)| accepts(*format));
    let found = accepted().find(|(extension, _)| file::has_extension(path, extension));
    found.map(|&(_, format)| format).ok_or_else(|| {
        let extensions: Vec<_> = accepted().map(|(extension, _)| format!(".{extension}")).collect();
        Error::invalid(format!("the extension is not one of those read: {}", extensions.join(", ")))
    })
}

fn parse(format: Format, bytes: &[u8], folder: &Path, options: &ImportOptions) -> Result<Scene> {
    if bytes.is_empty() {
        return Err(Error::invalid("the file is empty"));
    }
    // Carrying on would send agents where they must not go.
    for (flag, masks) in [("--keepout", &options.keepouts), ("--speed", &options.speed_masks)] {
        if !masks.is_empty() && format != Format::Ros {
            return Err(Error::invalid(format!("{flag} needs a ROS map, whose frame the mask shares")));
        }
    }
    let mut notes = options.notes_on_unused(format);
    let shape = match format {
        Format::Obj => Shape::Mesh(obj::parse(&text::decode(bytes)?, &mut notes)?),
        Format::Gltf => Shape::Mesh(gltf::parse(bytes, folder, &mut notes)?),
        Format::Image => image::parse(bytes, options, &mut notes)?,
        Format::Raw(width) => {
            elevation::raw::parse(bytes, width, options, &mut notes)?.into_shape(options, &mut notes)?
        }
        Format::MovingAi => Shape::Occupancy(moving_ai::parse(&text::decode(bytes)?, &mut notes)?),
        Format::Editor => {
            Shape::Occupancy(level::parse_top_down(bytes, folder, &options.layers, options.cell, &mut notes)?)
        }
        Format::Ros => {
            let mut map = ros::parse(&text::decode(bytes)?, folder, options, &mut notes)?;
            options.keepouts.iter().try_for_each(|mask| keepout::apply(mask, &mut map, &mut notes))?;
            Shape::Occupancy(map)
        }
    };
    let speed_masks =
        options.speed_masks.iter().map(|mask| speed::read(mask, &mut notes)).collect::<Result<_>>()?;
    Ok(Scene { notes, speed_masks, reading: Some(options.flags()), ..shape.into() })
}
