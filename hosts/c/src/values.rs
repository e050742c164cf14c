//! The plain values that several parts of the interface share.

use std::ffi::c_char;

use clearway::{MoveKind, Point};

use crate::status::{Outcome, invalid};

/// In a number field of a struct of options, leaves the choice to the library.
pub const CW_DEFAULT: f64 = -1e300;

/// A position or a direction. A flat world, such as a grid, ignores z and gives 0 for it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CwPoint {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl CwPoint {
    pub(crate) const ZERO: Self = Self { x: 0.0, y: 0.0, z: 0.0 };

    pub fn to_point(self, is_flat: bool) -> Point {
        if is_flat { [self.x, self.y].into() } else { [self.x, self.y, self.z].into() }
    }
}

impl From<Point> for CwPoint {
    fn from(point: Point) -> Self {
        Self { x: point[0], y: point[1], z: point.get(2).copied().unwrap_or(0.0) }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub enum CwMoveKind {
    CwMoveWalk = 0,
    CwMoveJump = 1,
    CwMoveDrop = 2,
    CwMoveClimb = 3,
    CwMoveDropThrough = 4,
    CwMoveLink = 5,
}

/// One step of a path.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CwMove {
    pub kind: CwMoveKind,
    /// The id of the link that it takes, or NULL.
    pub link: *const c_char,
    pub from: CwPoint,
    pub to: CwPoint,
    /// Only in a platformer: the velocity at the start, and the duration in seconds.
    pub velocity: CwPoint,
    pub duration: f64,
}

impl CwMove {
    pub fn new(kind: MoveKind, from: Point, to: Point, link: *const c_char) -> Self {
        let kind = match kind {
            MoveKind::Walk => CwMoveKind::CwMoveWalk,
            MoveKind::Jump => CwMoveKind::CwMoveJump,
            MoveKind::Drop => CwMoveKind::CwMoveDrop,
            MoveKind::Climb => CwMoveKind::CwMoveClimb,
            MoveKind::DropThrough => CwMoveKind::CwMoveDropThrough,
            _ => CwMoveKind::CwMoveLink,
        };
        Self { kind, link, from: from.into(), to: to.into(), velocity: CwPoint::ZERO, duration: 0.0 }
    }
}

/// Calls a setter unless its field was left at `CW_DEFAULT`.
pub fn set<O>(options: O, value: f64, setter: fn(O, f64) -> O) -> O {
    if value == CW_DEFAULT { options } else { setter(options, value) }
}

/// C may put any number in an enum, so those that it gives are integers.
pub fn one_of<T: Copy>(value: u32, name: &str, table: &[(u32, T)]) -> Outcome<T> {
    let found = table.iter().find(|entry| entry.0 == value);
    found.map(|entry| entry.1).ok_or_else(|| invalid(format!("{name} cannot be {value}")))
}
