//! One move between two waypoints.

use glam::DVec2;

use crate::values::path::MoveKind;

pub const MAX_LINKS: usize = 50_000_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct PlatformLink {
    pub from: u32,
    pub to: u32,
    pub kind: MoveKind,
    pub velocity: DVec2,
    pub duration: f64,
}

impl PlatformLink {
    pub fn straight([from, to]: [u32; 2], offset: DVec2, kind: MoveKind, speed: f64) -> Self {
        Self {
            from,
            to,
            kind,
            velocity: offset.normalize_or_zero() * speed,
            duration: offset.length() / speed,
        }
    }

    pub fn is_airborne(&self) -> bool {
        matches!(self.kind, MoveKind::Jump | MoveKind::Drop | MoveKind::DropThrough)
    }
}
