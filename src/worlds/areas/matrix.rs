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
            let enclosures = &enclosures;
            let later = enclosures.doorways(area).iter().filter(move |(to, _)| *to > from);
            let costs = later.filter_map(move |&(to, middle)| {
                Some((to, Scratch::with(|scratch| enclosures.length(scratch, [spot, middle], Route::Exact))?))
            });
            costs.flat_map(move |(to, cost)| {
                [(from, Walk { to, area, cost }), (to, Walk { to: from, area, cost })]
            })
        };
        let walks: Vec<(u32, Walk)> = doorways.par_iter().flat_map_iter(from_doorway).collect();
        enclosures.walks = Groups::new(gates.len(), walks.iter().copied());
        enclosures
    }

    /// An area's gates, and the middle of each.
    pub fn doorways(&self, area: u32) -> &[(u32, Spot)] {
        self.doorways.get(area)
    }

    /// The spot here for one on a face.
    pub fn spot(&self, scratch: &mut Scratch, on_face: Spot) -> Option<Spot> {
        self.walkable.place_on(scratch, on_face).map(|place| place.spot)
    }

    /// The length of the way between two spots that stays in their area.
    pub fn length(&self, scratch: &mut Scratch, ends: [Spot; 2], route: Route) -> Option<f64> {
        self.walkable.planner().taut_line(scratch, ends, 0.0, route).map(|line| length_of(&line))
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
