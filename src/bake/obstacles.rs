//! Puts obstacles on a volume's grid, which they never change the size of.

use glam::{DVec2, DVec3};

use super::quantise::MAX_LAYERS;
use crate::base::geom::clip_to_box;
use crate::grid::{MAX_HEIGHT, Triangle, UNITS_PER_CELL, Volume};
use crate::values::error::{Error, Result};
use crate::values::frame::Frame;
use crate::values::obstacle::Obstacle;

const UNITS: f64 = UNITS_PER_CELL as f64;

/// Gives the volume the obstacles' tops, and returns the triangles that stop a point from snapping through them.
///
/// Those are the tops, and walls from each obstacle's middle to its corners rather than round its sides,
/// so that an agent which one has landed on can still leave by the nearest side.
pub fn place<'a>(
    obstacles: impl IntoIterator<Item = &'a Obstacle>,
    frame: Frame,
    volume: &mut Volume,
) -> Result<Vec<[[i32; 3]; 3]>> {
    let mut barriers = Vec::new();
    volume.obstacle_tops.clear();
    for obstacle in obstacles {
        let (corners, Some([base, top])) =
            (corners(obstacle, frame, volume.size)?, heights(obstacle, frame)?)
        else {
            continue;
        };
        if f64::from(base) > MAX_LAYERS * f64::from(volume.agent.headroom) && corners.len() > 2 {
            return Err(Error::invalid(format!(
                "an obstacle is over {MAX_LAYERS} times --height above the scene"
            )));
        }
        let middle = (corners.iter().sum::<DVec2>() / corners.len() as f64).round();
        let at = |corner: DVec2, height: i32| [corner.x as i32, corner.y as i32, height];
        let top_face = |index: usize| {
            let vertices = [0, index - 1, index].map(|index| at(corners[index], top));
            Triangle { base: base as u32, ..Triangle::new(vertices, !frame.axes.is_flat()) }
        };
        let mut obstacle_tops: Vec<Triangle> = (2..corners.len()).map(top_face).collect();
        // A sliver along a side would claim the cells beyond it, but an obstacle that is all slivers still counts.
        if obstacle_tops.iter().any(|top_face| top_face.area() > 0.0) {
            obstacle_tops.retain(|top_face| top_face.area() > 0.0);
        }
        barriers.extend(obstacle_tops.iter().map(|top_face| top_face.vertices));
        barriers.extend(corners.iter().flat_map(|&corner| {
            [
                [at(middle, base), at(corner, base), at(corner, top)],
                [at(middle, base), at(corner, top), at(middle, top)],
            ]
        }));
        volume.obstacle_tops.extend(obstacle_tops);
    }
    // The order of the obstacles must not show in the file.
    barriers.sort_unstable();
    Ok(barriers)
}

/// The corners of the part of its outline that is on the grid, in whole units.
fn corners(obstacle: &Obstacle, frame: Frame, size: [u32; 2]) -> Result<Vec<DVec2>> {
    let outline =
        obstacle.on_grid(frame, |_| frame.cell / 16.0)?.0.into_iter().map(|corner| corner.extend(0.0));
    let far_corner = DVec2::from(size.map(f64::from));
    let clipped = clip_to_box(outline.collect(), DVec3::NEG_Z, far_corner.extend(1.0));
    Ok(clipped
        .iter()
        .map(|corner| (corner.truncate().clamp(DVec2::ZERO, far_corner) * UNITS).round())
        .collect())
}

/// Its base and top in units, unless it is wholly above or below the grid.
fn heights(obstacle: &Obstacle, frame: Frame) -> Result<Option<[i32; 2]>> {
    if frame.axes.is_flat() {
        return Ok(Some([1, 2]));
    }
    let foot = obstacle.foot.map_or(Ok(DVec3::ZERO), |foot| frame.axes.read(foot))?.z;
    let zero = (frame.origin.z / frame.cell).round() * UNITS;
    let [base, top] =
        [foot, foot + obstacle.height].map(|height| (height / frame.cell * UNITS + 0.5).floor() - zero);
    let highest = f64::from(MAX_HEIGHT - 1);
    Ok((top >= 1.0 && base <= highest).then(|| [base, top].map(|height| height.clamp(1.0, highest) as i32)))
}
