//! Cuts a triangle of the gate mesh into facets that follow the ground.

use glam::{DVec2, DVec3};
use spade::{DelaunayTriangulation, FloatTriangulation, HasPosition, Point2, Triangulation};

use crate::base::geom::{bounds, orient};
use crate::mesh::{Spot, edges_of, next_edge};
use crate::worlds::corridor::Map;
use crate::worlds::corridor::drape::drape;
use crate::worlds::corridor::ground::in_cells;
use crate::worlds::corridor::layout::INSIDE;

/// The cells between the points that are tried inside a triangle, pass by pass.
const STRIDES: [usize; 6] = [64, 32, 16, 8, 4, 2];

struct GroundPoint {
    at: DVec3,
    /// A bit for each side of the triangle that it lies on.
    sides: u8,
}

impl HasPosition for GroundPoint {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.at.x, self.at.y)
    }
}

impl Map {
    /// In cells, and counter-clockwise. Two triangles have the same points along their gate.
    pub(super) fn facets(&self, triangle: u32) -> Vec<[DVec3; 3]> {
        if self.level_at(triangle).is_some() {
            return vec![edges_of(triangle).map(|edge| self.origin_position(edge))];
        }
        let mut surface = DelaunayTriangulation::<GroundPoint>::new();
        for (side, edge) in edges_of(triangle).into_iter().enumerate() {
            let corner =
                GroundPoint { at: self.site_on_ground(edge), sides: 1 << side | 1 << ((side + 2) % 3) };
            let between = self.points_along(edge).into_iter().map(|at| GroundPoint { at, sides: 1 << side });
            between.chain([corner]).for_each(|point| _ = surface.insert(point));
        }
        let tolerance = (in_cells(self.layout.ground.climb) / 2.0).max(1.0);
        for stride in STRIDES {
            for at in self.points_inside(triangle, stride) {
                let height =
                    surface.barycentric().interpolate(|point| point.data().at.z, Point2::new(at.x, at.y));
                if height.is_some_and(|height| (height - at.z).abs() > tolerance) {
                    _ = surface.insert(GroundPoint { at, sides: 0 });
                }
            }
        }
        // Rounding leaves slivers along the sides.
        let faces = surface.inner_faces().map(|face| face.vertices());
        let solid =
            faces.filter(|corners| corners.iter().fold(7, |sides, corner| sides & corner.data().sides) == 0);
        solid.map(|corners| corners.map(|corner| corner.data().at)).collect()
    }

    /// An edge's origin, which is the same from each of its triangles.
    fn site_on_ground(&self, edge: u32) -> DVec3 {
        self.origin_position(self.mesh().walls[self.mesh().origin(edge) as usize])
    }

    /// The points that an edge needs between its ends.
    fn points_along(&self, edge: u32) -> Vec<DVec3> {
        let edge = self.mesh().twin(edge).map_or(edge, |twin| twin.min(edge));
        let [from, to] = [edge, next_edge(edge)].map(|edge| self.site_on_ground(edge).truncate());
        let line = [from, to].map(|end| end.move_towards(self.mesh().middle(edge / 3).position, INSIDE));
        let draped = drape(
            &self.layout.ground,
            &line,
            self.floor_height(Spot { triangle: edge / 3, position: line[0] }),
        );
        let on_edge = |point: &DVec3| {
            from.lerp(to, point.truncate().distance(line[0]) / line[1].distance(line[0])).extend(point.z)
        };
        let is_apart = |point: &DVec3| [from, to].iter().all(|end| end.distance(point.truncate()) > 0.25);
        draped.iter().map(on_edge).filter(is_apart).collect()
    }

    /// The middles of some of the cells that are well inside a triangle.
    fn points_inside(&self, triangle: u32, stride: usize) -> Vec<DVec3> {
        let (corners @ [a, b, c], middle) = (self.mesh().corners(triangle), self.mesh().middle(triangle));
        let is_inside = |&at: &DVec2| {
            [[a, b], [b, c], [c, a]].iter().all(|&[from, to]| orient(from, to, at) > from.distance(to))
        };
        let [low, high] = bounds(corners).map(|corner| corner.as_uvec2());
        let steps = |axis: usize| {
            (low[axis].next_multiple_of(stride as u32)..=high[axis]).step_by(stride).map(f64::from)
        };
        let positions =
            steps(1).flat_map(|y| steps(0).map(move |x| DVec2::new(x, y) + 0.5)).filter(is_inside);
        let mut last = None;
        let with_height = |next: DVec2| {
            let (at, height) = last.unwrap_or_else(|| (middle.position, self.floor_height(middle)));
            let height = self.layout.ground.follow([at, next], height, |_, _| ());
            last = Some((next, height));
            next.extend(in_cells(height))
        };
        positions.map(with_height).collect()
    }
}
