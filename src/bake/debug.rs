//! A scene as triangles, the way that a bake sees it.

use glam::{DVec3, IVec3};

use super::BakeOptions;
use super::quantise::quantise;
use crate::grid::{NO_FLOOR, UNITS_PER_CELL, Volume};
use crate::values::debug::{DebugMesh, DebugVertex};
use crate::values::error::Result;
use crate::values::scene::Scene;

const GENTLE: [u8; 4] = [200, 204, 210, 255];
const STEEP: [u8; 4] = [196, 170, 140, 255];
/// A heightmap is thinned to this many squares a side.
const MOST_SQUARES: u32 = 512;

/// Corners in units, and whether the slope can be walked.
type SlopedTriangle = ([DVec3; 3], bool);

impl Scene {
    /// The level's own triangles, placed as these options would bake them: grey where the slope can be walked, and
    /// brown where it cannot. A heightmap is thinned to 512 squares a side, and a flat plan has none.
    pub fn debug_mesh(&self, options: &BakeOptions) -> Result<DebugMesh> {
        options.check()?;
        let ((frame, volume), mut debug) = (quantise(self, options, &mut Vec::new())?, DebugMesh::default());
        let triangles = volume.shape.triangles().iter().map(|triangle| {
            (triangle.vertices.map(|corner| IVec3::from(corner).as_dvec3()), triangle.walkable == 1)
        });
        let has_terrain = !volume.shape.is_mesh() && !frame.axes.is_flat();
        for (corners, is_gentle) in
            triangles.chain(has_terrain.then(|| terrain(&volume)).into_iter().flatten())
        {
            debug.triangles.extend(corners.map(|corner| DebugVertex {
                position: frame.to_world(corner / f64::from(UNITS_PER_CELL)).into(),
                colour: if is_gentle { GENTLE } else { STEEP },
            }));
        }
        Ok(debug)
    }
}

/// Joins the middles of cells.
fn terrain(volume: &Volume) -> impl Iterator<Item = SlopedTriangle> {
    let ([columns, rows], units) = (volume.size, f64::from(UNITS_PER_CELL));
    let stride = columns.max(rows).div_ceil(MOST_SQUARES);
    let corner = move |x: u32, y: u32| {
        let (x, y) = (x.min(columns - 1), y.min(rows - 1));
        let height = volume.shape.terrain()[y as usize * columns as usize + x as usize];
        let [x, y] = [x, y].map(|cell| (f64::from(cell) + 0.5) * units);
        (height != NO_FLOOR).then(|| DVec3::new(x, y, height.into()))
    };
    let facet = move |[a, b, c]: [Option<DVec3>; 3]| {
        let normal = (b? - a?).cross(c? - a?);
        let is_gentle = normal.truncate().length() * units <= normal.z.abs() * f64::from(volume.agent.rise);
        Some(([a?, b?, c?], is_gentle))
    };
    let starts = move |side: u32| (0..side - 1).step_by(stride as usize);
    starts(rows).flat_map(move |y| starts(columns).map(move |x| (x, y))).flat_map(move |(x, y)| {
        let [a, b, c, d] =
            [(0, 0), (stride, 0), (stride, stride), (0, stride)].map(|(i, j)| corner(x + i, y + j));
        [[a, b, c], [a, c, d]].into_iter().filter_map(facet)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn colours(scene: &Scene, options: &BakeOptions) -> Vec<[u8; 4]> {
        scene.debug_mesh(options).unwrap().triangles.iter().step_by(3).map(|vertex| vertex.colour).collect()
    }

    #[test]
    fn a_mesh_is_scaled_and_coloured_by_its_slope() {
        let corners = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 0.0, 4.0], [0.0, 3.0, 0.0]];
        let scene = Scene::mesh(&corners, &[[0, 1, 2], [0, 1, 3]]).unwrap();
        let options = BakeOptions::new().cell_size(0.5).scale(2.0);
        assert_eq!(colours(&scene, &options), [GENTLE, STEEP]);
        assert!(
            scene.debug_mesh(&options).unwrap().triangles.iter().any(|at| at.position == [0.0, 6.0, 0.0])
        );
    }

    #[test]
    fn a_heightmap_keeps_its_holes_and_a_plan_has_nothing() {
        let row = [0.0, 0.5, 4.0, f32::NAN];
        let hill = Scene::heightmap(4, 2, [row, row].concat()).unwrap();
        assert_eq!(colours(&hill, &BakeOptions::new()), [GENTLE, GENTLE, STEEP, STEEP]);
        assert!(colours(&Scene::occupancy(2, 2, vec![true; 4]).unwrap(), &BakeOptions::new()).is_empty());
    }
}
