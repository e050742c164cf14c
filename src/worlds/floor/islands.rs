//! The pieces that a floor falls into for an agent.

use super::LiveFloor;
use crate::base::NONE;
use crate::base::geom::{TOLERANCE, distance_to_segment};
use crate::base::search::{Search, Visit};
use crate::mesh::{Scratch, Spot, fits};
use crate::route::terrain::Terrain;
use crate::values::error::QueryError;
use crate::values::path::Island;
use crate::values::query::check_distance;

impl LiveFloor {
    /// The most that `GateMesh::roomiest` can find in each triangle, without the cost of measuring each.
    ///
    /// That is the radius of its circle, unless a wall cuts the circle. Each wall spreads through the triangles
    /// whose circles it cuts, which keeps it to its own storey.
    fn room_bounds(&self, search: &mut Search) -> Vec<f64> {
        let mesh = self.planner().mesh;
        let mut bounds: Vec<f64> = vec![0.0; mesh.triangle_count()];
        mesh.filled_triangles().for_each(|triangle| bounds[triangle as usize] = mesh.disc(triangle).1);
        let offer = |search: &mut Search, node: u32, wall: u32| {
            let (centre, radius) = mesh.disc(node);
            let gap = |position| distance_to_segment(position, mesh.ends(wall));
            let cost = gap(centre).max(gap(mesh.middle(node).position));
            if cost < radius {
                search.offer(Visit { node, parent: NONE, edge: wall, cost }, || 0.0);
            }
        };
        search.restart();
        mesh.all_walls().for_each(|wall| offer(search, wall / 3, wall));
        while let Some(Visit { node, edge: wall, cost, .. }) = search.pop() {
            bounds[node as usize] = cost;
            mesh.gates(node).for_each(|gate| offer(search, mesh.beyond(gate), wall));
        }
        bounds
    }

    /// The least and greatest heights in each triangle of the gate mesh, whose corners miss the hills between walls.
    fn height_ranges(&self, scratch: &mut Scratch) -> Vec<[f64; 2]> {
        let mesh = self.planner().mesh;
        let widen = |[low, high]: [f64; 2], height: f64| [low.min(height), high.max(height)];
        let at_corners = |triangle| {
            mesh.corners(triangle)
                .map(|position| self.height_at(Spot { triangle, position }))
                .into_iter()
                .fold([f64::MAX, f64::MIN], widen)
        };
        let mut ranges: Vec<[f64; 2]> = vec![[0.0; 2]; mesh.triangle_count()];
        mesh.filled_triangles().for_each(|triangle| ranges[triangle as usize] = at_corners(triangle));
        for face in self.faces.triangles() {
            let Some(place) = self.place_on(scratch, self.faces.middle(face)) else { continue };
            let range = &mut ranges[place.spot.triangle as usize];
            *range = self.corners(face).map(|corner| corner.z).into_iter().fold(*range, widen);
        }
        ranges
    }

    /// The stretches of floor that an agent can stand on but not walk between, largest first.
    pub fn islands(&self, radius: f64) -> Result<Vec<Island>, QueryError> {
        check_distance("the radius", radius)?;
        if self.is_empty {
            return Ok(Vec::new());
        }
        let (mesh, radius, scratch) =
            (self.planner().mesh, self.frame.to_cells(radius), &mut Scratch::default());
        let (mut done, mut islands) = (vec![false; mesh.triangle_count()], Vec::new());
        let (ranges, bounds) = (self.height_ranges(scratch), self.room_bounds(&mut scratch.search));
        let least = radius - TOLERANCE / 2.0;
        for first in mesh.filled_triangles() {
            if done[first as usize] {
                continue;
            }
            let mut region = mesh.region(scratch, first, |gate| fits(radius, mesh.width(gate)));
            region.iter().for_each(|&triangle| done[triangle as usize] = true);
            let (mut widest, mut heights) = (None::<(Spot, f64)>, [f64::INFINITY, f64::NEG_INFINITY]);
            let area =
                region.iter().map(|&triangle| mesh.area(triangle)).sum::<f64>() * self.frame.cell.powi(2);
            region.sort_by(|&a, &b| bounds[b as usize].total_cmp(&bounds[a as usize]));
            for &triangle in &region {
                // In a round room every triangle has the same circle, and measuring each would visit all the others.
                if bounds[triangle as usize]
                    > widest.map_or(least, |(_, room)| room * (1.0 + 1e-4)) - TOLERANCE
                {
                    let (spot, room) = mesh.roomiest(scratch, triangle);
                    let is_widest = room >= widest.map_or(least, |widest| widest.1);
                    if is_widest && self.planner().connects([first, spot.triangle], radius) {
                        widest = Some((spot, room));
                    }
                }
                let [low, high] =
                    ranges[triangle as usize].map(|height| height * self.frame.cell + self.frame.origin.z);
                heights = [heights[0].min(low), heights[1].max(high)];
            }
            islands.extend(widest.map(|widest| Island { area, widest: self.disc_at(widest), heights }));
        }
        islands.sort_by(|a, b| b.area.total_cmp(&a.area));
        Ok(islands)
    }
}
