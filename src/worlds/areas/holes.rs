//! Turns an area's polygon and holes into rings with the floor on their left.

use std::collections::{HashMap, HashSet};

use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

use super::borders::{Rings, WELD, in_cells, sides};
use super::plan::AreaOutline;
use crate::base::geom::{length_of, orient};
use crate::values::error::{Error, Result};
use crate::values::frame::Frame;

/// Steps of the integer grid to a cell. A step is far finer than any tolerance.
const STEPS: f64 = (1_u64 << 36) as f64;

type Contour = Vec<IntPoint<i64>>;

/// The outline counter-clockwise, and then the holes clockwise.
pub fn as_drawn(area: &AreaOutline, frame: Frame) -> Result<Rings> {
    let wound = |(index, ring): (usize, &Vec<DVec2>)| {
        let mut ring: Vec<DVec2> = ring.iter().map(|&point| in_cells(frame, point)).collect();
        let size = twice_area(&ring);
        if size.abs() <= WELD * WELD {
            return Err(fault(area, "has a polygon that encloses nothing or crosses itself"));
        }
        if (size > 0.0) != (index == 0) {
            ring.reverse();
        }
        Ok(ring)
    };
    area.rings.iter().enumerate().map(wound).collect()
}

/// The rings round what is left of an area, whose holes may touch or cross its outline and each other.
pub fn subtract(area: &AreaOutline, drawn: &Rings, frame: Frame) -> Result<Rings> {
    if drawn.len() == 1 {
        return Ok(drawn.clone());
    }
    let near = |ring: &[DVec2]| frame.to_world(ring[0].extend(0.0));
    if let Some(ring) = drawn.iter().find(|ring| crosses_itself(ring)) {
        return Err(fault(area, &format!("crosses itself, in the polygon through {:?}", near(ring))));
    }
    let contours: Vec<Contour> = drawn.iter().map(|ring| to_grid(ring)).collect();
    let (outline, holes) = contours.split_at(1);
    let left = difference(outline, holes);
    if left.is_empty() {
        return Err(fault(area, "has holes that cover all of it"));
    }
    // A hole that misses the area comes through whole when the area is taken from it.
    let beyond = difference(holes, outline);
    let beyond: HashSet<_> =
        beyond.iter().flat_map(|contour| sides(contour)).map(|side| side.map(key)).collect();
    let misses = |hole: &Contour| sides(hole).all(|[from, to]| beyond.contains(&[to, from].map(key)));
    if let Some(index) = holes.iter().position(misses) {
        return Err(fault(
            area,
            &format!("has a hole that is not inside it, near {:?}", near(&drawn[index + 1])),
        ));
    }
    // The designer's own points come back as they were.
    let given: HashMap<_, DVec2> =
        contours.iter().flatten().copied().map(key).zip(drawn.iter().flatten().copied()).collect();
    let restored = |point: IntPoint<i64>| given.get(&key(point)).copied().unwrap_or_else(|| from_grid(point));
    Ok(left.into_iter().map(|contour| contour.into_iter().map(restored).collect()).collect())
}

fn fault(area: &AreaOutline, cause: &str) -> Error {
    Error::invalid(format!("area {:?} {cause}", area.id))
}

fn twice_area(ring: &[DVec2]) -> f64 {
    sides(ring).map(|[a, b]| orient(ring[0], a, b)).sum()
}

/// Such a ring's signed area is not the area that it covers.
fn crosses_itself(ring: &[DVec2]) -> bool {
    let size = |contour: Contour| twice_area(&contour.into_iter().map(from_grid).collect::<Vec<_>>());
    let covered: f64 = difference(&[to_grid(ring)], &[]).into_iter().map(size).sum();
    (covered - twice_area(ring).abs()).abs() > WELD * length_of(ring)
}

fn difference(subject: &[Contour], clip: &[Contour]) -> Vec<Contour> {
    let mut overlay = Overlay::from_subj_and_clip(subject, clip);
    overlay.overlay(OverlayRule::Difference, FillRule::NonZero).into_iter().flatten().collect()
}

fn to_grid(ring: &[DVec2]) -> Contour {
    ring.iter()
        .map(|&point| (point * STEPS).round().as_i64vec2())
        .map(|at| IntPoint::new(at.x, at.y))
        .collect()
}

fn from_grid(point: IntPoint<i64>) -> DVec2 {
    DVec2::new(point.x as f64, point.y as f64) / STEPS
}

fn key(point: IntPoint<i64>) -> [i64; 2] {
    [point.x, point.y]
}
