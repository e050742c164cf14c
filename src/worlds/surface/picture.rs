//! Draws a surface graph from above and to one side. Faces seen from behind are left out, which opens up rooms.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::face_tree::FacePoint;
use super::{Surface, to_point};
use crate::base::geom::bounds;
use crate::base::geom::{clip_to_box, orient};
use crate::values::error::Result;
use crate::values::frame::{Axes, Frame};
use crate::values::query::Facing;
use crate::values::sketch::{Colour, Figure, Sketch};
use crate::values::view::View;

const DOTS: [(Facing, Colour); 3] = [
    (Facing::Floor, [0, 130, 70, 255]),
    (Facing::Wall, [20, 90, 220, 255]),
    (Facing::Ceiling, [240, 140, 0, 255]),
];
const LINK: Colour = [80, 110, 190, 85];
/// What the highest faces' colours are multiplied by.
const HIGH_TINT: [f64; 3] = [1.08, 0.94, 0.66];
/// How far up the page a unit of height goes.
const LEAN: f64 = 0.8;
/// The turn of the plan, in radians.
const TURN: f64 = 0.5;
/// Drawing every link would blot out the level.
const LINKS_DRAWN: usize = 2500;

impl Surface {
    /// An oblique picture: points on floors in green, on walls in blue and on ceilings in orange, with a sample
    /// of the links. Of the view, its size in pixels applies, and its heights, which cut the level open.
    pub fn sketch(&self, view: &View) -> Result<Sketch> {
        view.check()?;
        let (axes, [low, high]) = (Axes::Solid(self.settings.up), self.face_tree.bounds);
        // A cell much smaller than a pixel lets the picture take any scale.
        let cell = (high - low).max_element() / 1e5;
        let frame = Frame { axes, origin: axes.upright(low), cell, heading: DVec2::from_angle(TURN) };
        let lean = if axes.runs_down_the_page() { -LEAN } else { LEAN };
        let grid = |position: DVec3| frame.to_grid(to_point(position)).unwrap_or_default();
        let corners = self.face_tree.faces.iter().flat_map(|face| face.corners).map(grid);
        let window = bounds(corners.map(|at| at + DVec3::Y * lean * at.z)).map(|corner| corner.xy());
        let mut sketch = Sketch::new(frame, window, view.pixels);
        sketch.lean = lean;
        let depths = vec![f64::MIN; sketch.backdrop.len()];
        let eye = frame.direction_to_world(DVec3::new(0.0, -lean, 1.0)).vector().normalize();
        let mut page = ObliquePage { sketch, frame, depths, eye, heights: view.heights };
        for face in self.face_tree.faces.iter().filter(|face| face.normal.dot(eye) > 0.0) {
            page.draw_face(face.corners, face.normal);
        }
        page.show_relief([low, high].map(|corner| axes.upright(corner).z));
        self.draw_graph(&mut page);
        Ok(page.sketch)
    }

    fn draw_graph(&self, page: &mut ObliquePage) {
        let shown: Vec<Option<DVec2>> =
            self.point_index.face_points.iter().map(|face_point| page.show(face_point)).collect();
        let line = |from: u32, &(to, _): &(u32, f32)| Some(vec![shown[from as usize]?, shown[to as usize]?]);
        let lines = || {
            (0..self.point_index.len())
                .flat_map(|from| self.links.get(from).iter().filter_map(move |link| line(from, link)))
        };
        let lines = lines().step_by(lines().count().div_ceil(LINKS_DRAWN) | 1).collect();
        page.sketch.shapes.push(Figure::Lines { lines, width: 0.8, colour: LINK });
        let radius = (self.spacing() / page.frame.cell * page.sketch.scale / 8.0).clamp(0.8, 3.0);
        for (facing, colour) in DOTS {
            let points = self
                .point_index
                .face_points
                .iter()
                .zip(&shown)
                .filter(|(face_point, _)| self.facing(face_point.normal) == facing);
            let discs = points.filter_map(|(_, &centre)| Some((centre?, radius))).collect();
            page.sketch.shapes.push(Figure::Discs { discs, colour });
        }
    }
}

struct ObliquePage {
    sketch: Sketch,
    frame: Frame,
    /// At each pixel, the height of the nearest face. Along a line of sight, higher is nearer.
    depths: Vec<f64>,
    /// Towards the viewer.
    eye: DVec3,
    heights: [f64; 2],
}

impl ObliquePage {
    /// A position on the page, and its height.
    fn project(&self, position: DVec3) -> DVec3 {
        self.sketch.place(to_point(position)).unwrap_or_default().extend(self.frame.axes.upright(position).z)
    }

    fn draw_face(&mut self, corners: [DVec3; 3], normal: DVec3) {
        let light = DVec3::new(0.45, 0.25, 0.86).dot(self.frame.axes.upright(normal));
        let colour = [170.0, 172.0, 180.0, 255.0]
            .map(|base: f64| if base < 255.0 { (base + 72.0 * light) as u8 } else { 255 });
        let slab = [DVec3::MIN.with_z(self.heights[0]), DVec3::MAX.with_z(self.heights[1])];
        let polygon = clip_to_box(corners.map(|corner| self.project(corner)).to_vec(), slab[0], slab[1]);
        (2..polygon.len()).for_each(|next| self.fill([polygon[0], polygon[next - 1], polygon[next]], colour));
    }

    fn fill(&mut self, [a, b, c]: [DVec3; 3], colour: Colour) {
        let ([low, high], [width, height]) = (bounds([a, b, c]), self.sketch.size);
        let area = orient(a.xy(), b.xy(), c.xy());
        for row in low.y as u32..=(high.y as u32).min(height - 1) {
            for column in low.x as u32..=(high.x as u32).min(width - 1) {
                let pixel = DVec2::new(column.into(), row.into()) + 0.5;
                let weights =
                    DVec3::from([[b, c], [c, a], [a, b]].map(|[p, q]| orient(p.xy(), q.xy(), pixel) / area));
                let (depth, index) =
                    (weights.dot(DVec3::new(a.z, b.z, c.z)), (row * width + column) as usize);
                if weights.min_element() >= -1e-9 && depth > self.depths[index] {
                    (self.depths[index], self.sketch.backdrop[index]) = (depth, colour);
                }
            }
        }
    }

    /// Warms what is higher and outlines what stands in front, since a roof is lit just as the ground is.
    fn show_relief(&mut self, [low, high]: [f64; 2]) {
        let (width, step) = (self.sketch.size[0] as usize, 6.0 * self.frame.cell / self.sketch.scale);
        for (index, &depth) in self.depths.iter().enumerate().filter(|(_, depth)| **depth > f64::MIN) {
            let beside = [index + 1, index.wrapping_sub(1), index + width, index.wrapping_sub(width)];
            let is_edge =
                beside.iter().filter_map(|&other| self.depths.get(other)).any(|&other| depth - step > other);
            let rise = (depth - low) / (high - low).max(step);
            let shares = if is_edge { [0.35; 3] } else { HIGH_TINT.map(|tint| 1.0 + (tint - 1.0) * rise) };
            for (channel, share) in self.sketch.backdrop[index].iter_mut().zip(shares) {
                *channel = (f64::from(*channel) * share) as u8;
            }
        }
    }

    /// Where a point is on the page, unless a face hides it. Of those seen from behind, only ceilings are shown.
    fn show(&self, face_point: &FacePoint) -> Option<DVec2> {
        let at = self.project(face_point.position);
        let depth = self.depths.get(at.y as usize * self.sketch.size[0] as usize + at.x as usize)?;
        let slack = 4.0 * self.frame.cell / self.sketch.scale;
        let is_turned_away =
            face_point.normal.dot(self.eye) < 0.0 && self.frame.axes.upright(face_point.normal).z > -0.707;
        (!is_turned_away && at.z + slack >= *depth && (self.heights[0]..=self.heights[1]).contains(&at.z))
            .then(|| at.xy())
    }
}
