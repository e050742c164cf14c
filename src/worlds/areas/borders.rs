//! Makes neighbouring areas agree on the points along their borders.

use std::collections::HashMap;

use glam::{DVec2, DVec3};

use super::plan::{AreaPlan, GateOutline, MAX_POINTS, check_limit};
use crate::base::geom::{closest_on_segment, orient_exactly};
use crate::values::error::{Error, Result};
use crate::values::frame::Frame;
use crate::worlds::floor::point_tree::PointTree;
use crate::worlds::floor::weld::{points_along, weld};

/// Points this many cells apart are one: about a hundred-thousandth of the scene.
pub const WELD: f64 = 0.02;
/// How far from the border a gate's end may be typed: about a thousandth of the scene.
const GATE_SLACK: f64 = 2.0;

/// The loops round an area, in cells, with its floor on their left.
pub type Rings = Vec<Vec<DVec2>>;

/// A stretch of an area's border with no point on it. The area is on its left.
#[derive(Clone, Copy)]
pub struct Border {
    pub area: u32,
    pub ends: [u32; 2],
}

/// A gate that the plan asks for, with its ends moved onto the border. In cells.
pub struct Wanted {
    pub name: String,
    pub areas: [u32; 2],
    pub segment: Option<[DVec2; 2]>,
}

pub struct Borders {
    /// In cells.
    pub points: Vec<DVec2>,
    pub borders: Vec<Border>,
    pub wanted: Option<Vec<Wanted>>,
}

pub fn in_cells(frame: Frame, point: DVec2) -> DVec2 {
    (point - frame.origin.truncate()) / frame.cell
}

pub fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> + '_ {
    (0..ring.len()).map(|index| [ring[index], ring[(index + 1) % ring.len()]])
}

/// By the even-odd rule.
pub fn encloses(ring: &[DVec2], point: DVec2) -> bool {
    let crosses = |&[a, b]: &[DVec2; 2]| {
        (a.y > point.y) != (b.y > point.y) && (orient_exactly(a, b, point) > 0.0) == (b.y > a.y)
    };
    sides(ring).filter(crosses).count() % 2 == 1
}

impl Borders {
    pub fn new(plan: &AreaPlan, outlines: &[Rings], frame: Frame) -> Result<Self> {
        let (mut points, mut rings) = (Vec::new(), Vec::new());
        for (area, outline) in (0_u32..).zip(outlines) {
            for ring in outline {
                rings.push((area, points.len()..points.len() + ring.len()));
                points.extend(ring);
            }
        }
        let numbers: HashMap<&str, u32> = plan.areas.iter().map(|area| area.id.as_str()).zip(0..).collect();
        let want = |gate| Wanted::new(plan, frame, &numbers, gate);
        let wanted = plan
            .gates
            .as_ref()
            .map(|gates| gates.iter().map(want).collect::<Result<Vec<_>>>())
            .transpose()?;
        points.extend(wanted.iter().flatten().filter_map(|gate| gate.segment).flatten());

        let lifted: Vec<DVec3> = points.iter().map(|point: &DVec2| point.extend(0.0)).collect();
        let firsts = weld(&lifted, WELD);
        let kept = lifted.iter().copied().zip(0..).filter(|&(_, point)| firsts[point as usize] == point);
        let (index, mut borders) = (PointTree::new(kept.collect()), Vec::new());
        for (area, ring) in rings {
            for ends in sides(&firsts[ring]).filter(|[from, to]| from != to) {
                let between = points_along(&index, ends.map(|end| lifted[end as usize]), WELD, 0.0)
                    .into_iter()
                    .map(|(_, point)| point);
                let mut at = ends[0];
                for next in between.filter(|point| !ends.contains(point)).chain([ends[1]]) {
                    borders.push(Border { area, ends: [std::mem::replace(&mut at, next), next] });
                }
                check_limit("the scene", "stretches of border", borders.len(), 4 * MAX_POINTS)?;
            }
        }
        Ok(Self { points, borders, wanted })
    }

    /// Drops the borders that run there and back, where welding has closed a sliver between a hole and a wall.
    pub fn without_slivers(mut self) -> Self {
        let mut counts: HashMap<(u32, [u32; 2]), i32> = HashMap::new();
        for &Border { area, ends: [from, to] } in &self.borders {
            *counts.entry((area, [from, to])).or_default() += 1;
            *counts.entry((area, [to, from])).or_default() -= 1;
        }
        self.borders.retain(|border| {
            let spare = counts.entry((border.area, border.ends)).or_default();
            *spare -= 1;
            *spare >= 0
        });
        self
    }
}

impl Wanted {
    fn new(plan: &AreaPlan, frame: Frame, numbers: &HashMap<&str, u32>, gate: &GateOutline) -> Result<Self> {
        let name = gate.name();
        let number = |id: &String| {
            numbers
                .get(id.as_str())
                .copied()
                .ok_or_else(|| Error::invalid(format!("gate {name:?}: there is no area {id:?}")))
        };
        let areas = [number(&gate.between[0])?, number(&gate.between[1])?];
        if areas[0] == areas[1] {
            return Err(Error::invalid(format!("gate {name:?} joins an area to itself")));
        }
        let onto_border = |given: DVec2| {
            let (end, area) = (in_cells(frame, given), &plan.areas[areas[0] as usize]);
            let sides = area.rings.iter().flat_map(|ring| sides(ring));
            let closest = sides.map(|side| closest_on_segment(end, side.map(|point| in_cells(frame, point))));
            let nearest = closest.min_by_key(|point| point.distance_squared(end).to_bits());
            nearest.filter(|point| point.distance(end) <= GATE_SLACK).ok_or_else(|| {
                Error::invalid(format!(
                    "gate {name:?}: its end {given} is not on the border of area {:?}",
                    area.id
                ))
            })
        };
        let segment = gate
            .segment
            .map(|[from, to]| Ok::<_, Error>([onto_border(from)?, onto_border(to)?]))
            .transpose()?;
        Ok(Self { name, areas, segment })
    }
}
