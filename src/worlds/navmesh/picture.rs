//! Draws a navmesh from above, so that a user can see its islands, weights and closed faces.

use glam::DVec2;
use petgraph::unionfind::UnionFind;

use super::Navmesh;
use crate::base::NONE;
use crate::base::geom::bounds;
use crate::mesh::{Scratch, Spot};
use crate::values::error::Result;
use crate::values::sketch::{Colour, Figure, OBSTACLE, Sketch};
use crate::values::storeys::PathStoreys;
use crate::values::view::View;

/// The largest island has the first colour, and the rest take turns with the others.
const ISLANDS: [[f64; 3]; 6] = [
    [236.0, 240.0, 245.0],
    [150.0, 205.0, 240.0],
    [245.0, 215.0, 130.0],
    [205.0, 180.0, 240.0],
    [150.0, 225.0, 210.0],
    [245.0, 185.0, 190.0],
];
const DEAR: [f64; 3] = [150.0, 95.0, 30.0];
const CHEAP: [f64; 3] = [70.0, 190.0, 90.0];
const CLOSED: [f64; 3] = [190.0, 50.0, 45.0];
const WALL: Colour = [16, 18, 24, 255];
const GATE: Colour = [20, 80, 170, 70];
/// Gates shorter than this many pixels would only darken the picture.
const SHORTEST_GATE: f64 = 6.0;

impl Navmesh {
    /// A picture from above: each island in its own colour and darker where it is lower, dear faces brown,
    /// cheap ones green and closed ones red. Where floors overlap, the highest in view is drawn,
    /// unless the view has [paths](View::storeys_of).
    pub fn sketch(&self, view: &View) -> Result<Sketch> {
        view.check()?;
        let window = bounds(self.floor.faces.sites.iter().copied());
        let mut sketch = Sketch::new(self.floor.frame, window, view.pixels);
        let (shown, colours) = (self.faces_shown(&sketch, view), self.colours());
        let heights = shown.iter().filter(|shown| shown.0 != NONE).map(|shown| shown.1);
        let [low, high] = [f32::min, f32::max].map(|pick| heights.clone().reduce(pick).unwrap_or_default());
        for (pixel, &(face, height)) in
            sketch.backdrop.iter_mut().zip(&shown).filter(|(_, shown)| shown.0 != NONE)
        {
            let light = 1.0 - 0.22 * f64::from((high - height) / (high - low).max(1.0));
            let [red, green, blue] = colours[face as usize].map(|channel| (channel * light) as u8);
            *pixel = [red, green, blue, 255];
        }
        self.paint_edits(&mut sketch, &shown);
        sketch.shapes = self.edges(&sketch, &shown, view).into();
        Ok(sketch)
    }

    fn paint_edits(&self, sketch: &mut Sketch, shown: &[(u32, f32)]) {
        let (scratch, width) = (&mut Scratch::default(), sketch.size[0] as usize);
        let open =
            shown.iter().enumerate().filter(|(_, shown)| shown.0 != NONE && self.open[shown.0 as usize]);
        for (pixel, &(triangle, _)) in open.filter(|_| self.floor.live.mesh.planner().overlay.is_some()) {
            let position = sketch.to_grid(DVec2::new((pixel % width) as f64, (pixel / width) as f64) + 0.5);
            if self.floor.place_on(scratch, Spot { triangle, position }).is_none() {
                sketch.backdrop[pixel] = OBSTACLE;
            }
        }
    }

    fn is_in_view(&self, view: &View, height: f64) -> bool {
        (view.heights[0]..=view.heights[1])
            .contains(&(self.floor.frame.origin.z + height * self.floor.frame.cell))
    }

    /// The face and its height at each pixel.
    fn faces_shown(&self, sketch: &Sketch, view: &View) -> Vec<(u32, f32)> {
        let pass = |is_better: &dyn Fn(usize, DVec2, f32, (u32, f32)) -> bool| {
            let mut shown = vec![(NONE, f32::NAN); sketch.backdrop.len()];
            for face in self.floor.faces.triangles() {
                for_each_pixel(sketch, self.floor.faces.corners(face), |pixel, position| {
                    let height = self.floor.height(Spot { triangle: face, position });
                    if self.is_in_view(view, height)
                        && is_better(pixel, position, height as f32, shown[pixel])
                    {
                        shown[pixel] = (face, height as f32);
                    }
                });
            }
            shown
        };
        let Some(storey) = view.storey else {
            let storeys = PathStoreys::new(view, self.floor.frame);
            return pass(&|_, position, height, (face, best)| {
                let heights = [height.min(best), height.max(best)].map(f64::from);
                face == NONE
                    || (height != best && storeys.prefers_higher(position, heights) == (height > best))
            });
        };
        let mut shown = vec![(0, f32::NEG_INFINITY); sketch.backdrop.len()];
        for _ in 0..=storey {
            shown = pass(&|pixel, _, height, best| {
                height > shown[pixel].1 + 1.0 && (best.0 == NONE || height < best.1)
            });
            if shown.iter().all(|shown| shown.0 == NONE) {
                break;
            }
        }
        shown
    }

    fn colours(&self) -> Vec<[f64; 3]> {
        let faces = &self.floor.walkable.faces;
        let mut joined = UnionFind::<u32>::new(faces.triangle_count());
        faces
            .triangles()
            .flat_map(|face| faces.gates(face))
            .filter(|&gate| self.open[gate as usize / 3] && self.open[faces.beyond(gate) as usize])
            .for_each(|gate| _ = joined.union(gate / 3, faces.beyond(gate)));
        let (islands, mut areas) = (joined.into_labeling(), vec![0.0; faces.triangle_count()]);
        faces.triangles().for_each(|face| areas[islands[face as usize] as usize] += faces.area(face));
        let mut by_size: Vec<usize> = (0..areas.len()).filter(|&island| areas[island] > 0.0).collect();
        by_size.sort_by(|&a, &b| areas[b].total_cmp(&areas[a]));
        let mut palette = vec![ISLANDS[0]; areas.len()];
        by_size
            .into_iter()
            .skip(1)
            .zip(ISLANDS[1..].iter().cycle())
            .for_each(|(island, &colour)| palette[island] = colour);
        let colour = |face: usize| {
            let (plain, weight) = (palette[islands[face] as usize], f64::from(self.weights[face]));
            let (tint, share) =
                if weight > 1.0 { (DEAR, 1.0 - weight.recip()) } else { (CHEAP, 1.0 - weight) };
            let mixed =
                [0, 1, 2].map(|channel| plain[channel] + (tint[channel] - plain[channel]) * share * 0.85);
            if self.open[face] { mixed } else { CLOSED }
        };
        (0..areas.len()).map(colour).collect()
    }

    /// The gates and the walls, where no other floor hides them.
    fn edges(&self, sketch: &Sketch, shown: &[(u32, f32)], view: &View) -> [Figure; 2] {
        let (faces, mut lines) = (&self.floor.faces, [Vec::new(), Vec::new()]);
        for edge in faces.edges().filter(|&edge| edge < faces.twins[edge as usize]) {
            let (face, [from, to]) = (edge / 3, faces.ends(edge));
            let is_wall =
                faces.twin(edge).is_none_or(|twin| self.open[twin as usize / 3] != self.open[face as usize]);
            let pixels = from.distance(to) * sketch.scale;
            if !is_wall && pixels < SHORTEST_GATE {
                continue;
            }
            let (steps, inwards) = ((pixels / 2.0).ceil(), (to - from).normalize().perp() / sketch.scale);
            let is_seen = |&step: &u32| {
                let position = from.lerp(to, (f64::from(step) + 0.5) / steps);
                let [x, y] = sketch.to_page(position + inwards).as_uvec2().to_array();
                let (top, top_height) = shown[(y * sketch.size[0] + x) as usize];
                let height = self.floor.height(Spot { triangle: face, position });
                let is_level_with = (f64::from(top_height) - height).abs() * sketch.scale < 4.0;
                top == face
                    || is_level_with
                    || (top == NONE && view.storey.is_none() && self.is_in_view(view, height))
            };
            let seen: Vec<u32> = (0..steps as u32).filter(is_seen).collect();
            let line = |run: &[u32]| {
                [run[0], run[run.len() - 1] + 1]
                    .map(|step| sketch.to_page(from.lerp(to, f64::from(step) / steps)))
                    .to_vec()
            };
            lines[usize::from(is_wall)].extend(seen.chunk_by(|a, b| a + 1 == *b).map(line));
        }
        let [gates, walls] = lines;
        [
            Figure::Lines { lines: gates, width: 0.8, colour: GATE },
            Figure::Lines { lines: walls, width: 1.4, colour: WALL },
        ]
    }
}

/// Visits each pixel whose centre is in a triangle, with that centre's position.
fn for_each_pixel(sketch: &Sketch, corners: [DVec2; 3], mut visit: impl FnMut(usize, DVec2)) {
    let [a, b, c] = corners.map(|corner| sketch.to_page(corner) - 0.5);
    for row in a.y.min(b.y).min(c.y).ceil() as u32..=a.y.max(b.y).max(c.y) as u32 {
        let y = f64::from(row);
        let spans = |(p, q): &(DVec2, DVec2)| p.y != q.y && (p.y - y) * (q.y - y) <= 0.0;
        let crossings = [(a, b), (b, c), (c, a)]
            .into_iter()
            .filter(spans)
            .map(|(p, q)| p.x + (q.x - p.x) * (y - p.y) / (q.y - p.y));
        let (left, right) =
            crossings.fold((f64::MAX, 0.0_f64), |(left, right), x| (left.min(x), right.max(x)));
        for column in (left - 1e-6).ceil() as u32..=(right + 1e-6) as u32 {
            visit(
                (row * sketch.size[0] + column) as usize,
                sketch.to_grid(DVec2::new(column.into(), y) + 0.5),
            );
        }
    }
}
