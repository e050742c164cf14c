//! Builds the gate mesh of the open faces, and converts positions between the faces and that mesh.

use std::sync::Arc;

use crate::base::NONE;
use crate::mesh::{GateMesh, Scratch, Spot, TriMesh, edges_of, previous_edge};
use crate::mesh::{delaunay, feet, inner_sites};
use crate::route::planner::planned::PlannedMesh;
use crate::values::error::{Error, Result};
use crate::values::progress::Stages;

pub struct Walkable {
    /// Every face, with a wall wherever there is no way through.
    pub faces: TriMesh,
    pub planned: Arc<PlannedMesh>,
    /// The triangle that holds each face's middle, or [`NONE`] for a closed face.
    pub(super) triangles: Vec<u32>,
    /// A face that holds each of the mesh's sites.
    site_faces: Vec<u32>,
}

impl Walkable {
    /// Joins the open faces through the gates that `passes` accepts. At least one must be open.
    pub fn new(faces: &TriMesh, is_open: impl Fn(u32) -> bool, passes: impl Fn(u32) -> bool) -> Result<Self> {
        let joins =
            |edge: u32, twin: u32| is_open(edge / 3) && is_open(twin / 3) && passes(edge) && passes(twin);
        let twins =
            faces.edges().map(|edge| faces.twin(edge).filter(|&twin| joins(edge, twin)).unwrap_or(NONE));
        let mut faces =
            TriMesh { sites: faces.sites.clone(), origins: faces.origins.clone(), twins: twins.collect() };
        let (mesh, site_faces) = triangulate(&mut faces, is_open)
            .map_err(|fault| Error::invalid(format!("the faces make no floor: {fault}")))?;
        let (planned, triangles) = rayon::join(
            || PlannedMesh::new(mesh.clone(), &mut Stages::default()).into(),
            || find_middles(&faces, &mesh, &site_faces),
        );
        Ok(Self { faces, planned, triangles, site_faces })
    }

    pub fn is_open(&self, face: u32) -> bool {
        self.triangles[face as usize] != NONE
    }

    /// The spot on the mesh for one on an open face.
    pub fn on_mesh(&self, scratch: &mut Scratch, on_face: Spot) -> Option<Spot> {
        let face = Some(on_face.triangle).filter(|&face| self.is_open(face))?;
        let middle = Spot { triangle: self.triangles[face as usize], ..self.faces.middle(face) };
        self.planned.mesh.step(scratch, middle, on_face.position)
    }

    /// The face that a spot of the mesh is on.
    pub fn face_at(&self, scratch: &mut Scratch, spot: Spot) -> u32 {
        let mesh = &self.planned.mesh;
        let sites = edges_of(spot.triangle).map(|edge| mesh.origin(edge));
        let distance = |&site: &u32| mesh.site(site).distance_squared(spot.position).to_bits();
        let site = sites.into_iter().min_by_key(distance).unwrap_or(sites[0]);
        let from = Spot { triangle: self.site_faces[site as usize], position: mesh.site(site) };
        // Going by way of the inside keeps to the right side of a wall of no thickness.
        let inside = spot.position.lerp(mesh.middle(spot.triangle).position, 0.01);
        let reached =
            [inside, spot.position].into_iter().try_fold(from, |at, next| self.faces.step(scratch, at, next));
        reached.unwrap_or(from).triangle
    }
}

/// The gate mesh of the open faces, and a face for each of its sites.
fn triangulate(
    faces: &mut TriMesh,
    is_open: impl Fn(u32) -> bool,
) -> Result<(GateMesh, Vec<u32>), &'static str> {
    const ATTEMPTS: usize = 3;
    for _ in 0..ATTEMPTS {
        let (mut tri_mesh, first_edges, on_walls) = split_fans(faces, &is_open);
        if let Err(stuck) = inner_sites::remove(&mut tri_mesh, on_walls) {
            // A slit puts such a site on a wall.
            for edge in stuck.into_iter().map(|site| first_edges[site as usize]) {
                faces.twin(edge).into_iter().chain([edge]).for_each(|side| faces.twins[side as usize] = NONE);
            }
            continue;
        }
        let mut site_faces: Vec<u32> = first_edges[..on_walls as usize].iter().map(|edge| edge / 3).collect();
        let finish = |mut tri_mesh: TriMesh| {
            delaunay::flip_all(&mut tri_mesh, delaunay::Ties::Keep);
            GateMesh::new(tri_mesh.sites, tri_mesh.origins, tri_mesh.twins)
        };
        let is_left: Vec<bool> = tri_mesh.origins.iter().step_by(3).map(|&site| site != NONE).collect();
        let hollowed = finish(tri_mesh.keeping(|triangle| is_left[triangle as usize]))?;
        let refined = feet::add_feet(hollowed, |site| site_faces.push(site_faces[site as usize]));
        return Ok((refined, site_faces));
    }
    Err("it winds round itself")
}

/// Gives each fan of open faces its own site, so that nothing passes where two only touch.
/// Also returns each site's first edge, and how many sites are on walls. Those come first.
fn split_fans(faces: &TriMesh, is_open: impl Fn(u32) -> bool) -> (TriMesh, Vec<u32>, u32) {
    let (mut origins, mut first_edges) = (vec![NONE; faces.origins.len()], Vec::new());
    let open = || faces.edges().filter(|edge| is_open(edge / 3));
    for first in open().filter(|&edge| faces.twin(edge).is_none()).chain(open()) {
        let mut next = Some(first);
        if origins[first as usize] == NONE {
            first_edges.push(first);
        }
        while let Some(edge) = next.filter(|&edge| origins[edge as usize] == NONE) {
            origins[edge as usize] = first_edges.len() as u32 - 1;
            next = faces.twin(previous_edge(edge));
        }
    }
    let sites = first_edges.iter().map(|&edge| faces.site(faces.origin(edge))).collect();
    let on_walls = first_edges.partition_point(|&edge| faces.twin(edge).is_none()) as u32;
    (TriMesh { sites, origins, twins: faces.twins.clone() }, first_edges, on_walls)
}

/// The triangle under each face's middle, found by walking in from the walls so as to stay on its storey.
fn find_middles(faces: &TriMesh, mesh: &GateMesh, site_faces: &[u32]) -> Vec<u32> {
    let (mut triangles, scratch) = (vec![NONE; faces.triangle_count()], &mut Scratch::default());
    let mut pending = Vec::new();
    for (site, &face) in (0..).zip(site_faces) {
        if triangles[face as usize] == NONE {
            let [from, to] = mesh.ends(mesh.walls[site]);
            pending.push((face, Spot { triangle: mesh.walls[site] / 3, position: from.midpoint(to) }));
        }
        while let Some((face, entry)) = pending.pop() {
            if triangles[face as usize] != NONE {
                continue;
            }
            let Some(middle) = mesh.step(scratch, entry, faces.middle(face).position) else { continue };
            triangles[face as usize] = middle.triangle;
            for gate in faces.gates(face).filter(|&gate| triangles[faces.beyond(gate) as usize] == NONE) {
                let [a, b] = faces.ends(gate);
                pending.extend(
                    mesh.step(scratch, middle, a.midpoint(b)).map(|entry| (faces.beyond(gate), entry)),
                );
            }
        }
    }
    triangles
}
