//! Puts a volume's terrain and triangles on the device, once for as long as they stay the same.

use std::ops::Range;
use std::sync::Arc;

use super::workspace::{Batch, UploadedScene, Workspace};
use crate::grid::{Triangle, Volume, VolumeShape};

/// The stretch of a row that one thread of `raster.wgsl` clips a triangle to.
const CELLS_PER_THREAD: u32 = 32;

impl Workspace {
    pub fn uploaded_rows(&self) -> Option<Range<u32>> {
        self.uploaded.as_ref().map(|uploaded| uploaded.rows.clone())
    }

    pub fn holds(&self, volume: &Volume, rows: &Range<u32>) -> bool {
        self.uploaded
            .as_ref()
            .is_some_and(|uploaded| Arc::ptr_eq(&uploaded.shape, &volume.shape) && uploaded.rows == *rows)
    }

    /// Uploads what some rows need, unless it is there already. Returns nothing if it does not fit.
    pub fn upload_scene(&mut self, volume: &Volume, rows: &Range<u32>) -> Option<UploadedScene> {
        if !self.holds(volume, rows) {
            self.uploaded = None;
            let batch = self.batch(["scene", "scene_items"], volume.shape.triangles(), volume.size, rows)?;
            let terrain = match &*volume.shape {
                VolumeShape::Triangles(_) => None,
                VolumeShape::Captured => Some(0..volume.size[1]),
                VolumeShape::Terrain(heights) => {
                    // A steep cell is judged by the rows on both sides.
                    let reach = volume.agent.widest_step();
                    let held = rows.start.saturating_sub(reach)..volume.size[1].min(rows.end + reach);
                    let [start, end] =
                        [held.start, held.end].map(|row| row as usize * volume.size[0] as usize);
                    let heights =
                        Some(&heights[start..end]).filter(|part| size_of_val(*part) as u64 <= self.limit)?;
                    self.upload("terrain", heights);
                    Some(held)
                }
            };
            self.uploaded =
                Some(UploadedScene { shape: volume.shape.clone(), rows: rows.clone(), batch, terrain });
        }
        self.uploaded.clone()
    }

    /// Uploads the triangles that touch some rows. Returns nothing if they do not fit.
    pub fn batch(
        &mut self,
        names: [&'static str; 2],
        triangles: &[Triangle],
        size: [u32; 2],
        rows: &Range<u32>,
    ) -> Option<Batch> {
        let (mut batch, mut kept, mut first_items) =
            (Batch { names, ..Batch::default() }, Vec::new(), Vec::new());
        for triangle in triangles {
            let [columns, all_rows] = [0, 1].map(|axis| triangle.cells(axis, size));
            let (width, height) = (
                columns.len() as u32,
                all_rows.end.min(rows.end).saturating_sub(all_rows.start.max(rows.start)),
            );
            if width == 0 || height == 0 {
                continue;
            }
            kept.push(*triangle);
            first_items.push(batch.items);
            batch.items = batch.items.checked_add(width.div_ceil(CELLS_PER_THREAD) * height)?;
            let highest = triangle.vertices.map(|[_, _, z]| z as u32).into_iter().fold(0, u32::max);
            batch.top = batch.top.max(highest.min(triangle.base));
            let share = f64::from(height) / all_rows.len() as f64;
            let fragments = ((triangle.area() + f64::from(width)) * share) as u64 + u64::from(height);
            batch.fragments = [
                batch.fragments[0] + fragments,
                batch.fragments[1] + fragments * u64::from(triangle.walkable),
            ];
        }
        if size_of_val(&kept[..]) as u64 > self.limit {
            return None;
        }
        if !kept.is_empty() {
            self.upload(names[0], &kept);
            self.upload(names[1], &first_items);
        }
        Some(Batch { count: kept.len() as u32, ..batch })
    }
}
