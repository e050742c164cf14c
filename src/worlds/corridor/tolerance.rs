//! Straightens walls by a tolerance that the user gave: removes the corner of the shallowest notch, again and again.
//!
//! It works on the mesh, which knows when a new wall would meet another.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::NONE;
use crate::base::geom::{TOLERANCE, distance_to_segment, orient};
use crate::grid::outline::Site;
use crate::mesh::editor::MeshEditor;

/// Notches this near in depth, in cells, go narrowest first. Otherwise one wall would grow a corner at a time.
const SAME_DEPTH: f64 = 1.0 / 64.0;

/// Leaves each of `corners` within the tolerance of the wall that replaces it.
pub fn straighten_within(editor: &mut MeshEditor, corners: &[Site], tolerance: f64) {
    let mut previous = vec![NONE; corners.len()];
    (0..).zip(corners).for_each(|(site, corner)| previous[corner.next as usize] = site);
    let notch_at = |editor: &MeshEditor, before: u32, site: u32| {
        let (after, at) = (editor.next(site), |site: u32| editor.mesh.site(site));
        if before == after || orient(at(before), at(site), at(after)) < 0.0 {
            return None;
        }
        let (mut passed, mut depth, mut count) = (corners[before as usize].next, 0.0_f64, 0_u32);
        while passed != after && depth <= tolerance + TOLERANCE {
            depth = depth.max(distance_to_segment(at(passed), [at(before), at(after)]));
            (passed, count) = (corners[passed as usize].next, count + 1);
        }
        (depth <= tolerance + TOLERANCE).then_some(Reverse([
            (depth / SAME_DEPTH) as u32,
            count,
            site,
            before,
            after,
        ]))
    };
    let mut notches: BinaryHeap<_> =
        (0..).zip(&previous).filter_map(|(site, &before)| notch_at(editor, before, site)).collect();
    while let Some(Reverse([.., site, before, after])) = notches.pop() {
        if previous[site as usize] == before && editor.next(site) == after && editor.remove_site(site) {
            (previous[site as usize], previous[after as usize]) = (NONE, before);
            notches.extend(
                [before, after].into_iter().filter_map(|end| notch_at(editor, previous[end as usize], end)),
            );
        }
    }
}
