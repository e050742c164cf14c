//! Draws each stage of the bake, so that a user can see where a route was lost.

mod backdrop;

use glam::DVec2;

use self::backdrop::Backdrop;
use super::Map;
use crate::mesh::{Scratch, Spot, fits};
use crate::values::error::Result;
use crate::values::sketch::{Colour, Figure, Sketch};
use crate::values::view::{Stage, View};

const WALL: Colour = [24, 26, 32, 255];
const AXIS: Colour = [20, 80, 170, 255];
const FAINT_AXIS: Colour = [20, 80, 170, 60];
const DISC: Colour = [20, 80, 170, 45];
const TOO_NARROW: Colour = [235, 45, 35, 255];
/// Gates no wider than this lie along a wall or cut one of its corners, so the axis through them says nothing.
const HAIR: f64 = 2.5;

impl Map {
    /// A picture of the map from above. Where floors overlap, the highest in view is drawn.
    pub fn sketch(&self, view: &View) -> Result<Sketch> {
        view.check()?;
        let pieces = self.pieces(view.radius)?;
        let backdrop = Backdrop::new(&self.layout, self.live.mesh.planner(), view)?;
        let mut sketch = backdrop.paint(&pieces);
        let pen =
            Pen { map: self, backdrop: &backdrop, sketch: &sketch, radius: view.radius / self.cell_size() };
        let mut shapes = vec![pen.walls()];
        match view.stage {
            Stage::Height | Stage::Borders | Stage::Distance => {}
            Stage::Axis => shapes.extend(pen.axis()),
            Stage::Corridors => shapes.extend(pen.corridors(&pieces.bottlenecks)),
        }
        sketch.shapes = shapes;
        Ok(sketch)
    }
}

/// Draws whatever is not hidden under a higher floor.
struct Pen<'a> {
    map: &'a Map,
    backdrop: &'a Backdrop<'a>,
    sketch: &'a Sketch,
    /// In cells.
    radius: f64,
}

impl Pen<'_> {
    fn line(&self, ends: [DVec2; 2]) -> Vec<DVec2> {
        ends.map(|end| self.sketch.to_page(end)).to_vec()
    }

    /// The parts in view of a line that crosses no wall.
    fn line_on_floor(&self, start: Spot, to: DVec2) -> Vec<Vec<DVec2>> {
        let parts = self.shares_in_view(start, to).into_iter();
        parts.map(|shares| self.line(shares.map(|share| start.position.lerp(to, share)))).collect()
    }

    fn shares_in_view(&self, start: Spot, to: DVec2) -> Vec<[f64; 2]> {
        let (from, height) = (start.position, self.map.floor_height(start));
        let mut samples = vec![(0.0, self.backdrop.shows(from, height))];
        let sample =
            |share: f64, height| samples.push((share, self.backdrop.shows(from.lerp(to, share), height)));
        self.map.layout.ground.follow([from, to], height, sample);
        samples.push((1.0, samples[samples.len() - 1].1));
        let parts = samples.chunk_by(|a, b| a.1 == b.1).filter(|part| part[0].1);
        parts.map(|part| [part[0].0, part[part.len() - 1].0]).collect()
    }

    fn shows(&self, spot: Spot) -> bool {
        self.backdrop.shows(spot.position, self.map.floor_height(spot))
    }

    fn walls(&self) -> Figure {
        /// How far onto the floor a wall is looked for, in cells.
        const INSET: f64 = 0.05;
        let (mesh, mut lines) = (self.map.mesh(), Vec::<Vec<DVec2>>::new());
        for wall in mesh.all_walls() {
            let [a, b] = mesh.ends(wall);
            let inset = (b - a).normalize().perp() * INSET;
            let [from, to] = [a.move_towards(b, INSET), b.move_towards(a, INSET)].map(|end| end + inset);
            for shares in self.shares_in_view(Spot { triangle: wall / 3, position: from }, to) {
                let [from, to] = shares.map(|share| self.sketch.to_page(a.lerp(b, share)));
                match lines.last_mut().filter(|line| line.last() == Some(&from)) {
                    Some(line) => line.push(to),
                    None => lines.push(vec![from, to]),
                }
            }
        }
        Figure::Lines { lines, width: self.sketch.scale.clamp(0.6, 1.4), colour: WALL }
    }

    fn axis(&self) -> [Figure; 2] {
        let (axis, on_axis, scratch) =
            (self.map.axis(), &self.map.waypoints().on_axis, &mut Scratch::default());
        let mesh = &axis.mesh;
        let gates = mesh
            .triangles()
            .flat_map(|triangle| mesh.gates(triangle))
            .filter(|&gate| gate / 3 < mesh.beyond(gate));
        let [mut kept, mut pruned] = [Vec::new(), Vec::new()];
        for (gate, sides) in gates.map(|gate| (gate, [gate / 3, mesh.beyond(gate)])) {
            let is_kept = sides.iter().all(|&side| on_axis[side as usize]);
            if is_kept || mesh.width(gate) > HAIR {
                let start = axis.spot_on(self.map.mesh(), scratch, sides[0], mesh.disc(sides[0]).0);
                if is_kept { &mut kept } else { &mut pruned }
                    .extend(self.line_on_floor(start, mesh.disc(sides[1]).0));
            }
        }
        [
            Figure::Lines { lines: pruned, width: 1.0, colour: FAINT_AXIS },
            Figure::Lines { lines: kept, width: 1.6, colour: AXIS },
        ]
    }

    fn corridors(&self, bottlenecks: &[u32]) -> [Figure; 6] {
        let (mesh, graph, scale) = (self.map.mesh(), self.map.waypoints(), self.sketch.scale);
        let usable = graph.waypoints.iter().filter(|waypoint| fits(self.radius, 2.0 * waypoint.radius));
        let shown = usable.filter(|waypoint| self.shows(waypoint.spot()));
        let discs: Vec<(DVec2, f64)> =
            shown.map(|waypoint| (self.sketch.to_page(waypoint.centre), waypoint.radius * scale)).collect();
        let links = |passable: bool| {
            let links = graph.links.iter().filter(|link| fits(self.radius, 2.0 * link.clearance) == passable);
            let ends = links.map(|link| link.ends.map(|end| graph.waypoints[end as usize]));
            ends.flat_map(|[from, to]| self.line_on_floor(from.spot(), to.centre)).collect()
        };
        let gaps = bottlenecks
            .iter()
            .filter(|&&gate| {
                self.shows(Spot {
                    triangle: gate / 3,
                    position: mesh.ends(gate).into_iter().sum::<DVec2>() / 2.0,
                })
            })
            .map(|&gate| self.line(mesh.ends(gate)));
        let dots = discs.iter().map(|&(centre, radius)| (centre, (radius / 6.0).min(2.5))).collect();
        [
            Figure::Rings { discs, width: 1.0, colour: DISC },
            Figure::Lines {
                lines: links(false),
                width: 1.0,
                colour: [TOO_NARROW[0], TOO_NARROW[1], TOO_NARROW[2], 110],
            },
            Figure::Lines { lines: links(true), width: 1.2, colour: AXIS },
            Figure::Discs { discs: dots, colour: AXIS },
            Figure::Lines { lines: gaps.clone().collect(), width: 6.0, colour: [255; 4] },
            Figure::Lines { lines: gaps.collect(), width: 3.5, colour: TOO_NARROW },
        ]
    }
}
