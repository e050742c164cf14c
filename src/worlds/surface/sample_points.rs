//! Puts points on the faces: first a grid on each plane, then more wherever the grid left a gap.

use std::collections::HashMap;

use glam::{DVec2, DVec3, I64Vec3};
use rayon::prelude::*;

use super::buried::is_buried;
use super::face::SurfaceFace;
use super::face_tree::{FacePoint, FaceTree};
use super::patches::{ALIKE, patches};
use crate::base::geom::bounds;

// Each is a share of the spacing.
/// A grid point this near another of its patch is a double.
const DOUBLE: f64 = 0.5;
/// A piece of face this small, with no point in reach of all of it, gets a point.
const GAP: f64 = 0.25;
/// A place just big enough for the bot is looked for down to this size.
const NOOK: f64 = 1.0 / 16.0;
/// A patch smaller than this every way is a speck, and shares the points round it that face the same way.
const SPECK: f64 = 0.5;

pub fn sample_points(face_tree: &FaceTree, spacing: f64, two_sided: bool) -> Vec<FacePoint> {
    let cover = |patch: &[u32], known: Vec<FacePoint>| {
        let mut points =
            PatchSampler { face_tree, spacing, two_sided, cells: HashMap::new(), face_points: Vec::new() };
        known.into_iter().for_each(|face_point| points.add(face_point));
        let faces = || patch.iter().map(|&face| &face_tree.faces[face as usize]);
        faces().for_each(|face| points.lay_grid(face));
        faces().for_each(|face| points.fill(face.corners, face.normal));
        points.face_points
    };
    let (specks, patches): (Vec<_>, Vec<_>) = patches(face_tree).into_iter().partition(|patch| {
        let [low, high] = bounds(patch.iter().flat_map(|&face| face_tree.faces[face as usize].corners));
        low.distance(high) < SPECK * spacing
    });
    let large = patches.par_iter().flat_map_iter(|patch| cover(patch, Vec::new())).collect();
    let mut face_points = cover(&specks.concat(), large);
    // Sheets that overlap in one plane share grid points. This order also keeps neighbours near in memory.
    let cell = |point: DVec3, side: f64| (point / side).round().as_i64vec3().to_array();
    let key = |face_point: &FacePoint| {
        let offset = face_point.position - face_tree.bounds[0];
        (cell(offset, 4.0 * spacing), cell(offset, 16.0 * face_tree.skin), cell(face_point.normal, 0.1))
    };
    face_points.par_sort_by_cached_key(key);
    face_points.dedup_by_key(|face_point| key(face_point));
    face_points
}

struct PatchSampler<'a> {
    face_tree: &'a FaceTree,
    spacing: f64,
    two_sided: bool,
    /// The points in each cube of two spacings.
    cells: HashMap<I64Vec3, Vec<FacePoint>>,
    face_points: Vec<FacePoint>,
}

impl PatchSampler<'_> {
    fn cell(&self, point: DVec3) -> I64Vec3 {
        ((point - self.face_tree.bounds[0]) / (2.0 * self.spacing)).floor().as_i64vec3()
    }

    /// Whether some point that faces the same way is within a distance of all these corners.
    fn reaches(&self, corners: &[DVec3], normal: DVec3, distance: f64) -> bool {
        let [low, high] = bounds(corners.iter().copied());
        let (first, last) = (self.cell(high - distance), self.cell(low + distance));
        let covers = |face_point: &FacePoint| {
            corners.iter().all(|corner| corner.distance_squared(face_point.position) <= distance * distance)
                && face_point.normal.dot(normal) >= ALIKE
        };
        let holds =
            |x, y, z| self.cells.get(&I64Vec3::new(x, y, z)).is_some_and(|cell| cell.iter().any(covers));
        (first.x..=last.x).any(|x| (first.y..=last.y).any(|y| (first.z..=last.z).any(|z| holds(x, y, z))))
    }

    /// Says whether the bot can rest there.
    fn try_add(&mut self, face_point: FacePoint) -> bool {
        let is_usable = self.face_tree.fits(&face_point) && !self.is_buried(&face_point);
        if is_usable {
            self.add(face_point);
        }
        is_usable
    }

    fn add(&mut self, face_point: FacePoint) {
        self.cells.entry(self.cell(face_point.position)).or_default().push(face_point);
        self.face_points.push(face_point);
    }

    /// Where every face has two fronts, nothing is inside.
    fn is_buried(&self, face_point: &FacePoint) -> bool {
        !self.two_sided && is_buried(self.face_tree, face_point)
    }

    /// The grid depends only on the plane, so coplanar faces share it.
    fn lay_grid(&mut self, face: &SurfaceFace) {
        let (normal, spacing, origin) = (face.normal, self.spacing, self.face_tree.bounds[0]);
        // The switch is at a tilt that no modeller would choose, so rounding never splits a plane.
        let across = if normal.y.abs() < 0.913 { DVec3::Y } else { DVec3::Z }.cross(normal).normalize();
        let along = normal.cross(across);
        let origin = origin - normal * face.height_of(origin) + (across + along) * spacing / 2.0;
        let flat =
            face.corners.map(|at| DVec2::new(across.dot(at - origin), along.dot(at - origin)) / spacing);
        let (low, high) =
            (flat[0].min(flat[1]).min(flat[2]) - 1e-6, flat[0].max(flat[1]).max(flat[2]) + 1e-6);
        for row in (low.y.ceil() as i64..=high.y.floor() as i64).map(|row| row as f64) {
            let [left, right] = span(flat, row);
            for column in (left - 1e-6).ceil() as i64..=(right + 1e-6).floor() as i64 {
                let position = face.closest(origin + (across * column as f64 + along * row) * spacing);
                if !self.reaches(&[position], normal, DOUBLE * spacing) {
                    self.try_add(FacePoint { position, normal });
                }
            }
        }
    }

    /// Halves a piece of face until one point is in reach of all of it.
    fn fill(&mut self, mut corners: [DVec3; 3], normal: DVec3) {
        let length = |edge: usize| corners[edge].distance(corners[(edge + 1) % 3]);
        let longest = (0..3).max_by(|&a, &b| length(a).total_cmp(&length(b))).unwrap_or(0);
        let size = length(longest) / self.spacing;
        if size <= 2.0 && self.reaches(&corners, normal, self.spacing) {
            return;
        }
        let middle = FacePoint { position: corners.iter().sum::<DVec3>() / 3.0, normal };
        if size <= 2.0 * GAP {
            if !self.face_tree.fits(&middle) {
                if size <= NOOK || self.is_all_too_tight(corners, normal) {
                    return;
                }
            } else if self.is_buried(&middle) {
                // Any point on a piece this small covers all of it.
                self.beside_cuts(corners, &middle)
                    .into_iter()
                    .any(|position| self.try_add(FacePoint { position, normal }));
                return;
            } else if size <= GAP {
                return self.add(middle);
            }
        } else if (1.0..=2.0).contains(&size)
            && self.is_buried(&middle)
            && self.beside_cuts(corners, &middle).is_empty()
        {
            // Much of a level can be buried, and is best dismissed in large pieces.
            return;
        }
        corners.rotate_left(longest);
        let [a, b, c] = corners;
        self.fill([a, a.midpoint(b), c], normal);
        self.fill([a.midpoint(b), b, c], normal);
    }

    /// What is within reach of one face is convex, so the corners speak for the whole piece.
    fn is_all_too_tight(&self, corners: [DVec3; 3], normal: DVec3) -> bool {
        let (centres, reach) = (
            corners.map(|position| self.face_tree.centre(&FacePoint { position, normal })),
            self.face_tree.reach(),
        );
        self.face_tree
            .find([centres[0]; 2], reach, |face| {
                centres.iter().all(|&centre| face.is_within([centre; 2], reach))
            })
            .is_some()
    }

    /// Places on a piece just in front of each face that passes through it. If part of a piece is buried and
    /// part exposed, however thin, the exposed part starts at such a cut.
    fn beside_cuts(&self, corners: [DVec3; 3], middle: &FacePoint) -> Vec<DVec3> {
        let (face_tree, mut places) = (self.face_tree, Vec::new());
        let lift = middle.normal * face_tree.skin;
        let Some(piece) = SurfaceFace::new(corners.map(|corner| corner + lift)) else { return places };
        let reach = corners.iter().map(|corner| corner.distance(middle.position)).fold(0.0, f64::max);
        face_tree.visit([middle.position; 2], reach + face_tree.skin, |face| {
            let through = |one: &SurfaceFace, other: SurfaceFace| {
                one.edges()
                    .into_iter()
                    .filter_map(move |[a, b]| Some(a.lerp(b, other.crossing([a, b], 0.0)?)))
            };
            let mut ends = through(face, piece).chain(through(&piece, *face));
            let (Some(first), Some(last)) = (ends.next(), ends.next()) else { return };
            let away = face.normal.reject_from_normalized(middle.normal);
            let gap = face_tree.radius * (1.0 - face.normal.dot(middle.normal)) + 20.0 * face_tree.skin;
            let place = first.midpoint(last) + away * gap / away.length_squared();
            places.extend(piece.is_under(place, 0.0).then_some(place - lift));
        });
        places
    }
}

/// The least and greatest x of a flat triangle along a row, or along the nearest row that it reaches.
fn span([a, b, c]: [DVec2; 3], row: f64) -> [f64; 2] {
    let row = row.clamp(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y));
    let crossings = [[a, b], [b, c], [c, a]]
        .into_iter()
        .filter(|[from, to]| from.y != to.y && (from.y.min(to.y)..=from.y.max(to.y)).contains(&row))
        .map(|[from, to]| from.x + (to.x - from.x) * (row - from.y) / (to.y - from.y));
    crossings.fold([f64::MAX, f64::MIN], |[left, right], x| [left.min(x), right.max(x)])
}
