//! A floor that changes: its obstacles, zones and links, the mesh with its walls cut out, and a log of where it changed.

mod changes;
mod closures;
mod costs;
mod file;
mod filtering;
mod fixtures;
mod ledger;
mod links;
mod markings;
mod mesh;
mod setting;
mod zones;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec3;
use rpds::RedBlackTreeMapSync;
use smallvec::SmallVec;

pub use self::changes::{ChangeLog, unique_number};
pub use self::costs::{Costs, KeptByRadius, Shortcut};
pub use self::file::SavedEdits;
use self::filtering::{Closures, PreparedFilters};
use self::fixtures::IndexedFixtures;
pub use self::fixtures::{FacePatches, Fixtures, Ledge, Patch, PatchTag};
use self::ledger::{Ledger, PlacedItem};
pub use self::links::{JUMP_ARC, OffMeshLink};
use self::mesh::LiveMesh;
pub use self::mesh::PlacedCut;
pub use self::setting::Setting;
use crate::mesh::Scratch;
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
    pub costs: Costs,
    pub setting: Setting,
    /// The faces or gates that are closed by a cut, by the world's own numbers.
    shut: RedBlackTreeMapSync<u32, Arc<Cut>>,
    closures: Closures,
    prepared: PreparedFilters,
}

impl Live {
    pub fn new(base: Arc<PlannedMesh>, setting: Setting) -> Self {
        let (ledger, costs, shut, closures, prepared) = Default::default();
        Self { ledger, mesh: LiveMesh::new(base), costs, setting, shut, closures, prepared }
    }

    pub fn edit(&mut self, relief: &dyn Relief, edit: &Edit) -> Result<Change> {
        let base = &self.mesh.base;
        let (replacements, change) =
            self.ledger.apply(edit, self.setting, &|cut| islands_within(base, relief, cut))?;
        let mut cuts = [Vec::new(), Vec::new()];
        for (list, placements) in replacements.iter().enumerate() {
            for placement in placements {
                self.costs.set(placement, list == 1);
                if let PlacedItem::Obstacle(cut) = placement {
                    cuts[list].push(self.fitted(cut));
                }
            }
        }
        self.mesh.change(relief, [&cuts[0], &cuts[1]]);
        if replacements.iter().flatten().any(|placement| matches!(placement, PlacedItem::Zone(_))) {
            self.close_zones(relief);
        }
        if !Arc::ptr_eq(&self.costs.weights, &self.ledger.weights) {
            (self.costs.weights, self.costs.derived) =
                (self.ledger.weights.clone(), self.costs.derived.afresh());
        }
        self.costs.derived.forget_rooms();
        Ok(change)
    }

    /// Puts the edits and the fixtures on another floor, which differs in some boxes. Nothing is shut on it.
    pub fn rebase(
        &mut self,
        relief: &dyn Relief,
        (base, setting): (Arc<PlannedMesh>, Setting),
        touched: &[[DVec3; 2]],
    ) -> Change {
        let setting = Setting { headroom: setting.headroom.max(self.fixtures().standing), ..setting };
        let mut ledger = std::mem::take(&mut self.ledger);
        ledger.reset(setting, &|cut| islands_within(&base, relief, cut));
        *self = Self { ledger, costs: self.costs.emptied(), ..Self::new(base, setting) };
        self.mesh.by_position = (!self.fixtures().ledges.is_empty()).then(Arc::default);
        self.ledger.placements().for_each(|placement| self.costs.set(placement, true));
        self.closures = self.level_closures();
        self.mesh.change(relief, [&[], &self.all_cuts()]);
        self.close_zones(relief);
        self.ledger.record(setting.frame, touched)
    }

    pub fn fixtures(&self) -> &Fixtures {
        &self.costs.fixtures.all
    }

    /// It logs no change, so it is for a floor that is new or has just been rebased.
    pub fn set_fixtures(&mut self, relief: &dyn Relief, fixtures: Fixtures) {
        if fixtures != *self.fixtures() {
            self.costs.fixtures = IndexedFixtures::new(fixtures).into();
            self.rebase(relief, (self.mesh.base.clone(), self.setting), &[]);
        }
    }

    /// Gives a navmesh its faces, after their weights have changed in some boxes.
    pub fn set_faces(&mut self, faces: Arc<dyn FacePatches>, touched: &[[DVec3; 2]]) {
        (self.costs.faces, self.costs.derived, self.prepared) =
            (Some(faces), Default::default(), Arc::default());
        self.ledger.record(self.setting.frame, touched);
    }

    /// Those of its zones and links, and of the level's own.
    pub fn kinds(&self) -> BTreeSet<&str> {
        let mut kinds = self.costs.fixtures.kinds();
        kinds.extend(self.costs.faces.iter().flat_map(|faces| faces.names()));
        kinds.extend(
            self.ledger
                .zones()
                .map(|zone| zone.1)
                .chain(self.ledger.links().map(|link| link.1.kind.as_str())),
        );
        kinds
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
        self.costs.derived.forget_rooms();
        let setting = self.setting;
        let touched: Vec<_> = removed.iter().chain(&added).filter_map(|cut| setting.box_round(cut)).collect();
        self.ledger.record(setting.frame, &touched);
    }

    /// The edit that removes every obstacle, if there are any.
    pub fn clearing(&self) -> Option<Edit> {
        let edit = self.ledger.obstacles().map(|(id, _)| id).fold(Edit::new(), Edit::remove);
        (!edit.steps.is_empty()).then_some(edit)
    }
}

/// The islands whose every floor in a cut's box is at its heights.
fn islands_within(
    base: &PlannedMesh,
    relief: &dyn Relief,
    Cut { ring, band, .. }: &Cut,
) -> SmallVec<[u32; 4]> {
    if band.high.is_infinite() {
        return SmallVec::new();
    }
    let mut verdicts: Vec<(u32, bool)> = Scratch::with(|scratch| {
        let sheets = base.tree().sheets(&base.mesh, scratch, ring.bounds).into_iter();
        sheets
            .map(|spot| {
                (
                    base.rooms.island_of(spot.triangle),
                    band.holds(relief.heights_in(scratch, spot, ring.bounds)),
                )
            })
            .collect()
    });
    verdicts.sort_unstable();
    verdicts.dedup_by_key(|verdict| verdict.0);
    verdicts.into_iter().filter(|verdict| verdict.1).map(|verdict| verdict.0).collect()
}
