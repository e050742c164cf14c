//! Swept-disc tests: finds the walls that a disc meets as it moves in a straight line.

use std::ops::ControlFlow;

use glam::DVec2;

use super::{Scratch, Spot, TriMesh, edges_of};
use crate::base::NONE;
use crate::base::geom::{Stroke, TOLERANCE, distance_to_segment, orient, triangle_contains};
use crate::base::paged::List;
use crate::base::search::{Marks, Search, Visit};

/// The triangles that the latest sweep has met.
#[derive(Default)]
pub struct Reached {
    pub seen: Marks,
    /// Each triangle met, the gate it was entered by, and the index here of the one before it.
    pub met: Vec<(u32, u32, u32)>,
}

impl Reached {
    pub fn restart(&mut self, mesh: &TriMesh<impl List<DVec2>, impl List<u32>>, triangle: u32) {
        self.seen.restart(mesh.triangle_count());
        self.seen.insert(triangle);
        self.met.clear();
        self.met.push((triangle, NONE, NONE));
    }

    pub(super) fn cross(&mut self, mesh: &TriMesh<impl List<DVec2>, impl List<u32>>, gate: u32, from: usize) {
        if self.seen.insert(mesh.beyond(gate)) {
            self.met.push((mesh.beyond(gate), gate, from as u32));
        }
    }
}

/// Agents this small are points, which may touch walls.
pub fn is_point(radius: f64) -> bool {
    radius <= 4.0 * TOLERANCE
}

/// How near a wall must come to obstruct a disc, or a gate to be on its way.
pub fn reach(radius: f64) -> f64 {
    (radius - 2.0 * TOLERANCE).max(TOLERANCE)
}

impl<P: List<DVec2>, I: List<u32>> TriMesh<P, I> {
    /// Spreads from a triangle through the gates within `reach` of a stroke, reporting the walls that are.
    pub(super) fn sweep<B>(
        &self,
        reached: &mut Reached,
        triangle: u32,
        stroke: &Stroke,
        reach: f64,
        on_wall: impl FnMut(u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        reached.restart(self, triangle);
        self.spread(reached, 0, (stroke, reach), |_| true, on_wall)
    }

    /// Carries a sweep on from the reached triangles at `index` and after. A gate that it does not pass is a wall.
    pub(super) fn spread<B>(
        &self,
        reached: &mut Reached,
        mut index: usize,
        (stroke, reach): (&Stroke, f64),
        passes: impl Fn(u32) -> bool,
        mut on_wall: impl FnMut(u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        while let Some(&(triangle, entered_by, _)) = reached.met.get(index) {
            let [a, b, c] = self.corners(triangle);
            let corners = [stroke.local(a), stroke.local(b), stroke.local(c)];
            for (side, edge) in edges_of(triangle).into_iter().enumerate() {
                let twin = self.twin(edge);
                if twin == Some(entered_by)
                    || !stroke.touches([corners[side], corners[(side + 1) % 3]], reach)
                {
                    continue;
                }
                match twin {
                    Some(_) if passes(edge) => reached.cross(self, edge, index),
                    _ => on_wall(edge)?,
                }
            }
            index += 1;
        }
        ControlFlow::Continue(())
    }

    /// Whether a disc can follow a stroke that starts in or near `triangle`. A point always can.
    pub(super) fn is_clear(
        &self,
        reached: &mut Reached,
        triangle: u32,
        stroke: &Stroke,
        radius: f64,
    ) -> bool {
        let on_wall = |_| if is_point(radius) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        self.sweep(reached, triangle, stroke, reach(radius), on_wall).is_continue()
    }

    /// Visits the walls within `reach` of a stroke that starts in or near `triangle`.
    pub fn walls_beside(
        &self,
        scratch: &mut Scratch,
        triangle: u32,
        stroke: &Stroke,
        reach: f64,
        mut visit: impl FnMut(u32),
    ) {
        let _ = self.sweep::<()>(&mut scratch.reached, triangle, stroke, reach, |wall| {
            visit(wall);
            ControlFlow::Continue(())
        });
    }

    /// Which of the reached triangles a position lies in.
    fn find_in(&self, reached: &Reached, position: DVec2) -> Option<usize> {
        reached.met.iter().rposition(|&(triangle, ..)| triangle_contains(self.corners(triangle), position))
    }

    /// Moves a disc straight to a position, unless a wall is in the way.
    pub fn walk(&self, scratch: &mut Scratch, from: Spot, to: DVec2, radius: f64) -> Option<Spot> {
        let [a, b, c] = self.corners(from.triangle);
        if radius == 0.0 && orient(a, b, to).min(orient(b, c, to)).min(orient(c, a, to)) > 0.0 {
            return Some(Spot { position: to, ..from });
        }
        let reached = &mut scratch.reached;
        if !self.is_clear(reached, from.triangle, &Stroke::between(from.position, to), radius) {
            return None;
        }
        self.find_in(reached, to).map(|index| Spot { triangle: reached.met[index].0, position: to })
    }

    /// Moves a point in a straight line, quickly if it stays in its triangle.
    pub fn step(&self, scratch: &mut Scratch, from: Spot, to: DVec2) -> Option<Spot> {
        if triangle_contains(self.corners(from.triangle), to) {
            return Some(Spot { position: to, ..from });
        }
        self.walk(scratch, from, to, 0.0)
    }

    /// Whether a disc can move straight from one spot to another, and not merely to above or below it.
    pub fn joins(&self, scratch: &mut Scratch, [from, to]: [Spot; 2], radius: f64) -> bool {
        let reached = &mut scratch.reached;
        self.is_clear(reached, from.triangle, &Stroke::between(from.position, to.position), radius)
            && reached.seen.contains(to.triangle)
    }

    /// The triangles joined to one by gates that `passes` accepts.
    pub fn region(&self, scratch: &mut Scratch, triangle: u32, passes: impl Fn(u32) -> bool) -> Vec<u32> {
        let reached = &mut scratch.reached;
        reached.restart(self, triangle);
        let mut index = 0;
        while let Some(&(triangle, ..)) = reached.met.get(index) {
            self.gates(triangle)
                .filter(|&gate| passes(gate))
                .for_each(|gate| reached.cross(self, gate, index));
            index += 1;
        }
        reached.met.iter().map(|&(triangle, ..)| triangle).collect()
    }

    /// The wall with the least `distance`, and that distance. Edges with none are out of reach.
    ///
    /// Spreading in order of distance never gets past the first wall, so never onto another storey.
    pub(super) fn first_wall(
        &self,
        search: &mut Search,
        triangle: u32,
        distance: impl Fn([DVec2; 2]) -> Option<f64>,
    ) -> Option<(u32, f64)> {
        const ANY_WALL: u32 = 0;
        search.restart();
        search.offer(Visit { node: triangle + 1, parent: NONE, edge: NONE, cost: 0.0 }, || 0.0);
        while let Some(visit) = search.pop() {
            if visit.node == ANY_WALL {
                return Some((visit.edge, visit.cost));
            }
            for edge in
                edges_of(visit.node - 1).into_iter().filter(|&edge| self.twin(edge) != Some(visit.edge))
            {
                if let Some(cost) = distance(self.ends(edge)) {
                    let node = self.twin(edge).map_or(ANY_WALL, |twin| twin / 3 + 1);
                    search.offer(Visit { node, parent: visit.node, edge, cost }, || 0.0);
                }
            }
        }
        None
    }

    /// The nearest wall within `limit`, and its distance.
    pub fn nearest_wall(&self, scratch: &mut Scratch, spot: Spot, limit: f64) -> Option<(u32, f64)> {
        let distance = |edge| Some(distance_to_segment(spot.position, edge)).filter(|&gap| gap < limit);
        self.first_wall(&mut scratch.search, spot.triangle, distance)
    }

    /// Whether a disc can stand at a spot.
    pub fn has_room(&self, scratch: &mut Scratch, spot: Spot, radius: f64) -> bool {
        let standing = Stroke::between(spot.position, spot.position);
        // Slightly stricter than a move, so that rounding never traps an agent that was let in.
        is_point(radius) || self.is_clear(&mut scratch.reached, spot.triangle, &standing, radius + TOLERANCE)
    }
}
