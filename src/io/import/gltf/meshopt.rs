//! Buffer views packed by meshoptimizer: `EXT_meshopt_compression` and its `KHR_` successor.

use meshoptimizer_rs::{Workspace, codec};

use super::document::MeshoptJson;
use crate::io::import::text::quote;
use crate::values::error::{Error, Result};

/// The codecs cannot reach this ratio, so a view that claims to is refused before the memory is taken.
const BEST_RATIO: usize = 2048;

pub(super) fn decode(packed: &[u8], view: &MeshoptJson) -> Result<Vec<u8>> {
    let (count, stride, workspace) = (view.count, view.byte_stride, &mut Workspace::default());
    if count.saturating_mul(stride) / BEST_RATIO > packed.len() {
        return Err(Error::invalid(format!(
            "{} bytes of meshopt data cannot hold {count} elements",
            packed.len()
        )));
    }
    let unknown =
        |what: &str, name| Error::invalid(format!("the meshopt {what} {} is not read", quote(name)));
    let undecodable = |cause| Error::invalid(format!("its meshopt data cannot be decoded: {cause}"));
    let mut bytes = match view.mode.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer(count, stride, packed, workspace),
        "TRIANGLES" => codec::decode_index_buffer(count, stride, packed, workspace),
        "INDICES" => codec::decode_index_sequence(count, stride, packed, workspace),
        other => return Err(unknown("mode", other)),
    }
    .map_err(undecodable)?;
    let filter = match view.filter.as_deref() {
        None | Some("NONE") => return Ok(bytes),
        Some("EXPONENTIAL") => codec::decode_filter_exp,
        Some("QUATERNION") => codec::decode_filter_quat,
        Some("OCTAHEDRAL") => codec::decode_filter_oct,
        Some(other) => return Err(unknown("filter", other)),
    };
    filter(&mut bytes, count, stride, workspace).map_err(undecodable)?;
    Ok(bytes)
}
