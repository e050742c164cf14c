//! How far a re-bake's change reaches, since a straightened wall can move all along its length.

use std::collections::BTreeSet;

use glam::IVec2;

use super::cells::CellBox;
use super::walls::extent;
use crate::grid::outline::Site;

/// The box round the walls in an area that only one of two outlines has. Heights count from `zeros`, in units.
pub fn moved_walls(outlines: [&[Site]; 2], zeros: [i64; 2], area: CellBox) -> Option<CellBox> {
    let [old, new] = [0, 1].map(|which| {
        let corners = outlines[which];
        let near = (0..).zip(corners).filter(|&(id, _)| extent(corners, id).meets(area));
        let mut features = BTreeSet::new();
        for (_, corner) in near {
            let (from, to) = (corner.position, corners[corner.next as usize].position);
            let height = i64::from(corner.height()) + zeros[which];
            features.insert((from, from, height));
            // A wall along the grid stays where it was but for its ends, so only those count.
            if from[0] != to[0] && from[1] != to[1] {
                features.insert((from, to, height));
            }
        }
        features
    });
    let at = |position: [u16; 2]| IVec2::from(position.map(i32::from));
    old.symmetric_difference(&new)
        .map(|&(from, to, _)| CellBox::between(at(from), at(to)))
        .reduce(CellBox::with)
}
