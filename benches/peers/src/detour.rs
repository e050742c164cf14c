//! A Detour query from end to end: locate both points, find the polygons, straighten.

use std::ptr::null_mut;

use glam::{DVec2, Vec3};
use recastnavigation_sys::*;

use crate::Result;
use crate::recast::{Owned, PolyMesh};

/// The most search nodes that Detour allows, so that it never runs out.
const NODES: i32 = 65_535;
const LONGEST: usize = 8192;

pub struct Detour {
    // Dropped before the mesh that it points to.
    query: Owned<dtNavMeshQuery>,
    mesh: Owned<dtNavMesh>,
    filter: dtQueryFilter,
    polygons: Vec<dtPolyRef>,
    points: Vec<[f32; 3]>,
    flags: Vec<u8>,
}

pub struct OffMeshConnection {
    pub ends: [[f32; 3]; 2],
    pub is_one_way: bool,
}

/// A straight part of a path, in plan.
pub struct Leg {
    pub ends: [DVec2; 2],
    pub is_link: bool,
}

impl Detour {
    pub fn new(mesh: &PolyMesh) -> Result<Self> {
        Self::with_connections(mesh, &[])
    }

    pub fn with_connections(mesh: &PolyMesh, connections: &[OffMeshConnection]) -> Result<Self> {
        let count = connections.len();
        let ends: Vec<_> = connections.iter().map(|connection| connection.ends).collect();
        let both_ways: Vec<_> =
            connections.iter().map(|connection| u8::from(!connection.is_one_way)).collect();
        let (reaches, open, areas, ids) =
            (vec![1.0; count], vec![1; count], vec![RC_WALKABLE_AREA; count], vec![0; count]);
        // SAFETY: the parameters are plain numbers and pointers to the mesh's arrays, which Detour copies.
        unsafe {
            let mesh = &*mesh.0;
            let flags = vec![1_u16; mesh.npolys as usize];
            let mut parameters = dtNavMeshCreateParams {
                verts: mesh.verts,
                vertCount: mesh.nverts,
                polys: mesh.polys,
                polyFlags: flags.as_ptr(),
                polyAreas: mesh.areas,
                polyCount: mesh.npolys,
                nvp: mesh.nvp,
                bmin: mesh.bmin,
                bmax: mesh.bmax,
                cs: mesh.cs,
                ch: mesh.ch,
                walkableClimb: 2.0 * mesh.ch,
                offMeshConVerts: ends.as_ptr().cast(),
                offMeshConRad: reaches.as_ptr(),
                offMeshConFlags: open.as_ptr(),
                offMeshConAreas: areas.as_ptr(),
                offMeshConDir: both_ways.as_ptr(),
                offMeshConUserID: ids.as_ptr(),
                offMeshConCount: count as i32,
                buildBvTree: true,
                ..std::mem::zeroed()
            };
            let (mut data, mut size) = (null_mut(), 0);
            let (navmesh, query) =
                (Owned(dtAllocNavMesh(), dtFreeNavMesh), Owned(dtAllocNavMeshQuery(), dtFreeNavMeshQuery));
            let is_ready = dtCreateNavMeshData(&mut parameters, &mut data, &mut size)
                && (*navmesh.0).init1(data, size, dtTileFlags_DT_TILE_FREE_DATA as i32) == DT_SUCCESS
                && (*query.0).init(navmesh.0, NODES) == DT_SUCCESS;
            let detour = Self {
                query,
                mesh: navmesh,
                filter: dtQueryFilter::new(),
                polygons: vec![0; LONGEST],
                points: vec![[0.0; 3]; LONGEST],
                flags: vec![0; LONGEST],
            };
            if is_ready { Ok(detour) } else { Err("Detour refused the mesh".into()) }
        }
    }

    pub fn set_costs(&mut self, of_area: impl Fn(usize) -> f32) {
        self.filter.m_areaCost = std::array::from_fn(of_area);
    }

    pub fn mesh(&mut self) -> *mut dtNavMesh {
        self.mesh.0
    }

    /// The polygon that is nearest to a point, and the nearest point on it.
    pub fn nearest(&self, point: [f32; 3]) -> (dtPolyRef, [f32; 3]) {
        let (mut polygon, mut nearest) = (0, [0.0; 3]);
        // SAFETY: each array has the three numbers that Detour reads or writes.
        unsafe {
            let query = &*self.query.0;
            query.findNearestPoly(
                point.as_ptr(),
                [1.0; 3].as_ptr(),
                &self.filter,
                &mut polygon,
                nearest.as_mut_ptr(),
            );
        }
        (polygon, nearest)
    }

    /// The length of the path, if it arrives.
    pub fn length(&mut self, ends: [[f32; 3]; 2]) -> Option<f64> {
        let count = self.find(ends)?;
        Some(
            self.points[..count]
                .windows(2)
                .map(|leg| f64::from(Vec3::from(leg[0]).distance(leg[1].into())))
                .sum(),
        )
    }

    pub fn legs(&mut self, ends: [[f32; 3]; 2]) -> Option<impl Iterator<Item = Leg> + '_> {
        let count = self.find(ends)?;
        Some(self.points[..count].windows(2).zip(&self.flags).map(|(leg, flags)| Leg {
            ends: [leg[0], leg[1]].map(|[x, _, z]| DVec2::new(x.into(), z.into())),
            is_link: flags & dtStraightPathFlags_DT_STRAIGHTPATH_OFFMESH_CONNECTION as u8 != 0,
        }))
    }

    /// Returns how many points the path has.
    fn find(&mut self, ends: [[f32; 3]; 2]) -> Option<usize> {
        // SAFETY: every buffer is as long as the limit that is passed with it.
        unsafe {
            let query = &*self.query.0;
            let [(first, from), (last, to)] = ends.map(|end| self.nearest(end));
            let (polygons, mut crossed, mut corners) = (self.polygons.as_mut_ptr(), 0, 0);
            if query.findPath(
                first,
                last,
                from.as_ptr(),
                to.as_ptr(),
                &self.filter,
                polygons,
                &mut crossed,
                LONGEST as i32,
            ) != DT_SUCCESS
            {
                return None;
            }
            let points = self.points.as_mut_ptr().cast();
            query.findStraightPath(
                from.as_ptr(),
                to.as_ptr(),
                polygons,
                crossed,
                points,
                self.flags.as_mut_ptr(),
                null_mut(),
                &mut corners,
                LONGEST as i32,
                0,
            );
            Some(corners as usize)
        }
    }
}
