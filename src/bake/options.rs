//! The options of a bake.

use std::sync::Arc;

#[cfg(feature = "import")]
use crate::io::import::{ByteOrder, ImageKind, ImportOptions, LevelOptions};
use crate::values::error::{Error, Result};
use crate::values::frame::{Axes, Frame, Up};
use crate::values::point::Point;
use crate::values::progress::{Listener, Stages};
use crate::values::range::{ABOVE_ZERO, ZERO_OR_MORE, check_ranges};
use crate::worlds::corridor::recipe::Recipe;

/// What runs the grid stages. Every backend gives the same map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// A hardware GPU if there is one and it should finish first, counting the time to open it. Otherwise the CPU.
    #[default]
    Auto,
    /// The shaders, on any adapter, even a software one. With none, the bake fails.
    Gpu,
    /// The CPU, on rayon's threads.
    Cpu,
}

/// How to bake a scene. Distances are in world units, and the defaults suit a person in a scene in metres.
#[derive(Clone, Debug)]
#[must_use]
pub struct BakeOptions {
    pub(crate) cell_size: Option<f64>,
    pub(super) height: f64,
    pub(super) step: f64,
    pub(super) slope: f64,
    pub(crate) up: Up,
    pub(super) scale: f64,
    pub(super) height_scale: Option<f64>,
    pub(super) bounds: Option<[Point; 2]>,
    pub(super) reachable_from: Vec<Point>,
    pub(super) close_cracks: f64,
    pub(super) straighten: Option<f64>,
    pub(super) backend: Backend,
    pub(super) times_shaders: bool,
    pub(super) listener: Listener,
    #[cfg(feature = "import")]
    pub(super) import: ImportOptions,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self {
            cell_size: None,
            height: 1.8,
            step: 0.4,
            slope: 45.0,
            up: Up::Y,
            scale: 1.0,
            height_scale: None,
            bounds: None,
            reachable_from: Vec::new(),
            close_cracks: 0.0,
            straighten: None,
            backend: Backend::Auto,
            times_shaders: false,
            listener: Listener::default(),
            #[cfg(feature = "import")]
            import: ImportOptions::default(),
        }
    }
}

impl BakeOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// A cell's side: more than 0. By default a pixel is 1, and a mesh gets a size that suits it.
    pub fn cell_size(self, cell_size: f64) -> Self {
        Self { cell_size: Some(cell_size), ..self }
    }

    /// The headroom that the agent needs: more than the step. The default is 1.8.
    pub fn height(self, height: f64) -> Self {
        Self { height, ..self }
    }

    /// The tallest ledge that the agent steps up or down: 0 or more. The default is 0.4.
    pub fn step(self, step: f64) -> Self {
        Self { step, ..self }
    }

    /// The steepest walkable ground, in degrees: 0 to 89. The default is 45.
    pub fn slope(self, degrees: f64) -> Self {
        Self { slope: degrees, ..self }
    }

    /// The axis that points up in a mesh or a heightmap's points. The default is Y.
    pub fn up(self, up: Up) -> Self {
        Self { up, ..self }
    }

    /// Multiplies a mesh's coordinates: more than 0. Every other distance is in the units that result.
    pub fn scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// The height that an image's full value range spans: more than 0. The default is an eighth of its
    /// longer side. Heights given as numbers are multiplied by it.
    pub fn height_scale(self, height_scale: f64) -> Self {
        Self { height_scale: Some(height_scale), ..self }
    }

    /// Bakes only the part of a mesh between two corners. Corners of two numbers keep every height.
    pub fn bounds(self, corner: impl Into<Point>, opposite: impl Into<Point>) -> Self {
        Self { bounds: Some([corner.into(), opposite.into()]), ..self }
    }

    /// Keeps only the floor that can be walked to from this point, or from others given the same way.
    pub fn reachable_from(mut self, point: impl Into<Point>) -> Self {
        self.reachable_from.push(point.into());
        self
    }

    /// Covers the gaps between a mesh's floors that are at most this wide and a step high: 0 or more. The default is 0.
    pub fn close_cracks(self, width: f64) -> Self {
        Self { close_cracks: width, ..self }
    }

    /// How far a straightened wall may stand from the cells' outline: 0 or more. It only ever takes floor away.
    ///
    /// By default plans and grid maps are exact, as with 0. Other scenes lose only the notches that straight walls leave.
    pub fn straighten(self, distance: f64) -> Self {
        Self { straighten: Some(distance), ..self }
    }

    /// Whether to wait for each shader stage, so that the report has its time. That slows a GPU bake a little.
    pub fn time_shaders(self, times_shaders: bool) -> Self {
        Self { times_shaders, ..self }
    }

    /// What runs the grid stages.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Calls a function with the name of each stage as it starts, to show progress.
    pub fn on_stage(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { listener: Listener(Some(Arc::new(listener))), ..self }
    }

    /// How to read an image. By default a black-and-white one is a plan and any other a heightmap.
    #[cfg(feature = "import")]
    pub fn image(mut self, kind: ImageKind) -> Self {
        self.import.image = Some(kind);
        self
    }

    /// Whether the unknown cells of a ROS map, and the transparent ones of a plan, are walkable.
    #[cfg(feature = "import")]
    pub fn unknown_is_free(mut self, free: bool) -> Self {
        self.import.unknown_is_free = free;
        self
    }

    /// Adds a Nav2 keep-out mask's `.yaml` file. Its occupied cells close every cell of a ROS map that they overlap.
    #[cfg(feature = "import")]
    pub fn keepout(mut self, mask: impl Into<std::path::PathBuf>) -> Self {
        self.import.keepouts.push(mask.into());
        self
    }

    /// How to read a Tiled map or an LDtk project, which is seen from above. What is solid or a hazard blocks.
    #[cfg(feature = "import")]
    pub fn layers(mut self, layers: LevelOptions) -> Self {
        self.import.layers = layers;
        self
    }

    /// The stored value of a heightmap's pixels that have no floor, beside any that its file declares.
    #[cfg(feature = "import")]
    pub fn no_data(mut self, value: f64) -> Self {
        self.import.no_data = Some(value);
        self
    }

    /// How many pixels wide a headerless heightmap is. By default it must be square.
    #[cfg(feature = "import")]
    pub fn columns(mut self, columns: u32) -> Self {
        self.import.columns = Some(columns);
        self
    }

    /// The bits in each number of a headerless heightmap: 8, 16, or 32 for floats. By default its extension and length decide.
    #[cfg(feature = "import")]
    pub fn bits(mut self, bits: u32) -> Self {
        self.import.bits = Some(bits);
        self
    }

    /// The byte order of a headerless heightmap. The default is little-endian, unless that looks like noise.
    #[cfg(feature = "import")]
    pub fn byte_order(mut self, order: ByteOrder) -> Self {
        self.import.byte_order = Some(order);
        self
    }

    pub(super) fn recipe(&self, fills_notches: bool) -> Recipe {
        let Self { height, step, slope, scale, close_cracks, height_scale, bounds, .. } = *self;
        #[cfg(feature = "import")]
        let reading = self.import.flags();
        #[cfg(not(feature = "import"))]
        let reading = Vec::new();
        let (reachable_from, cuts) = (self.reachable_from.clone(), Vec::new());
        Recipe {
            height,
            step,
            slope,
            scale,
            close_cracks,
            height_scale,
            fills_notches,
            bounds,
            reachable_from,
            reading,
            cuts,
        }
    }

    /// The options that put a scene on a map's grid as its bake did.
    pub(super) fn following(recipe: &Recipe, frame: Frame) -> Self {
        let Recipe { height, step, slope, scale, close_cracks, height_scale, bounds, .. } = *recipe;
        let straighten = (!recipe.fills_notches).then_some(0.0);
        let (cell_size, up) = (Some(frame.cell), if let Axes::Solid(up) = frame.axes { up } else { Up::Y });
        Self {
            cell_size,
            height,
            step,
            slope,
            up,
            scale,
            height_scale,
            bounds,
            close_cracks,
            straighten,
            ..Self::new()
        }
    }

    pub(crate) fn stages(&self) -> Stages {
        Stages { listener: self.listener.clone(), times_shaders: self.times_shaders, ..Stages::default() }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_ranges(&[
            ("--cell", self.cell_size, ABOVE_ZERO),
            ("--height", Some(self.height), ABOVE_ZERO),
            ("--scale", Some(self.scale), ABOVE_ZERO),
            ("--height-scale", self.height_scale, ABOVE_ZERO),
            ("--close-cracks", Some(self.close_cracks), ZERO_OR_MORE),
            ("--straighten", self.straighten, ZERO_OR_MORE),
            ("--slope", Some(self.slope), 0.0..=89.0),
        ])?;
        let Self { step, height, .. } = *self;
        if !(0.0..height).contains(&step) {
            return Err(Error::invalid(format!(
                "--step must be 0 or more and less than --height ({height}), not {step}"
            )));
        }
        Ok(())
    }
}
