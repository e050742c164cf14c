//! Reads each scene once, so that every library gets the same triangles or cells.

use std::path::PathBuf;

use clearway::{Backend, BakeOptions, Scene};
use glam::{Mat4, Vec3};

use crate::Result;

pub fn data(file: &str) -> Result<PathBuf> {
    let shared =
        std::env::var_os("CLEARWAY_SHARED").ok_or("set CLEARWAY_SHARED to the folder that holds data/")?;
    Ok(PathBuf::from(shared).join("data").join(file))
}

pub enum Geometry {
    Mesh { vertices: Vec<[f32; 3]>, triangles: Vec<[u32; 3]> },
    Grid { size: [u32; 2], free: Vec<bool> },
}

/// A scene and how to bake it. Distances are in its own units.
pub struct Level {
    pub geometry: Geometry,
    pub cell: f32,
    pub height: f32,
    pub step: f32,
    pub slope: f32,
}

impl Level {
    /// A mesh with this many cells along its longer side, for an agent's height, step and slope.
    pub fn from_triangles(
        vertices: Vec<[f32; 3]>,
        triangles: Vec<[u32; 3]>,
        cells: u32,
        [height, step, slope]: [f32; 3],
    ) -> Self {
        Self { geometry: Geometry::Mesh { vertices, triangles }, cell: 1.0, height, step, slope }
            .with_cells(cells)
    }

    pub fn mesh(file: &str, cells: u32, body: [f32; 3]) -> Result<Self> {
        let (path, mut vertices, mut triangles) = (data(&format!("levels/{file}"))?, Vec::new(), Vec::new());
        let mut add = |positions: Vec<[f32; 3]>, indices: &[u32]| {
            triangles.extend(
                indices
                    .as_chunks()
                    .0
                    .iter()
                    .map(|corners: &[u32; 3]| corners.map(|index| index + vertices.len() as u32)),
            );
            vertices.extend(positions);
        };
        if file.ends_with(".obj") {
            let options = tobj::LoadOptions {
                triangulate: true,
                ignore_lines: true,
                ignore_points: true,
                ..Default::default()
            };
            tobj::load_obj(path, &options)?
                .0
                .iter()
                .for_each(|model| add(model.mesh.positions.as_chunks().0.to_vec(), &model.mesh.indices));
        } else {
            let glb = gltf::Gltf::open(path)?;
            let mut nodes: Vec<_> = glb
                .scenes()
                .take(1)
                .flat_map(|scene| scene.nodes())
                .map(|node| (node, Mat4::IDENTITY))
                .collect();
            while let Some((node, parent)) = nodes.pop() {
                let to_world = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
                nodes.extend(node.children().map(|child| (child, to_world)));
                for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
                    let reader = primitive.reader(|_| glb.blob.as_deref());
                    let (positions, indices) = reader
                        .read_positions()
                        .zip(reader.read_indices())
                        .ok_or("a primitive has no indices")?;
                    add(
                        positions.map(|at| to_world.transform_point3(at.into()).into()).collect(),
                        &indices.into_u32().collect::<Vec<_>>(),
                    );
                }
            }
        }
        Ok(Self::from_triangles(vertices, triangles, cells, body))
    }

    pub fn city(cells: u32) -> Result<Self> {
        Self::mesh("city.obj", cells, [2.0, 0.5, 45.0])
    }

    pub fn from_cells(size: [u32; 2], free: Vec<bool>) -> Self {
        Self { geometry: Geometry::Grid { size, free }, cell: 1.0, height: 3.0, step: 1.0, slope: 45.0 }
    }

    /// A Moving AI map.
    pub fn grid(file: &str) -> Result<Self> {
        let text = std::fs::read_to_string(data(&format!("grids/{file}"))?)?;
        let rows: Vec<&str> = text.lines().skip(4).collect();
        let free = rows.concat().bytes().map(|cell| b".GS".contains(&cell)).collect();
        Ok(Self::from_cells([rows[0].len() as u32, rows.len() as u32], free))
    }

    pub fn with_cells(self, cells: u32) -> Self {
        let [low, high] = self.bounds();
        Self { cell: (high.x - low.x).max(high.z - low.z) / cells as f32, ..self }
    }

    /// Copies side by side, this many along each axis.
    pub fn repeated(&self, [across, along]: [u32; 2]) -> Self {
        let geometry = match &self.geometry {
            Geometry::Mesh { vertices, triangles } => {
                let ([low, high], copies) = (self.bounds(), 0..across * along);
                let shifted = |copy: u32| {
                    let shift = (high - low) * Vec3::new((copy % across) as f32, 0.0, (copy / across) as f32);
                    vertices.iter().map(move |&vertex| (Vec3::from(vertex) + shift).to_array())
                };
                let renumbered = |copy: u32| {
                    triangles
                        .iter()
                        .map(move |corners| corners.map(|corner| corner + copy * vertices.len() as u32))
                };
                Geometry::Mesh {
                    vertices: copies.clone().flat_map(shifted).collect(),
                    triangles: copies.flat_map(renumbered).collect(),
                }
            }
            Geometry::Grid { size: [columns, rows], free } => {
                let wide: Vec<bool> =
                    free.chunks(*columns as usize).flat_map(|row| row.repeat(across as usize)).collect();
                Geometry::Grid { size: [columns * across, rows * along], free: wide.repeat(along as usize) }
            }
        };
        Self { geometry, ..*self }
    }

    pub fn bounds(&self) -> [Vec3; 2] {
        match &self.geometry {
            Geometry::Mesh { vertices, .. } => [Vec3::min, Vec3::max]
                .map(|pick| vertices.iter().copied().map(Vec3::from).reduce(pick).unwrap_or_default()),
            Geometry::Grid { size, .. } => [Vec3::NEG_Y, Vec3::new(size[0] as f32, 1.0, size[1] as f32)],
        }
    }

    pub fn for_clearway(&self) -> Result<(Scene, BakeOptions)> {
        let scene = match &self.geometry {
            Geometry::Mesh { vertices, triangles } => Scene::mesh(vertices, triangles)?,
            Geometry::Grid { size, free } => Scene::occupancy(size[0], size[1], free.clone())?,
        };
        let options =
            BakeOptions::new().backend(Backend::Cpu).cell_size(self.cell.into()).slope(self.slope.into());
        Ok((scene, options.height(self.height.into()).step(self.step.into())))
    }
}
