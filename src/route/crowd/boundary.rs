//! The walls nearest to an agent, kept so that most steps need not look at the mesh.

use glam::DVec2;

use crate::mesh::{GateMesh, Scratch, Spot};

const KEPT: usize = 4;
/// How far beyond what it needs an agent looks for walls, in radii.
const SIGHT: f64 = 4.0;

/// Distances are from the agent's edge.
#[derive(Clone, Copy, Default)]
pub struct Boundary {
    /// No wall is nearer than this.
    pub gap: f64,
    /// No wall that is not kept is nearer than this.
    pub known: f64,
    count: usize,
    walls: [[DVec2; 2]; KEPT],
}

impl Boundary {
    pub fn allow_for(&mut self, moved: f64) {
        (self.gap, self.known) = (self.gap - moved, self.known - moved);
    }

    /// Gives every wall within `reach`, and maybe others.
    pub fn visit(
        &mut self,
        (mesh, scratch): (&GateMesh, &mut Scratch),
        spot: Spot,
        [radius, reach]: [f64; 2],
        mut visit: impl FnMut([DVec2; 2]),
    ) {
        if self.known >= reach {
            return self.walls[..self.count].iter().copied().for_each(visit);
        }
        let mut gaps = [0.0; KEPT];
        (self.known, self.count) = (reach + SIGHT * radius, 0);
        mesh.for_walls_within(scratch, spot, radius + self.known, |wall, squared| {
            let gap = squared.sqrt() - radius;
            let mut slot = self.count;
            if slot == KEPT {
                slot =
                    (1..KEPT).fold(0, |furthest, at| if gaps[at] > gaps[furthest] { at } else { furthest });
                self.known = self.known.min(gap.max(gaps[slot]));
            }
            if self.count < KEPT || gap < gaps[slot] {
                (gaps[slot], self.walls[slot], self.count) = (gap, wall, KEPT.min(self.count + 1));
            }
            visit(wall);
        });
    }
}
