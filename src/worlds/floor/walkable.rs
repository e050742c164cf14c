//! Builds the gate mesh of the open faces, and converts positions between the faces and that mesh.

use glam::DVec2;

use super::FacePlace;
use crate::base::NONE;
use crate::base::geom::triangle_contains;
use crate::mesh::{GateMesh, ON_SITE, Scratch, Spot, TangentCache, TriMesh, edges_of, previous_edge};
use crate::mesh::{delaunay, feet, inner_sites};
use crate::route::planner::Planner;
use crate::route::planner::rooms::Rooms;
use crate::route::planner::tables::Tables;
use crate::values::error::{Error, Result};

pub struct Walkable {
    /// Every face, with a wall wherever there is no way through.
    pub faces: TriMesh,
    pub mesh: GateMesh,
    rooms: Rooms,
    tables: Tables,
    tangents: TangentCache,
    /// The triangle that holds each face's middle, or [`NONE`] for a closed face.
    pub(super) triangles: Vec<u32>,
    /// A face that holds each of the mesh's sites.
    site_faces: Vec<u32>,
}

impl Walkable {
    /// Joins the open faces through the gates that `passes` accepts. Returns nothing if no face is open.
    pub fn new(
        faces: &TriMesh,
        is_open: impl Fn(u32) -> bool,
        passes: impl Fn(u32) -> bool,
    ) -> Result<Option<Self>> {
        if !faces.triangles().any(&is_open) {
            return Ok(None);
        }
        let joins =
            |edge: u32, twin: u32| is_open(edge / 3) && is_open(twin / 3) && passes(edge) && passes(twin);
        let twins =
            faces.edges().map(|edge| faces.twin(edge).filter(|&twin| joins(edge, twin)).unwrap_or(NONE));
        let mut faces =
            TriMesh { sites: faces.sites.clone(), origins: faces.origins.clone(), twins: twins.collect() };
        let (mesh, site_faces) = triangulate(&mut faces, is_open)
            .map_err(|fault| Error::invalid(format!("the faces make no floor: {fault}")))?;
        let ((rooms, tables), triangles) = rayon::join(
            || {
                let rooms = Rooms::new(&mesh);
                let tables = Tables::new(&mesh, &rooms);
                (rooms, tables)
            },
            || find_middles(&faces, &mesh, &site_faces),
        );
        Ok(Some(Self {
            faces,
            mesh,
            rooms,
            tables,
            tangents: TangentCache::default(),
            triangles,
            site_faces,
        }))
    }

    pub fn planner(&self) -> Planner<'_> {
        Planner { mesh: &self.mesh, rooms: &self.rooms, tables: &self.tables, tangents: &self.tangents }
    }

    pub fn is_open(&self, face: u32) -> bool {
        self.triangles[face as usize] != NONE
    }

    /// The place at a spot on an open face.
    pub fn place_on(&self, scratch: &mut Scratch, on_face: Spot) -> Option<FacePlace> {
        let face = Some(on_face.triangle).filter(|&face| self.is_open(face))?;
        let middle = Spot { triangle: self.triangles[face as usize], ..self.faces.middle(face) };
        Some(FacePlace { spot: step(&self.mesh, scratch, middle, on_face.position)?, face })
    }

    /// The place at a spot on the mesh.
    pub fn place_at(&self, scratch: &mut Scratch, spot: Spot) -> FacePlace {
        let sites = edges_of(spot.triangle).map(|edge| self.mesh.origin(edge));
        let distance = |&site: &u32| self.mesh.site(site).distance_squared(spot.position).to_bits();
        let site = sites.into_iter().min_by_key(distance).unwrap_or(sites[0]);
        let from = Spot { triangle: self.site_faces[site as usize], position: self.mesh.site(site) };
        // Going by way of the inside keeps to the right side of a wall of no thickness.
        let inside = spot.position.lerp(self.mesh.middle(spot.triangle).position, 0.01);
        let reached = [inside, spot.position]
            .into_iter()
            .try_fold(from, |at, next| step(&self.faces, scratch, at, next));
        FacePlace { spot, face: reached.unwrap_or(from).triangle }
    }

    /// The place at a spot that a straight walk leads to.
    pub fn place_after(&self, scratch: &mut Scratch, start: FacePlace, spot: Spot) -> FacePlace {
        match step(&self.faces, scratch, start.on_face(), spot.position) {
            Some(on_face) => FacePlace { spot, face: on_face.triangle },
            None => self.place_at(scratch, spot),
        }
    }

    /// The place nearest `target`, at most `limit` from it and in sight of `entry`, where an agent fits.
    pub fn settle(
        &self,
        scratch: &mut Scratch,
        entry: Spot,
        target: DVec2,
        radius: f64,
        limit: f64,
    ) -> Option<FacePlace> {
        let entry = self.place_on(scratch, entry)?;
        let spot = self.mesh.snap(scratch, entry.spot, target, radius, limit)?;
        // On the edge of a step, rounding must not move a point to the other tread.
        let has_stayed = spot.position.distance(entry.spot.position) <= ON_SITE
            && triangle_contains(self.faces.corners(entry.face), spot.position);
        Some(if has_stayed { FacePlace { spot, ..entry } } else { self.place_at(scratch, spot) })
    }
}

/// Moves a point in a straight line, quickly if it stays in its triangle.
fn step(tri_mesh: &TriMesh, scratch: &mut Scratch, from: Spot, to: DVec2) -> Option<Spot> {
    if triangle_contains(tri_mesh.corners(from.triangle), to) {
        return Some(Spot { position: to, ..from });
    }
    tri_mesh.walk(scratch, from, to, 0.0)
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
            let Some(middle) = step(mesh, scratch, entry, faces.middle(face).position) else { continue };
            triangles[face as usize] = middle.triangle;
            for gate in faces.gates(face).filter(|&gate| triangles[faces.beyond(gate) as usize] == NONE) {
                let [a, b] = faces.ends(gate);
                pending.extend(
                    step(mesh, scratch, middle, a.midpoint(b)).map(|entry| (faces.beyond(gate), entry)),
                );
            }
        }
    }
    triangles
}
