//! A world's obstacles, zones and links by id, and their places on the grid.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;
use rpds::RedBlackTreeMapSync;
use smallvec::SmallVec;

use super::changes::{ChangeLog, unique_number};
use super::links::OffMeshLink;
use super::setting::Setting;
use super::zones::Zone;
use crate::base::geom::bounds;
use crate::mesh::carve::Cut;
use crate::values::edit::{Change, Edit, Item};
use crate::values::error::{Error, Result};
use crate::values::filter::check_weight;
use crate::values::frame::Frame;
use crate::values::obstacle::Obstacle;

/// An item on the grid.
#[derive(Clone)]
pub enum PlacedItem {
    Obstacle(Arc<Cut>),
    Zone(Arc<Zone>),
    /// One for each way that it leads.
    Link(SmallVec<[Arc<OffMeshLink>; 2]>),
}

#[derive(Clone)]
pub struct Entry {
    pub item: Item,
    /// Greater for what was added later.
    pub order: u64,
    /// Nothing if it is off the map.
    pub placement: Option<PlacedItem>,
}

#[derive(Clone, Default)]
pub struct Ledger {
    entries: RedBlackTreeMapSync<String, Entry>,
    pub weights: Arc<BTreeMap<String, f64>>,
    pub log: ChangeLog,
}

/// What to take off the grid, and what to put on it.
pub type Replacements = [Vec<PlacedItem>; 2];

/// Gives a zone's cut the islands on which it need not check heights.
pub type IslandFinder<'a> = &'a dyn Fn(&Cut) -> SmallVec<[u32; 4]>;

impl Ledger {
    /// In order of id.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Entry)> {
        self.entries.iter().map(|(id, entry)| (id.as_str(), entry))
    }

    pub fn obstacles(&self) -> impl Iterator<Item = (&str, &Obstacle)> {
        self.entries().filter_map(|(id, entry)| {
            if let Item::Obstacle(obstacle) = &entry.item { Some((id, obstacle)) } else { None }
        })
    }

    /// Each with its id and kind, in the order in which they were added.
    pub fn zones(&self) -> impl Iterator<Item = (&str, &str, &Obstacle)> {
        let mut zones: Vec<_> =
            self.entries().filter(|(_, entry)| matches!(entry.item, Item::Zone(..))).collect();
        zones.sort_unstable_by_key(|(_, entry)| entry.order);
        zones.into_iter().filter_map(|(id, entry)| {
            if let Item::Zone(kind, shape) = &entry.item { Some((id, kind.as_str(), shape)) } else { None }
        })
    }

    pub fn links(&self) -> impl Iterator<Item = (&str, &crate::values::link::Link)> {
        self.entries().filter_map(
            |(id, entry)| if let Item::Link(link) = &entry.item { Some((id, link)) } else { None },
        )
    }

    pub fn placements(&self) -> impl Iterator<Item = &PlacedItem> {
        self.entries.values().filter_map(|entry| entry.placement.as_ref())
    }

    pub fn obstacle_cuts(&self) -> impl Iterator<Item = &Arc<Cut>> {
        self.placements()
            .filter_map(|placement| if let PlacedItem::Obstacle(cut) = placement { Some(cut) } else { None })
    }

    /// Enters all of an edit or, with an error, none of it.
    pub fn apply(
        &mut self,
        edit: &Edit,
        setting: Setting,
        islands: IslandFinder,
    ) -> Result<(Replacements, Change)> {
        edit.weights.iter().try_for_each(|(kind, weight)| check_weight(kind, *weight))?;
        let mut entries = self.entries.clone();
        for (id, item) in &edit.steps {
            match item {
                // A zone that is added again comes to the top.
                Some(item)
                    if !matches!(item, Item::Zone(..))
                        && entries.get(id).is_some_and(|old| old.item == *item) => {}
                Some(item) => {
                    let order = unique_number();
                    let placement = place((id, item, order), setting, islands)?;
                    entries.insert_mut(id.clone(), Entry { item: item.clone(), order, placement });
                }
                None if entries.remove_mut(id) => {}
                None => {
                    return Err(Error::unknown_name(
                        "obstacle, zone or link",
                        id,
                        entries.keys().map(String::as_str).collect(),
                    ));
                }
            }
        }
        let mut ids: SmallVec<[&String; 4]> = edit.steps.iter().map(|step| &step.0).collect();
        ids.sort_unstable();
        ids.dedup();
        let mut replacements = Replacements::default();
        for both @ [old, new] in ids.into_iter().map(|id| [self.entries.get(id), entries.get(id)]) {
            if old.map(|old| old.order) != new.map(|new| new.order) {
                replacements
                    .iter_mut()
                    .zip(both)
                    .for_each(|(list, entry)| list.extend(entry.and_then(|entry| entry.placement.clone())));
            }
        }
        self.entries = entries;
        let mut touched: Vec<[DVec3; 2]> =
            replacements.iter().flatten().flat_map(|placement| placement.boxes(setting)).flatten().collect();
        if edit.weights.iter().any(|(kind, weight)| self.weights.get(kind) != Some(weight)) {
            Arc::make_mut(&mut self.weights).extend(edit.weights.iter().cloned());
            touched.push(setting.extent);
        }
        Ok((replacements, self.record(setting.frame, &touched)))
    }

    /// Logs a change to some boxes on the grid.
    pub fn record(&mut self, frame: Frame, touched: &[[DVec3; 2]]) -> Change {
        self.log.record(touched);
        let corners =
            touched.iter().flat_map(|&[low, high]| [low, high, low.with_x(high.x), high.with_x(low.x)]);
        let round_all =
            || bounds(corners.map(|corner| frame.to_upright(corner))).map(|corner| frame.axes.point(corner));
        Change { bounds: (!touched.is_empty()).then(round_all) }
    }

    /// Places everything again, after the floor has changed.
    pub fn reset(&mut self, setting: Setting, islands: IslandFinder) {
        let again = |(id, entry): (&String, &Entry)| {
            let placement = place((id, &entry.item, entry.order), setting, islands).ok().flatten();
            (id.clone(), Entry { placement, ..entry.clone() })
        };
        self.entries = self.entries.iter().map(again).collect();
    }
}

fn place(
    (id, item, order): (&str, &Item, u64),
    setting: Setting,
    islands: IslandFinder,
) -> Result<Option<PlacedItem>> {
    let (noun, placement) = match item {
        Item::Obstacle(obstacle) => {
            ("obstacle", setting.blocked_by(obstacle).map(|cut| cut.map(PlacedItem::Obstacle)))
        }
        Item::Zone(kind, shape) => {
            let zone = |cut: Arc<Cut>| Zone {
                id: id.into(),
                kind: kind.as_str().into(),
                weight: None,
                order,
                whole_on: islands(&cut),
                cut,
            };
            ("zone", setting.inside(shape).map(|cut| cut.map(|cut| PlacedItem::Zone(zone(cut).into()))))
        }
        Item::Link(link) => {
            ("link", OffMeshLink::each_way(id, link, setting.frame).map(|ways| Some(PlacedItem::Link(ways))))
        }
    };
    placement.map_err(|fault| Error::invalid(format!("{noun} {id:?}: {fault}")))
}

impl PlacedItem {
    /// The boxes round the floor that it touches.
    fn boxes(&self, setting: Setting) -> [Option<[DVec3; 2]>; 2] {
        match self {
            Self::Obstacle(cut) => [setting.box_round(cut), None],
            Self::Zone(zone) => [setting.box_round(&zone.cut), None],
            Self::Link(ways) => {
                let snap = DVec3::new(setting.snap, setting.snap, setting.headroom);
                ways[0].anchors().map(|end| Some([end - snap, end + snap]))
            }
        }
    }
}
