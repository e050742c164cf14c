//! Names goals, so that agents who go to nearly the same point gather as one group.

use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::values::point::Point;

/// A goal within this many radii of another takes its name.
const SAME_GOAL: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct Goal {
    pub point: Point,
    /// The same for all who go there, and never 0.
    pub name: u32,
}

#[derive(Default)]
pub struct GoalNames {
    /// The point that was first given each name.
    points: RTree<GeomWithData<[f64; 3], u32>>,
    /// By name less one: that point, and how many agents go there.
    uses: Vec<([f64; 3], u32)>,
    free: Vec<u32>,
}

impl GoalNames {
    /// The radius is in world units.
    pub fn take(&mut self, point: Point, radius: f64) -> Goal {
        let at = point.vector().to_array();
        let near = self.points.locate_within_distance(at, (SAME_GOAL * radius).powi(2));
        let name = near.map(|known| known.data).min().unwrap_or_else(|| {
            let name = self.free.pop().unwrap_or(self.uses.len() as u32 + 1);
            self.uses.resize(self.uses.len().max(name as usize), Default::default());
            self.uses[name as usize - 1].0 = at;
            self.points.insert(GeomWithData::new(at, name));
            name
        });
        self.uses[name as usize - 1].1 += 1;
        Goal { point, name }
    }

    pub fn release(&mut self, Goal { name, .. }: Goal) {
        let (at, agents) = &mut self.uses[name as usize - 1];
        *agents -= 1;
        if *agents == 0 {
            self.points.remove(&GeomWithData::new(*at, name));
            self.free.push(name);
        }
    }
}
