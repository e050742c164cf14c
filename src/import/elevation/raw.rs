//! Heights with no header, as terrain editors export them.

use super::Samples;
use crate::error::{Error, Result};
use crate::import::ImportOptions;
use crate::import::raster::check_pixels;

/// The order of the bytes in each number of a headerless heightmap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ByteOrder {
    /// Least significant first, which Unity calls Windows.
    Little,
    /// Most significant first, which Unity calls Mac.
    Big,
}

/// `width` is the bytes in a number, where the extension tells.
pub fn parse(bytes: &[u8], width: Option<usize>, options: &ImportOptions) -> Result<Samples> {
    let is_square = |count: usize| count.isqrt().pow(2) == count;
    // No length is both a square and twice one.
    let width = width.unwrap_or(if options.columns.is_none() && is_square(bytes.len()) { 1 } else { 2 });
    let count = bytes.len() / width;
    let columns = options.columns.map_or(count.isqrt(), |columns| columns as usize);
    if !bytes.len().is_multiple_of(columns * width) || (options.columns.is_none() && !is_square(count)) {
        let shape = options.columns.map_or("a square".into(), |columns| format!("whole rows of {columns}"));
        return Err(Error::invalid(format!(
            "{} bytes are not {shape} of {}-bit heights; the file may be cut short, or --columns gives its width",
            bytes.len(),
            width * 8
        )));
    }
    let size = [columns, count / columns].map(|side| u32::try_from(side).unwrap_or(u32::MAX));
    check_pixels(size)?;
    let read = |order: ByteOrder| -> Vec<f32> {
        let number = |bytes: &[u8]| {
            let push = |number: u32, &byte: &u8| number << 8 | u32::from(byte);
            let number = if order == ByteOrder::Big {
                bytes.iter().fold(0, push)
            } else {
                bytes.iter().rev().fold(0, push)
            };
            if width == 4 { f32::from_bits(number) } else { number as f32 }
        };
        bytes.chunks_exact(width).map(number).collect()
    };
    let values = read(options.byte_order.unwrap_or(ByteOrder::Little));
    if width == 2
        && options.byte_order.is_none()
        && roughness(&values) > 4.0 * roughness(&read(ByteOrder::Big))
    {
        return Err(Error::invalid(
            "the heights are far smoother with their bytes the other way round; say which with --byte-order big or little",
        ));
    }
    Ok(Samples {
        white: (width < 4).then(|| ((1_u32 << (8 * width)) - 1) as f32),
        ..Samples::new(size, values)
    })
}

fn roughness(values: &[f32]) -> f64 {
    values.windows(2).map(|pair| f64::from(pair[0] - pair[1]).abs()).sum()
}
