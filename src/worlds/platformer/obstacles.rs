//! Segments grown by the body, so that the character becomes a point (Lozano-Pérez, 1983).
//!
//! The point is the middle of the feet. A body of no size is given a tiny one, so that nothing slips
//! through the joint between two segments.

use glam::{DVec2, dvec2};

use super::boxes::Boxes;
use super::flight::Flight;
use super::level::{Material, Polygon, Segment};
use super::outline::WeldedLevel;
use crate::base::geom::bounds;

/// The share of the body's smaller side that it keeps from hazards.
const HAZARD_MARGIN: f64 = 0.02;

/// Where the feet cannot be because of one segment: a box, cut to a band along the segment.
pub struct Hull {
    pub material: Material,
    low: DVec2,
    high: DVec2,
    /// The band's upward normal and its two levels, unless the segment is level or upright.
    band: Option<(DVec2, [f64; 2])>,
    /// The upper boundary, from left to right.
    pub roof: [DVec2; 3],
}

impl Hull {
    fn new(&Segment { ends: [a, b], material }: &Segment, body: DVec2, margin: f64) -> Self {
        let (half, lift) = (body.x / 2.0 + margin, DVec2::Y * margin);
        let (left, right) = (dvec2(-half, 0.0) + lift, dvec2(half, 0.0) + lift);
        let roof = [a + left, if b.y >= a.y { b + left } else { a + right }, b + right];
        let band = (a.x != b.x && a.y != b.y).then(|| {
            let normal = (b - a).normalize().perp();
            let (level, reach) = (normal.dot(a), normal.x.abs() * half + normal.y * margin);
            (normal, [level - reach - normal.y * body.y, level + reach])
        });
        Self { material, low: a.min(b) - dvec2(half, body.y + margin), high: a.max(b) + right, band, roof }
    }

    /// The roof's one or two straight stretches.
    pub fn roof_edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let [a, b, c] = self.roof;
        let edges = if a.y == c.y { [Some([a, c]), None] } else { [Some([a, b]), Some([b, c])] };
        edges.into_iter().flatten().filter(|[from, to]| from.x < to.x)
    }

    /// The first and last of some times at which a flight is more than `depth` inside.
    pub fn time_inside(&self, flight: &Flight, [start, end]: [f64; 2], depth: f64) -> Option<[f64; 2]> {
        let narrow = |[start, end]: [f64; 2], normal: DVec2, level: f64| {
            let [first, last] = flight.time_above(normal, level + depth)?;
            Some([start.max(first), end.min(last)]).filter(|[start, end]| start < end)
        };
        // With no sideways speed these are infinite, and of opposite signs only between the sides.
        let [left, right] =
            [self.low.x + depth, self.high.x - depth].map(|x| (x - flight.from.x) / flight.velocity.x);
        let times = [start.max(left.min(right)), end.min(left.max(right))];
        if times[0] >= times[1] {
            return None;
        }
        let mut times = narrow(times, DVec2::Y, self.low.y)?;
        if let Some((normal, [under, _])) = self.band {
            times = narrow(times, normal, under)?;
        }
        let over_box = flight.time_above(DVec2::Y, self.high.y - depth);
        let over_band = self.band.and_then(|(normal, [_, over])| flight.time_above(normal, over - depth));
        let [mut start, mut end] = times;
        // Either stretch may lead into the other.
        for [first, last] in [over_box, over_band, over_box].into_iter().flatten() {
            if (first..=last).contains(&start) {
                start = last;
            }
            if (first..=last).contains(&end) {
                end = first;
            }
        }
        (start < end).then_some([start, end])
    }

    /// When a flight first comes down through the roof.
    fn time_onto(&self, flight: &Flight, [start, end]: [f64; 2], depth: f64) -> Option<f64> {
        let through = |[a, b]: [DVec2; 2]| {
            let normal = (b - a).normalize().perp();
            let [_, time] = flight.time_above(normal, normal.dot(a) - depth)?;
            let x = flight.from.x + flight.velocity.x * time;
            let within =
                (a.x - depth..=b.x + depth).contains(&x) && self.low.x + depth < x && x < self.high.x - depth;
            (within && (start..end).contains(&time)).then_some(time)
        };
        self.roof_edges().filter_map(through).reduce(f64::min)
    }
}

pub struct Obstacles<'a> {
    /// One for each segment of the outline.
    pub hulls: Vec<Hull>,
    boxes: Boxes,
    polygons: &'a [Polygon],
    polygon_boxes: Boxes,
    pub body: DVec2,
    /// Rounding errors are smaller than this.
    pub noise: f64,
    /// Nothing lies below this height.
    pub bottom: f64,
}

impl<'a> Obstacles<'a> {
    pub fn new(outline: &WeldedLevel, polygons: &'a [Polygon], body: DVec2) -> Self {
        let body = body.max(DVec2::splat(outline.weld));
        let margin = (body.min_element() * HAZARD_MARGIN).max(outline.weld * 4.0);
        let hull =
            |it: &Segment| Hull::new(it, body, if it.material == Material::Hazard { margin } else { 0.0 });
        let hulls: Vec<Hull> = outline.segments.iter().map(hull).collect();
        let blocking = (0..).zip(&hulls).filter(|(_, hull)| hull.material != Material::Ladder);
        let polygon_bounds = polygons.iter().map(|polygon| bounds(polygon.corners.iter().copied()));
        Self {
            boxes: Boxes::new(blocking.map(|(index, hull)| (index, [hull.low, hull.high]))),
            polygons,
            polygon_boxes: Boxes::new((0..).zip(polygon_bounds)),
            body,
            noise: outline.weld / 1000.0,
            bottom: hulls.iter().map(|hull| hull.low.y).fold(f64::MAX, f64::min),
            hulls,
        }
    }

    pub fn near(&self, corners: [DVec2; 2]) -> impl Iterator<Item = &Hull> {
        self.boxes.near(corners, 0.0).map(|index| &self.hulls[index as usize])
    }

    /// When a hull stops a flight. Brushing past does not count.
    pub fn contact(&self, hull: &Hull, flight: &Flight, times: [f64; 2]) -> Option<f64> {
        // Footing is cut at a depth of one `noise`, and its ends must not count as inside.
        let depth = 4.0 * self.noise;
        match hull.material {
            Material::OneWay => hull.time_onto(flight, times, depth),
            _ => hull.time_inside(flight, times, depth).map(|[start, _]| start),
        }
    }

    /// Any hull that stops a flight early.
    pub fn blocker(&self, flight: &Flight, duration: f64) -> Option<&Hull> {
        let times = [0.0, duration];
        self.near(flight.bounds(times)).find(|hull| self.contact(hull, flight, times).is_some())
    }

    /// Whether the body can move along a line when one-way platforms do not hold it, as on a ladder.
    pub fn is_open(&self, ends: [DVec2; 2]) -> bool {
        let line = Flight::straight(ends[0], ends[1]);
        !self
            .near(ends)
            .any(|hull| hull.material != Material::OneWay && self.contact(hull, &line, [0.0, 1.0]).is_some())
    }

    /// Whether a body that crosses no segment is inside a filled shape.
    pub fn is_buried(&self, feet: DVec2) -> bool {
        let centre = feet + DVec2::Y * self.body.y / 2.0;
        self.polygon_boxes.near([centre; 2], 0.0).any(|index| self.polygons[index as usize].contains(centre))
    }

    /// Where a falling flight first meets anything. It is followed in stretches that start this long and grow.
    pub fn cast(&self, flight: &Flight, stretch: f64) -> Option<DVec2> {
        let mut times = [0.0, stretch];
        while flight.at(times[0]).y >= self.bottom && times[1].is_finite() {
            let contacts =
                self.near(flight.bounds(times)).filter_map(|hull| self.contact(hull, flight, times));
            if let Some(time) = contacts.reduce(f64::min) {
                return Some(flight.at(time));
            }
            times = [times[1], times[1] * 1.25 + stretch];
        }
        None
    }
}
