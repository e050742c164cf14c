//! The shortest cost between every two gates, and the gate to take next.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::gates::Gateway;
use crate::base::NONE;
use crate::base::geom::length_of;
use crate::base::groups::Groups;
use crate::base::search::{Search, Visit};
use crate::mesh::{Scratch, Spot};
use crate::route::planner::Planner;
use crate::values::query::Route;
use crate::worlds::floor::{LiveFloor, Walkable};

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
    /// Of the areas and the gates.
    counts: [usize; 2],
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
            .filter_map(|(area, gate, spot)| Some((area, (gate, walkable.on_mesh(scratch, spot)?))))
            .collect();
        let doorways = Groups::new(area_count, doorways.iter().copied());
        let walks = measure_walks(walkable.planned.planner(), &doorways, [area_count, gates.len()]);
        Self { walkable, doorways, counts: [area_count, gates.len()], walks }
    }

    /// The walks with a floor's obstacles in the way, if it has any.
    pub fn walks_among(&self, floor: &mut LiveFloor) -> Option<Groups<Walk>> {
        _ = floor.live.clearing()?;
        floor.change(|live, relief| live.rebase(relief, (self.walkable.planned.clone(), live.setting), &[]));
        Some(measure_walks(floor.live.mesh.planner(), &self.doorways, self.counts))
    }

    /// An area's gates, and the middle of each.
    pub fn doorways(&self, area: u32) -> &[(u32, Spot)] {
        self.doorways.get(area)
    }

    /// The spot here for one on a face.
    pub fn spot(&self, scratch: &mut Scratch, on_face: Spot) -> Option<Spot> {
        self.walkable.on_mesh(scratch, on_face)
    }

    /// The length of the way between two spots that stays in their area.
    pub fn length(&self, scratch: &mut Scratch, ends: [Spot; 2], route: Route) -> Option<f64> {
        self.walkable.planned.planner().taut_line(scratch, ends, 0.0, route).map(|line| length_of(&line))
    }
}

fn measure_walks(
    planner: Planner,
    doorways: &Groups<(u32, Spot)>,
    [areas, gates]: [usize; 2],
) -> Groups<Walk> {
    let length = |ends: [Spot; 2]| {
        Scratch::with(|scratch| {
            let [from, to] = ends.map(|end| planner.spot_over(scratch, end));
            planner.taut_line(scratch, [from?, to?], 0.0, Route::Exact).map(|line| length_of(&line))
        })
    };
    let from_doorway = |&(area, (from, spot)): &(u32, (u32, Spot))| {
        let later = doorways.get(area).iter().filter(move |(to, _)| *to > from);
        let costs = later.filter_map(move |&(to, middle)| Some((to, length([spot, middle])?)));
        costs.flat_map(move |(to, cost)| {
            [(from, Walk { to, area, cost }), (to, Walk { to: from, area, cost })]
        })
    };
    let all: Vec<_> = (0..areas as u32)
        .flat_map(|area| doorways.get(area).iter().map(move |&doorway| (area, doorway)))
        .collect();
    let walks: Vec<(u32, Walk)> = all.par_iter().flat_map_iter(from_doorway).collect();
    Groups::new(gates, walks.iter().copied())
}

/// One row for each gate to be reached, made when first needed. Closed gates reach nothing and cannot be reached.
pub struct Matrix {
    pub open: Vec<bool>,
    rows: Vec<OnceLock<Vec<MatrixEntry>>>,
}

#[derive(Clone, Copy)]
pub struct MatrixEntry {
    /// Infinite if there is no way.
    pub cost: f64,
    /// The gate to take next and the area to cross to it, or [`NONE`] on arrival.
    pub next: u32,
    pub area: u32,
}

impl Matrix {
    pub fn new(open: Vec<bool>) -> Self {
        Self { rows: vec![OnceLock::new(); open.len()], open }
    }

    pub fn entry(&self, walks: &Groups<Walk>, from: u32, to: u32) -> MatrixEntry {
        let row = || Scratch::with(|scratch| self.towards(&mut scratch.search, walks, to));
        self.rows[to as usize].get_or_init(row)[from as usize]
    }

    fn towards(&self, search: &mut Search, walks: &Groups<Walk>, goal: u32) -> Vec<MatrixEntry> {
        let mut row = vec![MatrixEntry { cost: f64::INFINITY, next: NONE, area: NONE }; self.open.len()];
        search.restart();
        if self.open[goal as usize] {
            search.offer(Visit { node: goal, parent: NONE, edge: NONE, cost: 0.0 }, || 0.0);
        }
        while let Some(Visit { node, parent, edge, cost }) = search.pop() {
            row[node as usize] = MatrixEntry { cost, next: parent, area: edge };
            for walk in walks.get(node).iter().filter(|walk| self.open[walk.to as usize]) {
                search.offer(
                    Visit { node: walk.to, parent: node, edge: walk.area, cost: cost + walk.cost },
                    || 0.0,
                );
            }
        }
        row
    }
}
