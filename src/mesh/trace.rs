//! Where a straight move first meets a wall.

use std::ops::ControlFlow;

use glam::DVec2;

use super::sweep::{is_point, reach};
use super::{GateMesh, Scratch, Spot};
use crate::base::geom::{Stroke, TOLERANCE, closest_on_segment};

/// The end of a move that a wall cut short.
pub struct WallHit {
    pub wall: u32,
    /// The disc's centre as it touches the wall.
    pub position: DVec2,
    pub normal: DVec2,
    /// The normal to slide against. Where a move grazes a wall's end and then runs into its side, it is the side's.
    pub deflection: DVec2,
}

impl GateMesh {
    /// Moves a disc straight towards a position. Returns nothing if it arrives.
    pub fn trace(&self, scratch: &mut Scratch, from: Spot, to: DVec2, radius: f64) -> Option<WallHit> {
        let stroke = Stroke::between(from.position, to);
        if is_point(radius) {
            return self
                .walk(scratch, from, to, 0.0)
                .is_none()
                .then(|| self.point_hit(scratch, from, &stroke));
        }
        let touch = |edge| stroke.first_touch(edge, reach(radius));
        let (wall, pressed) = self.first_wall(&mut scratch.search, from.triangle, touch)?;
        let position = stroke.at(stroke.first_touch(self.ends(wall), radius).unwrap_or(pressed).min(pressed));
        let normal =
            |at: DVec2| (at - closest_on_segment(at, self.ends(wall))).normalize_or(-stroke.direction);
        Some(WallHit { wall, position, normal: normal(position), deflection: normal(stroke.at(pressed)) })
    }

    /// A point may graze any number of corners, so the wall that stops it is the last one it meets.
    fn point_hit(&self, scratch: &mut Scratch, from: Spot, stroke: &Stroke) -> WallHit {
        let mut last = ((false, f64::NEG_INFINITY), self.walls[self.origin(from.triangle * 3) as usize]);
        let _ = self.sweep::<()>(&mut scratch.reached, from.triangle, stroke, TOLERANCE, |wall| {
            let [p, q] = self.ends(wall).map(|end| stroke.local(end));
            let distance = p.x + (q.x - p.x) * (p.y / (p.y - q.y)).clamp(0.0, 1.0);
            // Rounding tilts a wall that the move runs along, but that does not stop it.
            let rank = (p.y.abs().max(q.y.abs()) > TOLERANCE / 2.0, distance);
            if q.y > p.y && rank > last.0 {
                last = (rank, wall);
            }
            ControlFlow::Continue(())
        });
        let ((_, distance), wall) = last;
        let [a, b] = self.ends(wall);
        let (position, normal) = (stroke.at(distance.clamp(0.0, stroke.length)), (b - a).normalize().perp());
        WallHit { wall, position, normal, deflection: normal }
    }
}
