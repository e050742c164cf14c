//! Replaces the source triangles in a box. One that crosses its side is cut there, unless it is the same as before.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, IVec2, IVec3};

use super::cells::CellBox;
use crate::base::geom::clip_to_box;
use crate::grid::UNITS_PER_CELL;

type Facet = [[i32; 3]; 3];

/// The old triangles outside the box and the new ones in it, and whether those differ from the old.
pub fn splice_solids(
    old: impl ExactSizeIterator<Item = Facet>,
    new: impl Iterator<Item = Facet>,
    cells: CellBox,
    size: [u32; 2],
) -> (Vec<Facet>, bool) {
    let cutter = SolidCutter::new(cells, size);
    let mut unmatched = BTreeMap::<Facet, u32>::new();
    new.filter(|facet| cutter.is_near(facet)).for_each(|facet| *unmatched.entry(facet).or_default() += 1);
    let (mut spliced, mut differs) = (Vec::with_capacity(old.len() + unmatched.len()), false);
    for facet in old {
        let mut is_matched =
            || unmatched.get_mut(&facet).filter(|count| **count > 0).map(|count| *count -= 1).is_some();
        if !cutter.is_near(&facet) || is_matched() || cutter.inside(facet).is_empty() {
            spliced.push(facet);
        } else {
            spliced.extend(cutter.outside(facet));
            differs = true;
        }
    }
    let kept = spliced.len();
    for facet in unmatched.into_iter().flat_map(|(facet, count)| std::iter::repeat_n(facet, count as usize)) {
        spliced.extend(if cutter.outside(facet).is_empty() { vec![facet] } else { cutter.inside(facet) });
    }
    differs |= spliced.len() > kept;
    (spliced, differs)
}

/// The box in units. It is shifted by less than rounding moves a corner, so that no wall lies in one of its sides.
struct SolidCutter {
    low: DVec2,
    high: DVec2,
}

impl SolidCutter {
    fn new(cells: CellBox, size: [u32; 2]) -> Self {
        // A wall on the grid's far side goes with the last cell.
        let beyond = IVec2::from(cells.high.cmpeq(CellBox::of_grid(size).high));
        let [low, high] = [cells.low, cells.high + beyond]
            .map(|corner| corner.as_dvec2() * f64::from(UNITS_PER_CELL) - 0.25);
        Self { low, high }
    }

    fn is_near(&self, facet: &Facet) -> bool {
        let [a, b, c] = facet.map(|[x, y, _]| IVec2::new(x, y));
        a.min(b).min(c).as_dvec2().cmplt(self.high).all() && a.max(b).max(c).as_dvec2().cmpgt(self.low).all()
    }

    fn inside(&self, facet: Facet) -> Vec<Facet> {
        part_in(facet, self.low, self.high)
    }

    fn outside(&self, facet: Facet) -> Vec<Facet> {
        let (&Self { low, high }, least, most) = (self, DVec2::MIN, DVec2::MAX);
        let around = [
            [least, most.with_y(low.y)],
            [least.with_y(high.y), most],
            [least.with_y(low.y), high.with_x(low.x)],
            [low.with_x(high.x), most.with_y(high.y)],
        ];
        around.into_iter().flat_map(|[low, high]| part_in(facet, low, high)).collect()
    }
}

fn part_in(facet: Facet, low: DVec2, high: DVec2) -> Vec<Facet> {
    let whole = facet.map(|corner| IVec3::from(corner).as_dvec3());
    let mut polygon = clip_to_box(whole.to_vec(), low.extend(f64::MIN), high.extend(f64::MAX));
    polygon.iter_mut().for_each(|corner| *corner = corner.round());
    let is_flat =
        |corners: &[DVec3], axis: usize| corners.iter().all(|corner| corner[axis] == corners[0][axis]);
    // A triangle that only ends on a side leaves a sliver beyond it.
    if (0..2).any(|axis| is_flat(&polygon, axis) && !is_flat(&whole, axis)) {
        return Vec::new();
    }
    let fan = (2..polygon.len()).map(|last| [polygon[0], polygon[last - 1], polygon[last]]);
    fan.map(|corners| corners.map(|corner| corner.as_ivec3().into())).collect()
}
