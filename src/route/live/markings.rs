//! What there is to show of a world's zones and links.

use std::sync::Arc;

use super::ledger::PlacedItem;
use super::zones::Zone;
use super::{Live, OffMeshLink, PatchTag};
use crate::values::markings::{LinkMark, Markings, ZoneEffect, ZoneMark};

impl Live {
    /// A level names nearly every floor, so its names show only once they make a difference.
    pub fn markings(&self, loose_links: &[&str]) -> Markings {
        let (costs, mut zones) = (&self.costs, Vec::new());
        let effect = |id: Option<&str>, kind: &str| match costs.closes(id, kind) {
            true => ZoneEffect::Closed,
            false => ZoneEffect::Weight(costs.given_weight(kind).unwrap_or(1.0)),
        };
        let named = costs.patches(&|kind| effect(None, kind) != ZoneEffect::Weight(1.0));
        for patch in named.iter().map(|(_, patch)| patch) {
            if let PatchTag::Kind(kind) = &patch.tag {
                let (outline, heights) =
                    (patch.outline.clone(), [patch.heights[0] - 0.01, patch.heights[1] + 0.01]);
                zones.push(ZoneMark {
                    id: None,
                    kind: kind.clone(),
                    effect: effect(None, kind),
                    outline,
                    heights,
                });
            }
        }
        let mut added: Vec<&Arc<Zone>> = costs.zones.zones.iter().collect();
        added.sort_unstable_by_key(|zone| zone.order);
        zones.extend(added.into_iter().map(|zone| ZoneMark {
            id: Some(zone.id.clone()),
            kind: zone.kind.to_string(),
            effect: effect(Some(&zone.id), &zone.kind),
            outline: zone.cut.ring.corners().collect(),
            heights: [zone.cut.band.low, zone.cut.band.high],
        }));
        for patch in &self.fixtures().patches {
            if let PatchTag::Ceiling(height) = patch.tag {
                let (outline, heights) = (patch.outline.clone(), patch.heights);
                zones.push(ZoneMark {
                    id: None,
                    kind: "low".into(),
                    effect: ZoneEffect::Low(height),
                    outline,
                    heights,
                });
            }
        }
        let mark = |link: &OffMeshLink, is_one_way: bool| LinkMark {
            id: link.id.clone(),
            kind: link.kind.to_string(),
            motion: link.move_kind,
            from: link.from,
            to: link.to,
            is_one_way,
            is_usable: costs.link_weight(link).is_some()
                && link.id.as_deref().is_none_or(|id| !loose_links.contains(&id)),
        };
        // Those for wider agents start at the same walls.
        let mut ledges: Vec<_> =
            costs.fixtures.ledges.iter().filter(|ledge| ledge.radius[0] == 0.0).collect();
        ledges.sort_unstable_by_key(|ledge| ledge.number);
        let links = self.ledger.placements().filter_map(|placement| match placement {
            PlacedItem::Link(ways) => Some(mark(&ways[0], ways.len() == 1)),
            _ => None,
        });
        Markings { zones, links: ledges.into_iter().map(|ledge| mark(ledge, true)).chain(links).collect() }
    }
}
