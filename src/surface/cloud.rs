//! The points, indexed for finding neighbours.

use glam::DVec3;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::space::Perch;

pub struct Cloud {
    pub perches: Vec<Perch>,
    tree: RTree<GeomWithData<[f64; 3], u32>>,
}

impl Cloud {
    pub fn new(perches: Vec<Perch>) -> Self {
        let items = (0..).zip(&perches).map(|(index, perch)| GeomWithData::new(perch.position.into(), index));
        Self { tree: RTree::bulk_load(items.collect()), perches }
    }

    pub fn get(&self, point: u32) -> &Perch {
        &self.perches[point as usize]
    }

    pub fn len(&self) -> u32 {
        self.perches.len() as u32
    }

    pub fn distance(&self, [from, to]: [u32; 2]) -> f64 {
        self.get(from).position.distance(self.get(to).position)
    }

    pub fn within(&self, position: DVec3, distance: f64) -> impl Iterator<Item = u32> + '_ {
        self.tree.locate_within_distance(position.into(), distance * distance).map(|item| item.data)
    }

    /// The points that face a perch from further than one distance and no further than another.
    pub fn facing(&self, from: Perch, [near, far]: [f64; 2]) -> impl Iterator<Item = (f64, u32)> + '_ {
        let facing = self.within(from.position, far).filter(move |&point| from.faces(self.get(point)));
        facing
            .map(move |point| (from.position.distance(self.get(point).position), point))
            .filter(move |it| it.0 > near)
    }
}
