//! A floor that changes: its obstacles, the mesh with them cut out, and a log of where it changed.

mod changes;
mod file;
mod ledger;
mod mesh;

use std::sync::Arc;

use glam::DVec3;
use rpds::RedBlackTreeMapSync;

pub use self::changes::{ChangeLog, unique_number};
pub use self::ledger::{Ledger, Setting};
use self::mesh::LiveMesh;
use crate::mesh::carve::{Cut, Relief};
use crate::route::planner::planned::PlannedMesh;
use crate::values::edit::{Change, Edit};
use crate::values::error::Result;
use crate::values::path::Path;

/// All of a world that can change. A clone shares everything until one of the two does.
#[derive(Clone)]
pub struct Live {
    pub ledger: Ledger,
    pub mesh: LiveMesh,
    pub setting: Setting,
    /// The faces or gates that are closed by a cut, by the world's own numbers.
    shut: RedBlackTreeMapSync<u32, Arc<Cut>>,
}

impl Live {
    pub fn new(base: Arc<PlannedMesh>, setting: Setting) -> Self {
        Self {
            ledger: Ledger::default(),
            mesh: LiveMesh::new(base),
            setting,
            shut: RedBlackTreeMapSync::default(),
        }
    }

    pub fn edit(&mut self, relief: &dyn Relief, edit: &Edit) -> Result<Change> {
        let ([removed, added], change) = self.ledger.apply(edit, self.setting)?;
        self.mesh.change(relief, [&removed, &added]);
        Ok(change)
    }

    /// Puts the obstacles on another floor, which differs in some boxes. Nothing is shut on it.
    pub fn rebase(
        &mut self,
        relief: &dyn Relief,
        (base, setting): (Arc<PlannedMesh>, Setting),
        touched: &[[DVec3; 2]],
    ) -> Change {
        *self = Self { ledger: std::mem::take(&mut self.ledger), ..Self::new(base, setting) };
        self.ledger.reset(self.setting);
        self.mesh.change(relief, [&[], &self.ledger.cuts()]);
        self.ledger.record(self.setting.frame, touched)
    }

    pub fn concerns(&self, path: &Path) -> bool {
        self.ledger.log.concerns(path, self.setting.frame, self.setting.step + 1.0)
    }

    pub fn is_shut(&self, key: u32) -> bool {
        self.shut.contains_key(&key)
    }

    /// Closes each face or gate that has a cut, and opens the others.
    pub fn shut(&mut self, relief: &dyn Relief, cuts: impl IntoIterator<Item = (u32, Option<Cut>)>) {
        let [mut removed, mut added] = [Vec::new(), Vec::new()];
        for (key, cut) in cuts {
            removed.extend(self.shut.get(&key).cloned());
            self.shut.remove_mut(&key);
            if let Some(cut) = cut.map(Arc::new) {
                self.shut.insert_mut(key, cut.clone());
                added.push(cut);
            }
        }
        self.mesh.change(relief, [&removed, &added]);
        let setting = self.setting;
        let touched: Vec<_> = removed.iter().chain(&added).filter_map(|cut| setting.box_round(cut)).collect();
        self.ledger.record(setting.frame, &touched);
    }

    /// The edit that removes every obstacle, if there are any.
    pub fn clearing(&self) -> Option<Edit> {
        let ids = self.ledger.obstacles().map(|(id, _)| id);
        (ids.len() > 0).then(|| ids.fold(Edit::new(), Edit::remove))
    }
}
