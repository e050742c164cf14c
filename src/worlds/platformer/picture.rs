//! Draws a platformer graph from the side.

use glam::{DVec2, DVec3};

use super::Platformer;
use super::level::{Material, Polygon, flip};
use super::link::PlatformLink;
use crate::base::geom::bounds;
use crate::values::error::Result;
use crate::values::frame::Frame;
use crate::values::path::MoveKind;
use crate::values::sketch::{Colour, Figure, Sketch};
use crate::values::view::View;

const SKY: Colour = [246, 247, 250, 255];
const ROCK: Colour = [200, 204, 213, 255];
const WALL: Colour = [70, 75, 88, 255];
const HAZARD: Colour = [235, 90, 40, 255];
const HAZARD_FILL: Colour = [250, 190, 165, 255];
const LADDER: Colour = [150, 100, 45, 255];
const JUMP: Colour = [50, 110, 200, 135];
const DROP: Colour = [200, 130, 0, 180];
const GROUPS: [Colour; 7] = [
    [0, 140, 110, 255],
    [120, 70, 200, 255],
    [110, 150, 0, 255],
    [0, 130, 190, 255],
    [170, 60, 170, 255],
    [190, 120, 0, 255],
    [40, 60, 170, 255],
];
/// In pixels.
const ARROW: f64 = 7.0;
const DASH: f64 = 6.0;

impl Platformer {
    /// A picture from the side: floors and waypoints in their group's colour, jumps in blue, drops in amber,
    /// and an arrow on each link that has no way straight back. Of the view, only its size in pixels applies.
    pub fn sketch(&self, view: &View) -> Result<Sketch> {
        view.check()?;
        let network = &self.network;
        let corners = network.segments.iter().flat_map(|segment| segment.ends);
        let [low, high] = bounds(corners.chain(network.waypoints.iter().map(|waypoint| waypoint.position)));
        let arcs = network.links.iter().flat_map(|link| network.arc(link));
        let top = arcs.map(|point| point.y).fold(high.y, f64::max).min(high.y + (high - low).max_element());
        // A cell much smaller than a pixel lets the picture take any scale.
        let cell = (high.with_y(top) - low).max_element().max(network.weld) / 1e5;
        let frame = Frame { axes: network.axes, origin: DVec3::ZERO, cell, heading: DVec2::X };
        let window = bounds([low, high.with_y(top)].map(|corner| flip(network.axes, corner) / cell));
        let mut page = SidePage { sketch: Sketch::new(frame, window, view.pixels), world: self, cell };
        page.sketch.backdrop.fill(SKY);
        page.draw_level();
        page.draw_flights(MoveKind::Jump, JUMP);
        page.draw_flights(MoveKind::Drop, DROP);
        page.draw_flights(MoveKind::DropThrough, DROP);
        page.draw_groups();
        Ok(page.sketch)
    }
}

struct SidePage<'a> {
    sketch: Sketch,
    world: &'a Platformer,
    cell: f64,
}

impl SidePage<'_> {
    fn place(&self, upright: DVec2) -> DVec2 {
        self.sketch.to_page(flip(self.world.network.axes, upright) / self.cell)
    }

    fn stroke(&mut self, lines: Vec<Vec<DVec2>>, width: f64, colour: Colour) {
        self.sketch.shapes.push(Figure::Lines { lines, width, colour });
    }

    fn draw_level(&mut self) {
        let network = &self.world.network;
        for (material, colour) in [(Material::Hazard, HAZARD_FILL), (Material::Solid, ROCK)] {
            network.polygons.iter().filter(|it| it.material == material).for_each(|it| self.fill(it, colour));
        }
        let styles = [
            (Material::Ladder, 5.0, LADDER),
            (Material::Solid, 1.5, WALL),
            (Material::OneWay, 1.5, WALL),
            (Material::Hazard, 3.0, HAZARD),
        ];
        for (material, width, colour) in styles {
            let mut lines = Vec::new();
            for segment in network.segments.iter().filter(|segment| segment.material == material) {
                let ends = segment.ends.map(|end| self.place(end));
                match material {
                    // The dashes hang under the floor's own line.
                    Material::OneWay => lines.extend(dashes(ends.map(|end| end + DVec2::Y * 4.0))),
                    Material::Ladder => lines.push(ends.to_vec()),
                    _ => lines.extend(self.exposed(ends)),
                }
            }
            self.stroke(lines, width, colour);
        }
    }

    fn fill(&mut self, polygon: &Polygon, colour: Colour) {
        let shape =
            Polygon { corners: polygon.corners.iter().map(|&at| self.place(at)).collect(), ..*polygon };
        let ([low, high], [width, height]) = (bounds(shape.corners.iter().copied()), self.sketch.size);
        for row in (low.y as u32..=high.y as u32).take_while(|&row| row < height) {
            let column = |x: f64| (row * width + (x.round() as u32).min(width)) as usize;
            let mut crossings: Vec<usize> = shape.crossings(f64::from(row) + 0.5).map(column).collect();
            crossings.sort_unstable();
            crossings.chunks_exact(2).for_each(|span| self.sketch.backdrop[span[0]..span[1]].fill(colour));
        }
    }

    /// The parts of a line that have sky on one side, which leaves out the seams between filled shapes.
    fn exposed(&self, [a, b]: [DVec2; 2]) -> Vec<Vec<DVec2>> {
        let [width, height] = self.sketch.size;
        let is_sky = |at: DVec2| {
            let index = (at.y as u32).min(height - 1) * width + (at.x as u32).min(width - 1);
            self.sketch.backdrop[index as usize] != ROCK
        };
        let (count, side) = (a.distance(b).ceil().max(1.0), (b - a).normalize_or_zero().perp() * 1.5);
        let at = |step: f64| a.lerp(b, step / count);
        let mut lines: Vec<Vec<DVec2>> = Vec::new();
        for step in (0..count as u32).map(f64::from) {
            if is_sky(at(step + 0.5) + side) || is_sky(at(step + 0.5) - side) {
                match lines.last_mut().filter(|line| line[1] == at(step)) {
                    Some(line) => line[1] = at(step + 1.0),
                    None => lines.push(vec![at(step), at(step + 1.0)]),
                }
            }
        }
        lines
    }

    fn draw_flights(&mut self, kind: MoveKind, colour: Colour) {
        let (world, mut lines, mut arrows) = (self.world, Vec::new(), Vec::new());
        for link in world.network.links.iter().filter(|link| link.kind == kind) {
            let [from, to] = world.network.ends(link);
            let points = [from].into_iter().chain(world.network.arc(link)).chain([to]);
            let line: Vec<DVec2> = points.map(|point| self.place(point)).collect();
            if world.reverse(link).is_none() {
                let [before, after] = [0, 1].map(|next| line[(line.len() - 1) * 2 / 3 + next]);
                let (tip, back) = (before.lerp(after, 0.6), (before - after).normalize_or_zero() * ARROW);
                arrows.push(vec![tip + back + back.perp() * 0.45, tip, tip + back - back.perp() * 0.45]);
            }
            lines.push(line);
        }
        self.stroke(lines, 1.0, colour);
        self.stroke(arrows, 1.2, [colour[0], colour[1], colour[2], 200]);
    }

    fn draw_groups(&mut self) {
        let network = &self.world.network;
        let radius = (network.spacing / self.cell * self.sketch.scale / 5.0).clamp(1.0, 3.5);
        for (shade, colour) in GROUPS.into_iter().enumerate() {
            let is_shade =
                |waypoint: u32| network.waypoints[waypoint as usize].group as usize % GROUPS.len() == shade;
            let floor = |link: &PlatformLink| network.ends(link).map(|end| self.place(end)).to_vec();
            let walks =
                network.links.iter().filter(|link| link.kind == MoveKind::Walk && is_shade(link.from));
            self.stroke(walks.map(floor).collect(), 2.5, colour);
            let waypoints = (0..).zip(&network.waypoints).filter(|&(index, _)| is_shade(index));
            let discs = waypoints.map(|(_, waypoint)| (self.place(waypoint.position), radius)).collect();
            self.sketch.shapes.push(Figure::Discs { discs, colour });
        }
    }
}

fn dashes([a, b]: [DVec2; 2]) -> impl Iterator<Item = Vec<DVec2>> {
    let count = (a.distance(b) / DASH).ceil().max(1.0);
    (0..count as u32)
        .step_by(2)
        .map(move |step| [0, 1].map(|end| a.lerp(b, f64::from(step + end) / count)).to_vec())
}
