//! Routes across a gate mesh for an agent of any radius: shared by corridors, navmeshes and areas.

pub mod chains;
mod partial;
pub mod rooms;
mod route;
mod short;
pub mod tables;

use glam::DVec2;

use self::rooms::Rooms;
use self::tables::Tables;
use crate::gate::{GateMesh, Scratch, Spot, TangentCache};

/// A mesh and what has been worked out about it.
#[derive(Clone, Copy)]
pub struct Planner<'a> {
    pub mesh: &'a GateMesh,
    pub rooms: &'a Rooms,
    pub tables: &'a Tables,
    pub tangents: &'a TangentCache,
}

impl Planner<'_> {
    /// The shortest polyline between two legal spots, if there is one.
    pub fn exact_line(&self, scratch: &mut Scratch, ends: [Spot; 2], radius: f64) -> Option<Vec<DVec2>> {
        self.mesh.shortest(scratch, self.tangents, ends, radius)
    }

    /// Goes from one legal spot to each of some others in turn, bending only where a wall forces it to.
    pub fn line_through(
        &self,
        scratch: &mut Scratch,
        mut at: Spot,
        stops: &[Spot],
        radius: f64,
    ) -> Option<Vec<DVec2>> {
        let mut line = vec![at.position];
        for &next in stops {
            if self.mesh.joins(scratch, [at, next], radius) {
                line.push(next.position);
            } else {
                line.extend(&self.short_line(scratch, [at, next], radius)?.0[1..]);
            }
            at = next;
        }
        Some(line)
    }

    /// Moves a line up to `extra` further from walls, where there is room.
    pub fn widen(
        &self,
        scratch: &mut Scratch,
        ends: [Spot; 2],
        line: Vec<DVec2>,
        radius: f64,
        extra: f64,
    ) -> Vec<DVec2> {
        if extra == 0.0 {
            return line;
        }
        let sleeve = self.mesh.sleeve_along(scratch, ends[0], &line[1..]);
        let mut extras = [1.0, 0.75, 0.5, 0.25].into_iter().map(|share| extra * share);
        extras.find_map(|extra| self.mesh.taut(scratch, ends, &sleeve, radius, extra)).unwrap_or(line)
    }
}
