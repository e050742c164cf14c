//! A world's obstacles in a `.nav` file. `docs/nav-format.md` gives the layout.

use glam::DVec2;

use super::ledger::Ledger;
use crate::values::edit::Edit;
use crate::values::error::Result;
use crate::values::obstacle::{Footprint, Obstacle};
use crate::values::point::Point;
use crate::values::store::{Reader, Tag, Writer, damaged};

const OBSTACLES: &Tag = b"OBST";

impl Ledger {
    /// With no obstacles it writes nothing.
    pub fn write(&self, writer: &mut Writer) {
        let obstacles: Vec<_> = self.obstacles().collect();
        if obstacles.is_empty() {
            return;
        }
        writer.section(OBSTACLES).list(&obstacles, |writer, (id, obstacle)| {
            let (radius, corners) = match &obstacle.footprint {
                Footprint::Circle(radius) => (*radius, Vec::new()),
                Footprint::Polygon(corners) => (0.0, corners.iter().map(DVec2::to_array).collect()),
            };
            let foot: &[f64] = obstacle.foot.as_deref().unwrap_or_default();
            writer.text(id).value([obstacle.height, obstacle.yaw, radius]).array(foot).array(&corners);
        });
    }

    /// The edit that brings back what was written.
    pub fn read(reader: &mut Reader) -> Result<Edit> {
        if !reader.has_section(OBSTACLES) {
            return Ok(Edit::new());
        }
        let steps = reader.section(OBSTACLES)?.list(|reader| {
            let (id, [height, yaw, radius]) = (reader.text()?, reader.value::<[f64; 3]>()?);
            let foot: Option<Point> = match reader.array::<f64>()?[..] {
                [] => None,
                [x, y] => Some([x, y].into()),
                [x, y, z] => Some([x, y, z].into()),
                _ => return Err(damaged("an obstacle's position is unusable")),
            };
            let corners: Vec<DVec2> = reader.array::<[f64; 2]>()?.into_iter().map(DVec2::from).collect();
            let footprint =
                if corners.is_empty() { Footprint::Circle(radius) } else { Footprint::Polygon(corners) };
            Ok((id, Some(Obstacle { footprint, height, foot, yaw })))
        })?;
        Ok(Edit { steps })
    }
}
