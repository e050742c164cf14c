//! A floor's heights, as edits ask for them.

use glam::DVec2;

use super::locate::FOOTHOLD;
use super::{FacePlace, Floor, LiveFloor, Walkable};
use crate::base::geom::{bounds, range_of, segment_meets_box};
use crate::mesh::carve::{Cut, HeightBand, Relief, Ring};
use crate::mesh::{Scratch, Spot};
use crate::route::live::{Setting, unique_number};

/// A navmesh does not say whom it was made for, so obstacles assume an agent with this step and height, in world units.
const AGENT: [f64; 2] = [0.4, 1.8];
/// Where a query snaps any distance, a link's end snaps this many cells: about a hundredth of the floor's size.
const LINK_SNAP: f64 = 16.0;

pub struct FaceRelief<'a> {
    pub floor: &'a Floor,
    pub walkable: &'a Walkable,
}

impl Floor {
    pub(super) fn setting(&self) -> Setting {
        let [step, headroom] = AGENT.map(|size| size / self.frame.cell);
        let snap = if self.reach.is_finite() { self.reach } else { LINK_SNAP };
        Setting { frame: self.frame, extent: self.extent, step, headroom, snap }
    }
}

impl Relief for FaceRelief<'_> {
    fn heights_in(&self, scratch: &mut Scratch, sheet: Spot, within: [DVec2; 2]) -> [f64; 2] {
        let (Self { floor, walkable }, faces) = (self, &self.walkable.faces);
        if floor.is_level {
            return [floor.heights[0]; 2];
        }
        let face = walkable.face_at(scratch, sheet);
        let near = faces.region(scratch, face, |gate| segment_meets_box(faces.ends(gate), within));
        range_of(near.into_iter().flat_map(|face| floor.corners(face)).map(|corner| corner.z))
    }

    fn heights_along(&self, scratch: &mut Scratch, spot: Spot, line: &[DVec2]) -> [f64; 2] {
        let start = FacePlace { spot, face: self.walkable.face_at(scratch, spot) };
        let pieces = self.walkable.pieces(scratch, [start; 2], &[&[spot.position], line].concat());
        let spots = pieces
            .iter()
            .flatten()
            .flat_map(|piece| piece.ends.map(|position| Spot { triangle: piece.face, position }));
        range_of(spots.chain([start.on_face()]).map(|spot| self.floor.height(spot)))
    }
}

impl LiveFloor {
    /// The cut that covers a face and no other, unless the walkable mesh leaves that out already.
    pub fn cut_of(&self, face: u32) -> Option<Cut> {
        let sheet = Scratch::with(|scratch| self.walkable.on_mesh(scratch, self.faces.middle(face)))?;
        let [low, high] = bounds(self.corners(face));
        let band = HeightBand::between([low.z, high.z], FOOTHOLD);
        Some(Cut {
            number: unique_number(),
            ring: Ring::new(&self.faces.corners(face)),
            band,
            sheet: Some(sheet),
        })
    }
}
