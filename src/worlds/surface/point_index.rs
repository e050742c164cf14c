//! The points, indexed for finding neighbours.

use std::collections::HashMap;

use glam::DVec3;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::face_tree::FacePoint;

pub struct PointIndex {
    pub face_points: Vec<FacePoint>,
    tree: RTree<GeomWithData<[f64; 3], u32>>,
    /// By its bits, the point at a position, unless there are two.
    exactly: HashMap<[u64; 3], Option<u32>>,
}

fn bits(position: DVec3) -> [u64; 3] {
    position.to_array().map(f64::to_bits)
}

impl PointIndex {
    pub fn new(face_points: Vec<FacePoint>) -> Self {
        let items = (0..)
            .zip(&face_points)
            .map(|(index, face_point)| GeomWithData::new(face_point.position.into(), index));
        let mut exactly = HashMap::with_capacity(face_points.len());
        for (point, face_point) in (0..).zip(&face_points) {
            exactly.entry(bits(face_point.position)).and_modify(|only| *only = None).or_insert(Some(point));
        }
        Self { tree: RTree::bulk_load(items.collect()), exactly, face_points }
    }

    pub fn get(&self, point: u32) -> &FacePoint {
        &self.face_points[point as usize]
    }

    pub fn len(&self) -> u32 {
        self.face_points.len() as u32
    }

    pub fn distance(&self, [from, to]: [u32; 2]) -> f64 {
        self.get(from).position.distance(self.get(to).position)
    }

    pub fn within(&self, position: DVec3, distance: f64) -> impl Iterator<Item = u32> + '_ {
        self.tree.locate_within_distance(position.into(), distance * distance).map(|item| item.data)
    }

    /// The point at a position. Of two, as on the two sides of a thin plate, the one that it is more in front of.
    pub fn at(&self, position: DVec3, margin: f64) -> Option<u32> {
        // A bot usually asks from where its last path left it.
        self.exactly.get(&bits(position)).copied().flatten().or_else(|| {
            let side = |&point: &u32| self.get(point).normal.dot(position - self.get(point).position);
            self.within(position, margin).max_by(|a, b| side(a).total_cmp(&side(b)).then(b.cmp(a)))
        })
    }

    /// The points that face a face point from further than one distance and no further than another.
    pub fn facing(&self, from: FacePoint, [near, far]: [f64; 2]) -> impl Iterator<Item = (f64, u32)> + '_ {
        let facing = self.within(from.position, far).filter(move |&point| from.faces(self.get(point)));
        facing
            .map(move |point| (from.position.distance(self.get(point).position), point))
            .filter(move |it| it.0 > near)
    }
}
