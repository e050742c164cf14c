//! The shortest cost between every two gates, and the gate to take next.

use rayon::prelude::*;

use super::gates::Gateway;
use crate::base::NONE;
use crate::base::geom::length_of;
use crate::base::groups::Groups;
use crate::base::search::{Search, Visit};
use crate::mesh::{Scratch, Spot};
use crate::values::query::Route;
use crate::worlds::floor::Walkable;

/// The shortest way from the middle of one gate to the middle of another, inside an area that has both.
#[derive(Clone, Copy, Default)]
pub struct Walk {
    pub to: u32,
    pub area: u32,
    pub cost: f64,
}

/// The areas with every gate shut, for measuring walks that stay inside one.
pub struct Enclosures {
    walkable: Walkable,
    /// Each area's gates, with the middle of each as seen from inside.
    doorways: Groups<(u32, Spot)>,
    /// From each gate.
    pub walks: Groups<Walk>,
}

impl Enclosures {
    pub fn new(
        walkable: Walkable,
        faces: &crate::mesh::TriMesh,
        area_count: usize,
        gates: &[Gateway],
    ) -> Self {
        let sides = (0..)
            .zip(gates)
            .flat_map(|(number, gate)| gate.areas.map(|area| (area, number, gate.spot(faces, area, 0.5))));
        let scratch = &mut Scratch::default();
        let doorways: Vec<_> = sides
            .filter_map(|(area, gate, spot)| Some((area, (gate, walkable.place_on(scratch, spot)?.spot))))
            .collect();
        let mut enclosures = Self {
            walkable,
            doorways: Groups::new(area_count, doorways.iter().copied()),
            walks: Groups::default(),
        };
        let from_doorway = |&(area, (from, spot)): &(u32, (u32, Spot))| {
            let later = enclosures.doorways.get(area).iter().filter(|(to, _)| *to > from);
            let costs = Scratch::with(|scratch| enclosures.costs(scratch, spot, later));
            costs.into_iter().flat_map(move |(to, cost)| {
                [(from, Walk { to, area, cost }), (to, Walk { to: from, area, cost })]
            })
        };
        let walks: Vec<(u32, Walk)> = doorways.par_iter().flat_map_iter(from_doorway).collect();
        enclosures.walks = Groups::new(gates.len(), walks.iter().copied());
        enclosures
    }

    /// The length of the shortest way between two spots on faces of one area.
    pub fn walk(&self, scratch: &mut Scratch, [from, to]: [Spot; 2]) -> Option<f64> {
        let ends = [self.walkable.place_on(scratch, from)?.spot, self.walkable.place_on(scratch, to)?.spot];
        self.length(scratch, ends)
    }

    /// The walk from a spot on an area's face to each of its gates.
    pub fn walks_from(&self, scratch: &mut Scratch, area: u32, on_face: Spot) -> Vec<(u32, f64)> {
        let place = self.walkable.place_on(scratch, on_face);
        place.map_or_else(Vec::new, |place| self.costs(scratch, place.spot, self.doorways.get(area).iter()))
    }

    fn costs<'a>(
        &self,
        scratch: &mut Scratch,
        from: Spot,
        doorways: impl Iterator<Item = &'a (u32, Spot)>,
    ) -> Vec<(u32, f64)> {
        doorways.filter_map(|&(gate, middle)| Some((gate, self.length(scratch, [from, middle])?))).collect()
    }

    fn length(&self, scratch: &mut Scratch, ends: [Spot; 2]) -> Option<f64> {
        self.walkable.planner().taut_line(scratch, ends, 0.0, Route::Exact).map(|line| length_of(&line))
    }
}

/// One row for each gate to be reached. Closed gates reach nothing and cannot be reached.
#[derive(Default)]
pub struct Matrix(Vec<Vec<MatrixEntry>>);

#[derive(Clone, Copy)]
pub struct MatrixEntry {
    /// Infinite if there is no way.
    pub cost: f64,
    /// The gate to take next and the area to cross to it, or [`NONE`] on arrival.
    pub next: u32,
    pub area: u32,
}

impl Matrix {
    pub fn new(gates: &[Gateway], walks: &Groups<Walk>) -> Self {
        let towards = |search: &mut Search, goal: u32| {
            let mut row = vec![MatrixEntry { cost: f64::INFINITY, next: NONE, area: NONE }; gates.len()];
            search.restart();
            if gates[goal as usize].is_open {
                search.offer(Visit { node: goal, parent: NONE, edge: NONE, cost: 0.0 }, || 0.0);
            }
            while let Some(Visit { node, parent, edge, cost }) = search.pop() {
                row[node as usize] = MatrixEntry { cost, next: parent, area: edge };
                for walk in walks.get(node).iter().filter(|walk| gates[walk.to as usize].is_open) {
                    search.offer(
                        Visit { node: walk.to, parent: node, edge: walk.area, cost: cost + walk.cost },
                        || 0.0,
                    );
                }
            }
            row
        };
        Self((0..gates.len() as u32).into_par_iter().map_init(Search::default, towards).collect())
    }

    pub fn entry(&self, from: u32, to: u32) -> MatrixEntry {
        self.0[to as usize][from as usize]
    }
}
