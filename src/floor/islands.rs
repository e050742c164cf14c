//! The pieces that a floor falls into for an agent.

use super::{Floor, OpenFloor, Walkable};
use crate::error::QueryError;
use crate::gate::{Scratch, Spot, fits};
use crate::path::Island;
use crate::query::check_distance;
use crate::terrain::Terrain;

impl Walkable {
    /// The centre of a triangle's circle if that is on the floor, or else its middle, and the clearance there.
    pub(super) fn roomiest(&self, scratch: &mut Scratch, triangle: u32) -> (Spot, f64) {
        let middle = self.mesh.middle(triangle);
        let centre = self.mesh.walk(scratch, middle, self.mesh.disc(triangle).0, 0.0).unwrap_or(middle);
        let room =
            |spot| (spot, self.mesh.nearest_wall(scratch, spot, f64::INFINITY).map_or(0.0, |wall| wall.1));
        let [middle, centre] = [middle, centre].map(room);
        if centre.1 > middle.1 { centre } else { middle }
    }
}

impl Floor {
    /// The stretches of floor that an agent can stand on but not walk between, largest first.
    pub fn islands(&self, radius: f64) -> Result<Vec<Island>, QueryError> {
        check_distance("the radius", radius)?;
        let Some(open @ OpenFloor { walkable, .. }) = self.open() else { return Ok(Vec::new()) };
        let (mesh, radius, scratch) = (&walkable.mesh, self.frame.to_cells(radius), &mut Scratch::default());
        let (mut done, mut islands) = (vec![false; mesh.triangle_count()], Vec::new());
        for first in mesh.triangles() {
            if done[first as usize] {
                continue;
            }
            let region = mesh.region(scratch, first, |gate| fits(radius, mesh.width(gate)));
            region.iter().for_each(|&triangle| done[triangle as usize] = true);
            let (mut widest, mut heights) = (None::<(Spot, f64)>, [f64::INFINITY, f64::NEG_INFINITY]);
            for &triangle in &region {
                let (spot, room) = walkable.roomiest(scratch, triangle);
                let is_widest = room >= widest.map_or(radius, |widest| widest.1);
                if is_widest && walkable.planner().connects([first, spot.triangle], radius) {
                    widest = Some((spot, room));
                }
                for position in mesh.corners(triangle) {
                    let height =
                        open.height_at(Spot { triangle, position }) * self.frame.cell + self.frame.origin.z;
                    heights = [heights[0].min(height), heights[1].max(height)];
                }
            }
            let area =
                region.iter().map(|&triangle| mesh.area(triangle)).sum::<f64>() * self.frame.cell.powi(2);
            islands.extend(widest.map(|widest| Island { area, widest: open.disc_at(widest), heights }));
        }
        islands.sort_by(|a, b| b.area.total_cmp(&a.area));
        Ok(islands)
    }
}
