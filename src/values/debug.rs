//! A world as plain vertex data, for a host to draw over its own scene.

use bytemuck::{Pod, Zeroable};

use crate::values::graph::{Graph, GraphMarks};
use crate::values::path::Path;
use crate::values::point::Point;

pub(crate) const WALL: [u8; 4] = [255, 255, 255, 255];
pub(crate) const LINK: [u8; 4] = [255, 176, 40, 255];
const PATH: [u8; 4] = [226, 40, 110, 255];
/// Translucent, so that the host's own floor shows through.
const FILLS: [[u8; 4]; 6] = [
    [70, 160, 240, 110],
    [90, 200, 130, 110],
    [180, 130, 240, 110],
    [240, 200, 80, 110],
    [70, 210, 210, 110],
    [240, 130, 110, 110],
];

/// Sixteen bytes, ready for a vertex buffer as `Float32x3` and `Unorm8x4`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct DebugVertex {
    /// In the world's own axes and units. The third number is 0 in a flat world.
    pub position: [f32; 3],
    /// Red, green and blue in sRGB, and opacity.
    pub colour: [u8; 4],
}

/// Lines and triangles that show a world. They lie exactly on its surfaces, so draw them with a depth bias.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DebugMesh {
    /// Two vertices to a line: the floor's edges in white, and the graph's links in amber. Zones' outlines, links
    /// and ledges have the colours that pictures give them.
    pub lines: Vec<DebugVertex>,
    /// Three vertices to a triangle, wound either way: the floor, coloured by island, area, group or facing.
    pub triangles: Vec<DebugVertex>,
}

impl DebugMesh {
    /// Adds a path's lines, in pink.
    pub fn add_path(&mut self, path: &Path) {
        path.points().windows(2).for_each(|leg| self.add_line([leg[0], leg[1]], PATH));
    }

    /// A graph's edges, each once, and its world's zones and links.
    pub(crate) fn of_graph(graph: &Graph) -> Self {
        let positions: Vec<Point> = graph.nodes().map(|node| node.position).collect();
        let mut mesh = Self::default();
        graph.links().into_iter().for_each(|ends| mesh.add_line(ends.map(|end| positions[end]), LINK));
        if let Some(GraphMarks { frame, zones, links }) = graph.marks.as_deref() {
            let outlines =
                zones.iter().flat_map(|(zone, lines)| lines.iter().map(|&line| (line, zone.colour())));
            let flights = links.iter().flat_map(|link| link.lines().map(|line| (line, link.colour())));
            outlines
                .chain(flights)
                .for_each(|(line, colour)| mesh.add_line(line.map(|end| frame.to_world(end)), colour));
        }
        mesh
    }

    pub(crate) fn add_line(&mut self, ends: [Point; 2], colour: [u8; 4]) {
        self.lines.extend(ends.map(|end| DebugVertex { position: end.into(), colour }));
    }

    pub(crate) fn add_triangle(&mut self, corners: [Point; 3], piece: u32) {
        let colour = FILLS[piece as usize % FILLS.len()];
        self.triangles.extend(corners.map(|corner| DebugVertex { position: corner.into(), colour }));
    }
}
