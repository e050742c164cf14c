//! OpenEXR: the first layer, at its full resolution.

use std::io::Cursor;

use exr::prelude::traits::{ReadChannels, ReadLayers, read};

use super::Samples;
use crate::io::import::raster::check_pixels;
use crate::values::error::{Error, Result};

/// Each is decoded whole, so a header must not be able to ask for any number of them.
const MAX_CHANNELS: usize = 16;

pub const MAGIC: &[u8] = b"\x76\x2F\x31\x01";

fn undecodable(error: exr::error::Error) -> Error {
    Error::invalid(match error {
        exr::error::Error::NotSupported(what) => format!("this kind of EXR image is not read: {what}"),
        cause => format!("the EXR image is damaged or cut short: {cause}"),
    })
}

pub fn parse(bytes: &[u8], is_depth: bool, notes: &mut Vec<String>) -> Result<Samples> {
    let sides =
        |size: exr::math::Vec2<usize>| [size.0, size.1].map(|side| u32::try_from(side).unwrap_or(u32::MAX));
    for header in exr::meta::MetaData::read_from_buffered(bytes, false).map_err(undecodable)?.headers {
        check_pixels(sides(header.layer_size))?;
        if header.deep {
            return Err(Error::invalid("deep EXR images are not read; save a flat one"));
        }
        if header.channels.list.len() > MAX_CHANNELS {
            return Err(Error::invalid(format!(
                "the image has over {MAX_CHANNELS} channels; save the heights alone"
            )));
        }
        // No compression in the format comes near this ratio.
        if header.layer_size.area() * header.channels.bytes_per_pixel / 4096 > bytes.len() {
            return Err(Error::invalid("the EXR image is cut short"));
        }
    }
    let reader =
        read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer().all_attributes();
    let layer = reader.non_parallel().from_buffered(Cursor::new(bytes)).map_err(undecodable)?.layer_data;
    let all = &layer.channel_data.list;
    let channel = |name: &str| {
        // A plain `Z` is the depth, where `N.Z` is part of a normal.
        let found = all
            .iter()
            .find(|channel| channel.name.to_string() == name)
            .or_else(|| all.iter().find(|channel| channel.name.to_string().rsplit('.').next() == Some(name)));
        found.map(|channel| channel.sample_data.values_as_f32().collect::<Vec<f32>>())
    };
    let (depths, colours) = (channel("Z"), ["R", "G", "B"].map(channel));
    if !is_depth && depths.is_some() && colours[0].is_some() {
        notes.push("The image's colour was read and not its Z channel; --image depth reads that.".into());
    }
    let mut values = match depths.filter(|_| is_depth).map_or(colours, |depths| [Some(depths), None, None]) {
        [Some(red), Some(green), Some(blue)]
            if (red != green || red != blue) && green.iter().chain(&blue).any(|&value| value != 0.0) =>
        {
            notes.push("The image has colours; the mean of red, green and blue is used.".into());
            red.iter().zip(green).zip(blue).map(|((red, green), blue)| (red + green + blue) / 3.0).collect()
        }
        [Some(red), ..] => red,
        _ if all.len() == 1 => all[0].sample_data.values_as_f32().collect(),
        _ => ["Y", "V", "Z"]
            .into_iter()
            .find_map(channel)
            .ok_or_else(|| Error::invalid("the image has no R, Y, V or Z channel"))?,
    };
    let opacities = channel("A").filter(|_| all.len() > 1).unwrap_or_default();
    values
        .iter_mut()
        .zip(opacities)
        .filter(|(_, opacity)| *opacity < 0.5)
        .for_each(|(value, _)| *value = f32::NAN);
    Ok(Samples::new(sides(layer.size), values))
}
