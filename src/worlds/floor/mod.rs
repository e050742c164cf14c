//! A floor made of given triangles, its *faces*: what navmeshes and areas have in common.
//!
//! Faces carry heights and meanings, but say nothing of clearance. So the open ones are triangulated
//! again between their walls, into the gate mesh that the planner works on.

mod debug;
mod drape;
pub mod file;
mod islands;
mod live;
mod locate;
mod path_ends;
pub mod point_tree;
mod relief;
mod terrain;
mod walkable;
pub mod weld;

use glam::{DVec2, DVec3};

pub use self::live::LiveFloor;
use self::locate::FaceIndex;
pub use self::locate::FacePlace;
pub use self::path_ends::PathEnds;
pub use self::walkable::Walkable;
use crate::base::geom::{bounds, orient};
use crate::mesh::{Spot, TriMesh, edges_of, next_edge};
use crate::values::error::{Error, Result};
use crate::values::frame::{Axes, Frame};
use crate::values::point::Point;

/// A floor is scaled to between half this many cells and this many, so that tolerances suit any unit.
pub const CELLS: f64 = 2048.0;
/// The sizes in world units that leave room to square a distance.
const SIZES: std::ops::RangeInclusive<f64> = 1e-9..=1e12;

pub struct Floor {
    pub frame: Frame,
    /// In cells.
    pub faces: TriMesh,
    /// The height at the start of each edge, in cells. Two faces differ at their gate where there is a step.
    pub heights: Vec<f64>,
    /// How far beyond its radius a point moves by default, in cells.
    reach: f64,
    /// The least and greatest corners of the box round the faces, in cells.
    extent: [DVec3; 2],
    is_level: bool,
    /// The greatest step between two joined faces, in cells.
    tallest_step: f64,
    index: FaceIndex,
}

/// The frame for some upright points. A cell is a power of two, so that scaling rounds nothing.
pub fn frame_around(axes: Axes, points: impl Iterator<Item = DVec3>) -> Result<Frame> {
    let [low, high] = bounds(points);
    let size = (high - low).max_element();
    if !SIZES.contains(&size) {
        let (least, most) = SIZES.into_inner();
        return Err(Error::invalid(format!(
            "the floor is {size:e} across; it must be {least:e} to {most:e}"
        )));
    }
    let cell = (size / CELLS).log2().ceil().exp2();
    if !(low / cell).is_finite() {
        return Err(Error::invalid(format!("the floor is too far from the origin for its size of {size:e}")));
    }
    Ok(Frame { axes, origin: (low / cell).floor() * cell, cell, heading: DVec2::X })
}

impl Floor {
    /// `reach` is in world units.
    pub fn new(frame: Frame, faces: TriMesh, heights: Vec<f64>, reach: f64) -> Self {
        let corners =
            faces.origins.iter().zip(&heights).map(|(&site, &height)| faces.site(site).extend(height));
        let extent = bounds(corners);
        let step = |edge: u32| Some(heights[edge as usize] - heights[next_edge(faces.twin(edge)?) as usize]);
        Self {
            frame,
            extent,
            is_level: extent[0].z == extent[1].z,
            tallest_step: faces.edges().filter_map(step).map(f64::abs).fold(0.0, f64::max),
            index: FaceIndex::new(&faces),
            faces,
            heights,
            reach: reach / frame.cell,
        }
    }

    pub fn corners(&self, face: u32) -> [DVec3; 3] {
        edges_of(face)
            .map(|edge| self.faces.site(self.faces.origin(edge)).extend(self.heights[edge as usize]))
    }

    /// The height of a spot on a face, in cells.
    pub fn height(&self, Spot { triangle, position }: Spot) -> f64 {
        let [a, b, c] = self.faces.corners(triangle);
        let shares = DVec3::new(orient(b, c, position), orient(c, a, position), orient(a, b, position));
        let (shares, heights) =
            (shares.max(DVec3::ZERO), edges_of(triangle).map(|edge| self.heights[edge as usize]));
        heights[0]
            + shares.dot(DVec3::from(heights) - heights[0]) / shares.element_sum().max(f64::MIN_POSITIVE)
    }

    /// The least and greatest corners of the box round the faces.
    pub fn bounds(&self) -> [Point; 2] {
        self.extent.map(|corner| self.frame.to_world(corner))
    }
}
