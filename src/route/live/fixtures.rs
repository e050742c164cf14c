//! What a level brings with it besides its floor: named patches, low ceilings, jumps and drops. All is in cells.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::links::OffMeshLink;
use super::setting::SAME_HEIGHT;
use crate::base::box_tree::BoxTree;
use crate::mesh::carve::{Cut, HeightBand, Ring};
use crate::values::path::MoveKind;

#[derive(Clone, Debug, PartialEq)]
pub enum PatchTag {
    /// It is a zone of this kind, once a weight or a filter names that.
    Kind(String),
    /// It is a wall to agents taller than this.
    Ceiling(f64),
    /// It is a navmesh's face with a weight of its own.
    Weight(f64),
}

/// A simple polygon over the floors between two heights.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    pub tag: PatchTag,
    pub outline: Vec<DVec2>,
    pub heights: [f64; 2],
}

/// The flights from each point of a wall to the matching point of another segment, for agents in a range of radii.
#[derive(Clone, Debug, PartialEq)]
pub struct Ledge {
    pub kind: MoveKind,
    pub from: [DVec3; 2],
    pub to: [DVec3; 2],
    pub radius: [f64; 2],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fixtures {
    /// Of two that overlap, the later counts.
    pub patches: Vec<Patch>,
    pub ledges: Vec<Ledge>,
    /// The weights of kinds that no edit has given one.
    pub weights: Vec<(String, f64)>,
    /// The height of an agent that does not say, or 0 for the height that the floor was made for.
    pub standing: f64,
}

/// A navmesh's faces, which become patches only when they matter.
pub trait FacePatches: Send + Sync {
    /// Those with a weight, and then those with a name that is wanted. Each has its face's number.
    fn patches(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<(u32, Patch)>;

    fn names(&self) -> Vec<&str>;
}

#[derive(Default)]
pub struct IndexedFixtures {
    pub all: Fixtures,
    /// By where they start.
    pub ledges: BoxTree<Arc<OffMeshLink>>,
    /// The least radius that each of them takes, without repeats.
    pub least_radii: Vec<f64>,
    /// Each with its height above its floor.
    pub ceilings: BoxTree<(f64, Arc<Cut>)>,
}

impl Patch {
    pub fn cut(&self, number: u32) -> Arc<Cut> {
        let band = HeightBand::between(self.heights, SAME_HEIGHT);
        Cut { number: number.into(), ring: Ring::new(&self.outline), band, sheet: None }.into()
    }
}

impl IndexedFixtures {
    pub fn new(all: Fixtures) -> Self {
        let link = |(number, &Ledge { kind, from, to, radius }): (u64, &Ledge)| {
            let link = OffMeshLink {
                number,
                id: None,
                kind: kind.to_string().into(),
                move_kind: kind,
                from,
                to,
                cost: None,
                radius,
            };
            (link.boxes()[0], Arc::new(link))
        };
        let ceiling = |(number, patch): (u32, &Patch)| {
            let PatchTag::Ceiling(height) = patch.tag else { return None };
            let cut = patch.cut(number);
            Some((cut.ring.bounds, (height, cut)))
        };
        let ledges: BoxTree<_> = (0..).zip(&all.ledges).map(link).collect();
        let mut least_radii: Vec<_> = ledges.iter().map(|ledge| *ledge.radii().start()).collect();
        least_radii.sort_unstable_by(f64::total_cmp);
        least_radii.dedup();
        Self { ledges, least_radii, ceilings: (0..).zip(&all.patches).filter_map(ceiling).collect(), all }
    }

    pub fn kinds(&self) -> BTreeSet<&str> {
        let named = self.all.patches.iter().filter_map(|patch| {
            if let PatchTag::Kind(kind) = &patch.tag { Some(kind.as_str()) } else { None }
        });
        named.chain(self.ledges.iter().map(|ledge| &*ledge.kind)).collect()
    }
}
