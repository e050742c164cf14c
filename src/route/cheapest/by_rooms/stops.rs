//! The places in a room between which walks are measured: on its doors, and along its borders.

use glam::DVec2;
use smallvec::SmallVec;

use super::borders::{TriangleRanges, ZoneBorder, cross};
use crate::base::geom::{Stroke, bounds};
use crate::mesh::{Scratch, Spot};
use crate::route::cheapest::cells::THIN;
use crate::route::cheapest::traveller::Traveller;
use crate::route::cheapest::windows::legal_ranges;
use crate::route::planner::doors::{SAMPLES, share};

/// A stop on a line is priced from this far beside it, so that it has one weight.
const NUDGE: f64 = 2.0 * THIN;

#[derive(Clone, Copy)]
pub struct Stop {
    pub spot: Spot,
    /// Where it is priced from.
    pub beside: DVec2,
    pub weight: f64,
    /// The border that it is on, and at a corner the other one.
    pub places: [Option<BorderPlace>; 2],
}

#[derive(Clone, Copy)]
pub struct BorderPlace {
    pub border: u16,
    /// How far back and on along it the next stops are.
    gaps: [f32; 2],
}

impl Stop {
    pub fn at(traveller: &Traveller, spot: Spot) -> Self {
        Self {
            spot,
            beside: spot.position,
            weight: traveller.weight_near(spot, DVec2::ZERO).0,
            places: [None; 2],
        }
    }

    /// The cost from a position in sight. From the dear side of its border, a walk meets that at the critical angle and then
    /// follows it, because a slanting walk to the stop itself would cost many times the gap between stops.
    #[inline]
    pub fn cost_from(&self, borders: &[ZoneBorder], from: DVec2) -> f64 {
        let straight = |to: DVec2| {
            let (cost, left, _) = cross(borders, [from, to]);
            cost + left * self.weight
        };
        let refracted = self.places.iter().flatten().filter_map(|&BorderPlace { border, gaps }| {
            let ZoneBorder { line, weights: [left, right] } = borders[usize::from(border)];
            let (offset, [cheap, dear]) = (from - self.spot.position, [left.min(right), left.max(right)]);
            let (along, depth) =
                (line.direction.dot(offset), line.direction.perp_dot(offset) * (left - right).signum());
            let shift = (along.abs() - depth * cheap / (dear * dear - cheap * cheap).sqrt()).max(0.0);
            (depth > THIN && shift > 0.0 && shift < gaps[usize::from(along > 0.0)].into())
                .then(|| straight(self.beside + line.direction * shift.copysign(along)) + shift * cheap)
        });
        refracted.fold(straight(self.beside), f64::min)
    }
}

/// How far stops and walks keep from walls. Even a point has no lane between a wall and a zone that ends there.
pub fn clearance(radius: f64) -> f64 {
    radius.max(3.0 * NUDGE)
}

/// The stops on the door of a port, inside the room that it leads out of. The room beyond has the same ones, in the same order.
/// `weight` is that of the whole room, if it has only one.
pub fn on_door(traveller: &Traveller, port: u32, weight: Option<f64>, stops: &mut Vec<Stop>) {
    let (mesh, rooms) = (traveller.planner.mesh, traveller.planner.rooms);
    let ends @ [from, to] = mesh.ends(rooms.gate(port & !1));
    let door = Stroke::between(from, to);
    let margin = (clearance(traveller.radius) * (1.0 + 1e-6)).min(door.length / 2.0);
    let even = (0..SAMPLES).map(|sample| margin + (door.length - 2.0 * margin) * f64::from(share(sample)));
    let crossings = traveller.borders_meeting(bounds(ends)).filter_map(|border| {
        let [p, q] = border.map(|end| door.local(end));
        let along = p.x + (q.x - p.x) * p.y / (p.y - q.y);
        (p.y * q.y <= 0.0 && along > margin && along < door.length - margin).then_some(along)
    });
    // Askew, so that it also leaves a border that is square to the door.
    let side = if port.is_multiple_of(2) { 1.0 } else { -1.0 };
    let inwards = (door.direction.perp() * side + door.direction * 0.37) * NUDGE;
    stops.extend(even.chain(crossings).map(|along| {
        let spot = Spot { triangle: rooms.gate(port) / 3, position: door.at(along) };
        let weight = weight.unwrap_or_else(|| traveller.weight_near(spot, inwards).0);
        Stop { spot, beside: spot.position + inwards, weight, places: [None; 2] }
    }));
}

/// Stops at most `spacing` apart on the cheaper side of a border, wherever the agent has room.
pub fn on_border(
    traveller: &Traveller,
    scratch: &mut Scratch,
    (index, ZoneBorder { line, weights: [left, right] }, passage): (u16, &ZoneBorder, &TriangleRanges),
    spacing: f64,
    stops: &mut Vec<Stop>,
) {
    let (mesh, mut legal) = (traveller.planner.mesh, TriangleRanges::new());
    for &(triangle, [from, to]) in passage {
        let part = Stroke { from: line.at(from), length: to - from, ..*line };
        let ranges = legal_ranges(mesh, scratch, triangle, &part, clearance(traveller.radius));
        legal.extend(ranges.into_iter().map(|range| (triangle, range.map(|along| from + along))));
    }
    legal.sort_by(|a, b| a.1[0].total_cmp(&b.1[0]));
    let mut stretches = SmallVec::<[[f64; 2]; 4]>::new();
    for &(_, [from, to]) in &legal {
        match stretches.last_mut() {
            Some([_, end]) if from <= *end + THIN => *end = end.max(to),
            _ => stretches.push([from, to]),
        }
    }
    let cheaper = line.direction.perp() * if left < right { 1.0 } else { -1.0 };
    let places = stretches.into_iter().flat_map(|[from, to]| {
        let count = ((to - from) / spacing).ceil().max(1.0) as u32;
        let gap = (to - from) / f64::from(count);
        (0..=count).map(move |nth| {
            (
                from + gap * f64::from(nth),
                [nth > 0, nth < count].map(|has_next| f32::from(has_next) * gap as f32),
            )
        })
    });
    for (along, gaps) in places {
        // Past an end, so that a walk round a dear corner does not clip it.
        let onward = f64::from(along > line.length - THIN) - f64::from(along < THIN);
        let (position, aside) = (line.at(along), (cheaper + line.direction * onward) * NUDGE);
        // Two storeys of one room may both have it.
        for &(triangle, _) in legal.iter().filter(|(_, [from, to])| (from - THIN..to + THIN).contains(&along))
        {
            let serves = |other: &Stop| {
                other.spot.position.distance_squared(position) <= THIN * THIN
                    && (other.beside - position).dot(cheaper) > NUDGE / 2.0
                    && (other.spot.triangle == triangle
                        || mesh.gates(triangle).any(|gate| mesh.beyond(gate) == other.spot.triangle))
            };
            let place = Some(BorderPlace { border: index, gaps });
            if let Some(other) = stops.iter_mut().find(|other| serves(other)) {
                other.places[1] = other.places[1]
                    .or(place.filter(|_| other.places[0].is_none_or(|first| first.border != index)));
            } else {
                let spot = Spot { triangle, position };
                let weight =
                    if onward == 0.0 { left.min(*right) } else { traveller.weight_near(spot, aside).0 };
                stops.push(Stop { spot, beside: position + aside, weight, places: [place, None] });
            }
        }
    }
}
