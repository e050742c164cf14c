//! The world that a command works on: loaded from a `.nav` file, or baked on the spot.

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;
use clearway::{Backend, BakeOptions, ByteOrder, ImageKind, Map, Point, Scene, World};

use crate::changes::Changes;
use crate::flags::{EditorFlags, MeshFlags};
use crate::output::{Outcome, note, protect};
use crate::progress::Progress;
use crate::values::{corners, one_of, point, set};
use crate::worlds::contents::warn_of_loose;

#[derive(Args)]
pub struct WorldSource {
    /// A .nav file, or a level to bake: .obj, .gltf, .glb, an image, a Moving AI .map, a ROS .yaml, or a Tiled or LDtk map
    #[arg(value_name = "WORLD", help_heading = None::<&str>)]
    pub file: PathBuf,
    #[command(flatten)]
    flags: BakeFlags,
}

#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Baking")]
struct BakeFlags {
    /// A cell's side in world units [default: 1 for a pixel; chosen to suit a mesh]
    #[arg(long, value_name = "C")]
    cell: Option<f64>,
    /// The headroom that the agent needs [default: 1.8]
    #[arg(long, value_name = "H")]
    height: Option<f64>,
    /// Also keep the floor that has only this much headroom, for --agent-height; may be repeated
    #[arg(long, value_name = "H")]
    low_height: Vec<f64>,
    /// The tallest ledge that the agent steps up or down [default: 0.4]
    #[arg(long, value_name = "S")]
    step: Option<f64>,
    /// The steepest walkable ground [default: 45]
    #[arg(long, value_name = "DEGREES")]
    slope: Option<f64>,
    /// The furthest that the agent drops from a ledge [default: 0]
    #[arg(long, value_name = "H")]
    drop_height: Option<f64>,
    /// The widest gap that it jumps [default: 0]
    #[arg(long, value_name = "D")]
    jump_distance: Option<f64>,
    /// The most that a jump gains in height [default: the step]
    #[arg(long, value_name = "H")]
    jump_height: Option<f64>,
    #[command(flatten)]
    mesh: MeshFlags,
    /// The height that an image's full value range spans [default: an eighth of its longer side]
    #[arg(long, value_name = "K")]
    height_scale: Option<f64>,
    /// Bake only the part of a mesh between two corners: X0,Z0,X1,Z1 in plan, or X0,Y0,Z0,X1,Y1,Z1
    #[arg(long, value_name = "BOX", value_parser = corners, allow_hyphen_values = true)]
    bounds: Option<[Point; 2]>,
    /// Keep only the floor that can be walked to from this point; may be repeated
    #[arg(long, value_name = "P", value_parser = point, allow_hyphen_values = true)]
    reachable_from: Vec<Point>,
    /// Cover the gaps between a mesh's floors that are at most this wide [default: 0]
    #[arg(long, value_name = "D")]
    close_cracks: Option<f64>,
    /// How far a straightened wall may stand from the cells' outline; 0 is exact [default: 0 for plans and grid maps; else only straight walls' notches go]
    #[arg(long, value_name = "D")]
    straighten: Option<f64>,
    /// How to read an image [default: plan if it is black and white, else heightmap]
    #[arg(long, value_parser = one_of(&[("plan", ImageKind::Plan), ("heightmap", ImageKind::Heightmap), ("depth", ImageKind::Depth)]))]
    image: Option<ImageKind>,
    /// The stored value of a heightmap's pixels that have no floor
    #[arg(long, value_name = "V")]
    no_data: Option<f64>,
    /// The width in pixels of a .raw, .r16 or .r32 heightmap [default: it is square]
    #[arg(long, value_name = "N")]
    columns: Option<u32>,
    /// The bits in each of its numbers [default: by its extension and length]
    #[arg(long, value_name = "8|16|32")]
    bits: Option<u32>,
    /// The byte order of such a heightmap [default: little]
    #[arg(long, value_name = "ORDER", value_parser = one_of(&[("little", ByteOrder::Little), ("big", ByteOrder::Big)]))]
    byte_order: Option<ByteOrder>,
    /// Make the unknown cells of a ROS map walkable
    #[arg(long)]
    unknown_is_free: bool,
    /// A Nav2 keep-out mask, whose occupied cells close those of a ROS map; may be repeated
    #[arg(long, value_name = "MASK.yaml")]
    keepout: Vec<PathBuf>,
    /// A Nav2 speed mask, whose limits become weighted zones of a ROS map; may be repeated
    #[arg(long, value_name = "MASK.yaml")]
    speed: Vec<PathBuf>,
    /// What runs the bake [default: auto, whichever should finish first]
    #[arg(long, value_parser = one_of(&[("auto", Backend::Auto), ("gpu", Backend::Gpu), ("cpu", Backend::Cpu)]))]
    backend: Option<Backend>,
    #[command(flatten)]
    editor: EditorFlags,
}

impl BakeFlags {
    fn options(&self) -> BakeOptions {
        let mut options =
            BakeOptions::new().unknown_is_free(self.unknown_is_free).layers(self.editor.options(&[]));
        options = set(options, self.cell, BakeOptions::cell_size);
        options = set(options, self.height, BakeOptions::height);
        options = set(options, self.step, BakeOptions::step);
        options = set(options, self.slope, BakeOptions::slope);
        options = self.mesh.apply(options, BakeOptions::up, BakeOptions::scale);
        options = set(options, self.height_scale, BakeOptions::height_scale);
        options = set(options, self.bounds, |options, [corner, opposite]| options.bounds(corner, opposite));
        options = set(options, self.close_cracks, BakeOptions::close_cracks);
        options = set(options, self.straighten, BakeOptions::straighten);
        options = set(options, self.image, BakeOptions::image);
        options = set(options, self.no_data, BakeOptions::no_data);
        options = set(options, self.columns, BakeOptions::columns);
        options = set(options, self.bits, BakeOptions::bits);
        options = set(options, self.byte_order, BakeOptions::byte_order);
        options = set(options, self.backend, BakeOptions::backend);
        options = set(options, self.drop_height, BakeOptions::drop_height);
        options = set(options, self.jump_distance, BakeOptions::jump_distance);
        options = set(options, self.jump_height, BakeOptions::jump_height);
        options = self.low_height.iter().copied().fold(options, BakeOptions::low_height);
        options = self.speed.iter().fold(options, BakeOptions::speed);
        options = self.keepout.iter().fold(options, BakeOptions::keepout);
        self.reachable_from.iter().copied().fold(options, BakeOptions::reachable_from)
    }
}

/// The places where a ROS map's image is looked for.
fn ros_images(map: &Path) -> Vec<PathBuf> {
    // Dropping the zero bytes lets this see into UTF-16 too.
    let yaml =
        String::from_utf8_lossy(&std::fs::read(map).unwrap_or_default()).replace('\0', "").replace('\\', "/");
    let values = yaml.split(['\n', '\r']).filter_map(|line| line.split_once("image:")?.1.split(" #").next());
    let names = values.map(|value| Path::new(value.trim().trim_matches(['"', '\''])));
    names
        .flat_map(|name| {
            [map.with_file_name("").join(name), map.with_file_name(name.file_name().unwrap_or_default())]
        })
        .collect()
}

impl WorldSource {
    pub fn options(&self) -> BakeOptions {
        self.flags.options()
    }

    pub fn open(&self, changes: &Changes) -> Outcome<World> {
        self.open_for(changes, false)
    }

    /// `more_edits` says whether others may follow those of the flags.
    pub fn open_for(&self, changes: &Changes, more_edits: bool) -> Outcome<World> {
        let (edits, mut world) = (changes.files.read()?, self.load_or_bake()?);
        edits.apply(|edit| world.edit(edit))?;
        changes.check_names(&world, more_edits)?;
        warn_of_loose(&world.loose_links());
        changes.apply(world)
    }

    pub fn load_or_bake(&self) -> Outcome<World> {
        if !self.is_baked() {
            return Ok(self.bake(false)?.into());
        }
        if self.flags != (BakeFlags { backend: self.flags.backend, ..BakeFlags::default() }) {
            note(format_args!(
                "{} is already baked, so the baking options were ignored.",
                self.file.display()
            ));
        }
        Ok(World::load(&self.file)?)
    }

    /// Another level to read as this one would be, and `--bounds`, which then no longer applies to this one.
    pub fn split_off(&mut self, file: PathBuf) -> (Self, Option<[Point; 2]>) {
        let bounds = self.flags.bounds.take();
        let flags = self.flags.clone();
        if self.is_baked() {
            // What is left is what neither level can use.
            let unset = BakeFlags::default();
            self.flags = BakeFlags {
                image: unset.image,
                no_data: unset.no_data,
                columns: unset.columns,
                bits: unset.bits,
                byte_order: unset.byte_order,
                unknown_is_free: unset.unknown_is_free,
                keepout: unset.keepout,
                speed: unset.speed,
                editor: unset.editor,
                ..flags.clone()
            };
        }
        (Self { file, flags }, bounds)
    }

    /// The level, read for a map's grid.
    pub fn scene_for(&self, map: &Map) -> Outcome<Scene> {
        Ok(Scene::import(&self.file, &self.options().cell_size(map.cell_size()))?)
    }

    /// Refuses to write over the input, a mask, or the image that a ROS map names.
    pub fn protect_from(&self, output: &Path) -> Outcome {
        for file in self.flags.keepout.iter().chain(&self.flags.speed).chain([&self.file]) {
            if file
                .extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("yaml") || it.eq_ignore_ascii_case("yml"))
            {
                ros_images(file).iter().try_for_each(|image| protect(image, output))?;
            }
            protect(file, output)?;
        }
        Ok(())
    }

    pub fn is_baked(&self) -> bool {
        let mut magic = [0; 8];
        self.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("nav"))
            || (self.file.is_file()
                && std::fs::File::open(&self.file).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
                && &magic == b"CLEARWAY")
    }

    /// The level and the options that the world was baked from, unless it was loaded.
    pub fn level(&self) -> Outcome<Option<(Scene, BakeOptions)>> {
        let options = self.options();
        Ok(if self.is_baked() { None } else { Some((Scene::import(&self.file, &options)?, options)) })
    }

    pub fn bake(&self, times_shaders: bool) -> Outcome<Map> {
        let progress = Progress::start();
        let map = clearway::bake_file(
            &self.file,
            &self.options().time_shaders(times_shaders).on_stage(progress.listener()),
        );
        drop(progress);
        map.iter().flat_map(Map::notes).for_each(note);
        Ok(map?)
    }
}
