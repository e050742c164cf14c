//! Triangle limits and clean-up that the OBJ and glTF readers share.

use crate::values::error::{Error, Result};

/// The most triangles in one file, counting every instance.
const MAX_TRIANGLES: u64 = 50_000_000;

/// Readers call this before they take the memory.
pub(super) fn check_count(triangles: u64) -> Result<()> {
    if triangles > MAX_TRIANGLES {
        return Err(Error::invalid(format!(
            "the scene has at least {triangles} triangles and the limit is {MAX_TRIANGLES}; \
             export only what agents walk on or into"
        )));
    }
    Ok(())
}

/// Renumbers the corners without gaps and returns the old number of each vertex in use.
///
/// A vertex that only lines, points or nothing at all use must not widen the scene's bounds.
pub(super) fn renumber(triangles: &mut [[u32; 3]]) -> Vec<u32> {
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    if used.last().is_some_and(|&last| last as usize >= used.len()) {
        for corner in triangles.as_flattened_mut() {
            *corner = used.partition_point(|vertex| vertex < corner) as u32;
        }
    }
    used
}
