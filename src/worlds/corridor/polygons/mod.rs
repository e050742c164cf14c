//! A map's floor as plain triangles, for programs that read navmeshes.

mod relief;

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::f64::consts::{PI, TAU};

use earcut::Earcut;
use glam::{DVec2, DVec3};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use rayon::prelude::*;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::Map;
use super::islands::Pieces;
use crate::base::geom::{Stroke, TOLERANCE, bounds, boxes_meet, clip_to_side, orient};
use crate::mesh::{edges_of, next_edge, previous_edge};
use crate::values::error::QueryError;
use crate::values::markings::ZoneMark;
use crate::values::point::Point;

/// Steps of the integer grid to a cell.
const STEPS: f64 = (1 << 30) as f64;
/// The sides of the polygon that stands for the agent's circle round a corner.
const ROUNDNESS: u32 = 12;

type StepRing = Vec<IntPoint<i64>>;
/// Counter-clockwise corners in cells, and the number of the zone that they are in.
pub type FloorTriangle = ([DVec3; 3], Option<usize>);

fn to_steps(corners: impl IntoIterator<Item = DVec2>) -> StepRing {
    corners
        .into_iter()
        .map(|corner| (corner * STEPS).round().as_i64vec2())
        .map(|at| IntPoint::new(at.x, at.y))
        .collect()
}

fn overlay(subject: &[StepRing], clip: &[StepRing], rule: OverlayRule) -> Vec<Vec<StepRing>> {
    Overlay::from_subj_and_clip(subject, clip).overlay(rule, FillRule::NonZero)
}

impl Map {
    /// For each of the [`islands`](Self::islands) of this radius, in their order, triangles that cover the floor
    /// on which the agent's centre can be.
    pub fn island_floors(&self, radius: f64) -> Result<Vec<Vec<[Point; 3]>>, QueryError> {
        let (Pieces { leaders, pieces, .. }, frame) = (self.pieces(radius)?, self.layout.frame);
        let ranks: HashMap<u32, usize> =
            pieces.iter().map(|(_, (spot, _))| leaders[spot.triangle as usize]).zip(0..).collect();
        let mut floors = vec![Vec::new(); pieces.len()];
        for (triangle, parts) in self.parts_of_triangles(frame.to_cells(radius), &[]) {
            if let Some(&rank) = ranks.get(&leaders[triangle as usize]) {
                floors[rank].extend(parts.iter().map(|(corners, _)| corners.map(|at| frame.to_world(at))));
            }
        }
        Ok(floors)
    }

    /// The floor on which the centre of an agent can be, parted at the borders of some zones. The radius is in cells.
    pub(crate) fn floor_triangles(&self, radius: f64, zones: &[ZoneMark]) -> Vec<FloorTriangle> {
        self.parts_of_triangles(radius, zones).into_iter().flat_map(|(_, parts)| parts).collect()
    }

    /// Each triangle of the gate mesh, with its share of that floor.
    fn parts_of_triangles(&self, radius: f64, zones: &[ZoneMark]) -> Vec<(u32, Vec<FloorTriangle>)> {
        let envelope = |[low, high]: [DVec2; 2]| AABB::from_corners(low.to_array(), high.to_array());
        let boxed = |(number, zone): (usize, &ZoneMark)| {
            GeomWithData::new(Rectangle::from_aabb(envelope(bounds(zone.outline.iter().copied()))), number)
        };
        let tree = RTree::bulk_load(zones.iter().enumerate().map(boxed).collect());
        let of_triangle = |triangle: u32| {
            let (margins, mut parts) = (self.margins(triangle, radius), Vec::new());
            for facet in self.facets(triangle) {
                let around = bounds(facet.map(DVec3::truncate));
                let near = margins.iter().filter(|margin| boxes_meet(bounds(margin.iter().copied()), around));
                let near: Vec<StepRing> = near.map(|margin| to_steps(margin.iter().copied())).collect();
                let mut numbers: Vec<usize> =
                    tree.locate_in_envelope_intersecting(&envelope(around)).map(|boxed| boxed.data).collect();
                numbers
                    .retain(|&number| zones[number].holds(facet.iter().map(|corner| corner.z / 3.0).sum()));
                numbers.sort_unstable();
                add_parts(
                    facet,
                    &near,
                    numbers.into_iter().rev().map(|number| (number, &zones[number])),
                    &mut parts,
                );
            }
            (triangle, parts)
        };
        self.mesh().filled_triangles().collect::<Vec<u32>>().into_par_iter().map(of_triangle).collect()
    }

    /// The walls that a straight line of some length can reach from a triangle, and perhaps a few more.
    ///
    /// Each way through the gates keeps the part of the triangle that is behind them all and within reach of them,
    /// so that it cannot wind round onto another storey.
    fn walls_near_triangle(&self, triangle: u32, reach: f64) -> BTreeSet<u32> {
        /// Later ways to an edge have passed pillars, whose own margins cover what they would add.
        const MOST_WAYS: u32 = 4;
        let (mesh, mut walls, mut ways) = (self.mesh(), BTreeSet::new(), HashMap::<u32, u32>::new());
        let whole = mesh.corners(triangle).map(|corner| corner.extend(0.0)).to_vec();
        let mut pending = VecDeque::from(edges_of(triangle).map(|edge| (edge, whole.clone())));
        while let Some((edge, part)) = pending.pop_front() {
            let [from, to] = mesh.ends(edge);
            let stroke = Stroke::between(from, to);
            let depths = |corner: DVec3| {
                let DVec2 { x, y } = stroke.local(corner.truncate());
                [x + reach, stroke.length + reach - x, y + TOLERANCE, reach - y]
            };
            let part = (0..4).fold(part, |part, side| clip_to_side(&part, |corner| depths(corner)[side]));
            let count = ways.entry(edge).or_default();
            if part.is_empty() || *count == MOST_WAYS {
                continue;
            }
            *count += 1;
            match mesh.twin(edge) {
                Some(twin) => pending
                    .extend([next_edge(twin), previous_edge(twin)].map(|onward| (onward, part.clone()))),
                None => _ = walls.insert(edge),
            }
        }
        walls
    }

    /// Polygons that cover what is within a radius of the walls near a triangle.
    fn margins(&self, triangle: u32, radius: f64) -> Vec<Vec<DVec2>> {
        if radius == 0.0 {
            return Vec::new();
        }
        let (mesh, mut margins) = (self.mesh(), Vec::new());
        let mut walls = self.walls_near_triangle(triangle, radius / (PI / f64::from(ROUNDNESS)).cos());
        // A corner's circle goes with the wall that ends there, which may face away.
        let before = |&wall: &u32| mesh.fan(mesh.origin(wall)).last().map(previous_edge);
        walls.extend(Vec::from_iter(walls.iter().filter_map(before)));
        for wall in walls {
            let ([from, to], [_, next]) =
                (mesh.ends(wall), mesh.ends(mesh.walls[mesh.target(wall) as usize]));
            let (inwards, onwards) =
                ((to - from).normalize_or_zero().perp(), (next - to).normalize_or_zero().perp());
            // Each reaches a little behind its wall, so that rounding leaves no sliver of floor there.
            let [behind, ahead] = [-1e-6 * inwards, radius * inwards];
            margins.push(vec![from + behind, to + behind, to + ahead, from + ahead]);
            let turn = onwards.angle_to(inwards);
            let turn = if turn < -PI + 1e-9 { PI } else { turn };
            if turn > 0.0 {
                let sides = (turn / TAU * f64::from(ROUNDNESS)).ceil();
                let spoke = |index: u32| {
                    DVec2::from_angle(turn * (f64::from(index) + 0.5) / sides).rotate(onwards) * radius
                        / (turn / sides / 2.0).cos()
                };
                let (first, arc) =
                    ([to, to + radius * onwards], (0..sides as u32).map(|index| to + spoke(index)));
                margins.push(first.into_iter().chain(arc).chain([to + ahead]).collect());
            }
        }
        margins
    }
}

/// Adds what is left of a facet outside some margins, giving each part to the first zone that covers it.
fn add_parts<'a>(
    facet: [DVec3; 3],
    margins: &[StepRing],
    zones: impl ExactSizeIterator<Item = (usize, &'a ZoneMark)>,
    parts: &mut Vec<FloorTriangle>,
) {
    if margins.is_empty() && zones.len() == 0 {
        return parts.push((facet, None));
    }
    let corners @ [a, b, c] = facet.map(DVec3::truncate);
    let lifted = |point: &IntPoint<i64>| {
        let at = DVec2::new(point.x as f64, point.y as f64) / STEPS;
        let shares = DVec3::new(orient(b, c, at), orient(c, a, at), orient(a, b, at))
            .max(DVec3::splat(f64::MIN_POSITIVE));
        at.extend(shares.dot(facet.map(|corner| corner.z).into()) / shares.element_sum())
    };
    let mut add = |shapes: Vec<Vec<StepRing>>, zone: Option<usize>| {
        for shape in shapes {
            let (points, mut indices) =
                (Vec::from_iter(shape.iter().flatten().map(lifted)), Vec::<usize>::new());
            let holes: Vec<usize> =
                (1..shape.len()).map(|hole| shape[..hole].iter().map(Vec::len).sum()).collect();
            Earcut::new().earcut(points.iter().map(|point| [point.x, point.y]), &holes, &mut indices);
            parts.extend(
                indices.as_chunks().0.iter().map(|face: &[usize; 3]| (face.map(|index| points[index]), zone)),
            );
        }
    };
    let mut left = overlay(&[to_steps(corners)], margins, OverlayRule::Difference);
    for (number, zone) in zones {
        let (rest, outline) = (left.concat(), [to_steps(zone.outline.iter().copied())]);
        add(overlay(&rest, &outline, OverlayRule::Intersect), Some(number));
        left = overlay(&rest, &outline, OverlayRule::Difference);
    }
    add(left, None);
}
