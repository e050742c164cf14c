//! The bytes behind a buffer view: the GLB chunk, a data URI or a file.

use std::cell::OnceCell;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::document::{Document, item};
use crate::io::import::{file, text};
use crate::values::error::{Error, Result};

/// Loads each buffer when it is first used, so one that holds no geometry may be missing.
pub(super) struct Buffers<'a> {
    document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    folder: &'a Path,
    loaded: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, binary_chunk: Option<&'a [u8]>, folder: &'a Path) -> Self {
        Self { document, binary_chunk, folder, loaded: vec![OnceCell::new(); document.buffers.len()] }
    }

    /// A view's bytes, and its stride if it is interleaved.
    pub fn view(&self, index: usize) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let buffer = self.buffer(view.buffer)?;
        match buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length)) {
            // glTF 1 wrote a stride of 0 for packed data, and some converters still do.
            Some(bytes) => Ok((bytes, view.byte_stride.filter(|&stride| stride > 0))),
            None => Err(Error::invalid(format!(
                "buffer view {index} runs past the end of buffer {}, which has {} bytes",
                view.buffer,
                buffer.len()
            ))),
        }
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        let Some(uri) = &item(&self.document.buffers, index, "buffer")?.uri else {
            let chunk = self.binary_chunk.filter(|_| index == 0);
            return chunk.ok_or_else(|| Error::invalid(format!("buffer {index} has no data")));
        };
        if let Some(bytes) = self.loaded[index].get() {
            return Ok(bytes);
        }
        let bytes =
            load(uri, self.folder).map_err(|cause| Error::invalid(format!("buffer {index}: {cause}")))?;
        Ok(self.loaded[index].get_or_init(|| bytes))
    }
}

fn load(uri: &str, folder: &Path) -> Result<Vec<u8>> {
    if let Some((media_type, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        let mut data = percent_decode(data);
        if !media_type.ends_with(";base64") {
            return Ok(data);
        }
        data.retain(|&byte| byte != b'=' && !byte.is_ascii_whitespace());
        return STANDARD_NO_PAD.decode(data).map_err(|cause| Error::invalid(format!("bad base64: {cause}")));
    }
    if uri.contains("://") {
        return Err(Error::invalid(format!(
            "{} is a URL; only paths and data URIs are read",
            text::quote(uri)
        )));
    }
    let decoded = file::resolve(folder, &String::from_utf8_lossy(&percent_decode(uri)));
    // Some exporters do not encode, so a percent sign may be part of the name.
    let as_written = file::resolve(folder, uri);
    file::read_named(if !decoded.exists() && as_written.exists() { &as_written } else { &decoded })
}

fn percent_decode(text: &str) -> Vec<u8> {
    percent_encoding::percent_decode_str(text).collect()
}
