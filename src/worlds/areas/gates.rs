//! Finds the stretches of shared border that are gates.

use std::collections::{BTreeMap, HashMap};

use glam::DVec2;

use super::borders::{WELD, Wanted, encloses};
use super::plan::{AreaPlan, MAX_GATES, check_limit};
use crate::base::geom::{Stroke, closest_on_segment, distance_to_segment};
use crate::mesh::carve::{Cut, HeightBand, Ring};
use crate::mesh::{Spot, TriMesh};
use crate::route::live::unique_number;
use crate::values::error::{Error, Result};
use crate::values::frame::Frame;

/// A gate between two areas, in cells.
pub struct Gateway {
    pub name: String,
    pub areas: [u32; 2],
    pub ends: [DVec2; 2],
    /// The faces' edges along it, on the first area's side.
    pub edges: Vec<u32>,
}

impl Gateway {
    fn new(faces: &TriMesh, name: &str, areas: [u32; 2], edges: &[u32]) -> Self {
        let ends = [faces.ends(edges[0])[0], faces.ends(edges[edges.len() - 1])[1]];
        Self { name: name.into(), areas, ends, edges: edges.into() }
    }

    /// The wall that closes it.
    pub fn bar(&self) -> Cut {
        Cut { number: unique_number(), ring: Ring::new(&self.ends), band: HeightBand::ALL, sheet: None }
    }

    pub fn width(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    /// The spot a share of the way along, on a face of one of its areas.
    pub fn spot(&self, faces: &TriMesh, area: u32, share: f64) -> Spot {
        let position = self.ends[0].lerp(self.ends[1], share);
        let distance = |&edge: &u32| distance_to_segment(position, faces.ends(edge)).to_bits();
        let edge = self.edges.iter().copied().min_by_key(distance).unwrap_or_default();
        let triangle = if area == self.areas[0] { edge / 3 } else { faces.beyond(edge) };
        Spot { triangle, position: closest_on_segment(position, faces.ends(edge)) }
    }
}

/// The gates that are wanted, or else one for each straight stretch of shared border.
pub fn find(
    plan: &AreaPlan,
    frame: Frame,
    faces: &TriMesh,
    areas: &[u32],
    wanted: Option<&[Wanted]>,
) -> Result<Vec<Gateway>> {
    let mut shared: BTreeMap<[u32; 2], Vec<u32>> = BTreeMap::new();
    for edge in faces.triangles().flat_map(|face| faces.gates(face)) {
        let sides = [edge / 3, faces.beyond(edge)].map(|face| areas[face as usize]);
        if sides[0] != sides[1] {
            shared.entry(sides).or_default().push(edge);
        }
    }
    let ids = |areas: [u32; 2]| areas.map(|area| plan.areas[area as usize].id.as_str());
    let mut gates = Vec::new();
    for (&areas, edges) in shared.iter().filter(|([first, second], _)| wanted.is_none() && first < second) {
        gates.extend(
            stretches(faces, edges)
                .iter()
                .map(|edges| Gateway::new(faces, &ids(areas).join("-"), areas, edges)),
        );
    }
    let mut taken: HashMap<u32, &str> = HashMap::new();
    for Wanted { name, areas, segment } in wanted.into_iter().flatten() {
        let is_on = |edge: &u32| {
            segment.is_none_or(|segment| {
                faces.ends(*edge).iter().all(|&end| distance_to_segment(end, segment) <= 3.0 * WELD)
            })
        };
        let edges: Vec<u32> = shared.get(areas).into_iter().flatten().copied().filter(is_on).collect();
        let width: f64 = edges.iter().map(|&edge| faces.width(edge)).sum();
        let [first, second] = ids(*areas);
        let is_in_a_hole = |position: DVec2| {
            let mut holes = areas.iter().flat_map(|&area| &plan.areas[area as usize].rings[1..]);
            holes.any(|hole| encloses(hole, frame.to_upright(position.extend(0.0)).truncate()))
        };
        let fault = match segment.map(|[from, to]| Stroke::between(from, to)) {
            Some(line) if line.length <= WELD => Some("it has no width".into()),
            Some(line)
                if edges.is_empty()
                    || (width < line.length - 6.0 * WELD
                        && !covers_the_rest(faces, &edges, line, is_in_a_hole)) =>
            {
                Some(format!("it does not lie all along a border that areas {first:?} and {second:?} share"))
            }
            None if edges.is_empty() => Some(format!("areas {first:?} and {second:?} share no border")),
            _ => edges
                .iter()
                .find_map(|&edge| taken.insert(edge.min(faces.twins[edge as usize]), name))
                .map(|other| format!("it overlaps gate {other:?}")),
        };
        if let Some(fault) = fault {
            return Err(Error::invalid(format!("gate {name:?}: {fault}")));
        }
        gates.extend(stretches(faces, &edges).iter().map(|edges| Gateway::new(faces, name, *areas, edges)));
    }
    check_limit("the scene", "gates", gates.len(), MAX_GATES)?;
    Ok(gates)
}

/// Whether each stretch of a line that has none of the edges on it has a hole on one side.
fn covers_the_rest(
    faces: &TriMesh,
    edges: &[u32],
    line: Stroke,
    is_in_a_hole: impl Fn(DVec2) -> bool,
) -> bool {
    let ends = edges.iter().flat_map(|&edge| faces.ends(edge)).map(|end| line.local(end).x);
    let mut stops: Vec<f64> = ends.chain([0.0, line.length]).collect();
    stops.sort_by(f64::total_cmp);
    let aside = line.direction.perp() * 3.0 * WELD;
    stops.chunks_exact(2).filter(|gap| gap[1] - gap[0] > 3.0 * WELD).all(|gap| {
        let middle = line.at(gap[0].midpoint(gap[1]));
        is_in_a_hole(middle + aside) || is_in_a_hole(middle - aside)
    })
}

/// Chains edges into straight runs, from left to right across the scene.
fn stretches(faces: &TriMesh, edges: &[u32]) -> Vec<Vec<u32>> {
    let leaving: HashMap<u32, u32> = edges.iter().map(|&edge| (faces.origin(edge), edge)).collect();
    let onward = |&edge: &u32| {
        let ([from, to], next) = (faces.ends(edge), *leaving.get(&faces.target(edge))?);
        (distance_to_segment(to, [from, faces.ends(next)[1]]) <= 2.0 * WELD).then_some(next)
    };
    let mut is_first: BTreeMap<u32, bool> = edges.iter().map(|&edge| (edge, true)).collect();
    is_first.extend(edges.iter().filter_map(onward).map(|edge| (edge, false)));
    // A finely drawn ring has no corner to start from, so any edge that is left starts a run too.
    let firsts: Vec<u32> = edges.iter().filter(|edge| is_first[edge]).chain(edges).copied().collect();
    let mut runs: Vec<Vec<u32>> = Vec::new();
    for first in firsts {
        let run: Vec<u32> = std::iter::successors(Some(first), onward)
            .take_while(|edge| is_first.remove(edge).is_some())
            .collect();
        runs.extend((!run.is_empty()).then_some(run));
    }
    runs.sort_by_key(|run| faces.ends(run[0])[0].abs().to_array().map(f64::to_bits));
    runs
}
