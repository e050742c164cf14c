//! A closed outline in plan view.

use glam::DVec2;

use crate::base::geom::{Stroke, bounds, orient};

/// A corner this near a site or a wall, in cells, goes onto it. So shapes that nearly touch leave no slivers.
pub const WELD: f64 = 1e-4;
/// A site this near an outline is on it. Every welded corner is.
pub(super) const ON_OUTLINE: f64 = 1.25 * WELD;

/// A polygon whose sides do not cross, wound either way.
#[derive(Clone, Debug)]
pub struct Ring {
    pub sides: Vec<Stroke>,
    /// The box round it, with a margin for welding.
    pub bounds: [DVec2; 2],
}

impl Ring {
    pub fn new(corners: &[DVec2]) -> Self {
        let [low, high] = bounds(corners.iter().copied());
        let ends = corners.iter().zip(corners.iter().cycle().skip(1));
        let sides = ends.map(|(&from, &to)| Stroke::between(from, to)).filter(|side| side.length > 0.0);
        Self { sides: sides.collect(), bounds: [low - 4.0 * WELD, high + 4.0 * WELD] }
    }

    /// Only its part in a box matters, so its size is that part's.
    pub fn within(self, [low, high]: [DVec2; 2]) -> Self {
        Self { bounds: self.bounds.map(|corner| corner.clamp(low, high)), ..self }
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec2> + '_ {
        self.sides.iter().map(|side| side.from)
    }

    /// The ends of each side.
    pub fn segments(&self) -> impl Iterator<Item = [DVec2; 2]> + '_ {
        self.corners().zip(self.corners().skip(1).chain(self.corners().take(1))).map(<[DVec2; 2]>::from)
    }

    /// Of two outlines that share a side, just one holds a point on it.
    pub fn contains(&self, point: DVec2) -> bool {
        let is_crossed = |&[a, b]: &[DVec2; 2]| {
            let [low, high] = if a.y < b.y { [a, b] } else { [b, a] };
            low.y <= point.y && point.y < high.y && orient(low, high, point) > 0.0
        };
        self.segments().filter(is_crossed).count() % 2 == 1
    }

    /// How far inside the outline a point is. Outside it is negative.
    pub fn depth(&self, point: DVec2) -> f64 {
        let (mut least, mut is_inside) = (f64::INFINITY, false);
        let Some(mut side) = self.sides.last() else { return f64::NEG_INFINITY };
        for next in &self.sides {
            let (local, rises) = (side.local(point), next.from.y > point.y);
            least = least.min(side.squared_gap(local));
            is_inside ^= (side.from.y > point.y) != rises && (local.y > 0.0) == rises;
            side = next;
        }
        if is_inside { least.sqrt() } else { -least.sqrt() }
    }

    /// Whether a triangle that no side crosses is inside. A sliver along the outline counts.
    pub(super) fn covers(&self, corners: [DVec2; 3]) -> bool {
        let middle = corners.into_iter().sum::<DVec2>() / 3.0;
        if middle.clamp(self.bounds[0], self.bounds[1]) != middle {
            return false;
        }
        let depth = self.depth(middle);
        depth > ON_OUTLINE
            || (depth >= -ON_OUTLINE && corners.into_iter().all(|corner| self.depth(corner) >= -ON_OUTLINE))
    }
}
