//! Heights with no header, as terrain editors export them.

use super::{HUGE, Samples};
use crate::io::import::ImportOptions;
use crate::io::import::raster::check_pixels;
use crate::values::error::{Error, Result};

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
pub fn parse(
    bytes: &[u8],
    width: Option<usize>,
    options: &ImportOptions,
    notes: &mut Vec<String>,
) -> Result<Samples> {
    let given = match options.bits {
        None => width,
        Some(bits @ (8 | 16 | 32)) => Some(bits as usize / 8),
        Some(bits) => return Err(Error::invalid(format!("--bits must be 8, 16 or 32, not {bits}"))),
    };
    let width = given.map_or_else(|| guess_width(bytes, options.columns), Ok)?;
    let count = bytes.len() / width;
    let columns = options.columns.map_or(count.isqrt(), |columns| columns as usize);
    if !bytes.len().is_multiple_of(columns * width) || (options.columns.is_none() && !is_square(count)) {
        let shape = options.columns.map_or("a square".into(), |columns| format!("whole rows of {columns}"));
        return Err(Error::invalid(format!(
            "{} bytes are not {shape} of {}-bit heights; the file may be cut short, or --columns and --bits give its shape",
            bytes.len(),
            width * 8
        )));
    }
    let size = [columns, count / columns].map(|side| u32::try_from(side).unwrap_or(u32::MAX));
    check_pixels(size)?;
    if given.is_none() {
        notes.push(format!(
            "The file was read as {}×{} heights of {} bits; --columns and --bits say otherwise.",
            size[0],
            size[1],
            width * 8
        ));
    }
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
    let looks_swapped = || match width {
        2 => roughness(values.iter().copied()) > 4.0 * roughness(read(ByteOrder::Big).into_iter()),
        4 => absurd(&values) > 10 * absurd(&read(ByteOrder::Big)),
        _ => false,
    };
    if options.byte_order.is_none() && looks_swapped() {
        return Err(Error::invalid(
            "the heights make far more sense with their bytes the other way round; say which with --byte-order big or little",
        ));
    }
    Ok(Samples {
        white: (width < 4).then(|| ((1_u32 << (8 * width)) - 1) as f32),
        ..Samples::new(size, values)
    })
}

fn is_square(count: usize) -> bool {
    count.isqrt().pow(2) == count
}

fn guess_width(bytes: &[u8], columns: Option<u32>) -> Result<usize> {
    if !is_square(bytes.len()) || columns.is_some_and(|columns| columns as usize != bytes.len().isqrt()) {
        return Ok(2);
    }
    match (looks_wider_than_bytes(bytes), columns) {
        (false, _) => Ok(1),
        (true, Some(_)) => Ok(2),
        (true, None) => Err(Error::invalid(
            "the length suits a square of 8-bit heights, but the values look wider; give --bits, and --columns unless it is square",
        )),
    }
}

/// The low bytes of wider numbers are noise beside their high ones, or else copies of them.
fn looks_wider_than_bytes(bytes: &[u8]) -> bool {
    let lane = |first: usize| bytes.iter().skip(first).step_by(4).map(|&byte| f32::from(byte));
    let smoothest = (0..4).map(|first| roughness(lane(first))).fold(f64::MAX, f64::min);
    let is_noise = |first: usize| {
        let changes = lane(first).zip(lane(first).skip(1)).filter(|(a, b)| a != b).count();
        changes > bytes.len() / 8 && roughness(lane(first)) > 3.0 * smoothest + 1024.0
    };
    let is_doubled = || smoothest > 0.0 && bytes.as_chunks().0.iter().all(|[low, high]| low == high);
    (0..4).any(is_noise) || is_doubled()
}

fn roughness(values: impl Iterator<Item = f32> + Clone) -> f64 {
    values.clone().zip(values.skip(1)).map(|(a, b)| f64::from(a - b).abs()).sum()
}

/// How many floats are neither a height in any unit nor a mark for no data.
fn absurd(values: &[f32]) -> usize {
    values
        .iter()
        .filter(|value| **value != 0.0 && value.abs() <= HUGE && !(1e-15..1e15).contains(&value.abs()))
        .count()
}
