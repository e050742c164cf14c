//! The bytes behind a buffer view: the GLB chunk, a data URI or a file.

use std::cell::{Cell, OnceCell};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::document::{Document, item};
use super::meshopt;
use crate::io::import::{file, text};
use crate::values::error::{Error, Result};

/// The most that one file's compressed geometry may unpack to.
pub(super) const MAX_UNPACKED_BYTES: usize = 1 << 31;

/// Loads each buffer when it is first used, so one that holds no geometry may be missing.
pub(super) struct Buffers<'a> {
    document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    folder: &'a Path,
    loaded: Vec<OnceCell<Vec<u8>>>,
    /// By view, the contents of those that are compressed.
    unpacked: Vec<OnceCell<Vec<u8>>>,
    unpacked_bytes: Cell<usize>,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, binary_chunk: Option<&'a [u8]>, folder: &'a Path) -> Self {
        let [loaded, unpacked] =
            [document.buffers.len(), document.buffer_views.len()].map(|count| vec![OnceCell::new(); count]);
        Self { document, binary_chunk, folder, loaded, unpacked, unpacked_bytes: Cell::new(0) }
    }

    /// A view's bytes, and its stride if it is interleaved.
    pub fn view(&self, index: usize) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        // glTF 1 wrote a stride of 0 for packed data, and some converters still do.
        let stride = view.byte_stride.filter(|&stride| stride > 0);
        let Some(packing) = view.extensions.as_ref().and_then(|extensions| extensions.meshopt.as_ref())
        else {
            return Ok((self.slice(index, view.buffer, [view.byte_offset, view.byte_length])?, stride));
        };
        if let Some(bytes) = self.unpacked[index].get() {
            return Ok((bytes, stride));
        }
        let packed = self.slice(index, packing.buffer, [packing.byte_offset, packing.byte_length])?;
        self.count_unpacked(packing.count.saturating_mul(packing.byte_stride))?;
        let bytes = meshopt::decode(packed, packing)
            .map_err(|cause| Error::invalid(format!("buffer view {index}: {cause}")))?;
        Ok((self.unpacked[index].get_or_init(|| bytes), stride))
    }

    /// Counts some bytes against the limit.
    pub fn count_unpacked(&self, bytes: usize) -> Result<()> {
        self.unpacked_bytes.set(self.unpacked_bytes.get().saturating_add(bytes));
        if self.unpacked_bytes.get() > MAX_UNPACKED_BYTES {
            return Err(Error::invalid(format!(
                "the geometry unpacks to more than the limit of {MAX_UNPACKED_BYTES} bytes"
            )));
        }
        Ok(())
    }

    fn slice(&self, view: usize, buffer: usize, [offset, length]: [usize; 2]) -> Result<&[u8]> {
        let bytes = self.buffer(buffer)?;
        bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            Error::invalid(format!(
                "buffer view {view} runs past the end of buffer {buffer}, which has {} bytes",
                bytes.len()
            ))
        })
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
    file::read_named(if !file::exists(&decoded) && file::exists(&as_written) {
        &as_written
    } else {
        &decoded
    })
}

fn percent_decode(text: &str) -> Vec<u8> {
    percent_encoding::percent_decode_str(text).collect()
}
