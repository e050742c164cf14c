//! Links, jumps and drops on the grid.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use super::changes::unique_number;
use crate::base::geom::bounds;
use crate::values::frame::Frame;
use crate::values::link::Link;
use crate::values::path::MoveKind;

/// A jump rises by this share of its gap.
pub const JUMP_ARC: f64 = 1.0 / 8.0;

/// One way across. Distances are in cells.
#[derive(Debug)]
pub struct OffMeshLink {
    /// No other in the same world has it.
    pub number: u64,
    /// A jump or a drop has none.
    pub id: Option<String>,
    pub kind: Arc<str>,
    pub move_kind: MoveKind,
    /// It leads from any point of this segment to the matching one of the next. A link's have no length.
    pub from: [DVec3; 2],
    pub to: [DVec3; 2],
    /// Before its weight. A jump or a drop costs the distance flown.
    pub cost: Option<f64>,
    /// The least and the greatest of an agent that may take it.
    pub radius: [f64; 2],
}

impl PartialEq for OffMeshLink {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl OffMeshLink {
    pub fn each_way(id: &str, link: &Link, frame: Frame) -> Result<SmallVec<[Arc<Self>; 2]>, String> {
        link.check()?;
        let [from, to] = link.ends.map(|end| frame.to_grid(end).map_err(|error| error.to_string()));
        let (from, to) = (from?, to?);
        let way = |[from, to]: [DVec3; 2]| Self {
            number: unique_number(),
            id: Some(id.into()),
            kind: link.kind.as_str().into(),
            move_kind: MoveKind::Link,
            from: [from; 2],
            to: [to; 2],
            cost: Some(link.cost.map_or(from.distance(to), |cost| cost / frame.cell)),
            radius: [0.0, link.radius / frame.cell],
        };
        Ok([[from, to], [to, from]]
            .into_iter()
            .take(if link.is_one_way { 1 } else { 2 })
            .map(way)
            .map(Arc::new)
            .collect())
    }

    pub fn is_ledge(&self) -> bool {
        self.id.is_none()
    }

    /// How far the body rises above the higher end.
    pub fn arc(&self) -> f64 {
        let [from, to] = self.anchors().map(DVec3::truncate);
        if self.move_kind == MoveKind::Jump { JUMP_ARC * from.distance(to) } else { 0.0 }
    }

    /// Where its middle starts and ends.
    pub fn anchors(&self) -> [DVec3; 2] {
        [self.from, self.to].map(|[a, b]| a.midpoint(b))
    }

    /// The boxes round where it starts and where it ends.
    pub fn boxes(&self) -> [[DVec2; 2]; 2] {
        [self.from, self.to].map(|ends| bounds(ends.map(DVec3::truncate)))
    }

    pub fn takes(&self, radius: f64) -> bool {
        self.radii().contains(&radius)
    }

    pub fn radii(&self) -> RangeInclusive<f64> {
        /// More than the least radius that a map gives to a point.
        const ROUNDING: f64 = 1e-3;
        self.radius[0] - ROUNDING..=self.radius[1] + ROUNDING
    }

    /// Where an agent's centre starts and ends, some share of the way along a ledge.
    pub fn ends(&self, share: f64, radius: f64) -> [DVec3; 2] {
        /// Keeps an agent that touches an edge plainly on its floor.
        const INSIDE: f64 = 0.01;
        let [from, to] = [self.from, self.to].map(|[a, b]| a.lerp(b, share));
        if !self.is_ledge() {
            return [from, to];
        }
        let across = (self.from[0] - self.from[1]).truncate().perp().normalize_or_zero();
        let onward = (to - from).truncate().normalize_or(across).extend(0.0) * (radius + INSIDE);
        [from - onward, to + onward]
    }
}
