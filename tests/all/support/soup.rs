//! Builds Y-up levels from quads, and checks paths against their triangles.

use clearway::{BakeOptions, Map, Path, Scene};
use glam::{DQuat, DVec3, dvec3};

#[derive(Clone, Default)]
pub struct Soup(pub Vec<[DVec3; 3]>);

impl Soup {
    pub fn quad(mut self, [a, b, c, d]: [DVec3; 4]) -> Self {
        self.0.extend([[a, b, c], [a, c, d]]);
        self
    }

    /// A rectangle whose height changes along x.
    pub fn ramp(self, [x0, x1]: [f64; 2], [z0, z1]: [f64; 2], [y0, y1]: [f64; 2]) -> Self {
        self.quad([dvec3(x0, y0, z0), dvec3(x0, y0, z1), dvec3(x1, y1, z1), dvec3(x1, y1, z0)])
    }

    pub fn floor(self, xs: [f64; 2], zs: [f64; 2], y: f64) -> Self {
        self.ramp(xs, zs, [y, y])
    }

    /// A wall of no thickness between two points in plan.
    pub fn wall(self, [x0, z0]: [f64; 2], [x1, z1]: [f64; 2], [y0, y1]: [f64; 2]) -> Self {
        self.quad([dvec3(x0, y0, z0), dvec3(x1, y0, z1), dvec3(x1, y1, z1), dvec3(x0, y1, z0)])
    }

    pub fn block(self, [x0, x1]: [f64; 2], [z0, z1]: [f64; 2], ys: [f64; 2]) -> Self {
        let sides = [[x0, z0], [x1, z0], [x1, z1], [x0, z1], [x0, z0]];
        let walled = sides.windows(2).fold(self, |soup, side| soup.wall(side[0], side[1], ys));
        ys.into_iter().fold(walled, |soup, y| soup.floor([x0, x1], [z0, z1], y))
    }

    pub fn map_points(self, change: impl Fn(DVec3) -> DVec3) -> Self {
        Self(self.0.into_iter().map(|triangle| triangle.map(&change)).collect())
    }

    pub fn turned(self, angle: f64) -> Self {
        self.map_points(|point| DQuat::from_rotation_y(angle) * point)
    }

    /// Winds the chosen triangles the other way.
    pub fn flipped(mut self, mut flips: impl FnMut(usize) -> bool) -> Self {
        self.0
            .iter_mut()
            .enumerate()
            .filter(|(index, _)| flips(*index))
            .for_each(|(_, triangle)| triangle.reverse());
        self
    }

    pub fn scene(&self) -> Scene {
        let vertices: Vec<[f64; 3]> = self.0.iter().flatten().map(DVec3::to_array).collect();
        let triangles: Vec<[u32; 3]> =
            (0..self.0.len() as u32).map(|index| [0, 1, 2].map(|corner| index * 3 + corner)).collect();
        Scene::mesh(&vertices, &triangles).unwrap()
    }

    pub fn bake(&self, cell: f64) -> Map {
        super::bake(&self.scene(), &BakeOptions::new().cell_size(cell))
    }

    /// Whether a segment meets a triangle (Möller and Trumbore, 1997).
    pub fn meets(&self, from: DVec3, to: DVec3) -> bool {
        self.0.iter().any(|&[a, b, c]| {
            let (ray, offset) = (to - from, from - a);
            let (p, q) = (ray.cross(c - a), offset.cross(b - a));
            let [u, v, t] = [offset.dot(p), ray.dot(q), (c - a).dot(q)].map(|value| value / (b - a).dot(p));
            u >= -1e-9 && v >= -1e-9 && u + v <= 1.0 + 1e-9 && (0.0..=1.0).contains(&t)
        })
    }

    /// Walks a default-sized body along a path: it must have ground under it and meet nothing above the knee.
    #[track_caller]
    pub fn assert_walkable(&self, path: &Path, radius: f64, cell: f64) {
        let (knee, head) = (DVec3::Y * (0.4 + 0.2 + cell), DVec3::Y * (1.8 - 0.2 - cell));
        let ring = |reach: f64| {
            (0..8).map(move |step| {
                DQuat::from_rotation_y(f64::from(step) * std::f64::consts::FRAC_PI_4 + 0.1) * DVec3::X * reach
            })
        };
        for leg in path.points().windows(2) {
            let [from, to] = [leg[0], leg[1]].map(|point| DVec3::from(<[f64; 3]>::from(point)));
            assert!(
                !self.meets(from + knee, to + knee) && !self.meets(from + head, to + head),
                "{leg:?} crosses a triangle"
            );
            let steps = (from.distance(to) / 0.2).ceil().max(1.0);
            for at in (0..=steps as u32).map(|step| from.lerp(to, f64::from(step) / steps)) {
                let has_ground = |at: DVec3, depth: f64| {
                    ring(1.5 * cell)
                        .chain([DVec3::ZERO])
                        .any(|shift| self.meets(at + shift + DVec3::Y * depth, at + shift - DVec3::Y * depth))
                };
                assert!(has_ground(at, 0.4), "no ground at {at}");
                assert!(!self.meets(at + knee, at + head), "no headroom at {at}");
                for spoke in ring(radius * 0.999) {
                    assert!(
                        !self.meets(at + DVec3::Y * 1.2, at + DVec3::Y * 1.2 + spoke),
                        "too near a wall at {at}"
                    );
                    assert!(has_ground(at + spoke, 0.4 + radius), "too near a drop at {at}");
                }
            }
        }
    }
}
