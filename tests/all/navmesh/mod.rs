//! Imported navmeshes.

mod cli;
mod meshes;
mod random;
mod steps;
mod weights;

use clearway::{Navmesh, NavmeshOptions, Path, Scene};
use glam::DVec2;

use crate::support::soup::Soup;

pub fn lift([x, z]: [f64; 2]) -> [f64; 3] {
    [x, 0.0, z]
}

/// Imports triangles that share no vertices.
pub fn import(soup: &Soup, options: &NavmeshOptions) -> Navmesh {
    let vertices: Vec<[f64; 3]> = soup.0.iter().flatten().map(|&vertex| vertex.into()).collect();
    let triangles: Vec<[u32; 3]> =
        (0..soup.0.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
    Navmesh::new(&Scene::mesh(&vertices, &triangles).unwrap(), options).unwrap()
}

/// A path in plan view.
pub fn from_above(path: &Path) -> Vec<DVec2> {
    path.points().iter().map(|point| DVec2::new(point[0], point[point.len() - 1])).collect()
}
