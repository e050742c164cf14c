//! Why a route is missing: the pieces that the floor falls into for an agent, and the gaps between them.

use glam::DVec2;
use petgraph::unionfind::UnionFind;

use super::Map;
use super::ground::in_cells;
use crate::base::NONE;
use crate::base::geom::{TOLERANCE, triangle_contains};
use crate::mesh::{Scratch, Spot, fits};
use crate::route::terrain::Terrain;
use crate::values::error::QueryError;
use crate::values::path::{Gate, Island};
use crate::values::query::check_distance;

/// The floor as an agent of one radius finds it.
pub struct Pieces {
    /// For each triangle, the one that stands for its piece.
    pub leaders: Vec<u32>,
    /// The area and roomiest triangle of each piece where the agent fits, largest first.
    pub pieces: Vec<(f64, u32)>,
    /// The widest gates that would join those pieces, widest first.
    pub bottlenecks: Vec<u32>,
}

impl Map {
    /// The stretches of floor that an agent of this radius can stand on but not walk between, largest first.
    pub fn islands(&self, radius: f64) -> Result<Vec<Island>, QueryError> {
        let Pieces { leaders, pieces, .. } = self.pieces(radius)?;
        let heights = self.heights_of(&leaders);
        let island = |(area, roomiest): (f64, u32)| Island {
            area: area * self.cell_size().powi(2),
            widest: Scratch::with(|scratch| self.disc(scratch, roomiest)),
            heights: heights[leaders[roomiest as usize] as usize],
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
        let (layout, scratch) = (&self.layout, &mut Scratch::default());
        if layout.is_flat() {
            return vec![[0.0; 2]; leaders.len()];
        }
        let mut heights = vec![[f64::INFINITY, f64::NEG_INFINITY]; leaders.len()];
        let mut include = |triangle: u32, height: u32| {
            let [low, high] = &mut heights[leaders[triangle as usize] as usize];
            let height = layout.frame.origin.z + in_cells(height) * layout.frame.cell;
            (*low, *high) = (low.min(height), high.max(height));
        };
        layout
            .mesh
            .edges()
            .for_each(|edge| include(edge / 3, layout.site_heights[layout.mesh.origin(edge) as usize]));
        // Hills and hollows touch no wall.
        for (index, run) in
            (0..).zip(&layout.ground.runs).filter(|&(index, _)| layout.ground.steps.get(index).len() > 2)
        {
            let steps = || layout.ground.steps.get(index).iter();
            for step in [steps().min_by_key(|step| step.height), steps().max_by_key(|step| step.height)]
                .into_iter()
                .flatten()
            {
                if let Some(spot) =
                    layout.spot_in_run(scratch, index, DVec2::new(step.x.into(), run.start[1].into()) + 0.5)
                {
                    include(spot.triangle, step.height);
                }
            }
        }
        heights
    }

    pub(super) fn pieces(&self, radius: f64) -> Result<Pieces, QueryError> {
        check_distance("the radius", radius)?;
        let (mesh, radius) = (&self.layout.mesh, radius / self.cell_size());
        let gates = mesh
            .triangles()
            .flat_map(|triangle| mesh.gates(triangle))
            .filter(|&gate| gate < mesh.twins[gate as usize]);
        let (wide, mut narrow): (Vec<u32>, Vec<u32>) =
            gates.partition(|&gate| fits(radius, mesh.width(gate)));
        let mut joined = UnionFind::<u32>::new(mesh.triangle_count());
        wide.into_iter().for_each(|gate| _ = joined.union(gate / 3, mesh.beyond(gate)));
        let mut roomiest_triangles = self.roomiest_triangles(&mut joined, radius);

        // Nooks too small for the agent join whichever piece they open onto most widely.
        narrow.sort_by(|&a, &b| mesh.width(b).total_cmp(&mesh.width(a)));
        narrow.retain(|&gate| {
            let [a, b] = [gate / 3, mesh.beyond(gate)].map(|triangle| joined.find_mut(triangle));
            let is_between_pieces =
                roomiest_triangles[a as usize].max(roomiest_triangles[b as usize]) != NONE;
            if !is_between_pieces && joined.union(a, b) {
                roomiest_triangles[joined.find_mut(a) as usize] =
                    roomiest_triangles[a as usize].min(roomiest_triangles[b as usize]);
            }
            is_between_pieces
        });
        let leaders = joined.clone().into_labeling();
        narrow.retain(|&gate| joined.union(gate / 3, mesh.beyond(gate)));

        let mut areas = vec![0.0; leaders.len()];
        mesh.triangles()
            .for_each(|triangle| areas[leaders[triangle as usize] as usize] += mesh.area(triangle));
        let mut pieces: Vec<(f64, u32)> = areas
            .into_iter()
            .zip(roomiest_triangles)
            .filter(|&(area, roomiest)| area > 0.0 && roomiest != NONE)
            .collect();
        pieces.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ok(Pieces { leaders, pieces, bottlenecks: narrow })
    }

    /// For the leader of each set of triangles, its roomiest one, or [`NONE`] if the agent does not fit there.
    fn roomiest_triangles(&self, joined: &mut UnionFind<u32>, radius: f64) -> Vec<u32> {
        let mesh = &self.layout.mesh;
        let mut best = vec![(radius - TOLERANCE, NONE); mesh.triangle_count()];
        for triangle in mesh.triangles() {
            let ((centre, size), best) =
                (self.layout.disc(triangle), &mut best[joined.find_mut(triangle) as usize]);
            // A disc whose centre lies beyond a narrow gate belongs to the piece over there.
            if size > best.0 && triangle_contains(mesh.corners(triangle), centre) {
                *best = (size, triangle);
            }
        }
        let has_room = |scratch: &mut Scratch, roomiest: u32| {
            roomiest != NONE
                && mesh.has_room(
                    scratch,
                    Spot { triangle: roomiest, position: self.layout.disc(roomiest).0 },
                    radius,
                )
        };
        Scratch::with(|scratch| {
            best.into_iter()
                .map(|(_, roomiest)| if has_room(scratch, roomiest) { roomiest } else { NONE })
                .collect()
        })
    }
}
