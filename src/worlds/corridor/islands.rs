//! Why a route is missing: the pieces that the floor falls into for an agent, and the gaps between them.

use std::collections::BTreeMap;

use glam::DVec2;
use petgraph::unionfind::UnionFind;

use super::Map;
use super::ground::in_cells;
use crate::base::NONE;
use crate::base::geom::{TOLERANCE, closest_on_segment, triangle_contains};
use crate::mesh::{Scratch, Spot, edges_of, fits};
use crate::route::terrain::Terrain;
use crate::values::error::QueryError;
use crate::values::path::{Gate, Island};
use crate::values::query::check_distance;

/// The floor as an agent of one radius finds it.
pub struct Pieces {
    /// For each triangle, the one that stands for its piece.
    pub leaders: Vec<u32>,
    /// The area and the roomiest spot, with its clearance, of each piece where the agent fits, largest first.
    pub pieces: Vec<(f64, (Spot, f64))>,
    /// The widest gates that would join those pieces, widest first.
    pub bottlenecks: Vec<u32>,
}

impl Map {
    /// The stretches of floor that an agent of this radius can stand on but not walk between, largest first.
    pub fn islands(&self, radius: f64) -> Result<Vec<Island>, QueryError> {
        let Pieces { leaders, pieces, .. } = self.pieces(radius)?;
        let heights = self.heights_of(&leaders);
        let island = |(area, widest): (f64, (Spot, f64))| Island {
            area: area * self.cell_size().powi(2),
            widest: self.disc_at(widest),
            heights: heights[leaders[widest.0.triangle as usize] as usize],
        };
        Ok(pieces.into_iter().map(island).collect())
    }

    /// The gates that keep those islands apart by being too narrow, widest first.
    /// Opening them all would join every island that a point agent can reach.
    pub fn bottlenecks(&self, radius: f64) -> Result<Vec<Gate>, QueryError> {
        Ok(self.pieces(radius)?.bottlenecks.into_iter().map(|gate| self.gate(gate)).collect())
    }

    /// For the leader of each piece, its least and greatest heights in world units.
    fn heights_of(&self, leaders: &[u32]) -> Vec<[f64; 2]> {
        let (layout, scratch) = (&*self.layout, &mut Scratch::default());
        if layout.is_flat() {
            return vec![[0.0; 2]; leaders.len()];
        }
        let mut heights = vec![[f64::INFINITY, f64::NEG_INFINITY]; leaders.len()];
        let mut include = |triangle: u32, height: f64| {
            let [low, high] = &mut heights[leaders[triangle as usize] as usize];
            let height = layout.frame.origin.z + height * layout.frame.cell;
            (*low, *high) = (low.min(height), high.max(height));
        };
        for edge in self.mesh().filled_triangles().flat_map(edges_of) {
            include(edge / 3, self.level_at(edge / 3).map_or_else(|| self.origin_position(edge).z, in_cells));
        }
        // Hills and hollows touch no wall.
        for (index, run) in
            (0..).zip(&layout.ground.runs).filter(|&(index, _)| layout.ground.steps.get(index).len() > 2)
        {
            let steps = || layout.ground.steps.get(index).iter();
            for step in [steps().min_by_key(|step| step.height), steps().max_by_key(|step| step.height)]
                .into_iter()
                .flatten()
            {
                let middle = DVec2::new(step.x.into(), run.start[1].into()) + 0.5;
                let on_base = layout.spot_in_run(scratch, index, middle);
                if let Some(spot) = self.planner().spot_over(scratch, on_base) {
                    include(spot.triangle, in_cells(step.height));
                }
            }
        }
        heights
    }

    pub(super) fn pieces(&self, radius: f64) -> Result<Pieces, QueryError> {
        check_distance("the radius", radius)?;
        let (mesh, radius) = (self.mesh(), radius / self.cell_size());
        let gates = mesh
            .triangles()
            .flat_map(|triangle| mesh.gates(triangle))
            .filter(|&gate| gate < mesh.twins[gate as usize]);
        let (wide, mut narrow): (Vec<u32>, Vec<u32>) =
            gates.partition(|&gate| fits(radius, mesh.width(gate)));
        let mut joined = UnionFind::<u32>::new(mesh.triangle_count());
        wide.into_iter().for_each(|gate| _ = joined.union(gate / 3, mesh.beyond(gate)));
        let widest = self.roomiest_spots(&mut joined, radius);
        // For each set's leader, its place in `widest`.
        let mut owned = vec![NONE; mesh.triangle_count()];
        (0..)
            .zip(&widest)
            .for_each(|(index, (spot, _))| owned[joined.find_mut(spot.triangle) as usize] = index);

        // Nooks too small for the agent join whichever piece they open onto most widely.
        narrow.sort_by(|&a, &b| mesh.width(b).total_cmp(&mesh.width(a)));
        narrow.retain(|&gate| {
            let [a, b] = [gate / 3, mesh.beyond(gate)].map(|triangle| joined.find_mut(triangle));
            let is_between_pieces = owned[a as usize].max(owned[b as usize]) != NONE;
            if !is_between_pieces && joined.union(a, b) {
                owned[joined.find_mut(a) as usize] = owned[a as usize].min(owned[b as usize]);
            }
            is_between_pieces
        });
        let leaders = joined.clone().into_labeling();
        narrow.retain(|&gate| joined.union(gate / 3, mesh.beyond(gate)));

        let mut areas = vec![0.0; leaders.len()];
        mesh.filled_triangles()
            .for_each(|triangle| areas[leaders[triangle as usize] as usize] += mesh.area(triangle));
        let area_of = |spot: Spot| areas[leaders[spot.triangle as usize] as usize];
        let mut pieces: Vec<_> = widest.into_iter().map(|widest| (area_of(widest.0), widest)).collect();
        pieces.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(Pieces { leaders, pieces, bottlenecks: narrow })
    }

    /// The roomiest spot and its clearance in each set of triangles where the agent fits.
    fn roomiest_spots(&self, joined: &mut UnionFind<u32>, radius: f64) -> Vec<(Spot, f64)> {
        let (mesh, axis, scratch) = (self.mesh(), self.axis(), &mut Scratch::default());
        let mut best = BTreeMap::new();
        for triangle in axis.mesh.triangles() {
            let (centre, size) = axis.mesh.disc(triangle);
            // A disc whose centre lies beyond a narrow gate belongs to the piece over there.
            if size > radius - TOLERANCE && triangle_contains(axis.mesh.corners(triangle), centre) {
                let spot = axis.spot_on(mesh, scratch, triangle, centre);
                let best = best.entry(joined.find_mut(spot.triangle)).or_insert((size, spot));
                *best = if size > best.0 { (size, spot) } else { *best };
            }
        }
        // A sliver of floor can be too thin to hold the centre of any of its circles.
        for edge in mesh.filled_triangles().flat_map(edges_of).filter(|&edge| fits(radius, mesh.width(edge)))
        {
            best.entry(joined.find_mut(edge / 3)).or_insert_with(|| (0.0, mesh.middle(edge / 3)));
        }
        let centred = best.into_iter().map(|(leader, (_, spot))| (leader, self.centred(scratch, spot)));
        let has_room = |(leader, (spot, room)): &(u32, (Spot, f64))| {
            *room >= radius - TOLERANCE && joined.find(spot.triangle) == *leader
        };
        centred.filter(has_room).map(|(_, widest)| widest).collect()
    }

    /// Moves the centre of one of the axis's discs, which is a little off, as far from its nearest wall as it can go.
    fn centred(&self, scratch: &mut Scratch, spot: Spot) -> (Spot, f64) {
        const HALVINGS: i32 = 26;
        let mesh = self.mesh();
        let Some((mut wall, room)) = mesh.nearest_wall(scratch, spot, f64::INFINITY) else {
            return (spot, 0.0);
        };
        let mut best = (spot, room);
        for step in (0..HALVINGS).map(|halving| room / 32.0 * 0.5_f64.powi(halving)) {
            let away =
                (best.0.position - closest_on_segment(best.0.position, mesh.ends(wall))).normalize_or_zero();
            if let Some(moved) = mesh.walk(scratch, best.0, best.0.position + away * step, 0.0)
                && let Some((nearest, room)) = mesh.nearest_wall(scratch, moved, f64::INFINITY)
                && room > best.1
            {
                (best, wall) = ((moved, room), nearest);
            }
        }
        best
    }
}
