//! Makes neighbouring areas agree on the points along their borders.

use std::collections::HashMap;

use glam::DVec2;

use super::plan::{AreaPlan, GateOutline, MAX_POINTS, check_limit};
use crate::base::geom::{closest_on_segment, orient};
use crate::values::error::{Error, Result};
use crate::values::frame::Frame;
use crate::worlds::floor::weld::{VertexIndex, weld};

/// Points this many cells apart are one: about a hundred-thousandth of the scene.
pub const WELD: f64 = 0.02;
/// How far from the border a gate's end may be typed: about a thousandth of the scene.
const GATE_SLACK: f64 = 2.0;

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

impl Borders {
    pub fn new(plan: &AreaPlan, frame: Frame) -> Result<Self> {
        let (mut points, mut rings) = (Vec::new(), Vec::new());
        for (area, outline) in (0_u32..).zip(&plan.areas) {
            for (index, ring) in outline.rings.iter().enumerate() {
                let first = points.len();
                points.extend(ring.iter().map(|&point| in_cells(frame, point)));
                let size: f64 = sides(&points[first..]).map(|[a, b]| orient(points[first], a, b)).sum();
                if size.abs() <= WELD * WELD {
                    let id = &outline.id;
                    return Err(Error::invalid(format!(
                        "area {id:?} has a polygon that encloses nothing or crosses itself"
                    )));
                }
                if (size > 0.0) != (index == 0) {
                    points[first..].reverse();
                }
                rings.push((area, first..points.len()));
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

        let firsts = weld(&points.iter().map(|point| point.extend(0.0)).collect::<Vec<_>>(), WELD);
        let index = VertexIndex::new(
            (0..).zip(points.iter().copied()).filter(|&(point, _)| firsts[point as usize] == point),
        );
        let mut borders = Vec::new();
        for (area, ring) in rings {
            for ends in sides(&firsts[ring]).filter(|[from, to]| from != to) {
                let between = index
                    .along(ends.map(|end| points[end as usize]), WELD)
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
