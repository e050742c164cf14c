//! A world's zones and links as one filter sees them.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicU32;
use std::sync::{Arc, Mutex, OnceLock};

use glam::DVec2;

use super::fixtures::{FacePatches, IndexedFixtures, Patch, PatchTag};
use super::ledger::PlacedItem;
use super::links::OffMeshLink;
use super::zones::{Zone, ZoneLayer};
use crate::base::box_tree::BoxTree;
use crate::base::geom::{bounds, gap_between};
use crate::values::filter::Filter;

/// The weight of jumps and drops unless one is given, so that walking wins where it is about as short.
const LEDGE_WEIGHT: f64 = 1.5;
/// Cheap zones beyond this many are lumped together by position, in about as many boxes.
const MOST_CHEAP_BOXES: usize = 64;

#[derive(Clone, Default)]
pub struct Costs {
    pub filter: Arc<Filter>,
    /// The world's own.
    pub weights: Arc<BTreeMap<String, f64>>,
    pub fixtures: Arc<IndexedFixtures>,
    pub faces: Option<Arc<dyn FacePatches>>,
    pub zones: Arc<ZoneLayer>,
    /// By where they start.
    links: Arc<BoxTree<Arc<OffMeshLink>>>,
    pub derived: DerivedCosts,
}

/// Only the search, which is built on this module, knows the type of what is kept.
pub type KeptByRadius = Mutex<Vec<(f64, Arc<dyn Any + Send + Sync>)>>;

/// What queries work out when they first need it. A change starts afresh the parts that it affects.
#[derive(Clone, Default)]
pub struct DerivedCosts {
    pub patches: Arc<OnceLock<ZoneLayer>>,
    pub summary: Arc<OnceLock<CostSummary>>,
    /// What the search has found to be near each room.
    pub rooms: Arc<OnceLock<Box<[AtomicU32]>>>,
    /// Its graphs of the rooms.
    pub graphs: Arc<KeptByRadius>,
    /// Graphs from this state or another, which serve again for the rooms that have not changed.
    pub latest_graphs: Arc<KeptByRadius>,
}

impl DerivedCosts {
    /// For when the mesh, or what is on it, has changed.
    pub fn forget_rooms(&mut self) {
        (self.rooms, self.graphs) = Default::default();
    }

    /// For a state that may differ in anything but its level.
    pub fn afresh(&self) -> Self {
        Self { latest_graphs: self.latest_graphs.clone(), ..Self::default() }
    }
}

/// A way from anywhere in one box to anywhere in another, and the least that it costs.
#[derive(Clone, Copy)]
pub struct Shortcut {
    pub entry: [DVec2; 2],
    pub exit: [DVec2; 2],
    pub cost: f64,
}

pub struct CostSummary {
    pub has_weights: bool,
    /// Of any floor, so at most 1.
    pub least_weight: f64,
    /// Boxes round the zones that weigh less than 1, as if they cost nothing.
    pub cheap_zones: Vec<Shortcut>,
    /// The open links. Those that cost less than the distance that they cover come first.
    pub links: Vec<Shortcut>,
    pub cheap_links: usize,
}

impl Costs {
    pub fn given_weight(&self, kind: &str) -> Option<f64> {
        let of_level =
            || self.fixtures.all.weights.iter().find(|(name, _)| name == kind).map(|(_, weight)| weight);
        self.filter.weights.get(kind).or_else(|| self.weights.get(kind)).or_else(of_level).copied()
    }

    pub fn zone_weight(&self, zone: &Zone) -> f64 {
        zone.weight.or_else(|| self.given_weight(&zone.kind)).unwrap_or(1.0)
    }

    /// Nothing if it is closed.
    pub fn link_weight(&self, link: &OffMeshLink) -> Option<f64> {
        let usual = if link.is_ledge() { LEDGE_WEIGHT } else { 1.0 };
        (!self.closes(link.id.as_deref(), &link.kind)).then(|| self.given_weight(&link.kind).unwrap_or(usual))
    }

    pub fn closes(&self, id: Option<&str>, kind: &str) -> bool {
        id.into_iter().chain([kind]).any(|name| self.filter.closed.contains(name))
    }

    /// Edits' zones, and then the patches that they lie over.
    pub fn layers(&self) -> [&ZoneLayer; 2] {
        [&self.zones, self.derived.patches.get_or_init(|| self.weighted_patches())]
    }

    pub fn link_trees(&self) -> [&BoxTree<Arc<OffMeshLink>>; 2] {
        [&self.links, &self.fixtures.ledges]
    }

    /// Whether the cheapest path is always the shortest walk.
    #[inline]
    pub fn are_plain(&self) -> bool {
        let summary = self.summary();
        !summary.has_weights && summary.links.is_empty()
    }

    #[inline]
    pub fn summary(&self) -> &CostSummary {
        self.derived.summary.get_or_init(|| self.summarise())
    }

    /// The level's patches with a weight of their own or a name that is wanted, each with its number.
    pub fn patches(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<(u32, Patch)> {
        let named = (0..)
            .zip(&self.fixtures.all.patches)
            .filter(|(_, patch)| matches!(&patch.tag, PatchTag::Kind(kind) if is_wanted(kind)));
        named
            .map(|(number, patch)| (number, patch.clone()))
            .chain(self.faces.iter().flat_map(|faces| faces.patches(is_wanted)))
            .collect()
    }

    fn weighted_patches(&self) -> ZoneLayer {
        let zone = |(order, (number, patch)): (u64, (u32, Patch))| {
            let (kind, weight) = match &patch.tag {
                PatchTag::Kind(kind) => (kind.as_str(), self.given_weight(kind)),
                PatchTag::Weight(weight) | PatchTag::Ceiling(weight) => ("", Some(*weight)),
            };
            Arc::new(Zone {
                id: String::new(),
                kind: kind.into(),
                weight,
                order,
                cut: patch.cut(number),
                whole_on: Default::default(),
            })
        };
        ZoneLayer::merged(
            (0..).zip(self.patches(&|kind| self.given_weight(kind).is_some())).map(zone).collect(),
        )
    }

    pub fn set(&mut self, placement: &PlacedItem, is_present: bool) {
        match placement {
            PlacedItem::Obstacle(_) => return,
            PlacedItem::Zone(zone) => Arc::make_mut(&mut self.zones).set(zone, is_present),
            PlacedItem::Link(ways) => ways
                .iter()
                .for_each(|way| Arc::make_mut(&mut self.links).set(way.boxes()[0], way.clone(), is_present)),
        }
        self.derived.summary = Arc::default();
    }

    /// With nothing placed.
    pub fn emptied(&self) -> Self {
        let (zones, links, derived) = Default::default();
        Self { zones, links, derived, ..self.clone() }
    }

    fn summarise(&self) -> CostSummary {
        let zones = self.layers().into_iter().flat_map(|layer| layer.zones.iter());
        let weighted: Vec<_> = zones
            .map(|zone| (self.zone_weight(zone), zone.cut.ring.bounds))
            .filter(|zone| zone.0 != 1.0)
            .collect();
        let cheap = lumped(weighted.iter().filter(|zone| zone.0 < 1.0).map(|zone| zone.1).collect());
        let shortcut = |link: &Arc<OffMeshLink>| {
            let [entry, exit] = link.boxes();
            Some(Shortcut {
                entry,
                exit,
                cost: self.link_weight(link)? * link.cost.unwrap_or_else(|| gap_between(entry, exit)),
            })
        };
        let is_cheap = |link: &Shortcut| link.cost < gap_between(link.entry, link.exit) * (1.0 - 1e-9);
        let (mut links, others): (Vec<_>, Vec<_>) =
            self.link_trees().into_iter().flat_map(BoxTree::iter).filter_map(shortcut).partition(is_cheap);
        let cheap_links = links.len();
        links.extend(others);
        CostSummary {
            has_weights: !weighted.is_empty(),
            least_weight: weighted.iter().fold(1.0, |least, zone| zone.0.min(least)),
            cheap_zones: cheap
                .into_iter()
                .map(|within| Shortcut { entry: within, exit: within, cost: 0.0 })
                .collect(),
            links,
            cheap_links,
        }
    }
}

/// A few boxes that hold all of some others.
fn lumped(boxes: Vec<[DVec2; 2]>) -> Vec<[DVec2; 2]> {
    if boxes.len() <= MOST_CHEAP_BOXES {
        return boxes;
    }
    let ([low, high], mut lumps) =
        (bounds(boxes.iter().flatten().copied()), BTreeMap::<[u32; 2], [DVec2; 2]>::new());
    for within in boxes {
        let square = ((within[0] - low) / (high - low) * MOST_CHEAP_BOXES.isqrt() as f64).as_uvec2();
        lumps
            .entry(square.into())
            .and_modify(|lump| *lump = bounds(lump.iter().copied().chain(within)))
            .or_insert(within);
    }
    lumps.into_values().collect()
}
