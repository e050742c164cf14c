//! From a mesh to points and links.

use std::collections::HashSet;

use glam::DVec3;

use super::face::SurfaceFace;
use super::face_tree::{FaceTree, face_of};
use super::links::Linker;
use super::options::{LARGEST, SurfaceOptions};
use super::point_index::PointIndex;
use super::sample_points::sample_points;
use super::{Settings, Surface};
use crate::values::error::{Error, Result};
use crate::values::progress::Stages;
use crate::values::scene::{Mesh, Scene, Shape};

const MAX_POINTS: f64 = 4e6;
/// The default spacing cuts the mesh's area into about this many squares.
const DEFAULT_SQUARES: f64 = 4000.0;
/// The default range, in spacings.
const DEFAULT_RANGE: f64 = 6.0;

pub fn build(scene: &Scene, options: &SurfaceOptions) -> Result<Surface> {
    options.check()?;
    let Shape::Mesh(mesh) = &scene.shape else {
        return Err(Error::invalid("a surface graph is built from a mesh, not a heightmap or plan"));
    };
    let mesh = prepare(mesh, options)?;
    let spacing = choose_spacing(&mesh, options)?;
    let range = options.range.unwrap_or(rounded(DEFAULT_RANGE * spacing, 9));
    let mut stages = Stages { listener: options.listener.clone(), ..Stages::default() };

    let face_tree = stages.time("tree", || FaceTree::new(&mesh, options.radius, spacing));
    let point_index =
        stages.time("points", || PointIndex::new(sample_points(&face_tree, spacing, options.two_sided)));
    if point_index.face_points.is_empty() {
        return Err(Error::invalid("the bot fits on no face; check --radius, or try --two-sided"));
    }
    let linker =
        Linker { face_tree: &face_tree, point_index: &point_index, spacing, range, cap: options.neighbours };
    linker.check_size()?;
    let nearest = stages.time("shots", || linker.nearest());
    let links = stages.time("bridges", || linker.connect(&nearest));

    let mut notes = scene.notes.clone();
    let lonely = nearest.iter().filter(|shots| shots.is_empty()).count();
    if lonely * 2 > nearest.len() {
        notes.push(format!(
            "{lonely} of the {} points have no face in front of them within {range}. \
             Raise --range, or try --two-sided if the faces are wound the wrong way.",
            nearest.len()
        ));
    }
    let crowded = (0..point_index.len()).filter(|&point| links.get(point).len() > options.neighbours).count();
    if crowded > 0 {
        notes.push(format!(
            "{crowded} points have more than {} links, to keep the graph whole.",
            options.neighbours
        ));
    }
    let settings = Settings { up: options.up, spacing, range };
    let surface =
        stages.time("landmarks", || Surface::assemble(settings, mesh, face_tree, point_index, links));
    Ok(Surface { notes, ..surface })
}

/// Scales the mesh, drops copies and triangles with no area, and adds the backs of the rest if they are wanted.
fn prepare(mesh: &Mesh, options: &SurfaceOptions) -> Result<Mesh> {
    let vertices: Vec<DVec3> = mesh.vertices.iter().map(|&vertex| vertex * options.scale).collect();
    if let Some(index) = vertices.iter().position(|vertex| vertex.abs().max_element() > LARGEST) {
        return Err(Error::invalid(format!("vertex {index} is not within ±{LARGEST:e}; check --scale")));
    }
    let mut scaled = Mesh::new(vertices, mesh.triangles.clone())?;
    let backs = mesh.triangles.iter().filter(|_| options.two_sided).map(|&[a, b, c]| [a, c, b]);
    let sides = mesh.triangles.iter().copied().chain(backs);
    // Copies add nothing, and a heap of them in one place would defeat the tree.
    let mut seen = HashSet::with_capacity(mesh.triangles.len());
    let mut is_new =
        |face: SurfaceFace| seen.insert(face.corners.map(|corner| corner.to_array().map(f64::to_bits)));
    scaled.triangles =
        sides.filter(|&triangle| face_of(&scaled, triangle).is_some_and(&mut is_new)).collect();
    if scaled.triangles.is_empty() {
        Err(Error::invalid("no triangle of the mesh has any area"))
    } else {
        Ok(scaled)
    }
}

/// A legal distance that reads well, with this many digits after its first.
fn rounded(distance: f64, digits: usize) -> f64 {
    format!("{distance:.digits$e}").parse().unwrap_or(distance).clamp(1.0 / LARGEST, LARGEST)
}

fn choose_spacing(mesh: &Mesh, options: &SurfaceOptions) -> Result<f64> {
    let faces = || mesh.triangles.iter().filter_map(|&triangle| face_of(mesh, triangle));
    let area: f64 = faces().map(|face| face.area()).sum();
    let spacing = options.spacing.unwrap_or_else(|| rounded((area / DEFAULT_SQUARES).sqrt(), 1));
    // A sliver has no area to speak of, but it has points all along it.
    let along = |face: SurfaceFace| (face.longest_edge() / spacing).floor();
    let points = (area / (spacing * spacing)).max(faces().map(along).sum::<f64>() / 8.0);
    if points > MAX_POINTS {
        return Err(Error::invalid(format!(
            "a spacing of {spacing} would make about {points:.0} points, and the limit is {MAX_POINTS}; raise --spacing"
        )));
    }
    let magnitude = faces().map(|face| face.corners[0].abs().max_element()).fold(0.0, f64::max);
    if spacing < magnitude * 1e-10 {
        return Err(Error::invalid(format!(
            "a spacing of {spacing} is too fine for coordinates of {magnitude:e}; raise --spacing"
        )));
    }
    Ok(spacing)
}
