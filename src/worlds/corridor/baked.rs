//! What a bake makes and a `.nav` file holds. All the rest of a map is derived from it.

use super::cuts::find_cuts;
use super::ground::Ground;
use super::recipe::Recipe;
use super::solids::Solids;
use super::tolerance::straighten_within;
use crate::base::NONE;
use crate::grid::Volume;
use crate::grid::straighten::Walls;
use crate::mesh::TriMesh;
use crate::mesh::delaunay::Ties;
use crate::mesh::editor::MeshEditor;
use crate::values::frame::Frame;

pub struct BakedMap {
    pub frame: Frame,
    /// In cells. Its sites are the walls' corners, which are whole numbers.
    pub mesh: TriMesh,
    /// The height of the floor beside each corner, in units.
    pub heights: Vec<u32>,
    /// The distance given to straighten the walls by, in cells, or 0.
    pub tolerance: f64,
    /// Its runs cover the floors as cells, so they include what straightening took away.
    pub ground: Ground,
    pub solids: Solids,
    /// A map from format 1 has none.
    pub recipe: Option<Recipe>,
}

impl BakedMap {
    /// Straightens the walls by a tolerance in cells, and puts the mesh in its one order.
    pub fn new(
        frame: Frame,
        volume: &Volume,
        (walls, mesh): (Walls, TriMesh),
        tolerance: f64,
        solids: Solids,
        mut recipe: Recipe,
    ) -> Self {
        let Walls { corners: sites, mut runs, steps, .. } = walls;
        let mut editor = MeshEditor::new(mesh, Ties::Break);
        if tolerance > 0.0 {
            straighten_within(&mut editor, &sites, tolerance);
        }
        let (mesh, mut names) = editor.in_order(|_| true);
        let mut heights = vec![0; mesh.sites.len()];
        for (site, corner) in sites.iter().enumerate() {
            if editor.wall(site as u32) == NONE {
                continue;
            }
            heights[names[site] as usize] = corner.height();
            // A removed corner belongs to the wall that passes it.
            let mut next = corner.next as usize;
            while names[next] == NONE {
                (names[next], next) = (names[site], sites[next].next as usize);
            }
        }
        runs.iter_mut().for_each(|run| run.west_site = names[run.west_site as usize]);
        let ground = Ground::new(volume.size, [volume.agent.climb, volume.agent.headroom], runs, steps);
        recipe.cuts.clear();
        if tolerance > 0.0 && !frame.axes.is_flat() {
            sites
                .iter()
                .for_each(|&from| find_cuts(&ground, [from, sites[from.next as usize]], &mut recipe.cuts));
            recipe.cuts.sort_unstable();
        }
        Self { frame, mesh, heights, tolerance, ground, solids, recipe: Some(recipe) }
    }
}
