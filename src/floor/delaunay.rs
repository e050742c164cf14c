//! Flips gates until a sheet is Delaunay between its walls (Lawson, 1977).

use glam::DVec2;

use crate::gate::{Sheet, next_edge, previous_edge};
use crate::geom::orient;

pub fn flip_all(sheet: &mut Sheet) {
    let mut pending = Vec::new();
    for first in sheet.edges() {
        pending.extend(sheet.twin(first).filter(|&twin| twin > first));
        while let Some(gate) = pending.pop() {
            let Some(twin) = sheet.twin(gate) else { continue };
            let ([a, b], [c, d]) =
                (sheet.ends(gate), [gate, twin].map(|edge| sheet.site(sheet.origin(previous_edge(edge)))));
            if is_in_circle([a, b, c], d) && orient(a, d, c) > 0.0 && orient(b, c, d) > 0.0 {
                flip(sheet, gate, twin);
                pending.extend([gate, twin, next_edge(gate), next_edge(twin)]);
            }
        }
    }
}

/// True only beyond any rounding error, so that flipping ends.
fn is_in_circle(triangle: [DVec2; 3], point: DVec2) -> bool {
    let [a, b, c] = triangle.map(|corner| corner - point);
    let (mut sum, mut size) = (0.0, 0.0);
    for (lifted, p, q) in [(a, b, c), (b, c, a), (c, a, b)] {
        sum += lifted.length_squared() * p.perp_dot(q);
        size += lifted.length_squared() * ((p.x * q.y).abs() + (p.y * q.x).abs());
    }
    sum > size * 1e-14
}

/// The edges before the gate and its twin become the new gate, and hand their neighbours to the old one.
fn flip(sheet: &mut Sheet, gate: u32, twin: u32) {
    let [before_gate, before_twin] = [gate, twin].map(previous_edge);
    let outer = [before_twin, before_gate].map(|edge| (sheet.origin(edge), sheet.twins[edge as usize]));
    for (edge, (origin, outside)) in [gate, twin].into_iter().zip(outer) {
        sheet.origins[edge as usize] = origin;
        sheet.join(edge, outside);
    }
    sheet.join(before_gate, before_twin);
}
