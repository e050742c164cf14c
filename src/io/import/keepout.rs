//! Nav2 keep-out masks: ROS maps whose occupied cells close the cells of another.

use std::path::Path;

use glam::{DAffine2, DVec2, UVec2};

use super::ros::{RosCell, RosMap};
use crate::base::geom::bounds;
use crate::values::error::Result;
use crate::values::scene::{Occupancy, Placement};

/// An overlap under this share of the smaller cell comes from rounding in an origin or a resolution.
const SLIVER: f64 = 0.01;

/// Blocks every cell of the map that a keep-out cell overlaps.
pub(super) fn apply(path: &Path, map: &mut Occupancy, notes: &mut Vec<String>) -> Result<()> {
    let mut own_notes = Vec::new();
    let mask = RosMap::read(path, &mut own_notes)?;
    if block_cells(&mask, map) == 0 {
        own_notes.push("The mask closes no free cell; check its origin, resolution and thresholds.".into());
    }
    if let costly @ 1.. = mask.count(RosCell::PartlyOccupied) {
        own_notes.push(format!(
            "{costly} cells are only partly occupied, which is a cost in Nav2; they stay open."
        ));
    }
    notes.extend(own_notes.iter().map(|note| format!("{}: {note}", path.display())));
    Ok(())
}

fn cells_to_world(Placement { cell, origin, yaw, .. }: Placement) -> DAffine2 {
    DAffine2::from_scale_angle_translation(DVec2::splat(cell), yaw, origin)
}

/// The box round one grid's cell in another grid's coordinates, less a sliver on each side.
fn box_round(cell: UVec2, transform: DAffine2) -> [DVec2; 2] {
    let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE];
    let [low, high] = bounds(corners.map(|corner| transform.transform_point2(cell.as_dvec2() + corner)));
    let sliver = SLIVER * transform.matrix2.x_axis.length().min(1.0);
    [low + sliver, high - sliver]
}

/// Returns how many cells were free before.
fn block_cells(mask: &RosMap, map: &mut Occupancy) -> usize {
    let to_map =
        map.placement.map_or(DAffine2::IDENTITY, cells_to_world).inverse() * cells_to_world(mask.placement);
    let (to_mask, size, mut blocked) = (to_map.inverse(), UVec2::from(map.size), 0);
    for (index, _) in (0..).zip(&mask.cells).filter(|(_, cell)| **cell == RosCell::Occupied) {
        let closed = UVec2::new(index % mask.size[0], index / mask.size[0]);
        let [low, high] = box_round(closed, to_map);
        let (first, end) = (low.floor().as_uvec2(), high.ceil().as_uvec2().min(size));
        for cell in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| UVec2::new(x, y))) {
            // Two squares overlap if each overlaps the other's box.
            let [low, high] = box_round(cell, to_mask).map(|corner| corner - closed.as_dvec2());
            if low.max_element() < 1.0 && high.min_element() > 0.0 {
                blocked += usize::from(std::mem::take(&mut map.free[(cell.y * size.x + cell.x) as usize]));
            }
        }
    }
    blocked
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The rows, from the top, of a free map of 4×3 metre cells at (10, 20) once a mask is applied.
    fn masked(settings: &str, pgm: &str) -> (String, String) {
        let folder = tempfile::tempdir().unwrap();
        let yaml = format!("image: m.pgm\nnegate: 0\nfree_thresh: 0.25\noccupied_thresh: 0.65\n{settings}");
        std::fs::write(folder.path().join("m.yaml"), yaml).unwrap();
        std::fs::write(folder.path().join("m.pgm"), pgm).unwrap();
        let placement = Placement { cell: 1.0, origin: DVec2::new(10.0, 20.0), yaw: 0.0, y_is_down: false };
        let (mut map, mut notes) =
            (Occupancy::new([4, 3], vec![true; 12], Some(placement)).unwrap(), Vec::new());
        apply(&folder.path().join("m.yaml"), &mut map, &mut notes).unwrap();
        let row = |row: &[bool]| row.iter().map(|&free| if free { '.' } else { '#' }).collect();
        (map.free.rchunks(4).map(row).collect::<Vec<String>>().join(" "), notes.join(" "))
    }

    #[test]
    fn a_mask_has_its_own_origin_and_resolution() {
        for (settings, pgm, expected) in [
            ("resolution: 1\norigin: [10, 20, 0]", "P2 2 2 255 0 205 254 128", ".... #... ...."),
            ("resolution: 1.0000001\norigin: [11.001, 20, 0]", "P2 1 1 255 0", ".... .... .#.."),
            ("resolution: 2\norigin: [7, 21, 0]", "P2 4 1 255 0 0 254 0", "#..# #..# ...."),
            ("resolution: 0.1\norigin: [12.1, 21.95, 0]", "P2 1 1 255 0", "..#. ..#. ...."),
            ("resolution: 1\norigin: [12, 20, 1.5707963]", "P2 3 1 255 254 0 0", ".#.. .#.. ...."),
            ("resolution: 1.2\norigin: [11.5, 20.65, 0.7853982]", "P2 1 1 255 0", ".#.. ###. .#.."),
        ] {
            assert_eq!(masked(settings, pgm).0, expected, "{settings}");
        }
    }

    #[test]
    fn a_mask_that_misses_or_only_adds_cost_says_so() {
        assert!(masked("resolution: 1\norigin: [0, 0, 0]", "P2 1 1 255 0").1.contains("closes no free cell"));
        let (rows, notes) = masked("resolution: 1\norigin: [10, 20, 0]\nmode: scale", "P2 2 1 255 0 128");
        assert!(rows.ends_with("#...") && notes.contains("1 cells are only partly"), "{rows} {notes}");
    }
}
