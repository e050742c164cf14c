//! The GLB container: a header, a JSON chunk, and perhaps a binary chunk.

use crate::values::error::{Error, Result};

/// The JSON and the binary chunk. A file that is not GLB is all JSON.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let Some(mut rest) = bytes.strip_prefix(b"glTF") else {
        return Ok((bytes, None));
    };
    let version = take_word(&mut rest)?;
    if version != 2 {
        return Err(Error::invalid(format!("this is GLB version {version}; only version 2 is read")));
    }
    let length = take_word(&mut rest)?;
    let header = bytes.len() - rest.len();
    let mut chunks = bytes.get(header..length).ok_or_else(|| {
        Error::invalid(format!("the GLB header gives {length} bytes, but the file has {}", bytes.len()))
    })?;

    let (mut json, mut binary) = (None, None);
    while !chunks.is_empty() {
        let length = take_word(&mut chunks)?;
        let kind = take(&mut chunks, 4)?;
        let contents = take(&mut chunks, length)?;
        match kind {
            b"JSON" => json = json.or(Some(contents)),
            b"BIN\0" => binary = binary.or(Some(contents)),
            _ => {}
        }
    }
    let mut json = json.ok_or_else(|| Error::invalid("the GLB file has no JSON chunk"))?;
    // Some writers pad with zeros where the specification asks for spaces.
    while let [before @ .., 0] = json {
        json = before;
    }
    Ok((json, binary))
}

fn take<'a>(bytes: &mut &'a [u8], length: usize) -> Result<&'a [u8]> {
    bytes.split_off(..length).ok_or_else(|| Error::invalid("the GLB file is cut short"))
}

fn take_word(bytes: &mut &[u8]) -> Result<usize> {
    let word = take(bytes, 4)?;
    Ok(u32::from_le_bytes([word[0], word[1], word[2], word[3]]) as usize)
}
