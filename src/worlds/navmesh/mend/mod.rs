//! From a triangle soup to faces that know their neighbours.

mod neighbours;
mod newels;
mod overlaps;
mod risers;
mod seams;

use std::collections::HashSet;

use glam::{DVec2, DVec3};

use rayon::prelude::*;

use super::options::NavmeshOptions;
use super::report::{Flaw, FlawKind, NavmeshReport};
use crate::base::geom::orient;
use crate::base::groups::Groups;
use crate::mesh::TriMesh;
use crate::values::error::{Error, Result};
use crate::values::frame::Axes;
use crate::values::scene::{Mesh, Part};
use crate::worlds::floor::weld::weld;
use crate::worlds::floor::{CELLS, Floor, frame_around};

/// A triangle thinner than this many cells has no area.
const FLAT: f64 = 1e-4;
/// The rise over the run of a face that may be a wall.
const SHEER: f64 = 8.0;
/// In world units.
const DEFAULT_WELD: f64 = 1e-3;
const DEFAULT_RISER: f64 = 0.5;
/// Closing one seam can open another, when it flattens a sliver.
const ROUNDS: usize = 4;

/// Counter-clockwise in plan view, once it is known to have an area.
#[derive(Clone, Copy)]
struct SoupTriangle {
    vertices: [u32; 3],
    heights: [f64; 3],
    /// Its index in the input.
    source: u32,
}

/// The work in progress, in cells.
struct Soup {
    vertices: Vec<DVec3>,
    triangles: Vec<SoupTriangle>,

    uprights: Vec<[DVec3; 3]>,
    flaws: Vec<(FlawKind, u32)>,
    weld: f64,
    /// The greatest step between any two edges, and between two that a riser joins.
    steps: [f64; 2],
}

pub struct Mended {
    pub floor: Floor,
    /// The input triangle that each face came from.
    pub sources: Vec<u32>,
    /// The input's names. That of a copy which was left out also goes to the triangle that was kept.
    pub parts: Vec<Part>,
    pub report: NavmeshReport,
}

pub fn mend(mesh: &Mesh, options: &NavmeshOptions) -> Result<Mended> {
    let axes = Axes::Solid(options.up);
    let upright = |vertex: u32| axes.upright(mesh.vertices[vertex as usize]) * options.scale;
    let frame = frame_around(axes, mesh.triangles.as_flattened().iter().map(|&vertex| upright(vertex)))?;
    let in_cells = |vertex| {
        ((upright(vertex) - frame.origin) / frame.cell).clamp(DVec3::splat(-CELLS), DVec3::splat(2.0 * CELLS))
    };
    let vertices: Vec<DVec3> = (0..mesh.vertices.len() as u32).map(in_cells).collect();
    let distance = options
        .weld
        .map_or((DEFAULT_WELD / frame.cell).min(CELLS * 5e-5), |weld| (weld / frame.cell).min(CELLS));
    let firsts = weld(&vertices, distance);
    let triangle = |(source, corners): (usize, &[u32; 3])| {
        let corners = corners.map(|vertex| firsts[vertex as usize]);
        SoupTriangle {
            vertices: corners,
            heights: corners.map(|vertex| vertices[vertex as usize].z),
            source: source as u32,
        }
    };
    let mut soup = Soup {
        triangles: mesh.triangles.par_iter().enumerate().map(triangle).collect(),

        vertices,
        uprights: Vec::new(),
        flaws: Vec::new(),
        weld: distance.max(2.0 * FLAT),
        steps: [0.0, DEFAULT_RISER].map(|default| options.step.unwrap_or(default) / frame.cell),
    };
    // Rounding in the file makes a wall lean, by no more than it moves any vertex.
    let least: Vec<f64> =
        soup.triangles.par_iter().map(|it| if soup.is_sheer(it) { soup.weld } else { FLAT }).collect();
    soup.drop_thin(|face| least[face]);
    let copies = soup.drop_duplicates();
    if soup.triangles.is_empty() {
        return Err(Error::invalid(
            "nothing is walkable: no face has an area from above; look at --up and --weld",
        ));
    }
    let (twins, t_junctions) = soup.join();

    let faces = soup
        .tri_mesh(twins)
        .map_err(|fault| Error::invalid(format!("the faces make no floor: {fault}; look at --weld")))?;
    let heights = soup.triangles.iter().flat_map(|triangle| triangle.heights).collect();
    let sources: Vec<u32> = soup.triangles.iter().map(|triangle| triangle.source).collect();
    let floor = Floor::new(frame, faces, heights, super::DEFAULT_REACH);
    let crowded: HashSet<u32> = soup.flaws.iter().map(|&(_, source)| source).collect();
    let overlapping = overlaps::find(&floor, soup.weld).into_iter().map(|face| sources[face as usize]);
    soup.flaws.extend(
        overlapping.filter(|source| !crowded.contains(source)).map(|source| (FlawKind::Overlapping, source)),
    );
    soup.flaws.sort_unstable();
    soup.flaws.dedup();
    let flaw = |&(kind, source): &(FlawKind, u32)| {
        let centre = mesh.triangles[source as usize].map(upright).into_iter().sum::<DVec3>() / 3.0;
        Flaw { kind, triangle: source as usize, position: axes.point(centre) }
    };
    let welded = (0..).zip(&firsts).filter(|(vertex, first)| vertex != *first).count();
    let report = NavmeshReport { welded, t_junctions, flaws: soup.flaws.iter().map(flaw).collect() };
    Ok(Mended { floor, sources, parts: name_originals(&mesh.parts, &copies), report })
}

/// `copies` holds each copy and its original, in order.
fn name_originals(parts: &[Part], copies: &[[u32; 2]]) -> Vec<Part> {
    let mut named = parts.to_vec();
    for Part { name, triangles } in parts {
        let [first, last] =
            [triangles.start, triangles.end].map(|end| copies.partition_point(|&[copy, _]| copy < end));
        let mut originals: Vec<u32> = copies[first..last]
            .iter()
            .map(|&[_, original]| original)
            .filter(|it| !triangles.contains(it))
            .collect();
        originals.sort_unstable();
        named.extend(
            originals
                .chunk_by(|a, b| b - a <= 1)
                .map(|run| Part { name: name.clone(), triangles: run[0]..run[run.len() - 1] + 1 }),
        );
    }
    named
}

impl Soup {
    fn plan(&self, vertex: u32) -> DVec2 {
        self.vertices[vertex as usize].truncate()
    }

    fn corners(&self, triangle: &SoupTriangle) -> [DVec3; 3] {
        [0, 1, 2].map(|corner| self.plan(triangle.vertices[corner]).extend(triangle.heights[corner]))
    }

    /// A triangle's least width from above, negative if it is clockwise.
    fn thickness(&self, triangle: &SoupTriangle) -> f64 {
        let [a, b, c] = triangle.vertices.map(|vertex| self.plan(vertex));
        orient(a, b, c)
            / a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a)).sqrt().max(FLAT)
    }

    fn is_sheer(&self, triangle: &SoupTriangle) -> bool {
        let [a, b, c] = self.corners(triangle);
        let normal = (b - a).cross(c - a);
        normal.truncate().length() > SHEER * normal.z.abs()
    }

    /// Leaves out the triangles that are no thicker from above than `least` says, and winds the rest alike.
    fn drop_thin(&mut self, least: impl Fn(usize) -> f64) {
        let (mut triangles, mut indices) = (std::mem::take(&mut self.triangles), 0..);
        triangles.retain_mut(|triangle| {
            let (thickness, least) = (self.thickness(triangle), least(indices.next().unwrap_or_default()));
            if thickness < 0.0 {
                triangle.vertices.swap(1, 2);
                triangle.heights.swap(1, 2);
            }
            if thickness.abs() <= least {
                let [a, b, c] = self.corners(triangle);
                let is_upright = (b - a).cross(c - a).length() > least * a.distance(b).max(a.distance(c));
                self.uprights.extend(is_upright.then_some([a, b, c]));
                self.flaws.push((
                    if is_upright { FlawKind::Upright } else { FlawKind::Degenerate },
                    triangle.source,
                ));
            }
            thickness.abs() > least
        });
        self.triangles = triangles;
    }

    /// Returns the input triangles of each copy and its original, in order.
    fn drop_duplicates(&mut self) -> Vec<[u32; 2]> {
        let keyed = (0_u32..).zip(&self.triangles).map(|(index, triangle)| {
            let mut sorted = triangle.vertices;
            sorted.sort_unstable();
            (sorted[0], (sorted[1], sorted[2], index))
        });
        let mut groups = Groups::new(self.vertices.len(), keyed);
        groups.sort_each_by_key(|&item| item);
        let source = |item: &(u32, u32, u32)| self.triangles[item.2 as usize].source;
        let alike = (0..self.vertices.len() as u32)
            .flat_map(|vertex| groups.get(vertex).chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)));
        let mut copies: Vec<[u32; 2]> =
            alike.flat_map(|all| all[1..].iter().map(|copy| [copy, &all[0]].map(source))).collect();
        copies.sort_unstable();
        self.triangles
            .retain(|triangle| copies.binary_search_by_key(&triangle.source, |&[copy, _]| copy).is_err());
        self.flaws.extend(copies.iter().map(|&[copy, _]| (FlawKind::Duplicate, copy)));
        copies
    }

    /// Each edge's twin, and how many T-junctions were closed to find them.
    fn join(&mut self) -> (Vec<u32>, usize) {
        let (mut found, mut t_junctions) = (self.neighbours(), 0);
        for _ in 0..ROUNDS {
            // A sliver that rounding turned over lies on top of its neighbour.
            let mut is_folded = vec![false; self.triangles.len()];
            let is_sliver = |&face: &usize| self.thickness(&self.triangles[face]) <= self.weld;
            found
                .crowded
                .iter()
                .map(|&edge| edge as usize / 3)
                .filter(is_sliver)
                .for_each(|face| is_folded[face] = true);
            if is_folded.contains(&true) {
                let weld = self.weld;
                self.drop_thin(|face| if is_folded[face] { weld } else { 0.0 });
            } else if let Some(splits) = self.close_seams(&found.twins) {
                t_junctions += splits;
            } else {
                break;
            }
            found = self.neighbours();
        }
        if self.open_newels(&found.twins) {
            self.triangles.sort_by_key(|triangle| triangle.source);
            found = self.neighbours();
        }
        let unjoined = found.crowded.iter().filter(|&&edge| found.twins[edge as usize] == crate::base::NONE);
        self.flaws
            .extend(unjoined.map(|&edge| (FlawKind::NonManifold, self.triangles[edge as usize / 3].source)));
        (found.twins, t_junctions)
    }

    /// Only the vertices still in use become sites.
    fn tri_mesh(&self, twins: Vec<u32>) -> Result<TriMesh, &'static str> {
        let (mut names, mut sites) = (vec![None; self.vertices.len()], Vec::new());
        let mut name = |vertex: u32| {
            *names[vertex as usize].get_or_insert_with(|| {
                sites.push(self.plan(vertex));
                sites.len() as u32 - 1
            })
        };
        let origins = self.triangles.iter().flat_map(|triangle| triangle.vertices).map(&mut name).collect();
        TriMesh::new(sites, origins, twins)
    }
}
