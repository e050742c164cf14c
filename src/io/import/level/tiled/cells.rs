//! A tile layer's ids, from any of Tiled's encodings.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::io::import::level::fields::{JsonFields, as_whole};
use crate::io::import::text::quote;
use crate::values::error::{Error, Result};

/// The `count` ids of a chunk, which may be the whole layer.
pub fn read(layer: &Value, chunk: &Value, count: usize) -> Result<Vec<u32>> {
    let ids: Vec<u32> = match (chunk.required("data")?, layer.text("encoding")) {
        (Value::String(text), "base64") => unpack(text, layer.text("compression"), count)?,
        (Value::String(text), "csv" | "") => {
            let id = |word: &str| {
                word.parse().map_err(|_| Error::invalid(format!("{} is not a tile id", quote(word))))
            };
            let words = text.split(|letter: char| letter == ',' || letter.is_whitespace());
            words.filter(|word| !word.is_empty()).map(id).collect::<Result<_>>()?
        }
        (Value::String(_), other) => {
            return Err(Error::invalid(format!("the encoding {} is unknown", quote(other))));
        }
        _ => chunk.list("data")?.iter().map(as_whole).collect::<Result<_>>()?,
    };
    match ids.len() {
        found if found < count => Err(Error::invalid(format!("it has {found} tiles for {count} cells"))),
        found if found > count => Err(Error::invalid(format!("it has more tiles than its {count} cells"))),
        _ => Ok(ids),
    }
}

fn unpack(text: &str, compression: &str, count: usize) -> Result<Vec<u32>> {
    let damaged =
        |cause: &dyn std::fmt::Display| Error::invalid(format!("its tiles cannot be unpacked: {cause}"));
    let packed =
        BASE64_STANDARD.decode(text.split_whitespace().collect::<String>()).map_err(|it| damaged(&it))?;
    let source: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(|it| damaged(&it))?),
        other => return Err(Error::invalid(format!("the compression {} is unknown", quote(other)))),
    };
    // One id too many shows that there are too many, however far the rest would expand.
    let mut bytes = Vec::new();
    source.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(|it| damaged(&it))?;
    Ok(bytes.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id)).collect())
}
