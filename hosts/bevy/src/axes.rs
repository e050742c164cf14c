//! Between Bevy's positions and a world's points.

use bevy_math::{Vec3, Vec3Swizzles};
use clearway::{Point, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WorldAxes {
    YUp,
    ZUp,
    /// Points are x and y, and an entity keeps its own z.
    Flat,
}

impl WorldAxes {
    pub fn of(world: &World) -> Self {
        let is_flat = match world {
            World::Corridors(map) => map.up().is_none(),
            other => matches!(other, World::Areas(_) | World::Platformer(_)),
        };
        match world.upward() {
            _ if is_flat => Self::Flat,
            [_, 0.0, _] => Self::ZUp,
            _ => Self::YUp,
        }
    }

    pub fn point(self, position: Vec3) -> Point {
        if self == Self::Flat { position.xy().to_array().into() } else { position.to_array().into() }
    }

    /// A flat world's point takes its z from `level`.
    pub fn position(self, point: Point, level: Vec3) -> Vec3 {
        let position = Vec3::from_array(point.into());
        if self == Self::Flat { position.with_z(level.z) } else { position }
    }

    /// Puts the two axes of the plan first and the height last, or back again.
    pub fn swap(self, position: Vec3) -> Vec3 {
        if self == Self::YUp { position.xzy() } else { position }
    }

    pub fn up(self) -> Vec3 {
        self.swap(Vec3::Z)
    }
}
