//! Opens and closes faces: a few by cutting them out as obstacles are, and many by making the walls afresh.

use super::Navmesh;
use crate::base::geom::bounds;
use crate::values::error::Result;
use crate::worlds::floor::Walkable;

/// Cutting out a face takes as long as making the walls of about this many.
const FACES_PER_CUT: usize = 64;
/// This many cuts are quick on any navmesh.
const FEW_CUTS: usize = 16;

impl Navmesh {
    /// Opens those of some distinct faces that are closed, and closes the others.
    pub(super) fn toggle(&mut self, faces: &[u32]) -> Result<()> {
        let (mut open, floor) = (self.open.clone(), &mut self.floor);
        faces.iter().for_each(|&face| open[face as usize] ^= true);
        let is_few = |count: usize| count <= FEW_CUTS + open.len() / FACES_PER_CUT;
        let mut to_cut = faces.to_vec();
        if floor.is_empty || !is_few(faces.len()) || !faces.iter().all(|&face| floor.walkable.is_open(face)) {
            to_cut = floor.faces.triangles().filter(|&face| !open[face as usize]).collect();
            let is_empty = to_cut.len() == open.len();
            // A face that was cut out can be put back as quickly.
            let keeps_all = is_empty || is_few(to_cut.len());
            let walkable = Walkable::new(&floor.faces, |face| keeps_all || open[face as usize], |_| true)?;
            to_cut.retain(|_| keeps_all && !is_empty);
            floor.rebase(walkable, &[bounds(faces.iter().flat_map(|&face| floor.corners(face)))]);
            floor.is_empty = is_empty;
        }
        let cut = |face: u32| (face, if open[face as usize] { None } else { floor.cut_of(face) });
        let cuts: Vec<_> = to_cut.into_iter().map(cut).collect();
        floor.change(|live, relief| live.shut(relief, cuts));
        self.open = open;
        Ok(())
    }
}
