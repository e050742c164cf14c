//! A world's zones and links, as pictures and exports show them. Positions are in cells.
#![cfg_attr(not(feature = "export"), allow(dead_code, reason = "only exports and pictures read the names"))]

use glam::{DVec2, DVec3};

use crate::base::profile::simplify;
use crate::values::path::MoveKind;

#[derive(Clone, Debug, Default)]
pub struct Markings {
    /// Where two overlap, the later counts.
    pub zones: Vec<ZoneMark>,
    pub links: Vec<LinkMark>,
}

#[derive(Clone, Debug)]
pub struct ZoneMark {
    /// The level's own have none.
    pub id: Option<String>,
    pub kind: String,
    pub effect: ZoneEffect,
    pub outline: Vec<DVec2>,
    /// Of the floors that it covers.
    pub heights: [f64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ZoneEffect {
    Weight(f64),
    Closed,
    /// A ceiling this far above the floor.
    Low(f64),
}

/// A link, or a ledge's flights.
#[derive(Clone, Debug)]
pub struct LinkMark {
    /// A ledge has none.
    pub id: Option<String>,
    pub kind: String,
    pub motion: MoveKind,
    /// A link starts and ends at a point, which is given twice.
    pub from: [DVec3; 2],
    pub to: [DVec3; 2],
    pub is_one_way: bool,
    /// Whether it is open, with both ends on the floor.
    pub is_usable: bool,
}

impl ZoneMark {
    pub fn colour(&self) -> [u8; 4] {
        match self.effect {
            ZoneEffect::Weight(weight) if weight > 1.0 => [150, 95, 30, 255],
            ZoneEffect::Weight(weight) if weight < 1.0 => [50, 170, 80, 255],
            ZoneEffect::Weight(_) => [70, 150, 220, 255],
            ZoneEffect::Closed => [190, 50, 45, 255],
            ZoneEffect::Low(_) => [140, 80, 200, 255],
        }
    }

    pub fn holds(&self, height: f64) -> bool {
        (self.heights[0]..=self.heights[1]).contains(&height)
    }

    pub fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> + '_ {
        self.outline.iter().zip(self.outline.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
    }

    /// Its outline where that is on a floor, given the heights of the floors at a position.
    pub fn lines_on_floor(&self, floors_at: &impl Fn(DVec2) -> Vec<f64>) -> Vec<[DVec3; 2]> {
        /// The cells between samples, and the most that a floor's height changes between two.
        const SPACING: [f64; 2] = [1.0, 6.0];
        const MOST_SAMPLES: f64 = 4096.0;
        let mut lines = Vec::new();
        for [from, to] in self.sides() {
            let (count, aside) = (
                (from.distance(to) / SPACING[0]).ceil().clamp(1.0, MOST_SAMPLES),
                (to - from).normalize_or_zero().perp() * 0.01,
            );
            // Each is the shares of the way along one floor, with the heights there.
            let (mut open, mut profiles) = (Vec::<Vec<DVec2>>::new(), Vec::new());
            for share in (0..=count as u32).map(|index| f64::from(index) / count) {
                let at = from.lerp(to, share.clamp(1e-3 / count, 1.0 - 1e-3 / count));
                let floors = Some(floors_at(at + aside))
                    .filter(|floors| !floors.is_empty())
                    .unwrap_or_else(|| floors_at(at - aside));
                let mut before = std::mem::take(&mut open);
                for height in floors.into_iter().filter(|&height| self.holds(height)) {
                    let joined = before
                        .iter()
                        .position(|profile| (profile[profile.len() - 1].y - height).abs() < SPACING[1]);
                    let mut profile = joined.map(|index| before.swap_remove(index)).unwrap_or_default();
                    profile.push(DVec2::new(share, height));
                    open.push(profile);
                }
                profiles.extend(before);
            }
            for profile in profiles.iter().chain(&open).filter(|profile| profile.len() > 1) {
                let (point, mut last) =
                    (|sample: DVec2| from.lerp(to, sample.x).extend(sample.y), profile[0]);
                simplify(
                    profile,
                    |_| 0.6,
                    |next| lines.push([std::mem::replace(&mut last, next), next].map(point)),
                );
            }
        }
        lines
    }
}

impl LinkMark {
    /// The start and end of its middle flight.
    pub fn middle(&self) -> [DVec3; 2] {
        [self.from, self.to].map(|[one, other]| one.midpoint(other))
    }

    /// That flight, and the ledge that it leaves.
    pub fn lines(&self) -> impl Iterator<Item = [DVec3; 2]> + use<> {
        [self.middle(), self.from].into_iter().filter(|[from, to]| from != to)
    }

    pub fn colour(&self) -> [u8; 4] {
        match self.motion {
            _ if !self.is_usable => [235, 45, 35, 255],
            MoveKind::Drop => [0, 160, 170, 255],
            MoveKind::Jump => [240, 130, 0, 255],
            _ => [150, 50, 220, 255],
        }
    }
}
