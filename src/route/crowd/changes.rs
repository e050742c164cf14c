//! Keeps a crowd in step with a world that changes.

use super::Crowd;
use crate::route::terrain::Terrain;

impl Crowd {
    pub(super) fn lose_floor(&mut self) {}

    pub(super) fn follow_changes<T: Terrain>(&mut self, terrain: T) {
        self.frame = Some(terrain.frame());
    }
}
