//! Cuts the areas into faces, and refuses any that cross themselves or overlap.

use std::collections::HashMap;

use glam::DVec2;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::borders::{Border, Borders, Rings, Wanted};
use super::holes;
use super::plan::AreaPlan;
use crate::base::NONE;
use crate::base::geom::orient;
use crate::mesh::{TriMesh, edges_of};
use crate::values::error::{Error, Result};
use crate::values::frame::Frame;

pub struct AreaFaces {
    /// Joined across every shared border.
    pub faces: TriMesh,
    pub face_areas: Vec<u32>,
    /// Of each area, less its holes.
    pub outlines: Vec<Rings>,
    pub wanted: Option<Vec<Wanted>>,
}

impl AreaFaces {
    /// Rings that tile as they were drawn are kept, because a saved file numbers its gates by them.
    pub fn new(plan: &AreaPlan, frame: Frame) -> Result<Self> {
        let drawn = plan.areas.iter().map(|area| holes::as_drawn(area, frame)).collect::<Result<Vec<_>>>()?;
        let finish = |borders: Borders, outlines| {
            let (faces, face_areas) = tile(plan, frame, &borders)?;
            Ok(Self { faces, face_areas, outlines, wanted: borders.wanted })
        };
        match finish(Borders::new(plan, &drawn, frame)?, drawn.clone()) {
            Err(_) if drawn.iter().any(|rings| rings.len() > 1) => {
                let left =
                    plan.areas.iter().zip(&drawn).map(|(area, rings)| holes::subtract(area, rings, frame));
                let left = left.collect::<Result<Vec<_>>>()?;
                finish(Borders::new(plan, &left, frame)?.without_slivers(), left)
            }
            tiled => tiled,
        }
    }
}

/// The faces, and the area that each is in.
fn tile(plan: &AreaPlan, frame: Frame, borders: &Borders) -> Result<(TriMesh, Vec<u32>)> {
    let clash = |areas: [u32; 2], position: DVec2| {
        let [first, second] =
            [areas[0].min(areas[1]), areas[0].max(areas[1])].map(|area| &plan.areas[area as usize].id);
        let near = frame.to_world(position.extend(0.0));
        Error::invalid(if first == second {
            format!("area {first:?} crosses itself near {near:?}")
        } else {
            format!("areas {first:?} and {second:?} overlap near {near:?}; they may only touch")
        })
    };
    let hull = triangulate(borders, clash)?;
    let mut owners: HashMap<[u32; 2], u32> = HashMap::new();
    for &Border { area, ends } in &borders.borders {
        if let Some(other) = owners.insert(ends, area) {
            return Err(clash([area, other], hull.site(ends[0])));
        }
    }
    let edges: HashMap<[u32; 2], u32> =
        hull.edges().map(|edge| ([hull.origin(edge), hull.target(edge)], edge)).collect();
    let mut areas = vec![NONE; hull.triangle_count()];
    for &Border { area, ends } in &borders.borders {
        let mut pending = vec![edges.get(&ends).ok_or_else(|| clash([area; 2], hull.site(ends[0])))? / 3];
        while let Some(face) = pending.pop() {
            if std::mem::replace(&mut areas[face as usize], area) == area {
                continue;
            }
            for edge in edges_of(face) {
                let [from, to] = [hull.origin(edge), hull.target(edge)];
                match (owners.get(&[from, to]), owners.get(&[to, from]), hull.twin(edge)) {
                    (Some(&owner), ..) if owner == area => {}
                    (Some(&other), ..) | (_, Some(&other), _) => {
                        return Err(clash([area, other], hull.site(from)));
                    }
                    (.., Some(twin)) => pending.push(twin / 3),
                    (.., None) => return Err(clash([area; 2], hull.site(from))),
                }
            }
        }
    }
    let TriMesh { sites, origins, twins } = hull.keeping(|face| areas[face as usize] != NONE);
    areas.retain(|&area| area != NONE);
    let faces = TriMesh::new(sites, origins, twins)
        .map_err(|fault| Error::invalid(format!("the areas make no floor: {fault}")))?;
    Ok((faces, areas))
}

/// The borders' convex hull as triangles, with every border among their edges.
fn triangulate(
    Borders { points, borders, .. }: &Borders,
    clash: impl Fn([u32; 2], DVec2) -> Error,
) -> Result<TriMesh> {
    let (mut mesh, mut handles) = (ConstrainedDelaunayTriangulation::<Point2<f64>>::new(), HashMap::new());
    let mut names = Vec::new();
    for point in borders.iter().map(|border| border.ends[0]) {
        let position = spade::mitigate_underflow(Point2::from(points[point as usize].to_array()));
        let handle =
            mesh.insert(position).map_err(|fault| Error::invalid(format!("a point is unusable: {fault}")))?;
        handles.insert(point, handle);
        names.extend((handle.index() == names.len()).then_some(point));
    }
    for border in borders {
        let [from, to] = border.ends.map(|end| handles[&end]);
        if !mesh.can_add_constraint(from, to) {
            let [a, b] = border.ends.map(|end| points[end as usize]);
            let crossing = |other: &Border| {
                let [c, d] = other.ends.map(|end| points[end as usize]);
                let (from_a, from_b) = (orient(c, d, a), orient(c, d, b));
                (from_a * from_b < 0.0 && orient(a, b, c) * orient(a, b, d) < 0.0)
                    .then(|| (other.area, a.lerp(b, from_a / (from_a - from_b))))
            };
            let (other, position) = borders.iter().find_map(crossing).unwrap_or((border.area, a));
            return Err(clash([border.area, other], position));
        }
        mesh.add_constraint(from, to);
    }
    let edges: Vec<_> = mesh.inner_faces().flat_map(|face| face.adjacent_edges()).collect();
    let mut numbers = vec![NONE; mesh.num_directed_edges()];
    (0..).zip(&edges).for_each(|(number, edge)| numbers[edge.fix().index()] = number);
    Ok(TriMesh {
        sites: points.clone(),
        origins: edges.iter().map(|edge| names[edge.from().fix().index()]).collect(),
        twins: edges.iter().map(|edge| numbers[edge.rev().fix().index()]).collect(),
    })
}
