//! The rest of the `BAKE` section, which a map from format 1 lacks.

use crate::values::error::Result;
use crate::values::point::Point;
use crate::values::store::{Reader, Writer, damaged};
use crate::worlds::corridor::recipe::Recipe;

pub fn write(writer: &mut Writer, recipe: &Recipe) {
    writer.value([recipe.height, recipe.step, recipe.slope, recipe.scale, recipe.close_cracks]);
    writer.array(recipe.height_scale.as_slice()).value(u8::from(recipe.fills_notches));
    for points in [recipe.bounds.as_slice().as_flattened(), &recipe.reachable_from] {
        writer.list(points, |writer, point| _ = writer.array(point));
    }
    writer.list(&recipe.reading, |writer, flag| _ = writer.text(flag));
    writer.array(&recipe.cuts);
}

pub fn read(reader: &mut Reader) -> Result<Recipe> {
    let [height, step, slope, scale, close_cracks] = reader.value()?;
    let point = |reader: &mut Reader| {
        Point::try_from(&reader.array::<f64>()?[..]).map_err(|_| damaged("its options hold a bad point"))
    };
    Ok(Recipe {
        height,
        step,
        slope,
        scale,
        close_cracks,
        height_scale: reader.array()?.pop(),
        fills_notches: reader.flag()?,
        bounds: reader.list(point)?.try_into().ok(),
        reachable_from: reader.list(point)?,
        reading: reader.list(Reader::text)?,
        cuts: reader.array()?,
    })
}
