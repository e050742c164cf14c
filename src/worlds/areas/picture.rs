//! Draws a scene of areas with the names of its parts.

use glam::DVec2;

use super::Areas;
use super::borders::{in_cells, sides};
use crate::base::geom::{bounds, distance_to_segment};
use crate::values::error::Result;
use crate::values::query::Query;
use crate::values::sketch::{Colour, Figure, GATE_WIDTH, OBSTACLE, Sketch, label_size};
use crate::values::view::View;
use crate::worlds::floor::CELLS;

const ACTIVE: Colour = [255, 255, 255, 255];
const NEIGHBOUR: Colour = [255, 240, 110, 255];
const OTHER: Colour = [120, 230, 240, 255];
const EXIT: Colour = [255, 160, 205, 225];
const GATE: Colour = [230, 30, 30, 255];
const INK: Colour = [16, 18, 24, 255];
/// A picture with more labels than this is unreadable however they are placed.
const LABELS_AVOIDED: usize = 500;
/// Room for labels beyond the scene, as a share of its size.
const SURROUND: f64 = 0.03;

impl Areas {
    /// A picture of the scene with its names. The view's active area is white, the areas that share a gate with
    /// it yellow and the others cyan. Exits are pink, and gates red with a black bar when they are closed.
    pub fn sketch(&self, view: &View) -> Result<Sketch> {
        view.check()?;
        let frame = self.floor.frame;
        let cells = |&point: &DVec2| {
            in_cells(frame, point).clamp(DVec2::splat(-4.0 * CELLS), DVec2::splat(5.0 * CELLS))
        };
        let exits = self.plan.exits.iter().flat_map(|exit| &exit.polygon);
        let points = self.floor.faces.sites.iter().copied().chain(exits.map(cells));
        let [low, high] = bounds(points);
        let surround = (high - low).max_element() * SURROUND;
        let mut sketch = Sketch::new(frame, [low - surround, high + surround], view.pixels);

        let page = |ring: &Vec<DVec2>| ring.iter().map(|&point| sketch.to_page(point)).collect::<Vec<_>>();
        let (mut shapes, mut outlines, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        let areas = (self.plan.areas.iter().zip(self.outlines.iter()).zip(self.colours(view)?))
            .map(|((area, rings), colour)| (&area.id, rings.clone(), colour));
        let exits = self
            .plan
            .exits
            .iter()
            .map(|exit| (&exit.id, vec![exit.polygon.iter().map(cells).collect()], EXIT));
        for (id, rings, colour) in areas.chain(exits) {
            let rings: Vec<Vec<DVec2>> = rings.iter().map(page).collect();
            add_label(&mut labels, id.clone(), label_positions(&rings));
            outlines
                .extend(rings.iter().map(|ring| ring.iter().chain(&ring[..1]).copied().collect::<Vec<_>>()));
            shapes.push(Figure::Polygon { rings, colour });
        }
        for cut in self.floor.live.ledger.obstacle_cuts() {
            let rings = vec![cut.ring.sides.iter().map(|side| sketch.to_page(side.from)).collect()];
            shapes.push(Figure::Polygon { rings, colour: OBSTACLE });
        }
        let gate_lines = |only_closed: bool| {
            let gates =
                self.gates.iter().zip(&self.matrix.open).filter(|(_, is_open)| !(only_closed && **is_open));
            gates.map(|(gate, _)| gate.ends.map(|end| sketch.to_page(end)).to_vec()).collect()
        };
        let walk_to = |radius| {
            self.plan.exits.iter().map(|exit| (sketch.to_page(cells(&exit.walk_to)), radius)).collect()
        };
        shapes.extend([
            Figure::Lines { lines: outlines, width: 2.0, colour: INK },
            Figure::Lines { lines: gate_lines(false), width: GATE_WIDTH, colour: GATE },
            Figure::Lines { lines: gate_lines(true), width: GATE_WIDTH / 2.0, colour: INK },
            Figure::Discs { discs: walk_to(6.0), colour: INK },
            Figure::Discs { discs: walk_to(4.5), colour: EXIT },
        ]);
        for (gate, &is_open) in self.gates.iter().zip(&self.matrix.open) {
            let [from, to] = gate.ends.map(|end| sketch.to_page(end));
            let text = if is_open { gate.name.clone() } else { format!("{} (closed)", gate.name) };
            let across = (to - from).normalize_or_zero().perp();
            let offset = across * across.abs().dot(label_size(&text) / 2.0 + GATE_WIDTH);
            // Off the middle, where centre routes cross, and to one side of the gate.
            let beside = [0.3, 0.7, 0.0, 1.0]
                .map(|share| [offset, -offset].map(|offset| from.lerp(to, share) + offset));
            add_label(&mut labels, text, beside.concat());
        }
        (sketch.shapes, sketch.labels) = (shapes, labels);
        Ok(sketch)
    }

    fn colours(&self, view: &View) -> Result<Vec<Colour>> {
        let mut colours = vec![OTHER; self.plan.areas.len()];
        let on_floor = view.active.map(|point| self.nearest(point, &Query::new())).transpose()?;
        if let Some(face) = on_floor.and_then(|point| self.floor.face_at(point)) {
            let active = self.face_areas[face as usize];
            let neighbours =
                self.gates.iter().filter(|gate| gate.areas.contains(&active)).flat_map(|gate| gate.areas);
            neighbours.for_each(|area| colours[area as usize] = NEIGHBOUR);
            colours[active as usize] = ACTIVE;
        }
        Ok(colours)
    }
}

/// Puts a label at the first of some positions where it covers no other, or else at the very first.
fn add_label(labels: &mut Vec<(DVec2, String)>, text: String, positions: Vec<DVec2>) {
    let size = label_size(&text);
    let is_free =
        |position: &&DVec2| {
            labels.iter().rev().take(LABELS_AVOIDED).all(|(centre, other)| {
                (*centre - **position).abs().cmpge((size + label_size(other)) / 2.0).any()
            })
        };
    let position = positions.iter().find(is_free).or(positions.first()).copied();
    labels.extend(position.map(|position| (position, text)));
}

/// Points inside a polygon with holes, roomiest first: the middles of its widest stretches on a few level lines.
fn label_positions(rings: &[Vec<DVec2>]) -> Vec<DVec2> {
    let all_sides = || rings.iter().flat_map(|ring| sides(ring));
    let [low, high] = bounds(rings.iter().flatten().copied());
    let middle = |share: f64| {
        let y = low.y + (high.y - low.y) * share;
        let crossings = all_sides().filter(|[a, b]| (a.y > y) != (b.y > y));
        let mut columns: Vec<f64> =
            crossings.map(|[a, b]| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y)).collect();
        columns.sort_by(f64::total_cmp);
        let widest = columns.chunks_exact(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])))?;
        Some(DVec2::new(widest[0].midpoint(widest[1]), y))
    };
    let mut positions: Vec<DVec2> = [0.5, 0.35, 0.65, 0.18, 0.82].into_iter().filter_map(middle).collect();
    // Text is wide, so room to the sides counts for less than it measures.
    let squashed = |point: DVec2| point * DVec2::new(0.5, 1.0);
    let room = |point: DVec2| {
        all_sides().map(|side| distance_to_segment(squashed(point), side.map(squashed)) as u32).min()
    };
    positions.sort_by_cached_key(|&point| std::cmp::Reverse(room(point)));
    positions
}
