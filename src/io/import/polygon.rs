//! Cutting a face with any number of corners into triangles.

use earcut::Earcut;
use glam::DVec3;

use crate::values::error::{Error, Result};

/// Ear clipping takes more than linear time, so one absurd face could stall a read.
const MAX_CONCAVE_CORNERS: usize = 10_000;

/// Appends triangles that cover `face`, wound as it is. It has three or more corners, all in range.
pub(super) fn triangulate(face: &[u32], vertices: &[DVec3], triangles: &mut Vec<[u32; 3]>) -> Result<()> {
    let position = |vertex: u32| vertices[vertex as usize];
    let area = |[a, b, c]: [u32; 3]| (position(b) - position(a)).cross(position(c) - position(a));
    let fan = || face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]]);

    let normal = fan().map(area).sum::<DVec3>().try_normalize();
    let Some(normal) = normal.filter(|normal| fan().any(|triangle| area(triangle).dot(*normal) <= 0.0))
    else {
        // The first corner sees the whole face, or the face has no plane to be concave in.
        triangles.extend(fan());
        return Ok(());
    };
    if face.len() > MAX_CONCAVE_CORNERS {
        return Err(Error::invalid(format!(
            "a concave face has {} corners and the limit is {MAX_CONCAVE_CORNERS}; triangulate it on export",
            face.len()
        )));
    }

    // Dropping an axis, unlike rotating, keeps corners that are in line exactly so.
    let dropped = normal.abs().max_position();
    let outline = face.iter().map(|&vertex| {
        let offset = position(vertex) - position(face[0]);
        [offset[(dropped + 1) % 3], offset[(dropped + 2) % 3]]
    });
    let mut corners: Vec<u32> = Vec::new();
    Earcut::new().earcut(outline, &[], &mut corners);
    triangles.extend(corners.as_chunks().0.iter().map(|ear: &[u32; 3]| {
        let [a, b, c] = ear.map(|corner| face[corner as usize]);
        if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
    }));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_face_is_covered_once_in_any_plane_from_any_corner() {
        let u_shape = [[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]];
        let planes = [(DVec3::X, DVec3::Z), (DVec3::Z, DVec3::Y), (DVec3::new(0.6, 0.0, 0.8), DVec3::Y)];
        for (across, along) in planes {
            let vertices = u_shape.map(|[x, y]| across * f64::from(x) + along * f64::from(y) + 4e6);
            for first in 0..8 {
                let face: Vec<u32> = (0..8).map(|corner| (first + corner) % 8).collect();
                let mut triangles = Vec::new();
                triangulate(&face, &vertices, &mut triangles).unwrap();
                let mut total = 0.0;
                for triangle in triangles {
                    let [a, b, c] = triangle.map(|vertex| vertices[vertex as usize]);
                    let area = (b - a).cross(c - a).dot(across.cross(along)) / 2.0;
                    assert!(area > -1e-6, "a triangle is wound against the face");
                    total += area;
                }
                assert!((total - 7.0).abs() < 1e-6, "area {total} from corner {first}");
            }
        }
    }
}
