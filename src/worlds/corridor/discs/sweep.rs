//! Triangulates on the CPU backend, with a line that sweeps north (Hertel and Mehlhorn, 1983).
//!
//! Each stretch of floor on the line has a *front*: the northern edge of its triangles, from its west wall to its east.
//! Storeys overlap, so a hole finds its stretch through the grid's runs and not by position. Shallow valleys in a front
//! are left open (Žalik, 2005), because triangles across them would take a quadratic number of flips to undo.

use rayon::prelude::*;

use super::WallLoops;
use crate::base::NONE;
use crate::base::geom::orient;
use crate::grid::straighten::Walls;
use crate::mesh::TriMesh;
use crate::mesh::delaunay::{Ties, flip_all};

const WEST: usize = 0;
const EAST: usize = 1;

/// A site on a front.
#[derive(Clone, Copy)]
struct FrontNode {
    site: u32,
    /// Orders sites from west to east, with no ties.
    easting: u32,
    /// Its neighbours towards the west wall and the east.
    beside: [u32; 2],
}

#[derive(Clone, Copy)]
struct Front {
    ends: [u32; 2],
    /// The node furthest north.
    latest: u32,
    east_wall: u32,
}

struct LineSweep<'a> {
    walls: &'a Walls,
    loops: &'a WallLoops,
    nodes: Vec<FrontNode>,
    fronts: Vec<Front>,
    /// The front beside each wall that the line crosses.
    front_of: Vec<u32>,
    triangles: Vec<[u32; 3]>,
}

/// Fails only if the walls cross.
pub fn from_walls(walls: &Walls) -> Option<TriMesh> {
    let (loops, count) = (&WallLoops::of(&walls.corners), walls.corners.len());
    let (nodes, triangles) = (Vec::with_capacity(count * 3 / 2), Vec::with_capacity(count * 3 / 2));
    let mut sweep =
        LineSweep { walls, loops, nodes, fronts: Vec::new(), front_of: vec![NONE; count], triangles };
    let mut order: Vec<u64> =
        (0..count as u32).map(|site| u64::from(sweep.northing(site)) << 32 | u64::from(site)).collect();
    order.par_sort_unstable();
    order.into_iter().try_for_each(|key| sweep.pass(key as u32))?;
    let mut mesh = loops.stitch(&sweep.triangles).ok()?;
    flip_all(&mut mesh, Ties::Break);
    Some(mesh)
}

impl LineSweep<'_> {
    fn northing(&self, site: u32) -> u32 {
        let [x, y] = self.walls.corners[site as usize].position;
        u32::from(y) << 16 | u32::from(x)
    }

    fn node(&self, node: u32) -> FrontNode {
        self.nodes[node as usize]
    }

    fn add_node(&mut self, site: u32) -> u32 {
        let [x, y] = self.walls.corners[site as usize].position;
        self.nodes.push(FrontNode { site, easting: u32::from(x) << 16 | u32::from(!y), beside: [NONE; 2] });
        self.nodes.len() as u32 - 1
    }

    fn add_front(&mut self, west_wall: u32, front: Front) -> u32 {
        let id = self.fronts.len() as u32;
        (self.front_of[west_wall as usize], self.front_of[front.east_wall as usize]) = (id, id);
        self.fronts.push(front);
        id
    }

    /// Makes `other` the neighbour of `node` on one side.
    fn link(&mut self, node: u32, side: usize, other: u32) {
        self.nodes[node as usize].beside[side] = other;
        if other != NONE {
            self.nodes[other as usize].beside[1 - side] = node;
        }
    }

    fn front(&self, wall: u32) -> Option<u32> {
        Some(self.front_of[wall as usize]).filter(|&front| front != NONE)
    }

    /// Moves the line past a site. A wall is named by the site that it starts at.
    fn pass(&mut self, site: u32) -> Option<()> {
        let (before, after) = (self.loops.previous[site as usize], self.loops.next(site));
        let is_convex = orient(self.loops.at(before), self.loops.at(site), self.loops.at(after)) > 0.0;
        match [before, after].map(|other| self.northing(other) > self.northing(site)) {
            [true, true] if is_convex => {
                let node = self.add_node(site);
                self.add_front(before, Front { ends: [node; 2], latest: node, east_wall: site });
            }
            [true, true] => self.split(site, before)?,
            [true, false] => {
                let front = self.front(site)?;
                self.extend(front, WEST, site, false);
                self.front_of[before as usize] = front;
            }
            [false, true] => {
                let front = self.front(before)?;
                self.extend(front, EAST, site, false);
                (self.front_of[site as usize], self.fronts[front as usize].east_wall) = (front, site);
            }
            [false, false] if is_convex => _ = self.extend(self.front(site)?, WEST, site, true),
            [false, false] => {
                let (west, east) = (self.front(before)?, self.front(site)?);
                let (joint, double) =
                    (self.extend(west, EAST, site, false), self.extend(east, WEST, site, false));
                self.link(joint, EAST, self.node(double).beside[EAST]);
                let (Front { ends, east_wall, .. }, joined) =
                    (self.fronts[east as usize], &mut self.fronts[west as usize]);
                (joined.ends[EAST], joined.east_wall, self.front_of[east_wall as usize]) =
                    (ends[EAST], east_wall, west);
            }
        }
        Some(())
    }

    /// Whether `other` lies further towards a side than `node` does.
    fn is_towards(&self, node: u32, side: usize, other: u32) -> bool {
        other != NONE && (self.node(other).easting > self.node(node).easting) == (side == EAST)
    }

    /// Cuts a front in two at the southern tip of a hole, from the node below it.
    fn split(&mut self, site: u32, before: u32) -> Option<()> {
        let run = self.walls.runs.get(self.walls.corner_runs[site as usize] as usize)?;
        let (west, tip) = (self.front(run.west_site)?, self.add_node(site));
        let old = self.fronts[west as usize];
        let (mut below, side) = (old.latest, usize::from(self.is_towards(old.latest, EAST, tip)));
        while let next = self.node(below).beside[side]
            && self.is_towards(below, side, next)
            && self.is_towards(next, side, tip)
        {
            below = next;
        }
        let double = self.add_node(self.node(below).site);
        self.link(double, EAST, self.node(below).beside[EAST]);
        let far_end = if old.ends[EAST] == below { double } else { old.ends[EAST] };
        let east = self.add_front(before, Front { ends: [double, far_end], ..old });
        self.fronts[west as usize] = Front { ends: [old.ends[WEST], below], east_wall: site, ..old };
        self.front_of[site as usize] = west;
        self.extend(west, EAST, site, false);
        self.extend(east, WEST, site, false);
        Some(())
    }

    /// The triangle that would fill the valley at a node, if it is one.
    fn valley(&self, node: u32) -> Option<[u32; 3]> {
        let FrontNode { site, beside: [west, east], .. } = self.node(node);
        let triangle = [self.nodes.get(west as usize)?.site, site, self.nodes.get(east as usize)?.site];
        let [a, b, c] = triangle.map(|site| self.loops.at(site));
        (orient(a, b, c) > 0.0).then_some(triangle)
    }

    fn fill(&mut self, node: u32, triangle: [u32; 3]) {
        let [west, east] = self.node(node).beside;
        self.link(west, EAST, east);
        self.triangles.push(triangle);
    }

    /// Puts a site on one end of a front, and fills the valleys that it overhangs, or all if it `closes` the front.
    fn extend(&mut self, front: u32, end: usize, site: u32, closes: bool) -> u32 {
        let (new, inward) = (self.add_node(site), 1 - end);
        self.link(self.fronts[front as usize].ends[end], end, new);
        (self.fronts[front as usize].ends[end], self.fronts[front as usize].latest) = (new, new);
        let mut is_levelled = closes;
        if closes {
            self.level(new, inward, true);
        }
        while let near = self.node(new).beside[inward]
            && let Some(triangle @ [a, b, c]) = self.valley(near)
        {
            let far = self.node(near).beside[inward];
            let is_shallow =
                (self.loops.at(b) - self.loops.at(a)).dot(self.loops.at(c) - self.loops.at(b)) > 0.0;
            if !is_levelled && !self.is_towards(new, inward, far) {
                is_levelled = true;
                self.level(new, inward, false);
            } else if !closes
                && is_shallow
                && self.is_towards(new, inward, near)
                && self.is_towards(near, inward, far)
            {
                break;
            } else {
                self.fill(near, triangle);
            }
        }
        new
    }

    /// Fills the open valleys that a new end has passed over, since their far sides could block its view.
    fn level(&mut self, new: u32, inward: usize, closes: bool) {
        let near = self.node(new).beside[inward];
        let mut node = self.node(near).beside[inward];
        while node != NONE && (closes || !self.is_towards(new, inward, node)) {
            let (back, on) = (self.node(node).beside[1 - inward], self.node(node).beside[inward]);
            let triangle = self.valley(node);
            triangle.into_iter().for_each(|triangle| self.fill(node, triangle));
            node = if triangle.is_some() && back != near { back } else { on };
        }
    }
}
