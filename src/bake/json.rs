//! The options of a bake as JSON.

use super::options::{Backend, BakeOptions};
use crate::io::import::options::{
    CORNERS, COUNT, GivenOptions, NAME, NUMBER, OptionKind, POINT, SWITCH, UP, one_of,
};
use crate::io::import::{ByteOrder, ImageKind};
use crate::values::error::Result;

const BACKEND: OptionKind<Backend> = (r#""auto", "gpu" or "cpu""#, |value| {
    one_of(value, &[("auto", Backend::Auto), ("gpu", Backend::Gpu), ("cpu", Backend::Cpu)])
});
const IMAGE: OptionKind<ImageKind> = (r#""plan", "heightmap" or "depth""#, |value| {
    one_of(
        value,
        &[("plan", ImageKind::Plan), ("heightmap", ImageKind::Heightmap), ("depth", ImageKind::Depth)],
    )
});
const BYTE_ORDER: OptionKind<ByteOrder> = (r#""little" or "big""#, |value| {
    one_of(value, &[("little", ByteOrder::Little), ("big", ByteOrder::Big)])
});

impl BakeOptions {
    /// Reads a JSON object whose keys are the flags of `clearway bake`. Any other key is an error.
    ///
    /// A key may be spelled `close-cracks`, `close_cracks` or `closeCracks`, and `null` leaves the default.
    /// A point is a list of numbers, and a flag that may be repeated takes one value or a list.
    ///
    /// ```
    /// let options = clearway::BakeOptions::from_json(r#"{"cell": 0.1, "up": "z", "low_height": [0.6, 1.1]}"#)?;
    /// # Ok::<(), clearway::Error>(())
    /// ```
    pub fn from_json(json: &str) -> Result<Self> {
        GivenOptions::read(json, |given| {
            let mut options = given.set_numbers(
                Self::new(),
                &[
                    ("cell", Self::cell_size),
                    ("height", Self::height),
                    ("step", Self::step),
                    ("slope", Self::slope),
                    ("drop-height", Self::drop_height),
                    ("jump-distance", Self::jump_distance),
                    ("jump-height", Self::jump_height),
                    ("scale", Self::scale),
                    ("height-scale", Self::height_scale),
                    ("close-cracks", Self::close_cracks),
                    ("straighten", Self::straighten),
                    ("no-data", Self::no_data),
                ],
            )?;
            options = given.set(options, "up", UP, Self::up)?;
            options = given.set(options, "bounds", CORNERS, |options, [a, b]| options.bounds(a, b))?;
            options = given.set(options, "image", IMAGE, Self::image)?;
            options = given.set(options, "columns", COUNT, Self::columns)?;
            options = given.set(options, "bits", COUNT, Self::bits)?;
            options = given.set(options, "byte-order", BYTE_ORDER, Self::byte_order)?;
            options = given.set(options, "unknown-is-free", SWITCH, Self::unknown_is_free)?;
            options = given.set(options, "backend", BACKEND, Self::backend)?;
            options = given.add(options, "low-height", NUMBER, Self::low_height)?;
            options = given.add(options, "reachable-from", POINT, Self::reachable_from)?;
            options = given.add(options, "keepout", NAME, Self::keepout)?;
            options = given.add(options, "speed", NAME, Self::speed)?;
            Ok(options.layers(given.layers(&[])?))
        })
    }
}
