//! A floor in use: its faces, which of them are open, and its edits.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::relief::FaceRelief;
use super::{FacePlace, Floor, Walkable};
use crate::base::geom::triangle_contains;
use crate::mesh::carve::Relief;
use crate::mesh::{ON_SITE, Scratch, Spot};
use crate::route::live::Live;
use crate::route::terrain::Terrain;

#[derive(Clone)]
pub struct LiveFloor {
    floor: Arc<Floor>,
    pub walkable: Arc<Walkable>,
    pub live: Live,
    /// Whether every face is closed, whatever the rest says.
    pub is_empty: bool,
}

impl std::ops::Deref for LiveFloor {
    type Target = Floor;

    fn deref(&self) -> &Floor {
        &self.floor
    }
}

impl LiveFloor {
    pub fn new(floor: Floor, walkable: Walkable) -> Self {
        Self {
            live: Live::new(walkable.planned.clone(), floor.setting()),
            floor: floor.into(),
            walkable: walkable.into(),
            is_empty: false,
        }
    }

    pub fn shared(&self) -> Arc<Floor> {
        self.floor.clone()
    }

    pub fn change<T>(&mut self, change: impl FnOnce(&mut Live, &dyn Relief) -> T) -> T {
        change(&mut self.live, &FaceRelief { floor: &self.floor, walkable: &self.walkable })
    }

    /// Puts the edits on other open faces, which differ in some boxes.
    pub fn rebase(&mut self, walkable: Walkable, touched: &[[DVec3; 2]]) {
        let base = walkable.planned.clone();
        self.walkable = walkable.into();
        self.change(|live, relief| live.rebase(relief, (base, live.setting), touched));
    }

    /// The place at a spot on a face, unless that is closed or covered.
    pub fn place_on(&self, scratch: &mut Scratch, on_face: Spot) -> Option<FacePlace> {
        let on_base = self.walkable.on_mesh(scratch, on_face)?;
        Some(FacePlace { spot: self.planner().spot_over(scratch, on_base)?, face: on_face.triangle })
    }

    /// The place nearest `target`, at most `limit` from it and in sight of a spot on a face, where an agent fits.
    pub fn settle(
        &self,
        scratch: &mut Scratch,
        entry: Spot,
        target: DVec2,
        radius: f64,
        limit: f64,
    ) -> Option<FacePlace> {
        let on_base = self.walkable.on_mesh(scratch, entry)?;
        let spot = self.live.mesh.snap(scratch, on_base, target, radius, limit)?;
        // On the edge of a step, rounding must not move a point to the other tread.
        let has_stayed = spot.position.distance(entry.position) <= ON_SITE
            && triangle_contains(self.faces.corners(entry.triangle), spot.position);
        Some(if has_stayed { FacePlace { spot, face: entry.triangle } } else { self.place_at(scratch, spot) })
    }
}
